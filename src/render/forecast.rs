//! Turns a view's samples into a progress bar and a time left. Samples grow cheaper each time that clean parts of the
//! picture stop, so both are worked out afresh from each judgement on.

use std::time::{Duration, Instant};

use super::passes::judge::Outlook;

/// Less time than this says little about how long a sample takes.
const LEAST_TIMED: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
struct Moment {
    time: Instant,
    samples: f32,
    fraction: f32,
}

#[derive(Default)]
pub struct Forecaster {
    outlook: Option<Outlook>,
    /// Where the present outlook began, and the latest slice ended.
    moments: Option<[Moment; 2]>,
    /// When the view is likely to be done.
    pub end: Option<Instant>,
}

impl Forecaster {
    /// Takes the end of a slice, and returns the fraction that is done. `guess` is the number of samples that the bar
    /// aims for while there is no outlook.
    pub fn note(
        &mut self,
        time: Instant,
        samples: f32,
        outlook: Option<Outlook>,
        guess: f32,
    ) -> f32 {
        // The first slice is not timed, since it also compiles shaders.
        let first = Moment {
            time,
            samples,
            fraction: 0.0,
        };
        let [mut since, latest] = self.moments.unwrap_or([first; 2]);
        if outlook != self.outlook {
            (self.outlook, since) = (outlook, latest);
        }
        let wanted = outlook.map_or(guess, |outlook| outlook.samples);
        let (gained, left) = (samples - since.samples, (wanted - samples).max(0.0));
        let timed = time - since.time;
        if outlook.is_some() && gained > 0.0 && timed >= LEAST_TIMED {
            self.end = Some(time + timed.mul_f32(left / gained));
        }
        let share = gained / (gained + left).max(f32::MIN_POSITIVE);
        let fraction = since.fraction + (1.0 - since.fraction) * share;
        let now = Moment { fraction, ..first };
        self.moments = Some([since, now]);
        fraction
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_follows_the_cost_of_a_sample_since_the_last_judgement() {
        let start = Instant::now();
        let mut forecaster = Forecaster::default();
        let mut note = |second, samples, outlook: Option<(u32, f32)>| {
            let outlook = outlook.map(|(judged_at, samples)| Outlook { judged_at, samples });
            let time = start + Duration::from_secs(second);
            let fraction = forecaster.note(time, samples, outlook, 64.0);
            let left = forecaster.end.map(|end| (end - time).as_secs_f32().round());
            (fraction, left)
        };
        assert_eq!(note(30, 1.0, None), (0.0, None));
        assert_eq!(note(42, 4.0, None).1, None, "nothing has been judged");
        assert_eq!(note(46, 6.0, Some((4, 100.0))).1, Some(188.0));
        let (before, _) = note(50, 8.0, Some((4, 100.0)));
        let (after, left) = note(52, 10.0, Some((8, 400.0)));
        assert_eq!(left, Some(390.0));
        assert!(after > before, "the bar goes on, though the work has grown");
        assert_eq!(note(442, 400.0, Some((8, 400.0))), (1.0, Some(0.0)));
    }
}

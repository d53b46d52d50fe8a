//! How long a job will still take. Times count from its first report.

use std::time::Duration;

/// What one stretch of a job knows about its own end.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// The job's fraction once that stretch is over.
    pub fraction: f32,
    /// It is `None` while the stretch cannot tell yet.
    pub time: Option<Duration>,
}

#[derive(Default)]
pub struct TimeLeft {
    /// Two earlier moments, each as the time spent and the fraction done. The second is at least twice as late as the
    /// first. The job's start says little, since that is spent on loading and on compiling shaders.
    marks: [(Duration, f32); 2],
    pub forecast: Option<Forecast>,
}

impl TimeLeft {
    pub fn note(&mut self, spent: Duration, fraction: f32) {
        if spent >= 2 * self.marks[1].0 {
            self.marks = [self.marks[1], (spent, fraction)];
        }
    }

    pub fn at(&self, spent: Duration, fraction: f32) -> Option<Duration> {
        const LEAST_TIME: Duration = Duration::from_secs(2);
        if spent < LEAST_TIME {
            return None;
        }
        match self.forecast.filter(|end| fraction < end.fraction) {
            Some(Forecast {
                fraction: then,
                time: Some(time),
            }) => {
                let time = time.max(spent);
                Some(time - spent + self.by_pace(time, then)?)
            }
            // The pace says nothing about a stretch that is larger than all that has been done.
            Some(end) if end.fraction - fraction > fraction => None,
            _ => self.by_pace(spent, fraction),
        }
    }

    /// The time from this moment to the end, if the job goes on as fast as it has of late.
    fn by_pace(&self, spent: Duration, fraction: f32) -> Option<Duration> {
        const LEAST_GAIN: f32 = 0.01;
        let (since, done_then) = self.marks[0];
        let gain = fraction - done_then;
        (gain > LEAST_GAIN).then(|| {
            spent
                .saturating_sub(since)
                .mul_f32((1.0 - fraction).max(0.0) / gain)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left of a job that has reported once a second until `now`.
    fn seconds_left(
        now: u64,
        fraction_at: impl Fn(u64) -> f32,
        forecast: Option<(f32, Option<u64>)>,
    ) -> Option<f32> {
        let mut left = TimeLeft::default();
        for second in 0..=now {
            left.note(Duration::from_secs(second), fraction_at(second));
        }
        left.forecast = forecast.map(|(fraction, second)| Forecast {
            fraction,
            time: second.map(Duration::from_secs),
        });
        let time = left.at(Duration::from_secs(now), fraction_at(now))?;
        Some(time.as_secs_f32().round())
    }

    fn one_percent_a_second(second: u64) -> f32 {
        second as f32 / 100.0
    }

    #[test]
    fn the_time_left_forgets_a_start_that_was_quick_or_slow() {
        for (start_s, start_share) in [(1, 0.2), (10, 0.0)] {
            // After its start, the job takes 100 s.
            let fraction_at = |second: u64| match second.checked_sub(start_s) {
                Some(later) => start_share + (1.0 - start_share) * later as f32 / 100.0,
                None => 0.0,
            };
            assert_eq!(seconds_left(start_s + 40, fraction_at, None), Some(60.0));
        }
    }

    #[test]
    fn a_forecast_for_the_last_stretch_overrules_the_pace() {
        let left = |end_s| seconds_left(30, one_percent_a_second, Some((1.0, Some(end_s))));
        assert_eq!(left(500), Some(470.0));
        assert_eq!(left(20), Some(0.0), "it is overdue");
    }

    #[test]
    fn what_follows_a_forecast_stretch_is_added_to_it() {
        let left = |end_s| seconds_left(30, one_percent_a_second, Some((0.5, Some(end_s))));
        assert_eq!(left(50), Some(70.0));
        assert!(left(100) > Some(170.0), "a slower half makes both longer");
    }

    #[test]
    fn no_time_is_given_while_most_of_the_work_is_unknown() {
        let left = |end| seconds_left(30, one_percent_a_second, Some((end, None)));
        assert_eq!(left(1.0), None);
        assert_eq!(left(0.35), Some(70.0), "one more frame of many");
        assert_eq!(left(0.2), Some(70.0), "that stretch is over");
    }
}

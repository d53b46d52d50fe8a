//! How long a job will still take. Times count from its first report.

use std::time::Duration;

use indicatif::HumanDuration;

/// What one stretch of a job knows about its own end.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// The job's fraction once that stretch is over.
    pub fraction: f32,
    /// It is `None` while the stretch cannot tell yet.
    pub time: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Estimate {
    About(Duration),
    /// Only the present step can be timed, such as lighting the ground before a picture.
    AtLeast(Duration),
    Unknown,
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let in_words = |time: Duration| HumanDuration(time.max(Duration::from_secs(1)));
        match *self {
            Self::About(time) => write!(out, "about {} left", in_words(time)),
            Self::AtLeast(time) => write!(out, "at least {} left", in_words(time)),
            Self::Unknown => out.write_str("working out the time left"),
        }
    }
}

#[derive(Default)]
pub struct TimeLeft {
    /// Two earlier moments, each as the time spent and the fraction done. The second is at least twice as late as the
    /// first. The job's start says little, since that is spent on loading and on compiling shaders.
    marks: [(Duration, f32); 2],
    /// The fraction at which the step that last reported will end.
    step_end: f32,
    pub forecast: Option<Forecast>,
}

impl TimeLeft {
    pub fn note(&mut self, spent: Duration, fraction: f32, step_end: f32) {
        self.step_end = step_end;
        if spent >= 2 * self.marks[1].0 {
            self.marks = [self.marks[1], (spent, fraction)];
        }
    }

    /// A job that has only just begun has none.
    pub fn at(&self, spent: Duration, fraction: f32) -> Option<Estimate> {
        const LEAST_TIME: Duration = Duration::from_secs(2);
        const ROUNDING: f32 = 1e-4;
        let estimate = match self.forecast.filter(|end| fraction < end.fraction) {
            Some(Forecast {
                fraction: then,
                time: Some(time),
            }) => {
                let time = time.max(spent);
                let after = self.by_pace(time, then, 1.0);
                after.map(|after| Estimate::About(time - spent + after))
            }
            // The pace says nothing about a stretch that is larger than all that has been done.
            Some(end) if end.fraction - fraction > fraction => self
                .by_pace(spent, fraction, self.step_end)
                .filter(|_| self.step_end + ROUNDING < end.fraction)
                .map(Estimate::AtLeast),
            _ => self.by_pace(spent, fraction, 1.0).map(Estimate::About),
        };
        (spent >= LEAST_TIME).then(|| estimate.unwrap_or(Estimate::Unknown))
    }

    /// The time from this moment to the fraction `goal`, if the job goes on as fast as it has of late.
    fn by_pace(&self, spent: Duration, fraction: f32, goal: f32) -> Option<Duration> {
        const LEAST_GAIN: f32 = 0.01;
        let (since, done_then) = self.marks[0];
        let gain = fraction - done_then;
        (gain > LEAST_GAIN).then(|| {
            spent
                .saturating_sub(since)
                .mul_f32((goal - fraction).max(0.0) / gain)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is said of a job that has reported once a second until `now`.
    fn said(
        now: u64,
        fraction_at: impl Fn(u64) -> f32,
        step_end: f32,
        forecast: Option<(f32, Option<u64>)>,
    ) -> String {
        let mut left = TimeLeft::default();
        for second in 0..=now {
            left.note(Duration::from_secs(second), fraction_at(second), step_end);
        }
        left.forecast = forecast.map(|(fraction, second)| Forecast {
            fraction,
            time: second.map(Duration::from_secs),
        });
        let estimate = left.at(Duration::from_secs(now), fraction_at(now));
        estimate.unwrap().to_string()
    }

    /// Of a job that has done 30% in 30 s.
    fn said_midway(step_end: f32, forecast: (f32, Option<u64>)) -> String {
        said(30, |second| second as f32 / 100.0, step_end, Some(forecast))
    }

    #[test]
    fn the_time_left_forgets_a_start_that_was_quick_or_slow() {
        for (start_s, start_share) in [(1, 0.2), (10, 0.0)] {
            // After its start, the job takes 100 s.
            let fraction_at = |second: u64| match second.checked_sub(start_s) {
                Some(later) => start_share + (1.0 - start_share) * later as f32 / 100.0,
                None => 0.0,
            };
            assert_eq!(
                said(start_s + 40, fraction_at, 1.0, None),
                "about 60 seconds left"
            );
        }
    }

    #[test]
    fn a_forecast_for_the_last_stretch_overrules_the_pace() {
        assert_eq!(said_midway(1.0, (1.0, Some(510))), "about 8 minutes left");
        assert_eq!(said_midway(1.0, (1.0, Some(20))), "about 1 second left");
    }

    #[test]
    fn what_follows_a_forecast_stretch_is_added_to_it() {
        assert_eq!(said_midway(0.5, (0.5, Some(50))), "about 70 seconds left");
        assert_eq!(said_midway(0.5, (0.5, Some(100))), "about 3 minutes left");
    }

    #[test]
    fn no_total_is_given_while_most_of_the_work_is_unknown() {
        assert_eq!(said_midway(1.0, (1.0, None)), "working out the time left");
        assert_eq!(said_midway(0.4, (1.0, None)), "at least 10 seconds left");
        // One more frame of many is not most of the work, and neither is a stretch that is over.
        for end in [0.35, 0.2] {
            assert_eq!(said_midway(0.35, (end, None)), "about 70 seconds left");
        }
    }
}

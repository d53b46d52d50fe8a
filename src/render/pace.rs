//! Sizing slices of work by time. Every program starts with a slice that any adapter finishes at
//! once, and its later slices follow from how long the earlier ones took.

use std::{sync::Mutex, time::Duration};

use rustc_hash::FxHashMap;

use super::{program::Program, tuning::SLICE};
use crate::job::lock;

/// A slice with fewer threads would be all overhead.
pub const LEAST_THREADS: u64 = 1024;
/// A small slice may have met only background, so the speed is trusted this much further at a time.
pub const MOST_GROWTH: u32 = 16;

/// A slice of work, as it was planned.
#[derive(Clone, Copy)]
pub struct Planned {
    pub threads: u64,
    pub time: Duration,
    /// Whether its submission also holds work that `threads` does not count.
    pub has_other_work: bool,
}

/// How many threads of one program the device has lately run in a second.
#[derive(Clone, Copy, Debug)]
pub struct Pace(f64);

impl Default for Pace {
    fn default() -> Self {
        Self(LEAST_THREADS as f64 / SLICE.as_secs_f64())
    }
}

impl Pace {
    pub fn threads_in(self, time: Duration) -> u64 {
        ((self.0 * time.as_secs_f64()) as u64).max(LEAST_THREADS)
    }

    pub fn time_for(self, threads: u64) -> Duration {
        Duration::from_secs_f64(threads as f64 / self.0)
    }

    fn record(&mut self, slice: Planned, took: Duration) {
        let measured = slice.threads as f64 / took.as_secs_f64().max(1e-6);
        // Overhead and other work only make a slice look slow, so such a slice counts only if it looks fast.
        let is_fair = !slice.has_other_work && took > slice.time / 2;
        if is_fair || measured > self.0 {
            // A mistake costs more with long slices, so those grow in smaller steps.
            let most_growth = (SLICE * MOST_GROWTH).div_duration_f64(slice.time);
            self.0 = measured.clamp(1.0, self.0 * most_growth.clamp(2.0, MOST_GROWTH.into()));
        }
    }
}

/// The pace of each program on one device, which all its threads share.
#[derive(Default)]
pub struct Paces(Mutex<FxHashMap<Program, Pace>>);

impl Paces {
    pub fn of(&self, program: &Program) -> Pace {
        lock(&self.0).get(program).copied().unwrap_or_default()
    }

    pub fn record(&self, program: Program, slice: Planned, took: Duration) {
        log::trace!(
            "{}: {} threads took {took:.1?}",
            program.label(),
            slice.threads
        );
        lock(&self.0)
            .entry(program)
            .or_default()
            .record(slice, took);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times of a program's first slices on a device that runs this many threads a second.
    fn slice_times(pace: &mut Pace, speed: f64) -> Vec<Duration> {
        let overhead = Duration::from_micros(300);
        let slice = |_| {
            let threads = pace.threads_in(SLICE);
            let took = overhead + Duration::from_secs_f64(threads as f64 / speed);
            pace.record(
                Planned {
                    threads,
                    time: SLICE,
                    has_other_work: false,
                },
                took,
            );
            took
        };
        (0..8).map(slice).collect()
    }

    #[test]
    fn slices_grow_to_their_time_on_any_device_and_never_far_past_it() {
        for speed in [5e4, 1e6, 1e8, 2e10] {
            let times = slice_times(&mut Pace::default(), speed);
            assert!(
                times.iter().all(|time| *time < SLICE.mul_f32(1.1)),
                "{times:?}"
            );
            assert!(times[7] > SLICE.mul_f32(0.9), "{times:?}");
        }
    }

    #[test]
    fn a_long_slice_that_seemed_to_take_no_time_only_doubles_the_next() {
        let (mut pace, time) = (Pace::default(), 10 * SLICE);
        let threads = pace.threads_in(time);
        let slice = Planned {
            threads,
            time,
            has_other_work: false,
        };
        pace.record(slice, Duration::from_micros(40));
        assert!(pace.threads_in(time).abs_diff(2 * threads) <= 2);
    }

    #[test]
    fn one_long_slice_is_enough_to_shorten_the_next() {
        let mut pace = Pace::default();
        slice_times(&mut pace, 1e8);
        let times = slice_times(&mut pace, 2e6);
        assert!(
            times[0] > 40 * SLICE && times[1] < SLICE.mul_f32(1.1),
            "{times:?}"
        );
    }
}

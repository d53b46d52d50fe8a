//! Hooke and Jeeves' pattern search (1961), since quantiles have no useful gradient.

use anyhow::Result;
use rayon::prelude::*;

use crate::job::Progress;

const MOST_ROUNDS: usize = 30;
const FIRST_STEP: f32 = 0.12;
const LAST_STEP: f32 = 0.005;
/// After a round, the search tries going on the same way by these multiples of its move.
const STRIDES: [f32; 2] = [0.5, 1.5];

struct Scored {
    point: Vec<f32>,
    error: f32,
}

/// A point near `start` where the error is least. Every coordinate stays between 0 and 1.
pub fn minimise(
    start: Vec<f32>,
    error: impl Fn(&[f32]) -> f32 + Sync,
    progress: &Progress,
) -> Result<Vec<f32>> {
    let scored = |mut point: Vec<f32>| {
        for coordinate in &mut point {
            *coordinate = coordinate.clamp(0.0, 1.0);
        }
        let error = error(&point);
        Scored { point, error }
    };
    let improve = |best: &mut Scored, trials: [Vec<f32>; 2]| {
        let trials: Vec<_> = trials.into_par_iter().map(&scored).collect();
        for trial in trials {
            if trial.error < best.error {
                *best = trial;
            }
        }
    };

    let mut best = scored(start);
    let mut step = FIRST_STEP;
    for round in 0..MOST_ROUNDS {
        progress.report(round as f32 / MOST_ROUNDS as f32)?;
        let before = best.point.clone();
        for axis in 0..before.len() {
            let trials = [-step, step].map(|change| moved(&best.point, axis, change));
            improve(&mut best, trials);
        }
        if best.point == before {
            step /= 2.0;
        } else {
            let trials = STRIDES.map(|stride| beyond(&before, &best.point, stride));
            improve(&mut best, trials);
        }
        if step < LAST_STEP {
            break;
        }
    }
    Ok(best.point)
}

fn moved(point: &[f32], axis: usize, change: f32) -> Vec<f32> {
    let mut moved = point.to_vec();
    moved[axis] += change;
    moved
}

fn beyond(from: &[f32], to: &[f32], stride: f32) -> Vec<f32> {
    let onward = |(from, to): (&f32, &f32)| to + stride * (to - from);
    from.iter().zip(to).map(onward).collect()
}

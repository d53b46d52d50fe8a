//! Least squares within bounds, by Levenberg's damped Gauss-Newton steps.
//!
//! The knobs trade against each other, so the best setting lies along a narrow, slanting valley.
//! A search that turns one knob at a time stalls on its side.
//!
//! The `levenberg-marquardt` crate has no bounds, which keep each knob in its range, and it brings 18 crates to a build.

use anyhow::Result;
use rayon::prelude::*;

use crate::job::Progress;

const MOST_ROUNDS: usize = 12;
/// Slopes are taken over this much of a coordinate, which smooths the kinks of a quantile.
const PROBE: f32 = 0.01;
const FIRST_DAMPING: f32 = 0.01;
/// The damping falls by this factor after a step that helps, and rises by it after one that does not.
const DAMPING_CHANGE: f32 = 4.0;
const TRIES_PER_ROUND: usize = 6;
const SWEEPS: usize = 2000;

/// A point near `start` where the sum of the squared errors is least. Every coordinate stays between 0 and 1.
pub fn least_squares(
    start: Vec<f32>,
    errors_at: impl Fn(&[f32]) -> Vec<f32> + Sync,
    progress: &Progress,
) -> Result<Vec<f32>> {
    let mut point = start;
    let mut errors = errors_at(&point);
    let mut damping = FIRST_DAMPING;
    'rounds: for round in 0..MOST_ROUNDS {
        progress.report(round as f32 / MOST_ROUNDS as f32)?;
        let bowl = Bowl::around(&point, &errors, &errors_at);
        for _ in 0..TRIES_PER_ROUND {
            let trial = bowl.lowest_point(&point, damping);
            let trial_errors = errors_at(&trial);
            if dot(&trial_errors, &trial_errors) < dot(&errors, &errors) {
                (point, errors) = (trial, trial_errors);
                damping /= DAMPING_CHANGE;
                continue 'rounds;
            }
            damping *= DAMPING_CHANGE;
        }
        break;
    }
    Ok(point)
}

/// What the sum of squares would be if each error were linear in the coordinates.
struct Bowl {
    gradient: Vec<f32>,
    curvature: Vec<Vec<f32>>,
}

impl Bowl {
    fn around(
        point: &[f32],
        errors: &[f32],
        errors_at: &(impl Fn(&[f32]) -> Vec<f32> + Sync),
    ) -> Self {
        let slopes_along = |axis: usize| -> Vec<f32> {
            let inward = if point[axis] + PROBE > 1.0 {
                -PROBE
            } else {
                PROBE
            };
            let mut probe = point.to_vec();
            probe[axis] += inward;
            let slope = |(there, here): (f32, &f32)| (there - here) / inward;
            errors_at(&probe)
                .into_iter()
                .zip(errors)
                .map(slope)
                .collect()
        };
        let slopes: Vec<_> = (0..point.len()).into_par_iter().map(slopes_along).collect();
        let along_each_axis = |row: &[f32]| slopes.iter().map(|axis| dot(axis, row)).collect();
        Self {
            gradient: along_each_axis(errors),
            curvature: slopes.iter().map(|axis| along_each_axis(axis)).collect(),
        }
    }

    /// By Gauss-Seidel sweeps, which can hold a coordinate at its bound while the others go on.
    fn lowest_point(&self, from: &[f32], damping: f32) -> Vec<f32> {
        let mut step = vec![0.0; from.len()];
        for _ in 0..SWEEPS {
            for (axis, curvature) in self.curvature.iter().enumerate() {
                let slope = self.gradient[axis] + dot(curvature, &step) + damping * step[axis];
                let lowest = step[axis] - slope / (curvature[axis] + damping);
                step[axis] = lowest.clamp(-from[axis], 1.0 - from[axis]);
            }
        }
        from.iter().zip(step).map(|(at, step)| at + step).collect()
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

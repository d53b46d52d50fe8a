//! The hole in a ring.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3, vec2};
use rayon::prelude::*;

/// The hole is felt for in this many directions.
const SECTORS: usize = 24;
/// An open ring has a gap.
const LEAST_SECTORS: usize = 20;
const ROUNDS: usize = 10;
/// Most of the hole's edge lies within this share of its radius from a circle.
const ROUNDNESS: f32 = 0.05;
/// As shares of the piece's own radius. A smaller hole is a bail's.
const RADII: std::ops::Range<f32> = 0.3..0.995;

#[derive(Clone, Copy, Debug)]
pub struct Finger {
    pub center: Vec3,
    pub axis: Vec3,
    pub radius: f32,
}

impl Finger {
    /// The widest round hole that shows along the file's axes or the points' own.
    pub fn through(points: &[Vec3]) -> Option<Self> {
        let (min, max) = points
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), point| {
                (min.min(*point), max.max(*point))
            });
        let middle = min.midpoint(max);
        let size = points
            .iter()
            .map(|point| point.distance(middle))
            .fold(0.0, f32::max);
        let points: Vec<_> = points.iter().map(|point| (point - middle) / size).collect();
        let axes = Vec3::AXES.into_iter().chain(principal_axes(&points));
        let found: Vec<_> = axes
            .collect::<Vec<_>>()
            .into_par_iter()
            .filter_map(|axis| Self::along(axis, &points))
            .collect();
        let finger = found
            .into_iter()
            .reduce(Self::or_wider)?
            .straightened(&points);
        Some(Self {
            center: middle + size * finger.center,
            axis: finger.axis,
            radius: size * finger.radius,
        })
    }

    /// The file's axes come first and are exact, so another must be plainly better.
    fn or_wider(self, other: Self) -> Self {
        const MARGIN: f32 = 1.002;
        if other.radius > MARGIN * self.radius {
            other
        } else {
            self
        }
    }

    /// A hole that is seen at a slant looks narrower than it is. This tilts the axis for as long as the hole widens.
    fn straightened(self, points: &[Vec3]) -> Self {
        const RIM_POINTS: usize = 1500;
        let is_near = |point: &&Vec3| {
            (**point - self.center)
                .reject_from_normalized(self.axis)
                .length()
                < 1.15 * self.radius
        };
        let rim: Vec<_> = points.iter().filter(is_near).copied().collect();
        let rim: Vec<_> = rim
            .iter()
            .step_by(rim.len().div_ceil(RIM_POINTS).max(1))
            .copied()
            .collect();
        let Some(mut best) = Self::along(self.axis, &rim) else {
            return self;
        };
        for step in [4.0, 2.0, 1.0, 0.5_f32].map(f32::to_radians) {
            let (across, up) = best.axis.any_orthonormal_pair();
            let tilted =
                [across, -across, up, -up].map(|toward| (best.axis + step * toward).normalize());
            best = tilted
                .into_iter()
                .filter_map(|axis| Self::along(axis, &rim))
                .fold(best, Self::or_wider);
        }
        let refined = (best.axis != self.axis)
            .then(|| Self::along(best.axis, points))
            .flatten();
        refined.map_or(self, |refined| self.or_wider(refined))
    }

    /// `points` lie within the unit ball.
    fn along(axis: Vec3, points: &[Vec3]) -> Option<Self> {
        let (across, up) = axis.any_orthonormal_pair();
        let seen: Vec<_> = points
            .iter()
            .map(|point| vec2(point.dot(across), point.dot(up)))
            .collect();
        let mut center = Vec2::ZERO;
        let mut radii = Vec::new();
        for _ in 0..ROUNDS {
            let mut nearest = [f32::INFINITY; SECTORS];
            let mut widest = f32::INFINITY;
            for offset in seen.iter().map(|point| point - center) {
                // Such a point is the nearest in no sector, and its angle is slow to find.
                if offset.length() >= widest {
                    continue;
                }
                let sector =
                    (offset.to_angle().rem_euclid(TAU) / TAU * SECTORS as f32) as usize % SECTORS;
                if offset.length() < nearest[sector] {
                    nearest[sector] = offset.length();
                    widest = nearest.into_iter().fold(0.0, f32::max);
                }
            }
            radii = nearest
                .into_iter()
                .filter(|radius| radius.is_finite())
                .collect();
            radii.sort_by(f32::total_cmp);
            let median = *radii.get(radii.len() / 2)?;
            // The centre moves toward the far side. A culet in the hole, or a gap, must not pull it much.
            let pull = |(sector, radius): (usize, f32)| {
                Vec2::from_angle((sector as f32 + 0.5) * TAU / SECTORS as f32)
                    * (radius - median).clamp(-0.2 * median, 0.2 * median)
            };
            let pulls = nearest
                .into_iter()
                .enumerate()
                .filter(|(_, radius)| radius.is_finite());
            center += pulls.map(pull).sum::<Vec2>() * 2.0 / SECTORS as f32;
        }
        let radius = radii[radii.len() / 2];
        let on_circle = radii
            .iter()
            .filter(|other| (*other / radius - 1.0).abs() < ROUNDNESS);
        let is_ring = radii.len() >= LEAST_SECTORS
            && 3 * on_circle.count() >= 2 * SECTORS
            && RADII.contains(&radius);
        is_ring.then(|| Self {
            center: center.x * across + center.y * up,
            axis,
            radius,
        })
    }
}

/// The directions in which the points spread most, less and least, by power iteration.
pub fn principal_axes(points: &[Vec3]) -> [Vec3; 3] {
    let mean = points.iter().sum::<Vec3>() / points.len() as f32;
    let outer =
        |offset: Vec3| Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    let spread: Mat3 = points.iter().map(|point| outer(point - mean)).sum();
    let widest = |square_to: Vec3| {
        let step = |axis: Vec3, _| {
            let stretched = spread * axis;
            (stretched - square_to * stretched.dot(square_to)).normalize_or(axis)
        };
        (0..200).fold(Vec3::new(0.54, 0.67, 0.51), step).normalize()
    };
    let first = widest(Vec3::ZERO);
    let second = widest(first);
    [first, second, first.cross(second).normalize_or(Vec3::Z)]
}

//! A sky as one lamp and an even light. Stars, sheens and flashes need a lamp to show by, and a real sky has many.

use std::f32::consts::PI;

use glam::Vec3;

use super::{Map, face_direction, grade, solid_angle_density, texel_center};
use crate::{job::Progress, picture::color::luminance, preset::Slot};

/// The edge of the cube that a sky is summed into.
const SIDE: usize = 24;
/// A lamp may lie this far below the horizon, as the sine of the angle.
const LOWEST: f32 = -0.1;
/// The light within 12° of the brightest patch decides where the lamp stands.
const SAME_LAMP_COS: f32 = 0.978;
/// The share of all the lamps' light that the key light takes, if its own is less.
const GATHERED: f32 = 0.65;

/// The two have the sky's whole power between them. An even sky has no lamp.
#[derive(Clone, Copy, Default)]
pub struct KeyLight {
    pub toward: Vec3,
    /// The lamp's irradiance on a card that faces it.
    pub power: Vec3,
    /// The radiance of the rest.
    pub even: Vec3,
}

#[derive(Clone, Copy)]
struct Patch {
    toward: Vec3,
    solid_angle: f32,
    radiance: Vec3,
}

/// A sky in patches of about 4°.
pub struct CoarseSky(Vec<Patch>);

impl CoarseSky {
    pub fn of(map: &Map) -> Self {
        let cube = Map::Cube(
            map.to_cube(SIDE, 0.0, &Progress::default())
                .expect("nothing can cancel it"),
        );
        let patch = |index: usize| {
            let (face, x, y) = (index / (SIDE * SIDE), index % SIDE, index / SIDE % SIDE);
            let position = texel_center(x as isize, y as isize, SIDE);
            Patch {
                toward: face_direction(face, position).normalize(),
                solid_angle: solid_angle_density(position),
                radiance: cube.images()[face].at(x, y).truncate(),
            }
        };
        let mut patches: Vec<_> = (0..6 * SIDE * SIDE).map(patch).collect();
        let total: f32 = patches.iter().map(|patch| patch.solid_angle).sum();
        patches
            .iter_mut()
            .for_each(|patch| patch.solid_angle *= 4.0 * PI / total);
        Self(patches)
    }

    /// In the map's own space. The light of a `ground` takes the place of the lower half.
    pub fn key_light(&self, slot: &Slot, ground: Option<Vec3>) -> KeyLight {
        let graded = |patch: &Patch| {
            let radiance = ground.filter(|_| patch.toward.y < 0.0);
            let radiance = radiance.unwrap_or_else(|| grade::graded(patch.radiance, slot));
            Patch {
                radiance: radiance.min(Vec3::splat(1e11)),
                ..*patch
            }
        };
        let patches: Vec<_> = self.0.iter().map(graded).collect();
        let mean = patches
            .iter()
            .map(|patch| patch.radiance * patch.solid_angle)
            .sum::<Vec3>()
            / (4.0 * PI);

        let above = || patches.iter().filter(|patch| patch.toward.y > LOWEST);
        let excess = |patch: &Patch| (patch.radiance - mean).max(Vec3::ZERO) * patch.solid_angle;
        // Of equally bright patches, the highest wins.
        let rank = |patch: &&Patch| luminance(patch.radiance) * (1.0 + 1e-3 * patch.toward.y);
        let peak = above()
            .max_by(|a, b| rank(a).total_cmp(&rank(b)))
            .map_or(Vec3::Y, |patch| patch.toward);
        let near = || above().filter(|patch| patch.toward.dot(peak) > SAME_LAMP_COS);
        let toward: Vec3 = near()
            .map(|patch| patch.toward * luminance(excess(patch)))
            .sum();
        let power = near()
            .map(excess)
            .sum::<Vec3>()
            .max(GATHERED * above().map(excess).sum::<Vec3>());
        KeyLight {
            toward: toward.normalize_or(peak),
            power,
            even: (mean - power / (4.0 * PI)).max(Vec3::ZERO),
        }
    }
}

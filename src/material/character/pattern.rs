//! A shape's stripes, spots, gradient or bumps, for baking. They follow `shaders/character/portable/markings.wgsl`.

use glam::{Mat3, Vec3};

use crate::{cubemap::generate::smoothstep, preset::Pattern};

/// It is askew, so that no flat face shows the lattice's rows.
const ASKEW: Mat3 = Mat3::from_cols_array(&[0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64]);
const BUMP_RADIUS: f32 = 0.43;
const BUMP_SLOPE: f32 = 4.0;

/// From the nearest point of a body-centred cubic lattice.
fn from_lattice(place: Vec3) -> Vec3 {
    let askew = ASKEW * place;
    let [first, second] = [askew, askew + 0.5].map(|place| place - place.floor() - 0.5);
    ASKEW.transpose()
        * if first.length() < second.length() {
            first
        } else {
            second
        }
}

/// How much of the pattern's colour shows at a place, which is measured in the pattern's size.
pub fn coverage(pattern: Pattern, place: Vec3) -> f32 {
    match pattern {
        Pattern::Plain | Pattern::Bumps => 0.0,
        Pattern::Stripes => smoothstep(0.235, 0.265, (place.y - place.y.floor() - 0.5).abs()),
        Pattern::Spots => 1.0 - smoothstep(0.3, 0.32, from_lattice(place).length()),
        Pattern::Gradient => smoothstep(-1.0, 1.0, place.y),
    }
}

/// What bumps add to the normal at such a place.
pub fn tilt(pattern: Pattern, place: Vec3) -> Vec3 {
    if pattern != Pattern::Bumps {
        return Vec3::ZERO;
    }
    let offset = from_lattice(place);
    BUMP_SLOPE * offset * (1.0 - offset.length_squared() / BUMP_RADIUS.powi(2)).max(0.0)
}

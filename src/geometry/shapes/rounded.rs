//! Cabochons and beads, as rings of points from bottom to top.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3, dvec2, dvec3};

use super::{Faces, random_vector, signed_random};
use crate::{
    geometry::outlines::{CIRCLE, CUSHION, HEART, MARQUISE, Outline, PEAR},
    preset::{Bead, Cabochon, CabochonOutline},
};

const AROUND: usize = 64;
const DOME_RINGS: usize = 18;
const BEAD_RINGS: usize = 30;

/// Quads between the rings. A ring that has shrunk to a point makes triangles of them.
fn skin(rings: &[Vec<DVec3>]) -> Faces {
    let band = |pair: &[Vec<DVec3>]| -> Faces {
        let quad = |here: usize| {
            let next = (here + 1) % AROUND;
            vec![pair[0][here], pair[1][here], pair[1][next], pair[0][next]]
        };
        (0..AROUND).map(quad).collect()
    };
    rings.windows(2).flat_map(band).collect()
}

/// Points round an outline, scaled to fill the square from -1 to 1.
fn rim(outline: &Outline) -> Vec<DVec2> {
    let point = |step: usize| {
        let sectors = outline.sector_count() as f64;
        let share = step as f64 / AROUND as f64;
        match (outline.is_half, share <= 0.5) {
            (false, _) => outline.at(sectors * share),
            (true, true) => outline.at(2.0 * sectors * share),
            (true, false) => outline.at(2.0 * sectors * (1.0 - share)) * dvec2(1.0, -1.0),
        }
    };
    let points: Vec<_> = (0..AROUND).map(point).collect();
    let min = points.iter().copied().fold(DVec2::MAX, DVec2::min);
    let max = points.iter().copied().fold(DVec2::MIN, DVec2::max);
    points
        .iter()
        .map(|point| (2.0 * point - min - max) / (max - min))
        .collect()
}

pub fn cabochon(cabochon: &Cabochon) -> Faces {
    /// The rim turns under by this much on its way to the flat base, in half widths.
    const UNDERCUT: DVec2 = dvec2(0.012, 0.07);
    let rim = rim(match cabochon.outline {
        CabochonOutline::Oval => &CIRCLE,
        CabochonOutline::Pear => &PEAR,
        CabochonOutline::Marquise => &MARQUISE,
        CabochonOutline::Cushion => &CUSHION,
        CabochonOutline::Heart => &HEART,
    });
    let length = f64::from(cabochon.length_to_width);
    let height = 2.0 * f64::from(cabochon.dome) / 100.0;
    let mean_radius = rim.iter().map(|point| point.length()).sum::<f64>() / AROUND as f64;
    // Toward the top the outline becomes an ellipse, so that a point or a cleft leaves no ridge over the dome.
    let ring = |scale: f64, y: f64, roundness: f64| -> Vec<DVec3> {
        let place = |point: &DVec2| {
            let flat = scale * point.lerp(point.normalize() * mean_radius, roundness);
            dvec3(flat.x * length, y, flat.y)
        };
        rim.iter().map(place).collect()
    };
    let dome = (0..=DOME_RINGS).map(|step| {
        let (rise, scale) = (FRAC_PI_2 * step as f64 / DOME_RINGS as f64).sin_cos();
        ring(scale, height * rise, rise * rise)
    });
    let base = [0.0, 1.0 - UNDERCUT.x].map(|scale| ring(scale, -UNDERCUT.y, 0.0));
    skin(&base.into_iter().chain(dome).collect::<Vec<_>>())
}

pub fn bead(bead: &Bead) -> Faces {
    const SWELLS: usize = 7;
    const DEEPEST_SWELL: f64 = 0.06;
    let swell = |direction: DVec3, index: usize| {
        let wave = 2.6 * random_vector(bead.seed, index, 0);
        (wave.dot(direction) + PI * signed_random(bead.seed, index, 3)).sin()
    };
    let ring = |step: usize| -> Vec<DVec3> {
        let (level, fall) = (PI * step as f64 / BEAD_RINGS as f64).sin_cos();
        let place = |around: usize| {
            let flat = level * DVec2::from_angle(TAU * around as f64 / AROUND as f64);
            let direction = dvec3(flat.x, -fall, flat.y);
            let swells: f64 = (0..SWELLS).map(|index| swell(direction, index)).sum();
            let radius = 1.0 + DEEPEST_SWELL * f64::from(bead.lumpiness) * swells;
            radius * direction * dvec3(1.0, bead.height_to_width.into(), 1.0)
        };
        (0..AROUND).map(place).collect()
    };
    skin(&(0..=BEAD_RINGS).map(ring).collect::<Vec<_>>())
}

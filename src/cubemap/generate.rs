//! The built-in maps for the interior, light and dispersion slots. Their look is part of the preset format.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Vec3, vec3};

pub use super::skies::{night, studio, sunset};
use super::{Cube, Map, spiral_direction};
use crate::{
    job::Progress,
    picture::color::luminance,
    preset::{BrightAreas, Lights, Rainbow},
};

pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A number in 0..1. Our own hash, since a library's sequence may change between its versions.
pub fn random(seed: u32, index: usize, stream: u32) -> f32 {
    let mix = |x: u32| (x ^ (x >> 15)).wrapping_mul(0x2c1b_3c6d);
    let bits = mix(mix(
        mix(mix(seed.wrapping_add(0x9e37_79b9)) ^ index as u32).wrapping_add(stream)
    ));
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Directions that are spread evenly but irregularly.
pub fn scatter(seed: u32, count: usize) -> Vec<Vec3> {
    let turn = glam::Quat::from_euler(
        glam::EulerRot::YXZ,
        random(seed, 0, 7) * TAU,
        random(seed, 0, 8) * TAU,
        0.0,
    );
    let nudge = |index| {
        Vec3::from([1, 2, 3].map(|stream| random(seed, index, stream) - 0.5))
            * (2.6 / (count as f32).sqrt())
    };
    (0..count)
        .map(|index| (turn * spiral_direction(index, count) + nudge(index)).normalize_or(Vec3::Y))
        .collect()
}

fn nearest(points: &[Vec3], direction: Vec3) -> usize {
    let closer = |best: (usize, f32), (index, point): (usize, &Vec3)| {
        let cos = point.dot(direction);
        if cos > best.1 { (index, cos) } else { best }
    };
    points.iter().enumerate().fold((0, -2.0), closer).0
}

/// A full-strength colour from red at 0 to violet at 1.
fn spectrum(place: f32) -> Vec3 {
    let band = |center: f32, width: f32| (-((place - center) / width).powi(2)).exp();
    let color = vec3(
        band(0.1, 0.27) + 0.4 * band(1.05, 0.13),
        band(0.47, 0.23),
        band(0.85, 0.24),
    );
    color / color.max_element().max(1e-6)
}

fn cube(size: usize, color: impl Fn(Vec3) -> Vec3 + Sync) -> Map {
    Map::Cube(Cube::from_fn(size, |direction| {
        color(direction).extend(1.0)
    }))
}

/// A kaleidoscope of shards, mostly dark so that the cubemap shader does not wash out.
pub fn interior() -> Map {
    const SEED: u32 = 11;
    const SIZE: usize = 384;
    // Arcs across the sphere cut it into shards. A shard is known by the side of every arc that it lies on.
    let arcs: Vec<_> = scatter(SEED, 64)
        .into_iter()
        .enumerate()
        .map(|(i, n)| (n, 1.5 * random(SEED, i, 4) - 0.75))
        .collect();
    let shard_color = |sides: u64, direction: Vec3| {
        let (large, small) = (
            sides as u32 as usize & 0xff_ffff,
            (sides >> 24 ^ sides >> 44) as u32 as usize,
        );
        let level = random(SEED, large, 0).powi(7) * 1.3 + random(SEED, small, 1).powi(14) * 1.5;
        let wave = (Vec3::from([2, 3, 4].map(|stream| random(SEED, large, stream) - 0.5))
            .dot(direction)
            * 22.0)
            .sin();
        let white = vec3(0.86, 0.95, 1.1) * (0.004 + level * (0.6 + 0.4 * wave));
        let is_fire = random(SEED, large ^ small, 5) < 0.045;
        if is_fire {
            white * 0.5 + spectrum(0.5 + 0.3 * wave + 0.3 * (small as f32).sin()) * 0.7
        } else {
            white
        }
    };
    // The shader magnifies this map, so edges are blended over a few texels or their steps would show.
    let blend = 3.0 / SIZE as f32;
    cube(SIZE, |direction| {
        let (mut sides, mut nearest) = (0u64, (0, f32::MAX));
        for (index, (normal, offset)) in arcs.iter().enumerate() {
            let height = normal.dot(direction) - offset;
            sides |= u64::from(height > 0.0) << index;
            nearest = if height.abs() < nearest.1 {
                (index, height.abs())
            } else {
                nearest
            };
        }
        let own = shard_color(sides, direction);
        if nearest.1 >= blend {
            own
        } else {
            shard_color(sides ^ 1 << nearest.0, direction)
                .lerp(own, smoothstep(-blend, blend, nearest.1))
        }
    })
}

pub fn lights(lights: &Lights) -> Map {
    let (points, radius) = (
        scatter(lights.seed, lights.count as usize),
        lights.size_deg.to_radians(),
    );
    let sizes: Vec<_> = (0..points.len())
        .map(|index| radius * (0.6 + 0.8 * random(lights.seed, index, 0)))
        .collect();
    cube(96, |direction| {
        let glow = |(point, size): (&Vec3, &f32)| {
            smoothstep(*size * 1.15, *size * 0.6, point.distance(direction))
        };
        Vec3::splat(
            points
                .iter()
                .zip(&sizes)
                .map(glow)
                .fold(lights.floor, f32::max),
        )
    })
}

pub fn rainbow(rainbow: &Rainbow) -> Map {
    let points = scatter(rainbow.seed, rainbow.count as usize);
    let steepness = (points.len() as f32).sqrt() * 0.3;
    cube(128, |direction| {
        let patch = nearest(&points, direction);
        if random(rainbow.seed, patch, 0) >= rainbow.coverage {
            return Vec3::ONE;
        }
        let across = points[(patch * 7 + 3) % points.len()]
            .cross(points[patch])
            .normalize_or(Vec3::X);
        spectrum(
            (random(rainbow.seed, patch, 4) + steepness * direction.dot(across)).clamp(0.0, 1.0),
        ) * 2.0
    })
}

/// Grey where the environment is among its brightest.
pub fn bright_areas(environment: &Map, areas: &BrightAreas, progress: &Progress) -> Result<Map> {
    let mut map =
        Map::Cube(environment.to_cube(environment.face_size().min(128), 0.0, progress)?);
    let mut levels: Vec<_> = map.survey(8192).map(luminance).collect();
    levels.sort_by(f32::total_cmp);
    let threshold = levels[((1.0 - areas.share) * (levels.len() - 1) as f32) as usize].max(1e-6);
    for pixel in map
        .images_mut()
        .iter_mut()
        .flat_map(|image| &mut image.pixels)
    {
        let light = smoothstep(
            threshold * 0.8,
            threshold * 1.1,
            luminance(pixel.truncate()),
        );
        *pixel = Vec3::splat(light.max(areas.floor)).extend(1.0);
    }
    Ok(map)
}

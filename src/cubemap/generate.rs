//! The built-in maps for the interior, light and dispersion slots. Their look is part of the preset format.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Vec3, vec3};

use super::{Cube, Map, spiral_direction};
pub use super::{
    noise::{random, smoothstep},
    skies::{dome, night, sparkle, studio, sunset},
};
use crate::{
    job::Progress,
    picture::color::luminance,
    preset::{BrightAreas, Lights, Rainbow},
};

/// Directions that are spread evenly but irregularly.
pub fn scatter(seed: u32, count: usize) -> Vec<Vec3> {
    let turn = glam::Quat::from_euler(
        glam::EulerRot::YXZ,
        random(seed, 0, 7) * TAU,
        random(seed, 0, 8) * TAU,
        0.0,
    );
    // Up to about a third of the distance between neighbours, each way.
    let reach = 2.6 / (count as f32).sqrt();
    let nudge =
        |index| Vec3::from([1, 2, 3].map(|stream| random(seed, index, stream) - 0.5)) * reach;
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

const INTERIOR_SEED: u32 = 11;

/// A kaleidoscope of shards, mostly dark so that the cubemap shader does not wash out.
pub fn interior() -> Map {
    const SIZE: usize = 384;
    /// The shader magnifies this map, so edges are blended over a few texels or their steps would show.
    const BLEND: f32 = 3.0 / SIZE as f32;
    // Arcs across the sphere cut it into shards. A shard is known by the side of every arc that it lies on.
    let normals = scatter(INTERIOR_SEED, u64::BITS as usize);
    let offsets: Vec<_> = (0..normals.len())
        .map(|arc| 1.5 * random(INTERIOR_SEED, arc, 4) - 0.75)
        .collect();
    cube(SIZE, |direction| {
        let mut sides = 0;
        let mut nearest_arc = 0;
        let mut distance = f32::MAX;
        for (arc, (normal, offset)) in normals.iter().zip(&offsets).enumerate() {
            let height = normal.dot(direction) - offset;
            sides |= u64::from(height > 0.0) << arc;
            if height.abs() < distance {
                nearest_arc = arc;
                distance = height.abs();
            }
        }
        let own = shard_color(sides, direction);
        if distance >= BLEND {
            return own;
        }
        let neighbour = shard_color(sides ^ (1 << nearest_arc), direction);
        neighbour.lerp(own, smoothstep(-BLEND, BLEND, distance))
    })
}

/// `sides` has a bit for each arc. The first 24 arcs cut large shards, and the others small ones.
fn shard_color(sides: u64, direction: Vec3) -> Vec3 {
    const SHARE_WITH_FIRE: f32 = 0.045;
    const COOL_WHITE: Vec3 = vec3(0.86, 0.95, 1.1);
    let draw = |shard: usize, stream: u32| random(INTERIOR_SEED, shard, stream);
    let large = sides as usize & 0xff_ffff;
    let small = ((sides >> 24) ^ (sides >> 44)) as u32 as usize;
    // High powers leave most shards dark.
    let level = draw(large, 0).powi(7) * 1.3 + draw(small, 1).powi(14) * 1.5;
    let grain = Vec3::from([2, 3, 4].map(|stream| draw(large, stream) - 0.5));
    let wave = (grain.dot(direction) * 22.0).sin();
    let white = COOL_WHITE * (0.004 + level * (0.6 + 0.4 * wave));
    if draw(large ^ small, 5) >= SHARE_WITH_FIRE {
        return white;
    }
    let hue = 0.5 + 0.3 * wave + 0.3 * (small as f32).sin();
    white * 0.5 + spectrum(hue) * 0.7
}

/// Soft round lights over a dim floor.
pub fn lights(lights: &Lights) -> Map {
    const SIZE: usize = 96;
    let centers = scatter(lights.seed, lights.count as usize);
    let mean_radius = lights.size_deg.to_radians();
    let radii: Vec<_> = (0..centers.len())
        .map(|index| mean_radius * (0.6 + 0.8 * random(lights.seed, index, 0)))
        .collect();
    cube(SIZE, |direction| {
        let glow = |(center, radius): (&Vec3, &f32)| {
            smoothstep(*radius * 1.15, *radius * 0.6, center.distance(direction))
        };
        let glows = centers.iter().zip(&radii).map(glow);
        Vec3::splat(glows.fold(lights.floor, f32::max))
    })
}

/// Voronoi patches, each white or crossed by a stretch of the spectrum.
pub fn rainbow(rainbow: &Rainbow) -> Map {
    const SIZE: usize = 128;
    const BRIGHTNESS: f32 = 2.0;
    let centers = scatter(rainbow.seed, rainbow.count as usize);
    let steepness = (centers.len() as f32).sqrt() * 0.3;
    cube(SIZE, |direction| {
        let patch = nearest(&centers, direction);
        if random(rainbow.seed, patch, 0) >= rainbow.coverage {
            return Vec3::ONE;
        }
        let any_other = centers[(patch * 7 + 3) % centers.len()];
        let across = any_other.cross(centers[patch]).normalize_or(Vec3::X);
        let hue = random(rainbow.seed, patch, 4) + steepness * direction.dot(across);
        spectrum(hue.clamp(0.0, 1.0)) * BRIGHTNESS
    })
}

/// Grey where the environment is among its brightest.
pub fn bright_areas(environment: &Map, areas: &BrightAreas, progress: &Progress) -> Result<Map> {
    const LARGEST_SIZE: usize = 128;
    const LOOKUPS: usize = 8192;
    let size = environment.face_size().min(LARGEST_SIZE);
    let mut map = Map::Cube(environment.to_cube(size, 0.0, progress)?);
    let mut levels: Vec<_> = map.survey(LOOKUPS).map(luminance).collect();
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

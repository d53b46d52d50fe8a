//! Maps of all directions on the CPU: layouts, containers, filtering and the built-in generators.

mod bc6h;
mod bevy;
mod blocks;
mod dds_file;
mod edges;
pub mod encoding;
pub mod filter;
pub mod generate;
pub mod grade;
pub mod key_light;
mod ktx1_file;
pub mod ktx2_file;
pub mod lamps;
pub mod layout;
#[cfg(test)]
mod look_tests;
pub mod noise;
mod order;
pub mod output;
mod partial_panorama;
pub mod read;
#[cfg(test)]
mod reading_tests;
mod resample;
pub mod seams;
pub mod six_files;
mod skies;
pub mod skylight;
pub mod target;
#[cfg(test)]
mod tests;
mod texels;
pub mod write;
#[cfg(test)]
mod writing_tests;

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::picture::{Image, bilinear};

/// Those of the files that can hold a cube as such.
const CONTAINER_EXTENSIONS: &[&str] = &["ktx2", "ktx", "dds"];

/// A map keeps the form that it came in, so that it is resampled at most once.
#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    Panorama(Image),
    Cube(Cube),
}

/// Square faces in the order px, nx, py, ny, pz, nz.
#[derive(Clone, Debug, PartialEq)]
pub struct Cube(pub [Image; 6]);

/// The world direction, not of unit length, at `(s, t)` of a face. Both run from -1 to 1, right and down.
#[inline]
pub fn face_direction(face: usize, Vec2 { x: s, y: t }: Vec2) -> Vec3 {
    match face {
        0 => vec3(1.0, -t, s),
        1 => vec3(-1.0, -t, -s),
        2 => vec3(s, 1.0, -t),
        3 => vec3(s, -1.0, t),
        4 => vec3(s, -t, -1.0),
        _ => vec3(-s, -t, 1.0),
    }
}

/// The inverse of [`face_direction`].
#[inline]
pub fn face_position(d: Vec3) -> (usize, Vec2) {
    let size = d.abs();
    if size.x >= size.y && size.x >= size.z {
        (usize::from(d.x < 0.0), vec2(d.z / d.x, -d.y / size.x))
    } else if size.y >= size.z {
        (2 + usize::from(d.y < 0.0), vec2(d.x / size.y, -d.z / d.y))
    } else {
        (4 + usize::from(d.z > 0.0), vec2(-d.x / d.z, -d.y / size.z))
    }
}

/// `(s, t)` of a texel's centre.
pub fn texel_center(x: isize, y: isize, size: usize) -> Vec2 {
    (vec2(x as f32, y as f32) + 0.5) * (2.0 / size as f32) - 1.0
}

/// The solid angle of a face per unit of area at `(s, t)`.
pub fn solid_angle_density(position: Vec2) -> f32 {
    let squared = 1.0 + position.length_squared();
    1.0 / (squared * squared.sqrt())
}

pub fn panorama_direction(uv: Vec2) -> Vec3 {
    let (sin_azimuth, cos_azimuth) = ((uv.x - 0.5) * TAU).sin_cos();
    let (sin_polar, cos_polar) = (uv.y * PI).sin_cos();
    vec3(sin_polar * cos_azimuth, cos_polar, sin_polar * sin_azimuth)
}

/// The inverse of [`panorama_direction`].
#[inline]
pub fn panorama_position(d: Vec3) -> Vec2 {
    vec2(
        0.5 + d.z.atan2(d.x) / TAU,
        (d.x * d.x + d.z * d.z).sqrt().atan2(d.y) / PI,
    )
}

impl Cube {
    /// `color` takes the unit direction of each texel.
    pub fn from_fn(size: usize, color: impl Fn(Vec3) -> Vec4 + Sync) -> Self {
        Self(std::array::from_fn(|face| {
            Image::from_fn(size, size, |x, y| {
                color(face_direction(face, texel_center(x as isize, y as isize, size)).normalize())
            })
        }))
    }

    pub fn size(&self) -> usize {
        self.0[0].width
    }

    /// Past an edge, the texel of the neighbouring face.
    #[inline]
    pub fn texel(&self, face: usize, x: isize, y: isize) -> Vec4 {
        let size = self.size();
        if (x as usize) < size && (y as usize) < size {
            return self.0[face].at(x as usize, y as usize);
        }
        let (face, position) = face_position(face_direction(face, texel_center(x, y, size)));
        let texel = ((position + 1.0) * (size as f32 / 2.0))
            .as_uvec2()
            .min(glam::UVec2::splat(size as u32 - 1));
        self.0[face].at(texel.x as usize, texel.y as usize)
    }

    #[inline]
    pub fn sample(&self, direction: Vec3) -> Vec4 {
        let (face, position) = face_position(direction);
        bilinear((position + 1.0) * (self.size() as f32 / 2.0), |x, y| {
            self.texel(face, x, y)
        })
    }
}

impl Map {
    /// A bilinear lookup in a direction of any length.
    #[inline]
    pub fn sample(&self, d: Vec3) -> Vec4 {
        match self {
            Self::Cube(cube) => cube.sample(d),
            Self::Panorama(image) => {
                let width = image.width as isize;
                let height = image.height as isize;
                // A comparison is quicker than a remainder.
                let wrap = |x: isize| match x {
                    ..0 => x + width,
                    _ if x >= width => x - width,
                    _ => x,
                };
                let texel =
                    |x, y: isize| image.at(wrap(x) as usize, y.clamp(0, height - 1) as usize);
                let size = vec2(width as f32, height as f32);
                bilinear(panorama_position(d) * size, texel)
            }
        }
    }

    /// The edge of a face at the map's own resolution.
    pub fn face_size(&self) -> usize {
        match self {
            Self::Panorama(image) => image.width.div_ceil(4),
            Self::Cube(cube) => cube.size(),
        }
    }

    pub fn images(&self) -> &[Image] {
        match self {
            Self::Panorama(image) => std::slice::from_ref(image),
            Self::Cube(cube) => &cube.0,
        }
    }

    pub fn images_mut(&mut self) -> &mut [Image] {
        match self {
            Self::Panorama(image) => std::slice::from_mut(image),
            Self::Cube(cube) => &mut cube.0,
        }
    }

    pub fn texel_count(&self) -> usize {
        self.images().iter().map(|image| image.pixels.len()).sum()
    }

    /// The least and the greatest value of any colour channel.
    pub fn range(&self) -> (f32, f32) {
        self.images()
            .iter()
            .map(Image::range)
            .fold((f32::MAX, 0.0), |a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Lookups spread evenly over the sphere.
    pub fn survey(&self, count: usize) -> impl Iterator<Item = Vec3> {
        (0..count).map(move |index| self.sample(spiral_direction(index, count)).truncate())
    }
}

/// One of `count` directions on a golden-angle spiral from +Y to -Y.
pub fn spiral_direction(index: usize, count: usize) -> Vec3 {
    /// The golden angle as a share of a turn: 2 - φ.
    const GOLDEN_TURN: f64 = 0.381_966_011_25;
    let y = 1.0 - 2.0 * (index as f32 + 0.5) / count as f32;
    let azimuth = (index as f64 * GOLDEN_TURN).fract() as f32 * TAU;
    vec3(azimuth.cos(), 0.0, azimuth.sin()) * (1.0 - y * y).sqrt() + Vec3::Y * y
}

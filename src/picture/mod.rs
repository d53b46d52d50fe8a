//! Flat images on the CPU, and their file formats.

pub mod color;
pub mod curve;
mod exr_layers;
pub mod fault;
pub mod foreign;
mod gain_map;
mod icc;
pub mod jpeg;
mod openexr;
pub mod primaries;
mod radiance;
pub mod raw;
pub mod read;
pub mod rgbm;
pub mod stored;
#[cfg(test)]
mod tests;
mod tiff_file;
pub mod tone;
pub mod write;
pub mod xmp;

use glam::{Vec2, Vec4};
use rayon::prelude::*;

/// Enough work to be worth handing to another thread.
const PIXELS_PER_TASK: usize = 4096;

/// Linear light with premultiplied alpha. Row 0 is the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Vec4>,
}

impl Image {
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            pixels: bytemuck::zeroed_vec(width * height),
        }
    }

    pub fn from_fn(
        width: usize,
        height: usize,
        pixel: impl Fn(usize, usize) -> Vec4 + Sync,
    ) -> Self {
        let mut image = Self::new(width, height);
        let rows = image.pixels.par_chunks_mut(width).enumerate();
        rows.for_each(|(y, row)| {
            for (x, out) in row.iter_mut().enumerate() {
                *out = pixel(x, y);
            }
        });
        image
    }

    pub fn at(&self, x: usize, y: usize) -> Vec4 {
        self.pixels[y * self.width + x]
    }

    /// A bilinear lookup that holds the edges. `uv` runs from 0 to 1.
    pub fn sample(&self, uv: Vec2) -> Vec4 {
        let size = Vec2::new(self.width as f32, self.height as f32);
        let held = |index: isize, count: usize| index.clamp(0, count as isize - 1) as usize;
        bilinear(uv * size, |x, y| {
            self.at(held(x, self.width), held(y, self.height))
        })
    }

    /// Moves every row to the right, and around.
    pub fn roll_right(&mut self, columns: usize) {
        let rows = self.pixels.par_chunks_mut(self.width);
        rows.for_each(|row| row.rotate_right(columns));
    }

    /// A square image at another size.
    pub fn resized(&self, size: usize) -> Self {
        if self.width >= size {
            return self.shrunk(size, size);
        }
        Self::from_fn(size, size, |x, y| {
            self.sample((Vec2::new(x as f32, y as f32) + 0.5) / size as f32)
        })
    }

    pub fn crop(&self, left: usize, top: usize, width: usize, height: usize) -> Self {
        Self::from_fn(width, height, |x, y| self.at(left + x, top + y))
    }

    pub fn paste(&mut self, other: &Self, left: usize, top: usize) {
        for (y, row) in other.pixels.chunks(other.width).enumerate() {
            self.pixels[(top + y) * self.width + left..][..other.width].copy_from_slice(row);
        }
    }

    /// A square image mirrored left to right if `flip`, then given quarter turns clockwise.
    pub fn oriented(&self, flip: bool, turns: u32) -> Self {
        Self::from_fn(self.width, self.width, |x, y| {
            let (x, y) = unorient(x, y, self.width - 1, flip, turns);
            self.at(x, y)
        })
    }

    /// Averages by area.
    pub fn shrunk(&self, width: usize, height: usize) -> Self {
        let span = |i: usize, to: usize, from: usize| i * from / to..((i + 1) * from).div_ceil(to);
        Self::from_fn(width, height, |x, y| {
            let columns = span(x, width, self.width);
            let rows = span(y, height, self.height);
            let count = (columns.len() * rows.len()) as f32;
            rows.flat_map(|y| columns.clone().map(move |x| self.at(x, y) / count))
                .sum()
        })
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.w > 0.9999)
    }

    /// The least and the greatest value of any colour channel.
    pub fn range(&self) -> (f32, f32) {
        let none = (Vec4::MAX, Vec4::ZERO);
        let join = |a: (Vec4, Vec4), b: (Vec4, Vec4)| (a.0.min(b.0), a.1.max(b.1));
        let range_of = |run: &[Vec4]| run.iter().map(|pixel| (*pixel, *pixel)).fold(none, join);
        let runs = self.pixels.par_chunks(PIXELS_PER_TASK);
        let (least, greatest) = runs.map(range_of).reduce(|| none, join);
        (
            least.truncate().min_element(),
            greatest.truncate().max_element(),
        )
    }

    pub fn from_srgb8(encoded: &image::RgbaImage) -> Self {
        Self::from_fn(
            encoded.width() as usize,
            encoded.height() as usize,
            |x, y| color::from_srgb8(encoded.get_pixel(x as u32, y as u32).0),
        )
    }

    pub fn to_srgb8(&self) -> image::RgbaImage {
        let texels: Vec<_> = self
            .pixels
            .par_iter()
            .map(|pixel| color::to_srgb8(*pixel))
            .collect();
        image::RgbaImage::from_raw(
            self.width as u32,
            self.height as u32,
            texels.into_flattened(),
        )
        .expect("four bytes a pixel")
    }
}

/// Where pixel `(x, y)` of [`Image::oriented`] lies in the original, whose last index is `last`.
pub fn unorient(x: usize, y: usize, last: usize, flip: bool, turns: u32) -> (usize, usize) {
    let (column, row) = match turns % 4 {
        0 => (x, y),
        1 => (y, last - x),
        2 => (last - x, last - y),
        _ => (last - y, x),
    };
    (if flip { last - column } else { column }, row)
}

/// Blends the four texels around `position`, where texel centres lie at halves.
#[inline]
pub fn bilinear(position: Vec2, texel: impl Fn(isize, isize) -> Vec4) -> Vec4 {
    // A cast rounds toward zero, so floor from safely above it.
    let shifted = position + 1.5;
    let x = shifted.x as isize;
    let y = shifted.y as isize;
    let across = shifted.x - x as f32;
    let down = shifted.y - y as f32;
    let row = |y| texel(x - 2, y).lerp(texel(x - 1, y), across);
    row(y - 2).lerp(row(y - 1), down)
}

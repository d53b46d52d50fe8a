//! From the rows that a file stores to an upright [`Image`].

use anyhow::Result;
use glam::{Vec3, Vec4};
use image::metadata::Orientation;

use super::Image;

/// Sees an image's upright width and height before anything is decoded, and may refuse them.
pub type Accept<'a> = &'a dyn Fn(usize, usize) -> Result<()>;

/// The size of the stored rows, and what must be done to them to stand the picture upright.
#[derive(Clone, Copy)]
pub struct Stored {
    pub width: usize,
    pub height: usize,
    pub orientation: Orientation,
}

impl Stored {
    pub fn area(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    fn upright_size(self) -> (usize, usize) {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        match self.orientation {
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (self.height, self.width),
            _ => (self.width, self.height),
        }
    }

    pub fn offer(self, accept: Accept) -> Result<()> {
        let (width, height) = self.upright_size();
        accept(width, height)
    }

    /// `pixel` takes a stored column and row.
    pub fn image(self, pixel: impl Fn(usize, usize) -> Vec4 + Sync) -> Image {
        let (width, height) = self.upright_size();
        let right = self.width - 1;
        let bottom = self.height - 1;
        Image::from_fn(width, height, |x, y| match self.orientation {
            Orientation::NoTransforms => pixel(x, y),
            Orientation::FlipHorizontal => pixel(right - x, y),
            Orientation::FlipVertical => pixel(x, bottom - y),
            Orientation::Rotate180 => pixel(right - x, bottom - y),
            Orientation::Rotate90 => pixel(y, bottom - x),
            Orientation::Rotate270 => pixel(right - y, x),
            Orientation::Rotate90FlipH => pixel(y, x),
            Orientation::Rotate270FlipH => pixel(right - y, bottom - x),
        })
    }

    /// From tightly packed pixels of `channels` samples each.
    pub fn interleaved<T: Copy + Sync>(
        self,
        samples: &[T],
        channels: usize,
        value: impl Fn(T) -> f32 + Sync,
    ) -> Image {
        self.image(|x, y| {
            let pixel = &samples[(y * self.width + x) * channels..];
            rgba(channels, |channel| value(pixel[channel]))
        })
    }
}

/// A pixel of grey, grey and alpha, RGB or RGBA, by its number of channels.
#[inline]
pub fn rgba(channels: usize, sample: impl Fn(usize) -> f32) -> Vec4 {
    match channels {
        1 => Vec3::splat(sample(0)).extend(1.0),
        2 => Vec3::splat(sample(0)).extend(sample(1)),
        3 => Vec4::new(sample(0), sample(1), sample(2), 1.0),
        _ => Vec4::new(sample(0), sample(1), sample(2), sample(3)),
    }
}

pub fn from_byte(sample: u8) -> f32 {
    f32::from(sample) / 255.0
}

pub fn from_word(sample: u16) -> f32 {
    f32::from(sample) / 65535.0
}

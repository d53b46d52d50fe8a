//! A phone's panorama seldom covers the whole sphere. Its Photo Sphere (GPano) metadata says which
//! part it holds, and the rest is filled in from the picture's edges.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result};
use glam::{Vec2, Vec4, vec2};

use super::noise::smoothstep;
use crate::{
    limits,
    picture::{Image, jpeg, xmp},
};

const NAMESPACE: &str = "http://ns.google.com/photos/1.0/panorama/";
/// A JPEG's metadata comes before its pixels, in segments of at most 64 KiB.
const HEADER_BYTES: u64 = 1 << 20;
/// Past the top and the bottom, the edge's detail fades to its mean over this share of the height.
const DETAIL_REACH: f32 = 0.05;

/// The part of the whole panorama that a picture holds, in shares of the whole.
#[derive(Clone, Copy)]
pub struct Crop {
    corner: Vec2,
    size: Vec2,
}

impl Crop {
    /// `None` for a file that states no crop, or one that makes no sense.
    pub fn of_file(path: &Path) -> Option<Self> {
        let mut start = Vec::new();
        File::open(path)
            .ok()?
            .take(HEADER_BYTES)
            .read_to_end(&mut start)
            .ok()?;
        let packet = jpeg::xmp(&start);
        let document = xmp::parse(&packet)?;
        let number = |name| xmp::numbers(&document, (NAMESPACE, name)).first().copied();
        let pair = |x, y| Some(vec2(number(x)?, number(y)?));
        let whole = pair("FullPanoWidthPixels", "FullPanoHeightPixels")?;
        let size = pair(
            "CroppedAreaImageWidthPixels",
            "CroppedAreaImageHeightPixels",
        )? / whole;
        let corner = pair("CroppedAreaLeftPixels", "CroppedAreaTopPixels")? / whole;
        let is_part = size.min_element() > 0.0 && size.max_element() <= 1.0 && size != Vec2::ONE;
        (is_part && size.is_finite() && corner.is_finite()).then_some(Self { corner, size })
    }

    /// The width and height that the picture covers, in degrees.
    pub fn span_deg(self) -> Vec2 {
        self.size * vec2(360.0, 180.0)
    }

    /// The size of the whole panorama. The picture may have been resized since its crop was noted.
    pub fn whole_size(self, width: usize, height: usize) -> Result<(usize, usize)> {
        let whole = (vec2(width as f32, height as f32) / self.size).round();
        let whole = whole.min(Vec2::splat(u32::MAX as f32));
        limits::check_image_area(whole.x as u64, whole.y as u64)
            .context("the whole panorama that it is a part of is too large")?;
        Ok((whole.x as usize, whole.y as usize))
    }

    pub fn completed(self, part: &Image) -> Result<Image> {
        let (width, height) = self.whole_size(part.width, part.height)?;
        let left = (self.corner.x.rem_euclid(1.0) * width as f32).round() as usize % width;
        let top = ((self.corner.y * height as f32).round() as usize).min(height - part.height);
        // A row goes right round: the gap between the picture's two ends blends one into the other.
        let row_at = |x: usize, y: usize| {
            let x = (x + width - left) % width;
            if x < part.width {
                return part.at(x, y);
            }
            let share = (x + 1 - part.width) as f32 / (width + 1 - part.width) as f32;
            part.at(part.width - 1, y).lerp(part.at(0, y), share)
        };
        let mean_of = |y| (0..width).map(|x| row_at(x, y)).sum::<Vec4>() / width as f32;
        let (zenith, nadir) = (mean_of(0), mean_of(part.height - 1));
        Ok(Image::from_fn(width, height, |x, y| {
            let nearest = y.clamp(top, top + part.height - 1);
            let beyond = y.abs_diff(nearest) as f32 / height as f32;
            let pole = if y < top { zenith } else { nadir };
            row_at(x, nearest - top).lerp(pole, smoothstep(0.0, DETAIL_REACH, beyond))
        }))
    }
}

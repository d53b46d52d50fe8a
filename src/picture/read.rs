//! Image files to linear pixels.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::{Context, Result, bail};
use glam::Vec4;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, codecs};
use rayon::prelude::*;

use super::{Image, color, openexr};
use crate::{
    job::{self, Progress},
    limits,
    preset::ColorSpace,
};

pub const EXTENSIONS: &[&str] = &[
    "exr", "hdr", "png", "jpg", "jpeg", "webp", "tga", "tif", "tiff", "bmp",
];

/// A file's numbers before any colour space is applied.
pub struct Raw {
    pub image: Image,
    pub format: String,
    pub is_srgb: bool,
    pub is_premultiplied: bool,
    /// An OpenEXR strip marked `envmap=cube`.
    pub is_exr_cube: bool,
}

impl Raw {
    pub fn new(image: Image, format: String, is_srgb: bool) -> Self {
        Self {
            image,
            format,
            is_srgb,
            is_premultiplied: false,
            is_exr_cube: false,
        }
    }

    /// Maps drop alpha, which skyboxes often leave at zero or use for other data.
    pub fn into_linear(
        mut self,
        space: ColorSpace,
        keep_alpha: bool,
        path: &Path,
        progress: &Progress,
    ) -> Image {
        // Leaves room for sums of many pixels.
        const CEILING: Vec4 = Vec4::new(1e30, 1e30, 1e30, 1.0);
        let is_srgb = space == ColorSpace::Srgb || (space == ColorSpace::Auto && self.is_srgb);
        let is_clean = |pixel: &Vec4| (pixel.cmpge(Vec4::W) & pixel.cmple(CEILING)).all();
        if !is_srgb
            && self
                .image
                .pixels
                .par_chunks(4096)
                .all(|run| run.iter().all(is_clean))
        {
            return self.image;
        }
        let faults = self
            .image
            .pixels
            .par_iter()
            .filter(|pixel| !pixel.truncate().is_finite())
            .count();
        let mut largest = f32::MAX;
        if faults > 0 {
            let channels = self
                .image
                .pixels
                .iter()
                .flat_map(|pixel| pixel.truncate().to_array());
            largest = channels
                .filter(|value| value.is_finite())
                .fold(0.0, f32::max);
            progress.notice(format!(
                "{}: {faults} pixels held NaN or infinity; NaN was read as 0 and infinity as {largest}",
                path.display()
            ));
        }
        let ceiling = CEILING.min(Vec4::splat(largest).with_w(1.0));
        let curve: Vec<f32> = (0..=u16::MAX)
            .filter(|_| is_srgb)
            .map(|i| color::decode(f32::from(i) / 65535.0))
            .collect();
        let decode = |value: f32| {
            curve
                .get((value * 65535.0 + 0.5) as usize)
                .copied()
                .unwrap_or(value)
        };
        self.image
            .pixels
            .par_iter_mut()
            .with_min_len(4096)
            .for_each(|pixel| {
                let clean = Vec4::select(pixel.cmpgt(Vec4::ZERO), *pixel, Vec4::ZERO).min(ceiling);
                let color = if is_srgb {
                    clean.truncate().map(decode)
                } else {
                    clean.truncate()
                };
                *pixel = match (keep_alpha, self.is_premultiplied) {
                    (false, _) => color.extend(1.0),
                    (true, true) => color.extend(clean.w),
                    (true, false) => color.extend(1.0) * clean.w,
                };
            });
        self.image
    }
}

/// `accept` sees the size from the header, before any decoding.
pub fn read(
    path: &Path,
    accept: &dyn Fn(usize, usize) -> Result<()>,
    progress: &Progress,
) -> Result<Raw> {
    let accept = |width: usize, height: usize| {
        limits::check_image_area(width as u64, height as u64)?;
        accept(width, height)
    };
    job::catch_panic(|| decode(path, &accept, progress)).with_context(|| path.display().to_string())
}

fn decode(
    path: &Path,
    accept: &dyn Fn(usize, usize) -> Result<()>,
    progress: &Progress,
) -> Result<Raw> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.is_empty() {
        bail!("the file is empty");
    }
    let mut reader = ImageReader::new(file);
    if let Ok(format) = ImageFormat::from_path(path) {
        reader.set_format(format);
    }
    let mut reader = reader.with_guessed_format()?;
    reader.no_limits();
    let Some(format) = reader.format() else {
        bail!(
            "not an image that Glisten reads ({})",
            EXTENSIONS.join(", ")
        )
    };
    let mut says_linear = false;
    let mut decoder: Box<dyn ImageDecoder> = match format {
        ImageFormat::OpenExr => return openexr::read(reader.into_inner(), accept, progress),
        ImageFormat::Hdr => Box::new(codecs::hdr::HdrDecoder::new_nonstrict(reader.into_inner())?),
        ImageFormat::Png => {
            let png = codecs::png::PngDecoder::new(reader.into_inner())?;
            says_linear = png
                .gamma_value()?
                .is_some_and(|gamma| (gamma - 1.0).abs() < 0.01);
            Box::new(png)
        }
        _ => Box::new(reader.into_decoder()?),
    };
    let (width, height) = decoder.dimensions();
    let orientation = decoder.orientation()?;
    let mut upright = DynamicImage::new_luma8(1, 2);
    upright.apply_orientation(orientation);
    let (width, height) = if upright.width() == 1 {
        (width, height)
    } else {
        (height, width)
    };
    accept(width as usize, height as usize)?;

    let mut decoded =
        DynamicImage::from_decoder(decoder).context("the image is damaged or cut short")?;
    progress.report(0.7)?;
    decoded.apply_orientation(orientation);
    let bits = decoded.color().bits_per_pixel() / u16::from(decoded.color().channel_count());
    let name = format.extensions_str()[0].to_uppercase();
    let format = if bits == 32 {
        format!("{name}, float")
    } else {
        format!("{name}, {bits}-bit")
    };
    Ok(Raw::new(
        to_floats(decoded),
        format,
        bits < 32 && !says_linear,
    ))
}

fn to_floats(decoded: DynamicImage) -> Image {
    let (width, height) = (decoded.width() as usize, decoded.height() as usize);
    match decoded {
        DynamicImage::ImageRgb32F(rgb) => Image::from_fn(width, height, |x, y| {
            glam::Vec3::from(rgb.get_pixel(x as u32, y as u32).0).extend(1.0)
        }),
        DynamicImage::ImageRgba32F(rgba) => Image::from_fn(width, height, |x, y| {
            rgba.get_pixel(x as u32, y as u32).0.into()
        }),
        integers => {
            let rgba = integers.into_rgba16();
            Image::from_fn(width, height, |x, y| {
                Vec4::from(rgba.get_pixel(x as u32, y as u32).0.map(f32::from)) / 65535.0
            })
        }
    }
}

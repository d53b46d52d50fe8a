//! Pixels to image files.

use std::{
    io::{Seek, Write},
    path::Path,
};

use anyhow::{Result, bail};
use glam::Vec4;
use image::{ExtendedColorType, ImageEncoder, RgbaImage, codecs};

use super::{Image, color, icc, openexr};
use crate::files;

const JPEG_QUALITY: u8 = 95;
/// Higher levels take far longer and save little.
const PNG_LEVEL: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Png,
    Jpeg,
    Hdr,
    Exr,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match files::extension(path).as_str() {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "hdr" => Self::Hdr,
            "exr" => Self::Exr,
            _ => return None,
        })
    }

    pub fn is_linear(self) -> bool {
        matches!(self, Self::Hdr | Self::Exr)
    }

    pub fn check_alpha(self, path: &Path, transparent: bool) -> Result<()> {
        if transparent && matches!(self, Self::Jpeg | Self::Hdr) {
            bail!(
                "{}: this format cannot be transparent; use PNG or EXR",
                path.display()
            );
        }
        Ok(())
    }
}

/// Premultiplied linear light. 8-bit formats get the sRGB curve and nothing else.
pub fn linear(
    image: &Image,
    format: Format,
    with_alpha: bool,
    out: &mut (impl Write + Seek),
) -> Result<()> {
    match format {
        Format::Exr => openexr::write(image, with_alpha, out),
        Format::Hdr => {
            let rgb: Vec<_> = image.pixels.iter().map(rounded_for_rgbe).collect();
            Ok(codecs::hdr::HdrEncoder::new(out).encode(&rgb, image.width, image.height)?)
        }
        Format::Png | Format::Jpeg => encoded(image.to_srgb8(), format, with_alpha, out),
    }
}

/// The encoder truncates and readers add nothing back, so this adds half a step of the shared exponent.
fn rounded_for_rgbe(pixel: &Vec4) -> image::Rgb<f32> {
    let half_step = |peak: f32| peak.log2().floor().exp2() / 256.0;
    let color = pixel.truncate();
    let peak = color.max_element();
    // Rounding may carry the peak into the next exponent, whose steps are twice as long.
    let rounded_peak = peak + half_step(peak);
    image::Rgb((color + half_step(rounded_peak)).to_array())
}

/// [`linear`], in memory.
pub fn to_bytes(image: &Image, format: Format, with_alpha: bool) -> Result<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    linear(image, format, with_alpha, &mut bytes)?;
    Ok(bytes.into_inner())
}

/// sRGB bytes with straight alpha, as a PNG or a JPEG that says it is sRGB. Without alpha the picture lies over black.
pub fn encoded(
    image: RgbaImage,
    format: Format,
    with_alpha: bool,
    out: &mut impl Write,
) -> Result<()> {
    if format != Format::Jpeg {
        return png(image, with_alpha, true, out);
    }
    let (width, height) = image.dimensions();
    let mut bytes = image.into_raw();
    flatten(&mut bytes);
    let mut encoder = codecs::jpeg::JpegEncoder::new_with_quality(out, JPEG_QUALITY);
    encoder.set_icc_profile(icc::srgb_profile()?)?;
    Ok(encoder.write_image(&bytes, width, height, ExtendedColorType::Rgb8)?)
}

/// Bytes that are numbers and not colours, so the file claims no colour space.
pub fn data_png(image: RgbaImage, with_alpha: bool, out: &mut impl Write) -> Result<()> {
    png(image, with_alpha, false, out)
}

fn png(image: RgbaImage, with_alpha: bool, is_srgb: bool, out: &mut impl Write) -> Result<()> {
    let mut encoder = png::Encoder::new(out, image.width(), image.height());
    let mut bytes = image.into_raw();
    if with_alpha {
        encoder.set_color(png::ColorType::Rgba);
    } else {
        flatten(&mut bytes);
        encoder.set_color(png::ColorType::Rgb);
    }
    if is_srgb {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    encoder.set_deflate_compression(png::DeflateCompression::Level(PNG_LEVEL));
    encoder.set_filter(png::Filter::Adaptive);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    Ok(writer.finish()?)
}

/// From RGBA to RGB over black. In place, since a picture can take a gigabyte.
fn flatten(bytes: &mut Vec<u8>) {
    let count = bytes.len() / 4;
    for index in 0..count {
        let pixel: [u8; 4] = bytes.as_chunks().0[index];
        let flat = match pixel {
            [red, green, blue, u8::MAX] => [red, green, blue],
            _ => color::srgb_bytes(color::from_srgb8(pixel).truncate()),
        };
        bytes.as_chunks_mut().0[index] = flat;
    }
    bytes.truncate(3 * count);
}

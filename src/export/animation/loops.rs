//! The files that play by themselves.

use std::{io::Write, path::Path};

use anyhow::{Result, anyhow, bail, ensure};
use glam::UVec2;
use image::{RgbaImage, codecs::gif};

use super::{mp4, timing::Timing};
use crate::files;

const WEBP_QUALITY: f32 = 92.0;
const LONGEST_WEBP_SIDE: u32 = 16383;

#[derive(Clone, Copy, PartialEq)]
pub enum LoopFormat {
    Gif,
    Apng,
    WebP,
    Mp4,
}

impl LoopFormat {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match files::extension(path).as_str() {
            "gif" => Self::Gif,
            "png" | "apng" => Self::Apng,
            "webp" => Self::WebP,
            "mp4" => Self::Mp4,
            _ => bail!("a loop is written as .mp4, .webp, .gif, .png or .apng"),
        })
    }

    pub fn check(self, size: UVec2, transparent: bool) -> Result<()> {
        match self {
            Self::Gif | Self::Apng => {}
            Self::WebP => ensure!(
                size.max_element() <= LONGEST_WEBP_SIDE,
                "a WebP has a limit of {LONGEST_WEBP_SIDE} pixels a side"
            ),
            Self::Mp4 => {
                ensure!(
                    !transparent,
                    "an MP4 cannot be transparent; use WebP or APNG"
                );
                mp4::check_size(size)?;
            }
        }
        Ok(())
    }

    pub fn write(
        self,
        images: impl Iterator<Item = Result<RgbaImage>>,
        size: UVec2,
        timing: Timing,
        out: impl Write,
    ) -> Result<()> {
        match self {
            Self::Gif => write_gif(images, timing, out),
            Self::Apng => write_apng(images, size, timing, out),
            Self::WebP => write_webp(images, size, timing, out),
            Self::Mp4 => mp4::write(images, size, timing.rate, out),
        }
    }
}

fn write_gif(
    images: impl Iterator<Item = Result<RgbaImage>>,
    timing: Timing,
    out: impl Write,
) -> Result<()> {
    let mut encoder = gif::GifEncoder::new_with_speed(out, 5);
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for (image, index) in images.zip(0..) {
        let mut image = image?;
        // A GIF's pixels are either clear or opaque.
        image.pixels_mut().for_each(|pixel| {
            pixel.0 = if pixel[3] < 128 {
                [0; 4]
            } else {
                [pixel[0], pixel[1], pixel[2], 255]
            }
        });
        let delay = image::Delay::from_numer_denom_ms(10 * timing.gif_delay(index) as u32, 1);
        encoder.encode_frame(image::Frame::from_parts(image, 0, 0, delay))?;
    }
    Ok(())
}

fn write_apng(
    images: impl Iterator<Item = Result<RgbaImage>>,
    size: UVec2,
    timing: Timing,
    out: impl Write,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_animated(timing.count as u32, 0)?;
    let (numerator, denominator) = timing.apng_delay();
    encoder.set_frame_delay(numerator, denominator)?;
    let mut writer = encoder.write_header()?;
    for image in images {
        writer.write_image_data(&image?)?;
    }
    Ok(writer.finish()?)
}

fn write_webp(
    images: impl Iterator<Item = Result<RgbaImage>>,
    size: UVec2,
    timing: Timing,
    mut out: impl Write,
) -> Result<()> {
    use webp_animation::{Encoder, EncoderOptions, EncodingConfig};
    let fault = |error| anyhow!("the WebP encoder failed: {error:?}");
    let options = EncoderOptions {
        // Every frame is whole. Otherwise small changes are left out until they add up, and a shadow flickers.
        kmax: 1,
        encoding_config: Some(EncodingConfig::new_lossy(WEBP_QUALITY)),
        ..EncoderOptions::default()
    };
    let mut encoder = Encoder::new_with_options(size.into(), options).map_err(fault)?;
    for (image, index) in images.zip(0..) {
        encoder
            .add_frame(&image?, timing.milliseconds(index))
            .map_err(fault)?;
    }
    let file = encoder
        .finalize(timing.milliseconds(timing.count))
        .map_err(fault)?;
    Ok(out.write_all(&file)?)
}

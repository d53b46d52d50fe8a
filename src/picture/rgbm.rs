//! RGBM: a high range in an 8-bit PNG, whose alpha is a multiplier. The constants are PlayCanvas's.

use std::io::Write;

use anyhow::Result;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::{Image, color::to_byte, curve::Curve, raw::Raw};

const SCALE: f32 = 8.0;
pub const BRIGHTEST: f32 = SCALE * SCALE;
/// Nothing in a PNG says that it is RGBM, so ours carry this text under `KEYWORD`.
pub const FORMULA: &str = "light = (8 * rgb * a)^2";
const KEYWORD: &str = "RGBM";

fn encode(pixel: &Vec4) -> [u8; 4] {
    let root = (pixel.truncate().map(f32::sqrt) / SCALE).min(Vec3::ONE);
    // Rounded up, so that the colour stays within 1.
    let multiplier = (root.max_element() * 255.0).ceil().max(1.0) / 255.0;
    let stored = (root / multiplier).extend(multiplier);
    stored.to_array().map(to_byte)
}

pub fn write(image: &Image, out: impl Write) -> Result<()> {
    let texels: Vec<_> = image.pixels.par_iter().map(encode).collect();
    let mut encoder = png::Encoder::new(out, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk(KEYWORD.into(), FORMULA.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(texels.as_flattened())?;
    Ok(writer.finish()?)
}

pub fn is_marked(info: &png::Info) -> bool {
    let mut texts = info.uncompressed_latin1_text.iter();
    texts.any(|chunk| chunk.keyword == KEYWORD && chunk.text == FORMULA)
}

pub fn declare(raw: &mut Raw) {
    let pixels = raw.image.pixels.par_iter_mut();
    pixels.for_each(|pixel| *pixel = (*pixel * pixel.w).with_w(1.0));
    raw.format = "PNG, RGBM".into();
    raw.set_curve(Some(Curve::new(|value| (SCALE * value).powi(2))));
}

//! A map as a lossless WebP of logarithms, which a browser fetches at under half the size of an EXR.

use anyhow::Result;
use glam::{Vec3, Vec4};
use serde::Serialize;
use webp_animation::EncodingType;

use super::webp::still_webp;
use crate::picture::Image;

/// Light below this is coded in even steps, and above it by ratios.
const KNEE: f32 = 0.05;
/// Steps finer than 4.5% hardly show in a facet, and a busy map would pay for them in bytes.
const LEAST_STEP: f32 = 0.045;

/// A byte stands for `knee * (exp(byte * step) - 1)`.
#[derive(Clone, Copy, Serialize)]
pub struct LogCode {
    knee: f32,
    step: f32,
}

/// Each side is divided by `reduction` after the logarithm is taken, so that bright patches do not
/// spread over dark ones.
pub fn encode(image: &Image, reduction: usize) -> Result<(Vec<u8>, LogCode)> {
    let logarithms = Image::from_fn(image.width, image.height, |x, y| {
        let light = image.at(x, y).truncate().max(Vec3::ZERO);
        (light / KNEE).map(f32::ln_1p).extend(1.0)
    })
    .shrunk(image.width / reduction, image.height / reduction);
    let largest = logarithms
        .pixels
        .iter()
        .copied()
        .fold(Vec4::ZERO, Vec4::max);
    let step = (largest.max_element() / 255.0).max(LEAST_STEP);
    let width = logarithms.width as u32;
    let height = logarithms.height as u32;
    let codes = image::RgbaImage::from_fn(width, height, |x, y| {
        let code = (logarithms.at(x as usize, y as usize) / step).round();
        image::Rgba([code.x as u8, code.y as u8, code.z as u8, u8::MAX])
    });
    Ok((
        still_webp(&codes, EncodingType::Lossless, 100.0)?,
        LogCode { knee: KNEE, step },
    ))
}

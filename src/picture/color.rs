//! The sRGB curve, luminance and half floats.

use glam::{Vec3, Vec4, vec3};

pub const HALF_MAX: f32 = 65504.0;
/// The shares of red, green and blue in luminance (ITU-R BT.709).
pub const LUMINANCE: Vec3 = vec3(0.2126, 0.7152, 0.0722);

/// From sRGB to linear light (IEC 61966-2-1).
pub fn decode(value: f32) -> f32 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

/// The inverse of [`decode`], from 0 to 1.
pub fn encode(value: f32) -> f32 {
    let value = value.clamp(0.0, 1.0);
    if value <= 0.003_130_8 {
        12.92 * value
    } else {
        1.055 * value.powf(1.0 / 2.4) - 0.055
    }
}

pub fn luminance(color: Vec3) -> f32 {
    color.dot(LUMINANCE)
}

pub fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

pub fn srgb_bytes(color: Vec3) -> [u8; 3] {
    color.to_array().map(|channel| to_byte(encode(channel)))
}

pub fn from_srgb_bytes(bytes: [u8; 3]) -> Vec3 {
    bytes.map(|byte| decode(f32::from(byte) / 255.0)).into()
}

/// Premultiplied linear to straight sRGB.
pub fn to_srgb8(pixel: Vec4) -> [u8; 4] {
    let [r, g, b] = srgb_bytes(pixel.truncate() / pixel.w.max(1e-6));
    [r, g, b, to_byte(pixel.w)]
}

pub fn from_srgb8([r, g, b, a]: [u8; 4]) -> Vec4 {
    from_srgb_bytes([r, g, b]).extend(1.0) * (f32::from(a) / 255.0)
}

/// RGBA half floats, clamped so that none is infinite.
pub fn to_halves(pixels: impl Iterator<Item = Vec4>) -> Vec<half::f16> {
    use half::vec::HalfFloatVecExt;
    let clamped: Vec<Vec4> = pixels
        .map(|pixel| pixel.min(Vec4::splat(HALF_MAX)))
        .collect();
    Vec::from_f32_slice(bytemuck::cast_slice(&clamped))
}

//! ICC profiles.

use glam::{Mat3, Vec3, Vec4, dvec3};
use moxcms::{ColorProfile, DataColorSpace, Layout, ToneReprCurve, TransformOptions};
use rayon::prelude::*;

use super::{Image, curve::Curve, primaries::adapted_to_srgb, raw::Raw};

const WHAT: &str = "ICC profile";

/// For a JPEG, which has no shorter way to say that it is sRGB.
pub fn srgb_profile() -> anyhow::Result<Vec<u8>> {
    /// The header's date of creation, as six big-endian numbers from the year to the second.
    const DATE: std::ops::Range<usize> = 24..36;
    let mut bytes = ColorProfile::new_srgb().encode()?;
    // The library writes the present time, but the same picture must give the same file.
    let date = [2026_u16, 1, 1, 0, 0, 0].map(u16::to_be_bytes);
    bytes[DATE].copy_from_slice(date.as_flattened());
    Ok(bytes)
}

/// For integer samples of grey or RGB.
pub fn declare(raw: &mut Raw, profile: &[u8]) {
    let applied = ColorProfile::new_from_slice(profile)
        .ok()
        .and_then(|profile| declare_parsed(raw, &profile));
    if applied.is_none() {
        raw.note_unapplied(WHAT);
    }
}

fn declare_parsed(raw: &mut Raw, profile: &ColorProfile) -> Option<()> {
    use moxcms::TransferCharacteristics::{Hlg, Smpte2084};
    // An HDR profile's own curves are only a stand-in for programs that end at white.
    if let Some(cicp) = profile.cicp
        && matches!(cicp.transfer_characteristics, Hlg | Smpte2084)
    {
        let transfer = cicp.transfer_characteristics as u8;
        raw.set_cicp(cicp.color_primaries as u8, transfer, true);
        return Some(());
    }
    match profile.color_space {
        DataColorSpace::Gray => raw.set_curve(Some(curve([&profile.gray_trc; 3])?)),
        DataColorSpace::Rgb if profile.is_matrix_shaper() => {
            let curves = [&profile.red_trc, &profile.green_trc, &profile.blue_trc];
            raw.set_curve(Some(curve(curves)?));
            raw.transform(matrix(profile));
        }
        DataColorSpace::Rgb => convert_to_srgb(&mut raw.image, profile)?,
        _ => return None,
    }
    Some(())
}

/// Floats are linear whatever the profile's curves say, so only its primaries count.
pub fn declare_primaries(raw: &mut Raw, profile: &[u8]) {
    match ColorProfile::new_from_slice(profile) {
        Ok(profile) if profile.color_space == DataColorSpace::Gray => {}
        Ok(profile) if profile.is_matrix_shaper() => raw.transform(matrix(&profile)),
        _ => raw.note_unapplied(WHAT),
    }
}

/// Turns pixels that hold amounts of cyan, magenta, yellow and black into opaque sRGB.
pub fn convert_inks(raw: &mut Raw, profile: Option<&[u8]>) {
    raw.format += ", CMYK";
    let converted = profile
        .and_then(|profile| ColorProfile::new_from_slice(profile).ok())
        .filter(|profile| profile.color_space == DataColorSpace::Cmyk)
        .and_then(|profile| convert_to_srgb(&mut raw.image, &profile));
    if converted.is_none() {
        raw.notes.push(
            "it is CMYK with no usable ICC profile, so colours are a guess; save it in sRGB".into(),
        );
    }
    raw.image.pixels.par_iter_mut().for_each(|pixel| {
        if converted.is_none() {
            *pixel = (1.0 - *pixel) * (1.0 - pixel.w);
        }
        pixel.w = 1.0;
    });
}

fn curve(curves: [&Option<ToneReprCurve>; 3]) -> Option<Curve> {
    let [red, green, blue] = curves.map(|curve| curve.as_ref()?.make_linear_evaluator().ok());
    let evaluators = [red?, green?, blue?];
    Some(Curve::by_channel(|channel, value| {
        evaluators[channel].evaluate_value(value)
    }))
}

fn matrix(profile: &ColorProfile) -> Mat3 {
    let [red, green, blue] = [
        profile.red_colorant,
        profile.green_colorant,
        profile.blue_colorant,
    ]
    .map(|xyz| dvec3(xyz.x, xyz.y, xyz.z).as_vec3());
    adapted_to_srgb(Mat3::from_cols(red, green, blue))
}

/// Through a profile's lookup tables. The fourth channel is left as it is.
fn convert_to_srgb(image: &mut Image, profile: &ColorProfile) -> Option<()> {
    let srgb = ColorProfile::new_srgb();
    // `Rgba` also stands for the four inks.
    let transform = profile
        .create_transform_f32(
            Layout::Rgba,
            &srgb,
            Layout::Rgb,
            TransformOptions::default(),
        )
        .ok()?;
    let convert_row = |row: &mut [Vec4]| {
        let mut colors = vec![Vec3::ZERO; row.len()];
        let out = bytemuck::cast_slice_mut(&mut colors);
        transform.transform(bytemuck::cast_slice(row), out).ok()?;
        for (pixel, color) in row.iter_mut().zip(colors) {
            *pixel = color.extend(pixel.w);
        }
        Some(())
    };
    image
        .pixels
        .par_chunks_mut(image.width)
        .try_for_each(convert_row)
}

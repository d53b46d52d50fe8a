//! From light to what a display shows. `shaders/` has the same curves, with their sources, for the renderer.

use glam::Vec3;
use rayon::prelude::*;

use super::Image;
use crate::preset::{Display, ToneMap};

/// Leaves light as it is, for an 8-bit file to clip.
pub const UNCHANGED: Display = Display {
    exposure_ev: 0.0,
    tone_map: ToneMap::Clip,
};

pub fn apply(image: &mut Image, display: &Display) {
    if *display == UNCHANGED {
        return;
    }
    image.pixels.par_iter_mut().for_each(|pixel| {
        let straight = pixel.truncate() / pixel.w.max(1e-6);
        *pixel = mapped(straight, display).extend(1.0) * pixel.w;
    });
}

/// Still linear, and not yet clipped.
pub fn mapped(light: Vec3, display: &Display) -> Vec3 {
    /// Far past white, and safe to square.
    const BRIGHTEST: Vec3 = Vec3::splat(1e18);
    let exposed = (light * display.exposure_ev.exp2()).clamp(Vec3::ZERO, BRIGHTEST);
    match display.tone_map {
        ToneMap::Clip => exposed,
        ToneMap::Neutral => neutral(exposed),
        ToneMap::Filmic => filmic(exposed),
    }
}

fn neutral(color: Vec3) -> Vec3 {
    const SHOULDER: f32 = 0.76;
    const DESATURATION: f32 = 0.15;
    let peak = color.max_element().max(SHOULDER);
    let rolled = 1.0 - (1.0 - SHOULDER).powi(2) / (peak + 1.0 - 2.0 * SHOULDER);
    let color_kept = 1.0 / (1.0 + DESATURATION * (peak - rolled));
    Vec3::splat(rolled).lerp(color * (rolled / peak), color_kept)
}

fn filmic(color: Vec3) -> Vec3 {
    const CONTRAST: f32 = 1.5;
    const HALF_RESPONSE: f32 = 0.348;
    const CROSSTALK: f32 = 0.02;
    let mixed = color + CROSSTALK * (color.max_element() - 1.0).max(0.0);
    let raised = mixed.powf(CONTRAST);
    raised / (raised + HALF_RESPONSE)
}

//! A slot's edits, on the CPU. `shaders/maps.wgsl` applies the colour edits at lookup; exports bake them in here.

use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;

use super::{Cube, Map, noise::smoothstep};
use crate::{
    job::Progress,
    picture::{Image, color::luminance},
    preset::{FaceEdit, Slot},
};

const MIDDLE_GREY: f32 = 0.18;
/// The highlight boost sets in at this brightness, and is whole at 1.
const NEARLY_WHITE: f32 = 0.6;

/// Whether the slot does more to its colours than multiply them.
pub fn has_curves(slot: &Slot) -> bool {
    slot.saturation != 1.0 || slot.contrast != 1.0 || slot.highlight_boost != 0.0
}

pub fn graded(texel: Vec3, slot: &Slot) -> Vec3 {
    let brightness = luminance(texel);
    let boost = (slot.highlight_boost * smoothstep(NEARLY_WHITE, 1.0, brightness)).exp2();
    let contrast = (brightness.clamp(1e-6, 1.0) / MIDDLE_GREY).powf(slot.contrast - 1.0);
    Vec3::splat(brightness)
        .lerp(texel, slot.saturation)
        .max(Vec3::ZERO)
        * boost
        * contrast
        * slot.tint
        * slot.intensity
}

pub fn apply(map: &mut Map, slot: &Slot) {
    for image in map.images_mut() {
        image
            .pixels
            .par_iter_mut()
            .for_each(|pixel| *pixel = graded(pixel.truncate(), slot).extend(pixel.w));
    }
}

/// `replacement` reads the file of an edit that names one.
pub fn with_face_edits(
    map: &Map,
    edits: &[FaceEdit],
    mut replacement: impl FnMut(&std::path::Path) -> Result<Image>,
    progress: &Progress,
) -> Result<Cube> {
    let source = map.to_cube(map.face_size(), 0.0, progress)?;
    let mut cube = source.clone();
    for edit in edits {
        let face = match &edit.file {
            Some(path) => replacement(&path.0)?.resized(source.size()),
            None => source.0[edit.from as usize].clone(),
        };
        cube.0[edit.face as usize] = face.oriented(edit.flip, edit.turns);
    }
    Ok(cube)
}

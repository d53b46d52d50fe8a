//! A slot's edits, on the CPU. `shaders/maps.wgsl` applies the colour edits at lookup; exports bake them in here.

use anyhow::Result;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::{Cube, Map, generate::smoothstep};
use crate::{
    job::Progress,
    picture::{Image, color::luminance},
    preset::{FaceEdit, Slot},
};

const MIDDLE_GREY: f32 = 0.18;

/// Whether the slot does more to its colours than multiply them.
pub fn has_curves(slot: &Slot) -> bool {
    slot.saturation != 1.0 || slot.contrast != 1.0 || slot.highlight_boost != 0.0
}

pub fn graded(texel: Vec3, slot: &Slot) -> Vec3 {
    let brightness = luminance(texel);
    let boost = (slot.highlight_boost * smoothstep(0.6, 1.0, brightness)).exp2();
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
    let (mut cube, size) = (source.clone(), source.size());
    for edit in edits {
        let face = match &edit.file {
            Some(path) => resized(&replacement(&path.0)?, size),
            None => source.0[edit.from as usize].clone(),
        };
        cube.0[edit.face as usize] = face.oriented(edit.flip, edit.turns);
    }
    Ok(cube)
}

fn resized(image: &Image, size: usize) -> Image {
    if image.width >= size {
        return image.shrunk(size, size);
    }
    let last = image.width as isize - 1;
    let texel = |x: isize, y: isize| -> Vec4 {
        image.at(x.clamp(0, last) as usize, y.clamp(0, last) as usize)
    };
    Image::from_fn(size, size, |x, y| {
        crate::picture::bilinear(
            (glam::vec2(x as f32, y as f32) + 0.5) * (image.width as f32 / size as f32),
            texel,
        )
    })
}

//! Smooths a film's rough light. `shaders/post/denoise.wgsl` has the method.

use glam::IVec4;

use crate::render::{batch::Batch, film::Film, program::Program, shot::Shot, staged::Staged};

/// The pixels between two taps, in each pass. There is an odd number of them, so that the last writes the first buffer.
const SPACINGS: [i32; 5] = [1, 1, 2, 4, 6];
/// How far the passes together read from a pixel, in whole workgroups.
pub const REACH: u32 = 16;

pub fn record(batch: &mut Batch, film: &Film, staged: &Staged, shot: &Shot) {
    let Some(buffers) = &film.denoised else {
        return;
    };
    let frame = batch.uniform(&film.frame(staged, shot));
    let [estimate, smooth, restore] = Program::denoise();
    for (pass, spacing) in [0].into_iter().chain(SPACINGS).enumerate() {
        let program = match pass {
            0 => &estimate,
            last if last == SPACINGS.len() => &restore,
            _ => &smooth,
        };
        let spacing = batch.uniform(&IVec4::splat(spacing));
        let mut resources = vec![
            ("frame", frame.binding()),
            ("spacing", spacing.binding()),
            ("rougher", buffers[pass % 2].as_entire_binding()),
            ("smoother", buffers[(pass + 1) % 2].as_entire_binding()),
        ];
        resources.extend(film.layers.resources());
        batch.dispatch(program, &resources, film.size);
    }
}

//! Turns a film into finished pixels: it adds the background, the ground and the flare, and then the display's curves.

use glam::{Vec3, Vec4};
use wgpu::BindingResource;

use super::flare::Stars;
use crate::{
    picture::color::luminance,
    preset::{Background, ToneMap},
    render::{
        batch::Batch, film::Film, program::Program, renderer::Renderer, shot::Shot, staged::Staged,
        terms::TermKind, textures::Canvas, uniforms::Finish,
    },
};

#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// Premultiplied linear light, without exposure or tone map.
    Linear(&'a wgpu::Buffer),
    /// sRGB with straight alpha.
    File(&'a Canvas),
    /// sRGB with premultiplied alpha, as egui blends it.
    Window(&'a Canvas),
}

pub fn record(
    renderer: &Renderer,
    batch: &mut Batch,
    film: &Film,
    stars: &Stars,
    staged: &Staged,
    shot: &Shot,
    output: Output<'_>,
) {
    let mut frame = film.frame(staged, shot);
    if shot.transparent {
        // A floor is background. Its shadow survives as alpha, in black, since any colour would glow on a dark page.
        let ground = &mut frame.ground;
        ground.radius = 0.0;
        ground.shadow_opacity *= (1.0 - luminance(ground.shadow_color)).max(0.0);
        ground.shadow_color = Vec3::ZERO;
    }
    let frame = batch.uniform(&frame);
    let finish = batch.uniform(&finish(staged, shot, output));
    let flare = batch.uniform(&stars.settings(shot.flare_of(staged)));

    let mut resources = staged.resources(&renderer.samplers);
    resources.extend(film.resources().chain(stars.resources()));
    resources.extend([
        ("frame", frame.binding()),
        ("finish", finish.binding()),
        ("flare", flare.binding()),
    ]);
    let has_lit_ground = staged.ground_light.is_some();
    let program = match output {
        Output::Linear(buffer) => {
            resources.push(("linear_pixels", buffer.as_entire_binding()));
            Program::resolve_linear(has_lit_ground)
        }
        Output::File(canvas) | Output::Window(canvas) => {
            resources.push(("encoded_pixels", BindingResource::TextureView(&canvas.view)));
            Program::resolve_encoded(has_lit_ground)
        }
    };
    batch.dispatch(&program, &resources, film.size);
}

/// A single term is data, and gets neither the background nor the preset's display.
fn finish(staged: &Staged, shot: &Shot, output: Output<'_>) -> Finish {
    let term = shot.shown(staged);
    let mut finish = Finish {
        background: Vec4::ZERO,
        exposure: shot.term_exposure_ev.exp2(),
        tone_map: ToneMap::Clip as u32,
        has_backdrop: shot.has_backdrop(staged).into(),
        draws_ground: term.is_picture().into(),
        keeps_only_color: (term.kind == TermKind::Tinge).into(),
        marks_clipping: shot.marks_clipping.into(),
        premultiplies: matches!(output, Output::Window(_)).into(),
        has_border: shot.has_border.into(),
    };
    if term.is_picture() {
        finish.exposure = staged.preset.display.exposure_ev.exp2();
        finish.tone_map = staged.preset.display.tone_map as u32;
        if let Background::Color(color) = staged.preset.background
            && !shot.transparent
        {
            finish.background = color.extend(1.0);
        }
    }
    finish
}

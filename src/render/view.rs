//! The one render primitive: a tile that gathers samples, and is then finished into pixels.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use glam::{UVec2, Vec3, Vec4, uvec2};
use wgpu::{BindingResource, BufferUsages};

use super::{
    batch::Batch,
    flare::Stars,
    gpu::Gpu,
    kernel::Resource,
    pace::Pace,
    program::Program,
    readback::Arriving,
    renderer::Renderer,
    shot::Shot,
    staged::Staged,
    terms::TermKind,
    textures::Canvas,
    uniforms::{Finish, Frame, Sampling},
};
use crate::{
    picture::{Image, color::luminance},
    preset::{Background, ToneMap},
};

const PIXEL_BYTES: u64 = size_of::<Vec4>() as u64;
/// More dispatches than this in one submission only cost memory.
const MOST_DISPATCHES: usize = 64;
/// As in `shaders/common/sample.wgsl`.
const GROUP_SIDE: u32 = 8;

pub struct View {
    origin: UVec2,
    pub size: UVec2,
    /// The running mean of each pixel.
    accumulator: wgpu::Buffer,
    /// The same for a lit ground, once one has been drawn.
    ground_samples: Option<wgpu::Buffer>,
    /// A tile of a larger picture borrows the stars of a whole frame.
    stars: Arc<Stars>,
    finds_stars: bool,
    samples_done: u32,
    next_row: u32,
}

#[derive(Clone, Copy)]
enum Output<'a> {
    Linear(&'a wgpu::Buffer),
    File(&'a Canvas),
    Window(&'a Canvas),
}

impl View {
    pub fn most_pixels(gpu: &Gpu) -> u64 {
        gpu.device.limits().max_storage_buffer_binding_size / PIXEL_BYTES
    }

    pub fn whole(gpu: &Gpu, size: UVec2) -> Self {
        let stars = Stars::new(gpu, size.x as f32 / size.y as f32);
        Self::new(gpu, UVec2::ZERO, size, Arc::new(stars), true)
    }

    /// Part of a picture with this view's aspect, which takes its stars from this view.
    pub fn tile(&self, gpu: &Gpu, origin: UVec2, size: UVec2) -> Self {
        Self::new(gpu, origin, size, self.stars.clone(), false)
    }

    fn new(gpu: &Gpu, origin: UVec2, size: UVec2, stars: Arc<Stars>, finds_stars: bool) -> Self {
        let bytes = u64::from(size.element_product()) * PIXEL_BYTES;
        Self {
            origin,
            size,
            accumulator: gpu.buffer("accumulator", bytes, BufferUsages::STORAGE),
            ground_samples: None,
            stars,
            finds_stars,
            samples_done: 0,
            next_row: 0,
        }
    }

    pub fn restart(&mut self) {
        self.samples_done = 0;
        self.next_row = 0;
    }

    /// Counts a pass that is under way as a fraction.
    pub fn samples_done(&self) -> f32 {
        self.samples_done as f32 + self.next_row as f32 / self.size.y as f32
    }

    pub fn is_done(&self, shot: &Shot) -> bool {
        self.samples_done >= shot.samples
    }

    /// Takes samples for about `time`, finishes the tile on `canvas` if a pass has ended, and waits.
    pub fn draw(
        &mut self,
        renderer: &Renderer,
        staged: &Staged,
        shot: &Shot,
        pace: &mut Pace,
        time: Duration,
        canvas: Option<&Canvas>,
    ) -> Result<()> {
        let mut batch = renderer.batch("samples");
        let budget = pace.pixels_in(time);
        let before = self.samples_done;
        let spent = self.add_samples(renderer, &mut batch, staged, shot, budget);
        if let Some(canvas) = canvas.filter(|_| self.samples_done > before) {
            self.resolve(renderer, &mut batch, staged, shot, Output::Window(canvas));
        }
        if canvas.is_none() && self.is_done(shot) {
            // Whoever reads the picture waits for it.
            return renderer.gpu.submit(batch.end()).map(drop);
        }
        let start = renderer.gpu.finish_in_turn(batch.end())?;
        // A slice cut short by the end of the picture is mostly overhead.
        if spent >= budget / 4 {
            pace.record(spent, start);
        }
        Ok(())
    }

    /// The whole shot from its start, in submissions no longer than the first of any other picture.
    pub fn draw_whole(
        &mut self,
        renderer: &Renderer,
        staged: &Staged,
        shot: &Shot,
        canvas: &Canvas,
    ) -> Result<()> {
        const SLICE: Duration = Duration::from_millis(200);
        let mut pace = Pace::cautious(&renderer.gpu);
        self.restart();
        while !self.is_done(shot) {
            self.draw(renderer, staged, shot, &mut pace, SLICE, Some(canvas))?;
        }
        Ok(())
    }

    pub fn read_linear(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<Image> {
        let arriving = self.send_linear(renderer, staged, shot)?;
        renderer.readback.receive_linear(&renderer.gpu, arriving)
    }

    pub(super) fn send_linear(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<Arriving> {
        let bytes = self.accumulator.size();
        let pixels = renderer.readback.linear_buffer(&renderer.gpu, bytes);
        let mut batch = renderer.batch("linear picture");
        self.resolve(renderer, &mut batch, staged, shot, Output::Linear(&pixels));
        renderer
            .readback
            .send_linear(&renderer.gpu, batch.end(), self.size)
    }

    /// sRGB with straight alpha.
    pub fn read_encoded(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<image::RgbaImage> {
        let canvas = Canvas::new(&renderer.gpu, self.size);
        let mut batch = renderer.batch("encoded picture");
        self.resolve(renderer, &mut batch, staged, shot, Output::File(&canvas));
        renderer
            .readback
            .encoded(&renderer.gpu, batch.end(), &canvas)
    }

    /// Records about `budget` pixel samples of work, and returns how many it was.
    fn add_samples(
        &mut self,
        renderer: &Renderer,
        batch: &mut Batch,
        staged: &Staged,
        shot: &Shot,
        budget: u64,
    ) -> u64 {
        let program = staged.program(shot.inspects());
        if staged.ground_light.is_some() && self.ground_samples.is_none() {
            let bytes = self.accumulator.size();
            self.ground_samples = Some(renderer.gpu.buffer(
                "ground samples",
                bytes,
                BufferUsages::STORAGE,
            ));
        }
        let frame = batch.uniform(&self.frame(staged, shot));
        let mut spent = 0;
        for _ in 0..MOST_DISPATCHES {
            if self.is_done(shot) || spent >= budget.max(1) {
                break;
            }
            let rows = self.next_rows(budget - spent);
            let threads = uvec2(self.size.x, rows.y - rows.x);
            let passes = staged.spectrum.passes(self.samples_done);
            for (pass, bands) in passes.iter().enumerate() {
                let passes_done = self.samples_done as usize * passes.len() + pass;
                let sampling = batch.uniform(&Sampling {
                    bands: std::array::from_fn(|i| bands.get(i).copied().unwrap_or_default()),
                    band_count: bands.len() as i32,
                    share: 1.0 / (passes_done + 1) as f32,
                    term: staged.term_in_shader(shot.term),
                    muted: shot.muted,
                    is_preview: shot.is_preview.into(),
                    jitter: shot.jitter(self.samples_done),
                    rows,
                    has_backdrop: shot.has_backdrop(staged).into(),
                    index: self.samples_done,
                    ..staged.sampling
                });
                let mut resources = staged.resources(&renderer.samplers);
                resources.extend([
                    ("frame", frame.binding()),
                    ("sampling", sampling.binding()),
                    self.accumulator(),
                    self.ground_samples(),
                ]);
                batch.dispatch(&program, &resources, threads);
            }
            spent += u64::from(threads.element_product());
            self.next_row = rows.y % self.size.y;
            self.samples_done += u32::from(self.next_row == 0);
        }
        spent
    }

    /// The first row and the one after the last, for about this many pixels in whole groups.
    fn next_rows(&self, pixels: u64) -> UVec2 {
        let affordable = pixels.div_ceil(self.size.x.into());
        let count = affordable.clamp(1, self.size.y.into()) as u32;
        let end = self.next_row + count.next_multiple_of(GROUP_SIDE);
        uvec2(self.next_row, end.min(self.size.y))
    }

    pub(super) fn find_stars(&self, batch: &mut Batch, staged: &Staged, shot: &Shot) {
        let Some(flare) = shot.flare_of(staged).filter(|_| self.finds_stars) else {
            return;
        };
        let frame = batch.uniform(&self.frame(staged, shot));
        let flare = batch.uniform(&self.stars.settings(Some(flare)));
        let resources = [
            ("frame", frame.binding()),
            ("flare", flare.binding()),
            self.accumulator(),
        ];
        self.stars.find(batch, &resources);
    }

    fn resolve(
        &self,
        renderer: &Renderer,
        batch: &mut Batch,
        staged: &Staged,
        shot: &Shot,
        output: Output<'_>,
    ) {
        self.find_stars(batch, staged, shot);
        let mut frame = self.frame(staged, shot);
        if shot.transparent {
            // A floor is background. Its shadow survives as alpha, in black, since any colour would glow on a dark page.
            let ground = &mut frame.ground;
            ground.radius = 0.0;
            ground.shadow_opacity *= (1.0 - luminance(ground.shadow_color)).max(0.0);
            ground.shadow_color = Vec3::ZERO;
        }
        let frame = batch.uniform(&frame);
        let finish = batch.uniform(&finish(staged, shot, output));
        let flare = batch.uniform(&self.stars.settings(shot.flare_of(staged)));

        let mut resources = staged.resources(&renderer.samplers);
        resources.extend(self.stars.resources());
        resources.extend([
            ("frame", frame.binding()),
            ("finish", finish.binding()),
            ("flare", flare.binding()),
            self.accumulator(),
            self.ground_samples(),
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
        batch.dispatch(&program, &resources, self.size);
    }

    fn frame(&self, staged: &Staged, shot: &Shot) -> Frame {
        Frame {
            // One sample of an aperture is only noise.
            lens: if shot.samples == 1 {
                shot.lens.pinhole()
            } else {
                shot.lens
            },
            ground: staged.ground,
            image_size: shot.size,
            tile_origin: self.origin,
            tile_size: self.size,
        }
    }

    fn accumulator(&self) -> Resource<'_> {
        ("accumulator", self.accumulator.as_entire_binding())
    }

    /// Without a lit ground they are bound but not read, so any buffer serves.
    fn ground_samples(&self) -> Resource<'_> {
        let buffer = self.ground_samples.as_ref().unwrap_or(&self.accumulator);
        ("ground_samples", buffer.as_entire_binding())
    }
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

//! The one render primitive: a tile that gathers samples, and is then finished into pixels.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use glam::{UVec2, Vec3, Vec4, uvec2};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use super::{
    Gpu, Pace, Renderer, Shot, Staged,
    batch::Batch,
    flare::Stars,
    kernel::Resource,
    program::{Geometry, Program},
    spectrum,
    terms::Shading,
    textures,
    uniforms::{Finish, Frame, Sampling},
};
use crate::{
    picture::Image,
    preset::{Background, Preset, ToneMap},
};

/// Finished sRGB pixels on the GPU.
pub struct Canvas {
    pub view: wgpu::TextureView,
    pub size: UVec2,
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        Self {
            view: textures::create(gpu, size, wgpu::TextureFormat::Rgba8Unorm, usage),
            size,
        }
    }
}

pub struct View {
    origin: UVec2,
    pub size: UVec2,
    /// The running mean of each pixel.
    accumulator: wgpu::Buffer,
    /// A tile of a larger picture borrows the stars of a whole frame.
    stars: Arc<Stars>,
    finds_stars: bool,
    samples_done: u32,
    next_row: u32,
}

const PIXEL_BYTES: u64 = size_of::<Vec4>() as u64;
/// More dispatches than this in one submission only cost memory.
const MOST_DISPATCHES: usize = 64;

impl View {
    pub fn most_pixels(gpu: &Gpu) -> u64 {
        gpu.device.limits().max_storage_buffer_binding_size / PIXEL_BYTES
    }

    pub fn whole(gpu: &Gpu, size: UVec2) -> Self {
        Self::new(
            gpu,
            UVec2::ZERO,
            size,
            Arc::new(Stars::new(gpu, size.x as f32 / size.y as f32)),
            true,
        )
    }

    /// Part of a picture with this view's aspect, which takes its stars from this view.
    pub fn tile(&self, gpu: &Gpu, origin: UVec2, size: UVec2) -> Self {
        Self::new(gpu, origin, size, self.stars.clone(), false)
    }

    fn new(gpu: &Gpu, origin: UVec2, size: UVec2, stars: Arc<Stars>, finds_stars: bool) -> Self {
        let accumulator = gpu.buffer(
            u64::from(size.element_product()) * PIXEL_BYTES,
            BufferUsages::STORAGE,
        );
        Self {
            origin,
            size,
            accumulator,
            stars,
            finds_stars,
            samples_done: 0,
            next_row: 0,
        }
    }

    pub fn restart(&mut self) {
        (self.samples_done, self.next_row) = (0, 0);
    }

    /// Counts a pass that is under way as a fraction.
    pub fn samples_done(&self) -> f32 {
        self.samples_done as f32 + self.next_row as f32 / self.size.y as f32
    }

    pub fn is_done(&self, shot: &Shot) -> bool {
        self.samples_done >= shot.samples
    }

    fn frame(&self, staged: &Staged, shot: &Shot) -> Frame {
        Frame {
            lens: shot.lens,
            floor: staged.floor,
            image_size: shot.size,
            tile_origin: self.origin,
            tile_size: self.size,
        }
    }

    /// Records about `budget` pixel samples of work, and returns how many it was.
    fn advance(
        &mut self,
        renderer: &mut Renderer,
        batch: &mut Batch,
        staged: &Staged,
        shot: &Shot,
        budget: u64,
    ) -> u64 {
        let kernel = renderer.kernel(
            Program::Sample(staged.sampler(shot.term != 0 || shot.muted != 0)),
            "add_sample",
        );
        let (gpu, mut spent) = (&renderer.gpu, 0);
        let frame = batch.uniform(&self.frame(staged, shot));
        for _ in 0..MOST_DISPATCHES {
            if self.is_done(shot) || spent >= budget.max(1) {
                break;
            }
            let affordable = (budget - spent)
                .div_ceil(self.size.x.into())
                .clamp(1, self.size.y.into()) as u32;
            let rows = uvec2(
                self.next_row,
                self.size
                    .y
                    .min(self.next_row + affordable.next_multiple_of(8)),
            );
            let passes = band_passes(staged, self.samples_done, gpu.is_software());
            for (pass, bands) in passes.iter().enumerate() {
                let sampling = batch.uniform(&Sampling {
                    bands: std::array::from_fn(|i| bands.get(i).copied().unwrap_or_default()),
                    band_count: bands.len() as i32,
                    share: 1.0 / (self.samples_done as usize * passes.len() + pass + 1) as f32,
                    term: shot.term as u32,
                    muted: shot.muted,
                    jitter: shot.jitter(self.samples_done),
                    rows,
                    has_backdrop: shot.has_backdrop(staged).into(),
                    ..staged.sampling
                });
                let mut resources = staged.resources(&renderer.samplers);
                resources.extend([
                    ("frame", frame.binding()),
                    ("sampling", sampling.binding()),
                    self.accumulator(),
                ]);
                batch.dispatch(&kernel, &resources, uvec2(self.size.x, rows.y - rows.x));
            }
            spent += u64::from(self.size.x * (rows.y - rows.x));
            self.next_row = rows.y % self.size.y;
            self.samples_done += u32::from(self.next_row == 0);
        }
        spent
    }

    /// Takes samples for about `time`, finishes the tile on `canvas` if a pass has ended, and waits.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
        pace: &mut Pace,
        time: Duration,
        canvas: Option<&Canvas>,
    ) -> Result<()> {
        let (mut batch, budget) = (renderer.batch(), pace.pixels_in(time));
        let before = self.samples_done;
        let spent = self.advance(renderer, &mut batch, staged, shot, budget);
        if let Some(canvas) = canvas.filter(|_| self.samples_done > before) {
            self.resolve(renderer, &mut batch, staged, shot, Output::Window(canvas));
        }
        if canvas.is_none() && self.is_done(shot) {
            // Whoever reads the picture waits for it.
            return renderer.gpu.submit(batch.end());
        }
        let start = Instant::now();
        renderer.gpu.finish(batch.end())?;
        // A slice cut short by the end of the picture is mostly overhead.
        if spent >= budget / 4 {
            pace.record(spent, start);
        }
        Ok(())
    }

    pub(super) fn find_stars(
        &self,
        renderer: &mut Renderer,
        batch: &mut Batch,
        staged: &Staged,
        shot: &Shot,
    ) {
        if let Some(flare) = shot.flare_of(staged).filter(|_| self.finds_stars) {
            let (frame, flare) = (
                batch.uniform(&self.frame(staged, shot)),
                batch.uniform(&self.stars.settings(Some(flare))),
            );
            self.stars.find(
                renderer,
                batch,
                &[
                    ("frame", frame.binding()),
                    ("flare", flare.binding()),
                    self.accumulator(),
                ],
            );
        }
    }

    fn resolve(
        &self,
        renderer: &mut Renderer,
        batch: &mut Batch,
        staged: &Staged,
        shot: &Shot,
        output: Output<'_>,
    ) {
        self.find_stars(renderer, batch, staged, shot);
        let (
            Preset {
                background,
                display,
                ..
            },
            term,
        ) = (&staged.preset, shot.shown(staged));
        let (exposure_ev, tone_map) = if term.is_picture() {
            (display.exposure_ev, display.tone_map)
        } else {
            (shot.term_exposure_ev, ToneMap::Clip)
        };
        let finish = Finish {
            background: match background {
                Background::Color(color) if term.is_picture() && !shot.transparent => {
                    color.extend(1.0)
                }
                _ => Vec4::ZERO,
            },
            exposure: exposure_ev.exp2(),
            tone_map: tone_map as u32,
            has_backdrop: shot.has_backdrop(staged).into(),
            draws_ground: term.is_picture().into(),
            keeps_only_color: (term.name == "fire").into(),
            marks_clipping: shot.marks_clipping.into(),
            premultiplies: matches!(output, Output::Window(_)).into(),
        };
        let (entry, target) = match output {
            Output::Linear(buffer) => (
                "resolve_linear",
                ("linear_pixels", buffer.as_entire_binding()),
            ),
            Output::File(canvas) | Output::Window(canvas) => (
                "resolve_encoded",
                ("encoded_pixels", BindingResource::TextureView(&canvas.view)),
            ),
        };
        let kernel = renderer.kernel(Program::Resolve, entry);
        let mut frame = self.frame(staged, shot);
        if shot.transparent {
            // A floor is background; its shadow survives as alpha.
            frame.floor.radius = 0.0;
        }
        let flare = batch.uniform(&self.stars.settings(shot.flare_of(staged)));
        let (frame, finish) = (batch.uniform(&frame), batch.uniform(&finish));
        let mut resources = staged.resources(&renderer.samplers);
        resources.extend([
            ("frame", frame.binding()),
            ("finish", finish.binding()),
            ("flare", flare.binding()),
        ]);
        resources.extend(self.stars.resources().chain([self.accumulator(), target]));
        batch.dispatch(&kernel, &resources, self.size);
    }

    pub fn read_linear(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<Image> {
        let (pixels, mut batch) = (
            renderer
                .readback
                .linear_buffer(&renderer.gpu, self.accumulator.size()),
            renderer.batch(),
        );
        self.resolve(renderer, &mut batch, staged, shot, Output::Linear(&pixels));
        renderer
            .readback
            .linear(&renderer.gpu, batch.end(), self.size)
    }

    /// sRGB with straight alpha.
    pub fn read_encoded(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<image::RgbaImage> {
        let (canvas, mut batch) = (Canvas::new(&renderer.gpu, self.size), renderer.batch());
        self.resolve(renderer, &mut batch, staged, shot, Output::File(&canvas));
        renderer
            .readback
            .encoded(&renderer.gpu, batch.end(), &canvas)
    }

    fn accumulator(&self) -> Resource<'_> {
        ("accumulator", self.accumulator.as_entire_binding())
    }
}

#[derive(Clone, Copy)]
enum Output<'a> {
    Linear(&'a wgpu::Buffer),
    File(&'a Canvas),
    Window(&'a Canvas),
}

/// The wavelengths of each dispatch of one sample. Lavapipe silently ends an invocation's loops after 65,535
/// iterations, so there a mesh or a long table takes a dispatch for each wavelength.
fn band_passes(staged: &Staged, sample: u32, is_software: bool) -> Vec<Vec<Vec4>> {
    let disperses = staged.shading == Shading::Traced
        && staged
            .preset
            .diamond()
            .is_some_and(|diamond| diamond.traced.dispersion > 0.0);
    let alone = |band: Vec4| vec![(band.truncate() * spectrum::BANDS as f32).extend(band.w)];
    match staged.geometry {
        _ if !disperses => vec![vec![Vec3::ONE.extend(0.0)]],
        Geometry::Mesh { .. }
        | Geometry::Planes {
            candidate_bits: 9..,
        } if is_software => spectrum::bands(sample).map(alone).to_vec(),
        _ => vec![spectrum::bands(sample).to_vec()],
    }
}

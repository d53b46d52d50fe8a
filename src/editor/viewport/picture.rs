//! A picture that follows its scene: coarse at once, refined at rest, and then left alone.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Painter, Rect};
use glam::UVec2;

use crate::{
    editor::{feed::Version, widgets},
    render::{Canvas, Gpu, Pace, Renderer, Shot, Staged, View},
};

/// The window's device.
pub struct Graphics {
    pub renderer: Renderer,
    window: egui_wgpu::RenderState,
}

impl Graphics {
    pub fn new(window: &egui_wgpu::RenderState) -> Self {
        let gpu = Gpu::new(window.device.clone(), window.queue.clone(), window.adapter.get_info());
        Self { renderer: Renderer::new(gpu), window: window.clone() }
    }

    /// How long a frame may spend on a changing picture, and on one at rest. Without a GPU the window's own drawing
    /// is slow, so fewer and longer slices finish sooner.
    pub fn budgets(&self) -> [Duration; 2] {
        if self.renderer.gpu.is_software() { [16, 70] } else { [10, 10] }.map(Duration::from_millis)
    }

    /// The physical pixels of a place on screen, or as many as the adapter takes.
    pub fn pixels_of(&self, ctx: &egui::Context, rect: Rect) -> UVec2 {
        let (gpu, size) = (&self.renderer.gpu, rect.size() * ctx.pixels_per_point());
        let by_area = (View::most_pixels(gpu) as f32 * 0.99 / (size.x * size.y)).sqrt();
        let by_side = gpu.device.limits().max_texture_dimension_2d as f32 / size.max_elem();
        (glam::vec2(size.x, size.y) * by_area.min(by_side).min(1.0)).round().as_uvec2().max(UVec2::ONE)
    }
}

/// A canvas that egui can paint.
pub struct Surface {
    pub canvas: Canvas,
    id: egui::TextureId,
    window: egui_wgpu::RenderState,
}

impl Surface {
    pub fn new(graphics: &Graphics, size: UVec2) -> Self {
        let (canvas, window) = (Canvas::new(&graphics.renderer.gpu, size), graphics.window.clone());
        let id =
            window.renderer.write().register_native_texture(&window.device, &canvas.view, wgpu::FilterMode::Linear);
        Self { canvas, id, window }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        widgets::paint_texture(painter, self.id, rect);
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.window.renderer.write().free_texture(&self.id);
    }
}

struct Layer {
    view: View,
    surface: Surface,
    pace: Pace,
}

impl Layer {
    fn sized<'a>(place: &'a mut Option<Self>, graphics: &Graphics, size: UVec2) -> &'a mut Self {
        let gpu = &graphics.renderer.gpu;
        let pace = place.as_ref().map_or(Pace::cautious(gpu), |layer| layer.pace);
        place.take_if(|layer| layer.view.size != size);
        place.get_or_insert_with(|| Self { view: View::whole(gpu, size), surface: Surface::new(graphics, size), pace })
    }
}

/// What a picture is to show.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub staged: &'a Staged,
    pub version: Version,
    pub shot: Shot,
}

#[derive(Default)]
pub struct Picture {
    shown: Option<(Version, Shot)>,
    draft: Option<Layer>,
    full: Option<Layer>,
    /// Of `full`, for what is shown.
    samples_done: f32,
}

impl Picture {
    pub fn is_stale(&self, subject: &Subject) -> bool {
        self.shown != Some((subject.version, subject.shot))
    }

    pub fn is_done(&self, subject: &Subject) -> bool {
        !self.is_stale(subject) && self.samples_done >= subject.shot.samples as f32
    }

    /// The samples taken and wanted.
    pub fn samples(&self) -> (u32, u32) {
        (self.samples_done as u32, self.shown.map_or(0, |(_, shot)| shot.samples))
    }

    /// Works for about `time`: on a new draft if the subject has changed, or else on more samples.
    pub fn advance(&mut self, graphics: &mut Graphics, subject: &Subject, time: Duration) -> Result<()> {
        let Subject { staged, version, shot } = *subject;
        if self.is_stale(subject) {
            let pace = self.draft.as_ref().map_or(Pace::cautious(&graphics.renderer.gpu), |layer| layer.pace);
            let size = draft_size(shot.size, pace.pixels_in(time));
            let (Layer { view, surface, pace }, start) =
                (Layer::sized(&mut self.draft, graphics, size), Instant::now());
            view.restart();
            let draft = Shot { size, samples: 1, ..shot };
            view.draw(&mut graphics.renderer, staged, &draft, &mut { Pace::UNLIMITED }, time, Some(&surface.canvas))?;
            pace.record(size.element_product().into(), start);
            self.full.iter_mut().for_each(|layer| layer.view.restart());
            (self.shown, self.samples_done) = (Some((version, shot)), 0.0);
        } else if !self.is_done(subject) {
            let Layer { view, surface, pace } = Layer::sized(&mut self.full, graphics, shot.size);
            view.draw(&mut graphics.renderer, staged, &shot, pace, time, Some(&surface.canvas))?;
            self.samples_done = view.samples_done();
        }
        Ok(())
    }

    pub fn surface(&self) -> Option<&Surface> {
        if self.samples_done >= 1.0 { &self.full } else { &self.draft }.as_ref().map(|layer| &layer.surface)
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        self.surface().into_iter().for_each(|surface| surface.paint(painter, rect));
    }
}

/// The size falls in steps, so that a drag does not make new buffers each frame.
fn draft_size(full: UVec2, affordable_pixels: u64) -> UVec2 {
    let halvings = (full.element_product() as f32 / affordable_pixels.max(1) as f32).log2().clamp(0.0, 7.0);
    (full.as_vec2() * (-(halvings * 2.0).ceil() / 4.0).exp2()).ceil().as_uvec2()
}

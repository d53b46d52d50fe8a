//! The window's device, and canvases that are shown on it.
//!
//! The window's thread never waits for the device. A frame submits slices of work only if those of earlier frames are
//! done, and otherwise shows the pictures as they are. The end of the last slice asks for the next frame.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use egui::{Painter, Rect};
use glam::UVec2;

use crate::{
    editor::presenter::{Presented, Presenter},
    job::{Job, Wake},
    render::{Canvas, Gpu, Renderer, SLICE, SubmissionGate, View},
};

/// Rounding the sides must not take a picture past the adapter's limit.
const LIMIT_SHARE: f32 = 0.99;

/// How long a frame may spend on a picture that is changing, or while the user is doing something.
pub const SHORT_SLICE: Duration = Duration::from_millis(10);
/// The user counts as doing something for this long after any input.
const ATTENTION: Duration = Duration::from_millis(300);

/// Whoever has left the window alone waits at most this part of that time for it to answer again.
const ABSENCE_SHARE: f32 = 0.05;

/// How long a slice may be once the window has had no input for a while.
fn slice_after(absence: Duration, longest: Duration) -> Duration {
    if absence < ATTENTION {
        SHORT_SLICE
    } else {
        absence.mul_f32(ABSENCE_SHARE).clamp(SLICE, longest)
    }
}

pub struct Graphics {
    pub renderer: Renderer,
    presenter: Presenter,
    /// Whether this frame may submit work.
    is_free: bool,
    last_input: Instant,
    /// Each background job holds a clone.
    jobs: Arc<()>,
}

impl Graphics {
    pub fn new(window: &egui_wgpu::RenderState, gate: Arc<SubmissionGate>) -> Self {
        let gpu = Gpu::new(
            window.device.clone(),
            window.queue.clone(),
            window.adapter.get_info(),
        );
        Self {
            renderer: Renderer::new(gpu.beside_window(gate)),
            presenter: Presenter::new(window),
            is_free: true,
            last_input: Instant::now(),
            jobs: Arc::default(),
        }
    }

    pub fn begin_frame(&mut self, ctx: &egui::Context) {
        self.is_free = self.renderer.unfinished_work().is_none();
        if ctx.input(|input| !input.events.is_empty()) {
            self.last_input = Instant::now();
        }
    }

    pub fn is_free(&self) -> bool {
        self.is_free
    }

    /// How long a frame may spend on refining a picture. The frame reaches the screen only after that work.
    pub fn refining_time(&self) -> Duration {
        slice_after(
            self.last_input.elapsed(),
            self.renderer.gpu.tuning.unattended_slice,
        )
    }

    /// Asks for another frame as soon as one could submit work.
    pub fn repaint_when_free(&self, ctx: &egui::Context) {
        let ctx = ctx.clone();
        match self.renderer.unfinished_work() {
            Some(work) => work.when_done(move || ctx.request_repaint()),
            None => ctx.request_repaint(),
        }
    }

    /// Runs work that reads pixels back, and so has to wait for the device, on a thread of its own.
    pub fn spawn<T: Send + 'static>(
        &self,
        ctx: &egui::Context,
        work: impl FnOnce(&mut Renderer) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let ctx = ctx.clone();
        let running = self.jobs.clone();
        // The job counts as running until the window has been woken for its result.
        let wake: Wake = Arc::new(move || {
            let _ = &running;
            ctx.request_repaint();
        });
        let gpu = self.renderer.gpu.clone();
        Job::spawn(&wake, move |_| work(&mut Renderer::new(gpu)))
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        Arc::strong_count(&self.jobs) > 1 || self.renderer.unfinished_work().is_some()
    }

    /// The physical pixels of a place on screen, or as many as the adapter takes.
    pub fn pixels_of(&self, ctx: &egui::Context, points: egui::Vec2) -> UVec2 {
        let gpu = &self.renderer.gpu;
        let size = points * ctx.pixels_per_point();
        let by_area = (View::most_pixels(gpu) as f32 * LIMIT_SHARE / (size.x * size.y)).sqrt();
        let by_side = gpu.device.limits().max_texture_dimension_2d as f32 / size.max_elem();
        (glam::vec2(size.x, size.y) * by_area.min(by_side).min(1.0))
            .round()
            .as_uvec2()
            .max(UVec2::ONE)
    }
}

/// A canvas that can be painted among egui's shapes.
pub struct Surface {
    pub canvas: Canvas,
    presented: Presented,
}

impl Surface {
    pub fn new(graphics: &Graphics, size: UVec2) -> Self {
        let canvas = Canvas::new(&graphics.renderer.gpu, size);
        Self {
            presented: graphics.presenter.of(&canvas.view),
            canvas,
        }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        painter.add(self.presented.shape(rect));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_grow_only_while_the_window_is_left_alone() {
        let longest = Duration::from_millis(300);
        let after = |ms| slice_after(Duration::from_millis(ms), longest);
        assert_eq!([100, 500, 60_000].map(after), [SHORT_SLICE, SLICE, longest]);
        assert!(SLICE < after(2000) && after(2000) < longest / 2);
        assert_eq!(slice_after(Duration::from_secs(60), SLICE), SLICE);
    }
}

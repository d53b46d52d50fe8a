//! The window's device, and canvases that are shown on it.

use std::{sync::Arc, time::Duration};

use egui::{Painter, Rect};
use glam::UVec2;

use crate::{
    editor::presenter::{Presented, Presenter},
    render::{Canvas, Gpu, Renderer, SubmissionGate, View},
};

/// Rounding the sides must not take a picture past the adapter's limit.
const LIMIT_SHARE: f32 = 0.99;

/// How long a frame may spend on a picture.
#[derive(Clone, Copy)]
pub struct Budgets {
    pub moving: Duration,
    pub resting: Duration,
}

const GPU_BUDGETS: Budgets = Budgets {
    moving: Duration::from_millis(10),
    resting: Duration::from_millis(10),
};
/// Without a GPU the window's own drawing is slow, so fewer and longer slices finish sooner.
const SOFTWARE_BUDGETS: Budgets = Budgets {
    moving: Duration::from_millis(9),
    resting: Duration::from_millis(70),
};

pub struct Graphics {
    pub renderer: Renderer,
    presenter: Presenter,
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
        }
    }

    pub fn budgets(&self) -> Budgets {
        if self.renderer.gpu.is_software() {
            SOFTWARE_BUDGETS
        } else {
            GPU_BUDGETS
        }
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

//! The window's device, and canvases that are shown on it.

use std::{sync::Arc, time::Duration};

use egui::{Painter, Rect};
use glam::UVec2;

use crate::render::{Canvas, Gpu, Renderer, SubmissionGate, View};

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
    /// egui's own shader would take a software renderer several times as long over a large picture.
    presenter: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl Graphics {
    pub fn new(window: &egui_wgpu::RenderState, gate: Arc<SubmissionGate>) -> Self {
        let device = &window.device;
        let module =
            &device.create_shader_module(wgpu::include_wgsl!("../../../shaders/post/present.wgsl"));
        let constants = &[("IS_SRGB_TARGET", window.target_format.is_srgb().into())];
        let presenter = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("present"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
                targets: &[Some(window.target_format.into())],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("present: sampler"),
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let gpu = Gpu::new(
            device.clone(),
            window.queue.clone(),
            window.adapter.get_info(),
        );
        Self {
            renderer: Renderer::new(gpu.beside_window(gate)),
            presenter,
            sampler,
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
    callback: PaintCallback,
}

#[derive(Clone)]
struct PaintCallback {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
}

impl Surface {
    pub fn new(graphics: &Graphics, size: UVec2) -> Self {
        let gpu = &graphics.renderer.gpu;
        let pipeline = graphics.presenter.clone();
        let canvas = Canvas::new(gpu, size);
        let entries = &[
            wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&canvas.view),
            },
            wgpu::BindGroupEntry {
                binding: 1,
                resource: wgpu::BindingResource::Sampler(&graphics.sampler),
            },
        ];
        let layout = &pipeline.get_bind_group_layout(0);
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("present: canvas"),
            layout,
            entries,
        });
        Self {
            canvas,
            callback: PaintCallback { pipeline, group },
        }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        painter.add(egui_wgpu::Callback::new_paint_callback(
            rect,
            self.callback.clone(),
        ));
    }
}

impl egui_wgpu::CallbackTrait for PaintCallback {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..4, 0..1);
    }
}

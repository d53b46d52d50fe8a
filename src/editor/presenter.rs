//! Paints a texture among egui's shapes. egui's own shader would take a software renderer several times as long.

use egui::{Rect, Shape};

pub struct Presenter {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl Presenter {
    pub fn new(window: &egui_wgpu::RenderState) -> Self {
        let device = &window.device;
        let module =
            &device.create_shader_module(wgpu::include_wgsl!("../../shaders/post/present.wgsl"));
        let constants = &[("IS_SRGB_TARGET", window.target_format.is_srgb().into())];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
        Self {
            device: device.clone(),
            pipeline,
            sampler,
        }
    }

    pub fn of(&self, texture: &wgpu::TextureView) -> Presented {
        let entries = &[
            wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(texture),
            },
            wgpu::BindGroupEntry {
                binding: 1,
                resource: wgpu::BindingResource::Sampler(&self.sampler),
            },
        ];
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("present: texture"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries,
        });
        Presented {
            pipeline: self.pipeline.clone(),
            group,
        }
    }
}

#[derive(Clone)]
pub struct Presented {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
}

impl Presented {
    pub fn shape(&self, rect: Rect) -> Shape {
        egui_wgpu::Callback::new_paint_callback(rect, self.clone()).into()
    }
}

impl egui_wgpu::CallbackTrait for Presented {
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

//! The dispatches of one submission. They share one pass and one buffer of uniforms, which halves the cost of a frame
//! on the processor.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages};

use super::{gpu::Gpu, kernel::Resource, program::Program};

/// The most that a batch's uniforms may take.
const ARENA_BYTES: u64 = 1 << 20;

pub fn arena(gpu: &Gpu) -> wgpu::Buffer {
    gpu.buffer(
        "uniform arena",
        ARENA_BYTES,
        BufferUsages::UNIFORM | BufferUsages::COPY_DST,
    )
}

/// A value's place in the arena, until the next batch.
pub struct Uniform {
    arena: wgpu::Buffer,
    offset: u64,
    size: wgpu::BufferSize,
}

impl Uniform {
    pub fn binding(&self) -> BindingResource<'_> {
        BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.arena,
            offset: self.offset,
            size: Some(self.size),
        })
    }
}

pub struct Batch {
    gpu: Gpu,
    pass: wgpu::ComputePass<'static>,
    encoder: wgpu::CommandEncoder,
    arena: wgpu::Buffer,
    uniforms: encase::DynamicUniformBuffer<Vec<u8>>,
}

impl Batch {
    pub fn new(gpu: &Gpu, label: &str, arena: &wgpu::Buffer) -> Self {
        let mut encoder = gpu.encoder(label);
        let pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some(label),
                timestamp_writes: None,
            })
            .forget_lifetime();
        let uniforms = encase::DynamicUniformBuffer::new(Vec::new());
        Self {
            gpu: gpu.clone(),
            pass,
            encoder,
            arena: arena.clone(),
            uniforms,
        }
    }

    pub fn uniform<T: encase::ShaderType + encase::internal::WriteInto>(
        &mut self,
        value: &T,
    ) -> Uniform {
        let offset = self.uniforms.write(value).expect("a vector grows to fit");
        Uniform {
            arena: self.arena.clone(),
            offset,
            size: value.size(),
        }
    }

    pub fn dispatch(&mut self, program: &Program, resources: &[Resource<'_>], threads: UVec2) {
        let Gpu {
            device, kernels, ..
        } = &self.gpu;
        let kernel = kernels.get(program);
        kernel.dispatch(device, &mut self.pass, resources, threads);
    }

    /// Ends the pass. Submit the encoder before another batch ends.
    pub fn end(self) -> wgpu::CommandEncoder {
        self.gpu
            .queue
            .write_buffer(&self.arena, 0, self.uniforms.as_ref());
        self.encoder
    }
}

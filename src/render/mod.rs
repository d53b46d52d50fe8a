//! Everything on the GPU. One primitive, [`View::draw`], serves the viewport, thumbnails, exports and benchmarks.

pub mod bake;
mod batch;
mod flare;
mod gpu;
mod kernel;
mod lavapipe;
pub mod lens;
mod pace;
pub mod params;
mod probe;
pub mod program;
mod readback;
mod shot;
pub mod spectrum;
mod staged;
pub mod still;
pub mod terms;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;
mod view;

use std::{collections::HashMap, sync::Arc};

use self::{batch::Batch, kernel::Kernel, program::Program, readback::Readback};
pub use self::{
    gpu::{Gpu, device_descriptor, instance_descriptor, quiet_missing_display},
    pace::Pace,
    shot::Shot,
    staged::Staged,
    view::{Canvas, View},
};

/// A device with its compiled programs and uploaded resources. It submits from one thread only.
pub struct Renderer {
    pub gpu: Gpu,
    kernels: HashMap<(Program, &'static str), Arc<Kernel>>,
    uploads: staged::Uploads,
    samplers: textures::Samplers,
    arena: wgpu::Buffer,
    readback: Readback,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            kernels: HashMap::new(),
            uploads: Default::default(),
            samplers: textures::Samplers::new(&gpu),
            arena: batch::arena(&gpu),
            readback: Readback::default(),
            gpu,
        }
    }

    /// A renderer on a device of its own, for the command line and for work beside the window.
    pub fn headless() -> anyhow::Result<Self> {
        Gpu::headless().map(Self::new)
    }

    fn batch(&self) -> Batch {
        Batch::new(&self.gpu, &self.arena)
    }

    fn kernel(&mut self, program: Program, entry: &'static str) -> Arc<Kernel> {
        let compile = || {
            Arc::new(Kernel::new(
                &self.gpu,
                &program.source(self.gpu.is_software()),
                entry,
            ))
        };
        self.kernels
            .entry((program, entry))
            .or_insert_with(compile)
            .clone()
    }

    /// Draws the amplified difference of two pictures into a third.
    pub fn subtract(
        &mut self,
        first: &Canvas,
        second: &Canvas,
        difference: &Canvas,
    ) -> anyhow::Result<()> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let kernel = self.kernel(Program::Difference, "subtract");
        let resources = [
            ("clamping", Sampler(&self.samplers.clamping)),
            ("first", TextureView(&first.view)),
            ("second", TextureView(&second.view)),
            ("difference", TextureView(&difference.view)),
        ];
        let mut batch = self.batch();
        batch.dispatch(&kernel, &resources, difference.size);
        self.gpu.finish(batch.end())
    }
}

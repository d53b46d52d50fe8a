//! Everything that leaves the editor. The command line and the dialogs fill in the same requests and run the same code.

pub mod animation;
pub mod collect;
pub mod engine;
mod glb;
pub mod maps;
mod mesh;
pub mod picture;
pub mod stone;
pub mod templates;

use anyhow::Result;

use crate::{
    job::Progress,
    preset::Preset,
    render::{Renderer, bake::GpuBaker},
    scene::{Scene, Store},
};

/// What an export works with. The device is opened when first needed, so work without one needs no adapter.
pub struct Workshop {
    pub store: Store,
    renderer: Option<Renderer>,
}

impl Default for Workshop {
    fn default() -> Self {
        Self::new(Store::new(GpuBaker::default()))
    }
}

impl Workshop {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            renderer: None,
        }
    }

    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        let renderer = self.renderer.take().map_or_else(Renderer::headless, Ok)?;
        Ok(self.renderer.insert(renderer))
    }

    /// A missing file is an error even where this picture would not use it.
    pub fn scene(&self, preset: &Preset, progress: &Progress) -> Result<Scene> {
        let mut missing = None;
        preset.clone().for_each_path(&mut |path| {
            missing = missing
                .take()
                .or((!path.0.exists()).then(|| path.0.clone()))
        });
        if let Some(path) = missing {
            anyhow::bail!("{}: no such file", path.display());
        }
        self.store.scene(preset, progress)
    }

    pub fn matched(&mut self, preset: &Preset, progress: &Progress) -> Result<Preset> {
        crate::matching::matched(preset, &self.store.clone(), self.renderer()?, progress)
    }
}

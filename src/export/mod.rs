//! Everything that leaves the editor. The command line and the dialogs fill in the same requests and run the same code.

pub mod animation;
pub mod collect;
pub mod engine;
mod guard;
pub mod maps;
pub mod picture;
pub mod set;
pub mod stone;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    job::Progress,
    picture::{
        Image,
        write::{self, Format},
    },
    preset::Preset,
    render::{Device, Renderer, surround::GpuBaker},
    scene::{Asset, Reads, Scene, Store},
};

/// Runs exports, one at a time.
pub struct Exporter {
    pub store: Store,
    /// The file that the preset came from, which no export replaces.
    pub preset_file: Option<PathBuf>,
    /// Whether a preset that it writes may take the place of a different one.
    pub replaces_presets: bool,
    device: Device,
    renderer: Option<Renderer>,
    /// What was loaded to learn its files. Holding it keeps it in the store for the work.
    preloaded: Vec<Asset>,
}

impl Default for Exporter {
    fn default() -> Self {
        Self::on(Device::default())
    }
}

impl Exporter {
    /// With a store of its own.
    pub fn on(device: Device) -> Self {
        Self::new(Store::new(GpuBaker::new(&device)), device)
    }

    pub fn new(store: Store, device: Device) -> Self {
        Self {
            store,
            device,
            preset_file: None,
            replaces_presets: false,
            renderer: None,
            preloaded: Vec::new(),
        }
    }

    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        let gpu = self.device.gpu()?;
        Ok(self.renderer.get_or_insert_with(|| Renderer::new(gpu)))
    }

    /// For work that may not change the exporter.
    fn new_renderer(&self) -> Result<Renderer> {
        Ok(Renderer::new(self.device.gpu()?))
    }

    /// A missing file is an error even where this picture would not use it.
    pub fn scene(&self, preset: &Preset, progress: &Progress) -> Result<Scene> {
        self.scene_reading(preset, &mut Reads::default(), progress)
    }

    fn scene_reading(
        &self,
        preset: &Preset,
        reads: &mut Reads,
        progress: &Progress,
    ) -> Result<Scene> {
        let mut missing = None;
        preset.clone().for_each_path(&mut |path| {
            missing = missing
                .take()
                .or((!path.0.exists()).then(|| path.0.clone()))
        });
        if let Some(path) = missing {
            anyhow::bail!("{}: no such file", path.display());
        }
        let scene = self.store.scene_reading(preset, reads, progress)?;
        preset
            .material
            .remarks(&scene)
            .into_iter()
            .for_each(|remark| progress.notice(remark));
        Ok(scene)
    }

    /// A picture that was made from a preset without the renderer, such as a guide to paint over.
    pub fn write_guide(
        &mut self,
        preset: &Preset,
        guide: &Image,
        path: &Path,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        anyhow::ensure!(
            Format::of(path) == Some(Format::Png),
            "{}: a template is written as .png",
            path.display()
        );
        let mut batch = self.batch_for(preset, &[path.into()], progress)?;
        batch.add(path, |out| write::linear(guide, Format::Png, true, out))?;
        batch.commit()
    }

    pub fn write_preset(
        &mut self,
        preset: &Preset,
        path: &Path,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let mut batch = self.batch_for_preset(preset, path, progress)?;
        self.add_preset(preset, &mut batch, path)?;
        batch.commit()
    }

    pub fn write_matched(
        &mut self,
        preset: &Preset,
        path: &Path,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let mut batch = self.batch_for_preset(preset, path, progress)?;
        let matched = self.matched(preset, progress)?;
        self.add_preset(&matched, &mut batch, path)?;
        progress.report(1.0)?;
        batch.commit()
    }

    pub fn matched(&mut self, preset: &Preset, progress: &Progress) -> Result<Preset> {
        let store = self.store.clone();
        preset
            .material
            .matched(preset, &store, self.renderer()?, progress)
    }
}

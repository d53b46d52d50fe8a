//! What every export asks before its work: can the outputs be written, and is none of them an input?

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Exporter;
use crate::{
    files::{self, Batch},
    job::Progress,
    preset::Preset,
    scene::{Part, Reads},
};

impl Exporter {
    /// A batch that can write `outputs`, and that spares the preset's own file and all that the preset leads to.
    pub(super) fn batch_for(
        &mut self,
        preset: &Preset,
        outputs: &[PathBuf],
        progress: &Progress,
    ) -> Result<Batch> {
        let mut batch = Batch::default();
        if let Some(path) = &self.preset_file {
            batch.spare(path);
        }
        preset
            .clone()
            .for_each_path(&mut |path| batch.spare(&path.0));
        batch.check(outputs)?;
        if outputs.iter().any(|path| files::resolve(path).exists()) {
            self.spare_companions(preset, &mut batch, progress)?;
            batch.check(outputs)?;
        }
        Ok(batch)
    }

    /// Spares the files that only a reader finds, such as the other five faces and a glTF's buffers.
    pub(super) fn spare_companions(
        &mut self,
        preset: &Preset,
        batch: &mut Batch,
        progress: &Progress,
    ) -> Result<()> {
        let progress = progress.span(0.0, 0.0);
        let mut reads = Reads::default();
        self.preloaded = Part::all()
            .filter_map(|part| part.file(preset).and(part.request(preset)))
            // A damaged file is reported by the work, if the work needs it.
            .filter_map(|request| self.store.load(&request, &mut reads, &progress).ok())
            .collect();
        reads.paths().for_each(|path| batch.spare(path));
        progress.report(0.0)
    }

    /// For writing a preset, which never replaces another kind of file.
    pub(super) fn batch_for_preset(
        &mut self,
        preset: &Preset,
        path: &Path,
        progress: &Progress,
    ) -> Result<Batch> {
        let batch = self.batch_for(preset, &[path.into()], progress)?;
        Preset::check_may_replace(path)?;
        Ok(batch)
    }

    /// A different preset at `path` may hold somebody's edits, so it stays unless the user has agreed.
    pub(super) fn add_preset(&self, preset: &Preset, batch: &mut Batch, path: &Path) -> Result<()> {
        let old = std::fs::read(files::resolve(path)).unwrap_or_default();
        let is_same = || old == preset.to_text(Some(&files::folder_of(path))).as_bytes();
        ensure!(
            self.replaces_presets || old.is_empty() || is_same(),
            "{}: a different preset is there already; choose another name, or --force replaces it",
            path.display()
        );
        preset.add_to(batch, path)
    }
}

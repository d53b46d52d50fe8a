//! What every export asks before its work: can the outputs be written, and is none of them an input?

use std::path::{Path, PathBuf};

use anyhow::Result;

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
}

//! Copies a preset and every file that it needs into one folder.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::Exporter;
use crate::{files, job::Progress, preset::Preset};

impl Exporter {
    /// Writes the preset to `path`, and its files into a folder beside it. Files that lie together stay together, since
    /// six faces and a glTF's buffers find each other by name.
    pub fn collect(
        &mut self,
        preset: &Preset,
        path: &Path,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let mut batch = self.batch_for_preset(preset, path, progress)?;
        let sources = self.store.check_files(preset, &progress.span(0.0, 0.8))?;
        let folder = files::folder_of(path);
        let mut homes = BTreeMap::<PathBuf, PathBuf>::new();
        let mut collected = preset.clone();
        let home_of = |named: &Path| {
            if named.is_dir() {
                files::folder_of(&named.join("any"))
            } else {
                files::folder_of(named)
            }
        };
        collected.for_each_path(&mut |named| {
            let fresh = folder
                .join(format!("{}_files", files::stem(path)))
                .join((homes.len() + 1).to_string());
            let home = homes.entry(home_of(&named.0)).or_insert(fresh).clone();
            named.0 = if named.0.is_dir() {
                home
            } else {
                home.join(files::name(&named.0))
            };
        });
        for source in sources
            .into_iter()
            .filter(|source| source.is_file())
            .collect::<std::collections::BTreeSet<_>>()
        {
            progress.report(0.9)?;
            let place = files::folder_of(&source).join(files::name(&source));
            let copy = homes
                .iter()
                .rev()
                .find_map(|(old, new)| Some(new.join(place.strip_prefix(old).ok()?)));
            let copy = copy.with_context(|| {
                format!(
                    "{}: it lies outside the folder of the file that names it",
                    source.display()
                )
            })?;
            let bytes = std::fs::read(&source).with_context(|| source.display().to_string())?;
            if copy.exists() {
                ensure!(
                    std::fs::read(&copy).is_ok_and(|old| old == bytes),
                    "{}: another file is already there",
                    copy.display()
                );
            } else {
                batch.add_bytes(&copy, &bytes)?;
            }
        }
        self.add_preset(&collected, &mut batch, path)?;
        progress.report(1.0)?;
        batch.commit()
    }
}

//! An export's folder, which remembers what each export wrote into it so that nothing else is ever replaced unasked.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::{
    files::{self, Batch},
    job::Progress,
};

/// A list of [`Record`]s. Engines pass over a name that starts with a dot.
pub const MANIFEST: &str = ".glisten-export.json";

/// Files that are in the way.
#[derive(Debug)]
pub struct Foreign(pub Vec<PathBuf>);

impl std::fmt::Display for Foreign {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let paths: Vec<_> = self
            .0
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        write!(
            out,
            "{}: not written by an export of this preset to this engine, or changed since; \
            choose another folder, or --force replaces it",
            paths.join(", ")
        )
    }
}

impl std::error::Error for Foreign {}

/// What tells exporting again from exporting something else.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub engine: Engine,
    pub name: String,
    /// The preset's file name, since a copy of a preset keeps its `name`.
    pub file: Option<String>,
}

/// By file name.
type Checksums = BTreeMap<String, u32>;

#[derive(Serialize, Deserialize)]
struct Record {
    owner: Owner,
    files: Checksums,
}

/// Without a readable manifest, every file is somebody else's.
fn records(folder: &Path) -> Vec<Record> {
    let manifest = std::fs::read(folder.join(MANIFEST)).unwrap_or_default();
    serde_json::from_slice(&manifest).unwrap_or_default()
}

pub struct Folder {
    pub path: PathBuf,
    owner: Owner,
    /// What this export wrote before.
    earlier: Checksums,
    others: Vec<Record>,
    files: Vec<(String, Vec<u8>)>,
}

impl Folder {
    pub fn open(path: &Path, owner: Owner) -> Result<Self> {
        let place = files::resolve(path);
        ensure!(
            !place.is_file(),
            "{}: it is a file, and an export needs a folder",
            path.display()
        );
        let mut others = records(&place);
        let earlier = others
            .extract_if(.., |record| record.owner == owner)
            .flat_map(|record| record.files)
            .collect();
        Ok(Self {
            path: place,
            owner,
            earlier,
            others,
            files: Vec::new(),
        })
    }

    /// One that is only measured. Its path is empty.
    pub fn in_memory(engine: Engine) -> Self {
        Self {
            path: PathBuf::new(),
            owner: Owner {
                engine,
                name: String::new(),
                file: None,
            },
            earlier: Checksums::new(),
            others: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn engine(&self) -> Engine {
        self.owner.engine
    }

    /// Of all that has been added.
    pub fn bytes(&self) -> usize {
        self.files.iter().map(|(_, contents)| contents.len()).sum()
    }

    pub fn into_files(self) -> Vec<(String, Vec<u8>)> {
        self.files
    }

    /// A file that is there before this export.
    pub fn present_text(&self, name: &str) -> Option<String> {
        let path = self.path.is_dir().then(|| self.path.join(name))?;
        std::fs::read_to_string(path).ok()
    }

    /// A name that every export would take goes to the first, and later ones take `spare`.
    pub fn free_name(&self, usual: &str, spare: String) -> String {
        let is_taken =
            self.sums_of_others(usual).next().is_some() && self.path.join(usual).exists();
        if is_taken || self.earlier.contains_key(&spare) {
            spare
        } else {
            usual.into()
        }
    }

    /// Engines need their meshes and textures in different forms, so where another engine's export
    /// has this name, ours gets the engine's name too.
    pub fn asset_name(&self, stem: &str, ending: &str) -> String {
        let usual = format!("{stem}{ending}");
        let spare = format!("{stem}-{}{ending}", files::safe_stem(self.engine().label()));
        let is_taken = self.others.iter().any(|record| {
            record.owner.engine != self.engine() && record.files.contains_key(&usual)
        });
        if is_taken || self.earlier.contains_key(&spare) {
            spare
        } else {
            usual
        }
    }

    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.push((name.into(), contents.into()));
    }

    fn sums_of_others(&self, name: &str) -> impl Iterator<Item = u32> {
        self.others
            .iter()
            .filter_map(move |record| record.files.get(name).copied())
    }

    /// Whether nothing is lost by writing this file.
    fn may_write(&self, name: &str, contents: &[u8]) -> bool {
        let path = self.path.join(name);
        let Ok(old) = std::fs::read(&path) else {
            return !path.exists();
        };
        if old == contents {
            return true;
        }
        let new_sum = crc32fast::hash(contents);
        let breaks_another = self.sums_of_others(name).any(|sum| sum != new_sum);
        // Engines write their import settings again as soon as they see them.
        let is_settings = matches!(files::extension(&path).as_str(), "meta" | "import");
        let is_as_written = |sum: &u32| is_settings || *sum == crc32fast::hash(&old);
        !breaks_another && self.earlier.get(name).is_some_and(is_as_written)
    }

    /// Writes all of the files, or none. Even `force` replaces nothing that the batch spares.
    pub fn commit(
        mut self,
        mut batch: Batch,
        force: bool,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let path_of = |(name, _): &(String, Vec<u8>)| self.path.join(name);
        batch.check(&self.files.iter().map(path_of).collect::<Vec<_>>())?;
        let foreign: Vec<_> = self
            .files
            .iter()
            .filter(|(name, contents)| !force && !self.may_write(name, contents))
            .map(path_of)
            .collect();
        ensure!(foreign.is_empty(), Foreign(foreign));

        let mut own = self.earlier;
        for (name, contents) in &self.files {
            batch.add_bytes(&self.path.join(name), contents)?;
            let sum = crc32fast::hash(contents);
            own.insert(name.clone(), sum);
            // A file that was taken by force is no longer the other export's.
            for other in &mut self.others {
                if other.files.get(name) != Some(&sum) {
                    other.files.remove(name);
                }
            }
        }
        let mut records = self.others;
        records.retain(|record| !record.files.is_empty());
        records.push(Record {
            owner: self.owner,
            files: own,
        });
        batch.add_bytes(
            &self.path.join(MANIFEST),
            &serde_json::to_vec_pretty(&records)?,
        )?;
        progress.report(1.0)?;
        let mut written = batch.commit()?;
        written.truncate(self.files.len());
        Ok(written)
    }
}

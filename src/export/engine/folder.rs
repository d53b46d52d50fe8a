//! An export's folder, which remembers what was written into it so that nothing else is ever replaced unasked.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use crate::files::{self, Batch};

/// Each file's name and checksum. Engines pass over a name that starts with a dot.
const MANIFEST: &str = ".glisten-export.json";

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
            "{}: not written by an export, or changed since; --force replaces it",
            paths.join(", ")
        )
    }
}

impl std::error::Error for Foreign {}

pub struct Folder {
    pub path: PathBuf,
    files: Vec<(String, Vec<u8>)>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        ensure!(
            !path.is_file(),
            "{}: it is a file, and an export needs a folder",
            path.display()
        );
        Ok(Self {
            path: path.into(),
            files: Vec::new(),
        })
    }

    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.push((name.into(), contents.into()));
    }

    /// Writes all of the files, or none.
    pub fn commit(self, force: bool) -> Result<Vec<PathBuf>> {
        // Without a readable manifest, every file is somebody else's.
        let manifest = std::fs::read(self.path.join(MANIFEST)).unwrap_or_default();
        let mut sums: BTreeMap<String, u32> = serde_json::from_slice(&manifest).unwrap_or_default();
        let is_foreign = |(name, contents): &&(String, Vec<u8>)| {
            let path = self.path.join(name);
            // Engines write their import settings again as soon as they see them.
            let is_settings = matches!(files::extension(&path).as_str(), "meta" | "import");
            let is_ours = |old: Vec<u8>| {
                old == *contents
                    || sums
                        .get(name)
                        .is_some_and(|sum| is_settings || *sum == crc32fast::hash(&old))
            };
            path.exists() && !std::fs::read(&path).is_ok_and(is_ours)
        };
        let foreign: Vec<_> = self
            .files
            .iter()
            .filter(is_foreign)
            .map(|(name, _)| self.path.join(name))
            .collect();
        ensure!(force || foreign.is_empty(), Foreign(foreign));

        let mut batch = Batch::default();
        sums.extend(
            self.files
                .iter()
                .map(|(name, contents)| (name.clone(), crc32fast::hash(contents))),
        );
        batch.add_bytes(
            &self.path.join(MANIFEST),
            &serde_json::to_vec_pretty(&sums)?,
        )?;
        self.files
            .iter()
            .try_for_each(|(name, contents)| batch.add_bytes(&self.path.join(name), contents))?;
        Ok(batch.commit()?.split_off(1))
    }
}

//! The pictures that a set has made so far, so that a stopped one can go on where it ended.

use std::{
    collections::HashSet,
    fs::{self, File},
    hash::{BuildHasher, Hash},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use rustc_hash::FxBuildHasher;

use super::names;
use crate::files;

/// It lies in the set's folder only while the set is unfinished.
const FILE: &str = ".glisten-unfinished-set";

/// Each line has two hashes: of a picture's file as it was written, and of all that the picture was made from.
pub struct Journal {
    path: PathBuf,
    lines: HashSet<[u64; 2]>,
}

pub fn hash_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn hash_of_file(path: &Path) -> u64 {
    hash_of((files::resolve(path), files::stamp(path)))
}

impl Journal {
    pub fn beside(pattern: &Path) -> Self {
        let path = names::root_of(pattern).join(FILE);
        let line = |line: &str| {
            let (file, recipe) = line.split_once(' ')?;
            Some([file.parse().ok()?, recipe.parse().ok()?])
        };
        // Without it, the set is only made from its start.
        let lines = fs::read_to_string(&path)
            .unwrap_or_default()
            .lines()
            .filter_map(line)
            .collect();
        Self { path, lines }
    }

    pub fn lists(&self, picture: &Path) -> bool {
        let file = hash_of_file(picture);
        self.lines.iter().any(|line| line[0] == file)
    }

    /// A picture counts only if neither its file nor anything that it was made from has changed since.
    pub fn has(&self, picture: &Path, recipe: u64) -> bool {
        self.lines.contains(&[hash_of_file(picture), recipe])
    }

    pub fn add(&self, picture: &Path, recipe: u64) -> Result<()> {
        let append = || {
            writeln!(
                File::options().create(true).append(true).open(&self.path)?,
                "{} {recipe}",
                hash_of_file(picture)
            )
        };
        append().with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn remove(self) {
        // A journal that stays does no harm.
        let _ = fs::remove_file(self.path);
    }
}

//! Paths in a preset: absolute in memory, relative to the preset's folder on disk.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct FilePath(pub PathBuf);

impl From<String> for FilePath {
    fn from(text: String) -> Self {
        Self(text.replace('\\', "/").into())
    }
}

impl From<FilePath> for String {
    fn from(path: FilePath) -> Self {
        path.0.to_string_lossy().replace('\\', "/")
    }
}

impl FilePath {
    /// A path that the user picked, typed or dropped.
    pub fn picked(path: &Path) -> Self {
        Self(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }

    /// `folder` must hold no links, so that a leading `..` can be folded into it.
    pub(super) fn anchor(&mut self, folder: &Path) {
        let mut anchored = folder.to_owned();
        let mut rest = self
            .0
            .components()
            .filter(|part| *part != Component::CurDir)
            .peekable();
        while rest.next_if_eq(&Component::ParentDir).is_some() {
            anchored.pop();
        }
        anchored.extend(rest);
        self.0 = anchored;
    }

    /// Takes the way from `folder` that climbs least, following only those links that shorten it.
    /// Stays absolute where no relative path exists, as between two drives.
    pub(super) fn relate(&mut self, folder: &Path) {
        let through = |ancestor: &Path| {
            let rest = self.0.strip_prefix(ancestor).ok()?;
            Some(files::resolve(ancestor).join(rest))
        };
        let ancestors: Vec<_> = self.0.ancestors().collect();
        // A link to a file is never followed: six faces find each other by the name that it has here.
        let folders = ancestors.into_iter().rev().filter(|at| at.is_dir());
        let climb = |way: &PathBuf| {
            let parts = way.components();
            parts.filter(|part| *part == Component::ParentDir).count()
        };
        let shortest = std::iter::once(self.0.clone())
            .chain(folders.filter_map(through))
            .filter(|path| path.components().next() == folder.components().next())
            .filter_map(|path| pathdiff::diff_paths(path, folder))
            .min_by_key(climb);
        match shortest {
            Some(way) if way.as_os_str().is_empty() => self.0 = ".".into(),
            Some(way) => self.0 = way,
            None => {}
        }
    }
}

//! Paths in a preset: absolute in memory, relative to the preset's folder on disk.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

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

    /// Stays absolute where no relative path exists, as between two drives.
    pub(super) fn relate(&mut self, folder: &Path) {
        if self.0.components().next() == folder.components().next()
            && let Some(relative) = pathdiff::diff_paths(&self.0, folder)
        {
            self.0 = if relative.as_os_str().is_empty() {
                ".".into()
            } else {
                relative
            };
        }
    }
}

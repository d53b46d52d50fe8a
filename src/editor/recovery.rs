//! Unsaved work, kept apart from the preset so that it outlives a crash.
//!
//! Each editor has a folder with a lock file in it. The system drops the lock when the process dies, however it dies,
//! so a folder whose lock can be taken is an orphan, and the folders of other running editors are left alone.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::Result;

use super::document::Document;
use crate::{files, preset::Preset};

/// How long after an edit it is written.
const DELAY: Duration = Duration::from_secs(1);
const WORK: &str = "work.ron";
/// Holds the path of the preset that the work belongs to.
const ORIGIN: &str = "origin";

/// A folder, for as long as its lock is held.
struct Claim {
    folder: PathBuf,
    lock: File,
}

impl Claim {
    fn take(folder: PathBuf) -> Result<Self> {
        let lock = File::options()
            .create(true)
            .append(true)
            .open(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn remove(self) {
        drop(self.lock);
        // What cannot be removed is only offered once more.
        let _ = fs::remove_dir_all(self.folder);
    }
}

/// The work of an editor that did not close properly.
pub struct Orphan {
    claim: Claim,
    pub document: Document,
}

impl Orphan {
    pub fn discard(self) -> Document {
        self.claim.remove();
        self.document
    }
}

pub struct Recovery {
    root: PathBuf,
    claim: Option<Claim>,
    work: Option<(Preset, Option<PathBuf>)>,
    due: Option<Instant>,
    /// Why the device failed, if it said so before taking the window down.
    pub gpu_fault: Option<String>,
}

impl Recovery {
    pub fn new(home: &Path) -> Self {
        Self {
            root: home.join("recovery"),
            claim: None,
            work: None,
            due: None,
            gpu_fault: None,
        }
    }

    pub fn find_orphan(&self) -> Option<Orphan> {
        let folders = fs::read_dir(&self.root)
            .ok()?
            .flatten()
            .map(|entry| entry.path());
        folders
            .filter(|folder| folder.join(WORK).exists())
            .find_map(|folder| {
                let claim = Claim::take(folder).ok()?;
                let preset = Preset::load(&claim.folder.join(WORK)).ok()?;
                let path = fs::read_to_string(claim.folder.join(ORIGIN))
                    .ok()
                    .filter(|path| !path.is_empty());
                Some(Orphan {
                    claim,
                    document: Document::recovered(preset, path.map(PathBuf::from)),
                })
            })
    }

    /// Call it each frame. Returns how soon it needs to be called again.
    pub fn follow(&mut self, document: &Document) -> Result<Option<Duration>> {
        if !document.is_modified() {
            self.clear();
        } else if self
            .work
            .as_ref()
            .is_none_or(|(preset, _)| *preset != document.preset)
        {
            self.work = Some((document.preset.clone(), document.path.clone()));
            self.due.get_or_insert(Instant::now() + DELAY);
        }
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.write()?;
        }
        Ok(self
            .due
            .map(|due| due.saturating_duration_since(Instant::now())))
    }

    /// Returns the file, if there was work to keep.
    pub fn write(&mut self) -> Result<Option<PathBuf>> {
        self.due = None;
        let Some((preset, path)) = &self.work else {
            return Ok(None);
        };
        let claim = match self.claim.take() {
            Some(claim) => claim,
            None => {
                fs::create_dir_all(&self.root)?;
                Claim::take(
                    tempfile::Builder::new()
                        .prefix("editor-")
                        .tempdir_in(&self.root)?
                        .keep(),
                )?
            }
        };
        let folder = &self.claim.insert(claim).folder;
        let mut batch = files::Batch::default();
        batch.add_bytes(
            &folder.join(ORIGIN),
            path.clone()
                .unwrap_or_default()
                .to_string_lossy()
                .as_bytes(),
        )?;
        batch.add_bytes(&folder.join(WORK), preset.to_text(None).as_bytes())?;
        Ok(batch.commit()?.pop())
    }

    pub fn clear(&mut self) {
        (self.work, self.due) = (None, None);
        if let Some(claim) = self.claim.take() {
            claim.remove();
        }
    }

    pub fn explain_crash(&mut self, panic: &anyhow::Error) -> String {
        let cause = self.gpu_fault.clone().unwrap_or_else(|| panic.to_string());
        let work = match self.write() {
            Ok(Some(file)) => {
                format!(
                    "Your unsaved work is kept in {}, and will be offered at the next start.",
                    file.display()
                )
            }
            Ok(None) => "There was no unsaved work.".into(),
            Err(error) => format!("The latest edits could not be kept: {error:#}."),
        };
        format!("the editor had to close: {cause}. {work}")
    }
}

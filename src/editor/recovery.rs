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
use crate::{
    error_text::explain,
    files::{self, Stamp},
    preset::Preset,
};

/// How long after an edit it is written.
const DELAY: Duration = Duration::from_secs(1);
const WORK: &str = "work.ron";
/// Holds the path of the preset that the work belongs to.
const ORIGIN: &str = "origin";
/// Holds the stamp of that file as it was read. Without it, the file counts as changed.
const ORIGIN_STAMP: &str = "origin-stamp.ron";

/// Holds why the last editor had to close, until the next one has said so.
const CRASH_NOTE: &str = "crash.txt";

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

    /// The work goes while the lock is held, so that no other editor can offer it meanwhile.
    fn remove(self) {
        let work_removed = fs::remove_file(self.folder.join(WORK));
        drop(self.lock);
        if let Err(error) = fs::remove_dir_all(&self.folder).and(work_removed) {
            log::warn!("cannot remove {}: {error}", self.folder.display());
        }
    }

    fn read(&self) -> Result<Document> {
        let preset = Preset::load(&self.folder.join(WORK))?;
        let text = |name| fs::read_to_string(self.folder.join(name)).unwrap_or_default();
        let path = Some(text(ORIGIN)).filter(|path| !path.is_empty());
        let stamp = ron::from_str(&text(ORIGIN_STAMP)).unwrap_or_default();
        Ok(Document::recovered(preset, path.map(PathBuf::from), stamp))
    }
}

/// What is kept of a document.
#[derive(PartialEq)]
struct Snapshot {
    preset: Preset,
    path: Option<PathBuf>,
    read_stamp: Stamp,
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
    work: Option<Snapshot>,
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
                match claim.read() {
                    Ok(document) => Some(Orphan { claim, document }),
                    Err(error) => {
                        log::warn!("a recovery file cannot be offered: {error:#}");
                        None
                    }
                }
            })
    }

    /// Call it each frame. Returns how soon it needs to be called again.
    pub fn follow(&mut self, document: &Document) -> Result<Option<Duration>> {
        if !document.is_modified() {
            self.clear();
            return Ok(None);
        }
        let work = Some(Snapshot {
            preset: document.preset.clone(),
            path: document.path.clone(),
            read_stamp: document.read_stamp(),
        });
        if self.work != work {
            self.work = work;
            self.due.get_or_insert(Instant::now() + DELAY);
        }
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.write()?;
        }
        Ok(self
            .due
            .map(|due| due.saturating_duration_since(Instant::now())))
    }

    pub fn keep_now(&mut self, document: &Document) -> Result<()> {
        self.follow(document)?;
        self.write().map(drop)
    }

    /// Returns the file, if there was work to keep.
    pub fn write(&mut self) -> Result<Option<PathBuf>> {
        self.due = None;
        let Some(work) = &self.work else {
            return Ok(None);
        };
        let claim = match self.claim.take() {
            Some(claim) => claim,
            None => {
                fs::create_dir_all(&self.root)?;
                let folder = tempfile::Builder::new()
                    .prefix("editor-")
                    .tempdir_in(&self.root)?;
                Claim::take(folder.keep())?
            }
        };
        let folder = &self.claim.insert(claim).folder;
        let mut batch = files::Batch::default();
        let origin = work.path.clone().unwrap_or_default();
        batch.add_bytes(&folder.join(ORIGIN), origin.to_string_lossy().as_bytes())?;
        batch.add_bytes(
            &folder.join(ORIGIN_STAMP),
            ron::to_string(&work.read_stamp)?.as_bytes(),
        )?;
        batch.add_bytes(&folder.join(WORK), work.preset.to_text(None).as_bytes())?;
        batch.commit()?;
        Ok(Some(folder.join(WORK)))
    }

    pub fn clear(&mut self) {
        self.work = None;
        self.due = None;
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
            Err(error) => format!("The latest edits could not be kept: {}.", explain(&error)),
        };
        if let Err(error) = files::write(&self.root.join(CRASH_NOTE), cause.as_bytes()) {
            log::warn!("{error:#}");
        }
        format!("the editor had to close: {cause}. {work}")
    }

    /// Why the last editor had to close, if it did. Each cause is given once.
    pub fn take_crash_note(&self) -> Option<String> {
        let file = self.root.join(CRASH_NOTE);
        let cause = fs::read_to_string(&file).ok()?;
        fs::remove_file(file).ok().map(|()| cause)
    }
}

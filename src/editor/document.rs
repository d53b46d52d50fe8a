//! The open preset, its file and its history.

use std::{
    mem::discriminant,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::change;
use crate::{
    files::{self, Stamp},
    preset::{Preset, shipped},
};

/// With a preset of a few kilobytes, this keeps hours of work.
const MOST_STEPS: usize = 5000;

pub struct Document {
    /// What panels edit.
    pub preset: Preset,
    /// `None` for a new or a shipped preset, which is therefore never overwritten.
    pub path: Option<PathBuf>,
    /// The name that it started with, if it did not start from a file.
    first_name: Option<String>,
    /// As it was opened, which is what a reset goes back to.
    opened: Preset,
    /// The last state that passed validation.
    valid: Preset,
    /// The state at the end of the last gesture.
    settled: Preset,
    /// `None` where nothing on disk or in the binary holds this document.
    saved: Option<Preset>,
    /// The file as it was when it was last read or written here.
    read_stamp: Stamp,
    /// The file as it was when it was last looked at.
    seen_stamp: Stamp,
    undo: Vec<Preset>,
    redo: Vec<Preset>,
}

impl Document {
    pub fn new(preset: Preset, path: Option<PathBuf>) -> Self {
        let stamp = path.as_deref().and_then(files::stamp);
        Self {
            first_name: path.is_none().then(|| preset.name.clone()),
            opened: preset.clone(),
            valid: preset.clone(),
            settled: preset.clone(),
            saved: Some(preset.clone()),
            preset,
            path,
            read_stamp: stamp,
            seen_stamp: stamp,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        // Taken first, so that a write during the read counts as a change.
        let stamp = files::stamp(path);
        Ok(Self {
            read_stamp: stamp,
            seen_stamp: stamp,
            ..Self::new(Preset::load(path)?, Some(std::path::absolute(path)?))
        })
    }

    /// `read_stamp` is that of the document that was lost.
    pub fn recovered(preset: Preset, path: Option<PathBuf>, read_stamp: Stamp) -> Self {
        Self {
            saved: None,
            read_stamp,
            ..Self::new(preset, path)
        }
    }

    pub fn read_stamp(&self) -> Stamp {
        self.read_stamp
    }

    fn present_stamp(&self) -> Stamp {
        self.path.as_deref().and_then(files::stamp)
    }

    /// Whether a save would replace something that this document has never held.
    pub fn is_behind_disk(&self) -> bool {
        let stamp = self.present_stamp();
        stamp.is_some() && stamp != self.read_stamp
    }

    pub fn title(&self) -> String {
        let unsaved = || {
            if self.preset.name.is_empty() {
                "Untitled".into()
            } else {
                self.preset.name.clone()
            }
        };
        self.path.as_deref().map_or_else(unsaved, files::name)
    }

    /// What files made from it are called.
    pub fn file_stem(&self) -> String {
        self.path
            .as_deref()
            .map_or_else(|| files::safe_stem(&self.preset.name), files::stem)
    }

    /// Where such files go.
    pub fn folder(&self) -> PathBuf {
        let path = self.path.as_deref();
        path.map_or_else(super::desktop::working_folder, files::folder_of)
    }

    pub fn is_modified(&self) -> bool {
        self.saved.as_ref() != Some(&self.preset)
    }

    /// Takes back an edit that would give a preset that cannot be opened again.
    pub fn vet(&mut self) -> Result<()> {
        if self.preset == self.valid {
            return Ok(());
        }
        let verdict = self.preset.validate();
        match verdict {
            Ok(()) => self.valid = self.preset.clone(),
            Err(_) => self.preset = self.valid.clone(),
        }
        verdict
    }

    /// Makes everything since the last call one step of the history.
    pub fn end_gesture(&mut self) {
        if self.valid != self.settled {
            self.undo
                .push(std::mem::replace(&mut self.settled, self.valid.clone()));
            self.undo
                .drain(..self.undo.len().saturating_sub(MOST_STEPS));
            self.redo.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() || self.valid != self.settled
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// What an undo would take back.
    pub fn undo_label(&self) -> Option<String> {
        let earlier = if self.valid == self.settled {
            self.undo.last()?
        } else {
            &self.settled
        };
        Some(change::label(earlier, &self.valid))
    }

    pub fn redo_label(&self) -> Option<String> {
        Some(change::label(&self.valid, self.redo.last()?))
    }

    pub fn reset_values(&self) -> Preset {
        if discriminant(&self.opened.material) == discriminant(&self.preset.material) {
            self.opened.clone()
        } else {
            self.preset.defaults()
        }
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.undo.pop() {
            let present = self.jump_to(earlier);
            self.redo.push(present);
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.redo.pop() {
            let present = self.jump_to(later);
            self.undo.push(present);
        }
    }

    /// As a step of its own in the history.
    fn step_to(&mut self, preset: Preset) {
        self.end_gesture();
        self.preset = preset.clone();
        self.valid = preset;
        self.end_gesture();
    }

    fn jump_to(&mut self, preset: Preset) -> Preset {
        self.preset = preset.clone();
        self.valid = preset.clone();
        std::mem::replace(&mut self.settled, preset)
    }

    /// The shipped preset whose name the document started with, and still has.
    fn shipped_namesake(&self) -> Option<Preset> {
        let name = &self.preset.name;
        let mut shipped = shipped::names().filter_map(shipped::preset);
        shipped.find(|preset| preset.name == *name && self.first_name.as_ref() == Some(name))
    }

    /// Its own file is replaced whatever has become of it, and any other only if it is a preset.
    /// Exports take the preset's name and notes, so those of a shipped preset are not kept.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let mut written = self.preset.clone();
        if self.path.as_deref().map(files::resolve) != Some(files::resolve(path)) {
            Preset::check_may_replace(path)?;
            let stem = files::stem(path);
            let exports_alike = files::safe_stem(&stem) == files::safe_stem(&written.name);
            if !exports_alike && let Some(shipped) = self.shipped_namesake() {
                written.name = stem;
                if written.notes == shipped.notes {
                    written.notes.clear();
                }
            }
        }
        written.save(path)?;
        if written != self.preset {
            self.step_to(written);
        }
        self.path = Some(std::path::absolute(path)?);
        self.read_stamp = self.present_stamp();
        self.seen_stamp = self.read_stamp;
        self.saved = Some(self.preset.clone());
        Ok(())
    }

    /// Whether another program has written the file since we last read or wrote it. It says so once.
    pub fn changed_on_disk(&mut self) -> bool {
        let stamp = self.present_stamp();
        let changed = std::mem::replace(&mut self.seen_stamp, stamp) != stamp;
        if changed && stamp.is_none() {
            self.saved = None;
        }
        changed && stamp.is_some()
    }

    /// Takes the file's contents, as a step that can be undone.
    pub fn reload(&mut self) -> Result<()> {
        if let Some(path) = &self.path {
            // Until it reads, the file no longer holds this document.
            self.saved = None;
            let stamp = files::stamp(path);
            let preset = Preset::load(path)?;
            self.read_stamp = stamp;
            self.saved = Some(preset.clone());
            self.step_to(preset);
        }
        Ok(())
    }

    /// Keeps the edits, though the file has changed under them.
    pub fn diverge(&mut self) {
        self.saved = None;
    }
}

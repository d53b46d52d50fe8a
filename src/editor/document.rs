//! The open preset, its file and its history.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    files::{self, Stamp},
    preset::Preset,
};

/// With a preset of a few kilobytes, this keeps hours of work.
const MOST_STEPS: usize = 5000;

pub struct Document {
    /// What panels edit.
    pub preset: Preset,
    /// `None` for a new or a shipped preset, which is therefore never overwritten.
    pub path: Option<PathBuf>,
    /// The last state that passed validation.
    valid: Preset,
    /// The state at the end of the last gesture.
    settled: Preset,
    /// `None` where nothing on disk or in the binary holds this document.
    saved: Option<Preset>,
    stamp: Stamp,
    undo: Vec<Preset>,
    redo: Vec<Preset>,
}

impl Document {
    pub fn new(preset: Preset, path: Option<PathBuf>) -> Self {
        let (valid, settled, saved) = (preset.clone(), preset.clone(), Some(preset.clone()));
        Self {
            stamp: path.as_deref().and_then(files::stamp),
            preset,
            path,
            valid,
            settled,
            saved,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    pub fn recovered(preset: Preset, path: Option<PathBuf>) -> Self {
        Self {
            saved: None,
            ..Self::new(preset, path)
        }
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
        files::folder_of(self.path.as_deref().unwrap_or(Path::new("here")))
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

    fn jump_to(&mut self, preset: Preset) -> Preset {
        (self.preset, self.valid) = (preset.clone(), preset.clone());
        std::mem::replace(&mut self.settled, preset)
    }

    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        self.preset.save(path)?;
        (self.path, self.stamp, self.saved) = (
            Some(std::path::absolute(path)?),
            files::stamp(path),
            Some(self.preset.clone()),
        );
        Ok(())
    }

    /// Whether another program has written the file since we last read or wrote it. It says so once.
    pub fn changed_on_disk(&mut self) -> bool {
        let stamp = self.path.as_deref().and_then(files::stamp);
        let changed = std::mem::replace(&mut self.stamp, stamp) != stamp;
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
            let preset = Preset::load(path)?;
            self.end_gesture();
            (self.preset, self.valid, self.saved) = (preset.clone(), preset.clone(), Some(preset));
            self.end_gesture();
        }
        Ok(())
    }

    /// Keeps the edits, though the file has changed under them.
    pub fn diverge(&mut self) {
        self.saved = None;
    }
}

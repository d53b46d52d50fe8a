//! The document and the disk: saving, changes made by others, recovery, and closing without loss.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};

use super::{
    actions::{Action, Purpose, Question, Successor},
    document::Document,
    recovery::{Orphan, Recovery},
    watcher::Watcher,
    workspace::Workspace,
};
use crate::{
    error_text::explain,
    files,
    job::{Wake, lock},
};

pub struct Storage {
    /// Where settings, recovery files and captures are kept.
    home: PathBuf,
    pub recovery: Arc<Mutex<Recovery>>,
    watcher: Watcher,
    is_closing: bool,
}

impl Storage {
    pub fn new(home: PathBuf, recovery: Arc<Mutex<Recovery>>, wake: &Wake) -> Self {
        Self {
            home,
            recovery,
            watcher: Watcher::new(wake),
            is_closing: false,
        }
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing
    }

    /// Puts the document's file among the recent ones.
    pub fn remember(&self, workspace: &mut Workspace) {
        if let Some(path) = &workspace.document.path
            && let Err(error) = workspace.settings.remember(&self.home, path)
        {
            log::warn!("the recent files were not saved: {error:#}");
        }
    }

    /// Reloads what has changed, and returns whether anything may have. `more` files are watched as well.
    pub fn follow_disk(&self, workspace: &mut Workspace, more: Vec<PathBuf>) -> bool {
        let mut paths = more;
        paths.extend(workspace.live.loader.paths().map(PathBuf::from));
        paths.extend(workspace.document.path.clone());
        if !self.watcher.watch(paths) {
            return false;
        }
        workspace.live.loader.refresh();
        if workspace.document.changed_on_disk() {
            if workspace.document.is_modified() {
                workspace.ask(Question::Reload);
            } else {
                workspace.actions.push(Action::Reload);
            }
        }
        true
    }

    /// Asks for a path if there is none, and asks before replacing what another program has written.
    pub fn save(&self, workspace: &mut Workspace, then: Option<Successor>) -> Result<()> {
        match workspace.document.path.clone() {
            None => workspace.actions.push(Action::Ask(Purpose::SaveAs(then))),
            Some(path) if workspace.document.is_behind_disk() => {
                workspace.ask(Question::NewerFile(path, then))
            }
            Some(path) => self.save_as(workspace, &path, then)?,
        }
        Ok(())
    }

    pub fn save_as(
        &self,
        workspace: &mut Workspace,
        path: &Path,
        then: Option<Successor>,
    ) -> Result<()> {
        workspace
            .document
            .save_as(path)
            .context("the preset was not saved, and any old file is as it was")?;
        self.remember(workspace);
        workspace
            .notices
            .news(format!("Saved {}", workspace.document.title()));
        workspace.actions.extend(then.map(Action::Replace));
        Ok(())
    }

    /// Call it each frame.
    pub fn keep_work_safe(&self, ctx: &egui::Context, workspace: &mut Workspace) {
        if self.is_closing {
            return;
        }
        let followed = lock(&self.recovery)
            .follow(&workspace.document)
            .context("unsaved work cannot be kept safe");
        if let Some(Some(delay)) = workspace.notices.check(followed) {
            ctx.request_repaint_after(delay);
        }
    }

    /// The orphan goes only once this editor holds a copy of its own.
    pub fn recover(&self, orphan: Orphan) -> Result<Document> {
        lock(&self.recovery).keep_now(&orphan.document)?;
        Ok(orphan.discard())
    }

    /// The user has saved or discarded the work.
    pub fn quit(&mut self, ctx: &egui::Context) {
        lock(&self.recovery).clear();
        self.close(ctx);
    }

    /// Asks nothing, and leaves the recovery file.
    pub fn close(&mut self, ctx: &egui::Context) {
        self.is_closing = true;
        ctx.send_viewport_cmd(egui::ViewportCommand::Close);
    }

    /// For an end that the user has not been asked about.
    pub fn keep_work_now(&self, workspace: &mut Workspace) {
        workspace.vet();
        if let Err(error) = lock(&self.recovery).keep_now(&workspace.document) {
            eprintln!(
                "error: the latest edits could not be kept: {}",
                explain(&error)
            );
        }
    }

    pub fn save_settings(&self, workspace: &Workspace) -> Result<()> {
        workspace.settings.save(&self.home)
    }

    /// A new file beside the preset, or in the editor's own folder while the preset has none.
    pub fn capture_path(&self, document: &Document) -> PathBuf {
        let untitled = || self.home.join("captures").join("untitled");
        let base = document
            .path
            .clone()
            .unwrap_or_else(untitled)
            .with_extension("exr");
        (1..u32::MAX)
            .map(|number| files::with_suffix(&base, &format!("capture{number}")))
            .find(|path| !path.exists())
            .unwrap_or_default()
    }
}

//! What panels, menus and dialogs ask for, and carrying it out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{
    app::Editor,
    commands::Command,
    dialogs::{Purpose, Question},
    document::Document,
    panels::{self, LookTab, Selection},
    recovery::Orphan,
    tasks::{Export, Outcome},
};
use crate::{
    export::maps::MapContent,
    job::lock,
    preset::{MapRole, Preset, shipped},
    scene::Part,
};

pub type Edit = Box<dyn Fn(&mut Preset) + Send>;

/// What takes the open document's place.
#[derive(Clone, Debug, PartialEq)]
pub enum Successor {
    NewDiamond,
    NewCharacter,
    Shipped(&'static str),
    File(PathBuf),
    Quit,
}

pub enum Action {
    Command(Command),
    /// Asks first if there are unsaved changes.
    Leave(Successor),
    Replace(Successor),
    SaveThen(Option<Successor>),
    Ask(Purpose),
    Question(Question),
    Chosen(Purpose, PathBuf),
    Dropped(PathBuf),
    /// An edit that is made only if the part then loads.
    Try(Part, Edit),
    /// Asks first if it would replace files.
    Export(Export),
    Overwrite(Export),
    Inspect(MapRole),
    ExportMap(MapContent),
    CaptureInto(MapRole),
    /// `PATH=RON`, as a copied section is.
    Paste(String),
    Reload,
    KeepEdits,
    Recover(Box<Orphan>),
}

impl Editor {
    pub(super) fn perform(&mut self, ctx: &egui::Context, action: Action) -> Result<()> {
        match action {
            Action::Command(command) if self.is_available(command) => {
                return self.obey(ctx, command);
            }
            Action::Command(_) => {}
            Action::Leave(successor) if self.document.is_modified() => {
                self.dialogs.question = Some(Question::Unsaved(successor))
            }
            Action::Leave(successor) | Action::Replace(successor) => {
                return self.replace(ctx, successor);
            }
            Action::SaveThen(successor) => match self.document.path.clone() {
                Some(path) => return self.use_path(Purpose::SaveAs(successor), &path),
                None => self.actions.push(Action::Ask(Purpose::SaveAs(successor))),
            },
            Action::Ask(purpose) => self
                .dialogs
                .ask_for_path(purpose, &self.document, &self.wake),
            Action::Question(question) => self.dialogs.question = Some(question),
            Action::Chosen(purpose, path) => return self.use_path(purpose, &path),
            Action::Dropped(path) => return self.take_drop(path),
            Action::Try(part, edit) => self.try_edit(part, edit)?,
            Action::Export(export) => match export.endangered(&self.document.preset)? {
                paths if paths.is_empty() => self.export(export),
                paths => {
                    self.dialogs.question =
                        Some(Question::Overwrite(paths, Action::Overwrite(export).into()))
                }
            },
            Action::Overwrite(export) => self.export(export),
            Action::Inspect(role) => self.dialogs.inspect(role, &self.store, &self.wake),
            Action::ExportMap(content) => self.dialogs.export.open_for_map(content, &self.document),
            Action::CaptureInto(role) => self.render_into(
                role,
                MapContent::Capture {
                    from: None,
                    inward: false,
                    transparent: false,
                },
                self.capture_path(),
            ),
            Action::Paste(text) => {
                let mut pasted = self.document.preset.clone();
                pasted.assign(&[text], Path::new("")).map_err(|error| {
                    anyhow::anyhow!("cannot paste that here: {}", error.root_cause())
                })?;
                self.document.preset = pasted;
            }
            Action::Reload => {
                self.document.reload()?;
                self.notices.news(format!(
                    "{} changed on disk, and was reloaded.",
                    self.document.title()
                ));
            }
            Action::KeepEdits => self.document.diverge(),
            Action::Recover(orphan) => {
                // The orphan goes only once this editor holds a copy of its own.
                let mut recovery = lock(&self.recovery);
                recovery
                    .follow(&orphan.document)
                    .and_then(|_| recovery.write())?;
                drop(recovery);
                self.adopt(orphan.discard());
            }
        }
        Ok(())
    }

    fn obey(&mut self, ctx: &egui::Context, command: Command) -> Result<()> {
        let mut then = |action| self.actions.push(action);
        match command {
            Command::NewDiamond => then(Action::Leave(Successor::NewDiamond)),
            Command::NewCharacter => then(Action::Leave(Successor::NewCharacter)),
            Command::Quit => then(Action::Leave(Successor::Quit)),
            Command::Open => then(Action::Ask(Purpose::Open)),
            Command::Save => then(Action::SaveThen(None)),
            Command::SaveAs => then(Action::Ask(Purpose::SaveAs(None))),
            Command::Collect => then(Action::Ask(Purpose::Collect)),
            Command::RepeatExport => then(
                self.last_export
                    .clone()
                    .map_or(Action::Command(Command::Export), Action::Overwrite),
            ),
            Command::Export => self.dialogs.export.open(&self.document),
            Command::Library => self.dialogs.open_library(),
            Command::Help => self.dialogs.shows_help ^= true,
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::Search => ctx.memory_mut(|memory| memory.request_focus(panels::search_id())),
            Command::Match => {
                self.settings.look_tab = LookTab::Material;
                self.spawn("Matching", true, |workshop, preset, progress| {
                    let matched = workshop
                        .matched(preset, progress)?
                        .diamond()
                        .cloned()
                        .context("only a diamond can be matched")?;
                    Ok(Outcome::Edit(Box::new(move |preset| {
                        preset
                            .diamond_mut()
                            .into_iter()
                            .for_each(|diamond| diamond.take_match(&matched))
                    })))
                });
            }
            Command::CopyPicture => {
                let (shot, time_s) = (
                    self.viewport.shot(&self.document.preset),
                    self.selection.time_s,
                );
                self.spawn(
                    "Copying the picture",
                    false,
                    move |workshop, preset, progress| {
                        let scene = workshop.store.scene(preset, progress)?.at(time_s);
                        let renderer = workshop.renderer()?;
                        let staged = renderer.stage(&scene)?;
                        renderer
                            .encoded(&staged, &shot, progress)
                            .map(Outcome::Clipboard)
                    },
                );
            }
            Command::DuplicateShape => {
                panels::duplicate_shape(&mut self.document.preset, &mut self.selection)
            }
            Command::DeleteShape => {
                panels::delete_shape(&mut self.document.preset, &mut self.selection)
            }
            Command::Play => self.selection.is_playing ^= true,
            Command::TermStrip => self.settings.shows_terms ^= true,
            Command::LightTheme => self.settings.light_theme ^= true,
            _ => self.viewport.obey(
                command,
                &mut self.document.preset,
                &self.feed,
                &self.store,
                &self.wake,
            ),
        }
        Ok(())
    }

    fn replace(&mut self, ctx: &egui::Context, successor: Successor) -> Result<()> {
        let starter = |name| {
            shipped::preset(name)
                .map(|preset| Preset {
                    name: String::new(),
                    notes: String::new(),
                    ..preset
                })
                .context("not shipped")
        };
        let document = match successor {
            Successor::NewDiamond => Document::new(starter("diamond")?, None),
            Successor::NewCharacter => Document::new(shipped::clay_figure(), None),
            Successor::Shipped(name) => {
                Document::new(shipped::preset(name).context("not shipped")?, None)
            }
            Successor::File(path) => {
                Document::new(Preset::load(&path)?, Some(std::path::absolute(path)?))
            }
            Successor::Quit => {
                self.may_close = true;
                lock(&self.recovery).clear();
                ctx.send_viewport_cmd(egui::ViewportCommand::Close);
                return Ok(());
            }
        };
        self.adopt(document);
        Ok(())
    }

    fn adopt(&mut self, document: Document) {
        document
            .path
            .iter()
            .for_each(|path| self.settings.remember(path));
        (self.document, self.selection, self.last_export) = (document, Selection::default(), None);
        self.feed.forget(&self.store, &self.wake);
        self.tasks.retain(|task| !task.edits);
        self.viewport.forget();
        self.dialogs.forget();
        self.notices.clear();
    }
}

//! What panels, menus and dialogs ask for, and carrying it out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{
    app::Editor,
    commands::Command,
    dialogs::{Purpose, Question},
    document::Document,
    panels::{self, LookTab, Selection},
    recovery::Orphan,
    tasks::{Export, Outcome, Task},
};
use crate::{
    cubemap::{self, write::MapOutput},
    export::{
        self, Workshop,
        engine::Foreign,
        maps::{MapContent, MapRequest},
    },
    files,
    job::{Job, Progress, lock},
    preset::{Diamond, FaceEdit, FilePath, ImageSource, Layout, MapRole, MapSource, Preset, StoneSource, shipped},
    scene::{Part, Reads},
    stone,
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

fn use_file(part: Part, path: &Path) -> Edit {
    let path = FilePath::picked(path);
    Box::new(move |preset| match part {
        Part::Map(role) => {
            preset.slot_mut(role).into_iter().for_each(|slot| slot.set_source(MapSource::File(path.clone())))
        }
        Part::Image(role) => preset.set_image(role, ImageSource::File(path.clone())),
        Part::Stone | Part::ContactShadow => {
            if let Some(diamond) = preset.diamond_mut() {
                (diamond.stone, diamond.import) = (StoneSource::File(path.clone()), Default::default());
            }
        }
    })
}

impl Editor {
    pub(super) fn perform(&mut self, ctx: &egui::Context, action: Action) -> Result<()> {
        match action {
            Action::Command(command) if self.is_available(command) => return self.obey(ctx, command),
            Action::Command(_) => {}
            Action::Leave(successor) if self.document.is_modified() => {
                self.dialogs.question = Some(Question::Unsaved(successor))
            }
            Action::Leave(successor) | Action::Replace(successor) => return self.replace(ctx, successor),
            Action::SaveThen(successor) => match self.document.path.clone() {
                Some(path) => return self.use_path(Purpose::SaveAs(successor), &path),
                None => self.actions.push(Action::Ask(Purpose::SaveAs(successor))),
            },
            Action::Ask(purpose) => self.dialogs.ask_for_path(purpose, &self.document, &self.wake),
            Action::Question(question) => self.dialogs.question = Some(question),
            Action::Chosen(purpose, path) => return self.use_path(purpose, &path),
            Action::Dropped(path) => return self.take_drop(path),
            Action::Try(part, edit) => self.try_edit(part, edit)?,
            Action::Export(export) => match export.endangered(&self.document.preset)? {
                paths if paths.is_empty() => self.export(export),
                paths => self.dialogs.question = Some(Question::Overwrite(paths, Action::Overwrite(export).into())),
            },
            Action::Overwrite(export) => self.export(export),
            Action::Inspect(role) => self.dialogs.inspect(role, &self.store, &self.wake),
            Action::ExportMap(content) => self.dialogs.export.open_for_map(content, &self.document),
            Action::CaptureInto(role) => self.render_into(
                role,
                MapContent::Capture { from: None, inward: false, transparent: false },
                self.capture_path(),
            ),
            Action::Paste(text) => {
                let mut pasted = self.document.preset.clone();
                pasted
                    .assign(&[text], Path::new(""))
                    .map_err(|error| anyhow::anyhow!("cannot paste that here: {}", error.root_cause()))?;
                self.document.preset = pasted;
            }
            Action::Reload => {
                self.document.reload()?;
                self.notices.news(format!("{} changed on disk, and was reloaded.", self.document.title()));
            }
            Action::KeepEdits => self.document.diverge(),
            Action::Recover(orphan) => {
                // The orphan goes only once this editor holds a copy of its own.
                let mut recovery = lock(&self.recovery);
                recovery.follow(&orphan.document).and_then(|_| recovery.write())?;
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
            Command::RepeatExport => {
                then(self.last_export.clone().map_or(Action::Command(Command::Export), Action::Overwrite))
            }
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
                        let Diamond {
                            mode,
                            color,
                            tint,
                            back_strength,
                            front_strength,
                            reflect_strength,
                            refract_map,
                            ..
                        } = matched.clone();
                        if let Some(diamond) = preset.diamond_mut() {
                            *diamond = Diamond {
                                mode,
                                color,
                                tint,
                                back_strength,
                                front_strength,
                                reflect_strength,
                                refract_map,
                                ..diamond.clone()
                            };
                        }
                    })))
                });
            }
            Command::CopyPicture => {
                let (shot, time_s) = (self.viewport.shot(&self.document.preset), self.selection.time_s);
                self.spawn("Copying the picture", false, move |workshop, preset, progress| {
                    let scene = workshop.store.scene(preset, progress)?.at(time_s);
                    let renderer = workshop.renderer()?;
                    let staged = renderer.stage(&scene)?;
                    renderer.encoded(&staged, &shot, progress).map(Outcome::Clipboard)
                });
            }
            Command::DuplicateShape => panels::duplicate_shape(&mut self.document.preset, &mut self.selection),
            Command::DeleteShape => panels::delete_shape(&mut self.document.preset, &mut self.selection),
            Command::Play => self.selection.is_playing ^= true,
            Command::TermStrip => self.settings.shows_terms ^= true,
            Command::LightTheme => self.settings.light_theme ^= true,
            _ => self.viewport.obey(command, &mut self.document.preset, &self.feed, &self.store, &self.wake),
        }
        Ok(())
    }

    fn replace(&mut self, ctx: &egui::Context, successor: Successor) -> Result<()> {
        let starter = |name| {
            shipped::preset(name)
                .map(|preset| Preset { name: String::new(), notes: String::new(), ..preset })
                .context("not shipped")
        };
        let document = match successor {
            Successor::NewDiamond => Document::new(starter("diamond")?, None),
            Successor::NewCharacter => {
                let mut preset = starter("kirby")?;
                preset.character_mut().into_iter().for_each(|character| character.balls.truncate(1));
                Document::new(preset, None)
            }
            Successor::Shipped(name) => Document::new(shipped::preset(name).context("not shipped")?, None),
            Successor::File(path) => Document::new(Preset::load(&path)?, Some(std::path::absolute(path)?)),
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
        document.path.iter().for_each(|path| self.settings.remember(path));
        (self.document, self.selection, self.last_export) = (document, Selection::default(), None);
        self.feed.forget(&self.store, &self.wake);
        self.tasks.retain(|task| !task.edits);
        self.viewport.forget();
        self.dialogs.forget();
        self.notices.clear();
    }

    fn use_path(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        let owned = path.to_owned();
        match purpose {
            Purpose::Open => self.actions.push(Action::Leave(Successor::File(owned))),
            Purpose::SaveAs(successor) => {
                self.document.save_as(path).context("the preset was not saved, and any old file is as it was")?;
                self.document.path.iter().for_each(|path| self.settings.remember(path));
                self.notices.news(format!("Saved {}", self.document.title()));
                self.actions.extend(successor.map(Action::Replace));
            }
            Purpose::Collect => self.spawn("Collecting", false, move |workshop, preset, progress| {
                workshop.collect(preset, &owned, progress).map(Outcome::Wrote)
            }),
            Purpose::Load(part) => self.try_edit(part, use_file(part, path))?,
            Purpose::Locate(part) => {
                let (lost, found) = (part.file(&self.document.preset), FilePath::picked(path));
                let relink = move |preset: &mut Preset| {
                    preset.for_each_path(&mut |path| {
                        if Some(&*path) == lost.as_ref() {
                            path.clone_from(&found)
                        }
                    })
                };
                self.try_edit(part, Box::new(relink))?;
            }
            Purpose::ReplaceFace(role, face) => {
                let edit = FaceEdit { file: Some(FilePath::picked(path)), ..FaceEdit::untouched(face) };
                let replace = move |preset: &mut Preset| {
                    preset.slot_mut(role).into_iter().for_each(|slot| slot.set_face_edit(edit.clone()))
                };
                self.try_edit(Part::Map(role), Box::new(replace))?;
            }
            Purpose::Freeze => self.render_into(MapRole::Refract, MapContent::Bake, owned),
            Purpose::WriteStone => {
                let stone = self.feed.scene().and_then(|scene| scene.stone.clone()).context("there is no stone yet")?;
                self.spawn("Writing the stone", false, move |_, _, _| {
                    export::stone::write(&stone, &owned).map(|()| Outcome::Wrote(vec![owned]))
                });
            }
            Purpose::Template(role) => self.spawn("Writing the template", true, move |_, preset, progress| {
                export::templates::write_template(
                    preset.character().context("only a character has a face")?,
                    role,
                    &owned,
                )?;
                progress.notice(format!(
                    "Paint on a layer over {}, and save it there without the guides; it reloads by itself.",
                    files::name(&owned)
                ));
                Ok(Outcome::Edit(use_file(Part::Image(role), &owned)))
            }),
            Purpose::LibraryFolder => self.settings.library_folder = Some(owned),
            Purpose::ExportPath { .. } => self.dialogs.export.set_path(path),
        }
        Ok(())
    }

    /// A drop has no reliable position, so an image goes to the inspected slot, or the user is asked.
    fn take_drop(&mut self, path: PathBuf) -> Result<()> {
        let (extension, preset) = (files::extension(&path), &self.document.preset);
        if extension == "ron" {
            self.actions.push(Action::Leave(Successor::File(path)));
        } else if stone::EXTENSIONS.contains(&extension.as_str()) {
            preset.diamond().with_context(|| format!("{}: a stone needs a diamond preset", path.display()))?;
            self.actions.push(Action::Chosen(Purpose::Load(Part::Stone), path));
        } else if !path.is_dir() && !cubemap::read::extensions().contains(&extension.as_str()) {
            bail!("{}: not a preset, a map, an image or a stone that Glisten reads", path.display());
        } else if let Some(role) = self.dialogs.inspected() {
            self.actions.push(Action::Chosen(Purpose::Load(Part::Map(role)), path));
        } else {
            let parts = Part::all().filter(|part| *part != Part::Stone && part.request(preset).is_some()).collect();
            self.dialogs.question = Some(Question::Destination(path, parts));
        }
        Ok(())
    }

    fn try_edit(&mut self, part: Part, edit: Edit) -> Result<()> {
        let mut trial = self.document.preset.clone();
        edit(&mut trial);
        trial.validate()?;
        let (request, label) =
            (part.request(&trial).context("this material has no such slot")?, format!("Loading: {}", part.label()));
        // A later choice for the same part wins, however quickly each loads.
        self.tasks.retain(|task| task.label != label);
        self.spawn(&label, true, move |workshop, _, progress| {
            workshop.store.load(&request, &mut Reads::default(), progress).map(|_| Outcome::Edit(edit))
        });
        Ok(())
    }

    /// A new file beside the preset, or in the editor's own folder while the preset has none.
    fn capture_path(&self) -> PathBuf {
        let preset_path = self.document.path.clone().unwrap_or_else(|| self.home.join("captures").join("untitled"));
        let numbered =
            |number: u32| files::with_suffix(&preset_path.with_extension("exr"), &format!("capture{number}"));
        (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
    }

    fn render_into(&mut self, role: MapRole, content: MapContent, path: PathBuf) {
        let request = MapRequest {
            content,
            output: MapOutput { path, layout: Some(Layout::Hcross), ..MapOutput::default() },
            samples: None,
        };
        self.spawn("Rendering the map", true, move |workshop, preset, progress| {
            workshop.write_map(preset, &request, progress)?;
            let path = MapSource::File(FilePath::picked(&request.output.path));
            Ok(Outcome::Edit(Box::new(move |preset| {
                // A frozen bake keeps its face edits; a capture is a new map.
                preset.slot_mut(role).into_iter().for_each(|slot| {
                    if content == MapContent::Bake { slot.source = path.clone() } else { slot.set_source(path.clone()) }
                });
            })))
        });
    }

    fn export(&mut self, export: Export) {
        let mut repeat = export.clone();
        if let Export::Engine(request) = &mut repeat {
            request.force = false;
        }
        self.last_export = Some(repeat);
        let path = self.document.path.clone();
        self.spawn("Exporting", false, move |workshop, preset, progress| {
            export.run(workshop, &preset.clone().named_after(path.as_deref()), progress).map(Outcome::Wrote)
        });
    }

    fn spawn(
        &mut self,
        label: &str,
        edits: bool,
        work: impl FnOnce(&mut Workshop, &Preset, &Progress) -> Result<Outcome> + Send + 'static,
    ) {
        let (store, preset) = (self.store.clone(), self.document.preset.clone());
        let job = Job::spawn(&self.wake, move |progress| work(&mut Workshop::new(store), &preset, progress));
        self.tasks.push(Task { label: label.into(), job, edits });
    }

    pub(super) fn finish_tasks(&mut self, ctx: &egui::Context) {
        for task in std::mem::take(&mut self.tasks) {
            let Some(result) = task.job.poll() else {
                self.tasks.push(task);
                continue;
            };
            task.job.progress.take_notices().into_iter().for_each(|notice| self.notices.fault(notice));
            if let (Some(Foreign(paths)), Some(Export::Engine(mut request))) =
                (result.as_ref().err().and_then(|error| error.downcast_ref()), self.last_export.clone())
            {
                request.force = true;
                self.dialogs.question =
                    Some(Question::Overwrite(paths.clone(), Action::Overwrite(Export::Engine(request)).into()));
                continue;
            }
            match self.notices.check(result) {
                Some(Outcome::Wrote(paths)) => self.notices.news(match &paths[..] {
                    [path] => format!("Wrote {}", path.display()),
                    _ => format!(
                        "Wrote {} files in {}",
                        paths.len(),
                        paths.last().map(|path| files::folder_of(path)).unwrap_or_default().display()
                    ),
                }),
                Some(Outcome::Edit(edit)) => {
                    self.document.end_gesture();
                    edit(&mut self.document.preset);
                }
                Some(Outcome::Clipboard(image)) => {
                    ctx.copy_image(egui::ColorImage::from_rgba_unmultiplied(
                        [image.width() as usize, image.height() as usize],
                        &image,
                    ));
                    self.notices.news("Copied the picture.");
                }
                None => {}
            }
        }
    }
}

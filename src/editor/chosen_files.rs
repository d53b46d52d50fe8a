//! What becomes of a file that has been chosen, typed or dropped.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{
    actions::{Action, Edit, Successor},
    app::Editor,
    dialogs::{Purpose, Question},
    tasks::Outcome,
};
use crate::{
    cubemap::{self, write::MapOutput},
    export::maps::{MapContent, MapRequest},
    files, geometry,
    preset::{FaceEdit, FilePath, ImageSource, Layout, MapRole, MapSource, Preset, StoneSource},
    scene::{Part, Reads},
};

fn use_file(part: Part, path: &Path) -> Edit {
    let path = FilePath::picked(path);
    Box::new(move |preset| match part {
        Part::Map(role) => preset
            .slot_mut(role)
            .into_iter()
            .for_each(|slot| slot.set_source(MapSource::File(path.clone()))),
        Part::Image(role) => preset.set_image(role, ImageSource::File(path.clone())),
        Part::Stone | Part::ContactShadow => {
            if let Some(diamond) = preset.diamond_mut() {
                (diamond.stone, diamond.import) =
                    (StoneSource::File(path.clone()), Default::default());
            }
        }
    })
}

impl Editor {
    pub(super) fn use_path(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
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
                self.spawn("Writing the stone", false, move |workshop, preset, progress| {
                    workshop.write_stone(preset, &owned, progress).map(Outcome::Wrote)
                });
            }
            Purpose::Template(role) => self.spawn("Writing the template", true, move |workshop, preset, progress| {
                workshop.write_template(preset, role, &owned, progress)?;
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
    pub(super) fn take_drop(&mut self, path: PathBuf) -> Result<()> {
        let (extension, preset) = (files::extension(&path), &self.document.preset);
        if extension == "ron" {
            self.actions.push(Action::Leave(Successor::File(path)));
        } else if geometry::EXTENSIONS.contains(&extension.as_str()) {
            preset
                .diamond()
                .with_context(|| format!("{}: a stone needs a diamond preset", path.display()))?;
            self.actions
                .push(Action::Chosen(Purpose::Load(Part::Stone), path));
        } else if !path.is_dir() && !cubemap::read::extensions().contains(&extension.as_str()) {
            bail!(
                "{}: not a preset, a map, an image or a stone that Glisten reads",
                path.display()
            );
        } else if let Some(role) = self.dialogs.inspected() {
            self.actions
                .push(Action::Chosen(Purpose::Load(Part::Map(role)), path));
        } else {
            let parts = Part::all()
                .filter(|part| *part != Part::Stone && part.request(preset).is_some())
                .collect();
            self.dialogs.question = Some(Question::Destination(path, parts));
        }
        Ok(())
    }

    pub(super) fn try_edit(&mut self, part: Part, edit: Edit) -> Result<()> {
        let mut trial = self.document.preset.clone();
        edit(&mut trial);
        trial.validate()?;
        let (request, label) = (
            part.request(&trial)
                .context("this material has no such slot")?,
            format!("Loading: {}", part.label()),
        );
        // A later choice for the same part wins, however quickly each loads.
        self.tasks.retain(|task| task.label != label);
        self.spawn(&label, true, move |workshop, _, progress| {
            workshop
                .store
                .load(&request, &mut Reads::default(), progress)
                .map(|_| Outcome::Edit(edit))
        });
        Ok(())
    }

    /// A new file beside the preset, or in the editor's own folder while the preset has none.
    pub(super) fn capture_path(&self) -> PathBuf {
        let preset_path = self
            .document
            .path
            .clone()
            .unwrap_or_else(|| self.home.join("captures").join("untitled"));
        let numbered = |number: u32| {
            files::with_suffix(
                &preset_path.with_extension("exr"),
                &format!("capture{number}"),
            )
        };
        (1..)
            .map(numbered)
            .find(|path| !path.exists())
            .unwrap_or_default()
    }

    pub(super) fn render_into(&mut self, role: MapRole, content: MapContent, path: PathBuf) {
        let request = MapRequest {
            content,
            output: MapOutput {
                path,
                layout: Some(Layout::Hcross),
                ..MapOutput::default()
            },
            samples: None,
        };
        self.spawn(
            "Rendering the map",
            true,
            move |workshop, preset, progress| {
                workshop.write_map(preset, &request, progress)?;
                let path = MapSource::File(FilePath::picked(&request.output.path));
                Ok(Outcome::Edit(Box::new(move |preset| {
                    // A frozen bake keeps its face edits; a capture is a new map.
                    preset.slot_mut(role).into_iter().for_each(|slot| {
                        if content == MapContent::Bake {
                            slot.source = path.clone()
                        } else {
                            slot.set_source(path.clone())
                        }
                    });
                })))
            },
        );
    }
}

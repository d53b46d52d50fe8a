//! What becomes of a file that has been chosen, typed or dropped.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{
    actions::{Action, Question, Successor},
    tasks::Edit,
    workspace::Workspace,
};
use crate::{
    cubemap, files, geometry,
    preset::{CubeFace, FaceEdit, FilePath, ImageSource, MapRole, MapSource, Preset},
    scene::Part,
};

pub fn load(workspace: &mut Workspace, part: Part, path: &Path) -> Result<()> {
    let file = FilePath::picked(path);
    let edit: Edit = match part {
        Part::Map(role) => Box::new(move |preset| {
            if let Some(slot) = preset.slot_mut(role) {
                slot.set_source(MapSource::File(file.clone()));
            }
        }),
        Part::Image(role) => {
            Box::new(move |preset| preset.set_image(role, ImageSource::File(file.clone())))
        }
        _ => {
            let material = workspace.material();
            let edit = material.use_model(file).with_context(|| {
                format!(
                    "{}: this preset's material takes no mesh or design",
                    path.display()
                )
            })?;
            let guesses = material.model_guesses();
            return workspace.try_edit_and_guess(part, edit, guesses);
        }
    };
    workspace.try_edit(part, edit)
}

/// Every use of the part's missing file moves to `path`.
pub fn locate(workspace: &mut Workspace, part: Part, path: &Path) -> Result<()> {
    let lost = part.file(&workspace.document.preset);
    let found = FilePath::picked(path);
    let relink = move |preset: &mut Preset| {
        preset.for_each_path(&mut |path| {
            if Some(&*path) == lost.as_ref() {
                path.clone_from(&found);
            }
        });
    };
    workspace.try_edit(part, Box::new(relink))
}

pub fn replace_face(
    workspace: &mut Workspace,
    role: MapRole,
    face: CubeFace,
    path: &Path,
) -> Result<()> {
    let edit = FaceEdit {
        file: Some(FilePath::picked(path)),
        ..FaceEdit::untouched(face)
    };
    let replace = move |preset: &mut Preset| {
        if let Some(slot) = preset.slot_mut(role) {
            slot.set_face_edit(edit.clone());
        }
    };
    workspace.try_edit(Part::Map(role), Box::new(replace))
}

/// A drop has no reliable position, so an image goes to the inspected slot, or the user is asked.
pub fn take_drop(
    workspace: &mut Workspace,
    path: PathBuf,
    inspected: Option<MapRole>,
) -> Result<()> {
    let extension = files::extension(&path);
    if extension == "ron" {
        workspace.actions.push(Action::Leave(Successor::File(path)));
        return Ok(());
    }
    if geometry::is_model(&extension) {
        return load(workspace, Part::Stone, &path);
    }
    if !path.is_dir() && !cubemap::read::extensions().contains(&extension.as_str()) {
        bail!(
            "{}: not a preset, a map, an image or a stone that Glisten reads",
            path.display()
        );
    }
    if let Some(role) = inspected {
        return load(workspace, Part::Map(role), &path);
    }
    let preset = &workspace.document.preset;
    let takes_pictures = |part: &Part| {
        matches!(part, Part::Map(_) | Part::Image(_)) && part.request(preset).is_some()
    };
    let parts = Part::all().filter(takes_pictures).collect();
    workspace.ask(Question::Destination(path, parts));
    Ok(())
}

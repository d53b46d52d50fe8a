//! What becomes of a file that has been chosen, typed or dropped.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{
    actions::{Action, Question, Successor},
    tasks::{Edit, Outcome, Work},
    workspace::Workspace,
};
use crate::{
    cubemap,
    export::set::SetInput,
    files, geometry,
    material::opening,
    preset::{CubeFace, FaceEdit, FilePath, ImageSource, MapRole, Preset},
    scene::Part,
};

const LOADING_MODEL: &str = "Reading the model";

pub fn load(workspace: &mut Workspace, part: Part, path: &Path) -> Result<()> {
    let file = FilePath::picked(path);
    let edit: Edit = match part {
        Part::Map(role) => Box::new(move |preset| {
            if let Some(slot) = preset.slot_mut(role) {
                slot.set_file(file.clone());
            }
        }),
        Part::Image(role) => {
            let (panel, material) = workspace.lend();
            let guesses = material.expect_image(panel.preset, role, &file);
            let edit =
                move |preset: &mut Preset| preset.set_image(role, ImageSource::File(file.clone()));
            return workspace.try_edit_and_guess(part, Box::new(edit), guesses);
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

/// A preset, or else a model of a piece of jewellery.
pub fn open(workspace: &mut Workspace, path: PathBuf) {
    if !opening::is_model(&path) || Preset::load(&path).is_ok() {
        return workspace.actions.push(Action::Leave(Successor::File(path)));
    }
    let open = Work::new(LOADING_MODEL, move |exporter, _, progress| {
        Ok(Outcome::Open(
            opening::open_model(&path, &exporter.store, progress)?
                .0
                .into(),
        ))
    });
    workspace.start(open.editing());
}

/// A model that the open material does not take is a new piece.
fn take_model(path: PathBuf) -> Work {
    Work::new(LOADING_MODEL, move |exporter, open, progress| {
        let (preset, piece) = opening::open_model(&path, &exporter.store, progress)?;
        Ok(if open.material.takes_model(&piece) {
            Outcome::Load(Part::Model, path)
        } else {
            Outcome::Open(preset.into())
        })
    })
    .editing()
}

/// Several presets or models, or a folder of them, are a set of pictures. Any one of six faces brings the others.
pub fn action_for_drop(paths: Vec<PathBuf>) -> Option<Action> {
    let is_folder_of_inputs =
        |path: &PathBuf| path.is_dir() && SetInput::among(std::slice::from_ref(path)).is_ok();
    let inputs: Vec<_> = paths
        .iter()
        .filter(|path| SetInput::could_be(path) || is_folder_of_inputs(path))
        .cloned()
        .collect();
    match inputs.as_slice() {
        [] => paths.into_iter().next().map(Action::Dropped),
        [only] if only.is_file() => Some(Action::Dropped(only.clone())),
        _ => Some(Action::SetOf(inputs)),
    }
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
    if opening::is_model(&path) {
        workspace.start(take_model(path));
        return Ok(());
    }
    if geometry::is_model(&extension) {
        return load(workspace, Part::Model, &path);
    }
    if !path.is_dir() && !cubemap::read::extensions().contains(&extension.as_str()) {
        bail!(
            "{}: not a preset, a map, an image or a model that Glisten reads",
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

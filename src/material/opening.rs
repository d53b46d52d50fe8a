//! Opening a preset, or a model in its place, which becomes a jewel.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, ensure};

use super::jewel::dressing;
use crate::{
    files,
    geometry::{self, jewellery::Jewellery},
    job::Progress,
    preset::{JewelModel, Optics, Preset, shipped},
    scene::{Reads, Store},
};

/// Whether a path is that of a model which could hold a whole piece.
pub fn is_model(path: &Path) -> bool {
    let extension = files::extension(path);
    geometry::is_model(&extension) && !geometry::is_design(path)
}

/// A finished picture of a model, with a look for each guess.
pub fn open_model(
    path: &Path,
    store: &Store,
    progress: &Progress,
) -> Result<(Preset, Arc<Jewellery>)> {
    let mut preset = shipped::piece(path);
    let jewel = preset.jewel_mut().expect("a piece is a jewel");
    let piece = jewel
        .source()
        .load(store, &mut Reads::default(), progress)?;
    dressing::adopt_guesses(jewel, &piece);
    Ok((preset, piece))
}

/// As [`Preset::open`]. A preset can have any extension, so it is tried first.
pub fn open_preset_or_model(name: &Path, store: &Store) -> Result<(Preset, Option<PathBuf>)> {
    match Preset::open(name) {
        Err(_) if is_model(name) => Ok((open_model(name, store, &Progress::default())?.0, None)),
        opened => opened,
    }
}
/// What is done to a preset as it is opened, in this order, so that each can refine the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub template: Option<Preset>,
    pub gem: Option<Optics>,
    /// Each is `PATH=RON`.
    pub assignments: Vec<String>,
}

impl Changes {
    pub fn open(&self, name: &Path, store: &Store) -> Result<Preset> {
        let (preset, path) = open_preset_or_model(name, store)?;
        self.applied(preset, path.as_deref(), store)
    }

    /// `path` is the preset's file, from whose folder the assignments' paths start.
    pub fn applied(&self, opened: Preset, path: Option<&Path>, store: &Store) -> Result<Preset> {
        let mut preset = opened.clone();
        if let Some(template) = &self.template {
            preset.take_stage_of(template);
        }
        if let Some(optics) = self.gem {
            let name = path.map_or(preset.name.clone(), |path| path.display().to_string());
            ensure!(
                preset.set_gem(optics),
                "{name}: this material has no stone for --gem"
            );
        }
        preset.assign(
            &self.assignments,
            &files::folder_of(path.unwrap_or(Path::new("here"))),
        )?;
        follow_model(&mut preset, &opened, store)?;
        // A rule must reach the parts that the preset leaves to guesses too.
        if preset.pictures.has_rules()
            && let Some(jewel) = preset.jewel_mut()
        {
            let piece = jewel
                .source()
                .load(store, &mut Reads::default(), &Progress::default())?;
            dressing::adopt_guesses(jewel, &piece);
        }
        Ok(preset)
    }
}

/// Call it after a preset has been changed by hand. If it was given another model but no other looks, they are fitted to it.
fn follow_model(preset: &mut Preset, before: &Preset, store: &Store) -> Result<()> {
    let Some((jewel, before)) = preset.jewel_mut().zip(before.jewel()) else {
        return Ok(());
    };
    let same_parts = jewel
        .looks
        .iter()
        .map(|look| &look.parts)
        .eq(before.looks.iter().map(|look| &look.parts));
    if matches!(jewel.model, JewelModel::File(_))
        && jewel.model != before.model
        && same_parts
        && jewel.hidden == before.hidden
    {
        let piece = jewel
            .source()
            .load(store, &mut Reads::default(), &Progress::default())?;
        dressing::refit(jewel, &piece);
    }
    Ok(())
}

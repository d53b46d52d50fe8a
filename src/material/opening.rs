//! Opening a model where a preset is expected. It becomes a jewel.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;

use super::jewel::dressing;
use crate::{
    files,
    geometry::{self, jewellery::Jewellery},
    job::Progress,
    preset::{JewelModel, Preset, shipped},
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
/// Call it after a preset has been changed by hand. If it was given another model but no other looks, they are fitted to it.
pub fn follow_model(preset: &mut Preset, before: &Preset, store: &Store) -> Result<()> {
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

//! An engine, as the exporter sees it. Each folder beside this file has one implementation.

use anyhow::Result;

use super::{folder::Folder, templates::Templates};
use crate::{
    export::Exporter,
    job::Progress,
    material::engine::{Abilities, ColorVariant},
    preset::Preset,
    scene::Scene,
};

pub trait Target {
    /// The versions that it is for, and how far its export has been tried.
    fn assurance(&self) -> &'static str;

    fn abilities(&self) -> Abilities;

    /// What to paste into a page, for an export that a browser shows. `folder` is the name of its folder.
    fn snippet(&self, _preset: &Preset, _folder: &str) -> Option<String> {
        None
    }

    /// Adds every file but the README.
    fn write(&self, order: &Order, folder: &mut Folder, progress: &Progress) -> Result<Written>;
}

/// What is to be exported.
pub struct Order<'a> {
    pub exporter: &'a Exporter,
    pub scene: &'a Scene,
    pub abilities: Abilities,
    /// The first is the preset's own material, whose stem starts every file's name.
    pub variants: &'a [ColorVariant],
}

pub struct Written {
    /// They have a `steps.txt`, which the README includes.
    pub templates: Templates,
    /// Of the textures and the mesh, unless the engine's importer decides.
    pub gpu_bytes: Option<usize>,
}

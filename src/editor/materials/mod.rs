//! Each material's panels, handles and dialog rows. This is the editor's only list of materials.

pub mod character;
pub mod diamond;
mod gem;
pub mod jewel;
mod sky;

use std::mem::{Discriminant, discriminant};

use anyhow::{Context, Result};

use super::{
    commands::Command,
    material_editor::{MaterialEditor, MaterialKind},
};
use crate::preset::{Material, Preset};

/// The shipped preset that the editor opens when it is given none.
pub const FIRST_PRESET: &str = "diamond";

const KINDS: &[MaterialKind] = &[diamond::KIND, jewel::KIND, character::KIND];

pub fn editor_for(material: &Material) -> Box<dyn MaterialEditor> {
    match material {
        Material::Diamond(_) => Box::<diamond::DiamondEditor>::default(),
        Material::Jewel(_) => Box::<jewel::JewelEditor>::default(),
        Material::Kirby(_) => Box::<character::CharacterEditor>::default(),
        Material::Sky(_) => Box::new(sky::SkyEditor),
    }
}

/// The materials' commands, and then the editor's own.
pub fn all_commands() -> Vec<Command> {
    let of_materials = KINDS.iter().flat_map(|kind| kind.commands);
    of_materials.chain(Command::GENERAL).copied().collect()
}

/// The nameless preset that a material's New command starts from.
pub fn starter(command: Command) -> Result<Preset> {
    let kind = KINDS
        .iter()
        .find(|kind| kind.commands.contains(&command))
        .context("no material has that command")?;
    Ok(Preset {
        name: String::new(),
        notes: String::new(),
        ..(kind.starter)()?
    })
}

/// The editor of the open preset's material, which a paste, an undo or a reload can change.
pub struct OpenMaterial {
    kind: Discriminant<Material>,
    editor: Box<dyn MaterialEditor>,
}

impl OpenMaterial {
    pub fn new(preset: &Preset) -> Self {
        Self {
            kind: discriminant(&preset.material),
            editor: editor_for(&preset.material),
        }
    }

    pub fn follow(&mut self, preset: &Preset) -> &mut dyn MaterialEditor {
        if self.kind != discriminant(&preset.material) {
            *self = Self::new(preset);
        }
        &mut *self.editor
    }
}

//! The material of a preset, and every question about a preset whose answer depends on it.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{
    Character, Clip, Diamond, FaceKind, ImageRole, ImageSlot, ImageSource, Jewel, JewelVariant,
    MapRole, Preset, Sky, Slot,
    table::{Node, Param},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Material {
    Diamond(Box<Diamond>),
    Jewel(Box<Jewel>),
    Kirby(Box<Character>),
    Sky(Sky),
}

impl Param for Material {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::Diamond(diamond) => diamond.node(),
            Self::Jewel(jewel) => jewel.node(),
            Self::Kirby(character) => character.node(),
            Self::Sky(sky) => sky.node(),
        }
    }
}

impl Material {
    /// It comes before the check of ranges, which would be slow on a list far past its limit.
    pub(super) fn validate_counts(&self) -> Result<()> {
        match self {
            Self::Diamond(_) | Self::Sky(_) => Ok(()),
            Self::Jewel(jewel) => jewel.validate_counts(),
            Self::Kirby(character) => character.validate_counts(),
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        match self {
            Self::Diamond(_) | Self::Sky(_) => Ok(()),
            Self::Jewel(jewel) => jewel.validate(),
            Self::Kirby(character) => character.validate(),
        }
    }

    pub fn playing_clip(&self) -> Option<&Clip> {
        match self {
            Self::Diamond(_) | Self::Jewel(_) | Self::Sky(_) => None,
            Self::Kirby(character) => character.active_clip(),
        }
    }
}

impl Preset {
    pub fn diamond(&self) -> Option<&Diamond> {
        match &self.material {
            Material::Diamond(diamond) => Some(diamond),
            _ => None,
        }
    }

    pub fn diamond_mut(&mut self) -> Option<&mut Diamond> {
        match &mut self.material {
            Material::Diamond(diamond) => Some(diamond),
            _ => None,
        }
    }

    pub fn character(&self) -> Option<&Character> {
        match &self.material {
            Material::Kirby(character) => Some(character),
            _ => None,
        }
    }

    pub fn character_mut(&mut self) -> Option<&mut Character> {
        match &mut self.material {
            Material::Kirby(character) => Some(character),
            _ => None,
        }
    }

    pub fn jewel(&self) -> Option<&Jewel> {
        match &self.material {
            Material::Jewel(jewel) => Some(jewel),
            _ => None,
        }
    }

    pub fn jewel_mut(&mut self) -> Option<&mut Jewel> {
        match &mut self.material {
            Material::Jewel(jewel) => Some(jewel),
            _ => None,
        }
    }

    /// What does no harm, but is usually a slip.
    pub fn loose_ends(&self) -> Vec<String> {
        match &self.material {
            Material::Jewel(_) if !self.engine.variants.is_empty() => vec![
                "engine.variants does nothing for a jewel; give its materials variants instead (material.looks.N.variants)".into(),
            ],
            Material::Diamond(_) | Material::Jewel(_) | Material::Sky(_) => Vec::new(),
            Material::Kirby(character) => [character.loose_ends(), character.missing_cells()].concat(),
        }
    }

    /// The variants that it is offered in. Each is only a list of choices, so there can be many.
    pub fn variants(&self) -> Vec<JewelVariant> {
        self.jewel().map(Jewel::variants).unwrap_or_default()
    }

    pub fn variant_count(&self) -> usize {
        self.jewel().map_or(0, Jewel::variant_count)
    }

    /// The clips that it can play.
    pub fn clips(&self) -> &[Clip] {
        self.character().map_or(&[], |character| &character.clips)
    }

    /// It is empty where none plays.
    pub fn playing_clip_name(&self) -> &str {
        self.material.playing_clip().map_or("", |clip| &clip.name)
    }

    /// An empty name stops the clip.
    pub fn play(&mut self, clip: &str) -> Result<()> {
        match self.character_mut() {
            Some(character) => character.play(clip),
            None if clip.is_empty() => Ok(()),
            None => bail!("only a character has clips"),
        }
    }

    pub fn in_variant(&self, variant: &JewelVariant) -> Self {
        let mut preset = self.clone();
        if let Some(jewel) = preset.jewel_mut() {
            jewel.choose_variant(variant);
        }
        preset
    }

    /// A character keeps the painted ground.
    pub fn can_light_ground(&self) -> bool {
        match self.material {
            Material::Diamond(_) | Material::Jewel(_) => true,
            Material::Kirby(_) | Material::Sky(_) => false,
        }
    }

    pub fn has_lit_ground(&self) -> bool {
        self.ground.enabled && self.ground.lit && self.can_light_ground()
    }

    /// The same kind of material with every parameter at its default.
    pub fn defaults(&self) -> Self {
        match self.material {
            Material::Diamond(_) => Self::default(),
            Material::Jewel(_) => Self {
                material: Material::Jewel(Box::default()),
                ..Self::default()
            },
            Material::Sky(_) => Self {
                material: Material::Sky(Sky::default()),
                ..Self::default()
            },
            Material::Kirby(_) => Self {
                material: Material::Kirby(Box::default()),
                ..Self::default()
            },
        }
    }

    pub fn slot(&self, role: MapRole) -> Option<&Slot> {
        match role {
            MapRole::Environment => Some(&self.environment),
            MapRole::Refract => Some(&self.diamond()?.refract_map),
            MapRole::EnvLight => Some(&self.diamond()?.env_light_map),
            MapRole::Dispersion => Some(&self.diamond()?.dispersion_map),
            MapRole::BakeEnvironment => self.diamond()?.bake.environment.as_ref(),
            MapRole::Stones => self.jewel()?.stone_environment.as_ref(),
        }
    }

    pub fn slot_mut(&mut self, role: MapRole) -> Option<&mut Slot> {
        match role {
            MapRole::Environment => Some(&mut self.environment),
            MapRole::Refract => Some(&mut self.diamond_mut()?.refract_map),
            MapRole::EnvLight => Some(&mut self.diamond_mut()?.env_light_map),
            MapRole::Dispersion => Some(&mut self.diamond_mut()?.dispersion_map),
            MapRole::BakeEnvironment => self.diamond_mut()?.bake.environment.as_mut(),
            MapRole::Stones => self.jewel_mut()?.stone_environment.as_mut(),
        }
    }

    pub fn image(&self, role: ImageRole) -> Option<&dyn ImageSlot> {
        match role {
            ImageRole::Shadow => Some(&self.shadow.source),
            _ => self.character()?.image(role),
        }
    }

    pub fn set_image(&mut self, role: ImageRole, source: ImageSource) {
        if role == ImageRole::Shadow {
            self.shadow.source.set(source);
        } else if let Some(character) = self.character_mut() {
            character.set_image(role, source);
        }
    }

    /// Whether an image's channels are masks, and not a colour.
    pub fn image_is_data(&self, role: ImageRole) -> bool {
        let has_mask_eyes = |character: &Character| character.eyes.kind == FaceKind::Classic;
        role == ImageRole::Eyes && self.character().is_some_and(has_mask_eyes)
    }
}

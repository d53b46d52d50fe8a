//! What is particular to each material, one folder for each. The rest of the program sees a
//! material only through [`AnyMaterial`], which `preset.material` dereferences to.

pub mod character;
pub mod diamond;
pub mod engine;
pub mod jewel;
pub mod opening;
mod quick_engine;
mod sky;

use std::ops::Deref;

use anyhow::{Result, bail};

use crate::{
    geometry::{jewellery::Jewellery, write::Mesh},
    job::Progress,
    preset::{Material, Preset},
    render::{Renderer, Shaded},
    scene::{Scene, Store},
};

/// Loading declares its share of this trait in [`crate::scene::Subject`], and the renderer in
/// [`Shaded`], so that neither has to import this module.
pub trait AnyMaterial: Shaded + engine::ForEngines {
    /// Whether a dropped model should become its subject, and not open as a new piece.
    fn takes_model(&self, _model: &Jewellery) -> bool {
        false
    }

    /// Its stones and metals, with their weights.
    fn inventory(&self, _scene: &Scene) -> Vec<InventoryRow> {
        Vec::new()
    }

    /// Its stone as it is rendered: centred, scaled and wound outward, with flat normals.
    fn stone_mesh(&self, _store: &Store, _progress: &Progress) -> Result<Mesh> {
        bail!("this material has no stone")
    }

    /// The preset in its cheapest technique, tuned to look like its most exact one.
    fn matched(
        &self,
        _preset: &Preset,
        _store: &Store,
        _renderer: &mut Renderer,
        _progress: &Progress,
    ) -> Result<Preset> {
        bail!("this material is shaded in one way only, so there is nothing to match")
    }
}

/// Stones of one kind and size, or the metal of one alloy.
#[derive(Default)]
pub struct InventoryRow {
    pub material: String,
    pub shape: &'static str,
    pub size: String,
    pub count: Option<usize>,
    pub carats: Option<f32>,
    pub grams: Option<f32>,
    pub note: String,
}

impl Deref for Material {
    type Target = dyn AnyMaterial;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Diamond(diamond) => diamond.as_ref(),
            Self::Jewel(jewel) => jewel.as_ref(),
            Self::Kirby(character) => character.as_ref(),
            Self::Sky(sky) => sky,
        }
    }
}

/// Every technique, with every variant that it can be compiled for.
#[cfg(test)]
pub fn techniques() -> Vec<(
    &'static crate::render::Technique,
    Vec<crate::render::program::Variant>,
)> {
    [
        diamond::techniques(),
        jewel::techniques(),
        character::techniques(),
        sky::techniques(),
    ]
    .concat()
}

/// Every variant of what casts light on the ground.
#[cfg(test)]
pub fn casters() -> Vec<crate::render::program::Variant> {
    [diamond::casters(), jewel::casters()].concat()
}

//! The stone, to the light that falls on the ground.

use super::modes::STONE;
use crate::{
    optics::{
        gem::GemUniform,
        shaders::{GATHERED, GEM, REFLECTANCE},
        stone_search::{Lookups, StoneSearch},
    },
    preset::{Diamond, Optics},
    render::{Staging, program::Variant, shader_file::shader},
};

/// What is still inside after the last bounce falls evenly, and would wash out the caustic.
const LEAST_BOUNCES: u32 = 32;

/// As in `shaders/diamond/caster.wgsl`.
#[derive(encase::ShaderType)]
struct StoneCaster {
    gem: GemUniform,
    max_bounces: i32,
}

pub fn variant(search: StoneSearch) -> Variant {
    let mut variant = search.variant(Some(Lookups::AtOnce));
    let own = [REFLECTANCE, GEM, GATHERED, STONE, shader!("diamond/caster")];
    variant.files.extend(own);
    variant
}

pub fn stage(diamond: &Diamond, search: StoneSearch, staging: &mut Staging<'_>) {
    let optics = Optics {
        absorption: diamond.shown_absorption(),
        ..diamond.optics()
    };
    let facts = StoneCaster {
        gem: optics.into(),
        max_bounces: diamond.traced.max_hits.max(LEAST_BOUNCES) as i32,
    };
    staging.set_caster(variant(search), &facts, optics.dispersion > 0.0);
}

//! The stone, to the light that falls on the ground.

use super::modes::{STONE, gem_files};
use crate::{
    optics::{
        gem::GemUniform,
        shaders::{GATHERED, GEM, REFLECTANCE},
        stone_search::{Lookups, StoneSearch},
        substance::{EffectsUniform, Substance, effects_uniform},
    },
    preset::{Diamond, Optics},
    render::{Staging, program::Variant, shader_file::shader},
};

/// What is still inside after the last bounce falls evenly, and would wash out the caustic.
const LEAST_BOUNCES: u32 = 32;

/// As in `shaders/diamond/gem.wgsl`.
#[derive(encase::ShaderType)]
struct StoneCaster {
    gem: GemUniform,
    max_bounces: i32,
    effects: EffectsUniform,
}

pub fn variant(search: StoneSearch, substance: Substance) -> Variant {
    let tracer = if substance.is_plain() {
        search.variant(Some(Lookups::AtOnce)).with_files([
            GATHERED,
            STONE,
            shader!("diamond/caster"),
        ])
    } else {
        search
            .as_piece()
            .and(substance.traced_photons())
            .with_files([shader!("diamond/substance_caster")])
    };
    tracer
        .with_files([REFLECTANCE, GEM])
        .with_files(gem_files())
}

pub fn stage(
    diamond: &Diamond,
    search: StoneSearch,
    substance: Substance,
    staging: &mut Staging<'_>,
) {
    let optics = Optics {
        absorption: diamond.shown_absorption(),
        ..diamond.optics()
    };
    let facts = StoneCaster {
        gem: optics.into(),
        effects: effects_uniform(optics.effects),
        max_bounces: diamond.traced.max_hits.max(LEAST_BOUNCES) as i32,
    };
    staging.set_caster(variant(search, substance), &facts, optics.dispersion > 0.0);
}

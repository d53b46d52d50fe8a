//! The stone, to the light that falls on the ground.

use glam::Vec3;

use super::{
    modes::{GATHERED, STONE},
    stone_search::{Lookups, StoneSearch},
};
use crate::{
    preset::Diamond,
    render::{
        Staging,
        program::{OPTICS, Variant},
        shader_file::shader,
    },
};

/// What is still inside after the last hit falls evenly, and would wash out the caustic.
const LEAST_HITS: u32 = 32;

/// As in `shaders/diamond/caster.wgsl`.
#[derive(encase::ShaderType)]
struct CasterFacts {
    absorption: Vec3,
    ior: f32,
    dispersion: f32,
    max_hits: f32,
}

pub fn variant(search: StoneSearch) -> Variant {
    let mut variant = search.variant(Some(Lookups::AtOnce));
    variant
        .files
        .extend([OPTICS, GATHERED, STONE, shader!("diamond/caster")]);
    variant
}

pub fn stage(diamond: &Diamond, search: StoneSearch, staging: &mut Staging<'_>) {
    let optics = diamond.optics();
    let facts = CasterFacts {
        absorption: diamond.shown_absorption(),
        ior: optics.ior,
        dispersion: optics.dispersion,
        max_hits: diamond.traced.max_hits.max(LEAST_HITS) as f32,
    };
    staging.set_caster(variant(search), &facts, optics.dispersion > 0.0);
}

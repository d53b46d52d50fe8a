//! The table of a diamond's modes. A new mode is a row here, and its shaders.

use super::{
    engine::{self, EngineMode},
    terms,
};
use crate::{
    optics::{
        shaders::{FACET_TABLE, FIRE, GATHERED, GEM, REFLECTANCE},
        stone_search::{Lookups, StoneSearch},
        substance::{Substance, WHOLE_EFFECTS},
    },
    preset::{Diamond, DiamondMode, MapRole, table::Handle},
    render::{
        Technique,
        params::shader_params,
        program::Variant,
        shader_file::{ShaderFile, shader},
    },
    scene::Part,
};

pub struct Mode {
    pub technique: Technique,
    /// What a pixel of it costs in a game, in a few words.
    pub game_cost: &'static str,
    /// What it is the right choice for.
    pub suits: &'static str,
    /// The slots that it reads: the first few of [`MapRole::SHADED`].
    pub maps: &'static [MapRole],
    /// What it needs besides those and the stone.
    pub further_parts: &'static [Part],
    /// Whether it follows each wavelength through the stone.
    pub traces: bool,
    /// Whether it can shade with the normals of the stone's file.
    pub takes_file_normals: bool,
    /// The shader files that depend on the stone.
    pub variant: fn(StoneSearch, Substance, Lookups) -> Variant,
    pub engine: EngineMode,
}

impl Mode {
    pub fn of(mode: DiamondMode) -> &'static Self {
        match mode {
            DiamondMode::Cubemap => &CUBEMAP,
            DiamondMode::Quick => &QUICK,
            DiamondMode::Traced => &TRACED,
        }
    }

    /// The parameters that its shader takes.
    pub fn params(&self) -> impl Iterator<Item = Handle> {
        self.technique.params.iter().map(|param| param.handle)
    }

    pub fn reads(&self, param: Handle) -> bool {
        self.params().any(|own| own == param)
    }
}

pub(super) const STONE: ShaderFile = shader!("diamond/stone");
const GROUND_FROM_MIDDLE: ShaderFile = shader!("diamond/ground_from_middle");
const LIGHT_TERMS: ShaderFile = shader!("diamond/light_terms");

static CUBEMAP: Mode = Mode {
    technique: Technique {
        name: "cubemap",
        title: "Cubemap diamond",
        params_struct: "CubemapParams",
        params: shader_params![Diamond:
            ior, back_strength, back_gamma, color, front_strength, reflect_strength,
            dispersion_mix, fresnel_mix, tint, specular_power, specular_strength, one_pass,
        ],
        terms: terms::OF_CUBEMAP,
        default_samples: 16,
        portable: &[REFLECTANCE, shader!("diamond/portable/cubemap")],
        host: &[STONE, GROUND_FROM_MIDDLE, shader!("diamond/cubemap_host")],
    },
    game_cost: "Six map lookups a pixel",
    suits: "a phone",
    maps: &MapRole::SHADED,
    further_parts: &[],
    traces: false,
    takes_file_normals: true,
    variant: |search, _, _| search.variant(None),
    engine: engine::cubemap::ENGINE,
};

static QUICK: Mode = Mode {
    technique: Technique {
        name: "quick",
        title: "Quick diamond",
        params_struct: "QuickParams",
        params: shader_params![Diamond:
            traced.absorption, ior, traced.dispersion, quick.hits, specular_power, specular_strength,
        ],
        terms: terms::OF_QUICK,
        // They smooth only the edges of the mesh, as an engine's multisampling does.
        default_samples: 4,
        portable: &[
            REFLECTANCE,
            GEM,
            FACET_TABLE,
            FIRE,
            shader!("diamond/portable/quick"),
        ],
        host: &[
            STONE,
            GROUND_FROM_MIDDLE,
            LIGHT_TERMS,
            shader!("diamond/quick_host"),
        ],
    },
    game_cost: "One path a pixel, whatever the facets",
    suits: "a pickup or a web shop",
    maps: &[MapRole::Environment],
    further_parts: &[Part::ModelTable, Part::Probe],
    traces: false,
    takes_file_normals: false,
    variant: quick_variant,
    engine: engine::tracing::QUICK,
};

static TRACED: Mode = Mode {
    technique: Technique {
        name: "traced",
        title: "Traced diamond",
        params_struct: "TracedParams",
        params: shader_params![Diamond:
            traced.absorption, ior, traced.dispersion, traced.max_hits,
            specular_power, specular_strength,
        ],
        terms: terms::OF_TRACED,
        default_samples: 64,
        portable: &[REFLECTANCE, GEM],
        host: &[STONE, LIGHT_TERMS, shader!("diamond/traced_terms")],
    },
    game_cost: "A path for each of four wavelengths",
    suits: "a hero stone",
    maps: &[MapRole::Environment],
    further_parts: &[Part::Probe],
    traces: true,
    takes_file_normals: false,
    variant: traced_variant,
    engine: engine::tracing::TRACED,
};

/// The files that give a shader the stone's gem and its effects.
pub(super) fn gem_files() -> [ShaderFile; 2] {
    [*WHOLE_EFFECTS, shader!("diamond/gem")]
}

const EFFECT_TERMS: ShaderFile = shader!("diamond/effect_terms");

fn quick_variant(search: StoneSearch, substance: Substance, _: Lookups) -> Variant {
    let variant = search.variant(None).and(substance.quick());
    if substance.is_plain() {
        return variant;
    }
    variant
        .with_files(gem_files())
        .with_files([EFFECT_TERMS, shader!("diamond/quick_substance_host")])
}

fn traced_variant(search: StoneSearch, substance: Substance, lookups: Lookups) -> Variant {
    if substance.is_plain() {
        let own = [
            GATHERED,
            shader!("diamond/portable/traced"),
            shader!("diamond/traced_host"),
        ];
        return search.variant(Some(lookups)).with_files(own);
    }
    let variant = search
        .as_piece()
        .and(substance.traced_picture())
        .with_files(gem_files());
    variant.with_files([EFFECT_TERMS, shader!("diamond/traced_substance_host")])
}

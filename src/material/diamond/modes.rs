//! The table of a diamond's modes. A new mode is a row here, and its shaders.

use super::{
    engine::{self, EngineMode},
    terms,
};
use crate::{
    optics::shaders::{self, FACET_TABLE, GATHERED, GEM, REFLECTANCE},
    preset::{Diamond, DiamondMode, MapRole, table::Handle},
    render::{
        Technique,
        params::shader_params,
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
            shaders::QUICK,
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
        portable: &[
            REFLECTANCE,
            GEM,
            GATHERED,
            shader!("diamond/portable/traced"),
        ],
        host: &[STONE, LIGHT_TERMS, shader!("diamond/traced_host")],
    },
    game_cost: "A path for each of four wavelengths",
    suits: "a hero stone",
    maps: &[MapRole::Environment],
    further_parts: &[],
    traces: true,
    takes_file_normals: false,
    engine: engine::tracing::TRACED,
};

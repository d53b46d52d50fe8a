//! The traced mode in an engine.

use anyhow::{Context, Result};
use glam::Vec3;

use super::{EngineMode, exported_radius};
use crate::{
    geometry::Stone,
    material::{
        diamond::stone_search::{CONVEX_PLANES, GATHER_CONVEX},
        engine::{EngineShader, MapNeed, Table, literals, templates},
    },
    preset::{Diamond, MapRole},
    render::{shader_file::shader, spectrum},
    scene::Scene,
};

pub const ENGINE: EngineMode = EngineMode {
    maps: &[MapNeed {
        role: MapRole::Environment,
        compressed_side: 256,
        plain_side: 224,
        has_mips: false,
    }],
    shader: engine_shader,
    refusal,
    absorbs: true,
    takes_godot_probe: false,
};

/// The shader tries every plane at every hit.
const MOST_PLANES: usize = 256;

fn refusal(stone: &Stone) -> Option<&'static str> {
    let convex = stone.convex.as_ref();
    convex
        .is_none_or(|convex| convex.planes.len() > MOST_PLANES)
        .then_some(
            "tracing, which needs a convex stone of at most 256 facets, \
            so a matched cubemap shader stands in",
        )
}

fn engine_shader(diamond: &Diamond, stone: &Stone, scene: &Scene) -> Result<EngineShader> {
    let convex = stone.convex.as_ref().context("the stone is not convex")?;
    let (slot, environment) = scene
        .map(MapRole::Environment)
        .context("the scene has no environment")?;
    let bands = if diamond.traced.dispersion > 0.0 {
        spectrum::bands(0).to_vec()
    } else {
        vec![Vec3::ONE.extend(0.0)]
    };
    let plane_count = convex.planes.len();
    let band_count = bands.len();
    let mean = literals(environment.typical_radiance(&slot).to_array());
    let center = literals(stone.source_from_stone.translation.as_vec3().to_array());
    let radius = exported_radius(stone);
    let constants = format!(
        "fn plane_count() -> i32 {{ return {plane_count}; }}
        fn band_count() -> i32 {{ return {band_count}; }}
        fn environment_mean() -> vec3f {{ return vec3f({mean}); }}
        fn stone_from_mesh(on_mesh: vec3f) -> vec3f {{ return (on_mesh - vec3f({center})) / {radius:?}; }}\n"
    );
    let entry = shader!("diamond/engines/traced/entry");
    Ok(EngineShader {
        wgsl: constants + CONVEX_PLANES.text + GATHER_CONVEX.text + entry.text,
        snippets: templates!("diamond/engines/traced": "three.glsl", "godot.gdshader", "unity.hlsl"),
        tables: vec![
            Table {
                name: "plane",
                rows: convex.planes.clone(),
            },
            Table {
                name: "band",
                rows: bands,
            },
        ],
        ..EngineShader::default()
    })
}

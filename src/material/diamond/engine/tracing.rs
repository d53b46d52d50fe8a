//! The Quick and Traced modes in an engine. Both follow light through the stone's table of facets.

use anyhow::{Context, Result};

use super::{EngineMode, exported_radius};
use crate::{
    geometry::{Stone, facet_table::FacetTable},
    material::engine::{EngineShader, Grid, MapNeed, Table, literals, templates},
    optics::shaders::{CONVEX_PATH, ENGINE_SPACE, FACET_TABLE, GATHER_CONVEX},
    preset::{Diamond, MapRole},
    render::{shader_file::shader, spectrum},
    scene::Scene,
};

pub const QUICK: EngineMode = EngineMode {
    maps: &[MapNeed {
        role: MapRole::Environment,
        compressed_side: 256,
        plain_side: 192,
        has_mips: true,
        may_be_coarse: false,
        has_small_lamps: false,
    }],
    shader: |_, stone, _| Ok(with_table(stone, "")),
    refusal: |_| None,
    absorbs: true,
    takes_hidden_probe: false,
};

pub const TRACED: EngineMode = EngineMode {
    maps: &[MapNeed {
        role: MapRole::Environment,
        compressed_side: 256,
        plain_side: 224,
        has_mips: false,
        may_be_coarse: false,
        has_small_lamps: false,
    }],
    shader: traced_shader,
    refusal: |stone| {
        (!stone.is_convex).then_some(
            "tracing, which needs a convex stone, so a matched cubemap shader stands in; \
            Quick mode takes any stone",
        )
    },
    absorbs: true,
    takes_hidden_probe: false,
};

/// `entry` is whatever else the mode needs to define `stone_color`.
fn with_table(stone: &Stone, entry: &str) -> EngineShader {
    let table = FacetTable::new(stone);
    let on_mesh = stone.source_from_stone;
    let center = on_mesh.transform_point3(table.center.as_dvec3());
    let constants = format!(
        "fn table_heights() -> vec2f {{ return vec2f({heights}); }}
        fn table_half_size() -> vec3f {{ return vec3f({half_size}); }}
        fn center_on_mesh() -> vec3f {{ return vec3f({center}); }}
        fn radius_on_mesh() -> f32 {{ return {radius:?}; }}\n",
        heights = literals(table.heights.to_array()),
        half_size = literals(table.half_size.to_array()),
        center = literals(center.as_vec3().to_array()),
        radius = exported_radius(stone),
    );
    EngineShader {
        wgsl: constants + ENGINE_SPACE.text + entry,
        snippets: templates!("optics/engines": "three.glsl", "godot.gdshader", "unity.hlsl"),
        snippet_functions: &[
            "mesh_from_world(v: vec3f) -> vec3f",
            "wall_in_world(v: vec3f) -> vec3f",
        ],
        grids: vec![Grid {
            name: "facet_table",
            texels: table.to_image(),
        }],
        ..EngineShader::default()
    }
}

fn traced_shader(_: &Diamond, stone: &Stone, scene: &Scene) -> Result<EngineShader> {
    let (slot, environment) = scene
        .map(MapRole::Environment)
        .context("the scene has no environment")?;
    let mean = literals(environment.typical_radiance(&slot, None).to_array());
    let entry = [
        &format!("fn environment_mean() -> vec3f {{ return vec3f({mean}); }}\n"),
        FACET_TABLE.text,
        CONVEX_PATH.text,
        GATHER_CONVEX.text,
        shader!("diamond/engines/traced").text,
    ];
    Ok(EngineShader {
        tables: vec![Table {
            name: "spectrum",
            rows: spectrum::bands(0).to_vec(),
        }],
        ..with_table(stone, &entry.concat())
    })
}

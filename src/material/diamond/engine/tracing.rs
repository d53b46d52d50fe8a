//! The Quick and Traced modes in an engine. Both follow light through the stone's table of facets.

use anyhow::{Context, Result};

use super::{EngineMode, exported_radius};
use crate::{
    geometry::{Stone, facet_table::FacetTable},
    material::{
        engine::{EngineShader, Grid, MapNeed, Table, literals, templates},
        quick_engine::{engine_space, quick_shader},
    },
    optics::shaders::{CONVEX_PATH, FACET_TABLE, GATHER_CONVEX, GATHERED},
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
    shader: |diamond, stone, scene| {
        Ok(with_table(
            stone,
            quick_shader(diamond.substance(stone), scene),
        ))
    },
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

fn with_table(stone: &Stone, tracer: EngineShader) -> EngineShader {
    let table = FacetTable::new(stone);
    let on_mesh = stone.source_from_stone;
    let center = on_mesh.transform_point3(table.center.as_dvec3());
    let constants = format!(
        "fn table_heights() -> vec2f {{ return vec2f({heights}); }}
        fn table_half_size() -> vec3f {{ return vec3f({half_size}); }}
        fn table_center() -> vec3f {{ return vec3f({in_stone}); }}
        fn center_on_mesh() -> vec3f {{ return vec3f({center}); }}
        fn radius_on_mesh() -> f32 {{ return {radius:?}; }}\n",
        heights = literals(table.heights.to_array()),
        half_size = literals(table.half_size.to_array()),
        in_stone = literals(table.center.to_array()),
        center = literals(center.as_vec3().to_array()),
        radius = exported_radius(stone),
    );
    EngineShader {
        wgsl: constants + &tracer.wgsl,
        snippets: templates!("optics/engines": "three.glsl", "drawn.wgsl", "godot.gdshader", "unity.hlsl"),
        grids: vec![Grid {
            name: "facet_table",
            texels: table.to_image(),
        }],
        ..tracer
    }
}

fn traced_shader(_: &Diamond, stone: &Stone, scene: &Scene) -> Result<EngineShader> {
    let (slot, environment) = scene
        .map(MapRole::Environment)
        .context("the scene has no environment")?;
    let mean = literals(environment.typical_radiance(&slot, None).to_array());
    let entry = [
        &format!("fn environment_mean() -> vec3f {{ return vec3f({mean}); }}\n"),
        GATHERED.text,
        shader!("diamond/portable/traced").text,
        FACET_TABLE.text,
        CONVEX_PATH.text,
        GATHER_CONVEX.text,
        shader!("diamond/engines/traced").text,
    ];
    let mut tracer = engine_space();
    tracer.wgsl += &entry.concat();
    Ok(EngineShader {
        tables: vec![Table {
            name: "spectrum",
            rows: spectrum::bands(0).to_vec(),
        }],
        ..with_table(stone, tracer)
    })
}

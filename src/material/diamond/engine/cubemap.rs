//! The cubemap mode in an engine.

use anyhow::Result;

use super::EngineMode;
use crate::{
    geometry::Stone,
    material::engine::{Drawing, EngineShader, MapNeed, templates},
    preset::{Diamond, MapRole},
    render::{
        params::{ShaderParam, shader_params},
        shader_file::shader,
    },
    scene::Scene,
};

pub const ENGINE: EngineMode = EngineMode {
    // The first two fill the stone, so their edges show. The others only scale its reflection.
    maps: &[
        need(MapRole::Environment, 256, 128),
        need(MapRole::Refract, 256, 200),
        need(MapRole::EnvLight, 64, 48),
        need(MapRole::Dispersion, 64, 48),
    ],
    shader: engine_shader,
    refusal: |_| None,
    absorbs: false,
    takes_hidden_probe: true,
};

const PASS_COUNT: &[ShaderParam] = shader_params![Diamond: one_pass];

const fn need(role: MapRole, compressed_side: u32, plain_side: u32) -> MapNeed {
    MapNeed {
        role,
        compressed_side,
        plain_side,
        has_mips: false,
        may_be_coarse: true,
        has_small_lamps: matches!(role, MapRole::Environment),
    }
}

fn engine_shader(diamond: &Diamond, _: &Stone, _: &Scene) -> Result<EngineShader> {
    Ok(EngineShader {
        wgsl: shader!("diamond/engines/cubemap/entry").text.into(),
        snippets: templates!("diamond/engines/cubemap": "three.glsl", "drawn.wgsl", "godot.gdshader", "unity.hlsl"),
        drawing: Drawing {
            has_back_pass: !diamond.one_pass,
            suits_any_mesh: true,
            ..Drawing::default()
        },
        fixed: PASS_COUNT.iter().collect(),
        ..EngineShader::default()
    })
}

//! The cubemap mode in an engine.

use anyhow::Result;

use super::EngineMode;
use crate::{
    geometry::Stone,
    material::engine::{Drawing, EngineShader, MapNeed, MapSides, templates},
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
        need(
            MapRole::Environment,
            MapSides {
                unity: 256,
                godot: 384,
                three: 128,
            },
        ),
        need(
            MapRole::Refract,
            MapSides {
                unity: 256,
                godot: 256,
                three: 200,
            },
        ),
        need(MapRole::EnvLight, SMALL),
        need(MapRole::Dispersion, SMALL),
    ],
    shader: engine_shader,
    refusal: |_| None,
    absorbs: false,
    takes_godot_probe: true,
};

const PASS_COUNT: &[ShaderParam] = shader_params![Diamond: one_pass];

const SMALL: MapSides = MapSides {
    unity: 64,
    godot: 64,
    three: 48,
};

const fn need(role: MapRole, sides: MapSides) -> MapNeed {
    MapNeed {
        role,
        sides,
        has_mips: false,
        may_be_coarse: true,
    }
}

fn engine_shader(diamond: &Diamond, _: &Stone, _: &Scene) -> Result<EngineShader> {
    Ok(EngineShader {
        wgsl: shader!("diamond/engines/cubemap/entry").text.into(),
        snippets: templates!("diamond/engines/cubemap": "three.glsl", "godot.gdshader", "unity.hlsl"),
        drawing: Drawing {
            has_back_pass: !diamond.one_pass,
            suits_any_mesh: true,
            ..Drawing::default()
        },
        fixed: PASS_COUNT.iter().collect(),
        ..EngineShader::default()
    })
}

//! The Quick tracer in an engine, with only the effects that its stones use. A lone stone and a piece both have it.

use super::engine::{Drawing, EngineShader, literals};
use crate::{
    optics::{
        shaders::ENGINE_SPACE,
        substance::{Substance, effects_struct},
    },
    preset::{Diamond, Effects},
    render::{
        params::{ShaderParam, shader_params},
        shader_file::{joined, shader},
    },
    scene::Scene,
};

const OF_EFFECTS: &[ShaderParam] = shader_params![Diamond:
    effects.haze, effects.haze_forward, effects.frost, effects.glow, effects.glow_radius, effects.cracks,
    effects.crack_glow, effects.needles, effects.specks, effects.inclusion_color, effects.zoning, effects.zone_color,
    effects.zone_bands, effects.play_of_color, effects.play_size, effects.play_warmth, effects.sheen,
    effects.sheen_color, effects.sheen_patches, effects.star, effects.star_color, effects.star_bands, effects.opaque,
    effects.veins, effects.vein_color, effects.pearl, effects.overtone, effects.seed,
];

/// What any tracer in an engine starts from. It still needs its snippets, and what describes the stone's table.
pub fn engine_space() -> EngineShader {
    EngineShader {
        wgsl: ENGINE_SPACE.text.into(),
        snippet_functions: vec![
            "mesh_from_world(v: vec3f) -> vec3f",
            "wall_in_world(v: vec3f) -> vec3f",
        ],
        ..EngineShader::default()
    }
}

/// Each field that the effects read becomes a property.
pub fn quick_shader(substance: Substance, scene: &Scene) -> EngineShader {
    let variant = substance.quick();
    let mut shader = engine_space();
    shader.wgsl += &joined(&variant.files);
    if substance.is_plain() {
        return shader;
    }
    let used = substance.effects.fields();
    let is_used = |param: &&ShaderParam| {
        param
            .handle
            .path()
            .rsplit('.')
            .next()
            .is_some_and(|name| used.contains(&name))
    };
    // The seed is always a member, since a struct cannot be empty.
    let is_member = |name: &str| name == "seed" || used.contains(&name);
    let members = Effects::default()
        .numbers()
        .into_iter()
        .filter(|(name, _)| is_member(name));
    let value = |name: &str| {
        if used.contains(&name) {
            format!("p.effects_{name}")
        } else {
            "0.0".into()
        }
    };
    let values: Vec<_> = members.map(|(name, _)| value(&name)).collect();
    let key = scene.key_light(false);
    let [toward, power, even] =
        [key.toward, key.power, key.even].map(|vector| literals(vector.to_array()));
    shader.wgsl += &format!(
        "{declaration}{host}
        fn effects_in(p: QuickParams) -> Effects {{ return Effects({values}); }}
        fn saved_key_light() -> KeyLight {{ return KeyLight(vec3f({toward}), vec3f({power}), vec3f({even})); }}\n",
        declaration = effects_struct(is_member),
        host = shader!("optics/engines/substance").text,
        values = values.join(", "),
    );
    shader
        .snippet_functions
        .push("world_from_editor(v: vec3f) -> vec3f");
    let options = &scene.preset.engine;
    let mut switches = variant.switches;
    switches.extend(options.scene_light.then_some("USES_SCENE_LIGHT"));
    switches.extend(options.scene_probe.then_some("USES_SCENE_PROBE"));
    EngineShader {
        more_params: OF_EFFECTS.iter().filter(is_used).collect(),
        switches,
        drawing: Drawing {
            is_smooth: substance.has_smooth,
            ..Drawing::default()
        },
        ..shader
    }
}

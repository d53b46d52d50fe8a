//! The viewer's own shaders: its last pass, and a piece's tracer. They are the editor's files, translated.

use anyhow::Result;
use glam::Vec3;
use serde_json::json;

use crate::{
    export::engine::{
        templates::Templates,
        translate::{Language, translate},
    },
    material::engine::{PageTracer, literals},
    preset::{Background, Flare},
    render::{
        ground_of,
        program::{COMPOSE, FLARE, FRAME, GROUND_PLANE, RAY, SEQUENCE, TONE_MAPS},
        shader_file::{joined, shader},
        uniforms::Ground,
    },
    scene::Scene,
};

pub fn finish(scene: &Scene, templates: &Templates) -> Result<String> {
    let preset = &scene.preset;
    let Flare {
        strength,
        threshold,
        points,
        length,
        angle_deg,
        glow,
        stars,
    } = preset.flare;
    let (color, has_backdrop) = match preset.background {
        Background::Color(color) => (color, 0),
        Background::Environment => (Vec3::ZERO, 1),
    };
    let wgsl = joined(&[FLARE, TONE_MAPS, COMPOSE, shader!("engines/three/display")])
        + &format!(
            "fn saved_finish() -> Finish {{ return Finish(vec4f({color}, 1.0), {exposure:?}, {tone_map}u, {has_backdrop}u, 1u, 0u, 0u, 1u, 1u); }}
            fn saved_flare() -> Flare {{ return Flare(vec2u(), 0.0, {flare}, {stars}u); }}\n",
            color = literals(color.to_array()),
            exposure = preset.display.exposure_ev.exp2(),
            tone_map = preset.display.tone_map as u32,
            flare = literals([threshold, strength, points as f32, length, angle_deg.to_radians(), glow]),
        );
    let host = [
        "backdrop(d: vec3f) -> vec3f",
        "star_row(index: u32) -> vec4f",
    ];
    pass(scene, templates, "three/finish.glsl", &wgsl, &host)
}

pub fn tracer(scene: &Scene, templates: &Templates, tracer: &PageTracer) -> Result<String> {
    pass(scene, templates, "tracer.glsl", &tracer.wgsl, tracer.host)
}

fn pass(
    scene: &Scene,
    templates: &Templates,
    template: &str,
    wgsl: &str,
    host: &[&str],
) -> Result<String> {
    let ground = ground_of(scene);
    let Ground {
        radius,
        shadow_opacity,
        height,
        caustic_gain,
        gloss,
        roughness,
        is_catcher,
        falloff,
        ..
    } = ground;
    let [color, shadow_color, open_light] = [ground.color, ground.shadow_color, ground.open_light]
        .map(|color| literals(color.to_array()));
    let [center, axis] =
        [ground.shadow_center, ground.shadow_axis].map(|place| literals(place.to_array()));
    let stage = format!(
        "fn has_lit_ground() -> bool {{ return {is_lit}; }}
        fn saved_ground() -> Ground {{
            return Ground(vec3f({color}), {radius:?}, vec3f({shadow_color}), {shadow_opacity:?}, vec2f({center}), vec2f({axis}),
                {height:?}, {caustic_gain:?}, {gloss:?}, {roughness:?}, vec3f({open_light}), {is_catcher}u, {falloff:?});
        }}\n",
        is_lit = scene.preset.has_lit_ground(),
    );
    let source = joined(&[
        RAY,
        SEQUENCE,
        FRAME,
        GROUND_PLANE,
        shader!("engines/three/stage"),
    ]) + &stage
        + wgsl;
    let host = [
        host,
        &[
            "ground_map(uv: vec2f) -> vec4f",
            "shadow_darkness(uv: vec2f) -> f32",
        ],
    ]
    .concat();
    let core = translate(
        &source,
        &host.into_iter().map(String::from).collect::<Vec<_>>(),
        &[],
        Language::Glsl,
    )?;
    templates.fill(template, json!({ "pass_core": core }))
}

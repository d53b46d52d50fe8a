//! For three.js: fixed modules, and one of data.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    folder::Folder,
    kit::{Kit, stone_mesh},
    motion::{Motion, Rig},
    properties::{Look, numbers},
    templates::{self, fill},
    translate::{Language, translate},
};
use crate::{
    export::glb,
    preset::{Background, Preset, Projection},
    render::program::TONE_MAPS,
    scene::Scene,
};

/// The motion can be large, so it is written straight from its own type.
#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    common: Value,
    character: Option<CharacterData<'a>>,
}

#[derive(Serialize)]
struct CharacterData<'a> {
    #[serde(flatten)]
    rig: &'a Rig,
    motion: &'a Motion,
}

pub fn write(kit: &Kit, scene: &Scene, folder: &mut Folder) -> Result<()> {
    let Preset {
        name,
        notes,
        camera,
        display,
        background,
        ..
    } = &scene.preset;
    let (mesh_file, mut placement) = (format!("{}.glb", kit.stem), json!(kit.placement));
    if let Some((mesh, stone)) = stone_mesh(scene).zip(scene.stone.as_ref()) {
        folder.add(&mesh_file, glb::bare_mesh(&kit.stem, &mesh)?);
        let world_from_mesh =
            glam::DAffine3::from_quat(crate::material::diamond::world_from_stone(scene).as_dquat())
                * stone.source_from_stone.inverse();
        let (scale, turn, position) = world_from_mesh.to_scale_rotation_translation();
        placement = json!(
            [
                &position.to_array()[..],
                &turn.to_array(),
                &scale.to_array()
            ]
            .concat()
        );
    }
    let material = |look: &Look| {
        let uniforms: Map<_, _> = look
            .properties
            .iter()
            .map(|property| (property.name.clone(), json!(property.values)))
            .collect();
        json!({ "name": look.name, "uniforms": uniforms })
    };
    let curve = format!(
        "{}\nfn glisten_tone_map(light: vec3f) -> vec3f {{ return tone_mapped(light, {}u); }}",
        TONE_MAPS.text, display.tone_map as u32
    );
    let common = json!({
        "name": name,
        "notes": notes,
        "shading": kit.shading,
        "vertexShader": fill("three/vertex.glsl", kit, json!({}))?,
        "fragmentShader": fill("three/fragment.glsl", kit, json!({}))?,
        "toneMapping": fill("three/display.glsl", kit, json!({ "core": translate(&curve, &[], &[], Language::Glsl)? }))?,
        "materials": kit.looks.iter().map(material).collect::<Vec<_>>(),
        "maps": kit.maps,
        "images": kit.images,
        "mesh": mesh_file,
        "twoPasses": kit.two_passes,
        "sceneLight": kit.scene_light,
        "sceneProbe": kit.scene_probe,
        "placement": placement,
        "editor": {
            "eye": numbers(camera.eye.to_array()),
            "target": numbers(camera.target.to_array()),
            "fov": camera.fov_deg,
            "orthographic": camera.projection == Projection::Orthographic,
            "exposure": display.exposure_ev.exp2(),
            "background": if let Background::Color(color) = background { json!(numbers(color.to_array())) } else { Value::Null },
        },
    });
    let character = kit.character.as_ref().map(|rig| CharacterData {
        rig,
        motion: &rig.motion,
    });
    let data = serde_json::to_string(&Data { common, character })?;
    // With `<` escaped, the module can also be pasted into a page.
    folder.add(
        "data.js",
        format!("export default {};\n", data.replace('<', "\\u003c")),
    );
    for name in [
        "material.js",
        "character.js",
        "demo.js",
        "data.d.ts",
        "index.html",
    ] {
        folder.add(name, templates::text(&format!("three/{name}")));
    }
    Ok(())
}

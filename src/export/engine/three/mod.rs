//! For three.js: fixed modules, and one of data.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{
    contents::{ExportContents, TunedVariant},
    dialect::{Dialect, TextureDialect},
    folder::Folder,
    target::{Order, Target, Written},
    textures::{Texture, TextureKind},
    translate::{Language, translate},
};
use crate::{
    geometry::write::glb,
    job::Progress,
    material::engine::{Abilities, TextureStorage, numbers, templates},
    preset::{Background, Layout, Preset, Projection},
    render::program::TONE_MAPS,
};

const FIXED_FILES: [&str; 6] = [
    "material.js",
    "textures.js",
    "place.js",
    "demo.js",
    "data.d.ts",
    "index.html",
];

const DIALECT: Dialect = Dialect {
    language: Language::Glsl,
    templates: &[
        templates!("engines":
            "three/shader.glsl", "three/display.glsl", "three/material.js", "three/textures.js",
            "three/place.js", "three/demo.js", "three/data.d.ts", "three/index.html",
        ),
        templates!("engines/three": "steps.txt"),
        templates!("engines/three/mesh": "object.js", "three-usage.txt"),
    ],
    mesh_ending: ".glb",
    textures: TextureDialect {
        storage: TextureStorage::Plain,
        cube_layout: Layout::Vstrip,
        cube_turn_deg: 180.0,
        is_downloaded: true,
        counts_rows_from_bottom: true,
    },
    property_name: |name, _| name.into(),
    stored_values: |uniform| uniform.values.clone(),
    expression: |name, _| name.into(),
};

pub struct Three;

impl Target for Three {
    fn assurance(&self) -> &'static str {
        "For three.js r186 with WebGLRenderer, where it is tested against the editor's picture."
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            runs_shaders: true,
            texture_storage: DIALECT.textures.storage,
            shows_editor_view: true,
            hides_its_probe: false,
        }
    }

    fn write(&self, order: &Order, folder: &mut Folder, progress: &Progress) -> Result<Written> {
        let contents = ExportContents::new(order, &DIALECT, folder, progress)?;
        add_files(&contents, &order.scene.preset, folder)?;
        Ok(contents.into())
    }
}

fn add_files(contents: &ExportContents, preset: &Preset, folder: &mut Folder) -> Result<()> {
    let ExportContents {
        form, templates, ..
    } = contents;
    if let Some(mesh) = &form.mesh {
        folder.add(
            &contents.files["mesh"],
            glb::bare_mesh(&contents.stem, mesh)?,
        );
    }
    let (scale, turn, position) = form.world_from_mesh.to_scale_rotation_translation();
    let placement = [
        &position.to_array()[..],
        &turn.to_array(),
        &scale.to_array(),
    ]
    .concat();
    let of_kind = |kind| Texture::read_by_shader(&contents.textures, kind);
    let data = json!({
        "name": preset.name,
        "notes": preset.notes,
        "shader": templates.fill("three.glsl", json!({}))?,
        "toneMapping": templates.fill("three/display.glsl", json!({ "core": tone_map(preset)? }))?,
        "materials": contents.looks.iter().map(material).collect::<Vec<_>>(),
        "maps": of_kind(TextureKind::Map),
        "images": of_kind(TextureKind::Image),
        "grids": of_kind(TextureKind::Grid),
        "files": contents.files,
        "drawing": form.shader.drawing,
        "sceneLight": preset.engine.scene_light,
        "sceneProbe": preset.engine.scene_probe,
        "placement": placement,
        "own": form.own,
        "editor": editor_view(preset),
    });
    // With `<` escaped, the module can also be pasted into a page.
    let data = data.to_string().replace('<', "\\u003c");
    folder.add("data.js", format!("export default {data};\n"));
    folder.add("object.js", templates.text("object.js"));
    for name in FIXED_FILES {
        folder.add(name, templates.text(&format!("three/{name}")));
    }
    contents.add_companions(folder, &json!({}))
}

fn material(look: &TunedVariant) -> Value {
    let properties = look.properties.iter();
    let uniforms: Map<_, _> = properties
        .map(|property| (property.name.clone(), json!(property.values)))
        .collect();
    json!({ "name": look.name, "uniforms": uniforms })
}

/// GLSL that defines `glisten_tone_map`.
fn tone_map(preset: &Preset) -> Result<String> {
    let curves = TONE_MAPS.text;
    let chosen = preset.display.tone_map as u32;
    let source = format!(
        "{curves}\nfn glisten_tone_map(light: vec3f) -> vec3f {{ return tone_mapped(light, {chosen}u); }}"
    );
    translate(&source, &[], &[], Language::Glsl)
}

fn editor_view(preset: &Preset) -> Value {
    let camera = &preset.camera;
    let background = match preset.background {
        Background::Color(color) => Some(numbers(color.to_array())),
        _ => None,
    };
    json!({
        "eye": numbers(camera.eye.to_array()),
        "target": numbers(camera.target.to_array()),
        "fov": camera.fov_deg,
        "orthographic": camera.projection == Projection::Orthographic,
        "exposure": preset.display.exposure_ev.exp2(),
        "background": background,
    })
}

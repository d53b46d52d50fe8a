//! For the web: a viewer and materials for three.js, as fixed modules and a few of data.

mod nodes;
mod passes;
mod viewer;

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Map, Value, json};

use self::viewer::Viewer;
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
    material::engine::{Abilities, Template, TextureStorage, templates},
    preset::{Layout, Preset, Projection},
    render::program::TONE_MAPS,
};

/// These are copied as they stand.
const FIXED_FILES: &[Template] = templates!("engines/three":
    "material.js", "nodes.js", "react.js", "textures.js", "uniforms.js", "place.js", "subject.js", "data.d.ts",
    "viewer.js", "element.js", "look.js", "orbit.js", "stage.js", "settling.js", "passes.js", "flare.js",
);
const TYPE_FILES: &[Template] =
    templates!("engines/three/types": "material.d.ts", "nodes.d.ts", "react.d.ts", "viewer.d.ts");

const DIALECT: Dialect = Dialect {
    language: Some(Language::Glsl),
    templates: &[
        templates!("engines":
            "three/shader.glsl", "three/display.glsl", "three/pass.glsl", "three/finish.glsl", "three/node-textures.txt",
        ),
        templates!("engines/three": "steps.txt", "index.html"),
        templates!("engines/three/mesh": "object.js", "three-usage.txt"),
    ],
    mesh_ending: ".glb",
    textures: TextureDialect {
        storage: TextureStorage::Plain,
        cube_layout: Layout::Vstrip,
        cube_turn_deg: 180.0,
        is_downloaded: true,
        counts_rows_from_bottom: true,
        is_ready_made: false,
    },
    property_name: |name, _| name.into(),
    stored_values: |uniform| uniform.values.clone(),
    expression: |name, _| name.into(),
};

pub struct Three;

impl Target for Three {
    fn assurance(&self) -> &'static str {
        "A viewer in one tag, and materials for three.js from r180 on. They are tested in Chromium against the editor's picture."
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            runs_shaders: true,
            texture_storage: DIALECT.textures.storage,
            shows_editor_view: true,
            hides_its_probe: false,
            reads_gltf: true,
        }
    }

    fn snippet(&self, preset: &Preset, folder: &str) -> Option<String> {
        Some(viewer::snippet(preset, folder))
    }

    fn write(&self, order: &Order, folder: &mut Folder, progress: &Progress) -> Result<Written> {
        let mut contents = ExportContents::new(order, &DIALECT, folder, &progress.span(0.0, 0.4))?;
        let viewer = Viewer::new(
            order.exporter,
            &order.scene.preset,
            &progress.span(0.4, 0.5),
        )?;
        let [poster, ground] = viewer.pictures(
            &mut order.exporter.new_renderer()?,
            &progress.span(0.5, 1.0),
        )?;
        let ground_file = folder.asset_name(&contents.stem, "_ground.exr");
        folder.add(POSTER, poster);
        folder.add(&ground_file, ground);
        contents.files.insert("ground", ground_file);
        add_files(&contents, &viewer, folder)?;
        Ok(contents.into())
    }
}

const POSTER: &str = "poster.webp";

/// JSON as JavaScript. With `<` escaped, it can also be pasted into a page.
fn literal(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// Visitors download a shader's text, and nobody reads it there.
fn unindented(shader: &str) -> String {
    let lines = shader
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Bundlers take a file along only where its name is written out in this very form.
fn address(file: &str) -> String {
    format!(
        "new URL({}, import.meta.url).href",
        literal(&format!("./{file}").into())
    )
}

fn add_files(contents: &ExportContents, viewer: &Viewer, folder: &mut Folder) -> Result<()> {
    let preset = &viewer.scene.preset;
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
        "shader": unindented(&templates.fill("three.glsl", json!({}))?),
        "toneMapping": templates.fill("three/display.glsl", json!({ "core": translate(&tone_map(preset), &[], &[], Language::Glsl)? }))?,
        "finish": unindented(&passes::finish(&viewer.scene, templates)?),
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
        "editor": {
            "orthographic": preset.camera.projection == Projection::Orthographic,
            "exposure": preset.display.exposure_ev.exp2(),
            "width": viewer.width,
            "flareThreshold": (preset.flare.strength > 0.0).then_some(preset.flare.threshold),
        },
    });
    let of_textures = contents.textures.iter().flat_map(|texture| &texture.files);
    let fetched: BTreeSet<_> = contents
        .files
        .values()
        .chain(of_textures)
        .filter(|file| !file.ends_with(".js"))
        .collect();
    let addresses: String = fetched
        .iter()
        .map(|file| format!("  {}: {},\n", literal(&json!(file)), address(file)))
        .collect();
    folder.add(
        "data.js",
        format!(
            "export default {};\nexport const addresses = {{\n{addresses}}};\n",
            literal(&data)
        ),
    );
    folder.add(
        "about.js",
        format!(
            "export default {{ ...{}, poster: {} }};\n",
            literal(&viewer.about()?),
            address(POSTER)
        ),
    );
    folder.add(
        "nodes-data.js",
        format!(
            "export default {};\n",
            literal(&nodes::data(contents, &tone_map(preset))?)
        ),
    );
    if let Some(tracer) = &form.tracer {
        let mut data = tracer.data.clone();
        data["shader"] = unindented(&passes::tracer(&viewer.scene, templates, tracer)?).into();
        folder.add(
            "tracer-data.js",
            format!("export default {};\n", literal(&data)),
        );
    }

    let page = json!({ "title": preset.name, "import_map": json!({ "imports": viewer::imports() }).to_string() });
    folder.add("index.html", templates.fill("index.html", page)?);
    folder.add("object.js", templates.text("object.js"));
    for (name, text) in [FIXED_FILES, TYPE_FILES].concat() {
        folder.add(name, text);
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

/// WGSL that defines `glisten_tone_map`.
fn tone_map(preset: &Preset) -> String {
    let curves = TONE_MAPS.text;
    let chosen = preset.display.tone_map as u32;
    format!(
        "{curves}\nfn glisten_tone_map(light: vec3f) -> vec3f {{ return tone_mapped(light, {chosen}u); }}"
    )
}

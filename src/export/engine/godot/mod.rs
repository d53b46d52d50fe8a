//! For Godot 4. Its files name each other by relative paths, so the folder can lie anywhere in a
//! project.

use anyhow::Result;
use serde_json::json;

use super::{
    contents::ExportContents,
    dialect::{Dialect, TextureDialect},
    folder::Folder,
    target::{Order, Target, Written},
    translate::Language,
};
use crate::{
    job::Progress,
    material::engine::{Abilities, TextureStorage, templates, unbounded_srgb},
    preset::{Layout, Preset},
    render::params::Uniform,
};

const DIALECT: Dialect = Dialect {
    language: Some(Language::Glsl),
    templates: &[
        templates!("engines":
            "godot/shader.gdshader", "godot/material.tres", "godot/texture.import", "godot/mesh.import",
            "godot/scene_light.gd", "godot/two_passes.gd", "godot/setting.import", "godot/assembly.tscn",
        ),
        templates!("engines/godot": "steps.txt"),
        templates!("engines/godot/mesh": "godot.tscn", "godot-usage.txt"),
    ],
    mesh_ending: ".obj",
    textures: TextureDialect {
        storage: TextureStorage::Compressed,
        cube_layout: Layout::Hstrip,
        cube_turn_deg: 0.0,
        is_downloaded: false,
        counts_rows_from_bottom: false,
        is_ready_made: false,
    },
    property_name: |name, _| name.into(),
    stored_values,
    expression,
};

/// Godot keeps colours in sRGB.
fn stored_values(uniform: &Uniform) -> Vec<f32> {
    if uniform.meta.is_color {
        uniform.values.iter().copied().map(unbounded_srgb).collect()
    } else {
        uniform.values.clone()
    }
}

fn expression(name: &str, uniform: &Uniform) -> String {
    if uniform.meta.is_color {
        format!("linear_color({name})")
    } else {
        name.into()
    }
}

pub struct Godot;

impl Target for Godot {
    fn assurance(&self) -> &'static str {
        "For Godot 4.4 or later. It is tested against the editor's picture in 4.6, with all three renderers."
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            runs_shaders: true,
            texture_storage: DIALECT.textures.storage,
            shows_editor_view: false,
            hides_its_probe: true,
            reads_gltf: true,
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
        stem,
        form,
        templates,
        ..
    } = contents;
    let passes: &[_] = if form.shader.drawing.has_back_pass {
        folder.add("two_passes.gd", templates.text("godot/two_passes.gd"));
        &[("back", "_back"), ("front", "_front")]
    } else {
        &[("only", "")]
    };
    let mut shaders = Vec::new();
    for (pass, suffix) in passes {
        let name = format!("{stem}{suffix}.gdshader");
        folder.add(
            &name,
            templates.fill("godot.gdshader", json!({ "pass": pass }))?,
        );
        shaders.push(name);
    }
    for look in &contents.looks {
        let own = json!({ "look": look, "shaders": shaders });
        let material = templates.fill("godot/material.tres", own)?;
        folder.add(format!("{}.tres", look.stem), material);
    }
    for texture in &contents.textures {
        let settings = templates.fill("godot/texture.import", json!({ "texture": texture }))?;
        folder.add(format!("{}.import", texture.files[0]), settings);
    }
    let mut meshes: Vec<_> = form
        .mesh
        .iter()
        .map(|mesh| (&contents.files["mesh"], mesh))
        .collect();
    if let Some((assembly, files)) = form.assembly.as_ref().zip(contents.assembly.as_ref()) {
        meshes.extend(files.shapes.iter().zip(&assembly.shapes));
        if let Some((name, glb)) = files.setting.as_ref().zip(assembly.setting_glb.as_ref()) {
            folder.add(name, glb.clone());
            folder.add(
                format!("{name}.import"),
                templates.text("godot/setting.import"),
            );
        }
    }
    for (name, mesh) in meshes {
        folder.add(name, mesh.to_obj(stem));
        folder.add(
            format!("{name}.import"),
            templates.text("godot/mesh.import"),
        );
    }
    if preset.engine.scene_light {
        folder.add("scene_light.gd", templates.text("godot/scene_light.gd"));
    }
    let scene = if form.assembly.is_some() {
        "godot/assembly.tscn"
    } else {
        "godot.tscn"
    };
    folder.add(format!("{stem}.tscn"), templates.fill(scene, json!({}))?);
    contents.add_companions(folder, &json!({}))
}

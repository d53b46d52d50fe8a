//! For Godot 4. Its files name each other by relative paths, so the folder can lie anywhere in a
//! project.

use anyhow::Result;
use serde_json::json;

use super::{contents::ExportContents, folder::Folder};
use crate::preset::Preset;

pub fn write(contents: &ExportContents, preset: &Preset, folder: &mut Folder) -> Result<()> {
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
    if let Some(mesh) = &form.mesh {
        let name = &contents.files["mesh"];
        folder.add(name, mesh.to_obj(stem));
        folder.add(
            format!("{name}.import"),
            templates.text("godot/mesh.import"),
        );
    }
    if preset.engine.scene_light {
        folder.add("scene_light.gd", templates.text("godot/scene_light.gd"));
    }
    folder.add(
        format!("{stem}.tscn"),
        templates.fill("godot.tscn", json!({}))?,
    );
    contents.add_companions(folder, &json!({}))
}

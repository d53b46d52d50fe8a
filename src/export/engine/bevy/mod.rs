//! For Bevy: a Rust module that holds its own shader, meshes and maps, so that it can lie anywhere in a crate.

use anyhow::Result;
use serde_json::json;

use super::{
    contents::ExportContents,
    dialect::{Dialect, TextureDialect},
    folder::Folder,
    target::{Order, Target, Written},
};
use crate::{
    geometry::write::Mesh,
    job::Progress,
    material::engine::{Abilities, TextureStorage, templates},
    preset::Layout,
};

const DIALECT: Dialect = Dialect {
    language: None,
    templates: &[
        templates!("engines": "bevy/module.rs", "bevy/material.rs", "bevy/shader.wgsl", "mesh_point.wgsl"),
        templates!("engines/bevy": "steps.txt"),
        templates!("engines/bevy/mesh": "bevy.rs", "bevy.wgsl", "bevy-usage.txt"),
    ],
    mesh_ending: ".bin",
    textures: TextureDialect {
        storage: TextureStorage::Compressed,
        cube_layout: Layout::Faces,
        cube_turn_deg: 0.0,
        is_downloaded: false,
        counts_rows_from_bottom: false,
        is_ready_made: true,
    },
    property_name: |name, _| name.into(),
    stored_values: |uniform| uniform.values.clone(),
    expression: |name, _| format!("properties.{name}"),
};

pub struct Bevy;

impl Target for Bevy {
    fn assurance(&self) -> &'static str {
        "For Bevy 0.19, where stones and characters are tested against the editor's picture."
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            runs_shaders: true,
            texture_storage: DIALECT.textures.storage,
            shows_editor_view: false,
            hides_its_probe: false,
            reads_gltf: true,
        }
    }

    fn write(&self, order: &Order, folder: &mut Folder, progress: &Progress) -> Result<Written> {
        let contents = ExportContents::new(order, &DIALECT, folder, progress)?;
        let ExportContents {
            stem,
            form,
            templates,
            ..
        } = &contents;
        if let Some(mesh) = &form.mesh {
            folder.add(&contents.files["mesh"], corners(mesh));
        }
        let shader = templates.fill("bevy.wgsl", json!({}))?;
        // Bevy finds embedded assets by these, so two exports may share them only if they hold the same.
        let mut own = json!({ "looks": contents.looks, "shader_file": format!("{stem}.wgsl"), "shader_id": id_of(shader.as_bytes()) });
        if let Some((assembly, files)) = form.assembly.as_ref().zip(contents.assembly.as_ref()) {
            for (name, mesh) in files.shapes.iter().zip(&assembly.shapes) {
                folder.add(name, corners(mesh));
            }
            if let Some((name, glb)) = files.setting.as_ref().zip(assembly.setting_glb.as_ref()) {
                own["setting_id"] = id_of(glb).into();
                folder.add(name, glb.clone());
            }
        }
        folder.add(format!("{stem}.wgsl"), shader);
        let module = folder.free_name("mod.rs", format!("{}.rs", stem.replace('-', "_")));
        folder.add(module, templates.fill("bevy.rs", own)?);
        contents.add_companions(folder, &json!({}))?;
        Ok(contents.into())
    }
}

/// The position and normal of each triangle's three corners, as little-endian floats.
fn corners(mesh: &Mesh) -> Vec<u8> {
    let vertices = mesh
        .triangles
        .as_flattened()
        .iter()
        .map(|vertex| *vertex as usize);
    let vectors = vertices.flat_map(|vertex| [mesh.positions[vertex], mesh.normals[vertex]]);
    vectors
        .flat_map(|vector| vector.to_array())
        .flat_map(f32::to_le_bytes)
        .collect()
}

/// A UUID that starts with "glisten" in ASCII, and goes on with the length and the checksum of the contents.
fn id_of(contents: &[u8]) -> String {
    format!(
        "676c697374656e00{:08x}{:08x}",
        contents.len(),
        crc32fast::hash(contents)
    )
}

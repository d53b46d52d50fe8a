//! For Unity. Its files name each other by the GUID in each one's `.meta`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    contents::ExportContents,
    dialect::{Dialect, TextureDialect},
    folder::Folder,
    properties::{TO_LIGHT, label_of},
    target::{Order, Target, Written},
    translate::Language,
};
use crate::{
    files,
    geometry::write::Mesh,
    job::Progress,
    material::engine::{Abilities, TextureStorage, numbers, templates, unbounded_srgb},
    preset::Layout,
    render::params::Uniform,
};

const DIALECT: Dialect = Dialect {
    language: Some(Language::Hlsl),
    templates: &[
        templates!("engines":
            "unity/shader.shader", "unity/body.hlsl", "unity/material.mat", "unity/asset.meta",
            "unity/objects.prefab", "unity/assembly.prefab", "unity/standard.mat",
        ),
        templates!("engines/unity": "steps.txt"),
        templates!("engines/unity/mesh": "unity.prefab", "unity-usage.txt"),
    ],
    mesh_ending: ".obj",
    textures: TextureDialect {
        storage: TextureStorage::Compressed,
        cube_layout: Layout::Hcross,
        cube_turn_deg: 0.0,
        is_downloaded: false,
        counts_rows_from_bottom: true,
        is_ready_made: false,
    },
    property_name: |name, known| known.map_or_else(|| property_name_of(name), String::from),
    stored_values,
    expression: |name, uniform| format!("{name}{}", ["", ".xy", ".xyz"][uniform.values.len() - 1]),
};

/// `matcap_bias` gives `_MatcapBias`.
fn property_name_of(name: &str) -> String {
    let words: String = name.split('_').map(label_of).collect();
    format!("_{words}")
}

/// Unity keeps colours in sRGB, and has only vectors of four, in a space whose Z is mirrored.
fn stored_values(uniform: &Uniform) -> Vec<f32> {
    let is_color = uniform.meta.is_color;
    let stored = |value: &f32| match *value {
        value if !is_color => value,
        // Above 1, Unity decodes a colour by a plain power.
        value if value > 1.0 => value.powf(1.0 / 2.2),
        value => unbounded_srgb(value),
    };
    let mut values: Vec<_> = uniform.values.iter().map(stored).collect();
    if values.len() > 1 {
        values.resize(4, f32::from(is_color));
        if uniform.name == TO_LIGHT {
            values[2] = -values[2];
        }
    }
    values
}

pub struct Unity;

impl Target for Unity {
    fn assurance(&self) -> &'static str {
        "For Unity 2021.3 or later. The shaders have been compiled, but not run in Unity."
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            runs_shaders: true,
            texture_storage: DIALECT.textures.storage,
            shows_editor_view: false,
            hides_its_probe: false,
            reads_gltf: false,
        }
    }

    fn write(&self, order: &Order, folder: &mut Folder, progress: &Progress) -> Result<Written> {
        let contents = ExportContents::new(order, &DIALECT, folder, progress)?;
        add_files(&contents, folder)?;
        Ok(contents.into())
    }
}

struct Assets<'a> {
    contents: &'a ExportContents,
    folder: &'a mut Folder,
}

impl Assets<'_> {
    /// Adds a file's `.meta`, and returns its GUID: the one that it has already, so that scenes
    /// keep their references.
    fn register(&mut self, name: &str) -> Result<String> {
        let meta = format!("{name}.meta");
        let old = self.folder.present_text(&meta).unwrap_or_default();
        let old_guid = old
            .lines()
            .find_map(|line| u128::from_str_radix(line.strip_prefix("guid:")?.trim(), 16).ok());
        let guid = format!("{:032x}", old_guid.unwrap_or_else(|| fastrand::u128(..)));
        let mut textures = self.contents.textures.iter();
        let own = json!({
            "guid": guid,
            "extension": files::extension(name.as_ref()),
            "texture": textures.find(|texture| texture.files[0] == name),
        });
        let settings = self.contents.templates.fill("unity/asset.meta", own)?;
        self.folder.add(meta, settings);
        Ok(guid)
    }

    /// Unity names a mesh after its group, and the `.meta` gives that name the prefab's file ID.
    fn add_obj(&mut self, name: &str, mesh: &Mesh) {
        let stem = &self.contents.stem;
        self.folder.add(
            name,
            mesh.to_obj(stem)
                .replacen("\nf ", &format!("\ng {stem}\nf "), 1),
        );
    }

    /// Adds a mesh and its `.meta`, and returns its GUID.
    fn add_mesh(&mut self, name: &str, mesh: &Mesh) -> Result<String> {
        self.add_obj(name, mesh);
        self.register(name)
    }

    /// Adds a file and its `.meta`, and returns its GUID.
    fn fill(&mut self, name: &str, template: &str, own: Value) -> Result<String> {
        let text = self.contents.templates.fill(template, own)?;
        self.folder.add(name, text);
        self.register(name)
    }
}

fn add_files(contents: &ExportContents, folder: &mut Folder) -> Result<()> {
    let stem = &contents.stem;
    let mut assets = Assets { contents, folder };
    let mut guids = BTreeMap::new();
    for (key, name) in &contents.files {
        guids.insert(*key, assets.register(name)?);
    }
    contents.add_companions(assets.folder, &json!({ "guids": guids }))?;
    if let Some(mesh) = &contents.form.mesh {
        assets.add_obj(&contents.files["mesh"], mesh);
    }
    let (mut shape_guids, mut setting) = (Vec::new(), Vec::new());
    if let Some((assembly, files)) = contents
        .form
        .assembly
        .as_ref()
        .zip(contents.assembly.as_ref())
    {
        for (name, mesh) in files.shapes.iter().zip(&assembly.shapes) {
            shape_guids.push(assets.add_mesh(name, mesh)?);
        }
        for (part, number) in assembly.setting.iter().zip(1..) {
            let name = format!("{stem}_setting_{number}");
            setting.push((
                assets.add_mesh(&format!("{name}.obj"), &part.mesh)?,
                name,
                part,
            ));
        }
    }
    assets.fill(&format!("{stem}.hlsl"), "unity.hlsl", json!({}))?;
    for (pipeline, urp) in [("URP", true), ("BuiltIn", false)] {
        let name = format!("{pipeline}/{stem}.shader");
        let shader = assets.fill(&name, "unity/shader.shader", json!({ "urp": urp }))?;
        let mut materials = Vec::new();
        for look in &contents.looks {
            let name = format!("{pipeline}/{}.mat", look.stem);
            let own = json!({ "look": look, "shader_guid": shader, "guids": guids });
            materials.push(assets.fill(&name, "unity/material.mat", own)?);
        }
        let mut parts = Vec::new();
        for (mesh, name, part) in &setting {
            let [metallic, smoothness] =
                [part.metallic, 1.0 - part.roughness].map(|share| numbers([share])[0]);
            let color = numbers(part.color.to_array().map(unbounded_srgb));
            let own = json!({ "name": name, "urp": urp, "color": color, "metallic": metallic, "smoothness": smoothness });
            let material =
                assets.fill(&format!("{pipeline}/{name}.mat"), "unity/standard.mat", own)?;
            parts.push(json!({ "mesh": mesh, "material": material }));
        }
        let own = json!({ "guids": guids, "material_guids": materials, "shape_guids": shape_guids, "setting": parts });
        let prefab = if contents.assembly.is_some() {
            "unity/assembly.prefab"
        } else {
            "unity.prefab"
        };
        assets.fill(&format!("{pipeline}/{stem}.prefab"), prefab, own)?;
    }
    Ok(())
}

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
    job::Progress,
    material::engine::{Abilities, TextureStorage, templates, unbounded_srgb},
    preset::Layout,
    render::params::Uniform,
};

const DIALECT: Dialect = Dialect {
    language: Language::Hlsl,
    templates: &[
        templates!("engines":
            "unity/shader.shader", "unity/body.hlsl", "unity/material.mat", "unity/asset.meta",
            "unity/objects.prefab",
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
        // Unity names a mesh after its group, and the `.meta` gives that name the prefab's file ID.
        let grouped = mesh
            .to_obj(stem)
            .replacen("\nf ", &format!("\ng {stem}\nf "), 1);
        assets.folder.add(&contents.files["mesh"], grouped);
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
        let own = json!({ "guids": guids, "material_guid": materials[0] });
        assets.fill(&format!("{pipeline}/{stem}.prefab"), "unity.prefab", own)?;
    }
    Ok(())
}

//! For Unity. Its files name each other by the GUID in each one's `.meta`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::{contents::ExportContents, folder::Folder};
use crate::files;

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

pub fn write(contents: &ExportContents, folder: &mut Folder) -> Result<()> {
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

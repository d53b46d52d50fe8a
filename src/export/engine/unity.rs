//! For Unity. Its files name each other by the GUID in each one's `.meta`.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    folder::Folder,
    kit::{Kit, Texture, srgb_numbers, stone_mesh},
    templates::fill,
};
use crate::{files, scene::Scene};

struct Assets<'a> {
    folder: &'a mut Folder,
    kit: &'a Kit,
}

impl Assets<'_> {
    /// Adds a file's `.meta`, and returns its GUID: the one it already has, so that scenes keep their references.
    fn register(&mut self, name: &str, settings: Value) -> Result<String> {
        let meta = format!("{name}.meta");
        let old = std::fs::read_to_string(self.folder.path.join(&meta)).unwrap_or_default();
        let old = old
            .lines()
            .find_map(|line| u128::from_str_radix(line.strip_prefix("guid:")?.trim(), 16).ok());
        let (guid, extension) = (
            format!("{:032x}", old.unwrap_or_else(|| fastrand::u128(..))),
            files::extension(name.as_ref()),
        );
        self.folder.add(
            meta,
            fill(
                "unity/asset.meta",
                self.kit,
                json!({ "guid": guid, "extension": extension, "settings": settings }),
            )?,
        );
        Ok(guid)
    }

    fn add(&mut self, name: &str, contents: String) -> Result<String> {
        self.folder.add(name, contents);
        self.register(name, json!({}))
    }

    fn fill(&mut self, name: &str, template: &str, own: Value) -> Result<String> {
        self.add(name, fill(template, self.kit, own)?)
    }

    /// As a material refers to it.
    fn texture(&mut self, texture: &Texture, is_cube: bool) -> Result<Value> {
        let is_srgb = texture.is_8bit && !texture.is_data;
        let guid = self.register(
            &texture.files[0],
            json!({ "texture": texture, "is_cube": is_cube, "is_srgb": is_srgb }),
        )?;
        Ok(json!({ "name": texture.unity_name, "guid": guid, "is_cube": is_cube }))
    }
}

pub fn write(kit: &Kit, scene: &Scene, folder: &mut Folder) -> Result<()> {
    let (mut assets, stem) = (Assets { folder, kit }, &kit.stem);
    let all = kit
        .maps
        .iter()
        .map(|map| (map, true))
        .chain(kit.images.iter().map(|image| (image, false)));
    let mut textures = all
        .map(|(texture, is_cube)| assets.texture(texture, is_cube))
        .collect::<Result<Vec<_>>>()?;
    assets.fill(&format!("{stem}.hlsl"), "unity/body.hlsl", json!({}))?;
    if let Some(mesh) = stone_mesh(scene) {
        assets.add(&format!("{stem}.obj"), mesh.to_obj(stem))?;
    }
    let mut prefab_parts = None;
    if let Some(rig) = &kit.character {
        let shader = assets.fill(
            &format!("{stem}_shadow.shader"),
            "unity/shadow.shader",
            json!({}),
        )?;
        let opacity = rig.rest.shadow_opacity();
        let values = [
            (
                "_Color",
                [srgb_numbers(scene.preset.shadow.color), vec![1.0]].concat(),
            ),
            ("_Opacity", vec![opacity]),
        ];
        let name = format!("{stem}_shadow");
        let decal = json!({ "name": name, "shader": shader, "values": values, "textures": textures.split_off(3) });
        let namespace = format!(
            "Character_{}",
            stem.replace(|c: char| !c.is_alphabetic() && !c.is_ascii_digit(), "_")
        );
        // Unity wants a script's file named after its class, so a second one needs a folder.
        let script = assets
            .folder
            .free_name("CharacterPlayer.cs", format!("{stem}/CharacterPlayer.cs"));
        let motion = assets
            .folder
            .free_name("motion.json", format!("{stem}_motion.json"));
        prefab_parts = Some(json!({
            "shadow": assets.fill(&format!("{name}.mat"), "unity/material.mat", decal)?,
            "script": assets.fill(&script, "unity/CharacterPlayer.cs", json!({ "namespace": namespace }))?,
            "motion": assets.add(&motion, serde_json::to_string(&rig.motion)?)?,
        }));
    }
    let switches = [
        ("_UseSceneLight", kit.scene_light),
        ("_UseSceneProbe", kit.scene_probe),
    ];
    let switches = switches[..if kit.maps.is_empty() { 1 } else { 2 }]
        .iter()
        .map(|(name, is_on)| (*name, vec![f64::from(*is_on)]));
    for (pipeline, urp) in [("URP", true), ("BuiltIn", false)] {
        let shader = assets.fill(
            &format!("{pipeline}/{stem}.shader"),
            "unity/shader.shader",
            json!({ "urp": urp }),
        )?;
        let mut materials = Vec::new();
        for look in &kit.looks {
            let values = look
                .properties
                .iter()
                .map(|property| (property.unity_name.as_str(), property.unity.clone()));
            let own = json!({ "name": look.stem, "shader": shader, "textures": textures, "values": values.chain(switches.clone()).collect::<Vec<_>>() });
            materials.push(assets.fill(
                &format!("{pipeline}/{}.mat", look.stem),
                "unity/material.mat",
                own,
            )?);
        }
        if let Some(guids) = &prefab_parts {
            assets.fill(
                &format!("{pipeline}/{stem}.prefab"),
                "unity/character.prefab",
                json!({ "guids": guids, "material": materials[0] }),
            )?;
        }
    }
    Ok(())
}

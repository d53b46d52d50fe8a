//! For Godot 4. Its files name each other by relative paths, so the folder can lie anywhere in a project.

use anyhow::Result;
use glam::Affine3A;
use serde_json::json;

use super::{
    folder::Folder,
    kit::{Kit, srgb_numbers, stone_mesh},
    properties::numbers,
    templates::{self, fill},
};
use crate::scene::Scene;

pub fn write(kit: &Kit, scene: &Scene, folder: &mut Folder) -> Result<()> {
    let (stem, passes) = (
        &kit.stem,
        if kit.two_passes {
            &["back", "front"][..]
        } else {
            &["only"]
        },
    );
    let shaders: Vec<_> = passes
        .iter()
        .map(|pass| format!("{stem}_{pass}.gdshader").replace("_only.", "."))
        .collect();
    for (file, pass) in shaders.iter().zip(passes) {
        folder.add(
            file,
            fill("godot/shader.gdshader", kit, json!({ "pass": pass }))?,
        );
    }
    for material in &kit.looks {
        folder.add(
            format!("{}.tres", material.stem),
            fill(
                "godot/material.tres",
                kit,
                json!({ "material": material, "shaders": shaders }),
            )?,
        );
    }
    for (texture, is_cube) in kit
        .maps
        .iter()
        .map(|map| (map, true))
        .chain(kit.images.iter().map(|image| (image, false)))
    {
        folder.add(
            format!("{}.import", texture.files[0]),
            fill("godot/texture.import", kit, json!({ "is_cube": is_cube }))?,
        );
    }
    if let Some(mesh) = stone_mesh(scene) {
        folder.add(format!("{stem}.obj"), mesh.to_obj(stem));
    }
    let motion_file = folder.free_name("motion.json", format!("{stem}_motion.json"));
    if let Some(rig) = &kit.character {
        folder.add(&motion_file, serde_json::to_vec(&rig.motion)?);
        folder.add("character.gd", templates::text("godot/character.gd"));
    }
    if kit.scene_light {
        folder.add("scene_light.gd", templates::text("godot/scene_light.gd"));
    }
    let stance = scene.preset.character().map_or(
        Affine3A::from_quat(crate::material::diamond::world_from_stone(scene)),
        |character| character.body.matrix(),
    );
    // A Transform3D is written row by row, and then its origin.
    let stance = numbers(
        stance
            .matrix3
            .transpose()
            .to_cols_array()
            .into_iter()
            .chain(stance.translation.to_array()),
    );
    let shadow_srgb = srgb_numbers(scene.preset.shadow.color);
    folder.add(
        format!("{stem}.tscn"),
        fill(
            "godot/scene.tscn",
            kit,
            json!({ "stance": stance, "shadow_srgb": shadow_srgb, "motion_file": motion_file }),
        )?,
    );
    Ok(())
}

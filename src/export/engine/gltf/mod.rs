//! One GLB of standard materials, which the material writes itself.

use anyhow::Result;
use serde_json::json;

use super::{
    folder::Folder,
    target::{Order, Target, Written},
    templates::Templates,
};
use crate::{
    job::Progress,
    material::engine::{Abilities, TextureStorage, templates},
};

pub struct Gltf;

impl Target for Gltf {
    fn assurance(&self) -> &'static str {
        "An ordinary model, which engines and 3D programs open. It passes Khronos's glTF validator."
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            runs_shaders: false,
            texture_storage: TextureStorage::Plain,
            shows_editor_view: false,
            hides_its_probe: false,
            reads_gltf: true,
        }
    }

    fn write(&self, order: &Order, folder: &mut Folder, progress: &Progress) -> Result<Written> {
        let preset = &order.scene.preset;
        let name = folder.asset_name(&order.variants[0].stem, ".glb");
        folder.add(
            &name,
            preset.material.glb(order.scene, order.variants, progress)?,
        );
        let facts = json!({ "glb_name": name, "has_clips": !preset.clips().is_empty() });
        Ok(Written {
            templates: Templates::new(templates!("engines/gltf": "steps.txt"), &facts)?,
            gpu_bytes: None,
        })
    }
}

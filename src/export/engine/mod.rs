//! Materials for engines. The shading is translated from the editor's own WGSL; `shaders/engines` holds the wrappers.

mod folder;
mod gltf;
mod godot;
mod kit;
mod motion;
mod properties;
mod skin;
mod templates;
mod three;
mod translate;
mod unity;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

pub use self::folder::Foreign;
use self::{
    folder::{Folder, MANIFEST, Owner},
    kit::Kit,
};
use super::Exporter;
use crate::{
    files,
    geometry::Stone,
    job::Progress,
    preset::{Background, MapRole, Preset, Slot, ToneMap, table::choice},
    scene::Scene,
};

choice! {
    #[derive(clap::ValueEnum)]
    Engine {
        /// Shaders for URP and the built-in pipeline, materials, and maps with their import settings
        Unity = "Unity",
        /// Godot 4 shaders, materials and a scene
        Godot = "Godot",
        /// An ES module for three.js, and a demo page
        Three = "three.js",
        /// One GLB with standard materials
        Gltf = "glTF",
    }
}

impl Engine {
    /// How far the export has been tried.
    pub fn assurance(self) -> &'static str {
        match self {
            Self::Unity => {
                "For Unity 2021.3 or later. The shaders have been compiled, but not run in Unity."
            }
            Self::Godot => {
                "For Godot 4.3 or later, Forward+ or Mobile. The shaders have been compiled, but not run in Godot."
            }
            Self::Three => {
                "For three.js r186 with WebGLRenderer, where it is tested against the editor's picture."
            }
            Self::Gltf => "It passes Khronos's glTF validator.",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EngineRequest {
    pub engine: Engine,
    pub folder: PathBuf,
    /// Replace files that an earlier export of this preset to this engine did not write.
    pub force: bool,
}

pub fn exported_maps(preset: &Preset) -> &'static [MapRole] {
    &MapRole::SHADED[..preset.diamond().map_or(0, |diamond| {
        crate::material::diamond::modes::Mode::of(diamond.mode)
            .maps
            .len()
    })]
}

/// On the GPU, as RGBA without mips.
pub fn map_bytes(slot: &Slot) -> usize {
    6 * (slot.export_size as usize).pow(2) * if slot.export_8bit { 4 } else { 8 }
}

/// Engines trace only a stone that is a short list of planes, since they try every plane at every hit.
fn cannot_be_traced(scene: &Scene) -> bool {
    let is_unfit = |stone: &Stone| {
        stone
            .convex
            .as_ref()
            .is_none_or(|convex| convex.planes.len() > 256)
    };
    scene.preset.material.technique().name == "traced"
        && scene.stone.as_deref().is_some_and(is_unfit)
}

/// What the editor shows of a scene and the engine will not.
pub fn omissions(scene: &Scene, engine: Engine) -> Vec<&'static str> {
    let (preset, shading, is_gltf) = (
        &scene.preset,
        scene.preset.material.technique(),
        engine == Engine::Gltf,
    );
    let (is_character, is_three) = (shading.name == "character", engine == Engine::Three);
    let has_curve = preset.display.tone_map != ToneMap::Clip || preset.display.exposure_ev != 0.0;
    let has_motion = preset
        .character()
        .is_some_and(|character| !(character.clips.is_empty() && character.expressions.is_empty()));
    let candidates = [
        (preset.flare.strength > 0.0, "the flare"),
        (preset.ground.enabled, "the ground"),
        (
            preset.shadow.enabled && (is_gltf || !is_character),
            "the soft shadow",
        ),
        (preset.turntable.enabled, "the turntable"),
        (
            has_curve && !is_three,
            "the exposure and tone map, which are the engine's own",
        ),
        (
            preset.background == Background::Environment && (is_character || !is_three),
            "the background",
        ),
        (
            cannot_be_traced(scene) && !is_gltf,
            "tracing, which needs a convex stone of at most 256 facets, so a matched cubemap shader stands in",
        ),
        (
            shading.name == "traced" && engine == Engine::Godot && preset.engine.scene_probe,
            "the scene's probe, which Godot does not let a tracer read",
        ),
        (
            is_gltf && !is_character,
            "the maps and the glint, since a viewer lights the stone itself",
        ),
        (
            is_gltf && is_character,
            "the toon lighting, matcap and outline",
        ),
        (is_gltf && has_motion, "the clips and expressions"),
        (
            is_gltf && is_character && !preset.engine.variants.is_empty(),
            "the colour variants",
        ),
    ];
    candidates
        .into_iter()
        .filter_map(|(applies, omission)| applies.then_some(omission))
        .collect()
}

impl Exporter {
    pub fn write_engine(
        &mut self,
        preset: &Preset,
        request: &EngineRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let engine = request.engine;
        let owner = Owner {
            engine,
            name: preset.name.clone(),
            file: self.preset_file.as_deref().map(files::name),
        };
        let mut folder = Folder::open(&request.folder, owner)?;
        let mut batch = self.batch_for(preset, &[request.folder.join(MANIFEST)], progress)?;
        // The other files' names are known only after the work.
        if folder.path.exists() {
            self.spare_companions(preset, &mut batch, progress)?;
        }
        let mut scene = self.scene(preset, &progress.span(0.0, 0.2))?;
        let omissions = omissions(&scene, engine);
        if cannot_be_traced(&scene) && engine != Engine::Gltf {
            scene.preset = self.matched(preset, &progress.span(0.2, 0.5))?;
        }
        let (stem, rest) = (files::safe_stem(&preset.name), progress.span(0.5, 1.0));
        let kit = match engine {
            Engine::Gltf => gltf::write(&scene, &stem, &mut folder, &rest).map(|()| None)?,
            _ => Some(Kit::new(self, &scene, engine, &stem, &mut folder, &rest)?),
        };
        match (&kit, engine) {
            (Some(kit), Engine::Unity) => unity::write(kit, &scene, &mut folder)?,
            (Some(kit), Engine::Godot) => godot::write(kit, &scene, &mut folder)?,
            (Some(kit), _) => three::write(kit, &scene, &mut folder)?,
            (None, _) => {}
        }
        let about = json!({ "name": preset.name, "notes": preset.notes, "assurance": engine.assurance(), "engine": engine, "omissions": omissions, "stem": stem });
        let own_readme = format!("README-{stem}-{}.txt", files::safe_stem(engine.label()));
        let readme = folder.free_name("README.txt", own_readme);
        folder.add(readme, templates::fill("README.txt", &kit, about)?);
        let written = folder.commit(batch, request.force, progress)?;
        if !omissions.is_empty() {
            progress.notice(format!(
                "left out of the {} export: {}",
                engine.label(),
                omissions.join("; ")
            ));
        }
        Ok(written)
    }
}

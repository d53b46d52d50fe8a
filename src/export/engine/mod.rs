//! Materials for engines. The shading is translated from the editor's own WGSL, and the templates
//! in `shaders/engines` wrap it.

mod assembly;
mod bevy;
mod contents;
mod dialect;
mod folder;
mod gltf;
mod godot;
mod log_map;
pub mod preview;
mod program;
mod properties;
mod target;
mod templates;
#[cfg(test)]
mod tests;
mod textures;
mod three;
mod translate;
mod unity;
mod webp;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

pub use self::folder::Foreign;
use self::{
    folder::{Folder, MANIFEST, Owner},
    target::{Order, Target, Written},
};
use super::Exporter;
pub use crate::material::engine::Engine;
use crate::{
    files,
    job::Progress,
    preset::{Preset, ToneMap},
    scene::Scene,
};

/// The only place that tells one engine from another.
pub fn target(engine: Engine) -> &'static dyn Target {
    match engine {
        Engine::Unity => &unity::Unity,
        Engine::Godot => &godot::Godot,
        Engine::Bevy => &bevy::Bevy,
        Engine::Three => &three::Three,
        Engine::Gltf => &gltf::Gltf,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EngineRequest {
    pub engine: Engine,
    pub folder: PathBuf,
    /// The name of one of the material's shader choices, in place of the preset's own mode.
    pub shader: Option<&'static str>,
    /// Replace files that an earlier export of this preset to this engine did not write.
    pub force: bool,
}

/// What an export costs a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// Its textures and mesh. `None` for a GLB, whose reader decides.
    pub gpu_bytes: Option<usize>,
    pub folder_bytes: usize,
}

/// What the editor shows of a scene and the engine will not.
pub fn omissions(scene: &Scene, engine: Engine) -> Vec<&'static str> {
    let preset = &scene.preset;
    let abilities = target(engine).abilities();
    let has_curve = preset.display.tone_map != ToneMap::Clip || preset.display.exposure_ev != 0.0;
    let candidates = [
        (
            preset.flare.strength > 0.0 && !abilities.shows_editor_view,
            "the flare",
        ),
        (
            preset.ground.enabled && !abilities.shows_editor_view,
            "the ground",
        ),
        (preset.camera.aperture > 0.0, "the depth of field"),
        (preset.turntable.enabled, "the turntable"),
        (
            has_curve && !abilities.shows_editor_view,
            "the exposure and tone map, which are the engine's own",
        ),
    ];
    let applying = candidates.into_iter().filter(|(applies, _)| *applies);
    applying
        .map(|(_, omission)| omission)
        .chain(preset.material.omissions(scene, abilities))
        .collect()
}

/// Returns whether the shader has yet to be tuned.
pub fn choose_shader(scene: &mut Scene, name: Option<&str>) -> bool {
    let mut choices = scene.preset.material.shader_choices().into_iter();
    let Some(choice) = choices.find(|choice| Some(choice.name) == name) else {
        return false;
    };
    scene.preset.material = choice.material;
    choice.is_untuned
}

fn needs_matching(scene: &Scene, engine: Engine, is_untuned: bool) -> bool {
    target(engine).abilities().runs_shaders
        && (is_untuned || scene.preset.material.needs_matching(scene))
}

impl Exporter {
    pub fn write_engine(
        &mut self,
        preset: &Preset,
        request: &EngineRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let engine = request.engine;
        ensure!(
            preset.material.engines().contains(&engine),
            crate::material::engine::NO_MATERIAL
        );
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
        let is_untuned = choose_shader(&mut scene, request.shader);
        let omissions = omissions(&scene, engine);
        if needs_matching(&scene, engine, is_untuned) {
            scene.preset = self.matched(preset, &progress.span(0.2, 0.5))?;
        }
        self.fill_folder(&mut folder, &scene, &omissions, &progress.span(0.5, 1.0))?;
        let written = folder.commit(batch, request.force, progress)?;
        if !omissions.is_empty() {
            progress.notice(format!(
                "Left out of the {} export: {}",
                engine.label(),
                omissions.join("; ")
            ));
        }
        Ok(written)
    }

    /// Makes an export in memory, from a scene that is loaded already, so the figures are exact.
    pub fn engine_footprint(
        &self,
        mut scene: Scene,
        request: &EngineRequest,
        progress: &Progress,
    ) -> Result<Footprint> {
        let engine = request.engine;
        let is_untuned = choose_shader(&mut scene, request.shader);
        ensure!(
            !needs_matching(&scene, engine, is_untuned),
            "known once the export has matched the cubemap shader to the stone"
        );
        let mut folder = Folder::in_memory(engine);
        self.fill_folder(&mut folder, &scene, &omissions(&scene, engine), progress)
    }

    /// Makes an export in memory, and serves it to this computer's own browser.
    pub fn preview(
        &mut self,
        preset: &Preset,
        request: &EngineRequest,
        progress: &Progress,
    ) -> Result<preview::Server> {
        let mut scene = self.scene(preset, &progress.span(0.0, 0.2))?;
        let is_untuned = choose_shader(&mut scene, request.shader);
        if needs_matching(&scene, request.engine, is_untuned) {
            scene.preset = self.matched(preset, &progress.span(0.2, 0.5))?;
        }
        let mut folder = Folder::in_memory(request.engine);
        self.fill_folder(&mut folder, &scene, &[], &progress.span(0.5, 1.0))?;
        preview::Server::start(folder.into_files())
    }

    fn fill_folder(
        &self,
        folder: &mut Folder,
        scene: &Scene,
        omissions: &[&str],
        progress: &Progress,
    ) -> Result<Footprint> {
        let engine = folder.engine();
        let scene = &mut scene.clone();
        if let Some(stand_in) = scene.preset.material.stand_in(scene) {
            scene.preset.material = stand_in;
        }
        let preset = &scene.preset;
        let stem = files::safe_stem(&preset.name);
        let variants = &properties::color_variants(preset, &stem);
        let order = Order {
            exporter: self,
            abilities: target(engine).abilities(),
            scene,
            variants,
        };
        let Written {
            templates,
            gpu_bytes,
        } = target(engine).write(&order, folder, progress)?;
        let about = json!({
            "name": preset.name,
            "notes": preset.notes,
            "assurance": target(engine).assurance(),
            "omissions": omissions,
            "stem": stem,
            "module": stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"),
            "snippet": target(engine).snippet(preset, &stem),
            "has_variants": variants.len() > 1,
            "gpu_kilobytes": gpu_bytes.map(|bytes| bytes.div_ceil(1000)),
        });
        let own_readme = format!("README-{stem}-{}.txt", files::safe_stem(engine.label()));
        let readme = folder.free_name("README.txt", own_readme);
        folder.add(readme, templates.fill("README.txt", about)?);
        Ok(Footprint {
            gpu_bytes,
            folder_bytes: folder.bytes(),
        })
    }
}

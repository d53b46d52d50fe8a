//! A stone in an engine: its mesh, with the engine form of its mode.

pub mod cubemap;
mod glass;
pub mod tracing;

use anyhow::{Context, Result};
use glam::{DAffine3, Vec3};

use super::{modes::Mode, world_from_stone};
use crate::{
    geometry::{Stone, write::Mesh},
    job::Progress,
    material::engine::{
        Abilities, ColorVariant, Engine, EngineForm, EngineShader, ForEngines, MapNeed,
        ShaderChoice,
    },
    preset::{Background, Diamond, DiamondMode, Material},
    scene::Scene,
};

/// A variant's colour is held above this, whose absorption is about 8.
const DARKEST: f32 = 4e-4;

/// What a row of the table of modes says about engines.
pub struct EngineMode {
    pub maps: &'static [MapNeed],
    pub shader: fn(&Diamond, &Stone, &Scene) -> Result<EngineShader>,
    /// For a stone that the shader cannot take, the omission that says so. A matched cubemap
    /// shader then stands in.
    pub refusal: fn(&Stone) -> Option<&'static str>,
    /// Whether its colour is the absorption, and not the tint.
    pub absorbs: bool,
    /// Whether it leaves a mirror for the engine to light, and so works with a probe that no shader may read.
    pub takes_hidden_probe: bool,
}

fn stone_of(scene: &Scene) -> Result<&Stone> {
    scene.asset::<Stone>().context("the scene has no stone")
}

/// At the scale and pivot that it was modelled with.
fn mesh_of(diamond: &Diamond, stone: &Stone) -> Mesh {
    let keeps_normals = diamond.import.keep_normals && Mode::of(diamond.mode).takes_file_normals;
    Mesh::of_stone(stone, stone.source_from_stone, keeps_normals)
}

/// The length in the exported mesh of the stone's radius, which is 1 in the editor.
pub fn exported_radius(stone: &Stone) -> f32 {
    stone.source_from_stone.matrix3.x_axis.length() as f32
}

fn refusal(diamond: &Diamond, scene: &Scene) -> Option<&'static str> {
    let stone = scene
        .asset::<Stone>()
        .filter(|_| diamond.stand_in(scene).is_none())?;
    (Mode::of(diamond.mode).engine.refusal)(stone)
}

impl ForEngines for Diamond {
    fn engines(&self) -> &'static [Engine] {
        Engine::ALL
    }

    fn shader_choices(&self) -> Vec<ShaderChoice> {
        let proposed = match self.mode {
            DiamondMode::Traced => DiamondMode::Quick,
            own => own,
        };
        let choice = |&mode: &DiamondMode| ShaderChoice {
            name: mode.label(),
            suits: Mode::of(mode).suits,
            is_proposed: mode == proposed,
            is_untuned: mode == DiamondMode::Cubemap && mode != self.mode,
            material: Material::Diamond(self.in_mode(mode).into()),
        };
        DiamondMode::ALL.iter().map(choice).collect()
    }

    fn map_needs(&self) -> &'static [MapNeed] {
        Mode::of(self.mode).engine.maps
    }

    fn engine_form(
        &self,
        scene: &Scene,
        _: &str,
        _: Abilities,
        _: &Progress,
    ) -> Result<EngineForm> {
        let stone = stone_of(scene)?;
        let stance = DAffine3::from_quat(world_from_stone(scene).as_dquat());
        Ok(EngineForm {
            shader: (Mode::of(self.mode).engine.shader)(self, stone, scene)?,
            mesh: Some(mesh_of(self, stone)),
            stance,
            world_from_mesh: stance * stone.source_from_stone.inverse(),
            companions: Vec::new(),
            own: serde_json::json!({}),
            tracer: None,
            assembly: None,
        })
    }

    fn glb(&self, scene: &Scene, looks: &[ColorVariant], _: &Progress) -> Result<Vec<u8>> {
        let stone = stone_of(scene)?;
        glass::glb(&mesh_of(self, stone), exported_radius(stone), looks)
    }

    fn recolored(&self, color: Option<Vec3>) -> Material {
        let mut colored = self.clone();
        // An engine draws one sample.
        colored.traced.max_hits = self.traced.max_hits.min(self.traced.draft_hits);
        if !Mode::of(self.mode).engine.absorbs {
            // The engine's shader has one colour, which a game can change as it runs.
            colored.tint = color.unwrap_or(self.cubemap_color());
            colored.traced.absorption = Vec3::ZERO;
        } else if let Some(color) = color {
            let after_one_unit = color.clamp(Vec3::splat(DARKEST), Vec3::ONE);
            colored.traced.absorption = -after_one_unit.map(f32::ln);
        }
        Material::Diamond(colored.into())
    }

    fn omissions(&self, scene: &Scene, engine: Abilities) -> Vec<&'static str> {
        let preset = &scene.preset;
        let refusal = refusal(self, scene);
        let takes_probe = Mode::of(self.mode).engine.takes_hidden_probe || refusal.is_some();
        let mut omissions = Vec::new();
        if preset.shadow.enabled && !preset.has_lit_ground() && !engine.shows_editor_view {
            omissions.push("the soft shadow");
        }
        if preset.background == Background::Environment && !engine.shows_editor_view {
            omissions.push("the background");
        }
        if engine.hides_its_probe && preset.engine.scene_probe && !takes_probe {
            omissions.push("the scene's probe, which this engine does not let a tracer read");
        }
        if !engine.runs_shaders {
            omissions.push("the maps and the highlight, since a viewer lights the stone itself");
        } else {
            omissions.extend(refusal);
            omissions.extend(self.stand_in(scene).map(|_| "full tracing of this stone, which takes many samples, so the Quick shader stands in"));
        }
        omissions
    }

    fn stand_in(&self, scene: &Scene) -> Option<Material> {
        let is_plain = self.substance(scene.asset()?).is_plain();
        (self.mode == DiamondMode::Traced && !is_plain)
            .then(|| Material::Diamond(self.in_mode(DiamondMode::Quick).into()))
    }

    fn needs_matching(&self, scene: &Scene) -> bool {
        refusal(self, scene).is_some()
    }

    fn exported_size(&self, scene: &Scene) -> Option<Vec3> {
        let stone = scene.asset::<Stone>()?;
        // A stone is centred on its bounding box.
        let positions = stone.positions.iter();
        let half_size = positions.fold(Vec3::ZERO, |most, position| most.max(*position));
        Some(2.0 * half_size * exported_radius(stone))
    }
}

//! Small pictures of a stone, always from the same places.

use anyhow::{Result, ensure};
use glam::{UVec2, Vec3};

use super::appearance::Appearance;
use crate::{
    cubemap::spiral_direction,
    job::Progress,
    material::diamond::world_from_stone,
    preset::{Camera, Diamond, DiamondMode, Display, Material, Preset},
    render::{
        Renderer, Shot,
        lens::Lens,
        terms::{FINAL, Term},
    },
    scene::{Scene, Store},
};

const OWN_VIEW_SIDE: u32 = 80;
const ROUND_VIEWS: usize = 20;
const ROUND_VIEW_SIDE: u32 = 32;
/// The round views are the first of this many on a spiral over the sphere, and so end a little
/// above the girdle.
const SPIRAL_POINTS: usize = 2 * ROUND_VIEWS + 4;
/// One traced sample has more contrast than the picture that it settles to, and many would blur the
/// fine facets of so small a picture. The cheap shader takes one, as in a game.
const TRACED_SAMPLES: u32 = 3;
/// A camera stays outside the stone, whose radius is 1.
const LEAST_DISTANCE: f32 = 1.5;

/// Something for each pixel that the stone covers, in each view. The artist's own view is first.
pub type Views<T> = Vec<Vec<T>>;

pub struct Photographer<'a> {
    /// The artist's scene, with nothing in it but the stone.
    stage: Preset,
    store: &'a Store,
    renderer: &'a mut Renderer,
    /// Holding the last scene keeps its bake in the store.
    last_scene: Option<Scene>,
}

pub fn preset_with(preset: &Preset, diamond: Diamond) -> Preset {
    Preset {
        material: Material::Diamond(diamond.into()),
        ..preset.clone()
    }
}

impl<'a> Photographer<'a> {
    pub fn new(preset: &Preset, store: &'a Store, renderer: &'a mut Renderer) -> Self {
        let mut stage = preset.clone();
        stage.ground.enabled = false;
        stage.shadow.enabled = false;
        stage.camera.aperture = 0.0;
        Self {
            stage,
            store,
            renderer,
            last_scene: None,
        }
    }

    pub fn display(&self) -> &Display {
        &self.stage.display
    }

    pub fn appearance(&mut self, diamond: &Diamond, progress: &Progress) -> Result<Appearance> {
        let [views] = self.terms(diamond, [FINAL], progress)?;
        ensure!(
            views.iter().any(|view| !view.is_empty()),
            "the stone is too thin to be seen, so there is nothing to match"
        );
        Ok(Appearance::of(&views, self.display()))
    }

    /// The linear light of each term.
    pub fn terms<const N: usize>(
        &mut self,
        diamond: &Diamond,
        terms: [Term; N],
        progress: &Progress,
    ) -> Result<[Views<Vec3>; N]> {
        let is_traced = diamond.mode == DiamondMode::Traced;
        let preset = preset_with(&self.stage, diamond.clone());
        let scene = self.store.draft_scene(&preset, &progress.span(0.0, 0.5))?;
        let staged = self.renderer.stage(&scene)?;
        let samples = if is_traced { TRACED_SAMPLES } else { 1 };
        let shots = shots(&scene);
        let mut pictures = std::array::from_fn(|_| Views::new());
        for (index, shot) in shots.iter().enumerate() {
            let part = progress.span(0.5, 1.0).part(index, shots.len());
            for (term, views) in terms.iter().zip(&mut pictures) {
                let term = crate::render::terms::index(&staged.preset, term.name)?;
                let shot = Shot {
                    term,
                    samples,
                    ..*shot
                };
                let picture = self.renderer.linear(&staged, &shot, &part)?;
                let covered = picture.pixels.iter().filter(|pixel| pixel.w > 0.99);
                views.push(covered.map(|pixel| pixel.truncate()).collect());
            }
        }
        self.last_scene = Some(scene);
        Ok(pictures)
    }
}

fn shots(scene: &Scene) -> Vec<Shot> {
    let preset = &scene.preset;
    let own_direction = preset.camera.eye.normalize_or(Vec3::Z);
    let mut shots = vec![shot_from(own_direction, OWN_VIEW_SIDE, preset)];
    for index in 0..ROUND_VIEWS {
        let direction = world_from_stone(scene) * spiral_direction(index, SPIRAL_POINTS);
        shots.push(shot_from(direction, ROUND_VIEW_SIDE, preset));
    }
    shots
}

/// At the distance of the preset's camera, with the stone filling the picture.
fn shot_from(direction: Vec3, side: u32, preset: &Preset) -> Shot {
    let distance = preset.camera.distance().max(LEAST_DISTANCE);
    let camera = Camera {
        eye: direction * distance,
        target: Vec3::ZERO,
        fov_deg: 2.0 * distance.recip().asin().to_degrees(),
        ..preset.camera.clone()
    };
    Shot {
        lens: Lens::of(&camera),
        transparent: true,
        flare: false,
        ..Shot::of(preset, UVec2::splat(side))
    }
}

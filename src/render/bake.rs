//! Views in all directions: the bake of a stone's interior, and captures of a scene.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::{Renderer, Shot, Staged, lens::Lens};
use crate::{
    cubemap::{Cube, Map},
    job::{Progress, lock},
    picture::Image,
    scene::{Baker, Scene},
};

/// Where the six faces are seen from.
#[derive(Clone, Copy)]
pub enum Vantage {
    Point(glam::Vec3),
    /// From outside, each along its own direction, with this sphere just fitting.
    Inward {
        center: glam::Vec3,
        radius: f32,
    },
}

#[derive(Clone, Copy)]
pub struct Surround {
    pub vantage: Vantage,
    pub face_size: u32,
    pub samples: u32,
    pub transparent: bool,
    /// Render a panorama directly, so that it need not be resampled.
    pub as_panorama: bool,
    /// Apply exposure and tone map.
    pub as_displayed: bool,
}

impl Renderer {
    pub fn surround(
        &mut self,
        staged: &Staged,
        surround: &Surround,
        progress: &Progress,
    ) -> Result<Map> {
        let Surround {
            vantage,
            face_size,
            samples,
            transparent,
            as_panorama,
            as_displayed,
        } = *surround;
        let mut render = |lens, size, progress: &Progress| {
            let shot = Shot {
                lens,
                samples,
                transparent,
                flare: false,
                ..Shot::of(&staged.preset, size)
            };
            if as_displayed {
                Ok(Image::from_srgb8(&self.encoded(staged, &shot, progress)?))
            } else {
                self.linear(staged, &shot, progress)
            }
        };
        if let (Vantage::Point(eye), true) = (vantage, as_panorama) {
            return render(Lens::panorama(eye), uvec2(4, 2) * face_size, progress)
                .map(Map::Panorama);
        }
        let face = |face: usize| {
            let eye = match vantage {
                Vantage::Point(eye) => eye,
                Vantage::Inward { center, radius } => {
                    center
                        - Lens::cube_face(center, face).forward * radius * std::f32::consts::SQRT_2
                }
            };
            render(
                Lens::cube_face(eye, face),
                UVec2::splat(face_size),
                &progress.part(face, 6),
            )
        };
        Ok(Map::Cube(Cube(
            (0..6)
                .map(face)
                .collect::<Result<Vec<_>>>()?
                .try_into()
                .expect("six faces"),
        )))
    }
}

impl Surround {
    /// The interior map of a scene made by [`crate::scene::bake_preset`].
    pub fn bake(scene: &Scene, samples: u32) -> Self {
        let bake = scene
            .preset
            .diamond()
            .map(|diamond| diamond.bake.clone())
            .unwrap_or_default();
        Self {
            vantage: Vantage::Point(scene.world_from_stone() * bake.point),
            face_size: bake.size,
            samples,
            transparent: false,
            as_panorama: false,
            as_displayed: false,
        }
    }
}

/// Bakes on a device of its own, opened at the first bake, so that the window's device has a single submitter.
#[derive(Default)]
pub struct GpuBaker {
    renderer: Mutex<Option<Renderer>>,
    is_fast: AtomicBool,
}

impl Baker for GpuBaker {
    fn bake(&self, scene: &Scene, samples: u32, progress: &Progress) -> Result<Map> {
        let mut kept = lock(&self.renderer);
        let mut renderer = kept
            .take()
            .filter(|renderer| renderer.gpu.check().is_ok())
            .map_or_else(Renderer::headless, Ok)?;
        let baked = renderer.stage(scene).and_then(|staged| {
            renderer.surround(&staged, &Surround::bake(scene, samples), progress)
        });
        self.is_fast.store(!renderer.gpu.is_software(), Relaxed);
        *kept = Some(renderer);
        baked
    }

    fn draft_size(&self) -> u32 {
        if self.is_fast.load(Relaxed) { 512 } else { 96 }
    }
}

//! Views in all directions: baked maps, and captures of a scene.

use std::{f32::consts::SQRT_2, sync::Mutex};

use anyhow::Result;
use glam::{UVec2, Vec3, uvec2};

use super::{device::Device, lens::Lens, renderer::Renderer, shot::Shot, staged::Staged};
use crate::{
    cubemap::{Cube, Map},
    job::{Progress, lock},
    picture::Image,
    scene::{BakeRequest, Baker, Scene},
};

/// Where the six faces are seen from.
#[derive(Clone, Copy)]
pub enum Vantage {
    Point(Vec3),
    /// From outside, each along its own direction, with this sphere just fitting.
    Inward {
        center: Vec3,
        radius: f32,
    },
}

impl Vantage {
    fn lens(self, face: usize) -> Lens {
        let eye = match self {
            Self::Point(eye) => eye,
            Self::Inward { center, radius } => {
                center - Lens::cube_face(center, face).forward * radius * SQRT_2
            }
        };
        Lens::cube_face(eye, face)
    }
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

impl Surround {
    pub fn of_bake(bake: &BakeRequest, scene: &Scene) -> Self {
        Self {
            vantage: Vantage::Point(bake.eye(scene)),
            face_size: bake.face_size,
            samples: bake.samples,
            transparent: false,
            as_panorama: false,
            as_displayed: false,
        }
    }
}

impl Renderer {
    pub fn surround(
        &mut self,
        staged: &Staged,
        surround: &Surround,
        progress: &Progress,
    ) -> Result<Map> {
        let shot = |lens, size| Shot {
            lens,
            samples: surround.samples,
            transparent: surround.transparent,
            flare: false,
            has_border: matches!(surround.vantage, Vantage::Inward { .. }),
            ..Shot::of(&staged.preset, size)
        };
        let mut render = |shots: &[Shot]| {
            if !surround.as_displayed {
                return self.linear_series(staged, shots, progress);
            }
            let displayed = |(index, shot)| {
                let picture = self.encoded(staged, shot, &progress.part(index, shots.len()))?;
                Ok(Image::from_srgb8(&picture))
            };
            shots.iter().enumerate().map(displayed).collect()
        };
        if let Vantage::Point(eye) = surround.vantage
            && surround.as_panorama
        {
            let whole = shot(Lens::panorama(eye), uvec2(4, 2) * surround.face_size);
            return Ok(Map::Panorama(render(&[whole])?.remove(0)));
        }
        let size = UVec2::splat(surround.face_size);
        let shots: [_; 6] = std::array::from_fn(|face| shot(surround.vantage.lens(face), size));
        let faces = render(&shots)?;
        Ok(Map::Cube(Cube(faces.try_into().expect("six faces"))))
    }
}

pub struct GpuBaker {
    device: Device,
    /// Kept between bakes with its uploads, so that a bake can follow a slider.
    renderer: Mutex<Option<Renderer>>,
}

impl GpuBaker {
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            renderer: Mutex::default(),
        }
    }
}

impl Baker for GpuBaker {
    fn bake(&self, scene: &Scene, bake: &BakeRequest, progress: &Progress) -> Result<Map> {
        let gpu = self.device.gpu()?;
        let mut kept = lock(&self.renderer);
        let renderer = kept.get_or_insert_with(|| Renderer::new(gpu));
        let staged = renderer.stage(scene)?;
        renderer.surround(&staged, &Surround::of_bake(bake, scene), progress)
    }

    fn draft_size(&self) -> u32 {
        // Without a device the bake itself fails, and says why.
        self.device
            .gpu()
            .map_or(1, |gpu| gpu.tuning.draft_face_size)
    }
}

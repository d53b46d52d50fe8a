//! Where a tile's samples are kept: named layers, each with the running mean of four floats for every pixel.
//!
//! A pass that needs more of each pixel, such as a denoiser's guide normals, names a further layer here and in its shader.

use glam::{UVec2, Vec4};
use wgpu::BufferUsages;

use super::{gpu::Gpu, kernel::Resource, shot::Shot, staged::Staged, uniforms::Frame};

pub const PIXEL_BYTES: u64 = size_of::<Vec4>() as u64;

/// The subject's light and coverage.
const SUBJECT: &str = "accumulator";
/// The change in a lit ground's light, and its coverage.
const LIT_GROUND: &str = "ground_samples";

pub struct Film {
    /// Its place and size in the whole picture.
    pub origin: UVec2,
    pub size: UVec2,
    /// They go by their names in the shaders.
    layers: Vec<(&'static str, wgpu::Buffer)>,
}

impl Film {
    pub fn new(origin: UVec2, size: UVec2) -> Self {
        Self {
            origin,
            size,
            layers: Vec::new(),
        }
    }

    pub fn layer_bytes(&self) -> u64 {
        u64::from(self.size.element_product()) * PIXEL_BYTES
    }

    /// Adds the layers that the scene's samples write, if it lacks them.
    pub fn make_room_for(&mut self, gpu: &Gpu, staged: &Staged) {
        let lit_ground = staged.ground_light.is_some().then_some(LIT_GROUND);
        for name in [SUBJECT].into_iter().chain(lit_ground) {
            if self.layers.iter().all(|(other, _)| *other != name) {
                let buffer = gpu.buffer(name, self.layer_bytes(), BufferUsages::STORAGE);
                self.layers.push((name, buffer));
            }
        }
    }

    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.layers
            .iter()
            .map(|(name, buffer)| (*name, buffer.as_entire_binding()))
    }

    /// What every pass is told of the picture.
    pub fn frame(&self, staged: &Staged, shot: &Shot) -> Frame {
        Frame {
            // One sample of an aperture is only noise.
            lens: if shot.samples == 1 {
                shot.lens.pinhole()
            } else {
                shot.lens
            },
            ground: staged.ground,
            image_size: shot.size,
            tile_origin: self.origin,
            tile_size: self.size,
        }
    }
}

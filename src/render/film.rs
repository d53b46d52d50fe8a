//! Where a tile's samples are kept: named layers, each with running means for every pixel.

use glam::{UVec2, Vec4};
use wgpu::BufferUsages;

use super::{gpu::Gpu, kernel::Resource, shot::Shot, staged::Staged, uniforms::Frame};

const VECTOR_BYTES: u64 = size_of::<Vec4>() as u64;
/// Of the widest layer.
pub const PIXEL_BYTES: u64 = 2 * VECTOR_BYTES;

/// Each layer's name in the shaders, and how many vectors it has for a pixel. This one is the subject's light and coverage.
const SUBJECT: (&str, u64) = ("accumulator", 1);
/// The change in a lit ground's light, and its coverage.
const LIT_GROUND: (&str, u64) = ("ground_samples", 1);
/// What the denoiser needs.
const ROUGH: (&str, u64) = ("rough_samples", 2);

/// The layers that a scene's samples write, for some number of pixels.
#[derive(Default)]
pub struct Layers(Vec<(&'static str, wgpu::Buffer)>);

impl Layers {
    /// Adds those that it lacks or that are too small, and drops the others.
    fn fit(&mut self, gpu: &Gpu, staged: &Staged, pixels: u64) {
        let lit_ground = staged.ground_light.is_some().then_some(LIT_GROUND);
        let wanted = [SUBJECT]
            .into_iter()
            .chain(lit_ground)
            .chain(staged.has_rough_light().then_some(ROUGH));
        let layer = |(name, width): (&'static str, u64)| {
            let bytes = pixels * width * VECTOR_BYTES;
            let present = self
                .0
                .iter()
                .find(|(other, buffer)| *other == name && buffer.size() >= bytes);
            present
                .cloned()
                .unwrap_or_else(|| (name, gpu.buffer(name, bytes, BufferUsages::STORAGE)))
        };
        self.0 = wanted.map(layer).collect();
    }

    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.0
            .iter()
            .map(|(name, buffer)| (*name, buffer.as_entire_binding()))
    }
}

pub struct Film {
    /// Its place and size in the whole picture.
    pub origin: UVec2,
    pub size: UVec2,
    pub layers: Layers,
    /// The denoiser's passes write these in turn. The first ends as the subject's layer, denoised.
    pub denoised: Option<[wgpu::Buffer; 2]>,
}

impl Film {
    pub fn new(origin: UVec2, size: UVec2) -> Self {
        Self {
            origin,
            size,
            layers: Layers::default(),
            denoised: None,
        }
    }

    /// Of a layer with one vector a pixel.
    pub fn layer_bytes(&self) -> u64 {
        u64::from(self.size.element_product()) * VECTOR_BYTES
    }

    pub fn make_room_for(&mut self, gpu: &Gpu, staged: &Staged, shot: &Shot) {
        self.layers
            .fit(gpu, staged, self.size.element_product().into());
        let bytes = self.layer_bytes();
        let made = || [(); 2].map(|()| gpu.buffer("denoised", bytes, BufferUsages::STORAGE));
        self.denoised = shot
            .is_denoised(staged)
            .then(|| self.denoised.take().unwrap_or_else(made));
    }

    /// The layers as the passes after the denoiser read them.
    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        // Of two resources with one name, the first is bound.
        let denoised = self
            .denoised
            .iter()
            .map(|[buffer, _]| (SUBJECT.0, buffer.as_entire_binding()));
        denoised.chain(self.layers.resources())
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

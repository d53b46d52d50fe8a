//! A cube texture with mips, made as engines make theirs.

use wgpu::util::{DeviceExt, TextureDataOrder};

use super::{gpu::Gpu, textures::storage_scale};
use crate::{picture::color::to_halves, scene::LoadedMap};

pub struct MippedCube {
    pub view: wgpu::TextureView,
    /// Stored values are divided by this, so that a sun fits a half float.
    pub scale: f32,
    pub side: u32,
}

impl MippedCube {
    /// `source` is a cube. Each of its mips is the box filter of the one before.
    pub fn new(gpu: &Gpu, label: &str, source: &LoadedMap) -> Self {
        let faces = source.map.images();
        let side = faces[0].width as u32;
        let scale = storage_scale(source);
        let mip_level_count = side.ilog2() + 1;
        let mut halves = Vec::new();
        for face in faces {
            let mut mip = face.clone();
            for _ in 0..mip_level_count {
                halves.extend(to_halves(mip.pixels.iter().map(|texel| texel / scale)));
                let next_side = (mip.width / 2).max(1);
                mip = mip.shrunk(next_side, next_side);
            }
        }
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                width: side,
                height: side,
                depth_or_array_layers: 6,
            },
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba16Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = gpu.device.create_texture_with_data(
            &gpu.queue,
            &descriptor,
            TextureDataOrder::LayerMajor,
            bytemuck::cast_slice(&halves),
        );
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some(label),
            dimension: Some(wgpu::TextureViewDimension::Cube),
            ..Default::default()
        });
        Self { view, scale, side }
    }
}

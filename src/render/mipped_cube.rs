//! A cube texture with mips.

use wgpu::util::{DeviceExt, TextureDataOrder};

use super::{gpu::Gpu, textures::storage_scale};
use crate::{
    cubemap::{solid_angle_density, texel_center},
    picture::{Image, color::to_halves},
    scene::LoadedMap,
};

pub struct MippedCube {
    pub view: wgpu::TextureView,
    /// Stored values are divided by this, so that a sun fits a half float.
    pub scale: f32,
    pub side: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MipFilter {
    /// As engines make theirs.
    Box,
    /// Each texel counts by the sky that it covers, so that a lamp keeps its power in the smallest mips too.
    BySolidAngle,
}

impl MippedCube {
    /// `source` is a cube. Each of its mips is made from the one before.
    pub fn new(gpu: &Gpu, label: &str, source: &LoadedMap, filter: MipFilter) -> Self {
        let faces = source.map.images();
        let side = faces[0].width as u32;
        let scale = storage_scale(source);
        let mip_level_count = side.ilog2() + 1;
        let mut halves = Vec::new();
        for face in faces {
            // The alpha channel carries each texel's weight, by which its colour is multiplied.
            let mut mip = Image::from_fn(face.width, face.height, |x, y| {
                let weight = match filter {
                    MipFilter::Box => 1.0,
                    MipFilter::BySolidAngle => {
                        solid_angle_density(texel_center(x as isize, y as isize, face.width))
                    }
                };
                weight * face.at(x, y).with_w(1.0)
            });
            for _ in 0..mip_level_count {
                halves.extend(to_halves(
                    mip.pixels.iter().map(|texel| texel / (texel.w * scale)),
                ));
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

//! Maps and flat images as textures.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use glam::{UVec2, Vec4, uvec2};
use wgpu::{AddressMode, TextureFormat, TextureUsages};

use super::Gpu;
use crate::{
    cubemap::{Cube, Map},
    picture::color::to_halves,
    scene::{Bitmap, LoadedMap, Texels},
};

pub struct Samplers {
    pub clamping: wgpu::Sampler,
    pub repeating: wgpu::Sampler,
    pub panoramic: wgpu::Sampler,
}

impl Samplers {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = |address_mode_u, address_mode_v| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter,
                min_filter,
                ..Default::default()
            })
        };
        Self {
            clamping: sampler(AddressMode::ClampToEdge, AddressMode::ClampToEdge),
            repeating: sampler(AddressMode::Repeat, AddressMode::Repeat),
            panoramic: sampler(AddressMode::Repeat, AddressMode::ClampToEdge),
        }
    }
}

pub fn create(
    gpu: &Gpu,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn write_rows(gpu: &Gpu, view: &wgpu::TextureView, rows: std::ops::Range<u32>, bytes: &[u8]) {
    let (texture, height) = (view.texture(), rows.len() as u32);
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d {
                x: 0,
                y: rows.start,
                z: 0,
            },
            ..texture.as_image_copy()
        },
        bytes,
        wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes.len() as u32 / height),
            ..Default::default()
        },
        wgpu::Extent3d {
            height,
            ..texture.size()
        },
    );
}

pub fn from_bitmap(gpu: &Gpu, bitmap: &Bitmap) -> wgpu::TextureView {
    let format = match bitmap.texels {
        Texels::Srgb8 => TextureFormat::Rgba8UnormSrgb,
        Texels::Data8 => TextureFormat::Rgba8Unorm,
        Texels::Half => TextureFormat::Rgba16Float,
    };
    let view = create(gpu, bitmap.size, format, TextureUsages::COPY_DST);
    write_rows(gpu, &view, 0..bitmap.size.y, &bitmap.bytes);
    view
}

/// A map in the form that `shaders/maps.wgsl` reads. It is filled a strip at a time, so that the window stays live.
pub struct MapTexture {
    pub view: wgpu::TextureView,
    /// Stored values are divided by this, so that a sun fits a half float.
    pub scale: f32,
    /// 0 for a panorama.
    pub face_size: f32,
    source: Arc<LoadedMap>,
    /// Stands in for a map that is larger than the adapter allows.
    reduced: Option<Map>,
    rows_written: AtomicU32,
}

fn sheet_size(map: &Map) -> UVec2 {
    match map {
        Map::Panorama(image) => uvec2(image.width as u32, image.height as u32),
        Map::Cube(cube) => uvec2(3, 2) * (cube.size() as u32 + 2),
    }
}

fn sheet_texel(cube: &Cube, x: usize, y: usize) -> Vec4 {
    let cell = cube.size() + 2;
    cube.texel(
        2 * (x / cell) + y / cell,
        (x % cell) as isize - 1,
        (y % cell) as isize - 1,
    )
}

impl MapTexture {
    pub fn new(gpu: &Gpu, source: Arc<LoadedMap>, notices: &mut Vec<String>) -> Self {
        let limit = gpu.device.limits().max_texture_dimension_2d as usize;
        let reduced = (sheet_size(&source.map).max_element() as usize > limit).then(|| {
            notices.push(format!(
                "a map was resampled to fit this adapter, whose textures end at {limit} pixels"
            ));
            match &source.map {
                Map::Panorama(image) => {
                    Map::Panorama(image.shrunk(image.width.min(limit), image.height.min(limit)))
                }
                Map::Cube(cube) => Map::Cube(Cube(
                    cube.0
                        .each_ref()
                        .map(|face| face.shrunk(limit / 3 - 2, limit / 3 - 2)),
                )),
            }
        });
        let map = reduced.as_ref().unwrap_or(&source.map);
        Self {
            view: create(
                gpu,
                sheet_size(map),
                TextureFormat::Rgba16Float,
                TextureUsages::COPY_DST,
            ),
            scale: (source.peak.max(1e-10) / 32768.0).log2().ceil().exp2(),
            face_size: if let Map::Cube(cube) = map {
                cube.size() as f32
            } else {
                0.0
            },
            reduced,
            source,
            rows_written: AtomicU32::new(0),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.rows_written.load(Relaxed) == self.view.texture().height()
    }

    pub fn write_strip(&self, gpu: &Gpu) {
        const STRIP_TEXELS: u32 = 1 << 19;
        let map = self.reduced.as_ref().unwrap_or(&self.source.map);
        let (size, first) = (sheet_size(map), self.rows_written.load(Relaxed));
        let rows = first..size.y.min(first + STRIP_TEXELS.div_ceil(size.x));
        let (mut halves, shrink) = (
            Vec::with_capacity(4 * rows.len() * size.x as usize),
            self.scale.recip(),
        );
        for y in rows.start as usize..rows.end as usize {
            halves.extend(match map {
                Map::Panorama(image) => to_halves(
                    image.pixels[y * image.width..][..image.width]
                        .iter()
                        .map(|texel| *texel * shrink),
                ),
                Map::Cube(cube) => {
                    to_halves((0..size.x as usize).map(|x| sheet_texel(cube, x, y) * shrink))
                }
            });
        }
        write_rows(gpu, &self.view, rows.clone(), bytemuck::cast_slice(&halves));
        self.rows_written.store(rows.end, Relaxed);
    }
}

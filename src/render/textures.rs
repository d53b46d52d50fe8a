//! Maps and flat images as textures.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use glam::{UVec2, Vec4, uvec2};
use wgpu::{AddressMode, TextureFormat, TextureUsages};

use super::gpu::Gpu;
use crate::{
    cubemap::{Cube, Map},
    picture::{Image, color::to_halves},
    scene::{Bitmap, LoadedMap, Texels},
};

pub struct Samplers {
    pub clamping: wgpu::Sampler,
    pub repeating: wgpu::Sampler,
    pub panoramic: wgpu::Sampler,
}

impl Samplers {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = |label, address_mode_u, address_mode_v| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some(label),
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        };
        Self {
            clamping: sampler(
                "clamping",
                AddressMode::ClampToEdge,
                AddressMode::ClampToEdge,
            ),
            repeating: sampler("repeating", AddressMode::Repeat, AddressMode::Repeat),
            panoramic: sampler("panoramic", AddressMode::Repeat, AddressMode::ClampToEdge),
        }
    }
}

/// Finished sRGB pixels on the GPU.
pub struct Canvas {
    pub view: wgpu::TextureView,
    pub size: UVec2,
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        let view = create(gpu, "canvas", size, TextureFormat::Rgba8Unorm, usage);
        Self { view, size }
    }
}

/// Half floats that one shader writes and others filter.
pub fn for_shaders(gpu: &Gpu, label: &str, size: UVec2) -> wgpu::TextureView {
    create(
        gpu,
        label,
        size,
        TextureFormat::Rgba16Float,
        TextureUsages::STORAGE_BINDING,
    )
}

fn create(
    gpu: &Gpu,
    label: &str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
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
    texture.create_view(&wgpu::TextureViewDescriptor {
        label: Some(label),
        ..Default::default()
    })
}

fn write_rows(gpu: &Gpu, view: &wgpu::TextureView, rows: std::ops::Range<u32>, bytes: &[u8]) {
    let texture = view.texture();
    let height = rows.len() as u32;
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

pub fn from_bitmap(gpu: &Gpu, label: &str, bitmap: &Bitmap) -> wgpu::TextureView {
    let format = match bitmap.texels {
        Texels::Srgb8 => TextureFormat::Rgba8UnormSrgb,
        Texels::Data8 => TextureFormat::Rgba8Unorm,
        Texels::Half => TextureFormat::Rgba16Float,
    };
    let view = create(gpu, label, bitmap.size, format, TextureUsages::COPY_DST);
    write_rows(gpu, &view, 0..bitmap.size.y, &bitmap.bytes);
    view
}

/// Numbers that a shader loads exactly, and never filters.
pub fn from_numbers(gpu: &Gpu, label: &str, numbers: &Image) -> wgpu::TextureView {
    let size = uvec2(numbers.width as u32, numbers.height as u32);
    let format = TextureFormat::Rgba32Float;
    let view = create(gpu, label, size, format, TextureUsages::COPY_DST);
    write_rows(gpu, &view, 0..size.y, bytemuck::cast_slice(&numbers.pixels));
    view
}

/// A table of 16 bytes to a texel, as `shaders/common/bindings.wgsl` reads it.
pub fn table(gpu: &Gpu, label: &str, bytes: &[u8]) -> wgpu::TextureView {
    const WIDTH: u32 = 4096;
    const ROW_BYTES: usize = WIDTH as usize * size_of::<[u32; 4]>();
    let last = (bytes.len() / ROW_BYTES) as u32;
    let (whole_rows, rest) = bytes.split_at(last as usize * ROW_BYTES);
    let mut last_row = rest.to_vec();
    last_row.resize(ROW_BYTES, 0);
    let usage = TextureUsages::COPY_DST | TextureUsages::STORAGE_BINDING;
    let size = uvec2(WIDTH, last + 1);
    let view = create(gpu, label, size, TextureFormat::Rgba32Uint, usage);
    if last > 0 {
        write_rows(gpu, &view, 0..last, whole_rows);
    }
    write_rows(gpu, &view, last..last + 1, &last_row);
    view
}

/// The power of two by which a map is divided, so that its peak fits a half float.
pub fn storage_scale(map: &LoadedMap) -> f32 {
    const BRIGHTEST_STORED: f32 = 32768.0;
    let excess = map.peak.max(1e-10) / BRIGHTEST_STORED;
    excess.log2().ceil().exp2()
}

/// A map in the form that `shaders/common/maps.wgsl` reads. It is filled a strip at a time, so that the window stays live.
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

/// A copy whose sheet is at most `limit` a side.
fn reduced_to(map: &Map, limit: usize) -> Map {
    match map {
        Map::Panorama(image) => {
            Map::Panorama(image.shrunk(image.width.min(limit), image.height.min(limit)))
        }
        Map::Cube(cube) => {
            let side = limit / 3 - 2;
            Map::Cube(Cube(cube.0.each_ref().map(|face| face.shrunk(side, side))))
        }
    }
}

impl MapTexture {
    pub fn new(gpu: &Gpu, label: &str, source: Arc<LoadedMap>, notices: &mut Vec<String>) -> Self {
        let limit = gpu.device.limits().max_texture_dimension_2d as usize;
        let is_too_large = sheet_size(&source.map).max_element() as usize > limit;
        let reduced = is_too_large.then(|| reduced_to(&source.map, limit));
        if is_too_large {
            notices.push(format!(
                "a map was resampled to fit this adapter, whose textures end at {limit} pixels"
            ));
        }
        let map = reduced.as_ref().unwrap_or(&source.map);
        Self {
            view: create(
                gpu,
                label,
                sheet_size(map),
                TextureFormat::Rgba16Float,
                TextureUsages::COPY_DST,
            ),
            scale: storage_scale(&source),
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
        let size = sheet_size(map);
        let first = self.rows_written.load(Relaxed);
        let rows = first..size.y.min(first + STRIP_TEXELS.div_ceil(size.x));
        let mut halves = Vec::with_capacity(4 * rows.len() * size.x as usize);
        let shrink = self.scale.recip();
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

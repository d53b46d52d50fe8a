//! Bringing pixels back from the device.

use anyhow::{Context, Result};
use glam::{UVec2, Vec4};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::{gpu::Gpu, textures::Canvas};
use crate::picture::Image;

/// Its buffers are kept, since making them takes longer than rendering a cube face does.
#[derive(Default)]
pub struct Readback {
    linear: Option<wgpu::Buffer>,
    staging: Option<wgpu::Buffer>,
}

fn at_least(
    gpu: &Gpu,
    label: &str,
    kept: &mut Option<wgpu::Buffer>,
    bytes: u64,
    usage: BufferUsages,
) -> wgpu::Buffer {
    kept.take_if(|buffer| buffer.size() < bytes);
    kept.get_or_insert_with(|| gpu.buffer(label, bytes, usage))
        .clone()
}

impl Readback {
    /// A place for a shader to put linear pixels.
    pub fn linear_buffer(&mut self, gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
        at_least(
            gpu,
            "linear pixels",
            &mut self.linear,
            bytes,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        )
    }

    /// Submits `encoder`, and reads what it left in [`Self::linear_buffer`].
    pub fn linear(
        &mut self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        size: UVec2,
    ) -> Result<Image> {
        let bytes = u64::from(size.element_product()) * size_of::<Vec4>() as u64;
        let staging = self.staging(gpu, bytes);
        encoder.copy_buffer_to_buffer(&self.linear_buffer(gpu, bytes), 0, &staging, 0, bytes);
        // In parallel, since most of the time goes to touching fresh memory.
        let copy = |bytes: &[u8]| {
            bytemuck::cast_slice::<u8, [f32; 4]>(bytes)
                .par_iter()
                .with_min_len(1 << 14)
                .map(|pixel| Vec4::from(*pixel))
                .collect()
        };
        Ok(Image {
            width: size.x as usize,
            height: size.y as usize,
            pixels: read(gpu, encoder, &staging, bytes, copy)?,
        })
    }

    /// Submits `encoder`, and reads what it left on `canvas`.
    pub fn encoded(
        &mut self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        canvas: &Canvas,
    ) -> Result<image::RgbaImage> {
        let texture = canvas.view.texture();
        let size = canvas.size;
        let stride = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &self.staging(gpu, u64::from(stride * size.y));
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        let unpad = |bytes: &[u8]| {
            bytes
                .chunks(stride as usize)
                .map(|row| &row[..4 * size.x as usize])
                .collect::<Vec<_>>()
                .concat()
        };
        let bytes = read(gpu, encoder, buffer, u64::from(stride * size.y), unpad)?;
        Ok(image::RgbaImage::from_raw(size.x, size.y, bytes).expect("four bytes a pixel"))
    }

    fn staging(&mut self, gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
        at_least(
            gpu,
            "read-back",
            &mut self.staging,
            bytes,
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        )
    }
}

fn read<T>(
    gpu: &Gpu,
    encoder: wgpu::CommandEncoder,
    staging: &wgpu::Buffer,
    bytes: u64,
    take: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    let (tell, told) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(staging, wgpu::MapMode::Read, ..bytes, move |_| {
        _ = tell.send(())
    });
    gpu.finish(encoder)?;
    // Another thread that polls the device may be the one that maps it. A failure shows below.
    let _ = told.recv();
    let taken = take(
        &staging
            .get_mapped_range(..bytes)
            .context("the picture could not be read back from the graphics device")?,
    );
    staging.unmap();
    Ok(taken)
}

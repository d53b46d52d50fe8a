//! Bringing pixels back from the device.

use std::sync::mpsc::Receiver;

use anyhow::{Context, Result};
use glam::{UVec2, Vec4};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::{gpu::Gpu, submission::Submission, textures::Canvas};
use crate::picture::Image;

/// Its buffers are kept, since making them takes longer than rendering a cube face does.
#[derive(Default)]
pub struct Readback {
    linear: Option<wgpu::Buffer>,
    spare_staging: Vec<wgpu::Buffer>,
}

/// Pixels on their way back. The device can go on to other work meanwhile.
pub struct Arriving {
    size: UVec2,
    staging: wgpu::Buffer,
    bytes: u64,
    pub(super) submission: Submission,
    mapped: Receiver<()>,
}

impl Arriving {
    /// Submits `encoder`, and sends for all of a small buffer.
    pub(super) fn of_buffer(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
    ) -> Result<Self> {
        let staging = gpu.buffer(
            "read-back",
            buffer.size(),
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        );
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
        Self::send(gpu, encoder, staging, buffer.size(), UVec2::ONE)
    }

    /// Waits for the bytes.
    pub(super) fn read<T>(&self, gpu: &Gpu, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        gpu.wait_for(&self.submission)?;
        // Another thread that polls the device may be the one that maps it. A failure shows below.
        let _ = self.mapped.recv();
        let taken = take(
            &self
                .staging
                .get_mapped_range(..self.bytes)
                .context("the picture could not be read back from the graphics device")?,
        );
        self.staging.unmap();
        Ok(taken)
    }

    fn send(
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        staging: wgpu::Buffer,
        bytes: u64,
        size: UVec2,
    ) -> Result<Self> {
        let (tell, mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, ..bytes, move |_| {
            _ = tell.send(())
        });
        Ok(Self {
            size,
            staging,
            bytes,
            submission: gpu.submit(encoder)?,
            mapped,
        })
    }
}

impl Readback {
    /// A place for a shader to put linear pixels.
    pub fn linear_buffer(&mut self, gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        self.linear.take_if(|buffer| buffer.size() < bytes);
        self.linear
            .get_or_insert_with(|| gpu.buffer("linear pixels", bytes, usage))
            .clone()
    }

    /// Submits `encoder`, and sends for what it left in [`Self::linear_buffer`].
    pub fn send_linear(
        &mut self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        size: UVec2,
    ) -> Result<Arriving> {
        let bytes = u64::from(size.element_product()) * size_of::<Vec4>() as u64;
        let staging = self.staging(gpu, bytes);
        encoder.copy_buffer_to_buffer(&self.linear_buffer(gpu, bytes), 0, &staging, 0, bytes);
        Arriving::send(gpu, encoder, staging, bytes, size)
    }

    pub fn receive_linear(&mut self, gpu: &Gpu, arriving: Arriving) -> Result<Image> {
        // In parallel, since most of the time goes to touching fresh memory.
        let copy = |bytes: &[u8]| {
            bytemuck::cast_slice::<u8, [f32; 4]>(bytes)
                .par_iter()
                .with_min_len(1 << 14)
                .map(|pixel| Vec4::from(*pixel))
                .collect()
        };
        Ok(Image {
            width: arriving.size.x as usize,
            height: arriving.size.y as usize,
            pixels: self.receive(gpu, arriving, copy)?,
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
        let bytes = u64::from(stride * size.y);
        let buffer = &self.staging(gpu, bytes);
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
        let arriving = Arriving::send(gpu, encoder, buffer.clone(), bytes, size)?;
        let bytes = self.receive(gpu, arriving, unpad)?;
        Ok(image::RgbaImage::from_raw(size.x, size.y, bytes).expect("four bytes a pixel"))
    }

    fn staging(&mut self, gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let spare = self.spare_staging.pop();
        spare
            .filter(|buffer| buffer.size() >= bytes)
            .unwrap_or_else(|| gpu.buffer("read-back", bytes, usage))
    }

    fn receive<T>(
        &mut self,
        gpu: &Gpu,
        arriving: Arriving,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let taken = arriving.read(gpu, take)?;
        self.spare_staging.push(arriving.staging);
        Ok(taken)
    }
}

//! Finds the brightest spots of a whole picture, which become its flare's stars.

use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use crate::preset::Flare;
use crate::render::{
    batch::Batch, film::Film, gpu::Gpu, kernel::Resource, program::Program, shot::Shot,
    staged::Staged, uniforms,
};

/// Cells down the picture, and across it at the most.
const ROWS: u32 = 144;
const MOST_COLUMNS: u32 = 576;
/// As in `shaders/post/flare.wgsl`.
const BLOCK: u32 = 6;
const MOST_STARS: u64 = 32;
const SPOT_BYTES: u64 = 32;

pub struct Stars {
    cells: UVec2,
    cell_size: f32,
    buffers: [(&'static str, wgpu::Buffer); 4],
}

impl Stars {
    /// `aspect` is the width over the height of the whole picture.
    pub fn new(gpu: &Gpu, aspect: f32) -> Self {
        let cell_size = (1.0 / ROWS as f32).max(aspect / MOST_COLUMNS as f32);
        let cells = (Vec2::new(aspect, 1.0) / cell_size - 1e-3)
            .ceil()
            .as_uvec2()
            .max(UVec2::ONE);
        let blocks = u64::from(((cells + BLOCK - 1) / BLOCK).element_product());
        let sizes = [
            ("cells", u64::from(cells.element_product()) * SPOT_BYTES),
            ("peaks", blocks * SPOT_BYTES),
            ("stars", MOST_STARS * SPOT_BYTES),
            ("star_masks", blocks * 4),
        ];
        Self {
            cells,
            cell_size,
            buffers: sizes
                .map(|(name, size)| (name, gpu.buffer(name, size, BufferUsages::STORAGE))),
        }
    }

    pub(super) fn settings(&self, flare: Option<&Flare>) -> uniforms::Flare {
        let filled = |flare: &Flare| uniforms::Flare {
            cells: self.cells,
            cell_size: self.cell_size,
            threshold: flare.threshold,
            strength: flare.strength,
            points: flare.points as f32,
            length: flare.length,
            angle: flare.angle_deg.to_radians(),
            glow: flare.glow,
            most_stars: flare.stars,
        };
        flare.map(filled).unwrap_or_default()
    }

    pub(super) fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.buffers
            .iter()
            .map(|(name, buffer)| (*name, buffer.as_entire_binding()))
    }

    /// `film` holds the whole picture. A shot without a flare records nothing.
    pub fn record(&self, batch: &mut Batch, film: &Film, staged: &Staged, shot: &Shot) {
        let Some(flare) = shot.flare_of(staged) else {
            return;
        };
        let frame = batch.uniform(&film.frame(staged, shot));
        let flare = batch.uniform(&self.settings(Some(flare)));
        let mut resources = vec![("frame", frame.binding()), ("flare", flare.binding())];
        resources.extend(film.resources().chain(self.resources()));
        let blocks = (self.cells + BLOCK - 1) / BLOCK;
        let threads = [self.cells, blocks, UVec2::ONE, blocks];
        for (program, threads) in Program::find_stars().iter().zip(threads) {
            batch.dispatch(program, &resources, threads);
        }
    }
}

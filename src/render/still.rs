//! Whole pictures of any size, in tiles and in slices short enough for any driver.

use std::time::Duration;

use anyhow::Result;
use glam::{UVec2, uvec2};
use image::{GenericImage, RgbaImage};

use super::{Pace, Renderer, Shot, Staged, View};
use crate::{job::Progress, picture::Image};

const SLICE: Duration = Duration::from_millis(80);
/// A picture of more pixels is rendered in tiles, and takes its flare from a copy of this many.
const WHOLE_PIXELS: u32 = 2560 * 1440;
const TILE_SIDE: u32 = 1536;

impl Renderer {
    /// Premultiplied linear light, with no exposure or tone map.
    pub fn linear(&mut self, staged: &Staged, shot: &Shot, progress: &Progress) -> Result<Image> {
        let mut image = Image::new(0, 0);
        self.tiles(staged, shot, progress, |renderer, view, origin| {
            let tile = view.read_linear(renderer, staged, shot)?;
            if view.size == shot.size {
                image = tile;
                return Ok(());
            }
            if origin == UVec2::ZERO {
                image = Image::new(shot.size.x as usize, shot.size.y as usize);
            }
            image.paste(&tile, origin.x as usize, origin.y as usize);
            Ok(())
        })?;
        Ok(image)
    }

    /// As displayed: sRGB with straight alpha.
    pub fn encoded(
        &mut self,
        staged: &Staged,
        shot: &Shot,
        progress: &Progress,
    ) -> Result<RgbaImage> {
        let mut image = RgbaImage::new(shot.size.x, shot.size.y);
        self.tiles(staged, shot, progress, |renderer, view, origin| {
            Ok(image.copy_from(
                &view.read_encoded(renderer, staged, shot)?,
                origin.x,
                origin.y,
            )?)
        })?;
        Ok(image)
    }

    fn tiles(
        &mut self,
        staged: &Staged,
        shot: &Shot,
        progress: &Progress,
        mut take: impl FnMut(&mut Self, &View, UVec2) -> Result<()>,
    ) -> Result<()> {
        staged
            .notices
            .iter()
            .for_each(|notice| progress.notice(notice));
        let (mut pace, pixels) = (Pace::cautious(&self.gpu), shot.size.element_product());
        if pixels <= WHOLE_PIXELS {
            let mut view = View::whole(&self.gpu, shot.size);
            self.complete(&mut view, staged, shot, &mut pace, progress)?;
            return take(self, &view, UVec2::ZERO);
        }
        let size = (shot.size.as_vec2() * (WHOLE_PIXELS as f32 / pixels as f32).sqrt())
            .round()
            .as_uvec2();
        let (mut guide, guide_shot) = (
            View::whole(&self.gpu, size),
            Shot {
                size,
                samples: shot.samples.min(16),
                ..*shot
            },
        );
        if shot.flare_of(staged).is_some() {
            self.complete(
                &mut guide,
                staged,
                &guide_shot,
                &mut pace,
                &progress.span(0.0, 0.1),
            )?;
            let mut batch = self.batch();
            guide.find_stars(self, &mut batch, staged, &guide_shot);
            self.gpu.finish(batch.end())?;
        }
        let counts = (shot.size + TILE_SIDE - 1) / TILE_SIDE;
        for index in 0..counts.element_product() {
            let origin = uvec2(index % counts.x, index / counts.x) * TILE_SIDE;
            let mut view = guide.tile(
                &self.gpu,
                origin,
                (shot.size - origin).min(UVec2::splat(TILE_SIDE)),
            );
            let part = progress
                .span(0.1, 1.0)
                .part(index as usize, counts.element_product() as usize);
            // An empty tile says nothing of the next one's cost.
            pace = Pace::cautious(&self.gpu);
            self.complete(&mut view, staged, shot, &mut pace, &part)?;
            take(self, &view, origin)?;
        }
        Ok(())
    }

    pub fn complete(
        &mut self,
        view: &mut View,
        staged: &Staged,
        shot: &Shot,
        pace: &mut Pace,
        progress: &Progress,
    ) -> Result<()> {
        while !view.is_done(shot) {
            view.draw(self, staged, shot, pace, SLICE, None)?;
            progress.report(view.samples_done() / shot.samples as f32)?;
        }
        Ok(())
    }
}

//! Whole pictures of any size, in tiles and in slices short enough for any driver.

use std::time::Instant;

use anyhow::Result;
use glam::UVec2;
use image::{GenericImage, GenericImageView, RgbaImage};

use super::{
    forecast::Forecaster,
    passes::denoise,
    readback::Arriving,
    renderer::Renderer,
    shot::Shot,
    staged::Staged,
    sweep::GROUP_SIDE,
    tiling::{Tile, Tiling},
    view::View,
};
use crate::{job::Progress, picture::Image};

/// The most samples of the smaller copy in which a tiled picture's stars are found.
const GUIDE_SAMPLES: u32 = 16;
/// That copy's share of the progress bar, and a lit ground's.
const GUIDE_SHARE: f32 = 0.1;
const GROUND_SHARE: f32 = 0.1;
/// The size of the copy that shows which tiles are slow.
const SURVEY_PIXELS: u32 = 192 * 192;

impl Renderer {
    /// Premultiplied linear light, with no exposure or tone map.
    pub fn linear(&mut self, staged: &Staged, shot: &Shot, progress: &Progress) -> Result<Image> {
        Ok(self.linear_series(staged, &[*shot], progress)?.remove(0))
    }

    /// A linear picture of each shot. Each tile is fetched while the device draws the next.
    pub fn linear_series(
        &mut self,
        staged: &Staged,
        shots: &[Shot],
        progress: &Progress,
    ) -> Result<Vec<Image>> {
        let mut images = Vec::new();
        let mut receive = |renderer: &mut Self, sent: Option<(Arriving, Tile, UVec2)>| {
            if let Some((arriving, tile, whole_size)) = sent {
                let pixels = renderer.readback.receive_linear(&renderer.gpu, arriving)?;
                add_tile(&mut images, &tile, pixels, whole_size);
            }
            anyhow::Ok(())
        };
        let mut last_sent = None;
        for (index, shot) in shots.iter().enumerate() {
            let part = progress.part(index, shots.len());
            self.tiles(staged, shot, &part, |renderer, view, tile| {
                let arriving = view.send_linear(renderer, staged, shot)?;
                receive(renderer, last_sent.replace((arriving, tile, shot.size)))
            })?;
        }
        receive(self, last_sent)?;
        Ok(images)
    }

    /// As displayed: sRGB with straight alpha.
    pub fn encoded(
        &mut self,
        staged: &Staged,
        shot: &Shot,
        progress: &Progress,
    ) -> Result<RgbaImage> {
        let mut image = RgbaImage::new(shot.size.x, shot.size.y);
        self.tiles(staged, shot, progress, |renderer, view, tile| {
            let pixels = view.read_encoded(renderer, staged, shot)?;
            let (margin, kept) = (tile.margin(), tile.kept);
            let pixels = pixels.view(margin.x, margin.y, kept.size.x, kept.size.y);
            Ok(image.copy_from(&*pixels, kept.origin.x, kept.origin.y)?)
        })?;
        Ok(image)
    }

    fn tiles(
        &mut self,
        staged: &Staged,
        shot: &Shot,
        progress: &Progress,
        mut take: impl FnMut(&mut Self, &View, Tile) -> Result<()>,
    ) -> Result<()> {
        for notice in &staged.notices {
            progress.notice(notice);
        }
        progress.forecast(None);
        let ground_share = staged.unsettled_ground(shot).map_or(0.0, |_| GROUND_SHARE);
        self.settle_ground(staged, shot, &progress.span(0.0, ground_share))?;
        let progress = &progress.span(ground_share, 1.0);
        if shot.size.element_product() <= self.tiling.most_whole_pixels {
            let mut view = View::whole(&self.gpu, shot.size);
            self.complete(&mut view, staged, shot, progress)?;
            return take(self, &view, Tile::whole(shot.size));
        }
        let reach = if shot.is_denoised(staged) {
            denoise::REACH
        } else {
            0
        };
        let tiles = Tiling {
            overlap: self.tiling.overlap.max(reach),
            ..self.tiling
        }
        .tiles(shot.size);
        let shares = self.shares_of_work(staged, shot, &tiles, progress)?;
        let mut done = shot.flare_of(staged).map_or(0.0, |_| GUIDE_SHARE);
        let guide = self.flare_guide(staged, shot, &progress.span(0.0, done))?;
        let for_tiles = 1.0 - done;
        for (tile, share) in tiles.into_iter().zip(shares) {
            let mut view = guide.tile(&self.gpu, tile.drawn.origin, tile.drawn.size);
            let part = progress.span(done, done + for_tiles * share);
            self.complete(&mut view, staged, shot, &part)?;
            take(self, &view, tile)?;
            done += for_tiles * share;
        }
        Ok(())
    }

    /// Each tile's share of the time. In a traced picture, the tiles with the subject take nearly all of it, so a small
    /// copy is judged first.
    pub(super) fn shares_of_work(
        &self,
        staged: &Staged,
        shot: &Shot,
        tiles: &[Tile],
        progress: &Progress,
    ) -> Result<Vec<f32>> {
        let survey = Shot {
            size: shrunk(shot.size, SURVEY_PIXELS),
            until_clean: true,
            ..*shot
        };
        let mut view = View::whole(&self.gpu, survey.size);
        // A shot of few samples has its outlook from the start, and so is not surveyed.
        while view.outlook(&survey).is_none() && !view.is_done(&survey) {
            let slice = view.draw(self, staged, &survey, self.gpu.patient_slice(), None)?;
            self.gpu.wait_for(&slice.submission)?;
            progress.report(0.0)?;
        }
        let group_size = GROUP_SIDE as f32 * shot.size.as_vec2() / survey.size.as_vec2();
        let work_in = |tile: &Tile| -> f32 {
            if view.prospects().is_empty() {
                return tile.drawn.size.element_product() as f32;
            }
            let work = view.prospects().iter().map(|each| {
                let samples = if shot.until_clean { each.samples } else { 1 };
                let corner = each.group.as_vec2() * group_size;
                each.cost * samples as f32 * tile.drawn.overlap_with(corner, corner + group_size)
            });
            work.sum()
        };
        let work: Vec<_> = tiles.iter().map(work_in).collect();
        let all: f32 = work.iter().sum();
        Ok(work.iter().map(|work| work / all).collect())
    }

    /// A smaller view of the whole picture, with its stars found.
    fn flare_guide(&self, staged: &Staged, shot: &Shot, progress: &Progress) -> Result<View> {
        let shot = Shot {
            size: shrunk(shot.size, self.tiling.most_whole_pixels),
            samples: shot.samples.min(GUIDE_SAMPLES),
            ..*shot
        };
        let mut guide = View::whole(&self.gpu, shot.size);
        if shot.flare_of(staged).is_some() {
            self.complete(&mut guide, staged, &shot, progress)?;
            let mut batch = self.batch("find stars");
            guide.develop(&mut batch, staged, &shot);
            self.gpu.finish(batch.end())?;
        }
        Ok(guide)
    }

    pub(super) fn complete(
        &self,
        view: &mut View,
        staged: &Staged,
        shot: &Shot,
        progress: &Progress,
    ) -> Result<()> {
        let mut forecaster = Forecaster::default();
        while !view.is_done(shot) {
            let slice = view.draw(self, staged, shot, self.gpu.patient_slice(), None)?;
            // Whoever reads the picture waits for the last slice.
            if !view.is_done(shot) {
                self.gpu.wait_for(&slice.submission)?;
            }
            let (done, guess) = (view.samples_done(), shot.samples as f32);
            let fraction = forecaster.note(Instant::now(), done, view.outlook(shot), guess);
            progress.forecast(forecaster.end);
            progress.report(fraction)?;
        }
        progress.report(1.0)
    }
}

/// A size of the same shape, with about this many pixels.
fn shrunk(size: UVec2, pixels: u32) -> UVec2 {
    let scale = (pixels as f32 / size.element_product() as f32).sqrt();
    (size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

/// A tile at the origin begins the next picture.
fn add_tile(images: &mut Vec<Image>, tile: &Tile, pixels: Image, whole_size: UVec2) {
    if tile.kept.size == whole_size {
        return images.push(pixels);
    }
    if tile.kept.origin == UVec2::ZERO {
        images.push(Image::new(whole_size.x as usize, whole_size.y as usize));
    }
    let image = images.last_mut().expect("the first tile is at the origin");
    let [margin, origin, size] =
        [tile.margin(), tile.kept.origin, tile.kept.size].map(|pair| pair.as_usizevec2());
    let kept = Image::from_fn(size.x, size.y, |x, y| pixels.at(margin.x + x, margin.y + y));
    image.paste(&kept, origin.x, origin.y);
}

//! Whole pictures of any size, in tiles and in slices short enough for any driver.

use anyhow::Result;
use glam::UVec2;
use image::{GenericImage, GenericImageView, RgbaImage};

use super::{
    passes::denoise,
    readback::Arriving,
    renderer::Renderer,
    shot::Shot,
    staged::Staged,
    tiling::{Tile, Tiling},
    view::View,
};
use crate::{job::Progress, picture::Image};

/// The most samples of the smaller copy in which a tiled picture's stars are found.
const GUIDE_SAMPLES: u32 = 16;
/// A lit ground's share of the progress bar.
const GROUND_SHARE: f32 = 0.2;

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
        let ground_share = staged.unsettled_ground(shot).map_or(0.0, |_| GROUND_SHARE);
        self.settle_ground(staged, shot, &progress.span(0.0, ground_share))?;
        let progress = &progress.span(ground_share, 1.0);
        if shot.size.element_product() <= self.tiling.most_whole_pixels {
            let mut view = View::whole(&self.gpu, shot.size);
            self.complete(&mut view, staged, shot, progress)?;
            return take(self, &view, Tile::whole(shot.size));
        }
        let guide = self.flare_guide(staged, shot, &progress.span(0.0, 0.1))?;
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
        for (index, tile) in tiles.iter().enumerate() {
            let mut view = guide.tile(&self.gpu, tile.drawn.origin, tile.drawn.size);
            let part = progress.span(0.1, 1.0).part(index, tiles.len());
            self.complete(&mut view, staged, shot, &part)?;
            take(self, &view, *tile)?;
        }
        Ok(())
    }

    /// A smaller view of the whole picture, with its stars found.
    fn flare_guide(&self, staged: &Staged, shot: &Shot, progress: &Progress) -> Result<View> {
        let scale =
            (self.tiling.most_whole_pixels as f32 / shot.size.element_product() as f32).sqrt();
        let shot = Shot {
            size: (shot.size.as_vec2() * scale).round().as_uvec2(),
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
        while !view.is_done(shot) {
            let slice = view.draw(self, staged, shot, self.gpu.patient_slice(), None)?;
            // Whoever reads the picture waits for the last slice.
            if !view.is_done(shot) {
                self.gpu.wait_for(&slice.submission)?;
            }
            progress.report(view.samples_done() / view.samples_expected(shot))?;
        }
        Ok(())
    }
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

//! Clips and turntables as numbered frames, a sprite sheet, or one file that plays.

mod loops;
mod mp4;
mod sheet;
mod sheet_camera;
mod timing;

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::sheet::{Framing, Sheet, SheetOptions};
use self::{loops::LoopFormat, timing::Timing};
use super::{
    Exporter,
    picture::{PictureRequest, add_picture},
};
use crate::{
    files,
    job::Progress,
    limits,
    preset::{Preset, table::choice},
};

choice! {
    Motion {
        /// One file a frame: NAME_0000.png and so on
        Frames = "Numbered frames",
        /// All frames on one picture, with a row for each clip
        Sheet = "Sprite sheet",
        /// One .mp4, .webp or .gif, or an APNG as .png or .apng
        Loop = "One file that plays",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnimationRequest {
    /// Its time is that of frame 0.
    pub picture: PictureRequest,
    pub motion: Motion,
    pub fps: u32,
    /// The whole loop where `None`.
    pub frames: Option<RangeInclusive<u32>>,
    pub sheet: SheetOptions,
}

impl AnimationRequest {
    pub fn frame_numbers(&self, preset: &Preset) -> Result<Vec<u32>> {
        let duration_s = preset.duration_s();
        ensure!(
            duration_s > 0.0,
            "nothing moves: choose a clip (material.clip) or switch on the turntable (turntable.enabled)"
        );
        let count = ((duration_s * self.fps as f32).round() as u32).max(1);
        let frames = self.frames.clone().unwrap_or(0..=count - 1);
        ensure!(
            *frames.end() < count,
            "there is no frame {}: the loop has frames 0 to {}",
            frames.end(),
            count - 1
        );
        ensure!(
            frames.end() - frames.start() < limits::FRAMES,
            "{} frames is past the limit of {}",
            frames.end() - frames.start() + 1,
            limits::FRAMES
        );
        Ok(frames.collect())
    }

    /// Whether its kind of file can hold it.
    pub fn check_format(&self) -> Result<()> {
        let PictureRequest {
            path,
            size,
            transparent,
            ..
        } = &self.picture;
        match self.motion {
            Motion::Loop => LoopFormat::of(path)
                .and_then(|format| format.check(*size, *transparent))
                .with_context(|| path.display().to_string())?,
            Motion::Sheet => ensure!(
                !self.picture.format()?.is_linear(),
                "{}: a sprite sheet is written as .png or .jpg",
                path.display()
            ),
            Motion::Frames => drop(self.picture.format()?),
        }
        Ok(())
    }

    pub fn paths(&self, preset: &Preset) -> Result<Vec<PathBuf>> {
        let numbered = |frame: u32| files::with_suffix(&self.picture.path, &format!("{frame:04}"));
        let path = self.picture.path.clone();
        Ok(match self.motion {
            Motion::Frames => self
                .frame_numbers(preset)?
                .into_iter()
                .map(numbered)
                .collect(),
            Motion::Sheet => [path].into_iter().chain(self.atlas_path()).collect(),
            Motion::Loop => vec![path],
        })
    }
}

impl Exporter {
    pub fn write_animation(
        &mut self,
        preset: &Preset,
        request: &AnimationRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let AnimationRequest {
            picture, motion, ..
        } = request;
        request.check_format()?;
        if *motion == Motion::Sheet {
            return self.write_sheet(preset, request, progress);
        }
        let timing = Timing::of(request, preset, progress)?;
        let shot = picture.shot(preset)?;
        let path = &picture.path;
        let count = timing.count;
        let paths = request.paths(preset)?;
        let mut batch = self.batch_for(preset, &paths, progress)?;
        let scene = self.scene(preset, &progress.span(0.0, 0.05))?;
        let renderer = self.renderer()?;
        // Holding the first frame keeps the maps uploaded for the others.
        let _first = renderer.stage_for(&scene, &shot)?;
        let moment = |index: usize| {
            (
                scene.at(picture.time_s + timing.time_s(index)),
                progress.span(0.05, 1.0).part(index, count),
            )
        };
        if *motion == Motion::Frames {
            for (index, path) in paths.iter().enumerate() {
                let (scene, progress) = moment(index);
                let staged = renderer.stage_for(&scene, &shot)?;
                add_picture(
                    &mut batch,
                    path,
                    picture.format()?,
                    renderer,
                    (&staged, &shot),
                    &progress,
                )?;
            }
            progress.report(1.0)?;
            return batch.commit();
        }
        let images = (0..count).map(|index| {
            let (scene, progress) = moment(index);
            renderer
                .stage_for(&scene, &shot)
                .and_then(|staged| renderer.encoded(&staged, &shot, &progress))
        });
        batch.add(path, |out| {
            LoopFormat::of(path)?.write(images, shot.size, timing, out)
        })?;
        progress.report(1.0)?;
        batch.commit()
    }
}

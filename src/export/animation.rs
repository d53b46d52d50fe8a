//! Clips and turntables as numbered frames, a sprite sheet, or a looping GIF or APNG.

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Result, ensure};
use image::{GenericImage, RgbaImage, codecs::gif};

use super::{
    Workshop,
    picture::{PictureRequest, add_picture, has_alpha},
};
use crate::{
    files::{self, Batch},
    job::Progress,
    limits,
    picture::write,
    preset::{Preset, table::choice},
};

choice! {
    #[derive(clap::ValueEnum)]
    Motion {
        /// One file a frame: NAME_0000.png and so on
        Frames = "Numbered frames",
        /// All frames on one picture, in reading order
        Sheet = "Sprite sheet",
        /// One animated .gif, or an APNG as .png or .apng
        Loop = "GIF or APNG",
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
            "{count} frames is past the limit of {}",
            limits::FRAMES
        );
        Ok(frames.collect())
    }

    pub fn paths(&self, preset: &Preset) -> Result<Vec<PathBuf>> {
        let numbered = |frame: u32| files::with_suffix(&self.picture.path, &format!("{frame:04}"));
        let frames = self.frame_numbers(preset)?;
        Ok(if self.motion == Motion::Frames {
            frames.into_iter().map(numbered).collect()
        } else {
            vec![self.picture.path.clone()]
        })
    }
}

impl Workshop {
    pub fn write_animation(
        &mut self,
        preset: &Preset,
        request: &AnimationRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let AnimationRequest {
            picture,
            motion,
            fps,
            ..
        } = request;
        let (frames, shot, path) = (
            request.frame_numbers(preset)?,
            picture.shot(preset)?,
            &picture.path,
        );
        let (count, columns) = (frames.len(), (frames.len() as f32).sqrt().ceil() as u32);
        let sheet_size = shot.size * glam::uvec2(columns, (count as u32).div_ceil(columns));
        let extension = files::extension(path);
        match motion {
            Motion::Loop => ensure!(
                ["gif", "png", "apng"].contains(&&*extension),
                "{}: a loop is written as .gif, .png or .apng",
                path.display()
            ),
            Motion::Sheet => {
                ensure!(
                    !picture.format()?.is_linear(),
                    "{}: a sprite sheet is written as .png or .jpg",
                    path.display()
                );
                let limit = limits::IMAGE_SIDE;
                ensure!(
                    sheet_size.max_element() <= limit,
                    "a sheet of {} × {} is past the limit of {limit} pixels a side",
                    sheet_size.x,
                    sheet_size.y
                );
            }
            Motion::Frames => drop(picture.format()?),
        }
        let scene = self.scene(preset, &progress.span(0.0, 0.05))?;
        let (renderer, mut batch) = (self.renderer()?, Batch::default());
        // Holding the first frame keeps the maps uploaded for the others.
        let first = renderer.stage(&scene)?;
        let moment = |index: usize| {
            (
                scene.at(picture.time_s + frames[index] as f32 / *fps as f32),
                progress.span(0.05, 1.0).part(index, count),
            )
        };
        if *motion == Motion::Frames {
            for (index, path) in request.paths(preset)?.iter().enumerate() {
                let (scene, progress) = moment(index);
                let staged = renderer.stage(&scene)?;
                add_picture(
                    &mut batch,
                    path,
                    picture.format()?,
                    renderer,
                    (&staged, &shot),
                    &progress,
                )?;
            }
            return batch.commit();
        }
        let images = (0..count).map(|index| {
            let (scene, progress) = moment(index);
            renderer
                .stage(&scene)
                .and_then(|staged| renderer.encoded(&staged, &shot, &progress))
        });
        batch.add(path, |out| match motion {
            Motion::Sheet => {
                let mut sheet = RgbaImage::new(sheet_size.x, sheet_size.y);
                for (image, index) in images.zip(0..) {
                    sheet.copy_from(
                        &image?,
                        index % columns * shot.size.x,
                        index / columns * shot.size.y,
                    )?;
                }
                write::encoded(sheet, picture.format()?, has_alpha(&first, &shot), out)
            }
            _ if extension == "gif" => write_gif(images, *fps, out),
            _ => write_apng(images, count as u32, shot.size, *fps, out),
        })?;
        batch.commit()
    }
}

fn write_gif(
    images: impl Iterator<Item = Result<RgbaImage>>,
    fps: u32,
    out: impl std::io::Write,
) -> Result<()> {
    let mut encoder = gif::GifEncoder::new_with_speed(out, 5);
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for (image, index) in images.zip(0..) {
        let mut image = image?;
        // A GIF's pixels are either clear or opaque.
        image.pixels_mut().for_each(|pixel| {
            pixel.0 = if pixel[3] < 128 {
                [0; 4]
            } else {
                [pixel[0], pixel[1], pixel[2], 255]
            }
        });
        // Delays are whole hundredths of a second, so round each frame's end and keep the loop's length.
        let hundredths = |frame: u32| (100 * frame + fps / 2) / fps;
        let delay = image::Delay::from_numer_denom_ms(
            10 * (hundredths(index + 1) - hundredths(index)).max(2),
            1,
        );
        encoder.encode_frame(image::Frame::from_parts(image, 0, 0, delay))?;
    }
    Ok(())
}

fn write_apng(
    images: impl Iterator<Item = Result<RgbaImage>>,
    count: u32,
    size: glam::UVec2,
    fps: u32,
    out: impl std::io::Write,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(count, 0)?;
    encoder.set_frame_delay(1, fps as u16)?;
    let mut writer = encoder.write_header()?;
    for image in images {
        writer.write_image_data(&image?)?;
    }
    Ok(writer.finish()?)
}

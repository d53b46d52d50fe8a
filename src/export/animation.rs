//! Clips and turntables as numbered frames, a sprite sheet, or a looping GIF or APNG.

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Result, ensure};
use image::{GenericImage, RgbaImage, codecs::gif};

use super::{
    Exporter,
    picture::{PictureRequest, add_picture, has_alpha},
};
use crate::{
    files,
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
            "{} frames is past the limit of {}",
            frames.end() - frames.start() + 1,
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

/// Viewers play a GIF's frame that is shorter than two hundredths of a second as if it were ten.
const SHORTEST_GIF_DELAY: usize = 2;

/// Frames at even steps through a stretch of time.
#[derive(Clone, Copy)]
struct Timing {
    first: u32,
    count: usize,
    /// Frames a second.
    rate: f32,
}

impl Timing {
    fn of(request: &AnimationRequest, preset: &Preset, progress: &Progress) -> Result<Self> {
        let frames = request.frame_numbers(preset)?;
        let mut timing = Self {
            first: frames[0],
            count: frames.len(),
            rate: request.fps as f32,
        };
        if request.motion != Motion::Loop {
            return Ok(timing);
        }
        // A file that plays by itself lasts as long as the loop, even where that is no whole number of frames.
        if request.frames.is_none() {
            timing.rate = timing.count as f32 / preset.duration_s();
        }
        let most = (timing.hundredths() / SHORTEST_GIF_DELAY).max(1);
        if files::extension(&request.picture.path) == "gif" && timing.count > most {
            if request.fps as usize * SHORTEST_GIF_DELAY > 100 {
                progress.notice("a GIF plays at most 50 frames a second, so it has that rate; an APNG can be faster");
            }
            let share = most as f32 / timing.count as f32;
            timing = Self {
                first: (timing.first as f32 * share).round() as u32,
                count: most,
                rate: timing.rate * share,
            };
        }
        Ok(timing)
    }

    fn time_s(self, index: usize) -> f32 {
        (self.first as usize + index) as f32 / self.rate
    }

    /// The length, in hundredths of a second.
    fn hundredths(self) -> usize {
        (100.0 * self.count as f32 / self.rate).round() as usize
    }

    /// Delays are whole hundredths of a second, so each frame's end is rounded, which keeps the loop's length.
    fn gif_delay(self, index: usize) -> usize {
        let start = |index: usize| self.hundredths() * index / self.count;
        (start(index + 1) - start(index)).max(SHORTEST_GIF_DELAY)
    }

    /// Seconds a frame, as the nearest fraction of two 16-bit numbers with a small numerator.
    fn apng_delay(self) -> (u16, u16) {
        let fraction =
            |numerator: u16| (numerator, (f32::from(numerator) * self.rate).round() as u16);
        let error = |(numerator, denominator): &(u16, u16)| {
            (f32::from(*denominator) / f32::from(*numerator) - self.rate).abs()
        };
        let candidates = (1..=250).map(fraction);
        candidates
            .min_by(|a, b| error(a).total_cmp(&error(b)))
            .unwrap_or_default()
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
        let timing = Timing::of(request, preset, progress)?;
        let shot = picture.shot(preset)?;
        let path = &picture.path;
        let count = timing.count;
        let columns = (count as f32).sqrt().ceil() as u32;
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
        let paths = request.paths(preset)?;
        let mut batch = self.batch_for(preset, &paths, progress)?;
        let scene = self.scene(preset, &progress.span(0.0, 0.05))?;
        let renderer = self.renderer()?;
        // Holding the first frame keeps the maps uploaded for the others.
        let first = renderer.stage(&scene)?;
        let moment = |index: usize| {
            (
                scene.at(picture.time_s + timing.time_s(index)),
                progress.span(0.05, 1.0).part(index, count),
            )
        };
        if *motion == Motion::Frames {
            for (index, path) in paths.iter().enumerate() {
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
            progress.report(1.0)?;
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
            _ if extension == "gif" => write_gif(images, timing, out),
            _ => write_apng(images, shot.size, timing, out),
        })?;
        progress.report(1.0)?;
        batch.commit()
    }
}

fn write_gif(
    images: impl Iterator<Item = Result<RgbaImage>>,
    timing: Timing,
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
        let delay = image::Delay::from_numer_denom_ms(10 * timing.gif_delay(index) as u32, 1);
        encoder.encode_frame(image::Frame::from_parts(image, 0, 0, delay))?;
    }
    Ok(())
}

fn write_apng(
    images: impl Iterator<Item = Result<RgbaImage>>,
    size: glam::UVec2,
    timing: Timing,
    out: impl std::io::Write,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(timing.count as u32, 0)?;
    let (numerator, denominator) = timing.apng_delay();
    encoder.set_frame_delay(numerator, denominator)?;
    let mut writer = encoder.write_header()?;
    for image in images {
        writer.write_image_data(&image?)?;
    }
    Ok(writer.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_lasts_its_true_length_at_any_rate() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut preset = Preset::default();
        preset.turntable.enabled = true;
        for fps in 1..=240 {
            let hundredths = random.usize(2..900);
            preset.turntable.period_s = hundredths as f32 / 100.0;
            let timing = |path: &str| {
                let picture = PictureRequest {
                    path: path.into(),
                    size: glam::UVec2::ONE,
                    term: "final".into(),
                    samples: None,
                    transparent: false,
                    time_s: 0.0,
                };
                let request = AnimationRequest {
                    picture,
                    motion: Motion::Loop,
                    fps,
                    frames: None,
                };
                Timing::of(&request, &preset, &Progress::default()).unwrap()
            };
            let gif = timing("a.gif");
            let delays = (0..gif.count).map(|index| gif.gif_delay(index));
            assert_eq!(delays.sum::<usize>(), hundredths, "at {fps}");
            assert!((gif.time_s(gif.count) - preset.duration_s()).abs() < 1e-4);

            let apng = timing("a.apng");
            let (numerator, denominator) = apng.apng_delay();
            let length_s = apng.count as f32 * f32::from(numerator) / f32::from(denominator);
            assert!(
                (length_s - preset.duration_s()).abs() < 0.02,
                "{length_s} s at {fps}"
            );
        }
    }
}

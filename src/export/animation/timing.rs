//! When each frame is taken, and how long it shows.

use anyhow::Result;

use super::{AnimationRequest, Motion};
use crate::{files, job::Progress, preset::Preset};

/// Viewers play a frame of a GIF or a WebP that is shorter than two hundredths of a second as if it were ten.
const SHORTEST_DELAY: usize = 2;

/// Frames at even steps through a stretch of time.
#[derive(Clone, Copy)]
pub struct Timing {
    first: u32,
    pub count: usize,
    /// Frames a second.
    pub rate: f32,
}

impl Timing {
    pub fn of(request: &AnimationRequest, preset: &Preset, progress: &Progress) -> Result<Self> {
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
        let most = (timing.hundredths() / SHORTEST_DELAY).max(1);
        let extension = files::extension(&request.picture.path);
        if matches!(extension.as_str(), "gif" | "webp") && timing.count > most {
            if request.fps as usize * SHORTEST_DELAY > 100 {
                progress.notice("a GIF or a WebP plays at most 50 frames a second, so it has that rate; an APNG or an MP4 can be faster");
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

    pub fn time_s(self, index: usize) -> f32 {
        (self.first as usize + index) as f32 / self.rate
    }

    /// From the start of the file.
    pub fn milliseconds(self, index: usize) -> i32 {
        (1000.0 * index as f32 / self.rate).round() as i32
    }

    /// The length, in hundredths of a second.
    fn hundredths(self) -> usize {
        (100.0 * self.count as f32 / self.rate).round() as usize
    }

    /// Delays are whole hundredths of a second, so each frame's end is rounded, which keeps the loop's length.
    pub fn gif_delay(self, index: usize) -> usize {
        let start = |index: usize| self.hundredths() * index / self.count;
        (start(index + 1) - start(index)).max(SHORTEST_DELAY)
    }

    /// Seconds a frame, as the nearest fraction of two 16-bit numbers with a small numerator.
    pub fn apng_delay(self) -> (u16, u16) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::picture::PictureRequest;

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
                    from_above: false,
                    is_raw: false,
                };
                let request = AnimationRequest {
                    picture,
                    motion: Motion::Loop,
                    fps,
                    frames: None,
                    sheet: Default::default(),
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

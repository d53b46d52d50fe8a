//! `glisten bench`

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use glam::UVec2;

use super::options::{self, PresetOption};
use crate::{
    export::Workshop,
    job::Progress,
    limits,
    render::{Canvas, Pace, Shot, View, bake::Surround},
    scene::{self, Part, Reads},
};

/// Time whole frames, to completion
#[derive(Args)]
#[command(after_help = "Example:\n  glisten bench traced-diamond --size 1920x1080 --json")]
pub struct Bench {
    #[command(flatten)]
    preset: PresetOption,
    /// The frame's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = options::picture_size)]
    size: UVec2,
    /// Samples a pixel; the viewport takes 1 while dragging
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::SAMPLES)))]
    samples: u32,
    /// What to time
    #[arg(long, default_value = "frame")]
    work: Work,
    /// Print JSON with `adapter` and `frame_ms`
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Work {
    /// Sampling, flare and display, as in the viewport
    Frame,
    /// The interior map at `material.bake.size`, read back
    Bake,
    /// Building or reading the stone, with what the tracer needs of it
    Stone,
    /// Reading every file and uploading it
    Load,
}

impl Bench {
    pub fn run(self, workshop: &mut Workshop, progress: &Progress) -> Result<Vec<String>> {
        let (preset, quiet) = (self.preset.open()?, &progress.span(0.0, 0.0));
        let frame_ms = match self.work {
            Work::Frame => {
                let scene = workshop.scene(&preset, quiet)?;
                let renderer = workshop.renderer()?;
                let (most, shot) = (
                    View::most_pixels(&renderer.gpu),
                    Shot {
                        samples: self.samples,
                        ..Shot::of(&preset, self.size)
                    },
                );
                anyhow::ensure!(
                    u64::from(self.size.element_product()) <= most,
                    "one frame on this adapter has a limit of {most} pixels"
                );
                let staged = renderer.stage(&scene)?;
                let (mut view, canvas) = (
                    View::whole(&renderer.gpu, self.size),
                    Canvas::new(&renderer.gpu, self.size),
                );
                let mut pace = Pace::cautious(&renderer.gpu);
                median_ms(progress, || {
                    view.restart();
                    while !view.is_done(&shot) {
                        view.draw(
                            renderer,
                            &staged,
                            &shot,
                            &mut pace,
                            Duration::from_millis(200),
                            Some(&canvas),
                        )?;
                        quiet.report(0.0)?;
                    }
                    Ok(())
                })?
            }
            Work::Bake => {
                let scene = workshop.scene(
                    &scene::bake_preset(&preset)
                        .context("only a diamond has an interior to bake")?,
                    quiet,
                )?;
                let renderer = workshop.renderer()?;
                let staged = renderer.stage(&scene)?;
                median_ms(progress, || {
                    renderer
                        .surround(&staged, &Surround::bake(&scene, self.samples), quiet)
                        .map(drop)
                })?
            }
            Work::Stone => {
                let request = Part::Stone
                    .request(&preset)
                    .context("this material has no stone")?;
                median_ms(progress, || {
                    Workshop::default()
                        .store
                        .stone(&request, &mut Reads::default(), quiet)
                        .map(drop)
                })?
            }
            Work::Load => {
                let renderer = workshop.renderer()?;
                median_ms(progress, || {
                    renderer.stage(&Workshop::default().scene(&preset, quiet)?)?;
                    renderer.release_unused();
                    renderer.gpu.wait()
                })?
            }
        };
        let adapter = &workshop.renderer()?.gpu.info.name;
        Ok(vec![match self.json {
            true => serde_json::json!({ "adapter": adapter, "frame_ms": frame_ms, "size": self.size, "samples": self.samples }).to_string(),
            false => format!("{frame_ms:.3} ms on {adapter}"),
        }])
    }
}

/// Warms up, then takes at least 3 runs and at least a second.
fn median_ms(progress: &Progress, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    work()?;
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || start.elapsed() < Duration::from_secs(1) {
        let before = Instant::now();
        work()?;
        times.push(before.elapsed().as_secs_f64() * 1e3);
        progress.report(
            (times.len() as f32 / 3.0)
                .min(start.elapsed().as_secs_f32())
                .min(1.0),
        )?;
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

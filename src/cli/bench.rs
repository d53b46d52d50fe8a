//! `glisten bench`

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use glam::UVec2;

use super::options::{self, PresetOption};
use crate::{
    export::Exporter,
    job::Progress,
    limits,
    preset::Preset,
    render::{Canvas, SLICE, Shot, View, surround::Surround},
    scene::{BAKE_SAMPLES, Part, Reads},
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
    /// Samples a pixel [default: 1, as the viewport takes while dragging; 8 for a bake; the preset's for a ground]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::SAMPLES)))]
    samples: Option<u32>,
    /// What to time
    #[arg(long, default_value = "frame")]
    work: Work,
    /// Print JSON with `adapter`, `frame_ms`, `size` and `samples`
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Work {
    /// Sampling, flare and display, as in the viewport
    Frame,
    /// The same, until the picture is clean
    Picture,
    /// A lit ground's shadow and caustic, from nothing to what a picture of this size gets
    Ground,
    /// The interior map at `material.bake.size`, read back
    Bake,
    /// Building or reading the stone or the piece, with what the tracer needs of it
    Stone,
    /// Reading every file and uploading it
    Load,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    adapter: &'a str,
    frame_ms: f64,
    size: UVec2,
    samples: u32,
}

impl Bench {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<String>> {
        let preset = self.preset.open(&exporter.store)?;
        let samples = self.samples.unwrap_or(match self.work {
            Work::Bake => BAKE_SAMPLES,
            Work::Ground | Work::Picture => Shot::default_samples(&preset),
            _ => 1,
        });
        let shot = Shot {
            samples,
            is_draft: self.samples.is_none() && matches!(self.work, Work::Frame),
            until_clean: matches!(self.work, Work::Picture),
            ..Shot::of(&preset, self.size)
        };
        let frame_ms = match self.work {
            Work::Frame | Work::Picture => time_frame(exporter, &preset, &shot, progress)?,
            Work::Ground => time_ground(exporter, &preset, &shot, progress)?,
            Work::Bake => time_bake(exporter, &preset, samples, progress)?,
            Work::Stone => time_stone(&preset, progress)?,
            Work::Load => time_load(exporter, &preset, progress)?,
        };
        let adapter = &exporter.renderer()?.gpu.info.name;
        let line = if self.json {
            serde_json::to_string(&Report {
                adapter,
                frame_ms,
                size: self.size,
                samples,
            })?
        } else {
            format!("{frame_ms:.3} ms on {adapter}")
        };
        Ok(vec![line])
    }
}

fn time_frame(
    exporter: &mut Exporter,
    preset: &Preset,
    shot: &Shot,
    progress: &Progress,
) -> Result<f64> {
    let scene = exporter.scene(preset, &progress.span(0.0, 0.0))?;
    let renderer = exporter.renderer()?;
    let most = View::most_pixels(&renderer.gpu);
    ensure!(
        u64::from(shot.size.element_product()) <= most,
        "one frame on this adapter has a limit of {most} pixels"
    );
    let staged = renderer.stage_for(&scene, shot)?;
    renderer.settle_ground(&staged, shot, &progress.span(0.0, 0.0))?;
    let canvas = Canvas::new(&renderer.gpu, shot.size);
    let mut view = View::whole(&renderer.gpu, shot.size);
    median_ms(progress, |quiet| {
        view.restart();
        while !view.is_done(shot) {
            let slice = view.draw(renderer, &staged, shot, SLICE, Some(&canvas))?;
            renderer.gpu.wait_for(&slice.submission)?;
            quiet.report(0.0)?;
        }
        Ok(())
    })
}

fn time_ground(
    exporter: &mut Exporter,
    preset: &Preset,
    shot: &Shot,
    progress: &Progress,
) -> Result<f64> {
    ensure!(preset.has_lit_ground(), "this preset has no lit ground");
    let scene = exporter.scene(preset, &progress.span(0.0, 0.0))?;
    let renderer = exporter.renderer()?;
    median_ms(progress, |quiet| {
        renderer.release_unused();
        let staged = renderer.stage_for(&scene, shot)?;
        renderer.settle_ground(&staged, shot, quiet)
    })
}

fn time_bake(
    exporter: &mut Exporter,
    preset: &Preset,
    samples: u32,
    progress: &Progress,
) -> Result<f64> {
    let interior = preset.material.interior(preset);
    let bake = interior.context("only a diamond has an interior to bake")?;
    let scene = exporter.scene(&bake.preset, &progress.span(0.0, 0.0))?;
    let surround = Surround {
        samples,
        ..Surround::of_bake(&bake, &scene)
    };
    let renderer = exporter.renderer()?;
    let staged = renderer.stage(&scene)?;
    median_ms(progress, |quiet| {
        renderer.surround(&staged, &surround, quiet).map(drop)
    })
}

fn time_stone(preset: &Preset, progress: &Progress) -> Result<f64> {
    let request = Part::Model.request(preset);
    let request = request.context("this material has no stone")?;
    median_ms(progress, |quiet| {
        let empty_store = Exporter::default().store;
        empty_store
            .load(&request, &mut Reads::default(), quiet)
            .map(drop)
    })
}

fn time_load(exporter: &mut Exporter, preset: &Preset, progress: &Progress) -> Result<f64> {
    let renderer = exporter.renderer()?;
    median_ms(progress, |quiet| {
        let with_empty_store = Exporter::on(renderer.gpu.clone().into());
        renderer.stage(&with_empty_store.scene(preset, quiet)?)?;
        renderer.release_unused();
        renderer
            .gpu
            .finish(renderer.gpu.encoder("the last uploads"))
    })
}

/// Warms up, then takes at least 3 runs and at least a second. `work` is given a progress that can
/// cancel it but does not move the bar.
fn median_ms(progress: &Progress, mut work: impl FnMut(&Progress) -> Result<()>) -> Result<f64> {
    const LEAST_RUNS: usize = 3;
    let quiet = progress.span(0.0, 0.0);
    work(&quiet)?;
    let start = Instant::now();
    let mut times = Vec::new();
    while times.len() < LEAST_RUNS || start.elapsed() < Duration::from_secs(1) {
        let before = Instant::now();
        work(&quiet)?;
        times.push(before.elapsed().as_secs_f64() * 1e3);
        let share_of_runs = times.len() as f32 / LEAST_RUNS as f32;
        progress.report(share_of_runs.min(start.elapsed().as_secs_f32()).min(1.0))?;
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

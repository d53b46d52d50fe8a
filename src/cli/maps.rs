//! `glisten convert`, `capture`, `environment` and `bake`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use glam::Vec3;

use super::options::{self, MapOptions, PresetOption, Samples};
use crate::{
    cubemap::{output::MapOutput, read, write::Plan},
    export::{
        Exporter,
        maps::{CaptureBackground, MapContent, MapRequest},
    },
    files::Batch,
    job::Progress,
    preset::{ColorSpace, FaceOrder, Layout, MapRole},
};

/// What to print: the files, and any code that uses them.
fn report(paths: &[PathBuf], plan: &Plan) -> Vec<String> {
    let mut lines = options::wrote(paths);
    lines.extend(plan.usage().map(|code| format!("\n{code}")));
    lines
}

/// Rewrite a map in another layout, container or size
#[derive(Args)]
#[command(after_help = "Examples:
  glisten convert sky.hdr -o sky.png --layout faces --size 1024
  glisten convert sky.hdr -o sky.jpg --exposure -1 --tone-map neutral
  glisten convert skybox/ -o assets/sky --for bevy --compress bc6h --zstd")]
pub struct Convert {
    /// A map; for six files, their folder or any one of them
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    output: MapOptions,
    /// The input's layout, where its shape misleads; faces then keep their stated order, whatever the seams say
    #[arg(long, value_name = "L", hide_possible_values = true)]
    from_layout: Option<Layout>,
    /// How the input's numbers are read
    #[arg(long, value_name = "SPACE", default_value = "auto")]
    from_color_space: ColorSpace,
}

impl Convert {
    pub fn run(self, progress: &Progress) -> Result<Vec<String>> {
        let output = MapOutput::from(self.output);
        let paths = output.plan(1)?.paths();
        let mut batch = Batch::default();
        // Refuse a bad output before a long read, and again once the read has shown which files it takes.
        batch.spare(&self.input);
        batch.check(&paths)?;
        let (map, _) = read::read(
            &self.input,
            self.from_layout,
            FaceOrder::of(self.from_layout),
            self.from_color_space,
            &mut |path| batch.spare(path),
            &progress.span(0.0, 0.3),
        )?;
        batch.check(&paths)?;
        let plan = output.plan(map.face_size())?;
        plan.stage(&map, &mut batch, &progress.span(0.3, 1.0))?;
        progress.report(1.0)?;
        Ok(report(&batch.commit()?, &plan))
    }
}

/// Render six 90° views of the scene as a cubemap
#[derive(Args)]
#[command(after_help = "Examples:
  glisten capture diamond -o probe.exr --from 0,0,-2
  glisten capture drizzle -o views.png --layout faces --inward --transparent")]
pub struct Capture {
    #[command(flatten)]
    preset: PresetOption,
    #[command(flatten)]
    output: MapOptions,
    #[command(flatten)]
    samples: Samples,
    /// Where to look from; inside the stone this gives its bake [default: the camera's eye]
    #[arg(long, value_name = "X,Y,Z", value_parser = options::point, allow_hyphen_values = true)]
    from: Option<Vec3>,
    /// Look at the subject from six sides instead
    #[arg(long)]
    inward: bool,
    /// Leave the background out
    #[arg(long)]
    transparent: bool,
    /// Keep the preset's plain background, as --inward does, and do not show the environment
    #[arg(long, conflicts_with = "transparent")]
    keep_background: bool,
}

impl Capture {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<String>> {
        let content = MapContent::Capture {
            from: self.from,
            inward: self.inward,
            background: if self.transparent {
                CaptureBackground::Transparent
            } else if self.keep_background || self.inward {
                CaptureBackground::AsInPreset
            } else {
                CaptureBackground::Environment
            },
        };
        let request = MapRequest {
            content,
            output: self.output.into(),
            samples: self.samples.samples,
        };
        let preset = self.preset.open_in(exporter)?;
        let paths = exporter.write_map(&preset, &request, progress)?;
        Ok(report(&paths, &request.output.plan(1)?))
    }
}

/// Write a preset's environment, with its lamps and edits: a panorama, unless told otherwise
#[derive(Args)]
#[command(
    after_help = "Example, at 8k:\n  glisten environment photo-diamond -o studio.exr --size 2048"
)]
pub struct Environment {
    #[command(flatten)]
    preset: PresetOption,
    #[command(flatten)]
    output: MapOptions,
}

impl Environment {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<String>> {
        let mut output = MapOutput::from(self.output);
        if output.layout.is_none()
            && output.target.is_none()
            && !output.plan(1)?.container.is_cube()
        {
            output.layout = Some(Layout::Equirect);
        }
        let request = MapRequest {
            content: MapContent::Slot(MapRole::Environment),
            output,
            samples: None,
        };
        let preset = self.preset.open_in(exporter)?;
        let paths = exporter.write_map(&preset, &request, progress)?;
        Ok(report(&paths, &request.output.plan(1)?))
    }
}

/// Trace the stone's interior map (RefractTex)
#[derive(Args)]
#[command(after_help = "Example:\n  glisten bake traced-diamond -o inside --for unity --size 512")]
pub struct Bake {
    #[command(flatten)]
    preset: PresetOption,
    #[command(flatten)]
    output: MapOptions,
    #[command(flatten)]
    samples: Samples,
}

impl Bake {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<PathBuf>> {
        let request = MapRequest {
            content: MapContent::Bake,
            output: MapOutput {
                is_environment: false,
                ..self.output.into()
            },
            samples: self.samples.samples,
        };
        let preset = self.preset.open_in(exporter)?;
        exporter.write_map(&preset, &request, progress)
    }
}

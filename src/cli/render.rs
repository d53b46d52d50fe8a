//! `glisten render`

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use glam::UVec2;

use super::options::{self, PresetOption, Samples};
use crate::{
    export::{
        Exporter,
        animation::{AnimationRequest, Framing, Motion, SheetOptions},
        picture::PictureRequest,
    },
    files,
    job::Progress,
};

const EXAMPLES: &str = "Examples:
  glisten render diamond -o shot.png --size 3840x2160 --transparent
  glisten render my.ron -o terms/stone.exr --all-terms --set material.ior=2.0
  glisten render ring.glb -o ring.png
  glisten render solitaire -o shop/ring.png --all-variants
  glisten render drizzle -o walk.gif --size 400x400 --set 'material.clip=\"walk\"'
  glisten render sprout -o sprout.png --size 128x128 --transparent --clips walk,wave --directions 8 --atlas
  glisten render photo-diamond -o post.mp4 --size 1080x1080
  glisten render photo-sunlit -o under.exr --size 512x512 --term caustic --from-above
  glisten render diamond -o spin/f.png --frames 0-49 --set turntable.enabled=true";

/// Render a picture, every term, or an animation
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    #[command(flatten)]
    preset: PresetOption,
    /// The file to write: .png, .jpg, .exr or .hdr; .mp4, .webp, .gif and .apng are animated
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = options::picture_size)]
    size: UVec2,
    /// The shading term to show
    #[arg(long, value_name = "NAME", default_value = "final")]
    term: String,
    /// Write every term, as OUT_TERM
    #[arg(long, conflicts_with_all = ["term", "animate", "frames"])]
    all_terms: bool,
    /// Write every variant of a jewel, as OUT_VARIANT
    #[arg(long, conflicts_with_all = ["all_terms", "animate", "frames"])]
    all_variants: bool,
    #[command(flatten)]
    samples: Samples,
    /// Leave the background out; flare and shadow survive as alpha
    #[arg(long)]
    transparent: bool,
    /// Look straight down on the ground, out to its radius, as for a picture to lay under the stone in an engine
    #[arg(long)]
    from_above: bool,
    /// The moment of the clip and turntable to show, or to start from
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = options::finite, allow_hyphen_values = true)]
    time: f32,
    /// Write one loop of the clip and turntable
    #[arg(long, value_name = "AS")]
    animate: Option<Motion>,
    /// Write only these frames, counted from 0; numbered files unless --animate says otherwise
    #[arg(long, value_name = "FIRST-LAST", value_parser = frame_range)]
    frames: Option<RangeInclusive<u32>>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
    #[command(flatten)]
    sheet: Sheet,
}

#[derive(Args)]
#[command(next_help_heading = "Sprite sheets, which any of these asks for")]
#[group(conflicts_with_all = ["all_terms", "all_variants"])]
struct Sheet {
    /// Also write OUT.json, an atlas in Aseprite's form
    #[arg(long)]
    atlas: bool,
    /// Clear pixels between the frames
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=256))]
    padding: u32,
    /// Fit the camera to the frames, even if none would be cut off
    #[arg(long)]
    fit: bool,
    /// Keep the preset's camera, even if it cuts a frame off
    #[arg(long, conflicts_with = "fit")]
    keep_camera: bool,
    /// The clips to draw, in place of the preset's own
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    clips: Vec<String>,
    /// Draw each clip from 1, 4 or 8 sides
    #[arg(long, value_name = "N", default_value = "1", value_parser = directions)]
    directions: u32,
}

fn directions(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|count| [1, 4, 8].contains(count))
        .ok_or("expected 1, 4 or 8")
}

fn frame_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first
        .parse()
        .ok()
        .zip(last.parse().ok())
        .map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected FIRST-LAST, as in 0-24, or one frame's number")
}

impl Render {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<PathBuf>> {
        let Self {
            preset,
            output,
            size,
            term,
            all_terms,
            all_variants,
            samples,
            transparent,
            from_above,
            time,
            animate,
            frames,
            fps,
            sheet,
        } = self;
        let Sheet {
            atlas,
            padding,
            fit,
            keep_camera,
            clips,
            directions,
        } = sheet;
        let sheet = SheetOptions {
            has_atlas: atlas,
            padding,
            framing: match (fit, keep_camera) {
                (true, _) => Framing::Always,
                (_, true) => Framing::Never,
                _ => Framing::WhereNeeded,
            },
            clips,
            directions,
        };
        let is_sheet = sheet != SheetOptions::default();
        ensure!(
            !is_sheet || animate.is_none_or(|motion| motion == Motion::Sheet),
            "--atlas, --padding, --fit, --keep-camera, --clips and --directions are for --animate sheet"
        );
        let preset = preset.open_in(exporter)?;
        let is_loop = matches!(
            files::extension(&output).as_str(),
            "mp4" | "webp" | "gif" | "apng"
        );
        let picture = PictureRequest {
            path: output,
            size,
            term,
            samples: samples.samples,
            transparent,
            time_s: time,
            from_above,
        };
        match animate
            .or(is_sheet.then_some(Motion::Sheet))
            .or(is_loop.then_some(Motion::Loop))
            .or(frames.is_some().then_some(Motion::Frames))
        {
            _ if all_terms => exporter.write_all_terms(&preset, &picture, progress),
            _ if all_variants => exporter.write_all_variants(&preset, &picture, progress),
            Some(motion) => exporter.write_animation(
                &preset,
                &AnimationRequest {
                    picture,
                    motion,
                    fps,
                    frames,
                    sheet,
                },
                progress,
            ),
            None => exporter.write_picture(&preset, &picture, progress),
        }
    }
}

//! `glisten render`

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use glam::UVec2;

use super::options::{self, ChangeOptions, Samples};
use crate::{
    export::{
        Exporter,
        animation::{AnimationRequest, Framing, Motion, SheetOptions},
        picture::PictureRequest,
        set::{self, SetInput, SetRequest},
    },
    files,
    job::Progress,
    preset::Preset,
};

const USUAL_SIZE: UVec2 = UVec2::new(1920, 1080);

const EXAMPLES: &str = "Examples:
  glisten render diamond -o shot.png --size 3840x2160 --transparent
  glisten render my.ron -o terms/stone.exr --all-terms --set material.ior=2.0
  glisten render ring.glb -o ring.png
  glisten render solitaire -o shop/ring.png --all-variants
  glisten render rings/ --template shop -o 'shop/{name}_{variant}_{view}.jpg' --csv shop/weights.csv
  glisten render opal pearl game-ruby --template icons -o 'icons/{name}_{size}.png' --icon-atlas icons/all.png
  glisten render drizzle -o walk.gif --size 400x400 --set 'material.clip=\"walk\"'
  glisten render sprout -o sprout.png --size 128x128 --transparent --clips walk,wave --directions 8 --atlas
  glisten render photo-diamond -o post.mp4 --size 1080x1080
  glisten render photo-sunlit -o under.exr --size 512x512 --term caustic --from-above
  glisten render diamond -o spin/f.png --frames 0-49 --set turntable.enabled=true";

/// Render a picture, a set of pictures, every term, or an animation
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    /// Paths, shipped presets' names, models of pieces of jewellery, or folders of presets and models
    #[arg(value_name = "PRESET", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    changes: ChangeOptions,
    /// The file to write: .png, .jpg, .exr or .hdr; .mp4, .webp, .gif and .apng are animated
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The picture's size in pixels [default: the template's, or else 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = options::picture_size)]
    size: Option<UVec2>,
    /// Centre the subject, and let it fill the picture, or every frame of a sprite sheet
    #[arg(long, conflicts_with_all = ["keep_camera", "all_terms", "from_above"])]
    fit: bool,
    /// The shading term to show
    #[arg(long, value_name = "NAME", default_value = "final")]
    term: String,
    /// Write every term, as OUT_TERM
    #[arg(long, conflicts_with_all = ["term", "animate", "frames"])]
    all_terms: bool,
    #[command(flatten)]
    samples: Samples,
    /// The plain mean of the samples, with no denoising of rough metal, pearls or enamel
    #[arg(long)]
    raw: bool,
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
    set: SetOptions,
    #[command(flatten)]
    sheet: Sheet,
}

#[derive(Args, Default, PartialEq)]
#[command(
    next_help_heading = "Sets of pictures. In OUT, {name}, {variant}, {view} and {size} are filled in"
)]
#[group(conflicts_with_all = ["all_terms", "animate", "frames", "from_above"])]
struct SetOptions {
    /// Give each input this preset's stage, views and dressing rules; `shop` and `icons` are shipped
    #[arg(long, value_name = "PRESET")]
    template: Option<PathBuf>,
    /// Write every variant, as OUT_VARIANT; `{variant}` in OUT does so too
    #[arg(long)]
    all_variants: bool,
    /// hero, front, side, top, or saved views [default: hero; the template's, with `{view}` in OUT]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    views: Vec<String>,
    /// Also put all the pictures on one PNG, with a JSON file of their places beside it
    #[arg(long, value_name = "FILE.png")]
    icon_atlas: Option<PathBuf>,
    /// Also write a table of each input's stones and weights
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Sprite sheets, which any of these asks for")]
#[group(conflicts_with_all = ["all_terms", "SetOptions"])]
struct Sheet {
    /// Also write OUT.json, an atlas in Aseprite's form
    #[arg(long)]
    atlas: bool,
    /// Clear pixels between the frames
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=256))]
    padding: u32,
    /// Keep the preset's camera, even if it cuts a frame off
    #[arg(long)]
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

impl Sheet {
    fn options(self) -> SheetOptions {
        SheetOptions {
            has_atlas: self.atlas,
            padding: self.padding,
            framing: if self.keep_camera {
                Framing::Never
            } else {
                Framing::WhereNeeded
            },
            clips: self.clips,
            directions: self.directions,
        }
    }
}

impl Render {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<PathBuf>> {
        let mut sheet = self.sheet.options();
        let is_sheet = sheet != SheetOptions::default();
        ensure!(
            !is_sheet || self.animate.is_none_or(|motion| motion == Motion::Sheet),
            "--atlas, --padding, --keep-camera, --clips and --directions are for --animate sheet"
        );
        let is_loop = matches!(
            files::extension(&self.output).as_str(),
            "mp4" | "webp" | "gif" | "apng"
        );
        let motion = (self.animate)
            .or(is_sheet.then_some(Motion::Sheet))
            .or(is_loop.then_some(Motion::Loop))
            .or(self.frames.is_some().then_some(Motion::Frames));
        let picture = PictureRequest {
            path: self.output,
            size: self.size.unwrap_or(USUAL_SIZE),
            term: self.term,
            samples: self.samples.samples,
            transparent: self.transparent,
            time_s: self.time,
            from_above: self.from_above,
            is_raw: self.raw,
        };
        let mut changes = self.changes.changes();

        let is_set = self.inputs.len() > 1
            || SetInput::is_folder(&self.inputs[0])
            || self.set != SetOptions::default()
            || (motion.is_none() && (self.fit || set::has_placeholder(&picture.path)));
        if is_set {
            ensure!(
                motion.is_none() && !self.all_terms && !self.from_above,
                "a set is of still pictures; render an animation, --all-terms or --from-above for one preset at a time"
            );
            let (template, template_file) = self
                .set
                .template
                .as_deref()
                .map(Preset::open)
                .transpose()?
                .unzip();
            changes.template = template;
            exporter.preset_file = template_file.flatten();
            let request = SetRequest {
                inputs: SetInput::among(&self.inputs)?,
                changes,
                picture,
                has_own_size: self.size.is_some(),
                views: self.set.views,
                all_variants: self.set.all_variants,
                fit: self.fit,
                atlas: self.set.icon_atlas,
                table: self.set.csv,
            };
            return exporter.write_set(&request, progress);
        }

        options::spare(&self.inputs[0], exporter);
        let preset = changes.open(&self.inputs[0], &exporter.store)?;
        if self.all_terms {
            return exporter.write_all_terms(&preset, &picture, progress);
        }
        let Some(motion) = motion else {
            return exporter.write_picture(&preset, &picture, progress);
        };
        if self.fit {
            ensure!(
                motion == Motion::Sheet,
                "--fit is for still pictures and sprite sheets"
            );
            sheet.framing = Framing::Always;
        }
        let request = AnimationRequest {
            picture,
            motion,
            fps: self.fps,
            frames: self.frames,
            sheet,
        };
        exporter.write_animation(&preset, &request, progress)
    }
}

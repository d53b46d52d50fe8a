//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use glam::{UVec2, Vec3};

use crate::{
    cubemap::{encoding::Encoding, output::MapOutput, target::Target},
    export::Exporter,
    limits,
    material::opening::Changes,
    preset::{Layout, Optics, Preset, ToneMap},
    scene::Store,
};

#[derive(Args)]
pub struct Assignments {
    /// Change a parameter, as in `material.ior=2.0`; may be repeated
    #[arg(long, value_name = "PATH=RON")]
    pub set: Vec<String>,
}

impl Assignments {
    fn changes(&self) -> Changes {
        Changes {
            assignments: self.set.clone(),
            ..Changes::default()
        }
    }

    pub fn open(&self, name: &Path, store: &Store) -> Result<Preset> {
        self.changes().open(name, store)
    }

    /// Opens a preset to export from, so that its file is spared.
    pub fn open_in(&self, name: &Path, exporter: &mut Exporter) -> Result<Preset> {
        spare(name, exporter);
        self.open(name, &exporter.store)
    }
}

pub fn spare(preset: &Path, exporter: &mut Exporter) {
    exporter.preset_file = preset.is_file().then(|| preset.to_owned());
}

#[derive(Args)]
pub struct ChangeOptions {
    /// Make the stone, or a jewel's first gem, a gem by name, as in `topaz` or `pink-sapphire`
    #[arg(long, value_name = "NAME", value_parser = Optics::named)]
    gem: Option<Optics>,
    #[command(flatten)]
    assignments: Assignments,
}

impl ChangeOptions {
    pub fn changes(&self) -> Changes {
        Changes {
            gem: self.gem,
            ..self.assignments.changes()
        }
    }
}

#[derive(Args)]
pub struct PresetOption {
    /// A path, a shipped preset's name, or a model of a piece of jewellery
    preset: PathBuf,
    #[command(flatten)]
    changes: ChangeOptions,
}

impl PresetOption {
    pub fn path(&self) -> &std::path::Path {
        &self.preset
    }

    pub fn open(&self, store: &Store) -> Result<Preset> {
        self.changes.changes().open(&self.preset, store)
    }

    pub fn open_in(&self, exporter: &mut Exporter) -> Result<Preset> {
        spare(&self.preset, exporter);
        self.open(&exporter.store)
    }
}

#[derive(Args)]
pub struct Samples {
    /// Samples a pixel [default: as many as each part of a traced picture needs to be clean; otherwise 4 to 16, and 8 for a bake]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::SAMPLES)))]
    pub samples: Option<u32>,
}

#[derive(Args)]
pub struct MapOptions {
    /// The file to write: .png, .jpg, .hdr, .exr, .ktx2 or .dds
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How the faces lie in an image file [default: hcross]
    #[arg(long, value_name = "L")]
    layout: Option<Layout>,
    /// The edge of a face; a panorama is 4N by 2N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::FACE_SIDE)))]
    size: Option<u32>,
    /// Orient the map for an engine, and take its layout and extension where none is given
    #[arg(long = "for", value_name = "ENGINE")]
    target: Option<Target>,
    /// Store GGX roughness in the mips of a .ktx2 or .dds
    #[arg(long)]
    prefilter: bool,
    /// Store a .ktx2 or .dds as 8-bit sRGB, not as half floats
    #[arg(long = "8bit", group = "texels")]
    is_8bit: bool,
    /// Store a .ktx2 or .dds in an eighth of the memory, keeping the high range
    #[arg(long, value_name = "KIND", group = "texels")]
    compress: Option<Compression>,
    /// Keep a high range in a .png, for the web: light = (8 * rgb * a)^2
    #[arg(long, group = "texels")]
    rgbm: bool,
    /// Pack a .ktx2 with zstd, which loses nothing
    #[arg(long)]
    zstd: bool,
    /// Brighten 8-bit sRGB by this many stops [default: 0; the preset's in a captured .png or .jpg]
    #[arg(long, value_name = "EV", value_parser = stops, allow_negative_numbers = true)]
    exposure: Option<f32>,
    /// Roll off the highlights of 8-bit sRGB [default: clip; the preset's in a captured .png or .jpg]
    #[arg(long, value_name = "CURVE")]
    tone_map: Option<ToneMap>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Compression {
    /// For desktops, in .ktx2 or .dds
    Bc6h,
    /// For phones, in .ktx2
    Astc,
}

impl From<MapOptions> for MapOutput {
    fn from(options: MapOptions) -> Self {
        let encoding = match options.compress {
            Some(Compression::Bc6h) => Some(Encoding::Bc6h),
            Some(Compression::Astc) => Some(Encoding::Astc),
            None if options.rgbm => Some(Encoding::Rgbm),
            None if options.is_8bit => Some(Encoding::Srgb8),
            None => None,
        };
        Self {
            path: options.output,
            layout: options.layout,
            size: options.size,
            target: options.target,
            is_environment: true,
            prefilter: options.prefilter,
            encoding,
            zstd: options.zstd,
            exposure_ev: options.exposure,
            tone_map: options.tone_map,
        }
    }
}

fn stops(text: &str) -> Result<f32, String> {
    /// As for a preset's exposure.
    const MOST: f32 = 64.0;
    let stops = text.trim().parse().ok();
    stops
        .filter(|stops: &f32| stops.abs() <= MOST)
        .ok_or(format!("`{text}` is not a number within ±{MOST}"))
}

/// A line to print for each file.
pub fn wrote(paths: &[PathBuf]) -> Vec<String> {
    let line = |path: &PathBuf| format!("wrote {}", path.display());
    paths.iter().map(line).collect()
}

pub fn picture_size(text: &str) -> Result<UVec2, String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| {
            width
                .trim()
                .parse::<u64>()
                .ok()
                .zip(height.trim().parse::<u64>().ok())
        });
    let (width, height) = sides.ok_or("expected WIDTHxHEIGHT, as in 1920x1080")?;
    match width.min(height) >= 1 && width.max(height) <= limits::IMAGE_SIDE.into() {
        true => Ok(glam::uvec2(width as u32, height as u32)),
        false => Err(format!(
            "a side is from 1 pixel to the limit of {}",
            limits::IMAGE_SIDE
        )),
    }
}

pub fn finite(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f32| value.abs() <= 1e6)
        .ok_or(format!("`{text}` is not a number within ±1,000,000"))
}

pub fn point(text: &str) -> Result<Vec3, String> {
    let numbers = text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?;
    <[f32; 3]>::try_from(numbers)
        .map(Vec3::from)
        .map_err(|_| "expected X,Y,Z".into())
}

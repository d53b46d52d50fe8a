//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use glam::{UVec2, Vec3};

use crate::{
    cubemap::{target::Target, write::MapOutput},
    export::Exporter,
    files, limits,
    preset::{Layout, Preset},
};

#[derive(Args)]
pub struct Assignments {
    /// Change a parameter, as in `material.ior=2.0`; may be repeated
    #[arg(long, value_name = "PATH=RON")]
    pub set: Vec<String>,
}

impl Assignments {
    pub fn open(&self, name: &Path) -> Result<Preset> {
        let (mut preset, path) = Preset::open(name)?;
        preset.assign(
            &self.set,
            &files::folder_of(path.as_deref().unwrap_or(Path::new("here"))),
        )?;
        Ok(preset)
    }

    /// Opens a preset to export from, so that its file is spared.
    pub fn open_in(&self, name: &Path, exporter: &mut Exporter) -> Result<Preset> {
        exporter.preset_file = name.is_file().then(|| name.to_owned());
        self.open(name)
    }
}

#[derive(Args)]
pub struct PresetOption {
    /// A path, or a shipped preset's name
    preset: PathBuf,
    #[command(flatten)]
    assignments: Assignments,
}

impl PresetOption {
    pub fn path(&self) -> &std::path::Path {
        &self.preset
    }

    pub fn open(&self) -> Result<Preset> {
        self.assignments.open(&self.preset)
    }

    pub fn open_in(&self, exporter: &mut Exporter) -> Result<Preset> {
        self.assignments.open_in(&self.preset, exporter)
    }
}

#[derive(Args)]
pub struct Samples {
    /// Samples a pixel [default: 16; 64 when traced; 8 for a bake]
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
    #[arg(long = "8bit")]
    is_8bit: bool,
}

impl From<MapOptions> for MapOutput {
    fn from(
        MapOptions {
            output,
            layout,
            size,
            target,
            prefilter,
            is_8bit,
        }: MapOptions,
    ) -> Self {
        Self {
            path: output,
            layout,
            size,
            target,
            prefilter,
            is_8bit,
        }
    }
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

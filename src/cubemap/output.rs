//! What the user asks of a written map, and whether it can be done.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{
    blocks,
    encoding::{Container, Encoding},
    target::Target,
    write::Plan,
};
use crate::{
    files, limits,
    picture::tone,
    preset::{Display, Layout, ToneMap},
};

/// Where and how a map is to be written. The command line and the dialog both fill one in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapOutput {
    pub path: PathBuf,
    pub layout: Option<Layout>,
    pub size: Option<u32>,
    pub target: Option<Target>,
    /// The map shows surroundings, so it comes with what the target needs to light a scene by it.
    pub is_environment: bool,
    pub prefilter: bool,
    pub encoding: Option<Encoding>,
    pub zstd: bool,
    pub exposure_ev: Option<f32>,
    pub tone_map: Option<ToneMap>,
}

impl MapOutput {
    /// `natural_size` is the edge of a face where none was asked for.
    pub fn plan(&self, natural_size: usize) -> Result<Plan> {
        let mut path = self.path.clone();
        if let (Some(target), None) = (self.target, path.extension()) {
            path.set_extension(target.extension());
        }
        let name = path.display().to_string();
        self.plan_at(path, natural_size).context(name)
    }

    /// `usual` fills in what was not chosen.
    pub fn display(&self, usual: &Display) -> Display {
        Display {
            exposure_ev: self.exposure_ev.unwrap_or(usual.exposure_ev),
            tone_map: self.tone_map.unwrap_or(usual.tone_map),
        }
    }

    fn plan_at(&self, path: PathBuf, natural_size: usize) -> Result<Plan> {
        let container = Container::of(&path)
            .context("a map is written as .png, .jpg, .hdr, .exr, .ktx2 or .dds")?;
        let encoding = self.encoding.unwrap_or(container.encodings()[0]);
        self.check(container, encoding)?;
        let layout = self.layout.or(self.target.map(Target::layout));
        let layout = layout
            .filter(|_| !container.is_cube())
            .unwrap_or(Layout::Hcross);
        let rotation_deg = self.target.map_or(0.0, |target| {
            target.rotation_deg(layout == Layout::Equirect)
        });
        let is_bevy_light =
            self.is_environment && self.target == Some(Target::Bevy) && container.is_cube();
        Ok(Plan {
            diffuse_path: is_bevy_light.then(|| files::with_suffix(&path, "diffuse")),
            path,
            container,
            encoding,
            layout,
            size: self.face_size(natural_size, encoding)?,
            rotation_deg,
            prefilter: self.prefilter || is_bevy_light,
            zstd: self.zstd,
            display: self.display(&tone::UNCHANGED),
        })
    }

    fn check(&self, container: Container, encoding: Encoding) -> Result<()> {
        ensure!(
            container.encodings().contains(&encoding),
            "this format has no {} form; write {}",
            encoding.label(),
            encoding.extensions()
        );
        ensure!(
            !self.prefilter || container.is_cube(),
            "prefiltering is stored in mips, which only .ktx2 and .dds have"
        );
        ensure!(
            !self.zstd || container == Container::Ktx2,
            "this format has no zstd form; write .ktx2"
        );
        let is_toned = self.exposure_ev.is_some() || self.tone_map.is_some();
        ensure!(
            !is_toned || encoding == Encoding::Srgb8,
            "exposure and a tone map are for 8-bit sRGB, and this file keeps the high range; \
            write a plain .png or .jpg, or a .ktx2 or .dds with --8bit"
        );
        Ok(())
    }

    fn face_size(&self, natural_size: usize, encoding: Encoding) -> Result<usize> {
        let largest = limits::FACE_SIDE as usize;
        // Direct3D and WebGPU take a compressed texture only in whole blocks.
        let step = if encoding.has_blocks() {
            blocks::SIDE
        } else {
            1
        };
        let natural_size = natural_size.min(largest).next_multiple_of(step);
        let size = self.size.map_or(natural_size, |size| size as usize);
        ensure!(
            (1..=largest).contains(&size),
            "a face of {size} pixels is outside the limit of 1 to {largest}"
        );
        ensure!(
            size.is_multiple_of(step),
            "{} needs a face size that is a multiple of {step}, such as {}",
            encoding.label(),
            size.next_multiple_of(step)
        );
        Ok(size)
    }
}

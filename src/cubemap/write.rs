//! A [`Map`] to any layout and container.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{Cube, Map, dds_file, filter, ktx2_file, target::Target};
use crate::{
    files::{self, Batch},
    job::Progress,
    limits,
    picture::{self, Image, color::HALF_MAX, write::Format},
    preset::{CubeFace, Layout},
};

/// Where and how a map is to be written. The command line and the dialog both fill one in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapOutput {
    pub path: PathBuf,
    pub layout: Option<Layout>,
    pub size: Option<u32>,
    pub target: Option<Target>,
    pub prefilter: bool,
    /// For KTX2 and DDS.
    pub is_8bit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Image(Format),
    Ktx2,
    Dds,
}

/// A checked [`MapOutput`], with every choice made.
#[derive(Clone, Debug)]
pub struct Plan {
    pub path: PathBuf,
    pub container: Container,
    pub layout: Layout,
    pub size: usize,
    pub rotation_deg: f32,
    prefilter: bool,
    is_8bit: bool,
}

impl MapOutput {
    /// `natural_size` is the edge of a face where none was asked for.
    pub fn plan(&self, natural_size: usize) -> Result<Plan> {
        let mut path = self.path.clone();
        if let (Some(target), None) = (self.target, path.extension()) {
            path.set_extension(target.extension());
        }
        let container = match (Format::of(&path), files::extension(&path).as_str()) {
            (Some(format), _) => Container::Image(format),
            (_, "ktx2") => Container::Ktx2,
            (_, "dds") => Container::Dds,
            _ => bail!(
                "{}: a map is written as .png, .jpg, .hdr, .exr, .ktx2 or .dds",
                path.display()
            ),
        };
        let layout = match container {
            Container::Image(_) => self
                .layout
                .or(self.target.map(Target::layout))
                .unwrap_or(Layout::Hcross),
            _ => Layout::Hcross,
        };
        ensure!(
            !self.prefilter || !matches!(container, Container::Image(_)),
            "{}: prefiltering is stored in mips, which only .ktx2 and .dds have",
            path.display()
        );
        ensure!(
            !self.is_8bit || !matches!(container, Container::Image(Format::Exr | Format::Hdr)),
            "{}: this format has no 8-bit form",
            path.display()
        );
        let size = self
            .size
            .unwrap_or((natural_size as u32).min(limits::FACE_SIDE));
        ensure!(
            (1..=limits::FACE_SIDE).contains(&size),
            "a face of {size} pixels is outside the limit of 1 to {}",
            limits::FACE_SIDE
        );
        let rotation_deg = self.target.map_or(0.0, |target| {
            target.rotation_deg(layout == Layout::Equirect)
        });
        Ok(Plan {
            path,
            container,
            layout,
            size: size as usize,
            rotation_deg,
            prefilter: self.prefilter,
            is_8bit: self.is_8bit,
        })
    }
}

impl Plan {
    /// Every file that will be written.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self.layout {
            Layout::Faces => CubeFace::ALL
                .iter()
                .map(|face| files::with_suffix(&self.path, face.label()))
                .collect(),
            _ => vec![self.path.clone()],
        }
    }

    /// The one image that shows the whole output.
    pub fn sheet(&self, map: &Map, progress: &Progress) -> Result<Image> {
        match self.layout {
            Layout::Equirect => map.to_panorama(self.size, self.rotation_deg, progress),
            layout => Ok(layout.assemble(&map.to_cube(self.size, self.rotation_deg, progress)?)),
        }
    }

    #[cfg(test)]
    pub fn write(&self, map: &Map, progress: &Progress) -> Result<Vec<PathBuf>> {
        let mut batch = Batch::default();
        self.stage(map, &mut batch, progress)?;
        progress.report(1.0)?;
        batch.commit()
    }

    pub fn stage(&self, map: &Map, batch: &mut Batch, progress: &Progress) -> Result<()> {
        let resampling = progress.span(0.0, if self.prefilter { 0.3 } else { 0.8 });
        let cube = || map.to_cube(self.size, self.rotation_deg, &resampling);
        let mut add_image = |path: &Path, image: &Image, format| {
            batch.add(path, |out| {
                picture::write::linear(image, format, !image.is_opaque(), out)
            })
        };
        match self.container {
            Container::Image(format) if self.layout == Layout::Faces => {
                for (index, (face, path)) in cube()?.0.iter().zip(self.paths()).enumerate() {
                    progress.span(0.8, 1.0).report(index as f32 / 6.0)?;
                    add_image(&path, face, format)?;
                }
                Ok(())
            }
            Container::Image(format) => {
                add_image(&self.path, &self.sheet(map, &resampling)?, format)
            }
            Container::Ktx2 => batch.add(&self.path, |out| {
                ktx2_file::write(&self.levels(cube()?, progress)?, self.is_8bit, out)
            }),
            Container::Dds => batch.add(&self.path, |out| {
                dds_file::write(&self.levels(cube()?, progress)?, self.is_8bit, out)
            }),
        }
    }

    fn levels(&self, top: Cube, progress: &Progress) -> Result<Vec<Cube>> {
        let peak = top.0.iter().map(|face| face.range().1).fold(0.0, f32::max);
        if peak > HALF_MAX && !self.is_8bit {
            let name = self.path.display();
            progress.notice(format!(
                "{name}: half floats end at {HALF_MAX}, so values up to {peak:.0} were clamped"
            ));
        }
        if self.prefilter {
            filter::ggx_mips(top, &progress.span(0.3, 0.95))
        } else {
            Ok(filter::mips(top))
        }
    }
}

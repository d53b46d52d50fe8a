//! A [`Map`] to any layout and container.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{
    Cube, Map, bevy, dds_file,
    encoding::{Container, EncodedCube, Encoding},
    filter, ktx2_file,
};
use crate::{
    files::{self, Batch},
    job::Progress,
    picture::{self, Image, rgbm, tone, write::Format},
    preset::{CubeFace, Display, Layout},
};

/// A checked `MapOutput`, with every choice made.
#[derive(Clone, Debug)]
pub struct Plan {
    pub path: PathBuf,
    /// A second cube, of the light that a matt surface reflects.
    pub diffuse_path: Option<PathBuf>,
    pub container: Container,
    pub encoding: Encoding,
    pub layout: Layout,
    pub size: usize,
    pub rotation_deg: f32,
    pub display: Display,
    pub(super) prefilter: bool,
    pub(super) zstd: bool,
}

impl Plan {
    /// Every file that will be written.
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.layout == Layout::Faces {
            let path_of = |face: &CubeFace| files::with_suffix(&self.path, face.label());
            return CubeFace::ALL.iter().map(path_of).collect();
        }
        let mut paths = vec![self.path.clone()];
        paths.extend(self.diffuse_path.clone());
        paths
    }

    /// The code that uses the files, where the target is driven by code.
    pub fn usage(&self) -> Option<String> {
        Some(bevy::rust_lines(&self.path, self.diffuse_path.as_ref()?))
    }

    /// Whether the file is a plain picture, as a display shows it.
    pub fn is_picture(&self) -> bool {
        self.encoding == Encoding::Srgb8 && !self.container.is_cube()
    }

    pub fn check_alpha(&self, transparent: bool) -> Result<()> {
        if let Container::Image(format) = self.container {
            format.check_alpha(&self.path, transparent)?;
        }
        ensure!(
            !transparent || self.encoding.has_alpha(),
            "{}: {} cannot be transparent; use half floats, ASTC, 8-bit sRGB or EXR",
            self.path.display(),
            self.encoding.label()
        );
        Ok(())
    }

    /// The one image that shows the whole output.
    pub fn sheet(&self, map: &Map, progress: &Progress) -> Result<Image> {
        let mut sheet = match self.layout {
            Layout::Equirect => map.to_panorama(self.size, self.rotation_deg, progress)?,
            layout => layout.assemble(&self.cube(map, progress)?),
        };
        tone::apply(&mut sheet, &self.display);
        Ok(sheet)
    }

    #[cfg(test)]
    pub fn write(&self, map: &Map, progress: &Progress) -> Result<Vec<PathBuf>> {
        let mut batch = Batch::default();
        self.stage(map, &mut batch, progress)?;
        progress.report(1.0)?;
        batch.commit()
    }

    pub fn stage(&self, map: &Map, batch: &mut Batch, progress: &Progress) -> Result<()> {
        let Container::Image(format) = self.container else {
            return self.stage_cubes(map, batch, progress);
        };
        let resampling = progress.span(0.0, 0.8);
        if self.layout != Layout::Faces {
            let sheet = self.sheet(map, &resampling)?;
            self.note_clamping([&sheet], progress);
            return self.add_image(&self.path, &sheet, format, batch);
        }
        let mut cube = self.cube(map, &resampling)?;
        self.note_clamping(&cube.0, progress);
        for (index, (face, path)) in cube.0.iter_mut().zip(self.paths()).enumerate() {
            progress.span(0.8, 1.0).report(index as f32 / 6.0)?;
            tone::apply(face, &self.display);
            self.add_image(&path, face, format, batch)?;
        }
        Ok(())
    }

    fn cube(&self, map: &Map, progress: &Progress) -> Result<Cube> {
        map.to_cube(self.size, self.rotation_deg, progress)
    }

    fn add_image(
        &self,
        path: &Path,
        image: &Image,
        format: Format,
        batch: &mut Batch,
    ) -> Result<()> {
        batch.add(path, |out| match self.encoding {
            Encoding::Rgbm => rgbm::write(image, out),
            _ => picture::write::linear(image, format, !image.is_opaque(), out),
        })
    }

    fn stage_cubes(&self, map: &Map, batch: &mut Batch, progress: &Progress) -> Result<()> {
        let top = self.cube(map, &progress.span(0.0, 0.2))?;
        self.note_clamping(&top.0, progress);
        let mips = if self.prefilter {
            filter::ggx_mips(top, &progress.span(0.2, 0.5))?
        } else {
            filter::mips(top)
        };
        self.add_cube(&self.path, mips, batch, &progress.span(0.5, 0.9))?;
        if let Some(path) = &self.diffuse_path {
            let diffuse = filter::diffuse(map, self.rotation_deg, &progress.span(0.9, 1.0))?;
            self.add_cube(path, vec![diffuse], batch, &progress.span(1.0, 1.0))?;
        }
        Ok(())
    }

    fn add_cube(
        &self,
        path: &Path,
        mut mips: Vec<Cube>,
        batch: &mut Batch,
        progress: &Progress,
    ) -> Result<()> {
        for face in mips.iter_mut().flat_map(|mip| &mut mip.0) {
            tone::apply(face, &self.display);
        }
        let cube = EncodedCube::new(mips, self.encoding, progress)?;
        batch.add(path, |out| match self.container {
            Container::Dds => dds_file::write(&cube, out),
            _ => ktx2_file::write(cube, self.zstd, out),
        })
    }

    fn note_clamping<'a>(&self, images: impl IntoIterator<Item = &'a Image>, progress: &Progress) {
        let Some(ceiling) = self.encoding.ceiling() else {
            return;
        };
        let peaks = images.into_iter().map(|image| image.range().1);
        let peak = peaks.fold(0.0, f32::max);
        if peak > ceiling {
            progress.notice(format!(
                "{}: its texels end at {ceiling}, so values up to {peak:.0} were clamped",
                self.path.display()
            ));
        }
    }
}

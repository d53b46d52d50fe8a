//! Screenshots.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::UVec2;

use super::Exporter;
use crate::{
    files::{self, Batch},
    job::Progress,
    picture::write::{self, Format},
    preset::Preset,
    render::{Renderer, Shot, Staged, lens::Lens, terms},
};

#[derive(Clone, Debug, PartialEq)]
pub struct PictureRequest {
    pub path: PathBuf,
    pub size: UVec2,
    pub term: String,
    /// With none, the picture ends when it is clean.
    pub samples: Option<u32>,
    /// Leaves the denoiser out.
    pub is_raw: bool,
    pub transparent: bool,
    pub time_s: f32,
    /// Straight down on the ground, out to its radius, in place of the camera.
    pub from_above: bool,
}

impl PictureRequest {
    pub(super) fn shot(&self, preset: &Preset) -> Result<Shot> {
        let shot = Shot::of(preset, self.size);
        let term = terms::index(preset, &self.term)?;
        Ok(Shot {
            lens: if self.from_above {
                Lens::from_above(preset.ground.radius)
            } else {
                shot.lens
            },
            term,
            transparent: self.transparent,
            samples: self.samples.unwrap_or(shot.samples),
            until_clean: self.samples.is_none(),
            is_raw: self.is_raw,
            ..shot
        })
    }

    pub fn format(&self) -> Result<Format> {
        let unknown = || {
            format!(
                "{}: a picture is written as .png, .jpg, .exr or .hdr",
                self.path.display()
            )
        };
        let format = Format::of(&self.path).with_context(unknown)?;
        format.check_alpha(&self.path, self.transparent)?;
        Ok(format)
    }

    /// The file of each term of the material.
    pub fn term_paths(&self, preset: &Preset) -> Vec<PathBuf> {
        terms::of(preset)
            .iter()
            .map(|term| files::with_suffix(&self.path, term.name))
            .collect()
    }
}

/// Whether a file of this shot needs an alpha channel.
pub(super) fn has_alpha(staged: &Staged, shot: &Shot) -> bool {
    shot.transparent || !staged.terms[shot.term].is_picture()
}

pub(super) fn add_picture(
    batch: &mut Batch,
    path: &Path,
    format: Format,
    renderer: &mut Renderer,
    (staged, shot): (&Staged, &Shot),
    progress: &Progress,
) -> Result<()> {
    let has_alpha = has_alpha(staged, shot);
    if format.is_linear() {
        let image = renderer.linear(staged, shot, progress)?;
        batch.add(path, |out| {
            write::linear(&image, format, has_alpha || format == Format::Exr, out)
        })
    } else {
        let image = renderer.encoded(staged, shot, progress)?;
        batch.add(path, |out| write::encoded(image, format, has_alpha, out))
    }
}

impl Exporter {
    pub fn write_picture(
        &mut self,
        preset: &Preset,
        request: &PictureRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        self.write_shots(
            preset,
            request,
            vec![(request.path.clone(), request.shot(preset)?)],
            progress,
        )
    }

    pub fn write_all_terms(
        &mut self,
        preset: &Preset,
        request: &PictureRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let shot = request.shot(preset)?;
        let shots = request
            .term_paths(preset)
            .into_iter()
            .enumerate()
            .map(|(term, path)| (path, Shot { term, ..shot }));
        self.write_shots(preset, request, shots.collect(), progress)
    }

    fn write_shots(
        &mut self,
        preset: &Preset,
        request: &PictureRequest,
        shots: Vec<(PathBuf, Shot)>,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let format = request.format()?;
        let paths: Vec<_> = shots.iter().map(|(path, _)| path.clone()).collect();
        let mut batch = self.batch_for(preset, &paths, progress)?;
        let scene = self
            .scene(preset, &progress.span(0.0, 0.1))?
            .at(request.time_s);
        let renderer = self.renderer()?;
        // The shots differ only in their term.
        let (_, first) = shots.first().context("there is no picture to draw")?;
        let staged = renderer.stage_for(&scene, first)?;
        for (index, (path, shot)) in shots.iter().enumerate() {
            add_picture(
                &mut batch,
                path,
                format,
                renderer,
                (&staged, shot),
                &progress.span(0.1, 1.0).part(index, shots.len()),
            )?;
        }
        progress.report(1.0)?;
        batch.commit()
    }
}

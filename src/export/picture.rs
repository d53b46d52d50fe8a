//! Screenshots.

use std::{
    collections::HashSet,
    fs::File,
    io::BufWriter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use glam::UVec2;

use super::Exporter;
use crate::{
    files::{self, Batch},
    job::Progress,
    picture::write::{self, Format},
    preset::{JewelVariant, Preset},
    render::{Renderer, Shot, Staged, lens::Lens, terms},
    scene::Scene,
};

#[derive(Clone, Debug, PartialEq)]
pub struct PictureRequest {
    pub path: PathBuf,
    pub size: UVec2,
    pub term: String,
    pub samples: Option<u32>,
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

    /// Each variant of the preset, with its file.
    pub fn variant_paths(&self, preset: &Preset) -> Vec<(JewelVariant, PathBuf)> {
        let mut taken = HashSet::new();
        let with_path = |(variant, number): (JewelVariant, usize)| {
            let mut suffix = files::safe_stem(&variant.name);
            while !taken.insert(suffix.to_lowercase()) {
                suffix += &format!("-{number}");
            }
            (variant, files::with_suffix(&self.path, &suffix))
        };
        preset
            .variants()
            .into_iter()
            .zip(1..)
            .map(with_path)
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
    picture: (&Staged, &Shot),
    progress: &Progress,
) -> Result<()> {
    let write = draw(format, renderer, picture, progress)?.1;
    batch.add(path, |out| write(out))
}

type WriteLater = Box<dyn FnOnce(&mut BufWriter<&File>) -> Result<()>>;

/// Returns a hash of the pixels, and what writes them.
fn draw(
    format: Format,
    renderer: &mut Renderer,
    (staged, shot): (&Staged, &Shot),
    progress: &Progress,
) -> Result<(u64, WriteLater)> {
    let hash = |bytes: &[u8]| std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, bytes);
    let has_alpha = has_alpha(staged, shot);
    Ok(if format.is_linear() {
        let image = renderer.linear(staged, shot, progress)?;
        (
            hash(bytemuck::cast_slice(&image.pixels)),
            Box::new(move |out| {
                write::linear(&image, format, has_alpha || format == Format::Exr, out)
            }),
        )
    } else {
        let image = renderer.encoded(staged, shot, progress)?;
        (
            hash(&image),
            Box::new(move |out| write::encoded(image, format, has_alpha, out)),
        )
    })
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

    pub fn write_all_variants(
        &mut self,
        preset: &Preset,
        request: &PictureRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let (format, shot) = (request.format()?, request.shot(preset)?);
        let (variants, paths): (Vec<_>, Vec<_>) = request.variant_paths(preset).into_iter().unzip();
        ensure!(
            !variants.is_empty(),
            "this preset has no variants; give a jewel's materials some"
        );
        let mut batch = self.batch_for(preset, &paths, progress)?;
        let loaded = self
            .scene(preset, &progress.span(0.0, 0.1))?
            .at(request.time_s);
        let renderer = self.renderer()?;
        let mut drawn = std::collections::HashMap::new();
        for (index, (variant, path)) in variants.iter().zip(&paths).enumerate() {
            let staged = renderer.stage(&Scene {
                preset: preset.in_variant(variant),
                ..loaded.clone()
            })?;
            let part = progress.span(0.1, 1.0).part(index, paths.len());
            let (hash, write) = draw(format, renderer, (&staged, &shot), &part)?;
            match *drawn.entry(hash).or_insert(index) {
                first if first == index => batch.add(path, |out| write(out))?,
                first => progress.notice(format!(
                    "the variant `{}` looks the same as `{}`, so it has no picture of its own",
                    variant.name, variants[first].name
                )),
            }
        }
        progress.report(1.0)?;
        batch.commit()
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
        let staged = renderer.stage(&scene)?;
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

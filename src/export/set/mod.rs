//! Sets of pictures: many presets or models, in their variants and from several views. A catalogue, a set of icons
//! and a contact sheet are all made here.

mod atlas;
mod edges;
mod journal;
mod names;
mod plan;
mod table;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, path::PathBuf};

use anyhow::{Result, bail, ensure};
use glam::UVec2;

use self::{
    journal::{Journal, hash_of},
    names::Taken,
    table::Table,
};
pub use self::{
    names::{completed, has_placeholder, root_of},
    plan::{Plan, SetInput, SetRequest},
};
use super::{
    Exporter,
    picture::{PictureRequest, has_alpha},
};
use crate::{
    error_text::explain,
    files::{self, Batch},
    geometry,
    job::{PartlyDone, Progress},
    picture::{
        Image,
        write::{self, Format},
    },
    preset::{Dressed, Preset},
    render::Staged,
    scene::{Reads, Scene},
};

/// The samples of a picture on the contact sheet.
const PREVIEW_SAMPLES: u32 = 4;

/// What a set has done so far.
struct Run<'a> {
    request: &'a SetRequest,
    /// All that the set reads.
    sources: Vec<PathBuf>,
    taken: Taken,
    journal: Journal,
    table: Table,
    pictures: Vec<(PathBuf, UVec2)>,
    /// How many were kept from a run that was stopped.
    kept: usize,
}

impl Run<'_> {
    fn stopped_by(&self, cancel: anyhow::Error) -> anyhow::Error {
        match self.pictures.len() {
            0 => cancel,
            count => cancel.context(PartlyDone(format!(
                "the set has {count} of its pictures, and goes on from there when you export it again"
            ))),
        }
    }

    fn batch_for(&self, outputs: &[PathBuf]) -> Result<Batch> {
        let mut batch = Batch::default();
        // Only a file that is there can be a source, and a large set has thousands to look at.
        if outputs.iter().any(|path| files::resolve(path).exists()) {
            self.sources.iter().for_each(|path| batch.spare(path));
        }
        batch.check(outputs)?;
        Ok(batch)
    }
}

/// What the contact sheet is told as it is made.
pub enum Preview {
    /// The next input: its name, and the caption of each of its pictures.
    Input(String, Vec<String>),
    Picture(image::RgbaImage),
    Failure(String, String),
}

impl Exporter {
    /// Each picture is written as soon as it is done. An input that fails spares the rest, and the error then names it.
    pub fn write_set(&mut self, request: &SetRequest, progress: &Progress) -> Result<Vec<PathBuf>> {
        let format = request.picture.format()?;
        let mut run = Run {
            request,
            sources: self.sources_of(request),
            taken: Taken::default(),
            journal: Journal::beside(&request.picture.path),
            table: Table::default(),
            pictures: Vec::new(),
            kept: 0,
        };
        if let Some(path) = &request.atlas {
            ensure!(
                Format::of(path) == Some(Format::Png) && !format.is_linear(),
                "{}: an atlas is a .png, of pictures that are .png or .jpg",
                path.display()
            );
        }
        let extras: Vec<_> = request
            .atlas
            .iter()
            .flat_map(|path| atlas::paths(path))
            .chain(request.table.clone())
            .collect();
        for path in &extras {
            ensure!(
                run.taken.path(path.clone()) == *path,
                "{}: the atlas and the table need names of their own",
                path.display()
            );
        }
        run.batch_for(&extras)?;

        let mut failures = Vec::new();
        for (index, (input, name)) in request.inputs.iter().zip(request.names()).enumerate() {
            let part = progress.part(index, request.inputs.len());
            let made = request
                .plan(input, name.clone(), &self.store)
                .and_then(|plan| self.write_plan(&plan, &mut run, &part));
            self.let_go_of(input);
            part.report(1.0).map_err(|cancel| run.stopped_by(cancel))?;
            match made {
                Err(error) if request.inputs.len() == 1 => {
                    run.journal.remove();
                    return Err(error);
                }
                Err(error) => failures.push(failure_of(input, &name, &error)),
                Ok(()) => {}
            }
        }
        if run.kept > 0 {
            progress.notice(format!(
                "the set went on where it had stopped, and kept {} pictures",
                run.kept
            ));
        }

        let mut batch = run.batch_for(&extras)?;
        if let Some(path) = request.atlas.as_ref().filter(|_| !run.pictures.is_empty()) {
            atlas::add(
                &mut batch,
                path,
                &run.pictures,
                &names::root_of(&request.picture.path),
            )?;
        }
        if let Some(path) = request.table.as_ref().filter(|_| !run.pictures.is_empty()) {
            batch.add_bytes(path, &run.table.to_bytes()?)?;
        }
        let mut written: Vec<_> = run
            .pictures
            .iter()
            .map(|(path, _)| files::resolve(path))
            .collect();
        written.extend(batch.commit()?);
        run.journal.remove();
        if !failures.is_empty() {
            bail!(
                "{} of {} inputs failed, and {} files were written for the others:\n{}",
                failures.len(),
                request.inputs.len(),
                written.len(),
                failures.join("\n")
            );
        }
        Ok(written)
    }

    /// The inputs, the template, and the files that they name. Nothing large is read to find them.
    fn sources_of(&self, request: &SetRequest) -> Vec<PathBuf> {
        let files = request.inputs.iter().filter_map(SetInput::file);
        let mut sources: Vec<_> = files
            .map(PathBuf::from)
            .chain(self.preset_file.clone())
            .collect();
        let saved: Vec<_> = sources
            .iter()
            .filter_map(|path| Preset::load(path).ok())
            .collect();
        for mut preset in saved.into_iter().chain(request.changes.template.clone()) {
            preset.for_each_path(&mut |path| sources.push(path.0.clone()));
        }
        let models = sources
            .iter()
            .filter(|path| geometry::is_model(&files::extension(path)));
        let companions: Vec<_> = models
            .flat_map(|path| geometry::companion_files(path))
            .collect();
        [sources, companions].concat()
    }

    /// With this, a long set takes no more memory than a short one.
    fn let_go_of(&mut self, input: &SetInput) {
        if let Some(renderer) = &mut self.renderer {
            renderer.release_unused();
        }
        let Some(file) = input.file() else { return };
        self.store.forget(file);
        if let Ok(mut preset) = Preset::load(file) {
            preset.for_each_path(&mut |path| {
                if geometry::is_model(&files::extension(&path.0)) {
                    self.store.forget(&path.0);
                }
            });
        }
    }

    fn write_plan(&mut self, plan: &Plan, run: &mut Run, progress: &Progress) -> Result<()> {
        let request = run.request;
        // Holding the last scene keeps its model loaded and uploaded, and its ground lit, for the next picture.
        let mut held: Option<(Scene, Staged)> = None;
        // A variant whose only picture would repeat an earlier one is left out, unless OUT gives each a place.
        let skips_repeats =
            plan.views.len() == 1 && !names::has(&request.picture.path, names::VARIANT);
        let mut drawn = HashMap::new();

        for (
            index,
            Dressed {
                name: variant,
                preset,
            },
        ) in plan.variants.iter().enumerate()
        {
            let progress = progress.part(index, plan.variants.len());
            let mut reads = Reads::default();
            let scene = self.scene_reading(preset, &mut reads, &progress.span(0.0, 0.05))?;
            if index == 0 {
                run.sources.extend(reads.paths().map(PathBuf::from));
            }
            if request.table.is_some() {
                let rows = preset.material.inventory(&scene);
                if index == 0 && rows.iter().any(|row| row.material.is_empty()) {
                    progress.notice(format!("{} has no weights, since its size is unknown; give it one, and save it as a preset", plan.name));
                }
                run.table.add(&plan.name, variant, rows);
            }
            for (number, view) in plan.views.iter().enumerate() {
                let paths = request.paths(plan, variant, view, &mut run.taken);
                let files = paths.iter().cloned().zip(plan.sizes.iter().copied());
                let seen = request.seen_from(&scene, view, plan.sizes[0])?;
                let picture = PictureRequest {
                    size: plan.sizes[0],
                    transparent: request.is_transparent(preset),
                    ..request.picture.clone()
                };
                let format = picture.format()?;
                let recipe = hash_of(format!(
                    "{}{:?}{picture:?}{reads:?}",
                    env!("CARGO_PKG_VERSION"),
                    seen.preset
                ));
                if paths.iter().all(|path| run.journal.has(path, recipe)) {
                    run.kept += paths.len();
                    run.pictures.extend(files);
                    continue;
                }

                let mut batch = run.batch_for(&paths)?;
                let staged = self.renderer()?.stage(&seen)?;
                let part = progress.span(0.05, 1.0).part(number, plan.views.len());
                let image = self.draw_with_edges(&staged, &picture, format, &part)?;
                let has_alpha = has_alpha(&staged, &picture.shot(preset)?) || format == Format::Exr;
                held = Some((seen, staged));
                let first = *drawn
                    .entry(hash_of(bytemuck::cast_slice::<_, u8>(&image.pixels)))
                    .or_insert(variant);
                if skips_repeats && first != variant {
                    progress.notice(format!("the variant `{variant}` looks the same as `{first}`, so it has no picture of its own"));
                    continue;
                }
                for (path, size) in files.clone() {
                    batch.add(&path, |out| {
                        write::linear(
                            &image.shrunk(size.x as usize, size.y as usize),
                            format,
                            has_alpha,
                            out,
                        )
                    })?;
                }
                batch.commit()?;
                paths
                    .iter()
                    .try_for_each(|path| run.journal.add(path, recipe))?;
                run.pictures.extend(files);
            }
        }
        drop(held);
        Ok(())
    }

    /// It is as displayed, unless the format holds linear light.
    fn draw_with_edges(
        &mut self,
        staged: &Staged,
        picture: &PictureRequest,
        format: Format,
        progress: &Progress,
    ) -> Result<Image> {
        let shot = picture.shot(&staged.preset)?;
        let renderer = self.renderer()?;
        let mut image = if format.is_linear() {
            renderer.linear(staged, &shot, progress)?
        } else {
            Image::from_srgb8(&renderer.encoded(staged, &shot, progress)?)
        };
        if shot.transparent {
            edges::add(&mut image, &staged.preset.pictures);
        }
        Ok(image)
    }

    /// Draws each picture small and rough, with `height` in pixels, and writes nothing.
    pub fn preview_set(
        &mut self,
        request: &SetRequest,
        height: u32,
        show: &dyn Fn(Preview),
        progress: &Progress,
    ) -> Result<()> {
        for (input, name) in request.inputs.iter().zip(request.names()) {
            let shown = request
                .plan(input, name.clone(), &self.store)
                .and_then(|plan| self.preview_plan(request, &plan, height, show, progress));
            self.let_go_of(input);
            progress.report(0.0)?;
            if let Err(error) = shown {
                show(Preview::Failure(name, explain(&error)));
            }
        }
        Ok(())
    }

    fn preview_plan(
        &mut self,
        request: &SetRequest,
        plan: &Plan,
        height: u32,
        show: &dyn Fn(Preview),
        progress: &Progress,
    ) -> Result<()> {
        let caption = |variant: &str, view: &str| {
            if variant.is_empty() {
                view.into()
            } else {
                format!("{variant}\n{view}")
            }
        };
        let captions = plan
            .variants
            .iter()
            .flat_map(|variant| plan.views.iter().map(|view| caption(&variant.name, view)));
        show(Preview::Input(plan.name.clone(), captions.collect()));
        let size = (plan.sizes[0] * height / plan.sizes[0].y).max(UVec2::ONE);
        let mut held = None;
        for Dressed { preset, .. } in &plan.variants {
            // Lighting the ground takes far longer than a small picture does, so a painted shadow stands in for it.
            let mut preset = preset.clone();
            if preset.has_lit_ground() {
                preset.ground.enabled = !preset.ground.catcher;
                (preset.ground.lit, preset.shadow.enabled) = (false, true);
            }
            let scene = self.store.draft_scene(&preset, progress)?;
            for view in &plan.views {
                let seen = request.seen_from(&scene, view, size)?;
                let picture = PictureRequest {
                    size,
                    samples: Some(PREVIEW_SAMPLES),
                    transparent: request.is_transparent(&preset),
                    ..request.picture.clone()
                };
                let staged = self.renderer()?.stage(&seen)?;
                show(Preview::Picture(
                    self.draw_with_edges(&staged, &picture, Format::Png, progress)?
                        .to_srgb8(),
                ));
                held = Some((seen, staged));
            }
        }
        drop(held);
        Ok(())
    }
}

/// The cause, after the input's name unless it has that already.
fn failure_of(input: &SetInput, name: &str, error: &anyhow::Error) -> String {
    let name = input.file().map_or(name.into(), files::name);
    let cause = explain(error);
    if cause.contains(&name) {
        cause
    } else {
        format!("{name}: {cause}")
    }
}

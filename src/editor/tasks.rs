//! Work that runs beside the window, on a device of its own, with progress and cancel.

use std::path::PathBuf;

use anyhow::Result;

use super::{
    actions::{Action, Edit},
    app::Editor,
    dialogs::Question,
};
use crate::{
    export::{
        Workshop,
        animation::AnimationRequest,
        engine::{EngineRequest, Foreign},
        maps::MapRequest,
        picture::PictureRequest,
    },
    files,
    job::{Job, Progress},
    preset::Preset,
};

/// What is to happen in the window once a task is done.
pub enum Outcome {
    Wrote(Vec<PathBuf>),
    Edit(Edit),
    Clipboard(image::RgbaImage),
}

pub struct Task {
    pub label: String,
    pub job: Job<Outcome>,
    /// Whether it ends in an edit, which would be wrong for any other document.
    pub edits: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    Picture(PictureRequest),
    AllTerms(PictureRequest),
    Animation(AnimationRequest),
    Map(MapRequest),
    Engine(EngineRequest),
}

impl Export {
    /// The files that it would replace and that the user should be asked about.
    pub fn endangered(&self, preset: &Preset) -> Result<Vec<PathBuf>> {
        let mut paths = match self {
            Self::Picture(request) => vec![request.path.clone()],
            Self::AllTerms(request) => request.term_paths(preset),
            Self::Animation(request) => request.paths(preset)?,
            Self::Map(request) => request.output.plan(1)?.paths(),
            // It finds out as it runs, and fails with `Foreign`.
            Self::Engine(_) => Vec::new(),
        };
        paths.retain(|path| path.exists());
        Ok(paths)
    }

    pub fn run(
        &self,
        workshop: &mut Workshop,
        preset: &Preset,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        match self {
            Self::Picture(request) => workshop.write_picture(preset, request, progress),
            Self::AllTerms(request) => workshop.write_all_terms(preset, request, progress),
            Self::Animation(request) => workshop.write_animation(preset, request, progress),
            Self::Map(request) => workshop.write_map(preset, request, progress),
            Self::Engine(request) => workshop.write_engine(preset, request, progress),
        }
    }
}

impl Editor {
    pub(super) fn export(&mut self, export: Export) {
        let mut repeat = export.clone();
        if let Export::Engine(request) = &mut repeat {
            request.force = false;
        }
        self.last_export = Some(repeat);
        let path = self.document.path.clone();
        self.spawn("Exporting", false, move |workshop, preset, progress| {
            export
                .run(
                    workshop,
                    &preset.clone().named_after(path.as_deref()),
                    progress,
                )
                .map(Outcome::Wrote)
        });
    }

    pub(super) fn spawn(
        &mut self,
        label: &str,
        edits: bool,
        work: impl FnOnce(&mut Workshop, &Preset, &Progress) -> Result<Outcome> + Send + 'static,
    ) {
        let (store, preset) = (self.store.clone(), self.document.preset.clone());
        let preset_file = self.document.path.clone();
        let job = Job::spawn(&self.wake, move |progress| {
            let mut workshop = Workshop::new(store);
            workshop.preset_file = preset_file;
            work(&mut workshop, &preset, progress)
        });
        self.tasks.push(Task {
            label: label.into(),
            job,
            edits,
        });
    }

    pub(super) fn finish_tasks(&mut self, ctx: &egui::Context) {
        for task in std::mem::take(&mut self.tasks) {
            let Some(result) = task.job.poll() else {
                self.tasks.push(task);
                continue;
            };
            task.job
                .progress
                .take_notices()
                .into_iter()
                .for_each(|notice| self.notices.fault(notice));
            if let (Some(Foreign(paths)), Some(Export::Engine(mut request))) = (
                result.as_ref().err().and_then(|error| error.downcast_ref()),
                self.last_export.clone(),
            ) {
                request.force = true;
                self.dialogs.question = Some(Question::Overwrite(
                    paths.clone(),
                    Action::Overwrite(Export::Engine(request)).into(),
                ));
                continue;
            }
            match self.notices.check(result) {
                Some(Outcome::Wrote(paths)) => self.notices.news(match &paths[..] {
                    [path] => format!("Wrote {}", path.display()),
                    _ => format!(
                        "Wrote {} files in {}",
                        paths.len(),
                        paths
                            .last()
                            .map(|path| files::folder_of(path))
                            .unwrap_or_default()
                            .display()
                    ),
                }),
                Some(Outcome::Edit(edit)) => {
                    self.document.end_gesture();
                    edit(&mut self.document.preset);
                }
                Some(Outcome::Clipboard(image)) => {
                    ctx.copy_image(egui::ColorImage::from_rgba_unmultiplied(
                        [image.width() as usize, image.height() as usize],
                        &image,
                    ));
                    self.notices.news("Copied the picture.");
                }
                None => {}
            }
        }
    }
}

//! Work that runs beside the window, on a device of its own, with progress and cancel.

use std::path::PathBuf;

use anyhow::Result;

use super::actions::Edit;
use crate::{
    export::{Workshop, animation::AnimationRequest, engine::EngineRequest, maps::MapRequest, picture::PictureRequest},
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

    pub fn run(&self, workshop: &mut Workshop, preset: &Preset, progress: &Progress) -> Result<Vec<PathBuf>> {
        match self {
            Self::Picture(request) => workshop.write_picture(preset, request, progress),
            Self::AllTerms(request) => workshop.write_all_terms(preset, request, progress),
            Self::Animation(request) => workshop.write_animation(preset, request, progress),
            Self::Map(request) => workshop.write_map(preset, request, progress),
            Self::Engine(request) => workshop.write_engine(preset, request, progress),
        }
    }
}

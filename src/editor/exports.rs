//! The work behind each export. It fills in the same requests as the command line.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::tasks::{Edit, Outcome, Work};
use crate::{
    cubemap::output::MapOutput,
    export::{
        Exporter,
        animation::AnimationRequest,
        engine::{EngineRequest, Foreign},
        maps::{CaptureBackground, MapContent, MapRequest},
        picture::PictureRequest,
        set::SetRequest,
    },
    files,
    job::Progress,
    preset::{FilePath, Layout, MapRole, MapSource, Preset, Slot},
    render::Shot,
};

/// Six views from the camera's eye.
pub const SIX_SIDES: MapContent = MapContent::Capture {
    from: None,
    inward: true,
    background: CaptureBackground::AsInPreset,
};

pub const CAPTURE: MapContent = MapContent::Capture {
    from: None,
    inward: false,
    background: CaptureBackground::Environment,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    Picture(PictureRequest),
    AllTerms(PictureRequest),
    Set(Box<SetRequest>),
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
            Self::Set(request) => request.endangered(),
            Self::Animation(request) => request.paths(preset)?,
            Self::Map(request) => request.output.plan(1)?.paths(),
            // It finds out as it runs, and fails with `Foreign`.
            Self::Engine(_) => Vec::new(),
        };
        paths.retain(|path| path.exists());
        Ok(paths)
    }

    fn path(&self) -> &Path {
        match self {
            Self::Picture(request) | Self::AllTerms(request) => &request.path,
            Self::Set(request) => &request.picture.path,
            Self::Animation(request) => &request.picture.path,
            Self::Map(request) => &request.output.path,
            Self::Engine(request) => &request.folder,
        }
    }

    fn run(
        &self,
        exporter: &mut Exporter,
        preset: &Preset,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        match self {
            Self::Picture(request) => exporter.write_picture(preset, request, progress),
            Self::AllTerms(request) => exporter.write_all_terms(preset, request, progress),
            Self::Set(request) => exporter.write_set(&request.following(preset), progress),
            Self::Animation(request) => exporter.write_animation(preset, request, progress),
            Self::Map(request) => exporter.write_map(preset, request, progress),
            Self::Engine(request) => exporter.write_engine(preset, request, progress),
        }
    }

    /// It keeps its own preset and its file, so that a retry writes the same whatever has been edited or exported since.
    pub fn work(self, preset: Preset, preset_file: Option<PathBuf>) -> Work {
        let label = match self {
            Self::Set(_) => "Exporting the set".into(),
            _ => format!("Exporting {}", files::name(self.path())),
        };
        Work::new(label, move |exporter, _, progress| {
            exporter.preset_file.clone_from(&preset_file);
            let error = match self.run(exporter, &preset, progress) {
                Ok(paths) => return Ok(Outcome::Wrote(paths)),
                Err(error) => error,
            };
            let Self::Engine(request) = self else {
                return Err(error);
            };
            let Some(Foreign(paths)) = error.downcast_ref() else {
                return Err(error);
            };
            let forced = Self::Engine(EngineRequest {
                force: true,
                ..request
            });
            Ok(Outcome::WouldReplace(
                paths.clone(),
                forced.work(preset, preset_file),
            ))
        })
        .writing()
    }
}

pub fn collect(path: PathBuf) -> Work {
    Work::new("Collecting", move |exporter, preset, progress| {
        // The window has asked already.
        exporter.replaces_presets = true;
        exporter
            .collect(preset, &path, progress)
            .map(Outcome::Wrote)
    })
    .writing()
}

pub fn preview(request: EngineRequest) -> Work {
    Work::new("Making the page", move |exporter, preset, progress| {
        exporter
            .preview(preset, &request, progress)
            .map(Outcome::Preview)
    })
}

pub fn copy_picture(shot: Shot, time_s: f32) -> Work {
    Work::new("Copying the picture", move |exporter, preset, progress| {
        let scene = exporter.store.scene(preset, progress)?.at(time_s);
        let renderer = exporter.renderer()?;
        let staged = renderer.stage(&scene)?;
        renderer
            .encoded(&staged, &shot, progress)
            .map(Outcome::Clipboard)
    })
}

/// Writes a map to `path`, and then gives that file to a slot with `fill`.
pub fn render_into(
    role: MapRole,
    content: MapContent,
    path: PathBuf,
    fill: fn(&mut Slot, MapSource),
) -> Work {
    let output = MapOutput {
        path,
        layout: Some(Layout::Hcross),
        ..MapOutput::default()
    };
    let request = MapRequest {
        content,
        output,
        samples: None,
    };
    Work::new("Rendering the map", move |exporter, preset, progress| {
        exporter.write_map(preset, &request, progress)?;
        let source = MapSource::File(FilePath::picked(&request.output.path));
        let edit: Edit = Box::new(move |preset| {
            if let Some(slot) = preset.slot_mut(role) {
                fill(slot, source.clone());
            }
        });
        Ok(Outcome::Edit(
            edit,
            Some(format!("Wrote {}", request.output.path.display())),
        ))
    })
    .writing()
    .editing()
}

//! Keeps one changing preset ready to draw: loaded in the background and uploaded a little each frame.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use anyhow::Result;

use super::graphics::{Graphics, SHORT_SLICE};
use crate::{
    job::Wake,
    preset::{MapRole, Preset},
    render::{SLICE, Staged},
    scene::{self, Loader, Part, Scene, Store},
};

/// Tells one state of any live scene from every other.
pub type Version = u64;

fn new_version() -> Version {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A scene on the CPU and on the GPU.
pub struct ReadyScene {
    pub scene: Scene,
    pub staged: Arc<Staged>,
    pub version: Version,
}

/// What a scene was made from.
#[derive(PartialEq)]
struct Inputs {
    preset: Preset,
    time_s: f32,
    backdrop: Option<MapRole>,
    revision: u64,
}

pub struct LiveScene {
    pub loader: Loader,
    /// What is drawn. It stays until its successor is whole.
    pub ready: Option<ReadyScene>,
    /// Its maps are being uploaded, or its ground is getting its first light.
    uploading: Option<ReadyScene>,
    /// Of the newest of the two.
    inputs: Option<Inputs>,
    shows_old_document: bool,
    notices: Vec<String>,
}

impl LiveScene {
    pub fn new(store: &Store, wake: &Wake) -> Self {
        Self {
            loader: Loader::new(store, wake),
            ready: None,
            uploading: None,
            inputs: None,
            shows_old_document: false,
            notices: Vec::new(),
        }
    }

    /// For another document, whose broken files must not show this one's resources.
    pub fn forget(&mut self, store: &Store, wake: &Wake) {
        *self = Self {
            ready: self.ready.take(),
            shows_old_document: true,
            ..Self::new(store, wake)
        };
    }

    /// `extra` parts are loaded though the picture does not need them.
    pub fn follow(
        &mut self,
        graphics: &mut Graphics,
        preset: &Preset,
        time_s: f32,
        backdrop: Option<MapRole>,
        extra: &[Part],
    ) -> Result<()> {
        let mut extra = extra.to_vec();
        extra.extend(backdrop.map(Part::Map));
        self.loader.follow(preset, &extra);
        let inputs = Some(Inputs {
            preset: preset.clone(),
            time_s,
            backdrop,
            revision: self.loader.revision(),
        });
        // A slow device needs several frames for a round of ground light. Were the scene replaced meanwhile, a drag
        // would never show a picture.
        let is_lighting = self
            .uploading
            .as_ref()
            .is_some_and(|next| next.staged.is_lighting_first_round());
        if self.inputs != inputs
            && !is_lighting
            && let Some(mut scene) = self.loader.scene(preset)
        {
            scene.time_s = time_s;
            scene.backdrop = backdrop.and_then(|role| {
                scene::looked_up(preset, role).zip(self.loader.resource(Part::Map(role)))
            });
            let mut staged = graphics.renderer.stage_lazily(&scene);
            self.notices.append(&mut staged.notices);
            self.uploading = Some(ReadyScene {
                scene,
                staged: staged.into(),
                version: new_version(),
            });
            self.inputs = inputs;
        }
        let Some(ReadyScene { staged, .. }) = &self.uploading else {
            return Ok(());
        };
        if graphics.is_free() {
            graphics.renderer.upload(staged, SHORT_SLICE)?;
            if staged.has_all_maps() {
                graphics.renderer.light_first_round(staged, SLICE)?;
            }
        }
        if staged.has_all_maps() && !staged.lacks_first_round() {
            self.ready = self.uploading.take();
            self.shows_old_document = false;
            graphics.renderer.release_unused();
        }
        Ok(())
    }

    pub fn is_uploading(&self) -> bool {
        self.uploading.is_some()
    }

    /// Whether what is ready still belongs to the document before this one.
    pub fn shows_old_document(&self) -> bool {
        self.shows_old_document
    }

    /// `None` until this document has one.
    pub fn scene(&self) -> Option<&Scene> {
        let ready = self.ready.as_ref()?;
        (!self.shows_old_document).then_some(&ready.scene)
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        let mut notices = self.loader.take_notices();
        notices.append(&mut self.notices);
        notices
    }
}

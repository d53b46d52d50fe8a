//! Keeps one changing preset ready to draw: loaded in the background and uploaded a little each frame.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;

use crate::{
    job::Wake,
    preset::{MapRole, Preset},
    render::{Renderer, Staged},
    scene::{self, Loader, Part, Scene, Store},
};

const UPLOAD_TIME: Duration = Duration::from_millis(10);

/// Tells one state of any live scene from every other.
pub type Version = u64;

fn new_version() -> Version {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A scene on the CPU and on the GPU.
pub struct ReadyScene {
    pub scene: Scene,
    pub staged: Staged,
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
    uploading: Option<ReadyScene>,
    /// Of the newest of the two.
    inputs: Option<Inputs>,
    shows_old_document: bool,
}

impl LiveScene {
    pub fn new(store: &Store, wake: &Wake) -> Self {
        Self {
            loader: Loader::new(store, wake),
            ready: None,
            uploading: None,
            inputs: None,
            shows_old_document: false,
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
        renderer: &mut Renderer,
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
        if self.inputs != inputs
            && let Some(mut scene) = self.loader.scene(preset)
        {
            scene.time_s = time_s;
            scene.backdrop = backdrop.and_then(|role| {
                scene::looked_up(preset, role).zip(self.loader.resource(Part::Map(role)))
            });
            let staged = renderer.stage_lazily(&scene);
            self.uploading = Some(ReadyScene {
                scene,
                staged,
                version: new_version(),
            });
            self.inputs = inputs;
        }
        if let Some(next) = &self.uploading
            && next
                .staged
                .upload(&renderer.gpu, Instant::now() + UPLOAD_TIME)?
        {
            self.ready = self.uploading.take();
            self.shows_old_document = false;
            renderer.release_unused();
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
        if let Some(ready) = &mut self.ready {
            notices.append(&mut ready.staged.notices);
        }
        notices
    }
}

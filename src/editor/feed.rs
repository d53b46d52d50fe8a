//! Keeps one changing preset ready to draw: loaded in the background and uploaded a little each frame.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::{
    job::Wake,
    preset::{MapRole, Preset},
    render::{Renderer, Staged},
    scene::{self, Asset, Loader, Part, Scene, Store},
};

const UPLOAD_TIME: Duration = Duration::from_millis(10);

/// Tells one state of any feed from every other.
pub type Version = u64;

pub struct Feed {
    pub loader: Loader,
    /// What is drawn. It stays until its successor is whole.
    pub ready: Option<(Scene, Staged, Version)>,
    uploading: Option<(Scene, Staged)>,
    /// What the newest of the two was made from.
    inputs: Option<(Preset, f32, Option<MapRole>, u64)>,
}

impl Feed {
    pub fn new(store: &Store, wake: &Wake) -> Self {
        Self {
            loader: Loader::new(store, wake),
            ready: None,
            uploading: None,
            inputs: None,
        }
    }

    /// For another document, whose broken files must not show this one's resources.
    pub fn forget(&mut self, store: &Store, wake: &Wake) {
        (self.loader, self.inputs) = (Loader::new(store, wake), None);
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
        let extra: Vec<_> = extra
            .iter()
            .copied()
            .chain(backdrop.map(Part::Map))
            .collect();
        self.loader.follow(preset, &extra);
        let is_current = |(old, time, role, arrivals): &(Preset, f32, Option<MapRole>, u64)| {
            (old, *time, *role, *arrivals) == (preset, time_s, backdrop, self.loader.arrivals)
        };
        if !self.inputs.as_ref().is_some_and(is_current)
            && let Some(mut scene) = self.loader.scene(preset)
        {
            scene.time_s = time_s;
            scene.backdrop =
                backdrop.and_then(|role| match self.loader.asset(Part::Map(role))? {
                    Asset::Map(map) => Some((scene::looked_up(preset, role)?, map.clone())),
                    _ => None,
                });
            let staged = renderer.stage_lazily(&scene);
            self.uploading = Some((scene, staged));
            self.inputs = Some((preset.clone(), time_s, backdrop, self.loader.arrivals));
        }
        if let Some((_, staged)) = &self.uploading
            && staged.upload(&renderer.gpu, Instant::now() + UPLOAD_TIME)?
        {
            static VERSIONS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
            let version = VERSIONS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            self.ready = self
                .uploading
                .take()
                .map(|(scene, staged)| (scene, staged, version));
            renderer.release_unused();
        }
        Ok(())
    }

    pub fn is_uploading(&self) -> bool {
        self.uploading.is_some()
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.ready.as_ref().map(|(scene, ..)| scene)
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        let staged = self
            .ready
            .iter_mut()
            .flat_map(|(_, staged, _)| staged.notices.drain(..));
        self.loader
            .take_notices()
            .into_iter()
            .chain(staged)
            .collect()
    }
}

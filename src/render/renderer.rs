//! What one thread needs to draw.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use anyhow::Result;
use wgpu::BindingResource::{Sampler, TextureView};

use super::{
    batch::{self, Batch},
    gpu::Gpu,
    pace::Planned,
    program::Program,
    readback::Readback,
    shot::Shot,
    staged::Staged,
    staging,
    submission::Submission,
    textures::{Canvas, Samplers},
    tiling::Tiling,
    tuning::GroundEffort,
    uploads::Uploads,
};
use crate::scene::Scene;

/// Each thread that draws has its own. They share the device and its compiled kernels.
pub struct Renderer {
    pub gpu: Gpu,
    pub(super) samplers: Samplers,
    pub(super) readback: Readback,
    pub(super) tiling: Tiling,
    uploads: Uploads,
    latest: RefCell<Option<Submission>>,
    arena: wgpu::Buffer,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            samplers: Samplers::new(&gpu),
            readback: Readback::default(),
            uploads: Uploads::default(),
            tiling: Tiling::default(),
            latest: RefCell::default(),
            arena: batch::arena(&gpu),
            gpu,
        }
    }

    pub(super) fn batch(&self, label: &str) -> Batch {
        Batch::new(&self.gpu, label, &self.arena)
    }

    /// Submits a slice of a program's work, whose time will size the next one.
    pub(super) fn submit_slice(
        &self,
        batch: Batch,
        program: Program,
        slice: Planned,
    ) -> Result<Submission> {
        let paces = self.gpu.paces.clone();
        let record = move |took| paces.record(program, slice, took);
        let submission = self.gpu.submit_timed(batch.end(), record)?;
        Ok(self.latest.borrow_mut().insert(submission).clone())
    }

    /// Notes work that was submitted without [`Self::submit_slice`].
    pub(super) fn note_latest(&self, submission: &Submission) {
        *self.latest.borrow_mut() = Some(submission.clone());
    }

    /// The last work that it has submitted, unless the device has finished it.
    pub fn unfinished_work(&self) -> Option<Submission> {
        // A device that has failed has no work left. The next submission reports the fault.
        self.gpu.poll().ok()?;
        self.latest
            .borrow()
            .clone()
            .filter(|latest| latest.took().is_none())
    }

    /// How many pixels of this shot get a sample in that time, by the latest measurement.
    pub fn affordable_pixels(&self, staged: &Staged, shot: &Shot, time: Duration) -> u64 {
        self.gpu
            .paces
            .of(&staged.program(shot.inspects()))
            .threads_in(time)
    }

    /// Puts a scene on the device, and waits until it is there.
    pub fn stage(&mut self, scene: &Scene) -> Result<Staged> {
        let staged = self.stage_lazily(scene);
        self.uploaded(staged)
    }

    /// As [`Self::stage`], with a lit ground that is only as fine as this shot can show.
    pub fn stage_for(&mut self, scene: &Scene, shot: &Shot) -> Result<Staged> {
        let effort = self.gpu.tuning.ground.for_pixels(shot.pixel_width());
        let staged = self.stage_with(scene, effort);
        self.uploaded(staged)
    }

    fn uploaded(&self, staged: Staged) -> Result<Staged> {
        // Waiting for each strip keeps a large map from being in memory a third time.
        while let Some(strip) = self.upload(&staged, Duration::ZERO)? {
            self.gpu.wait_for(&strip)?;
        }
        Ok(staged)
    }

    /// Submits strips of the scene's maps for about `time`, and at least one. Returns `None` if they were complete.
    pub fn upload(&self, staged: &Staged, time: Duration) -> Result<Option<Submission>> {
        let start = Instant::now();
        if staged.incomplete_map().is_none() {
            return Ok(None);
        }
        while let Some(map) = staged.incomplete_map() {
            map.write_strip(&self.gpu);
            if start.elapsed() >= time {
                break;
            }
        }
        let submission = self.gpu.submit(self.gpu.encoder("upload strips of maps"))?;
        Ok(Some(self.latest.borrow_mut().insert(submission).clone()))
    }

    /// The scene cannot be drawn until [`Self::upload`] has completed its maps.
    pub fn stage_lazily(&mut self, scene: &Scene) -> Staged {
        self.stage_with(scene, self.gpu.tuning.ground)
    }

    fn stage_with(&mut self, scene: &Scene, effort: GroundEffort) -> Staged {
        let staged = staging::stage(&self.gpu, &mut self.uploads, scene, effort);
        self.release_unused();
        staged
    }

    pub fn release_unused(&mut self) {
        self.uploads.release_unused();
    }

    /// Whether this shot can be drawn without waiting for a compiler. What is missing is compiled
    /// on other threads.
    pub fn prepare(&self, staged: &Staged, shot: &Shot) -> bool {
        let light = staged.ground_light.as_ref();
        let programs = std::iter::once(staged.program(shot.inspects()))
            .chain(Program::finishing(light.is_some()))
            .chain(
                Program::denoise()
                    .into_iter()
                    .filter(|_| shot.is_denoised(staged)),
            )
            .chain(light.into_iter().flat_map(|light| light.programs()));
        self.gpu.kernels.prepare(programs)
    }

    /// Draws the amplified difference of two pictures into a third.
    pub fn subtract(&self, first: &Canvas, second: &Canvas, difference: &Canvas) -> Result<()> {
        let resources = [
            ("clamping", Sampler(&self.samplers.clamping)),
            ("first", TextureView(&first.view)),
            ("second", TextureView(&second.view)),
            ("difference", TextureView(&difference.view)),
        ];
        let mut batch = self.batch("difference");
        batch.dispatch(&Program::difference(), &resources, difference.size);
        self.gpu.submit(batch.end()).map(drop)
    }
}

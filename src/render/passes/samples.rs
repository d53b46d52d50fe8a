//! Adds samples of the scene to a film, a slice at a time.

use crate::render::{
    batch::Batch, film::Film, gpu::Gpu, renderer::Renderer, shot::Shot, staged::Staged,
    sweep::Sweep, uniforms::Sampling,
};

/// More dispatches than this in one submission only cost memory.
const MOST_DISPATCHES: usize = 64;

/// How far a film's sampling has got.
pub struct Samples {
    /// The samples that every pixel has.
    pub done: u32,
    sweep: Sweep,
}

impl Samples {
    pub fn new(gpu: &Gpu, film: &Film) -> Self {
        Self {
            done: 0,
            sweep: Sweep::new(film.size, gpu.tuning.always_scatters),
        }
    }

    pub fn restart(&mut self) {
        self.done = 0;
        self.sweep.restart();
    }

    /// Counts the sample that is under way as a fraction.
    pub fn progress(&self) -> f32 {
        self.done as f32 + self.sweep.threads_done() as f32 / self.sweep.thread_count() as f32
    }

    pub fn threads_in_a_pass(&self) -> u64 {
        self.sweep.thread_count()
    }

    /// Records about `budget` threads, each of which takes one sample of one pixel. Returns how many they were.
    pub fn record(
        &mut self,
        renderer: &Renderer,
        batch: &mut Batch,
        film: &Film,
        staged: &Staged,
        shot: &Shot,
        budget: u64,
    ) -> u64 {
        let program = staged.program(shot.inspects());
        let frame = batch.uniform(&film.frame(staged, shot));
        let mut spent = 0;
        for _ in 0..MOST_DISPATCHES {
            if self.done >= shot.samples || spent >= budget {
                break;
            }
            let slice = self.sweep.take(budget - spent);
            let passes = staged.spectrum.passes(self.done);
            for (pass, bands) in passes.iter().enumerate() {
                let passes_done = self.done as usize * passes.len() + pass;
                let sampling = batch.uniform(&Sampling {
                    bands: std::array::from_fn(|i| bands.get(i).copied().unwrap_or_default()),
                    band_count: bands.len() as i32,
                    weight: 1.0 / (passes_done + 1) as f32,
                    term: staged.term_in_shader(shot.term),
                    muted: shot.muted,
                    is_preview: shot.is_preview.into(),
                    jitter: shot.jitter(self.done),
                    has_backdrop: shot.has_backdrop(staged).into(),
                    index: self.done,
                    ..slice.applied_to(staged.sampling)
                });
                let mut resources = staged.resources(&renderer.samplers);
                resources.extend(film.resources());
                resources.extend([("frame", frame.binding()), ("sampling", sampling.binding())]);
                batch.dispatch(&program, &resources, slice.threads);
            }
            spent += slice.thread_count;
            self.done += u32::from(slice.ends_pass);
        }
        spent
    }
}

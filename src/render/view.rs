//! The one render primitive: a tile that gathers samples, and is then finished into pixels.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use glam::UVec2;

use super::{
    batch::Batch,
    film::{Film, PIXEL_BYTES},
    gpu::Gpu,
    pace::{MOST_GROWTH, Planned},
    passes::{
        denoise,
        display::{self, Output},
        flare::Stars,
        judge::{self, Judge, Outlook, Prospect},
        samples::{Allowance, Samples},
    },
    readback::Arriving,
    renderer::Renderer,
    shot::Shot,
    staged::Staged,
    submission::Submission,
    textures::Canvas,
};

pub struct View {
    film: Film,
    samples: Samples,
    /// Only a picture that stops by noise has one.
    judge: Option<Judge>,
    /// A tile of a larger picture borrows the stars of a whole frame.
    stars: Arc<Stars>,
    finds_stars: bool,
    /// Until its first slice, the pace is that of some other view, which may have been far simpler.
    is_new: bool,
}

/// A slice that the device is now working on.
pub struct Drawing {
    pub submission: Submission,
    pub expected_time: Duration,
}

impl View {
    pub fn most_pixels(gpu: &Gpu) -> u64 {
        gpu.device.limits().max_storage_buffer_binding_size / PIXEL_BYTES
    }

    pub fn whole(gpu: &Gpu, size: UVec2) -> Self {
        let stars = Stars::new(gpu, size.x as f32 / size.y as f32);
        Self::new(gpu, Film::new(UVec2::ZERO, size), Arc::new(stars), true)
    }

    /// Part of a picture with this view's aspect, which takes its stars from this view.
    pub fn tile(&self, gpu: &Gpu, origin: UVec2, size: UVec2) -> Self {
        Self::new(gpu, Film::new(origin, size), self.stars.clone(), false)
    }

    fn new(gpu: &Gpu, film: Film, stars: Arc<Stars>, finds_stars: bool) -> Self {
        Self {
            samples: Samples::new(gpu, &film),
            judge: None,
            film,
            stars,
            finds_stars,
            is_new: true,
        }
    }

    pub fn size(&self) -> UVec2 {
        self.film.size
    }

    pub fn restart(&mut self) {
        self.samples.restart();
        self.judge.iter_mut().for_each(Judge::restart);
    }

    /// The samples that have been submitted. It counts one that is under way as a fraction.
    pub fn samples_done(&self) -> f32 {
        self.samples.progress()
    }

    pub fn is_done(&self, shot: &Shot) -> bool {
        self.samples.done >= shot.most_samples()
            || self
                .judge
                .as_ref()
                .is_some_and(|judge| judge.grainy.is_empty())
    }

    /// A picture that stops by noise has none until it has been judged.
    pub(super) fn outlook(&self, shot: &Shot) -> Option<Outlook> {
        if shot.stops_by_noise() {
            return self.judge.as_ref()?.outlook;
        }
        Some(Outlook {
            judged_at: 0,
            samples: shot.samples as f32,
        })
    }

    pub(super) fn prospects(&self) -> &[Prospect] {
        self.judge.as_ref().map_or(&[], |judge| &judge.prospects)
    }

    /// Submits about `time` of samples, and returns at once. If every pixel has then gained one, the tile is also
    /// finished on `canvas`. Call it again only when the last slice is done, since its time sizes the next.
    pub fn draw(
        &mut self,
        renderer: &Renderer,
        staged: &Staged,
        shot: &Shot,
        time: Duration,
        canvas: Option<&Canvas>,
    ) -> Result<Drawing> {
        let time = if self.is_new {
            time / MOST_GROWTH
        } else {
            time
        };
        let budget = renderer.affordable_pixels(staged, shot, time);
        self.submit(renderer, staged, shot, budget, time, canvas)
    }

    /// Starts again, and submits one sample of every pixel at once. The caller has sized the view to take about `time`.
    pub fn draw_draft(
        &mut self,
        renderer: &Renderer,
        staged: &Staged,
        shot: &Shot,
        time: Duration,
        canvas: &Canvas,
    ) -> Result<Drawing> {
        self.restart();
        let budget = self.samples.threads_for_one_sample();
        self.submit(renderer, staged, shot, budget, time, Some(canvas))
    }

    fn submit(
        &mut self,
        renderer: &Renderer,
        staged: &Staged,
        shot: &Shot,
        budget: u64,
        time: Duration,
        canvas: Option<&Canvas>,
    ) -> Result<Drawing> {
        self.is_new = false;
        let gpu = &renderer.gpu;
        self.film.make_room_for(gpu, staged, shot);
        let before = self.samples.done;
        let mut stop = judge::next_stop(shot, before);
        if let Some(judge) = &mut self.judge
            && judge.decide(gpu, shot, before)?
        {
            match judge.grainy.as_slice() {
                [] => stop = before,
                grainy => self.samples.keep_to(gpu, grainy),
            }
        }
        let mut batch = renderer.batch("samples");
        let threads = self.samples.record(
            renderer,
            &mut batch,
            &self.film,
            (staged, shot),
            Allowance {
                threads: budget,
                last_sample: stop,
                is_watched: canvas.is_some(),
            },
        );
        let canvas = canvas.filter(|_| self.samples.done > before);
        if let Some(canvas) = canvas {
            self.finish(renderer, &mut batch, staged, shot, Output::Window(canvas));
        }
        // Finishing costs by the pixel, so it would make the last small part of a pass look slow.
        let has_other_work = canvas.is_some() && threads < self.samples.threads_for_one_sample();
        let program = staged.program(shot.inspects());
        let expected_time = gpu.paces.of(&program).time_for(threads);
        let mut submission = renderer.submit_slice(
            batch,
            program,
            Planned {
                threads,
                time,
                has_other_work,
            },
        )?;
        if self.samples.done == stop && !self.is_done(shot) {
            submission = self.submit_for_judgement(renderer, staged, shot)?;
        }
        Ok(Drawing {
            submission,
            expected_time,
        })
    }

    fn submit_for_judgement(
        &mut self,
        renderer: &Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<Submission> {
        let mut judge = self
            .judge
            .take()
            .unwrap_or_else(|| Judge::new(&renderer.gpu, &self.film));
        let mut batch = renderer.batch("judgement");
        // A star that came or went would keep all of its pixels sampling.
        let plain = Shot {
            flare: false,
            ..*shot
        };
        self.finish(
            renderer,
            &mut batch,
            staged,
            &plain,
            Output::Linear(&judge.now),
        );
        let submission = judge.submit(&renderer.gpu, batch, &self.film, staged, shot)?;
        renderer.note_latest(&submission);
        self.judge = Some(judge);
        Ok(submission)
    }

    pub(super) fn send_linear(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<Arriving> {
        let pixels = renderer
            .readback
            .linear_buffer(&renderer.gpu, self.film.layer_bytes());
        let mut batch = renderer.batch("linear picture");
        self.finish(renderer, &mut batch, staged, shot, Output::Linear(&pixels));
        renderer
            .readback
            .send_linear(&renderer.gpu, batch.end(), self.size())
    }

    /// Waits for the tile as sRGB with straight alpha.
    pub(super) fn read_encoded(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<image::RgbaImage> {
        let canvas = Canvas::new(&renderer.gpu, self.size());
        let mut batch = renderer.batch("encoded picture");
        self.finish(renderer, &mut batch, staged, shot, Output::File(&canvas));
        renderer
            .readback
            .encoded(&renderer.gpu, batch.end(), &canvas)
    }

    /// All that comes between the samples and the display.
    pub(super) fn develop(&self, batch: &mut Batch, staged: &Staged, shot: &Shot) {
        denoise::record(batch, &self.film, staged, shot);
        if self.finds_stars {
            self.stars.record(batch, &self.film, staged, shot);
        }
    }

    fn finish(
        &self,
        renderer: &Renderer,
        batch: &mut Batch,
        staged: &Staged,
        shot: &Shot,
        output: Output<'_>,
    ) {
        self.develop(batch, staged, shot);
        display::record(
            renderer,
            batch,
            &self.film,
            &self.stars,
            staged,
            shot,
            output,
        );
    }
}

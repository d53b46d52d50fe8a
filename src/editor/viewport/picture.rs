//! A picture that follows its scene: coarse at once, refined at rest, and then left alone.

use std::time::Duration;

use anyhow::Result;
use egui::{Painter, Rect};
use glam::UVec2;

use crate::{
    editor::{
        graphics::{Graphics, Surface},
        live_scene::{ReadyScene, Version},
    },
    render::{Shot, Staged, View},
};

/// A draft has at least 1 / 2⁷ of the pixels.
const MOST_HALVINGS: f32 = 7.0;
/// The first draft after a rest gets this part of its time. A jump of the camera, or another model, may make it cost many
/// times what the last picture did.
const FIRST_DRAFT_SHARE: f32 = 0.25;
/// A sample that takes longer than this is not spent on a ground that is still being lit.
const SLOW_SAMPLE: Duration = Duration::from_millis(500);

/// A picture at one size.
struct Layer {
    view: View,
    surface: Surface,
}

impl Layer {
    fn sized<'a>(place: &'a mut Option<Self>, graphics: &Graphics, size: UVec2) -> &'a mut Self {
        let gpu = &graphics.renderer.gpu;
        place.take_if(|layer| layer.view.size() != size);
        place.get_or_insert_with(|| Self {
            view: View::whole(gpu, size),
            surface: Surface::new(graphics, size),
        })
    }
}

/// What a picture is to show.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub staged: &'a Staged,
    pub version: Version,
    pub shot: Shot,
}

impl<'a> Subject<'a> {
    pub fn new(ready: &'a ReadyScene, shot: Shot) -> Self {
        Self {
            staged: &ready.staged,
            version: ready.version,
            shot,
        }
    }
}

#[derive(Default)]
pub struct Picture {
    shown: Option<(Version, Shot)>,
    draft: Option<Layer>,
    full: Option<Layer>,
    /// Of `full`, for what is shown.
    samples_done: f32,
    has_ended: bool,
    /// Whether `full` has a whole picture of what is shown, if perhaps over a rougher ground.
    has_full: bool,
    /// The [`ground_stage`] that the samples were started at.
    ground_stage: Option<u32>,
}

/// It changes whenever a lit ground has become so much smoother that sampling should start again. `None` once settled.
fn ground_stage(subject: &Subject) -> Option<u32> {
    let rounds = subject.staged.unsettled_ground(&subject.shot)?;
    Some(rounds.max(1).ilog(8))
}

impl Picture {
    pub fn is_stale(&self, subject: &Subject) -> bool {
        self.shown != Some((subject.version, subject.shot))
    }

    pub fn is_done(&self, subject: &Subject) -> bool {
        !self.is_stale(subject) && self.ground_stage.is_none() && self.has_ended
    }

    pub fn is_lighting_ground(&self) -> bool {
        self.ground_stage.is_some()
    }

    pub fn samples(&self) -> u32 {
        self.samples_done as u32
    }

    pub fn is_at_rest(&self) -> bool {
        self.shown.is_none() || self.has_ended
    }

    /// Submits about `time` of work: a new draft if the subject has changed, or else more light or more samples.
    /// Returns how long the device is expected to take. While its shaders compile, the old picture stays.
    pub fn advance(
        &mut self,
        graphics: &Graphics,
        subject: &Subject,
        time: Duration,
    ) -> Result<Duration> {
        let Subject { staged, shot, .. } = *subject;
        if !graphics.is_free() {
            return Ok(time);
        }
        if self.is_stale(subject) {
            return self.draw_draft(graphics, subject, time);
        }
        self.follow_ground(graphics, subject);
        if self.ground_stage.is_some() && self.samples_done >= 1.0 {
            graphics.renderer.light_ground(staged, &shot, time)?;
            return Ok(time);
        }
        if self.is_done(subject) {
            return Ok(Duration::ZERO);
        }
        let Layer { view, surface } = Layer::sized(&mut self.full, graphics, shot.size);
        let slice = view.draw(
            &graphics.renderer,
            staged,
            &shot,
            time,
            Some(&surface.canvas),
        )?;
        self.samples_done = view.samples_done();
        self.has_ended = view.is_done(&shot);
        self.has_full |= self.samples_done >= 1.0;
        Ok(slice.expected_time)
    }

    /// Starts again over a ground that has become smoother. Where a sample is slow, that waits until it has settled.
    fn follow_ground(&mut self, graphics: &Graphics, subject: &Subject) {
        let Subject { staged, shot, .. } = *subject;
        let stage = ground_stage(subject);
        if stage == self.ground_stage {
            return;
        }
        let affordable = graphics
            .renderer
            .affordable_pixels(staged, &shot, SLOW_SAMPLE);
        if stage.is_none() || affordable >= shot.size.element_product().into() {
            self.restart(subject);
        }
        self.ground_stage = stage;
    }

    fn draw_draft(
        &mut self,
        graphics: &Graphics,
        subject: &Subject,
        time: Duration,
    ) -> Result<Duration> {
        let Subject {
            staged,
            version,
            shot,
        } = *subject;
        let renderer = &graphics.renderer;
        if !renderer.prepare(staged, &shot) {
            return Ok(time);
        }
        // Part of a round would be wasted if the subject moves again.
        if renderer
            .ground_round_time(staged)
            .is_some_and(|round| round < time / 2)
        {
            renderer.light_ground(staged, &shot, time / 2)?;
        }
        let planned = if self.is_at_rest() {
            time.mul_f32(FIRST_DRAFT_SHARE)
        } else {
            time
        };
        let size = draft_size(
            shot.size,
            renderer.affordable_pixels(staged, &shot, planned),
        );
        let Layer { view, surface } = Layer::sized(&mut self.draft, graphics, size);
        let draft = Shot {
            size,
            samples: 1,
            is_draft: true,
            ..shot
        };
        let slice = view.draw_draft(renderer, staged, &draft, time, &surface.canvas)?;
        self.restart(subject);
        self.shown = Some((version, shot));
        self.has_full = false;
        Ok(slice.expected_time)
    }

    fn restart(&mut self, subject: &Subject) {
        if let Some(full) = &mut self.full {
            full.view.restart();
        }
        self.samples_done = 0.0;
        self.has_ended = false;
        self.ground_stage = ground_stage(subject);
    }

    pub fn surface(&self) -> Option<&Surface> {
        let layer = if self.has_full {
            &self.full
        } else {
            &self.draft
        };
        layer.as_ref().map(|layer| &layer.surface)
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        if let Some(surface) = self.surface() {
            surface.paint(painter, rect);
        }
    }
}

/// The size falls in steps, so that a drag does not make new buffers each frame.
fn draft_size(full: UVec2, affordable_pixels: u64) -> UVec2 {
    let excess = full.element_product() as f32 / affordable_pixels.max(1) as f32;
    let halvings = excess.log2().clamp(0.0, MOST_HALVINGS);
    let stepped_halvings = (halvings * 2.0).ceil() / 2.0;
    let side_scale = (-stepped_halvings / 2.0).exp2();
    (full.as_vec2() * side_scale).ceil().as_uvec2()
}

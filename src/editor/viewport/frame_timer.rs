//! Measures how long this computer takes to shade one frame of a picture.
//!
//! A frame is one sample of every pixel, as a game would draw it. The picture's own samples are not
//! timed, since their slices also pay for the flare and the tone map.

use std::time::Duration;

use anyhow::Result;

use super::picture::Subject;
use crate::{
    editor::live_scene::Version,
    render::{Renderer, Shot, Submission, Technique, View},
};

/// A measurement lasts at least this long, and for at least this many frames.
const LEAST_TIME: Duration = Duration::from_millis(200);
const LEAST_FRAMES: f32 = 2.0;

#[derive(Default)]
pub struct FrameTimer {
    trial: Option<Trial>,
    /// It stays on show while the same technique is timed again.
    result: Option<(&'static Technique, Duration)>,
}

struct Trial {
    version: Version,
    shot: Shot,
    view: View,
    /// The last slice, whose time `spent` does not hold yet.
    pending: Option<Submission>,
    spent: Duration,
}

impl Trial {
    fn is_done(&self) -> bool {
        self.pending.is_none()
            && self.spent >= LEAST_TIME
            && self.view.samples_done() >= LEAST_FRAMES
    }
}

impl FrameTimer {
    pub fn frame_time(&self) -> Option<Duration> {
        self.result.map(|(_, time)| time)
    }

    /// Forgets what does not hold for this subject.
    pub fn follow(&mut self, subject: &Subject) {
        self.trial
            .take_if(|trial| trial.version != subject.version || trial.shot != subject.shot);
        self.result
            .take_if(|(technique, _)| *technique != subject.staged.technique);
    }

    pub fn is_done(&self) -> bool {
        self.trial.as_ref().is_some_and(Trial::is_done)
    }

    /// Measures for about `time`. The subject's shaders must be ready.
    pub fn advance(
        &mut self,
        renderer: &Renderer,
        subject: &Subject,
        time: Duration,
    ) -> Result<()> {
        let trial = self.trial.get_or_insert_with(|| Trial {
            version: subject.version,
            shot: subject.shot,
            view: View::whole(&renderer.gpu, subject.shot.size),
            pending: None,
            spent: Duration::ZERO,
        });
        if let Some(pending) = &trial.pending {
            let Some(took) = pending.took() else {
                return Ok(());
            };
            trial.spent += took;
            trial.pending = None;
        }
        if trial.is_done() {
            let frame_time = trial.spent.div_f32(trial.view.samples_done());
            self.result = Some((subject.staged.technique, frame_time));
        } else {
            let endless = Shot {
                samples: u32::MAX,
                until_clean: false,
                ..subject.shot
            };
            let slice = trial
                .view
                .draw(renderer, subject.staged, &endless, time, None)?;
            trial.pending = Some(slice.submission);
        }
        Ok(())
    }
}

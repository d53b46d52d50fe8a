//! A figure that is read back from the picture in the background, and follows what it is taken from.

use anyhow::Result;

use super::graphics::Graphics;
use crate::{job::Job, render::Renderer};

pub struct Readout<Inputs, T> {
    /// Those of the newest reading, which may still be under way.
    inputs: Option<Inputs>,
    job: Option<Job<T>>,
    value: Option<T>,
}

impl<Inputs, T> Default for Readout<Inputs, T> {
    fn default() -> Self {
        Self {
            inputs: None,
            job: None,
            value: None,
        }
    }
}

impl<Inputs: PartialEq, T: Send + 'static> Readout<Inputs, T> {
    /// Returns the latest value. One reading runs at a time, so during a drag the value lags a little behind.
    pub fn follow(
        &mut self,
        ctx: &egui::Context,
        graphics: &Graphics,
        inputs: Inputs,
        read: impl FnOnce(&mut Renderer) -> Result<T> + Send + 'static,
    ) -> Result<Option<&T>> {
        if let Some(result) = self.job.as_ref().and_then(Job::poll) {
            self.job = None;
            self.value = Some(result?);
        }
        if self.job.is_none() && self.inputs.as_ref() != Some(&inputs) {
            self.inputs = Some(inputs);
            self.job = Some(graphics.spawn(ctx, read));
        }
        Ok(self.value.as_ref())
    }
}

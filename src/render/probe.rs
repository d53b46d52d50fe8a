//! Numbers read from a picture, for looking into it.

use anyhow::Result;
use glam::{UVec2, Vec3};

use super::{renderer::Renderer, shot::Shot, staged::Staged, view::View};
use crate::job::Progress;

impl Renderer {
    /// Every term's linear value at the centre of one pixel, in the order of the material's terms.
    pub fn probe(&mut self, staged: &Staged, shot: &Shot, pixel: UVec2) -> Result<Vec<Vec3>> {
        let mut view = View::whole(&self.gpu, UVec2::ONE).tile(&self.gpu, pixel, UVec2::ONE);
        let value = |term| {
            let shot = Shot {
                term,
                samples: 1,
                flare: false,
                is_preview: false,
                ..*shot
            };
            view.restart();
            self.complete(&mut view, staged, &shot, &Progress::default())?;
            let arriving = view.send_linear(self, staged, &shot)?;
            Ok(self.readback.receive_linear(&self.gpu, arriving)?.pixels[0].truncate())
        };
        (0..staged.terms.len()).map(value).collect()
    }
}

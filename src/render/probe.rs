//! Numbers read from a picture, for looking into it.

use anyhow::Result;
use glam::{UVec2, Vec3, Vec4};

use super::{Pace, Renderer, Shot, Staged, View};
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
                ..*shot
            };
            view.restart();
            self.complete(
                &mut view,
                staged,
                &shot,
                &mut Pace::cautious(&self.gpu),
                &Progress::default(),
            )?;
            Ok(view.read_linear(self, staged, &shot)?.pixels[0].truncate())
        };
        (0..staged.shading.terms().len()).map(value).collect()
    }

    /// The shares of red, green and blue in the ASET view, and in `w` the leakage. `None` with no stone in sight.
    pub fn aset_shares(&mut self, staged: &Staged, shot: &Shot) -> Result<Option<Vec4>> {
        let size = (shot.size * 160 / shot.size.max_element()).max(UVec2::ONE);
        let shot = Shot {
            term: staged.shading.term_index("aset")?,
            size,
            samples: 1,
            muted: 0,
            ..*shot
        };
        let sum: Vec4 = self
            .linear(staged, &shot, &Progress::default())?
            .pixels
            .iter()
            .sum();
        let shares = sum.truncate() / sum.w;
        Ok((sum.w > 0.0).then(|| shares.extend((1.0 - shares.element_sum()).max(0.0))))
    }
}

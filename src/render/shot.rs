//! The choices that make one picture of a scene.

use glam::{UVec2, Vec2, dvec2, uvec2};

use super::{lens::Lens, staged::Staged, terms::Term};
use crate::preset::{Background, Flare, Preset};

/// What a picture of a scene is to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub lens: Lens,
    pub size: UVec2,
    pub samples: u32,
    /// Whether each part of the picture takes as many samples as it needs to be clean. `samples` is then only a guide.
    pub until_clean: bool,
    /// Whether it is the plain mean of its samples, with no denoising.
    pub is_raw: bool,
    /// Whether it is one frame of a moving view, which may cut corners.
    pub is_draft: bool,
    /// An index into the material's terms.
    pub term: usize,
    pub transparent: bool,
    pub flare: bool,
    /// Whether a shadow on a plain or clear background ends before the border. A cube's face has no border.
    pub has_border: bool,
    /// A bit for each term that is left out of `final`.
    pub muted: u32,
    /// For looking at a single term.
    pub term_exposure_ev: f32,
    pub marks_clipping: bool,
    /// Whether a term may be made easier to see, at the cost of its true values.
    pub is_preview: bool,
}

impl Shot {
    /// The whole picture through the preset's camera.
    pub fn of(preset: &Preset, size: UVec2) -> Self {
        Self {
            lens: Lens::of(&preset.camera),
            size,
            samples: Self::default_samples(preset),
            until_clean: false,
            is_raw: false,
            is_draft: false,
            term: 0,
            transparent: false,
            flare: true,
            has_border: true,
            muted: 0,
            term_exposure_ev: 0.0,
            marks_clipping: false,
            is_preview: false,
        }
    }

    /// What is blurred takes more than the material's own edges do.
    pub fn default_samples(preset: &Preset) -> u32 {
        const FOR_APERTURE: u32 = 256;
        const FOR_GLOSS: u32 = 64;
        let least = if preset.camera.aperture > 0.0 {
            FOR_APERTURE
        } else if preset.has_lit_ground() && preset.ground.gloss > 0.0 {
            FOR_GLOSS
        } else {
            1
        };
        preset.material.default_samples().max(least)
    }

    /// A material that needs few samples, and only for its edges, gains nothing by being judged.
    pub fn stops_by_noise(&self) -> bool {
        const LEAST_SAMPLES: u32 = 64;
        self.until_clean && self.samples >= LEAST_SAMPLES
    }

    /// Of any one pixel.
    pub fn most_samples(&self) -> u32 {
        const FOR_THE_GRAINIEST: u32 = 4;
        if self.stops_by_noise() {
            self.samples * FOR_THE_GRAINIEST
        } else {
            self.samples
        }
    }

    /// In scene units, at the middle of the scene.
    pub fn pixel_width(&self) -> f32 {
        self.lens.height_at_origin() / self.size.y as f32
    }

    pub(super) fn is_denoised(&self, staged: &Staged) -> bool {
        staged.has_rough_light() && !self.is_raw && !self.inspects()
    }

    /// Whether it needs the program that can pick and mute terms.
    pub(super) fn inspects(&self) -> bool {
        self.term != 0 || self.muted != 0
    }

    pub(super) fn shown(&self, staged: &Staged) -> Term {
        staged.terms[self.term]
    }

    pub(super) fn flare_of<'a>(&self, staged: &'a Staged) -> Option<&'a Flare> {
        Some(&staged.preset.flare)
            .filter(|flare| self.flare && flare.strength > 0.0 && self.shown(staged).is_picture())
    }

    pub(super) fn has_backdrop(&self, staged: &Staged) -> bool {
        let is_wanted =
            staged.forces_backdrop || staged.preset.background == Background::Environment;
        is_wanted && !self.transparent && self.shown(staged).is_picture()
    }

    /// Where in its pixel a sample lies. Sobol points, from the centre on, look right while the viewport still gathers
    /// them, but are even only in powers of two. Any other number takes a golden-ratio lattice.
    pub(super) fn jitter(&self, index: u32) -> Vec2 {
        if self.samples == 1 || !self.samples.is_power_of_two() {
            let from_middle = f64::from(index) - f64::from(self.samples - 1) / 2.0;
            let steps = dvec2(
                f64::from(self.samples).recip(),
                std::f64::consts::GOLDEN_RATIO,
            );
            return (from_middle * steps + 0.5).fract_gl().as_vec2();
        }
        let directions = std::iter::successors(Some(1u32 << 31), |bits| Some(bits ^ bits >> 1));
        let second = directions
            .take(32)
            .enumerate()
            .filter(|(bit, _)| index >> bit & 1 == 1)
            .fold(0, |sum, (_, bits)| sum ^ bits);
        let point = uvec2(index.reverse_bits(), second).as_dvec2() / 2f64.powi(32);
        (point + 0.5 + 0.5 / f64::from(self.most_samples()))
            .fract()
            .as_vec2()
    }
}

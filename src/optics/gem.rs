//! A gem as the shaders read it, and Cauchy's law.

use glam::Vec3;

use crate::{preset::Optics, render::spectrum::REFERENCE_NM};

/// `Gem` of `shaders/optics/portable/gem.wgsl`.
#[derive(Clone, Copy, Default, encase::ShaderType)]
pub struct GemUniform {
    pub absorption: Vec3,
    pub ior: f32,
    pub dispersion: f32,
}

impl From<Optics> for GemUniform {
    fn from(optics: Optics) -> Self {
        Self {
            absorption: optics.absorption,
            ior: optics.ior,
            dispersion: optics.dispersion,
        }
    }
}

/// How far the index at a wavelength lies from that at [`REFERENCE_NM`], in units of the B-G dispersion.
pub fn cauchy_offset(nm: f32) -> f32 {
    // Fraunhofer's lines.
    const B_NM: f32 = 686.7;
    const G_NM: f32 = 430.8;
    (nm.powi(-2) - REFERENCE_NM.powi(-2)) / (G_NM.powi(-2) - B_NM.powi(-2))
}

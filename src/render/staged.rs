//! A scene on the GPU, at one moment.

use std::sync::Arc;

use wgpu::BindingResource::{Sampler, TextureView};

use super::{
    ground_light::GroundLight,
    kernel::Resource,
    mipped_cube::MippedCube,
    program::{Features, Program, Variant},
    spectrum::Spectrum,
    technique::Technique,
    terms::{Term, TermKind},
    textures::{MapTexture, Samplers},
    uniforms::{Ground, Sampling},
};
use crate::preset::Preset;

pub struct Staged {
    pub preset: Preset,
    pub technique: &'static Technique,
    /// Those that its preset has.
    pub terms: Vec<Term>,
    pub notices: Vec<String>,
    pub(super) variant: Variant,
    pub(super) spectrum: Spectrum,
    /// Whether any map has saturation, contrast or a highlight boost.
    pub(super) has_curves: bool,
    /// Whether a slot has been put behind the subject, whatever the preset's background is.
    pub(super) forces_backdrop: bool,
    pub(super) ground: Ground,
    /// For a lit ground.
    pub(super) ground_light: Option<Arc<GroundLight>>,
    pub(super) sampling: Sampling,
    /// These go by their names in the shaders.
    pub(super) buffers: Vec<(&'static str, Arc<wgpu::Buffer>)>,
    pub(super) maps: Vec<(&'static str, Arc<MapTexture>)>,
    pub(super) cubes: Vec<(&'static str, Arc<MippedCube>)>,
    pub(super) images: Vec<(&'static str, Arc<wgpu::TextureView>)>,
}

/// The switch of a material that tells the denoiser of its rough light.
pub const USES_DENOISER: &str = "USES_DENOISER";

impl Staged {
    pub(super) fn has_rough_light(&self) -> bool {
        self.variant.switches.contains(&USES_DENOISER)
    }

    /// Whether a lit ground is part of the way through its first round of light.
    pub fn is_lighting_first_round(&self) -> bool {
        self.ground_light
            .as_ref()
            .is_some_and(|light| light.is_in_first_round())
    }

    pub fn has_all_maps(&self) -> bool {
        self.incomplete_map().is_none()
    }

    pub fn term_index(&self, term: &Term) -> Option<usize> {
        self.terms.iter().position(|own| own.name == term.name)
    }

    /// Shaders count every term of the technique, and then the masks from the last of those.
    pub(super) fn term_in_shader(&self, index: usize) -> u32 {
        let first_mask = self
            .terms
            .iter()
            .position(|term| term.kind == TermKind::Mask);
        let mask = first_mask.and_then(|first| index.checked_sub(first));
        mask.map_or(index, |mask| self.technique.terms.len() - 1 + mask) as u32
    }

    pub(super) fn incomplete_map(&self) -> Option<&MapTexture> {
        let mut maps = self.maps.iter().map(|(_, map)| map.as_ref());
        maps.find(|map| !map.is_complete())
    }

    pub(super) fn program(&self, inspects: bool) -> Program {
        let features = Features {
            has_curves: self.has_curves,
            inspects,
            has_aperture: self.preset.camera.aperture > 0.0,
            has_lit_ground: self.ground_light.is_some(),
            absent_terms: self.preset.material.absent_terms(),
        };
        Program::sample(self.technique, self.variant.clone(), features)
    }

    pub(super) fn resources<'a>(&'a self, samplers: &'a Samplers) -> Vec<Resource<'a>> {
        let mut resources = vec![
            ("clamping", Sampler(&samplers.clamping)),
            ("repeating", Sampler(&samplers.repeating)),
            ("panoramic", Sampler(&samplers.panoramic)),
        ];
        for (name, buffer) in &self.buffers {
            resources.push((name, buffer.as_entire_binding()));
        }
        for (name, map) in &self.maps {
            resources.push((name, TextureView(&map.view)));
        }
        for (name, cube) in &self.cubes {
            resources.push((name, TextureView(&cube.view)));
        }
        for (name, image) in &self.images {
            resources.push((name, TextureView(image)));
        }
        resources.extend(self.ground_light.iter().flat_map(|light| light.textures()));
        resources
    }
}

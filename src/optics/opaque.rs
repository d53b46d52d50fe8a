//! Metals and coated bodies, as `shaders/optics/portable/opaque.wgsl` reads them.

use glam::Vec3;

use crate::preset::{GlossLook, MetalLook};

#[derive(Clone, Copy, Default, encase::ShaderType)]
pub struct MetalUniform {
    f0: Vec3,
    roughness: f32,
    f82: Vec3,
}

impl From<&MetalLook> for MetalUniform {
    fn from(metal: &MetalLook) -> Self {
        Self {
            f0: metal.f0,
            roughness: metal.roughness,
            f82: metal.f82,
        }
    }
}

#[derive(Clone, Copy, Default, encase::ShaderType)]
pub struct GlossUniform {
    color: Vec3,
    roughness: f32,
}

impl From<&GlossLook> for GlossUniform {
    fn from(gloss: &GlossLook) -> Self {
        Self {
            color: gloss.color,
            roughness: gloss.roughness,
        }
    }
}

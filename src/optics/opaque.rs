//! Metals and coated bodies, as `shaders/optics/portable/opaque.wgsl` reads them.

use glam::Vec3;

use crate::preset::{GlossLook, MetalLook};

#[derive(Clone, Copy, Default, encase::ShaderType)]
pub struct MetalUniform {
    pub f0: Vec3,
    pub roughness: f32,
    pub f82: Vec3,
}

impl From<&MetalLook> for MetalUniform {
    fn from(metal: &MetalLook) -> Self {
        Self {
            f0: metal.color(),
            roughness: metal.even_roughness(),
            f82: metal.edge_color(),
        }
    }
}

#[derive(Clone, Copy, Default, encase::ShaderType)]
pub struct GlossUniform {
    pub color: Vec3,
    pub roughness: f32,
}

impl MetalUniform {
    /// The metal of glTF, whose reflectance follows Schlick's curve.
    pub fn plain(color: Vec3, roughness: f32) -> Self {
        const AT_82_DEGREES: f32 = 0.4627;
        Self {
            f0: color,
            roughness,
            f82: color.lerp(Vec3::ONE, AT_82_DEGREES),
        }
    }
}

impl From<&GlossLook> for GlossUniform {
    fn from(gloss: &GlossLook) -> Self {
        Self {
            color: gloss.color,
            roughness: gloss.roughness,
        }
    }
}

//! Fills a material's WGSL parameter struct from the parameter table, by name: the member `matcap_bias` takes
//! `material.matcap.bias`. Adding a parameter therefore touches the table and the shader, and nothing else.

use std::sync::LazyLock;

use super::{
    program::{self, Geometry, Program, Sampler},
    terms::Shading,
};
use crate::preset::{
    Material,
    table::{self, Meta},
};

struct Layout {
    /// Names and byte offsets.
    members: Vec<(String, usize)>,
    size: usize,
}

/// One member of the struct, with its value.
pub struct Uniform {
    pub name: &'static str,
    pub meta: &'static Meta,
    pub values: Vec<f32>,
}

impl Shading {
    pub fn params_struct(self) -> &'static str {
        ["CubemapParams", "TracedParams", "CharacterParams"][self as usize]
    }

    fn layout(self) -> &'static Layout {
        static LAYOUTS: LazyLock<[Layout; 3]> = LazyLock::new(|| Shading::ALL.map(reflect));
        &LAYOUTS[self as usize]
    }

    pub fn uniforms(self, material: &mut Material) -> Vec<Uniform> {
        let uniform = |(name, _): &'static (String, usize)| {
            let path = if table::find(material, name).is_ok() {
                name.clone()
            } else {
                name.replacen('_', ".", 1)
            };
            let field = table::find(material, &path).expect("a test renders every material");
            Uniform {
                name,
                meta: field.meta,
                values: field.value.node().numbers(),
            }
        };
        self.layout().members.iter().map(uniform).collect()
    }

    pub(super) fn pack(self, material: &mut Material) -> Vec<u8> {
        let mut words = vec![0.0; self.layout().size / 4];
        for (Uniform { values, .. }, (_, offset)) in
            self.uniforms(material).iter().zip(&self.layout().members)
        {
            words[offset / 4..][..values.len()].copy_from_slice(values);
        }
        bytemuck::cast_slice(&words).to_vec()
    }
}

fn reflect(shading: Shading) -> Layout {
    let geometry = if shading == Shading::Character {
        Geometry::Shapes(4)
    } else {
        Geometry::Planes { candidate_bits: 8 }
    };
    let source = Program::Sample(Sampler {
        shading,
        geometry,
        has_curves: false,
        inspects: false,
    })
    .source(false);
    let (module, _) = program::parse(&source).expect("a test validates every program");
    struct_layout(&module, shading.params_struct())
        .map(|(members, size)| Layout { members, size })
        .expect("declared in the shader")
}

/// The members' names and offsets, and the size, of a struct in a shader.
pub(super) fn struct_layout(
    module: &naga::Module,
    name: &str,
) -> Option<(Vec<(String, usize)>, usize)> {
    let (_, found) = module
        .types
        .iter()
        .find(|(_, found)| found.name.as_deref() == Some(name))?;
    let naga::TypeInner::Struct { members, span } = &found.inner else {
        return None;
    };
    let members = members.iter().map(|member| {
        (
            member.name.clone().unwrap_or_default(),
            member.offset as usize,
        )
    });
    Some((members.collect(), *span as usize))
}

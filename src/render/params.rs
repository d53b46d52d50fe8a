//! The parameters that a shader takes. A technique lists them by handle; its WGSL struct, the bytes
//! that fill it and an engine's properties all follow from that list.

use glam::{Vec2, Vec3};

use crate::preset::{
    Preset,
    table::{Choice, Field, Handle, Meta, Node},
};

#[derive(PartialEq)]
pub struct ShaderParam {
    pub handle: Handle,
    /// How many floats it is.
    width: usize,
}

/// What a shader can take, as floats.
pub trait ShaderValue {
    const WIDTH: usize = 1;
}

impl ShaderValue for f32 {}
impl ShaderValue for u32 {}
impl ShaderValue for bool {}
impl<T: Choice> ShaderValue for T {}

impl ShaderValue for Vec2 {
    const WIDTH: usize = 2;
}

impl ShaderValue for Vec3 {
    const WIDTH: usize = 3;
}

/// Lists fields of a material, as in `shader_params![Diamond: ior, traced.dispersion]`.
macro_rules! shader_params {
    ($material:ident: $($($field:ident).+),* $(,)?) => {
        &[$($crate::render::params::ShaderParam::new(
            $crate::preset::table::param!($material.$($field).+),
            |material: &$material| &material.$($field).+,
        )),*]
    };
}
pub(crate) use shader_params;

impl ShaderParam {
    pub const fn new<M, T: ShaderValue>(handle: Handle, _field: fn(&M) -> &T) -> Self {
        Self {
            handle,
            width: T::WIDTH,
        }
    }

    /// In shaders, `material.matcap.bias` is `matcap_bias`.
    fn name(&self) -> String {
        let steps: Vec<_> = self.handle.path().split('.').skip(1).collect();
        steps.join("_")
    }
}

/// One member of the struct, with its value.
pub struct Uniform {
    pub name: String,
    pub meta: &'static Meta,
    pub values: Vec<f32>,
    /// Whether it is a count, a flag or a choice.
    pub is_whole: bool,
}

impl Uniform {
    pub fn of(name: String, field: Field<'_>) -> Self {
        let node = field.value.node();
        Self {
            name,
            meta: field.meta,
            values: node.numbers(),
            is_whole: matches!(node, Node::Count(_) | Node::Flag(_) | Node::Choice(_)),
        }
    }
}

/// Takes `&mut` only because the table does.
pub fn uniforms<'a>(
    params: impl IntoIterator<Item = &'a ShaderParam>,
    preset: &mut Preset,
) -> Vec<Uniform> {
    let uniform = |param: &ShaderParam| {
        let field = param.handle.field(preset);
        let field = field.expect("a technique is given only its own material");
        Uniform::of(param.name(), field)
    };
    params.into_iter().map(uniform).collect()
}

pub(super) fn declaration<'a>(name: &str, params: impl Iterator<Item = &'a ShaderParam>) -> String {
    let member = |param: &ShaderParam| {
        let kind = ["f32", "vec2f", "vec3f"][param.width - 1];
        format!("    {}: {kind},\n", param.name())
    };
    let members: String = params.map(member).collect();
    format!("struct {name} {{\n{members}}}\n\n")
}

/// As WGSL lays the struct out: a vector starts at a multiple of its width rounded up to a power of
/// two.
pub fn packed<'a>(members: impl Iterator<Item = &'a Vec<f32>>) -> Vec<f32> {
    let mut words = Vec::<f32>::new();
    for values in members {
        let alignment = values.len().next_power_of_two();
        words.resize(words.len().next_multiple_of(alignment), 0.0);
        words.extend(values);
    }
    words.resize(words.len().next_multiple_of(4), 0.0);
    words
}

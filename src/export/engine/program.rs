//! A technique's WGSL in an engine's language, with the call that gives it its parameters.

use anyhow::Result;

use super::{dialect::Dialect, properties, textures::Texture, translate::translate};
use crate::{
    material::engine::{EngineShader, literals},
    preset::Preset,
    render::{params, switches},
};

/// What Godot and its wrapper declare outside functions, besides the properties.
const GLOBAL_NAMES: [&str; 3] = ["light", "back_faces", "from_eye"];

pub struct Program {
    /// Bare structs and functions, the last of which is `make_params`.
    pub core: String,
    /// What to call that with.
    pub arguments: Vec<String>,
    /// The same before translation.
    pub wgsl: String,
}

impl Program {
    pub fn new(
        preset: &Preset,
        shader: &EngineShader,
        textures: &[Texture],
        dialect: &Dialect,
    ) -> Result<Self> {
        let technique = preset.material.technique();
        let mut inputs = Vec::new();
        let mut members = Vec::new();
        let mut arguments = Vec::new();
        // Translation renames and pads a struct's members, so WGSL builds the struct.
        let uniforms = params::uniforms(shader.params(preset), &mut preset.clone());
        for (param, uniform) in shader.params(preset).into_iter().zip(uniforms) {
            let kind = ["f32", "vec2f", "vec3f"][uniform.values.len() - 1];
            if shader.fixed.contains(&param) {
                members.push(format!("{kind}({})", literals(uniform.values)));
            } else {
                inputs.push(format!("new_{}: {kind}", uniform.name));
                members.push(format!("new_{}", uniform.name));
                let name = (dialect.property_name)(&uniform.name, uniform.meta.unity_name);
                arguments.push((dialect.expression)(&name, &uniform));
            }
        }
        let source = format!(
            "{portable}\n{entry}\nfn make_params({inputs}) -> {name} {{ return {name}({members}); }}",
            portable = technique.portable_source(&shader.more_params),
            entry = shader.wgsl,
            inputs = inputs.join(", "),
            name = technique.params_struct,
            members = members.join(", "),
        );

        let mut host: Vec<_> = textures.iter().flat_map(Texture::signatures).collect();
        let tables = shader.tables.iter();
        host.extend(tables.map(|table| format!("{}(i: i32) -> vec4f", table.name)));
        host.extend(shader.snippet_functions.iter().copied().map(String::from));
        let uniforms = properties::exposed(preset, shader, dialect);
        let names = uniforms.iter().map(|property| property.name.as_str());
        let reserved: Vec<_> = names.chain(GLOBAL_NAMES).collect();
        let wgsl = switches::applied(&source, &shader.switches);
        let translated = dialect
            .language
            .map(|language| translate(&wgsl, &host, &reserved, language));
        Ok(Self {
            core: translated.transpose()?.unwrap_or_else(|| wgsl.clone()),
            arguments,
            wgsl,
        })
    }
}

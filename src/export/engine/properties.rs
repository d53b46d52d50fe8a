//! A material's parameters as an engine's properties, from the parameter table.

use glam::Vec3;
use serde::Serialize;

use super::dialect::Dialect;
use crate::{
    files,
    material::engine::{ColorVariant, EngineShader, numbers},
    preset::{Preset, table::Param},
    render::params::{self, Uniform},
};

pub const TO_LIGHT: &str = "to_light";

#[derive(Serialize)]
pub struct Property {
    /// As the engine's shader declares it.
    pub name: String,
    label: String,
    glsl_type: &'static str,
    is_color: bool,
    is_whole: bool,
    is_flag: bool,
    /// The ends of its slider, where no value can lie beyond them.
    range: Option<Vec<f64>>,
    /// As the engine stores it.
    pub values: Vec<f64>,
}

/// `matcap_bias` gives `Matcap bias`.
pub fn label_of(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..].replace('_', " ")
}

impl Property {
    pub fn new(uniform: &Uniform, dialect: &Dialect) -> Self {
        let Uniform { name, meta, .. } = uniform;
        let is_flag = uniform.is_whole && meta.unit.is_empty();
        let is_bounded = uniform.values.len() == 1 && meta.soft == meta.hard;
        let range = if is_flag { (0.0, 1.0) } else { meta.hard };
        Self {
            name: (dialect.property_name)(name, meta.unity_name),
            label: label_of(name),
            glsl_type: ["float", "vec2", "vec3"][uniform.values.len() - 1],
            is_color: meta.is_color,
            is_whole: uniform.is_whole,
            is_flag,
            range: (is_flag || is_bounded).then(|| numbers([range.0, range.1])),
            values: numbers((dialect.stored_values)(uniform)),
        }
    }
}

/// The parameters that a game can change, and then the light's direction and colour.
pub fn exposed(preset: &Preset, shader: &EngineShader, dialect: &Dialect) -> Vec<Property> {
    let all = shader.params(preset);
    let uniforms = params::uniforms(all.clone(), &mut preset.clone()).into_iter();
    let of_material = uniforms
        .zip(all)
        .filter(|(_, param)| !shader.fixed.contains(param))
        .map(|(uniform, _)| uniform);

    let mut light = preset.light.clone();
    light.direction = light.direction.normalize_or(Vec3::Y);
    let fields = light.fields().into_iter().zip([TO_LIGHT, "light_color"]);
    let of_light = fields.map(|(field, name)| Uniform::of(name.into(), field));
    of_material
        .chain(of_light)
        .map(|uniform| Property::new(&uniform, dialect))
        .collect()
}

/// The preset and its colour variants, each with a name and a file stem of its own.
pub fn color_variants(preset: &Preset, stem: &str) -> Vec<ColorVariant> {
    // Each copy would otherwise carry every other variant.
    let plain = preset.material.recolored(None);
    let with_color = |color| Preset {
        material: plain.recolored(color),
        light: preset.light.clone(),
        ..Preset::default()
    };
    let is_unnamed = preset.name.is_empty();
    let mut all = vec![ColorVariant {
        name: if is_unnamed { stem } else { &preset.name }.into(),
        stem: stem.into(),
        preset: with_color(None),
    }];
    let variants = preset
        .engine
        .variants
        .iter()
        .filter(|_| preset.material.takes_color_variants());
    for (variant, number) in variants.zip(1..) {
        let mut look = ColorVariant {
            name: variant.name.clone(),
            stem: format!("{stem}-{}", files::safe_stem(&variant.name)),
            preset: with_color(Some(variant.color)),
        };
        let clashes = |a: &ColorVariant, b: &ColorVariant| a.name == b.name || a.stem == b.stem;
        while all.iter().any(|other| clashes(other, &look)) {
            look.name = format!("{} {number}", look.name);
            look.stem = format!("{}-{number}", look.stem);
        }
        all.push(look);
    }
    all
}

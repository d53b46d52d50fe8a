//! A material's parameters as an engine's properties, from the parameter table.

use glam::Vec3;
use serde::Serialize;

use crate::{
    files,
    preset::{Material, Preset, table},
    render::params::{self, Uniform},
};

#[derive(Clone, Serialize)]
pub struct Property {
    pub name: String,
    pub unity_name: String,
    label: String,
    pub glsl_type: &'static str,
    is_color: bool,
    /// Linear, and in our space.
    pub values: Vec<f64>,
    /// As each engine stores it: colours in sRGB, and for Unity vectors of four, in its own space.
    godot: Vec<f64>,
    pub unity: Vec<f64>,
}

/// One of the materials that share a shader.
#[derive(Serialize)]
pub struct Look {
    pub name: String,
    pub stem: String,
    pub properties: Vec<Property>,
}

/// Rounded to six decimals, which print briefly and never with an exponent that an engine might not read.
pub fn numbers(values: impl IntoIterator<Item = f32>) -> Vec<f64> {
    values
        .into_iter()
        .map(|value| (f64::from(value) * 1e6).round() / 1e6 + 0.0)
        .collect()
}

/// The sRGB curve, carried on past 1.
pub fn srgb(linear: f32) -> f32 {
    if linear <= 1.0 {
        crate::picture::color::encode(linear)
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    }
}

impl Property {
    fn new(Uniform { name, meta, values }: Uniform) -> Self {
        let words: Vec<_> = name
            .split('_')
            .map(|word| word[..1].to_uppercase() + &word[1..])
            .collect();
        let stored = |above_one: fn(f32) -> f32| {
            values.iter().map(move |&value| {
                if !meta.is_color {
                    value
                } else if value > 1.0 {
                    above_one(value)
                } else {
                    srgb(value)
                }
            })
        };
        let mut unity: Vec<_> = stored(|value| value.powf(1.0 / 2.2)).collect();
        if name == "to_light" {
            unity[2] = -unity[2];
        }
        if unity.len() > 1 {
            unity.resize(4, f32::from(meta.is_color));
        }
        Self {
            name: name.clone(),
            unity_name: meta
                .unity_name
                .map_or(format!("_{}", words.concat()), String::from),
            label: words[0].clone() + &name[words[0].len()..].replace('_', " "),
            glsl_type: ["float", "vec2", "vec3"][values.len() - 1],
            is_color: meta.is_color,
            godot: numbers(stored(srgb)),
            unity: numbers(unity),
            values: numbers(values),
        }
    }
}

/// The members of the shader's parameter struct in their order, and then the light's direction and colour.
fn properties(preset: &Preset) -> Vec<Property> {
    let mut light = preset.light.clone();
    light.direction = light.direction.normalize_or(Vec3::Y);
    let of_light = table::Param::fields(&mut light)
        .into_iter()
        .zip(["to_light", "light_color"]);
    let of_light = of_light.map(|(field, name)| Uniform {
        name: name.into(),
        meta: field.meta,
        values: field.value.node().numbers(),
    });
    params::uniforms(preset.material.technique().params, &mut preset.clone())
        .into_iter()
        .chain(of_light)
        .map(Property::new)
        .collect()
}

/// The preset and its colour variants, each with its name and a file stem of its own.
pub fn variants(preset: &Preset, stem: &str) -> Vec<(String, String, Preset)> {
    // Each copy would otherwise carry every clip and every other variant.
    let mut plain = preset.clone();
    plain.engine.variants = Vec::new();
    plain.notes = String::new();
    if let Some(character) = plain.character_mut() {
        character.clips = Vec::new();
        character.expressions = Vec::new();
    }
    let mut all = vec![(
        if preset.name.is_empty() {
            stem.into()
        } else {
            preset.name.clone()
        },
        stem.to_owned(),
        plain.clone(),
    )];
    for (variant, number) in preset.engine.variants.iter().zip(1..) {
        let mut colored = plain.clone();
        match (&mut colored.material, preset.material.technique().name) {
            (Material::Diamond(diamond), "traced") => {
                diamond.traced.absorption = -variant
                    .color
                    .clamp(Vec3::splat(4e-4), Vec3::ONE)
                    .map(f32::ln)
            }
            (Material::Diamond(diamond), _) => diamond.tint = variant.color,
            (Material::Kirby(character), _) => character.tint = variant.color,
        }
        let (mut name, mut own_stem) = (
            variant.name.clone(),
            format!("{stem}-{}", files::safe_stem(&variant.name)),
        );
        while all
            .iter()
            .any(|other| other.0 == name || other.1 == own_stem)
        {
            (name, own_stem) = (format!("{name} {number}"), format!("{own_stem}-{number}"));
        }
        all.push((name, own_stem, colored));
    }
    all
}

pub fn looks(preset: &Preset, stem: &str) -> Vec<Look> {
    variants(preset, stem)
        .into_iter()
        .map(|(name, stem, preset)| Look {
            name,
            stem,
            properties: properties(&preset),
        })
        .collect()
}

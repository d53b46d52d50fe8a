//! The conventions of an engine that runs our shaders: how it spells, stores and orients things.

use super::translate::Language;
use crate::{
    material::engine::{Template, TextureStorage},
    preset::Layout,
    render::params::Uniform,
};

pub struct Dialect {
    /// `None` for an engine that takes WGSL as it is.
    pub language: Option<Language>,
    /// Its files in `shaders/engines`. A material's snippet of the same name replaces one.
    pub templates: &'static [&'static [Template]],
    pub mesh_ending: &'static str,
    pub textures: TextureDialect,
    /// Takes our name of a uniform or a texture, and the name that the Unity tutorials give it, if any.
    pub property_name: fn(&str, Option<&str>) -> String,
    /// A uniform's numbers, as a material file holds them.
    pub stored_values: fn(&Uniform) -> Vec<f32>,
    /// The shader's expression for the linear value of the property with this name.
    pub expression: fn(&str, &Uniform) -> String,
}

pub struct TextureDialect {
    pub storage: TextureStorage,
    /// The layout that its importer takes as a cube.
    pub cube_layout: Layout,
    /// Half a turn makes up for an engine that mirrors X, where cube textures mirror Z.
    pub cube_turn_deg: f32,
    /// Whether visitors download its files, so that maps are made as small as their look allows.
    pub is_downloaded: bool,
    pub counts_rows_from_bottom: bool,
    /// Whether it has no importer, so that its files must be as the GPU takes them.
    pub is_ready_made: bool,
}

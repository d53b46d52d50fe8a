//! A subject of many meshes, as the engines' templates see it.

use glam::DAffine3;
use serde::Serialize;
use serde_json::{Value, json};

use super::{dialect::Dialect, folder::Folder, properties::Property};
use crate::{material::engine::Assembly, preset::table::meta, render::params::Uniform};

#[derive(Serialize)]
pub struct AssemblyFiles {
    /// The name of the setting's GLB, if it has one.
    pub setting: Option<String>,
    /// The name of each shape's mesh.
    pub shapes: Vec<String>,
    /// The stem of each gem's material.
    gems: Vec<String>,
    stones: Vec<Value>,
}

impl AssemblyFiles {
    pub fn new(assembly: &Assembly, stem: &str, dialect: &Dialect, folder: &Folder) -> Self {
        let shape =
            |number| folder.asset_name(stem, &format!("_shape_{number}{}", dialect.mesh_ending));
        let mut stones = Vec::new();
        for (index, gem) in assembly.gems.iter().enumerate() {
            stones.extend(gem.places.iter().map(
                |place| json!({ "gem": index, "shape": gem.shape, "place": transform(*place) }),
            ));
        }
        Self {
            setting: assembly
                .setting_glb
                .as_ref()
                .map(|_| folder.asset_name(stem, "_setting.glb")),
            shapes: (1..=assembly.shapes.len()).map(shape).collect(),
            gems: assembly
                .gems
                .iter()
                .map(|gem| gem.look.stem.clone())
                .collect(),
            stones,
        }
    }
}

pub fn shape_row(row: usize, dialect: &Dialect) -> Property {
    let meta =
        const { &meta("Shape row", "Where this shape's facets are.").slider(0.0, 8192.0, "rows") };
    Property::new(
        &Uniform {
            name: "shape_row".into(),
            meta,
            values: vec![row as f32],
            is_whole: true,
        },
        dialect,
    )
}

/// In parts for Unity, and for Godot as a `Transform3D`: row by row, and then its origin.
pub fn transform(affine: DAffine3) -> Value {
    let affine = affine.as_affine3a();
    let (scale, turn, position) = affine.to_scale_rotation_translation();
    let rows = affine.matrix3.transpose().to_cols_array();
    // A small stone is a thousandth of a unit across, so six decimals would bend it.
    let numbers = |values: &[f32]| {
        values
            .iter()
            .map(|value| (f64::from(*value) * 1e9).round() / 1e9 + 0.0)
            .collect::<Vec<_>>()
    };
    json!({
        "position": numbers(&position.to_array()),
        "turn": numbers(&turn.to_array()),
        "scale": numbers(&scale.to_array()),
        "rows": numbers(&[&rows[..], &position.to_array()].concat()),
    })
}

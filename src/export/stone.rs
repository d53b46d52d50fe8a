//! The stone as a mesh file.

use std::path::Path;

use anyhow::{Result, bail};
use glam::DAffine3;

use super::{glb::Glb, mesh::Mesh};
use crate::{files, geometry::Stone};

/// Centred, scaled and wound outward, with flat normals.
pub fn write(stone: &Stone, path: &Path) -> Result<()> {
    let mesh = Mesh::of_stone(stone, DAffine3::IDENTITY, false);
    let bytes = match files::extension(path).as_str() {
        "obj" => mesh.to_obj("stone").into_bytes(),
        "glb" => {
            let mut glb = Glb::default();
            let primitive = glb.primitive(&mesh);
            glb.finish(serde_json::json!({ "name": "stone" }), vec![primitive])?
        }
        _ => bail!("{}: a stone is written as .obj or .glb", path.display()),
    };
    files::write(path, &bytes)
}

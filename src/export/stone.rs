//! The stone as a mesh file.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Exporter;
use crate::{
    files,
    geometry::write::{Mesh, glb},
    job::Progress,
    preset::Preset,
};

impl Exporter {
    pub fn write_stone(
        &mut self,
        preset: &Preset,
        path: &Path,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let mut batch = self.batch_for(preset, &[path.into()], progress)?;
        let mesh = preset.material.stone_mesh(&self.store, progress)?;
        batch.add_bytes(path, &encode(&mesh, path)?)?;
        progress.report(1.0)?;
        batch.commit()
    }
}

/// In the format of the path's extension.
fn encode(mesh: &Mesh, path: &Path) -> Result<Vec<u8>> {
    match files::extension(path).as_str() {
        "obj" => Ok(mesh.to_obj("stone").into_bytes()),
        "glb" => glb::bare_mesh("stone", mesh),
        _ => bail!("{}: a stone is written as .obj or .glb", path.display()),
    }
}

#[cfg(test)]
pub fn write(stone: &crate::geometry::Stone, path: &Path) -> Result<()> {
    let mesh = Mesh::of_stone(stone, glam::DAffine3::IDENTITY, false);
    files::write(path, &encode(&mesh, path)?)
}

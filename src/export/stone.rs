//! The stone as a mesh file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use glam::DAffine3;

use super::Exporter;
use crate::{
    files,
    geometry::{
        Stone,
        write::{Mesh, glb},
    },
    job::Progress,
    preset::Preset,
    scene::{Part, Reads},
};

impl Exporter {
    pub fn write_stone(
        &mut self,
        preset: &Preset,
        path: &Path,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let request = Part::Stone
            .request(preset)
            .context("this material has no stone")?;
        let mut batch = self.batch_for(preset, &[path.into()], progress)?;
        let stone = self
            .store
            .stone(&request, &mut Reads::default(), progress)?;
        batch.add_bytes(path, &encode(&stone, path)?)?;
        progress.report(1.0)?;
        batch.commit()
    }
}

/// Centred, scaled and wound outward, with flat normals, in the format of the path's extension.
fn encode(stone: &Stone, path: &Path) -> Result<Vec<u8>> {
    let mesh = Mesh::of_stone(stone, DAffine3::IDENTITY, false);
    match files::extension(path).as_str() {
        "obj" => Ok(mesh.to_obj("stone").into_bytes()),
        "glb" => glb::bare_mesh("stone", &mesh),
        _ => bail!("{}: a stone is written as .obj or .glb", path.display()),
    }
}

#[cfg(test)]
pub fn write(stone: &Stone, path: &Path) -> Result<()> {
    files::write(path, &encode(stone, path)?)
}

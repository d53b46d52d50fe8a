//! Stones: cuts, the readers of meshes and faceting designs, and what the tracer needs of them.

pub mod bvh;
mod clean;
pub mod contact_shadow;
pub mod convex;
pub mod cuts;
mod halfspaces;
mod read;
mod soup;
#[cfg(test)]
mod tests;
mod topology;

use std::path::Path;

use anyhow::{Context, Result, bail};
use glam::{DAffine3, Vec3};

use self::{
    bvh::Bvh,
    convex::Convex,
    read::{designs, gltf_file, meshes},
};
use crate::{
    files, job, limits,
    preset::{Cut, Import, UpAxis},
};

pub const EXTENSIONS: &[&str] = &["obj", "stl", "fbx", "gltf", "glb", "asc", "gem", "gcs"];

/// A stone as it is rendered: welded, wound outward, centred, and with its farthest vertex at distance 1.
pub struct Stone {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The file's normals at each triangle's corners, where it has any.
    pub file_normals: Option<Vec<[Vec3; 3]>>,
    /// The largest angle between those normals and the faces.
    pub normal_deviation_deg: f32,
    /// Back to the scale and pivot that the artist modelled, with Y up.
    pub source_from_stone: DAffine3,
    pub facet_count: usize,
    /// Where two facets meet.
    pub creases: Vec<Crease>,
    pub is_open: bool,
    pub is_convex: bool,
    /// Every connected piece of the file, whichever was taken.
    pub pieces: Vec<Piece>,
    pub optics: Optics,
    /// For a convex stone of few enough facets.
    pub convex: Option<Convex>,
    /// For every other stone, and wherever the file's normals are shown.
    pub bvh: Option<Bvh>,
}

pub struct Crease {
    pub ends: [Vec3; 2],
    pub normals: [Vec3; 2],
}

pub struct Piece {
    pub name: String,
    pub triangle_count: usize,
}

/// What a faceting design says of its material.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Optics {
    pub ior: Option<f32>,
    pub dispersion: Option<f32>,
}

impl Stone {
    pub fn from_cut(cut: &Cut) -> Result<Self> {
        Ok(clean::stone_from(cuts::soup(cut)?, &Import::default())?.with_tracer(false))
    }

    /// `watch` is told of each file before it is read.
    pub fn read(path: &Path, import: &Import, watch: &mut dyn FnMut(&Path)) -> Result<Self> {
        watch(path);
        let read = || {
            let extension = files::extension(path);
            if !EXTENSIONS.contains(&extension.as_str()) {
                bail!("not a stone that Glisten reads ({})", EXTENSIONS.join(", "));
            }
            let bytes = files::read(path, limits::STONE_BYTES)?;
            anyhow::ensure!(!bytes.is_empty(), "the file is empty");
            let as_design = Import {
                up_axis: UpAxis::Y,
                piece: 0,
                ..import.clone()
            };
            let (soup, import) = match extension.as_str() {
                "obj" => (meshes::obj(&bytes)?, import),
                "stl" => (meshes::stl(&bytes)?, import),
                "fbx" => (meshes::fbx(&bytes)?, import),
                "asc" => (designs::asc(&bytes)?, &as_design),
                "gem" => (designs::gem(&bytes)?, &as_design),
                "gcs" => (designs::gcs(&bytes)?, &as_design),
                _ => (
                    gltf_file::read(&bytes, &files::folder_of(path), watch)?,
                    import,
                ),
            };
            drop(bytes);
            Ok(clean::stone_from(soup, import)?.with_tracer(import.keep_normals))
        };
        job::catch_panic(read).with_context(|| path.display().to_string())
    }

    fn with_tracer(mut self, keep_normals: bool) -> Self {
        if self.convex.is_none() || (keep_normals && self.file_normals.is_some()) {
            self.bvh = Some(Bvh::new(&self));
        }
        self
    }

    pub fn corners(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + '_ {
        self.triangles
            .iter()
            .map(|triangle| triangle.map(|index| self.positions[index as usize]))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        // The solid angles of a closed surface add up to the whole sphere only from inside.
        let solid_angle = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
            2.0 * a
                .dot(b.cross(c))
                .atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.corners().map(solid_angle).sum::<f32>() > std::f32::consts::TAU
    }
}

pub fn flat_normal(corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a).normalize_or(glam::DVec3::Y).as_vec3()
}

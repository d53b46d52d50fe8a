//! Stones: cuts, the readers of meshes and faceting designs, and what the tracer needs of them.

mod beams;
mod bulk;
pub mod bvh;
mod clean;
pub mod contact_shadow;
pub mod cuts;
pub mod facet_table;
mod facets;
pub mod file_material;
mod halfspaces;
mod hull;
pub mod jewellery;
mod label;
mod outlines;
pub mod planes;
mod pose;
mod read;
mod shapes;
mod smoothness;
mod soup;
#[cfg(test)]
mod tests;
mod topology;
mod touching;
mod up_axis;
pub mod write;

use std::{path::Path, sync::OnceLock};

use anyhow::{Context, Result, anyhow};
use glam::{DAffine3, Vec3, Vec4};

use self::{
    bulk::Bulk,
    bvh::Bvh,
    hull::Hull,
    planes::{Convex, Recessed},
    shapes::Crystals,
    soup::{Allowance, Soup},
};
pub use self::{
    file_material::FileMaterial,
    label::{Label, legible},
    read::{EXTENSIONS, companion_files, is_design, is_model},
};
use crate::{
    job,
    preset::{Cut, Import, Optics, Shading, UpAxis},
};

/// Make convex is suggested where it changes less than this share of the volume.
const SLIGHT_CHANGE: f32 = 0.03;

/// A stone as it is rendered: welded, wound outward, centred, and with its farthest vertex at distance 1.
pub struct Stone {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The file's normals at each triangle's corners, where it has any.
    pub file_normals: Option<Vec<[Vec3; 3]>>,
    /// At each triangle's corners, for a stone that is rounded and not faceted.
    pub smooth_normals: Option<Vec<[Vec3; 3]>>,
    /// What a cluster was grown from.
    pub cluster: Option<Crystals>,
    /// The largest angle between the file's normals and the faces.
    pub normal_deviation_deg: f32,
    /// Back to the scale and pivot that the artist modelled, with Y up.
    pub source_from_stone: DAffine3,
    pub facet_count: usize,
    /// Where two facets meet.
    pub creases: Vec<Crease>,
    pub is_open: bool,
    pub is_convex: bool,
    /// The share of its convex hull that a file's mesh does not fill: what Make convex would change, or has changed.
    /// `None` for a cut, and for a mesh that is convex or flat.
    pub convex_change: Option<f32>,
    /// The file's axis that was turned to +Y.
    pub up_axis: UpAxis,
    /// The file's axis that seems to point through the table. `None` for a cut or a design, and
    /// without a clear table.
    pub table_axis: Option<UpAxis>,
    /// Every connected piece of the file, whichever was taken.
    pub pieces: Vec<Piece>,
    pub optics: StatedOptics,
    /// For a convex stone of few enough facets.
    pub convex: Option<Convex>,
    /// For a closed stone of few enough facets that is not convex.
    pub recessed: Option<Recessed>,
    /// For every stone without `convex`, and wherever the file's normals are shown.
    pub bvh: Option<Bvh>,
    /// These two are worked out when they are first asked for.
    bulk: OnceLock<Bulk>,
    hull_planes: OnceLock<Vec<Vec4>>,
}

pub struct Crease {
    pub ends: [Vec3; 2],
    pub normals: [Vec3; 2],
}

pub struct Piece {
    pub name: String,
    pub triangle_count: usize,
}

/// As much of a gem's [`Optics`] as a faceting design states.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StatedOptics {
    pub ior: Option<f32>,
    pub dispersion: Option<f32>,
}

impl StatedOptics {
    /// What is not stated stays as it is.
    pub fn over(self, optics: Optics) -> Optics {
        Optics {
            ior: self.ior.unwrap_or(optics.ior),
            dispersion: self.dispersion.unwrap_or(optics.dispersion),
            ..optics
        }
    }
}

impl Stone {
    pub fn from_cut(cut: &Cut) -> Result<Self> {
        Ok(Self::of_soup(cuts::soup(cut)?, Shading::Flat)?.with_tracer(false))
    }

    fn of_soup(soup: Soup, shading: Shading) -> Result<Self> {
        clean::stone_from(
            soup,
            &Import {
                shading,
                ..Import::default()
            },
        )
    }

    /// `watch` is told of each file before it is read.
    pub fn read(path: &Path, import: &Import, watch: &mut dyn FnMut(&Path)) -> Result<Self> {
        watch(path);
        for companion in companion_files(path) {
            watch(&companion);
        }
        let mut import = import.clone();
        if is_design(path) {
            import.up_axis = UpAxis::Y;
            import.piece = 0;
            import.shading = Shading::Flat;
        }
        let is_automatic = import.up_axis == UpAxis::Auto;
        let load = || {
            let soup = read::soup(path, Allowance::Stone)?;
            let turned = |soup, up_axis| {
                let import = Import {
                    up_axis,
                    ..import.clone()
                };
                clean::stone_from(soup, &import)?.with_hull(import.make_convex)
            };
            // The table shows only in the cleaned mesh, so a stone that lies wrong is cleaned again.
            let spare_soup = is_automatic.then(|| soup.clone());
            let first_axis = if is_automatic {
                UpAxis::Y
            } else {
                import.up_axis
            };
            let mut stone = turned(soup, first_axis)?;
            let table_axis = (!is_design(path)).then(|| stone.guess_up_axis()).flatten();
            if let Some((soup, axis)) =
                spare_soup.zip(table_axis.filter(|axis| *axis != first_axis))
            {
                stone = turned(soup, axis)?;
            }
            stone.table_axis = table_axis;
            Ok(stone.with_tracer(import.keep_normals))
        };
        reading(path, load)
    }

    /// Whether the stone is so nearly convex that Make convex is worth suggesting.
    pub fn is_nearly_convex(&self) -> bool {
        !self.is_convex
            && !self.is_smooth()
            && self
                .convex_change
                .is_some_and(|change| change < SLIGHT_CHANGE)
    }

    /// The axis to read the file with instead, if the stone's table does not face up.
    pub fn better_up_axis(&self) -> Option<UpAxis> {
        self.table_axis.filter(|axis| *axis != self.up_axis)
    }

    /// Measures the stone against its convex hull, which takes its place if `make_convex`.
    fn with_hull(mut self, make_convex: bool) -> Result<Self> {
        if self.is_convex {
            return Ok(self);
        }
        let Some(hull) = Hull::of(&self.positions) else {
            return Ok(self);
        };
        let volume = hull::volume(self.corners().map(|corners| corners.map(Vec3::as_dvec3)));
        self.convex_change = Some((1.0 - volume / hull.volume()).abs() as f32);
        if !make_convex {
            return Ok(self);
        }
        let shading = if self.is_smooth() {
            Shading::Smooth
        } else {
            Shading::Flat
        };
        let convex = Self::of_soup(Soup::of_faces(&hull.facets())?, shading)?;
        Ok(Self {
            source_from_stone: self.source_from_stone * convex.source_from_stone,
            is_convex: true,
            convex_change: self.convex_change,
            up_axis: self.up_axis,
            pieces: self.pieces,
            optics: self.optics,
            ..convex
        })
    }

    fn with_tracer(mut self, keep_normals: bool) -> Self {
        if self.convex.is_none() || (keep_normals && self.file_normals.is_some()) {
            self.bvh = Some(Bvh::of_stone(&self));
        }
        if !self.is_convex && !self.is_open && !self.is_smooth() && self.cluster.is_none() {
            self.recessed = Recessed::new(&self);
        }
        self
    }

    pub fn bytes(&self) -> usize {
        let outer = self.recessed.iter().map(|recessed| &recessed.outer);
        let tables = self.convex.iter().chain(outer);
        200 * self.triangles.len() + 4 * tables.map(|table| table.exits.len()).sum::<usize>()
    }

    pub fn corners(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + '_ {
        self.triangles
            .iter()
            .map(|triangle| triangle.map(|index| self.positions[index as usize]))
    }

    /// The nearest point that a ray meets from outside, and the normal there.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Option<(Vec3, Vec3)> {
        let meet = |corners @ [a, b, c]: [Vec3; 3]| {
            let side =
                |from: Vec3, to: Vec3| (to - from).cross(origin - from).dot(direction) <= 0.0;
            (side(a, b) && side(b, c) && side(c, a)).then(|| {
                let normal = flat_normal(corners);
                ((a - origin).dot(normal) / direction.dot(normal), normal)
            })
        };
        let ahead = self
            .corners()
            .filter_map(meet)
            .filter(|(travel, _)| *travel > 0.0);
        let (travel, normal) = ahead.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((origin + travel * direction, normal))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        // The solid angles of a closed surface add up to the whole sphere only from inside.
        // The formula is Van Oosterom and Strackee's, 1983.
        let solid_angle = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
            2.0 * a
                .dot(b.cross(c))
                .atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.corners().map(solid_angle).sum::<f32>() > std::f32::consts::TAU
    }
}

/// Names the file in any error, and makes one of a decoder's panic.
fn reading<T>(path: &Path, load: impl FnOnce() -> Result<T>) -> Result<T> {
    job::catch_panic(|| Ok(load()))
        .unwrap_or_else(|panic| {
            log::debug!("reading {}: {panic}", path.display());
            Err(anyhow!(
                "Glisten cannot read this file; export it again as GLB or OBJ"
            ))
        })
        .with_context(|| path.display().to_string())
}

/// A share of a stone's volume, for people to read.
pub fn percentage(share: f32) -> String {
    match 100.0 * share {
        ..0.01 => "under 0.01%".into(),
        percent @ ..10.0 => format!("{percent:.2}%"),
        percent => format!("{percent:.0}%"),
    }
}

pub fn flat_normal(corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a).normalize_or(glam::DVec3::Y).as_vec3()
}

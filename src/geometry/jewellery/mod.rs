//! A whole piece: its parts, what each is taken for, and what the tracer needs of them.

pub mod alter;
mod appearance;
pub mod engraving;
mod finger;
mod form;
mod guess;
mod looks;
mod measure;
mod names;
mod naming;
mod parts;
mod pose;
mod ring;
mod shapes;
mod shells;
mod solids;
#[cfg(test)]
mod tests;
pub mod textures;
pub mod volume;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use self::{
    finger::{Finger, principal_axes},
    names::Names,
    solids::Body,
    textures::Textures,
};
pub use self::{
    guess::Guess,
    shapes::{Placement, StoneShape},
};
use super::{
    FileMaterial, Label,
    bvh::Bvh,
    companion_files, read, reading,
    soup::{Allowance, Soup, Units},
    write::Mesh,
};
use crate::{limits, preset::RingDesign};

/// More would not fit the largest buffer that every adapter takes, so metal is simplified down to this.
const MOST_TRACED: usize = 1_500_000;
/// About this many vertices are enough to find a ring's hole.
const FINGER_POINTS: usize = 30_000;

/// The parts that show are centred, and their farthest vertex is at distance 1.
#[derive(Clone)]
pub struct Jewellery {
    pub parts: Vec<JewelPart>,
    pub shapes: Vec<Arc<StoneShape>>,
    pub names: Names,
    pub textures: Arc<Textures>,
    pub bvh: Bvh,
    /// For each triangle among the hierarchy's leaves, its part.
    pub leaves: Vec<u32>,
    /// And its place among that part's triangles.
    pub leaf_triangles: Vec<u32>,
    /// The longest side of the tightest box round the parts that show.
    pub width: f32,
    /// The length of its radius, in millimetres and in the file's own numbers.
    pub radius: Units,
    /// What the user should know of how it was read.
    pub notes: Vec<String>,
    /// The holes of the rings in it.
    rings: Vec<Finger>,
    upright: Quat,
    lying: OnceLock<Quat>,
}

#[derive(Clone)]
pub struct JewelPart {
    /// No other part has it.
    pub name: String,
    pub label: Arc<Label>,
    /// A stone's has the triangles of its shape, in their order.
    pub mesh: Mesh,
    pub center: Vec3,
    pub radius: f32,
    pub body: Body,
    pub is_hidden: bool,
    pub guess: Guess,
    /// For what is taken for a stone.
    pub placement: Option<Placement>,
    /// For a part that is engraved. Its `mesh` stays as it was, for weights and exports.
    pub carved: Option<engraving::Carved>,
}

/// Where a ray meets a part.
pub struct PartHit {
    pub part: usize,
    pub point: Vec3,
    pub normal: Vec3,
}

impl Jewellery {
    pub fn from_design(design: &RingDesign, size_mm: f32) -> Result<Self> {
        let soup = ring::soup(design, size_mm).context("the ring")?;
        Self::new(Soup {
            units: Units::of_mm(1.0),
            ..soup
        })
    }

    /// `watch` is told of each file before it is read.
    pub fn read(path: &Path, watch: &mut dyn FnMut(&Path)) -> Result<Self> {
        watch(path);
        companion_files(path)
            .iter()
            .for_each(|companion| watch(companion));
        reading(path, || Self::new(read::soup(path, Allowance::Jewellery)?))
    }

    fn new(soup: Soup) -> Result<Self> {
        ensure!(!soup.triangles.is_empty(), "the file has no faces");
        let mut notes = soup.notes.clone();
        if soup.unmeshed > 0 {
            notes.push(format!("{} surfaces have no mesh, and are left out; in Rhino, shade the view and save again with Save small off", soup.unmeshed));
        }
        let (mut solids, file_radius) = solids::solids(&soup, guess::may_be_stone);
        let textures = Textures::new(&soup.images, &mut notes);
        let units = soup.units;
        drop(soup);
        ensure!(
            file_radius.is_normal(),
            "the coordinates are too large or too small"
        );
        ensure!(!solids.is_empty(), "the file has no faces with any area");
        ensure!(
            solids.len() <= limits::JEWEL_PARTS,
            "{} separate parts are past the limit of {}; join some of the metal",
            solids.len(),
            limits::JEWEL_PARTS
        );
        parts::remove_backdrops(&mut solids, &mut notes);
        parts::remove_twins(&mut solids);
        let (center, radius) = sphere_round(|| solids.iter().flat_map(|solid| &solid.points));
        for solid in &mut solids {
            let patches = solid.body.patches.as_flattened_mut();
            for point in solid
                .points
                .iter_mut()
                .chain(&mut solid.mesh.positions)
                .chain(patches)
            {
                *point = (*point - center) / radius;
            }
        }

        let (mut parts, shapes) = parts::parts_of(solids, &textures)?;
        notes.extend(thin_out(&mut parts));
        notes.sort();
        notes.dedup();
        let names = Names::give(&mut parts);
        let ((bvh, leaves, leaf_triangles), (rings, width)) =
            rayon::join(|| hierarchy(&parts), || survey(&parts));
        let mut piece = Self {
            parts,
            shapes: shapes.into_iter().map(Arc::new).collect(),
            names,
            textures: textures.into(),
            bvh,
            leaves,
            leaf_triangles,
            width,
            radius: units.times(file_radius * f64::from(radius)),
            notes,
            rings,
            upright: Quat::IDENTITY,
            lying: OnceLock::new(),
        };
        piece.upright = piece.stood_upright();
        Ok(piece)
    }

    /// What a part's maps and vertex colours multiply its colour by, on the whole.
    pub fn mean_paint(&self, part: &JewelPart) -> Vec3 {
        let white = FileMaterial {
            color: None,
            ..part.label.material.clone()
        };
        appearance::Appearance::of(&white, &part.mesh, &self.textures)
            .color
            .unwrap_or(Vec3::ONE)
    }

    pub fn shown(&self) -> impl Iterator<Item = &JewelPart> {
        self.parts.iter().filter(|part| !part.is_hidden)
    }

    /// The radius of its round hole, if it has one. Of several rings, it is that of the largest.
    pub fn finger_radius(&self) -> Option<f32> {
        Some(self.rings.first()?.radius)
    }

    /// For each ring, a frame with the finger along Z, and the hole's radius. Any other piece has one frame with X along
    /// its longest side, and a radius of 0.
    pub fn band_frames(&self) -> Vec<(Affine3A, f32)> {
        if self.rings.is_empty() {
            let sides = |axis: Vec3| {
                (self.bvh.farthest_along(axis) - self.bvh.farthest_along(-axis)).dot(axis)
            };
            let axes = Vec3::AXES.map(|axis| self.upright.inverse() * axis);
            let longest = axes
                .into_iter()
                .max_by(|a, b| sides(*a).total_cmp(&sides(*b)));
            return vec![(
                Affine3A::from_quat(Quat::from_rotation_arc(Vec3::X, longest.unwrap_or(Vec3::X))),
                0.0,
            )];
        }
        let frame = |ring: &Finger| {
            Affine3A::from_rotation_translation(
                Quat::from_rotation_arc(Vec3::Z, ring.axis),
                ring.center,
            )
        };
        self.rings
            .iter()
            .map(|ring| (frame(ring), ring.radius))
            .collect()
    }

    /// For each part, whether any of these names covers it.
    pub fn covered_by(&self, names: &[String]) -> Vec<bool> {
        let mut is_covered = vec![false; self.parts.len()];
        for part in names.iter().flat_map(|name| self.names.parts(name)) {
            is_covered[*part] = true;
        }
        is_covered
    }

    pub fn bytes(&self) -> usize {
        let exits = self
            .shapes
            .iter()
            .filter_map(|shape| Some(shape.stone.convex.as_ref()?.exits.len()));
        self.textures.sheet.len() + 160 * self.leaves.len() + 4 * exits.sum::<usize>()
    }

    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        is_shown: impl Fn(usize) -> bool,
    ) -> Option<PartHit> {
        let part = |place: usize| self.leaves[place] as usize;
        let (place, travel) = self
            .bvh
            .cast(origin, direction, |place| is_shown(part(place)))?;
        Some(PartHit {
            part: part(place),
            point: origin + travel * direction,
            normal: super::flat_normal(self.bvh.triangle(place)),
        })
    }
}

impl JewelPart {
    /// What the tracer sees of it.
    pub fn traced_mesh(&self) -> &Mesh {
        self.carved
            .as_ref()
            .map_or(&self.mesh, |carved| &carved.mesh)
    }
}

/// The middle of the points' box, and how far they reach from there.
fn sphere_round<'a, I: Iterator<Item = &'a Vec3>>(points: impl Fn() -> I) -> (Vec3, f32) {
    let (min, max) = points().fold((Vec3::MAX, Vec3::MIN), |(min, max), point| {
        (min.min(*point), max.max(*point))
    });
    let center = min.midpoint(max);
    (
        center,
        points()
            .map(|point| point.distance(center))
            .fold(f32::MIN_POSITIVE, f32::max),
    )
}

impl StoneShape {
    pub fn mesh(&self, transform: Affine3A) -> Mesh {
        Mesh::of_stone(&self.stone, glam::DAffine3::IDENTITY, false).transformed(transform)
    }
}

/// Returns a note if it had to.
fn thin_out(parts: &mut [JewelPart]) -> Option<String> {
    let count: usize = parts.iter().map(|part| part.mesh.triangles.len()).sum();
    if count <= MOST_TRACED {
        return None;
    }
    let metal = || parts.iter().filter(|part| part.placement.is_none());
    let in_metal: usize = metal().map(|part| part.mesh.triangles.len()).sum();
    let share = MOST_TRACED.saturating_sub(count - in_metal) as f32 / in_metal.max(1) as f32;
    let metal = parts.par_iter_mut().filter(|part| part.placement.is_none());
    metal.for_each(|part| part.mesh = part.mesh.simplified(share.max(0.05), 2e-3));
    Some(format!(
        "its {count} triangles are simplified to about {MOST_TRACED}"
    ))
}

/// Of the parts that show. It also returns each leaf's part, and its triangle there.
fn hierarchy(parts: &[JewelPart]) -> (Bvh, Vec<u32>, Vec<u32>) {
    let of_part = |(part, index): (&JewelPart, u32)| {
        (0..part.traced_mesh().triangles.len() as u32).map(move |triangle| (index, triangle))
    };
    let all: Vec<_> = parts
        .iter()
        .zip(0..)
        .filter(|(part, _)| !part.is_hidden)
        .flat_map(of_part)
        .collect();
    let vertices = |index: usize| {
        let mesh = parts[all[index].0 as usize].traced_mesh();
        mesh.triangles[all[index].1 as usize].map(|vertex| {
            (
                mesh.positions[vertex as usize],
                mesh.normals[vertex as usize],
            )
        })
    };
    let corners = |index| vertices(index).map(|vertex| vertex.0);
    let (bvh, order) = Bvh::new(all.len(), corners, |index| {
        Some(vertices(index).map(|vertex| vertex.1))
    });
    let (leaves, triangles) = order.iter().map(|index| all[*index as usize]).unzip();
    (bvh, leaves, triangles)
}

/// The rings among the parts that show, and the width of those parts.
fn survey(parts: &[JewelPart]) -> (Vec<Finger>, f32) {
    /// Where the whole has no hole, as a pair of rings has none, this many of the largest parts are tried alone.
    const PARTS_TRIED: usize = 4;
    /// As a share of the whole's width. The links of a chain are smaller.
    const LEAST_RADIUS: f32 = 0.12;
    let mut shown: Vec<_> = parts.iter().filter(|part| !part.is_hidden).collect();
    let points = some_points(&shown);
    let sides = |axes: [Vec3; 3]| {
        let along = |point: &Vec3| Vec3::from(axes.map(|axis| axis.dot(*point)));
        points.iter().map(along).fold(Vec3::MIN, Vec3::max)
            - points.iter().map(along).fold(Vec3::MAX, Vec3::min)
    };
    let [in_file, own] = [Vec3::AXES, principal_axes(&points)].map(sides);
    let width = if own.element_product() < 0.98 * in_file.element_product() {
        own
    } else {
        in_file
    }
    .max_element();
    // Stones make no ring, or a string of beads would be one.
    shown.retain(|part| part.placement.is_none());
    if shown.is_empty() {
        return (Vec::new(), width);
    }
    if let Some(finger) = Finger::through(&some_points(&shown)) {
        return (vec![finger], width);
    }
    shown.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let large = shown.iter().take(PARTS_TRIED);
    let rings = large.filter_map(|part| Finger::through(&some_points(&[part])));
    (
        rings
            .filter(|ring| ring.radius > LEAST_RADIUS * width)
            .collect(),
        width,
    )
}

/// Every part gives some, however coarse it is beside the others.
fn some_points(parts: &[&JewelPart]) -> Vec<Vec3> {
    /// A part with fewer vertices than this also gives points along its edges.
    const FEW_VERTICES: usize = 600;
    let sizes: f32 = parts.iter().map(|part| part.radius.powi(2)).sum();
    let of_part = |part: &&JewelPart| -> Vec<Vec3> {
        let share = (FINGER_POINTS as f32 * part.radius.powi(2) / sizes) as usize + 1;
        let points = &part.mesh.positions;
        let is_coarse = points.len() < FEW_VERTICES && share > 4 * points.len();
        let on_edges = part
            .mesh
            .corners()
            .filter(|_| is_coarse)
            .flat_map(|[a, b, c]| [a.lerp(b, 0.25), b.lerp(c, 0.25), c.lerp(a, 0.25)]);
        points
            .iter()
            .step_by(points.len().div_ceil(share).max(1))
            .copied()
            .chain(on_edges)
            .collect()
    };
    parts.iter().flat_map(of_part).collect()
}

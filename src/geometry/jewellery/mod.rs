//! A whole piece: its parts, what each is taken for, and what the tracer needs of them.

mod finger;
mod form;
mod guess;
mod measure;
mod pose;
mod ring;
mod shapes;
mod solids;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use self::{finger::Finger, form::Form, solids::Solid};
pub use self::{
    guess::Guess,
    shapes::{Placement, StoneShape},
};
use super::{
    Label,
    bvh::Bvh,
    companion_files, read, reading,
    soup::{Allowance, Soup},
    write::Mesh,
};
use crate::{limits, preset::RingDesign};

/// More would not fit the largest buffer that every adapter takes, so metal is simplified down to this.
const MOST_TRACED: usize = 1_500_000;
/// About this many vertices are enough to find a ring's hole.
const FINGER_POINTS: usize = 30_000;

/// It is centred, and its farthest vertex is at distance 1.
pub struct Jewellery {
    pub parts: Vec<JewelPart>,
    pub shapes: Vec<StoneShape>,
    /// Every name that covers any parts, with those parts.
    pub names: BTreeMap<String, Vec<usize>>,
    pub bvh: Bvh,
    /// For each triangle among the hierarchy's leaves, its part.
    pub leaves: Vec<u32>,
    /// Its radius in the units that it was modelled in.
    pub source_radius: f32,
    /// What the user should know of how it was read.
    pub notes: Vec<String>,
    finger: Option<Finger>,
    upright: Quat,
    lying: OnceLock<Quat>,
}

pub struct JewelPart {
    /// No other part has it.
    pub name: String,
    pub label: Arc<Label>,
    /// A stone's has the triangles of its shape, in their order.
    pub mesh: Mesh,
    pub center: Vec3,
    pub radius: f32,
    pub is_closed: bool,
    pub guess: Guess,
    /// For what is taken for a stone.
    pub placement: Option<Placement>,
}

/// Where a ray meets a part.
pub struct PartHit {
    pub part: usize,
    pub point: Vec3,
    pub normal: Vec3,
}

impl Jewellery {
    pub fn from_design(design: &RingDesign, size_mm: f32) -> Result<Self> {
        Self::new(ring::soup(design, size_mm).context("the ring")?)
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
        let mut notes = Vec::new();
        if soup.unmeshed > 0 {
            notes.push(format!("{} surfaces have no mesh, and are left out; in Rhino, shade the view and save again with Save small off", soup.unmeshed));
        }
        let (mut solids, file_radius) = solids::solids(&soup);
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
        remove_backdrops(&mut solids, &mut notes);
        remove_twins(&mut solids);
        let source_radius = file_radius as f32 * normalise(&mut solids);

        let (mut parts, shapes) = parts_of(solids)?;
        notes.extend(thin_out(&mut parts));
        let (bvh, leaves) = hierarchy(&parts);
        let mut piece = Self {
            names: name(&mut parts),
            finger: Finger::through(&some_points(&parts)),
            upright: Quat::IDENTITY,
            lying: OnceLock::new(),
            parts,
            shapes,
            bvh,
            leaves,
            source_radius,
            notes,
        };
        piece.upright = piece.stood_upright();
        Ok(piece)
    }

    /// That of its hole, if it is a ring.
    pub fn finger_radius(&self) -> Option<f32> {
        Some(self.finger?.radius)
    }

    /// For each part, whether any of these names covers it.
    pub fn covered_by(&self, names: &[String]) -> Vec<bool> {
        let mut is_covered = vec![false; self.parts.len()];
        for part in names
            .iter()
            .filter_map(|name| self.names.get(name))
            .flatten()
        {
            is_covered[*part] = true;
        }
        is_covered
    }

    pub fn bytes(&self) -> usize {
        let exits = self
            .shapes
            .iter()
            .filter_map(|shape| Some(shape.stone.convex.as_ref()?.exits.len()));
        160 * self.leaves.len() + 4 * exits.sum::<usize>()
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

/// Scenes that were set up for a renderer come with a floor, which would dwarf the piece.
fn remove_backdrops(solids: &mut Vec<Solid>, notes: &mut Vec<String>) {
    const DWARFS: f32 = 4.0;
    let closed = solids
        .iter()
        .filter(|solid| solid.is_closed)
        .map(|solid| solid.mesh.bounds());
    let Some((min, max)) = closed.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
        return;
    };
    let is_backdrop = |solid: &mut Solid| {
        let (low, high) = solid.mesh.bounds();
        !solid.is_closed
            && (high - low).min_element() < 1e-3 * low.distance(high)
            && low.distance(high) > DWARFS * min.distance(max)
    };
    for backdrop in solids.extract_if(.., is_backdrop) {
        notes.push(format!(
            "the plane `{}` is taken for a backdrop, and left out",
            backdrop.label.name
        ));
    }
}

/// A part that was pasted twice in one place would be counted twice.
fn remove_twins(solids: &mut Vec<Solid>) {
    let mut seen = rustc_hash::FxHashSet::default();
    solids.retain(|solid| {
        let (min, max) = solid.mesh.bounds();
        let mean = solid.points.iter().sum::<Vec3>() / solid.points.len() as f32;
        seen.insert((
            solid.points.len(),
            [min, max, mean].map(|point| (point * 1e5).round().as_ivec3()),
        ))
    });
}

/// Returns the radius that they had.
fn normalise(solids: &mut [Solid]) -> f32 {
    let boxes = solids.iter().map(|solid| solid.mesh.bounds());
    let (min, max) = boxes.fold((Vec3::MAX, Vec3::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
    let center = min.midpoint(max);
    let distances = solids
        .iter()
        .flat_map(|solid| &solid.points)
        .map(|point| point.distance(center));
    let radius = distances.fold(f32::MIN_POSITIVE, f32::max);
    for solid in solids {
        for point in solid.points.iter_mut().chain(&mut solid.mesh.positions) {
            *point = (*point - center) / radius;
        }
    }
    radius
}

fn parts_of(solids: Vec<Solid>) -> Result<(Vec<JewelPart>, Vec<StoneShape>)> {
    /// No stone is modelled as finely as this, and measuring what is would take long.
    const MOST_STONE_TRIANGLES: usize = 50_000;
    let form = |solid: &Solid| {
        (solid.mesh.triangles.len() <= MOST_STONE_TRIANGLES).then(|| Form::of(solid))?
    };
    let forms: Vec<_> = solids.par_iter().map(form).collect();
    let guess_all = |trusts_metal_names: bool| -> Vec<_> {
        let guess = |(solid, form): (&Solid, &Option<Form>)| {
            guess::guess(&solid.label, form.as_ref(), trusts_metal_names)
        };
        solids.par_iter().zip(&forms).map(guess).collect()
    };
    let mut guesses = guess_all(true);
    if !guesses.iter().any(|guess| guess.look.is_gem()) {
        // Some programs give everything one material.
        guesses = guess_all(false);
    }

    let gems = solids
        .iter()
        .zip(&forms)
        .zip(&guesses)
        .filter(|(_, guess)| guess.look.is_gem());
    let stones: Vec<_> = gems
        .map(|((solid, form), _)| (solid, form.as_ref().expect("a gem has a form")))
        .collect();
    ensure!(
        stones.len() <= limits::JEWEL_STONES,
        "{} stones are past the limit of {}",
        stones.len(),
        limits::JEWEL_STONES
    );
    let (shapes, placements) = shapes::shapes(&stones)?;

    let mut placements = placements.into_iter();
    let part = |(solid, guess): (Solid, Guess)| {
        let placement = guess.look.is_gem().then(|| placements.next()).flatten();
        let (center, radius) = solid.sphere();
        let copy = |placement: Placement| shapes[placement.shape].mesh(placement.piece_from_shape);
        JewelPart {
            name: String::new(),
            label: solid.label,
            mesh: placement.map_or(solid.mesh, copy),
            is_closed: solid.is_closed,
            center,
            radius,
            guess,
            placement,
        }
    };
    let parts = solids.into_iter().zip(guesses).map(part).collect();
    Ok((parts, shapes))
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

fn hierarchy(parts: &[JewelPart]) -> (Bvh, Vec<u32>) {
    let of_part = |(part, index): (&JewelPart, u32)| {
        (0..part.mesh.triangles.len() as u32).map(move |triangle| (index, triangle))
    };
    let all: Vec<_> = parts.iter().zip(0..).flat_map(of_part).collect();
    let vertices = |index: usize| {
        let mesh = &parts[all[index].0 as usize].mesh;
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
    (
        bvh,
        order.iter().map(|index| all[*index as usize].0).collect(),
    )
}

/// Parts that share an object's name are numbered after it.
fn name(parts: &mut [JewelPart]) -> BTreeMap<String, Vec<usize>> {
    let mut names = BTreeMap::<String, Vec<usize>>::new();
    let mut cover = |name: &str, index: usize| {
        let covered = names.entry(name.to_owned()).or_default();
        if covered.last() != Some(&index) {
            covered.push(index);
        }
    };
    for (index, part) in parts.iter().enumerate() {
        part.label.names().for_each(|name| cover(name, index));
        cover(part.label.title(), index);
    }
    for (index, part) in parts.iter_mut().enumerate() {
        let title = part.label.title();
        part.name = match names[title].as_slice() {
            [_] => title.to_owned(),
            all => format!(
                "{title} #{}",
                all.partition_point(|other| *other < index) + 1
            ),
        };
    }
    for (index, part) in parts.iter().enumerate() {
        names
            .entry(part.name.clone())
            .or_insert_with(|| vec![index]);
    }
    names
}

/// Every part gives some, however coarse it is beside the others.
fn some_points(parts: &[JewelPart]) -> Vec<Vec3> {
    let sizes: f32 = parts.iter().map(|part| part.radius.powi(2)).sum();
    let of_part = |part: &JewelPart| -> Vec<Vec3> {
        let share = (FINGER_POINTS as f32 * part.radius.powi(2) / sizes) as usize + 1;
        let points = &part.mesh.positions;
        points
            .iter()
            .step_by(points.len().div_ceil(share).max(1))
            .copied()
            .collect()
    };
    parts.iter().flat_map(of_part).collect()
}

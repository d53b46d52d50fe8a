//! The seam check: how well the 12 shared edges meet, and whether another order of the faces would be clearly better.

use glam::Vec3;

use super::{Cube, face_direction, face_position, texel_center};
use crate::{
    picture::{Image, color::encode, unorient},
    preset::{CubeFace, FaceEdit},
};

/// Each edge is compared at this many places.
const STEPS: usize = 32;
/// Below this mean difference, in encoded values, no seam can be seen.
pub const INVISIBLE: f32 = 0.012;
/// Another order is offered when it cuts the error to this share.
const CLEARLY_BETTER: f32 = 0.6;

#[derive(Clone, Debug, PartialEq)]
pub struct SeamReport {
    /// The mean difference across all edges, from 0 to 1.
    pub error: f32,
    pub worst_edge: [CubeFace; 2],
    /// Edits to the cube that was checked, and the error they would leave.
    pub better: Option<([FaceEdit; 6], f32)>,
}

/// A face of the source in one of its 8 orientations: `face × 8 + flip × 4 + turns`.
type Placement = usize;

struct Edge {
    faces: [usize; 2],
    /// The difference for each pair of placements.
    cost: Vec<[f32; 48]>,
}

/// A face's border, averaged along it but not across it, on a grid of `STEPS` that is empty inside.
fn border(face: &Image) -> Vec<Vec3> {
    let (size, last) = (face.width, STEPS - 1);
    let along = |step: usize| match step {
        0 => 0..1,
        _ if step == last => size - 1..size,
        _ => step * size / STEPS..((step + 1) * size).div_ceil(STEPS),
    };
    let cell = |index: usize| {
        let (x, y) = (index % STEPS, index / STEPS);
        if x % last != 0 && y % last != 0 {
            return Vec3::ZERO;
        }
        let texels: Vec<_> = along(y)
            .flat_map(|y| along(x).map(move |x| face.at(x, y).truncate()))
            .collect();
        (texels.iter().sum::<Vec3>() / texels.len() as f32).map(encode)
    };
    (0..STEPS * STEPS).map(cell).collect()
}

fn edges(cube: &Cube) -> Vec<Edge> {
    let borders = cube.0.each_ref().map(border);
    let color = |placement: Placement, (x, y): (usize, usize)| {
        let (x, y) = unorient(x, y, STEPS - 1, placement & 4 != 0, placement as u32 & 3);
        borders[placement / 8][y * STEPS + x]
    };
    let mut edges = Vec::new();
    for (face, side) in (0..6).flat_map(|face| (0..4).map(move |side| (face, side))) {
        let mut neighbour = 0;
        let pairs: Vec<_> = (1..STEPS as isize - 1)
            .map(|i| {
                let (x, y) = [(i, -1), (i, STEPS as isize), (-1, i), (STEPS as isize, i)][side];
                let on_edge = texel_center(x, y, STEPS)
                    .clamp(glam::Vec2::splat(-1.001), glam::Vec2::splat(1.001));
                let (other, position) = face_position(face_direction(face, on_edge));
                neighbour = other;
                let cell = |at: glam::Vec2| {
                    let cell = ((at + 1.0) * (STEPS as f32 / 2.0))
                        .as_uvec2()
                        .min(glam::UVec2::splat(STEPS as u32 - 1));
                    (cell.x as usize, cell.y as usize)
                };
                (cell(on_edge), cell(position))
            })
            .collect();
        if neighbour < face {
            let difference = |here: Placement, there: Placement| {
                let sum: f32 = pairs
                    .iter()
                    .map(|(a, b)| (color(here, *a) - color(there, *b)).abs().element_sum())
                    .sum();
                sum / (3 * pairs.len() * 12) as f32
            };
            let cost = (0..48)
                .map(|here| std::array::from_fn(|there| difference(here, there)))
                .collect();
            edges.push(Edge {
                faces: [face, neighbour],
                cost,
            });
        }
    }
    edges
}

/// A depth-first search over all placements that drops any start already worse than the best found.
struct Search<'a> {
    edges: &'a [Edge],
    /// The price of a change. It picks, among the 48 turned and mirrored twins of a solution, the nearest.
    change_cost: f32,
    bound: f32,
    best: Option<[Placement; 6]>,
}

impl Search<'_> {
    /// Neighbours come early, so that bad starts are dropped early.
    const ORDER: [usize; 6] = [4, 0, 2, 1, 3, 5];

    fn extend(&mut self, placed: &mut [Placement; 6], depth: usize, cost: f32) {
        let Some(&face) = Self::ORDER.get(depth) else {
            (self.bound, self.best) = (cost, Some(*placed));
            return;
        };
        let done = &Self::ORDER[..depth];
        let mut options = Vec::new();
        for placement in (0..48)
            .filter(|placement| done.iter().all(|other| placed[*other] / 8 != placement / 8))
            .collect::<Vec<_>>()
        {
            placed[face] = placement;
            let joins = |edge: &&Edge| {
                edge.faces.contains(&face) && edge.faces.iter().any(|other| done.contains(other))
            };
            let seams: f32 = self
                .edges
                .iter()
                .filter(joins)
                .map(|edge| edge.error(placed))
                .sum();
            // Moving a face up or down, or mirroring it, is less likely to be what went wrong.
            let moved = [0.0, 1.0, 3.0][usize::from(placement / 8 != face)
                + usize::from((placement / 16 == 1) != (face / 2 == 1))];
            let changes =
                moved + f32::from(placement & 3 != 0) + 2.0 * f32::from(placement & 4 != 0);
            options.push((cost + seams + changes * self.change_cost, placement));
        }
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (cost, placement) in options {
            if cost < self.bound {
                placed[face] = placement;
                self.extend(placed, depth + 1, cost);
            }
        }
    }
}

impl Edge {
    fn error(&self, placed: &[Placement; 6]) -> f32 {
        self.cost[placed[self.faces[0]]][placed[self.faces[1]]]
    }
}

pub fn check(cube: &Cube) -> SeamReport {
    let edges = edges(cube);
    let total = |placed: &[Placement; 6]| edges.iter().map(|edge| edge.error(placed)).sum::<f32>();
    let present = std::array::from_fn(|face| face * 8);
    let error = total(&present);
    let worst = edges
        .iter()
        .max_by(|a, b| a.error(&present).total_cmp(&b.error(&present)))
        .expect("a cube has edges");
    let mut search = Search {
        edges: &edges,
        change_cost: error * 0.01,
        bound: error * CLEARLY_BETTER,
        best: None,
    };
    if error > INVISIBLE / 4.0 {
        search.extend(&mut present.clone(), 0, 0.0);
    }
    let as_edits = |placed: [Placement; 6]| {
        let edit = |face: usize| FaceEdit {
            face: CubeFace::ALL[face],
            from: CubeFace::ALL[placed[face] / 8],
            file: None,
            flip: placed[face] & 4 != 0,
            turns: placed[face] as u32 & 3,
        };
        (std::array::from_fn(edit), total(&placed))
    };
    SeamReport {
        error,
        worst_edge: worst.faces.map(|face| CubeFace::ALL[face]),
        better: search.best.map(as_edits),
    }
}

/// The single edit that does `first` and then flips and turns as `then` does.
pub fn compose(first: &FaceEdit, then: &FaceEdit) -> FaceEdit {
    let turns = if then.flip {
        4 - first.turns
    } else {
        first.turns
    } + then.turns;
    FaceEdit {
        face: then.face,
        flip: first.flip != then.flip,
        turns: turns % 4,
        ..first.clone()
    }
}

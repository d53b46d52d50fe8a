//! How well each of a cube's 12 edges would meet, for every way to place the faces.

use glam::{UVec2, Vec2, Vec3};

use super::{Cube, face_direction, face_position, texel_center};
use crate::picture::{Image, color::encode, unorient};

/// Each edge is compared at this many places.
const STEPS: usize = 32;
const LAST: usize = STEPS - 1;

/// A face of the source in one of its 8 orientations.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub from: usize,
    pub flip: bool,
    pub turns: u32,
}

/// What fills each face.
pub type Arrangement = [Placement; 6];

impl Placement {
    const COUNT: usize = 6 * 8;

    pub fn upright(from: usize) -> Self {
        Self {
            from,
            flip: false,
            turns: 0,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(|index| Self {
            from: index / 8,
            flip: index & 4 != 0,
            turns: index as u32 & 3,
        })
    }

    /// Its place in [`Self::all`].
    fn index(self) -> usize {
        8 * self.from + 4 * usize::from(self.flip) + self.turns as usize
    }
}

pub fn unchanged() -> Arrangement {
    std::array::from_fn(Placement::upright)
}

/// Whether a face is the top or the bottom.
pub fn is_pole(face: usize) -> bool {
    face / 2 == 1
}

pub struct Edge {
    pub faces: [usize; 2],
    /// The difference for each pair of placements.
    errors: Vec<f32>,
}

impl Edge {
    /// Its share of the mean difference across all edges, in encoded values.
    pub fn error(&self, placed: &Arrangement) -> f32 {
        let [here, there] = self.faces.map(|face| placed[face].index());
        self.errors[here * Placement::COUNT + there]
    }
}

pub fn total_error(edges: &[Edge], placed: &Arrangement) -> f32 {
    edges.iter().map(|edge| edge.error(placed)).sum()
}

/// A column and a row on the grid of `STEPS`.
type Cell = (usize, usize);

/// A face's border, averaged along it but not across it, on a grid of `STEPS` that is empty inside.
fn border(face: &Image) -> Vec<Vec3> {
    let size = face.width;
    let along = |step: usize| match step {
        0 => 0..1,
        LAST => size - 1..size,
        _ => step * size / STEPS..((step + 1) * size).div_ceil(STEPS),
    };
    let cell = |index: usize| {
        let x = index % STEPS;
        let y = index / STEPS;
        if !x.is_multiple_of(LAST) && !y.is_multiple_of(LAST) {
            return Vec3::ZERO;
        }
        let texels = along(y).flat_map(|y| along(x).map(move |x| face.at(x, y).truncate()));
        texels.sum::<Vec3>() / (along(x).len() * along(y).len()) as f32
    };
    (0..STEPS * STEPS).map(cell).collect()
}

/// The borders as a display shows them. A bright map is dimmed first, or all of it would be white.
fn encoded_borders(cube: &Cube) -> [Vec<Vec3>; 6] {
    let borders = cube.0.each_ref().map(border);
    let levels = borders.iter().flatten().map(|color| color.max_element());
    let mut levels: Vec<_> = levels.filter(|level| *level > 0.0).collect();
    levels.sort_by(f32::total_cmp);
    let white = levels
        .get(levels.len() * 3 / 4)
        .map_or(1.0, |level| level.max(1.0));
    borders.map(|border| {
        border
            .iter()
            .map(|color| (color / white).map(encode))
            .collect()
    })
}

/// The face beyond one side of `face`, and the pairs of cells that touch across that edge.
fn across(face: usize, side: usize) -> (usize, Vec<[Cell; 2]>) {
    const JUST_OUTSIDE: Vec2 = Vec2::splat(1.001);
    let cell = |position: Vec2| {
        let cell = ((position + 1.0) * (STEPS as f32 / 2.0)).as_uvec2();
        let cell = cell.min(UVec2::splat(LAST as u32));
        (cell.x as usize, cell.y as usize)
    };
    let beyond = STEPS as isize;
    let mut neighbour = face;
    let mut pairs = Vec::new();
    for step in 1..LAST as isize {
        let (x, y) = [(step, -1), (step, beyond), (-1, step), (beyond, step)][side];
        let here = texel_center(x, y, STEPS).clamp(-JUST_OUTSIDE, JUST_OUTSIDE);
        let (other, there) = face_position(face_direction(face, here));
        neighbour = other;
        pairs.push([cell(here), cell(there)]);
    }
    (neighbour, pairs)
}

pub fn edges(cube: &Cube) -> Vec<Edge> {
    const EDGES: usize = 12;
    let borders = encoded_borders(cube);
    let color = |placement: Placement, (x, y): Cell| {
        let (x, y) = unorient(x, y, LAST, placement.flip, placement.turns);
        borders[placement.from][y * STEPS + x]
    };
    let mut edges = Vec::new();
    for (face, side) in (0..6).flat_map(|face| (0..4).map(move |side| (face, side))) {
        let (neighbour, pairs) = across(face, side);
        if neighbour > face {
            continue;
        }
        // For each placement, the colours along one bank of the edge.
        let bank = |bank: usize| -> Vec<Vec<Vec3>> {
            let colors = |placement| {
                pairs
                    .iter()
                    .map(|pair| color(placement, pair[bank]))
                    .collect()
            };
            Placement::all().map(colors).collect()
        };
        let far_bank = bank(1);
        let mut errors = Vec::new();
        for here in bank(0) {
            for there in &far_bank {
                let sum: Vec3 = here.iter().zip(there).map(|(a, b)| (a - b).abs()).sum();
                errors.push(sum.element_sum() / (3 * pairs.len() * EDGES) as f32);
            }
        }
        edges.push(Edge {
            faces: [face, neighbour],
            errors,
        });
    }
    edges
}

/// A depth-first search for the arrangement whose seams and changes cost least.
pub struct Search<'a> {
    pub edges: &'a [Edge],
    /// The price of filling a face so, or `None` where that is ruled out.
    /// A turned cube joins as well as the upright one, so this decides between them.
    pub price: &'a dyn Fn(usize, Placement) -> Option<f32>,
    /// Any start that costs this much is dropped.
    pub bound: f32,
}

impl Search<'_> {
    /// Neighbours come early, so that bad starts are dropped early.
    const ORDER: [usize; 6] = [4, 0, 2, 1, 3, 5];

    pub fn best(mut self) -> Option<Arrangement> {
        self.extend(unchanged(), 0, 0.0)
    }

    fn extend(&mut self, mut placed: Arrangement, depth: usize, cost: f32) -> Option<Arrangement> {
        let Some(&face) = Self::ORDER.get(depth) else {
            self.bound = cost;
            return Some(placed);
        };
        let done = &Self::ORDER[..depth];
        let joins = |edge: &&Edge| {
            edge.faces.contains(&face) && edge.faces.iter().any(|other| done.contains(other))
        };
        let new_edges: Vec<_> = self.edges.iter().filter(joins).collect();
        let mut options = Vec::new();
        for placement in Placement::all() {
            let is_free = done
                .iter()
                .all(|other| placed[*other].from != placement.from);
            if is_free && let Some(price) = (self.price)(face, placement) {
                placed[face] = placement;
                let seams: f32 = new_edges.iter().map(|edge| edge.error(&placed)).sum();
                options.push((cost + seams + price, placement));
            }
        }
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = None;
        for (cost, placement) in options {
            if cost < self.bound {
                placed[face] = placement;
                best = self.extend(placed, depth + 1, cost).or(best);
            }
        }
        best
    }
}

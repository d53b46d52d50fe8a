//! A convex stone as planes, with a table that says where a ray inside it can leave.

use glam::{Vec3, Vec4};

use super::{Stone, flat_normal};

/// How far a vertex may stand off a plane, or outside the stone, before it counts.
pub const TOLERANCE: f32 = 1e-4;
/// A candidate is one byte.
pub const MOST_PLANES: usize = 256;
/// Directions are binned on a cube with this many cells along each edge. `shaders/stone_planes.wgsl` agrees.
pub const GRID: usize = 8;
const CELLS: usize = 6 * GRID * GRID;

#[derive(Debug, PartialEq)]
pub enum Unfit {
    TooManyFacets,
    NotConvex,
}

pub struct Convex {
    /// Outward normals, with the offset in `w`.
    pub planes: Vec<Vec4>,
    /// First one entry for each (facet left, direction cell): `start << 8 | count` of its words further on.
    /// A word holds four candidates. One more row of entries lists every plane, for rays that start anywhere.
    pub exits: Vec<u32>,
}

impl Convex {
    pub(super) fn new(stone: &Stone) -> Result<Self, Unfit> {
        let mut triangles: Vec<_> = stone.corners().collect();
        if stone.facet_count > 2 * MOST_PLANES {
            return Err(why_unfit(stone, &triangles));
        }
        // Large triangles first, since slivers have unreliable normals.

        triangles.sort_by(|a, b| area(b).total_cmp(&area(a)));
        let mut facets = Vec::<(Vec4, Vec<Vec3>)>::new();
        for &corners in &triangles {
            let distance =
                |plane: Vec4| corners.map(|corner| height(plane, corner).abs()).into_iter().fold(0.0, f32::max);
            let nearest = facets.iter_mut().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
            match nearest.filter(|(plane, _)| distance(*plane) < TOLERANCE / 2.0) {
                Some((_, points)) => points.extend(corners),
                None => {
                    facets.push((plane_of(corners), corners.to_vec()));
                }
            }
            if facets.len() > MOST_PLANES {
                return Err(why_unfit(stone, &triangles));
            }
        }
        if facets.iter().any(|(plane, _)| cuts_through(stone, *plane)) {
            return Err(Unfit::NotConvex);
        }
        Ok(Self { planes: facets.iter().map(|facet| facet.0).collect(), exits: exit_table(&facets) })
    }

    /// The planes through which a ray that leaves facet `from` in direction `d` can exit.
    #[cfg(test)]
    pub fn candidates(&self, from: usize, d: Vec3) -> Vec<usize> {
        let axis = d.abs().max_position();
        let bin =
            |other: usize| (((d[(axis + other) % 3] / d[axis].abs() + 1.0) * GRID as f32 / 2.0) as usize).min(GRID - 1);
        let entry = self.exits[from * CELLS + ((2 * axis + usize::from(d[axis] < 0.0)) * GRID + bin(2)) * GRID + bin(1)]
            as usize;
        self.exits[entry >> 8..][..entry & 255].iter().flat_map(|word| word.to_le_bytes().map(usize::from)).collect()
    }
}

/// On a fine mesh no single edge shows a dent, so the planes of triangles from all over it are tried.
fn why_unfit(stone: &Stone, triangles: &[[Vec3; 3]]) -> Unfit {
    let mut tried = triangles
        .chunks(triangles.len().div_ceil(MOST_PLANES))
        .filter_map(|run| run.iter().max_by(|a, b| area(a).total_cmp(&area(b))));
    if tried.any(|corners| cuts_through(stone, plane_of(*corners))) { Unfit::NotConvex } else { Unfit::TooManyFacets }
}

fn area([a, b, c]: &[Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

fn plane_of(corners: [Vec3; 3]) -> Vec4 {
    let normal = flat_normal(corners);
    normal.extend(normal.dot(corners[0]))
}

fn cuts_through(stone: &Stone, plane: Vec4) -> bool {
    stone.positions.iter().any(|point| height(plane, *point) > 5.0 * TOLERANCE)
}

fn height(plane: Vec4, point: Vec3) -> f32 {
    plane.truncate().dot(point) - plane.w
}

/// The direction of a corner of the grid on one face of the cube of directions.
fn grid_direction(face: usize, u: usize, v: usize) -> Vec3 {
    let (axis, mut direction) = (face / 2, Vec3::ZERO);
    direction[axis] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    direction[(axis + 1) % 3] = 2.0 * u as f32 / GRID as f32 - 1.0;
    direction[(axis + 2) % 3] = 2.0 * v as f32 / GRID as f32 - 1.0;
    direction
}

/// One bit for each cell of a face, row by row, set where some direction in the cell has a positive dot with `normal`.
fn cells_along(face: usize, normal: Vec3) -> u64 {
    let is_along = |cell: usize| {
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)];
        corners.iter().any(|(u, v)| grid_direction(face, cell % GRID + u, cell / GRID + v).dot(normal) > -TOLERANCE)
    };
    (0..GRID * GRID).map(|cell| u64::from(is_along(cell)) << cell).sum()
}

/// The table is conservative. A facet is left out only where it faces away from the whole cell, or where one of the
/// cell's four walls separates it from the facet that the ray leaves.
fn exit_table(facets: &[(Vec4, Vec<Vec3>)]) -> Vec<u32> {
    let count = facets.len();
    let mut lists = vec![Vec::<u8>::new(); count * CELLS];
    for face in 0..6 {
        // Each facet's least and greatest height over each wall of the grid, first along u and then along v.
        let spans = |points: &[Vec3]| -> [[(f32, f32); GRID + 1]; 2] {
            [1, 2].map(|other| {
                std::array::from_fn(|wall| {
                    let (axis, slope) = (face / 2, grid_direction(face, wall, wall));
                    let across = (axis + other) % 3;
                    let heights = points.iter().map(|point| point[across] - slope[across] * slope[axis] * point[axis]);
                    heights.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)))
                })
            })
        };
        let spans: Vec<_> = facets.iter().map(|(_, points)| spans(points)).collect();
        let leaving: Vec<_> = facets.iter().map(|(plane, _)| cells_along(face, plane.truncate())).collect();
        for from in 0..count {
            let entering = cells_along(face, -facets[from].0.truncate());
            for to in (0..count).filter(|to| *to != from) {
                let reaches = |axis: usize, bin: usize| {
                    let (start, end) = (&spans[from][axis], &spans[to][axis]);
                    u64::from(end[bin].1 > start[bin].0 - TOLERANCE && end[bin + 1].0 < start[bin + 1].1 + TOLERANCE)
                };
                let row: u64 = (0..GRID).map(|u| reaches(0, u) << u).sum();
                let mut cells =
                    (0..GRID).map(|v| (reaches(1, v) * row) << (v * GRID)).sum::<u64>() & entering & leaving[to];
                while cells != 0 {
                    lists[from * CELLS + face * GRID * GRID + cells.trailing_zeros() as usize].push(to as u8);
                    cells &= cells - 1;
                }
            }
        }
    }
    let mut table = vec![0; (count + 1) * CELLS];
    let append = |table: &mut Vec<u32>, list: &[u8]| {
        let start = table.len();
        table.extend(list.chunks(4).map(|four| u32::from_le_bytes([0, 1, 2, 3].map(|i| four[i.min(four.len() - 1)]))));
        (start << 8 | (table.len() - start)) as u32
    };
    let every_plane = append(&mut table, &(0..count).map(|plane| plane as u8).collect::<Vec<_>>());
    table[..(count + 1) * CELLS].fill(every_plane);
    for (entry, list) in lists.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
        table[entry] = append(&mut table, list);
    }
    table
}

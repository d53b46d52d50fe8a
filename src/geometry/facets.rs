//! A stone's surface in two kinds: facets that have all of the stone behind them, and triangles in its recesses.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashSet;

use super::{Stone, beams::Outlined, flat_normal};

/// How far a vertex may stand off a plane, or outside the stone, before it counts.
pub const TOLERANCE: f32 = 1e-4;
/// The plane of an outer facet may cut this much off the stone.
const DEEPEST_CUT: f32 = 5.0 * TOLERANCE;
pub const MOST_PLANES: usize = 1024;

pub struct Facets {
    /// Of the outer facets: the outward normal, with the offset in `w`.
    pub planes: Vec<Vec4>,
    pub outlines: Vec<Outlined>,
    pub recessed: Vec<[Vec3; 3]>,
}

#[derive(Debug, PartialEq)]
pub enum Unfit {
    TooManyFacets,
    TooRecessed,
}

impl Facets {
    pub fn of(stone: &Stone, most_recessed: usize) -> Result<Self, Unfit> {
        if stone.facet_count > 2 * MOST_PLANES + most_recessed {
            return Err(why_unfit(stone));
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|index| stone.positions[index as usize]);
        // Large triangles first, since slivers have unreliable normals.
        let mut triangles = stone.triangles.clone();
        triangles.sort_by(|a, b| area(&corners(b)).total_cmp(&area(&corners(a))));
        let mut outer = Vec::<(Vec4, Vec<[u32; 3]>)>::new();
        let mut recessed = Vec::new();
        for triangle in triangles {
            let corners = corners(&triangle);
            let distance = |plane: Vec4| {
                let distances = corners.map(|corner| height(plane, corner).abs());
                distances.into_iter().fold(0.0, f32::max)
            };
            let nearest = outer
                .iter_mut()
                .map(|facet| (distance(facet.0), facet))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            match nearest {
                Some((distance, (_, members))) if distance < TOLERANCE / 2.0 => {
                    members.push(triangle)
                }
                _ if cuts_through(stone, plane_of(corners)) => recessed.push(corners),
                _ => outer.push((plane_of(corners), vec![triangle])),
            }
            if recessed.len() > most_recessed {
                return Err(Unfit::TooRecessed);
            }
            if outer.len() > MOST_PLANES {
                return Err(why_unfit(stone));
            }
        }
        let outlined = |(plane, members): &(Vec4, Vec<_>)| Outlined {
            normal: plane.truncate(),
            edges: outline(stone, members),
        };
        Ok(Self {
            planes: outer.iter().map(|facet| facet.0).collect(),
            outlines: outer.iter().map(outlined).collect(),
            recessed,
        })
    }
}

/// Four candidates a word are quicker to read than three.
pub fn candidate_bits(plane_count: usize) -> usize {
    if plane_count <= 256 { 8 } else { 10 }
}

/// The edges that only one of the triangles has.
fn outline(stone: &Stone, triangles: &[[u32; 3]]) -> Vec<[Vec3; 2]> {
    let edges = triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let all: FxHashSet<_> = edges.clone().collect();
    edges
        .filter(|&[from, to]| !all.contains(&[to, from]))
        .map(|ends| ends.map(|end| stone.positions[end as usize]))
        .collect()
}

/// On a fine mesh no single edge shows a dent, so the planes of triangles from all over it are tried.
pub fn why_unfit(stone: &Stone) -> Unfit {
    const PLANES_TRIED: usize = 256;
    let triangles: Vec<_> = stone.corners().collect();
    let mut largest = triangles
        .chunks(triangles.len().div_ceil(PLANES_TRIED))
        .filter_map(|run| run.iter().max_by(|a, b| area(a).total_cmp(&area(b))));
    if largest.any(|corners| cuts_through(stone, plane_of(*corners))) {
        Unfit::TooRecessed
    } else {
        Unfit::TooManyFacets
    }
}

fn area([a, b, c]: &[Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

pub fn plane_of(corners: [Vec3; 3]) -> Vec4 {
    let normal = flat_normal(corners);
    normal.extend(normal.dot(corners[0]))
}

fn cuts_through(stone: &Stone, plane: Vec4) -> bool {
    let mut points = stone.positions.iter();
    points.any(|point| height(plane, *point) > DEEPEST_CUT)
}

fn height(plane: Vec4, point: Vec3) -> f32 {
    plane.truncate().dot(point) - plane.w
}

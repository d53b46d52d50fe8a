//! Stones of few facets as planes, with the table that says where a ray can leave them.

use glam::{DVec3, Vec3, Vec4};

use super::{
    Stone,
    beams::{self, Outlined},
    facets::{Facets, Unfit, candidate_bits, plane_of},
    flat_normal,
};

/// `shaders/diamond/surface_recessed.wgsl` has room for this many triangles.
pub const MOST_RECESSED: usize = 1024;
pub const VECTORS_A_TRIANGLE: usize = 3;

pub struct Convex {
    /// Outward normals, with the offset in `w`.
    pub planes: Vec<Vec4>,
    /// A [`beams::table`] of them.
    pub exits: Vec<u32>,
    /// A point behind them all, which the middle of the stone's box need not be.
    pub middle: Vec3,
}

impl Convex {
    pub(super) fn new(stone: &Stone) -> Result<Self, Unfit> {
        let Facets {
            planes, outlines, ..
        } = Facets::of(stone, 0)?;
        let exits = beams::table(&[(&outlines, candidate_bits(planes.len()))]);
        Ok(Self {
            planes,
            exits: exits.ok_or(Unfit::TooManyFacets)?,
            middle: middle_of(stone),
        })
    }

    pub fn candidate_bits(&self) -> usize {
        candidate_bits(self.planes.len())
    }
}

/// The mean of the triangles' corners.
fn middle_of(stone: &Stone) -> Vec3 {
    let corners = stone.triangles.as_flattened();
    let position = |&corner: &u32| stone.positions[corner as usize].as_dvec3();
    (corners.iter().map(position).sum::<DVec3>() / corners.len() as f64).as_vec3()
}

/// A closed stone that is not convex. Only in its recesses does it matter where on a plane a ray lands.
pub struct Recessed {
    /// The outer facets. Their table has a second set: the triangles, one to a word.
    pub outer: Convex,
    /// For each, its plane, and the two planes whose heights are a point's barycentric weights.
    pub triangles: Vec<[Vec4; VECTORS_A_TRIANGLE]>,
}

impl Recessed {
    /// `None` for a stone of too many facets.
    pub(super) fn new(stone: &Stone) -> Option<Self> {
        let facets = Facets::of(stone, MOST_RECESSED).ok()?;
        let outlined = |&[a, b, c]: &[Vec3; 3]| Outlined {
            normal: flat_normal([a, b, c]),
            edges: vec![[a, b], [b, c], [c, a]],
        };
        let recessed: Vec<_> = facets.recessed.iter().map(outlined).collect();
        let exits = beams::table(&[
            (&facets.outlines, candidate_bits(facets.planes.len())),
            (&recessed, 32),
        ])?;
        Some(Self {
            outer: Convex {
                planes: facets.planes,
                exits,
                middle: middle_of(stone),
            },
            triangles: facets.recessed.into_iter().map(three_planes).collect(),
        })
    }
}

/// Havel and Herout's form of a triangle (2010).
fn three_planes(corners: [Vec3; 3]) -> [Vec4; VECTORS_A_TRIANGLE] {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    let normal = (b - a).cross(c - a);
    let weight = |across: DVec3| {
        let slope = across / normal.length_squared();
        slope.extend(-slope.dot(a)).as_vec4()
    };
    [
        plane_of(corners),
        weight((c - a).cross(normal)),
        weight(normal.cross(b - a)),
    ]
}

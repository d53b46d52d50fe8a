//! Telling a rounded stone from a faceted one by its shape, and giving it smooth normals.

use glam::Vec3;

use super::{Stone, flat_normal, topology::Edges};

/// Faces that meet at less than 25° may be steps of one curve.
const SOFT_COS: f32 = 0.906;
/// Past 35°, an edge stays sharp even on a smooth stone, as a cabochon's base does.
const SHARP_COS: f32 = 0.819;
/// The sine of an angle that is only rounding.
const LEVEL_SIN: f32 = 1e-4;
/// A step of a curve is less than this share of the surface.
const SMALL: f32 = 0.004;
/// The busiest cuts have fewer small triangles than this. A stone without a table needs only the second count.
const MANY: usize = 500;
const SOME: usize = 200;
/// More faces than this round one vertex would take long to compare, and change its normal little.
const MOST_NEIGHBOURS: usize = 128;

impl Stone {
    /// A curved surface is modelled in small triangles or quads, each of which leans a little from its neighbours. A
    /// cut stone's facets are larger, or are polygons whose inner triangles lie level with theirs.
    pub(super) fn seems_rounded(&self, edges: &Edges) -> bool {
        let normals: Vec<_> = self.corners().map(flat_normal).collect();
        let mut soft_edges = vec![0u8; normals.len()];
        for pair in edges.pairs() {
            let triangles = pair.map(|edge| edge.triangle as usize);
            let [a, b] = triangles.map(|triangle| normals[triangle]);
            let is_soft = a.dot(b) > SOFT_COS && a.cross(b).length() > LEVEL_SIN;
            for triangle in triangles {
                soft_edges[triangle] = soft_edges[triangle].saturating_add(is_soft.into());
            }
        }
        let areas: Vec<_> = self
            .corners()
            .map(|[a, b, c]| (b - a).cross(c - a).length())
            .collect();
        let total: f32 = areas.iter().sum();
        let triangles = || areas.iter().zip(&soft_edges);
        let steps = || triangles().filter(|(area, soft)| **area < SMALL * total && **soft >= 2);
        let curved: f32 = steps().map(|(area, _)| area).sum();
        // A flat base has no soft edge, and so does not count against the dome.
        let leaning: f32 = triangles()
            .filter(|(_, soft)| **soft > 0)
            .map(|(area, _)| area)
            .sum();
        let count = steps().count();
        curved > (0.75 * leaning).max(0.3 * total)
            && (count >= MANY || (count >= SOME && !self.has_table()))
    }

    /// Gives each corner the mean normal of the faces round it, with the weights of Max (1999), which are exact on a
    /// sphere. Only the sharp edges stay creases.
    pub(super) fn make_smooth(&mut self) {
        let flat: Vec<_> = self.corners().map(flat_normal).collect();
        let mut around = vec![Vec::new(); self.positions.len()];
        for ((triangle, corners), normal) in self.triangles.iter().zip(self.corners()).zip(&flat) {
            for (place, vertex) in triangle.iter().enumerate() {
                let [next, last] = [1, 2].map(|step| corners[(place + step) % 3] - corners[place]);
                let weight = next.cross(last).length()
                    / (next.length_squared() * last.length_squared()).max(1e-30);
                around[*vertex as usize].push((*normal, weight));
            }
        }
        let of_triangle = |(triangle, own): (&[u32; 3], &Vec3)| {
            triangle.map(|vertex| {
                let all = &around[vertex as usize];
                let some = all.iter().step_by(all.len().div_ceil(MOST_NEIGHBOURS));
                let near = some.filter(|(normal, _)| normal.dot(*own) > SHARP_COS);
                near.map(|(normal, weight)| normal * weight)
                    .sum::<Vec3>()
                    .normalize_or(*own)
            })
        };
        self.smooth_normals = Some(self.triangles.iter().zip(&flat).map(of_triangle).collect());
        self.creases
            .retain(|crease| crease.normals[0].dot(crease.normals[1]) <= SHARP_COS);
    }

    pub fn is_smooth(&self) -> bool {
        self.smooth_normals.is_some()
    }

    /// At each triangle's corners, unless it is shaded flat. `keeps_file` asks for those of a faceted stone's file.
    pub fn shading_normals(&self, keeps_file: bool) -> Option<&Vec<[Vec3; 3]>> {
        let of_file = self.file_normals.as_ref().filter(|_| keeps_file);
        self.smooth_normals.as_ref().or(of_file)
    }
}

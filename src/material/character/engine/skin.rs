//! A character's surface as triangles, by marching tetrahedra, which have no ambiguous case and so leave no hole.

use anyhow::Result;
use glam::{Affine3A, UVec3, Vec3, uvec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{geometry::write::Mesh, job::Progress, material::character::Figure};

/// Along the longest side.
const CELLS: f32 = 64.0;
/// The six tetrahedra round a cube's diagonal. A corner's bits are its x, y and z.
const TETRAHEDRA: [[u32; 4]; 6] = [
    [0, 1, 3, 7],
    [0, 1, 5, 7],
    [0, 2, 3, 7],
    [0, 2, 6, 7],
    [0, 4, 5, 7],
    [0, 4, 6, 7],
];

pub fn skin(figure: &Figure, progress: &Progress) -> Result<Mesh> {
    let (min, max) = figure.bounding_box(&Affine3A::IDENTITY);
    let step = ((max - min).max_element() + 2.0 * figure.swell()).max(1e-3) / CELLS;
    let origin = min - figure.swell() - 1.5 * step;
    let counts = ((max + figure.swell() - origin) / step).ceil().as_uvec3() + 3;
    let node = |index: u32| {
        uvec3(
            index % counts.x,
            index / counts.x % counts.y,
            index / (counts.x * counts.y),
        )
    };
    let place = |index: u32| origin + node(index).as_vec3() * step;
    let distances: Vec<_> = (0..counts.element_product())
        .into_par_iter()
        .map(|index| figure.distance(place(index)))
        .collect();

    let mut mesh = Mesh::default();
    let mut known = FxHashMap::default();
    let stride = uvec3(1, counts.x, counts.x * counts.y);
    for cell in
        (0..counts.element_product()).filter(|index| node(*index).cmplt(counts - UVec3::ONE).all())
    {
        progress.report(0.5 * cell as f32 / distances.len() as f32)?;
        for tetrahedron in TETRAHEDRA {
            let mut corners = tetrahedron
                .map(|bits| cell + uvec3(bits & 1, bits >> 1 & 1, bits >> 2).dot(stride));
            let is_inside = |corner: &u32| distances[*corner as usize] < 0.0;
            corners.sort_by_key(|corner| !is_inside(corner));
            let [a, b, c, d] = corners;
            // Each corner of a triangle lies on an edge from inside to outside.
            let triangles: &[[(u32, u32); 3]] = match corners.into_iter().filter(is_inside).count()
            {
                1 => &[[(a, b), (a, c), (a, d)]],
                2 => &[[(a, c), (a, d), (b, d)], [(a, c), (b, d), (b, c)]],
                3 => &[[(a, d), (b, d), (c, d)]],
                _ => &[],
            };
            for edges in triangles {
                let mut triangle = edges.map(|(inner, outer)| {
                    *known.entry((inner, outer)).or_insert_with(|| {
                        let below = distances[inner as usize];
                        let above = distances[outer as usize];
                        // Kept off the ends, so that no two vertices coincide.
                        mesh.positions.push(
                            place(inner)
                                .lerp(place(outer), (below / (below - above)).clamp(0.02, 0.98)),
                        );
                        mesh.positions.len() as u32 - 1
                    })
                });
                // Midpoints give the same winding as the true vertices, and are never near to a line.
                let [p, q, r]: [Vec3; 3] =
                    edges.map(|(inner, outer)| (node(inner) + node(outer)).as_vec3());
                if (q - p)
                    .cross(r - p)
                    .dot(node(edges[0].1).as_vec3() - node(edges[0].0).as_vec3())
                    < 0.0
                {
                    triangle.swap(1, 2);
                }
                mesh.triangles.push(triangle);
            }
        }
    }
    mesh.normals = mesh
        .positions
        .par_iter()
        .map(|position| figure.normal(*position))
        .collect();
    Ok(mesh)
}

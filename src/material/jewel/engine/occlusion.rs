//! How much of the sky each vertex sees, which a page's moving picture multiplies it by.

use glam::Vec3;
use rayon::prelude::*;

use crate::{
    cubemap::spiral_direction,
    geometry::{jewellery::Jewellery, write::Mesh},
};

const RAYS: usize = 12;
/// Each round averages a vertex with its neighbours, whose rays went other ways.
const SMOOTHING_ROUNDS: usize = 2;
/// Clears the surface, which simplifying has moved a little.
const LIFT: f32 = 3e-3;

/// A byte for each vertex. It has few levels, so that it compresses well.
pub fn openness(piece: &Jewellery, mesh: &Mesh) -> Vec<u8> {
    let seen = |(vertex, (point, normal)): (usize, (&Vec3, &Vec3))| {
        let is_open = |ray: &usize| {
            // A point on a ball that touches the surface gives a direction by the cosine law.
            let direction =
                (normal + spiral_direction(7 * ray + vertex % 7, 7 * RAYS)).normalize_or(*normal);
            // Stones let most of the light through.
            piece
                .cast(point + LIFT * normal, direction, |part| {
                    piece.parts[part].placement.is_none()
                })
                .is_none()
        };
        (0..RAYS).filter(is_open).count() as f32 / RAYS as f32
    };
    let mut shares: Vec<_> = mesh
        .positions
        .par_iter()
        .zip(&mesh.normals)
        .enumerate()
        .map(seen)
        .collect();
    for _ in 0..SMOOTHING_ROUNDS {
        let mut sums: Vec<_> = shares.iter().map(|share| (*share, 1.0)).collect();
        for triangle in &mesh.triangles {
            let mean = triangle
                .iter()
                .map(|vertex| shares[*vertex as usize])
                .sum::<f32>()
                / 3.0;
            for vertex in triangle {
                let (sum, count) = &mut sums[*vertex as usize];
                (*sum, *count) = (*sum + mean, *count + 1.0);
            }
        }
        shares = sums.into_iter().map(|(sum, count)| sum / count).collect();
    }
    shares
        .into_iter()
        .map(|share| 255 - 5 * (51.0 * (1.0 - share)).round() as u8)
        .collect()
}

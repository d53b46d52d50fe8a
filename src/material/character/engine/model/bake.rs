//! A character's colours and finishes as textures, which stay crisp however coarse its mesh is.

use std::{collections::VecDeque, iter::Sum, ops::Mul};

use glam::{Vec2, Vec3, Vec4, vec2};
use rayon::prelude::*;

use crate::{geometry::write::Mesh, material::character::Figure, picture::Image};

/// Texels this near to a patch are baked too, and patches lie twice as far apart.
pub const BLEED: f32 = 5.0;

/// A texel's place on the mesh.
pub struct Texel {
    triangle: [u32; 3],
    weights: Vec3,
    /// The point of the true surface that it stands for.
    pub point: Vec3,
}

impl Texel {
    pub fn mean<T: Copy + Mul<f32, Output = T> + Sum>(&self, of_vertices: &[T]) -> T {
        (0..3)
            .map(|corner| of_vertices[self.triangle[corner] as usize] * self.weights[corner])
            .sum()
    }
}

/// A square texture that is laid over a mesh.
pub struct Canvas {
    side: usize,
    texels: Vec<Option<Texel>>,
}

impl Canvas {
    pub fn new(figure: &Figure, mesh: &Mesh, side: usize) -> Self {
        // For each texel, how far it is outside the nearest triangle, and that triangle.
        let mut owners = vec![(BLEED, None); side * side];
        let in_texels = |triangle: [u32; 3]| {
            triangle.map(|vertex| mesh.uvs[vertex as usize] * side as f32 - 0.5)
        };
        for triangle in &mesh.triangles {
            let corners @ [a, b, c] = in_texels(*triangle);
            let first = (a.min(b).min(c) - BLEED).ceil().as_usizevec2();
            let last = (a.max(b).max(c) + BLEED)
                .min(Vec2::splat(side as f32 - 1.0))
                .as_usizevec2();
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                let (outside, _) = nearest_in(corners, vec2(x as f32, y as f32));
                if outside < owners[y * side + x].0 {
                    owners[y * side + x] = (outside, Some(triangle));
                }
            }
        }
        let texel = |(index, (_, owner)): (usize, (f32, Option<&[u32; 3]>))| {
            let triangle = *owner?;
            let (_, weights) = nearest_in(
                in_texels(triangle),
                vec2((index % side) as f32, (index / side) as f32),
            );
            let mut texel = Texel {
                triangle,
                weights,
                point: Vec3::ZERO,
            };
            let point = texel.mean(&mesh.positions);
            texel.point =
                point - texel.mean(&mesh.normals).normalize_or_zero() * figure.distance(point);
            Some(texel)
        };
        Self {
            side,
            texels: owners.into_par_iter().enumerate().map(texel).collect(),
        }
    }

    /// Texels that no triangle uses take the colour of the nearest that one does, so that coarse mips show no seam.
    pub fn picture(&self, color: impl Fn(&Texel) -> Vec3 + Sync) -> Image {
        let side = self.side;
        let mut image = Image::from_fn(side, side, |x, y| {
            self.texels[y * side + x]
                .as_ref()
                .map_or(Vec4::ZERO, |texel| color(texel).extend(1.0))
        });
        let mut edge: VecDeque<_> = (0..side * side)
            .filter(|index| image.pixels[*index].w > 0.0)
            .collect();
        while let Some(index) = edge.pop_front() {
            for next in [
                index.wrapping_sub(1),
                index + 1,
                index.wrapping_sub(side),
                index + side,
            ] {
                if image.pixels.get(next).is_some_and(|pixel| pixel.w == 0.0) {
                    image.pixels[next] = image.pixels[index];
                    edge.push_back(next);
                }
            }
        }
        image
    }
}

/// How far a point is outside a triangle, and the weights of the triangle's nearest point.
fn nearest_in(corners: [Vec2; 3], point: Vec2) -> (f32, Vec3) {
    let [a, b, c] = corners.map(|corner| corner - point);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    if weights.is_finite() && weights.min_element() >= 0.0 {
        return (0.0, weights);
    }
    let on_edge = |from: usize| {
        let (start, to) = ([a, b, c][from], (from + 1) % 3);
        let along = [a, b, c][to] - start;
        let share = (-start.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        (
            (start + along * share).length(),
            Vec3::AXES[from].lerp(Vec3::AXES[to], share),
        )
    };
    (0..3)
        .map(on_edge)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("a triangle has edges")
}

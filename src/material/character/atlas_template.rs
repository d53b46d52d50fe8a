//! Atlas templates for the present face mapping.

use glam::{UVec2, uvec2, vec2};

use super::face_map::{Placement, grid, kind, midline, window, window_distance};
use crate::{
    picture::Image,
    preset::{Character, FaceKind, ImageRole},
};

/// It shows on a white canvas and on a dark one.
const GUIDE_BLUE: glam::Vec3 = glam::vec3(0.02, 0.25, 0.9);

/// Guides to paint over: in each cell, the area that shows and that no other cell's window reaches.
pub fn template(character: &Character, role: ImageRole) -> Image {
    let counts = UVec2::from(grid(character, role));
    let is_classic = kind(character, role) == FaceKind::Classic;
    let size = if is_classic {
        counts * 1024
    } else {
        counts * (4096 / counts.max_element()).min(1024)
    };
    let placements: Vec<_> = (0..counts.element_product())
        .map(|cell| Placement::of(character, role, cell))
        .collect();
    let (center, _) = window(character, role);
    let axis_x = if role == ImageRole::Eyes && is_classic {
        midline(character)
    } else {
        center.x
    };
    Image::from_fn(size.x as usize, size.y as usize, |x, y| {
        let pixel = vec2(x as f32, y as f32) + 0.5;
        let uv = vec2(pixel.x / size.x as f32, 1.0 - pixel.y / size.y as f32);
        // The atlas repeats, so take the copy of this texel that is nearest to each cell's window.
        let on_front = |placement: &Placement| {
            let from_center = uv - placement.uv(center);
            center + (from_center - from_center.round()) / placement.scale
        };
        let cell = (pixel.as_uvec2() * counts / size).dot(uvec2(1, counts.x)) as usize;
        let candidates = if is_classic {
            &placements[..]
        } else {
            &placements[cell..=cell]
        };
        let distances = candidates
            .iter()
            .map(on_front)
            .map(|point| (window_distance(character, role, point), point));
        let mut reaching = distances.filter(|(distance, _)| *distance < 1.02);
        let (ink, alpha) = match (reaching.next(), reaching.next()) {
            (Some((distance, point)), None) if distance < 0.96 => {
                let texels =
                    (point - vec2(axis_x, center.y)) * placements[0].scale * size.as_vec2();
                match () {
                    _ if distance > 0.935 => (1.0, 0.9),
                    _ if texels.abs().min_element() < 3.0 => (1.0, 0.7),
                    // Art that crosses the midline would double, so only the left eye's side is marked.
                    _ if role == ImageRole::Eyes && is_classic && point.x < axis_x => (0.0, 0.0),
                    _ => (0.5, 0.12),
                }
            }
            _ => (0.0, 0.0),
        };
        (GUIDE_BLUE * ink).extend(1.0) * alpha
    })
}

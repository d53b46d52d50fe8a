//! How much of the sky a stone hides from the ground beneath it.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec2};

use super::Stone;
use crate::{cubemap::generate::smoothstep, picture::Image};

/// The image covers the ground this far each way from the origin.
pub const HALF_EXTENT: f32 = 2.2;
const SIZE: usize = 96;
/// The stone's underside is kept as heights on a grid of this many cells a side.
const GRID: usize = 28;

/// Darkness is alpha. Columns run along +X and rows along +Z.
pub fn contact_shadow(stone: &Stone, world_from_stone: Quat) -> Image {
    let lowest_y = stone
        .positions
        .iter()
        .map(|position| (world_from_stone * *position).y)
        .fold(f32::MAX, f32::min);
    let cell_center =
        |x: usize, y: usize| (vec2(x as f32, y as f32) + 0.5) * (2.0 / GRID as f32) - 1.0;
    let mut underside = [f32::INFINITY; GRID * GRID];
    for corners in stone.corners() {
        let [a, b, c] = corners.map(|corner| world_from_stone * corner);
        let cell = |point: Vec2| {
            ((point + 1.0) * (GRID as f32 / 2.0))
                .as_usizevec2()
                .min(glam::USizeVec2::splat(GRID - 1))
        };
        let (first, last) = (cell(a.min(b).min(c).xz()), cell(a.max(b).max(c).xz()));
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let [pa, pb, pc] = [a, b, c].map(|corner| corner.xz() - cell_center(x, y));
            let areas = Vec3::new(pb.perp_dot(pc), pc.perp_dot(pa), pa.perp_dot(pb));
            let weights = areas / areas.element_sum();
            if weights.is_finite() && weights.min_element() >= 0.0 {
                underside[y * GRID + x] =
                    underside[y * GRID + x].min(weights.dot(Vec3::new(a.y, b.y, c.y)) - lowest_y);
            }
        }
    }
    // Each cell hides the sky as a small level disc does. Lifting them a little keeps single cells from showing.
    let patches = underside
        .iter()
        .enumerate()
        .filter(|(_, height)| height.is_finite());
    let patches: Vec<_> = patches
        .map(|(i, height)| {
            (
                cell_center(i % GRID, i / GRID),
                (height + 2.0 / GRID as f32).powi(2),
            )
        })
        .collect();
    let cell_area = (2.0 / GRID as f32).powi(2);
    Image::from_fn(SIZE, SIZE, |x, y| {
        let place = ((vec2(x as f32, y as f32) + 0.5) * (2.0 / SIZE as f32) - 1.0) * HALF_EXTENT;
        let form_factor = |(center, height_squared): &(Vec2, f32)| {
            height_squared / (center.distance_squared(place) + height_squared).powi(2)
        };
        let hidden =
            patches.iter().map(form_factor).sum::<f32>() * cell_area / std::f32::consts::PI;
        Vec4::W
            * (1.0 - (-1.8 * hidden).exp())
            * smoothstep(HALF_EXTENT, HALF_EXTENT * 0.4, place.length())
    })
}

//! An outline and a glow round the subject of a transparent picture.

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::{cubemap::generate::smoothstep, picture::Image, preset::Pictures};

/// A pixel with more alpha than this is the subject's, and not its shadow's or its flare's.
const SOLID: f32 = 0.6;

pub fn add(picture: &mut Image, style: &Pictures) {
    if style.outline == 0.0 && style.glow == 0.0 {
        return;
    }
    let [outline, glow] = [style.outline, style.glow].map(|share| share * picture.height as f32);
    let glow_color = hue_of(picture);
    let distances = distances_to_subject(picture);
    for (pixel, distance) in picture.pixels.iter_mut().zip(distances) {
        let line = if outline > 0.0 {
            smoothstep(outline + 0.7, outline - 0.7, distance)
        } else {
            0.0
        };
        let halo = if glow > 0.0 {
            0.85 * (1.0 - (distance - outline).max(0.0) / glow)
                .max(0.0)
                .powi(2)
        } else {
            0.0
        };
        let under =
            line * style.outline_color.extend(1.0) + (1.0 - line) * halo * glow_color.extend(1.0);
        *pixel += (1.0 - pixel.w) * under;
    }
}

/// The subject's colour at full brightness. Vivid pixels count most, so that white glints do not wash it out.
fn hue_of(picture: &Image) -> Vec3 {
    let weighted = |pixel: &Vec4| {
        let color = pixel.truncate();
        color * (0.02 + color.max_element() - color.min_element())
    };
    let sum: Vec3 = picture.pixels.iter().map(weighted).sum::<Vec3>() + 1e-9;
    sum / sum.max_element()
}

/// Two sweeps hand on the way to the nearest solid pixel from each pixel to its neighbours (Danielsson 1980).
fn distances_to_subject(picture: &Image) -> Vec<f32> {
    const FAR: Vec2 = Vec2::splat(1e6);
    let mut ways: Vec<_> = picture
        .pixels
        .iter()
        .map(|pixel| if pixel.w > SOLID { Vec2::ZERO } else { FAR })
        .collect();
    let (width, count) = (picture.width as isize, ways.len() as isize);
    for sign in [1, -1] {
        for step in 0..count {
            let index = if sign > 0 { step } else { count - 1 - step };
            for (right, down) in [(-1, 0), (-1, -1), (0, -1), (1, -1)]
                .map(|(right, down)| (sign * right, sign * down))
            {
                let neighbour = index + down * width + right;
                if (0..width).contains(&(index % width + right)) && (0..count).contains(&neighbour)
                {
                    let way = ways[neighbour as usize] + vec2(right as f32, down as f32);
                    if way.length_squared() < ways[index as usize].length_squared() {
                        ways[index as usize] = way;
                    }
                }
            }
        }
    }
    ways.into_iter().map(Vec2::length).collect()
}

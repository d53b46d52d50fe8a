//! The built-in flat images. Their look is part of the preset format.

use glam::{Vec2, Vec3, Vec4, uvec2, vec2, vec3};
use resvg::{tiny_skia, usvg};

use super::{Bitmap, Texels};
use crate::{
    cubemap::generate::smoothstep,
    picture::{Image, color},
    preset::ImageRole,
};

/// `index` counts the built-ins of the role's source, in their order.
pub fn built_in(role: ImageRole, index: usize, is_data: bool) -> Bitmap {
    match role {
        ImageRole::Eyes => svg(
            [
                include_str!("../../assets/eyes_classic.svg"),
                include_str!("../../assets/eyes_buttons.svg"),
            ][index],
            is_data,
        ),
        ImageRole::Mouth => svg(
            [
                include_str!("../../assets/mouths_classic.svg"),
                include_str!("../../assets/mouths_doodles.svg"),
            ][index],
            is_data,
        ),
        ImageRole::Matcap => disc(256, |place| {
            matcap([softbox, pearl, dusk][index], place).extend(1.0)
        }),
        ImageRole::Shadow => disc(128, |place| {
            Vec4::W * smoothstep(1.0, 0.0, place.length()).powf(1.3)
        }),
    }
}

/// Premultiplied sRGB bytes, at the size that the drawing states.
pub fn rasterise(text: &str) -> tiny_skia::Pixmap {
    let tree = usvg::Tree::from_str(text, &Default::default(), &Default::default())
        .expect("our own drawing");
    let size = tree.size().to_int_size();
    let mut pixmap =
        tiny_skia::Pixmap::new(size.width(), size.height()).expect("a drawing has an area");
    resvg::render(
        &tree,
        tiny_skia::Transform::identity(),
        &mut pixmap.as_mut(),
    );
    pixmap
}

fn svg(text: &str, is_data: bool) -> Bitmap {
    let pixmap = rasterise(text);
    let size = uvec2(pixmap.width(), pixmap.height());
    let mut bytes = pixmap.take();
    // The rasteriser premultiplies encoded colour; a bitmap is premultiplied in linear light.
    for [r, g, b, a] in bytes
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .filter(|[.., a]| !is_data && *a != 0 && *a != 255)
    {
        let straight = vec3((*r).into(), (*g).into(), (*b).into()) / f32::from(*a);
        [*r, *g, *b] = color::srgb_bytes(straight.map(color::decode) * f32::from(*a) / 255.0);
    }
    Bitmap {
        size,
        texels: if is_data {
            Texels::Data8
        } else {
            Texels::Srgb8
        },
        bytes,
    }
}

/// `color` takes a place from -1 to 1, with y up.
fn disc(size: usize, color: impl Fn(Vec2) -> Vec4 + Sync) -> Bitmap {
    let place = |x: usize, y: usize| {
        (vec2(x as f32, (size - 1 - y) as f32) + 0.5) * (2.0 / size as f32) - 1.0
    };
    Bitmap::new(
        &Image::from_fn(size, size, |x, y| color(place(x, y))),
        Texels::Half,
    )
}

/// What a ball shows of `surroundings`, which takes the normal.
fn matcap(surroundings: fn(Vec3) -> Vec3, place: Vec2) -> Vec3 {
    let place = place.clamp_length_max(1.0);
    surroundings(place.extend((1.0 - place.length_squared()).max(0.0).sqrt())).min(Vec3::ONE)
}

fn lamp(normal: Vec3, toward: Vec3, inner_deg: f32, outer_deg: f32) -> f32 {
    smoothstep(
        outer_deg,
        inner_deg,
        normal.angle_between(toward).to_degrees(),
    )
}

fn softbox(normal: Vec3) -> Vec3 {
    let sky = vec3(0.85, 0.88, 1.0) * smoothstep(-0.3, 0.9, normal.y) * 0.55;
    let bounce = vec3(1.0, 0.72, 0.7) * lamp(normal, vec3(0.8, -0.5, 0.1), 10.0, 55.0) * 0.6;
    sky + bounce + Vec3::splat(0.04 + lamp(normal, vec3(-0.5, 0.6, 0.62), 9.0, 30.0))
}

fn pearl(normal: Vec3) -> Vec3 {
    let phase = 7.0 * normal.z + 2.0 * normal.y;
    let film = vec3(0.0, 2.1, 4.2).map(|shift| 0.62 + 0.25 * (phase + shift).cos());
    film * (0.55 + 0.35 * normal.y)
        + Vec3::splat(0.7 * lamp(normal, vec3(-0.4, 0.5, 0.75), 3.0, 22.0))
}

fn dusk(normal: Vec3) -> Vec3 {
    vec3(1.0, 0.45, 0.15) * lamp(normal, vec3(0.9, 0.2, -0.1), 15.0, 65.0)
        + vec3(0.2, 0.45, 1.0) * lamp(normal, vec3(-0.8, 0.5, 0.0), 15.0, 70.0)
        + vec3(0.03, 0.02, 0.06)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::testing::preset;

    /// The mean of each block of texels, as the shaders read them: linear and premultiplied.
    fn fingerprint(bitmap: &Bitmap) -> image::RgbaImage {
        let columns = (bitmap.size.x / 8).min(64);
        let rows = columns * bitmap.size.y / bitmap.size.x;
        let means = bitmap.to_image().shrunk(columns as usize, rows as usize);
        let bytes = means
            .pixels
            .iter()
            .flat_map(|mean| (*mean * 255.0).round().as_u8vec4().to_array());
        image::RgbaImage::from_vec(columns, rows, bytes.collect()).unwrap()
    }

    #[test]
    fn every_built_in_keeps_its_look() {
        /// Of 255: room for another version of the rasteriser, but not for a moved stroke.
        const TOLERANCE: u8 = 4;
        let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/looks");
        let preset = preset("drizzle", &[]);
        let mut changed = Vec::new();
        for role in [
            ImageRole::Eyes,
            ImageRole::Mouth,
            ImageRole::Matcap,
            ImageRole::Shadow,
        ] {
            for (index, name) in preset.image(role).unwrap().built_ins().iter().enumerate() {
                let is_mask = role == ImageRole::Eyes && *name == "Classic";
                let look = fingerprint(&built_in(role, index, is_mask));
                let file = format!("{role:?}-{name}.png").to_lowercase();
                let is_kept = image::open(frozen.join(&file)).is_ok_and(|pinned| {
                    let pinned = pinned.into_rgba8();
                    pinned.dimensions() == look.dimensions()
                        && std::iter::zip(pinned.iter(), look.iter())
                            .all(|(a, b)| a.abs_diff(*b) <= TOLERANCE)
                });
                if !is_kept {
                    let path = std::env::temp_dir().join(file);
                    look.save(&path).unwrap();
                    changed.push(path);
                }
            }
        }
        assert!(changed.is_empty(), "not as in {frozen:?}: {changed:?}");
    }
}

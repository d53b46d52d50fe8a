//! Where the atlases lie on a character, on the CPU. It follows `shaders/character/portable/face.wgsl`.

use glam::{UVec2, Vec2, Vec4, uvec2, vec2};

use crate::preset::{Character, FaceKind, ImageRole};
use crate::scene::Bitmap;

/// How one cell of an atlas lies on the front of the character: `uv = point × scale + offset`, with v up.
#[derive(Clone, Copy)]
pub struct Placement {
    pub scale: Vec2,
    pub offset: Vec2,
}

impl Placement {
    /// For eyes, that of the character's left one.
    pub fn of(character: &Character, role: ImageRole, cell: u32) -> Self {
        let Character { eyes, mouth, .. } = character;
        let grid = UVec2::from(grid(character, role));
        let classic_cell = uvec2(cell % 2, cell / 2).as_vec2();
        let on_grid = |position: Vec2, size: Vec2| {
            let corner = uvec2(cell % grid.x, grid.y - 1 - cell / grid.x % grid.y).as_vec2();
            Self {
                scale: (size * grid.as_vec2()).recip(),
                offset: (corner + 0.5 - position / size) / grid.as_vec2(),
            }
        };
        match (role == ImageRole::Eyes, kind(character, role)) {
            (true, FaceKind::Grid) => on_grid(eyes.position, eyes.size),
            (false, FaceKind::Grid) => on_grid(mouth.position, mouth.size),
            (true, _) => Self {
                scale: eyes.tiling / 4.0,
                offset: eyes.tiling / 4.0
                    + eyes.offset / 2.0
                    + vec2(0.4, 0.45)
                    + classic_cell / grid.as_vec2(),
            },
            (false, _) => Self {
                scale: mouth.tiling / 2.0,
                offset: mouth.tiling / 2.0 + mouth.offset + classic_cell / 2.0,
            },
        }
    }

    pub fn uv(&self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }
}

pub fn kind(character: &Character, role: ImageRole) -> FaceKind {
    if role == ImageRole::Eyes {
        character.eyes.kind
    } else {
        character.mouth.kind
    }
}

pub fn grid(character: &Character, role: ImageRole) -> [u32; 2] {
    if role == ImageRole::Eyes {
        character.eyes.grid()
    } else {
        character.mouth.grid()
    }
}

/// The centre and half size of what can show of a cell, on the front of the character.
pub fn window(character: &Character, role: ImageRole) -> (Vec2, Vec2) {
    let Character {
        face, eyes, mouth, ..
    } = character;
    let (drop, radius) = if role == ImageRole::Eyes {
        (0.0, 1.0 - face.range)
    } else {
        (0.04, 0.99 - face.range)
    };
    match (role == ImageRole::Eyes, kind(character, role)) {
        (true, FaceKind::Grid) => (eyes.position, eyes.size / 2.0),
        (false, FaceKind::Grid) => (mouth.position, mouth.size / 2.0),
        _ => (
            -(face.offset + Vec2::Y * drop) / face.tiling,
            (radius.max(0.0) / face.tiling).abs(),
        ),
    }
}

/// Where a point on the front lies in a cell's window: under 1 inside it.
pub fn window_distance(character: &Character, role: ImageRole, point: Vec2) -> f32 {
    let (center, half_size) = window(character, role);
    let offset = (point - center) / half_size;
    if kind(character, role) == FaceKind::Grid {
        offset.abs().max_element()
    } else {
        offset.length()
    }
}

/// One eye or mouth, premultiplied, at a point on the front. `side` is 1 for the left eye and -1 for the right.
pub fn paint(
    character: &Character,
    role: ImageRole,
    atlas: &Bitmap,
    cell: u32,
    side: f32,
    point: Vec2,
) -> Vec4 {
    let eyes = &character.eyes;
    let is_classic = kind(character, role) == FaceKind::Classic;
    let midline = if is_classic { midline(character) } else { 0.0 };
    let mirrored = point.with_x(midline + side * (point.x - midline));
    if window_distance(character, role, if is_classic { point } else { mirrored }) > 1.0 {
        return Vec4::ZERO;
    }
    let texel = atlas.lookup(Placement::of(character, role, cell).uv(mirrored));
    match role == ImageRole::Eyes && is_classic {
        true => (texel.z + texel.x * eyes.color1 + texel.y * eyes.color2).extend(texel.w),
        false => texel,
    }
}

/// The x about which classic eyes mirror each other.
pub fn midline(character: &Character) -> f32 {
    Some((1.0 - 2.0 * character.eyes.offset.x) / character.eyes.tiling.x - 1.0)
        .filter(|x| x.is_finite())
        .unwrap_or(0.0)
}

/// Where the built-in classic atlases have the middle of their first eye and mouth, and how far the art reaches in v.
fn classic_anchor(role: ImageRole) -> (Vec2, f32) {
    if role == ImageRole::Eyes {
        (vec2(0.735, 0.664), 0.04)
    } else {
        (vec2(0.25, 0.225), 0.06)
    }
}

/// The middle of the left eye or the mouth on the front of the character, and half its height.
pub fn feature(character: &Character, role: ImageRole) -> (Vec2, f32) {
    if kind(character, role) == FaceKind::Grid {
        let (center, half_size) = window(character, role);
        return (center, half_size.y);
    }
    let Placement { scale, offset } = Placement::of(character, role, 0);
    let (anchor, reach) = classic_anchor(role);
    ((anchor - offset) / scale, (reach / scale.y).abs())
}

/// Moves the eyes or the mouth, and scales them by `growth`. Classic eyes take the face area along, since it is what
/// keeps their neighbouring cells out of sight.
pub fn place(character: &mut Character, role: ImageRole, shift: Vec2, growth: f32) {
    let pivot = feature(character, role).0.with_x(midline(character));
    let kind = kind(character, role);
    let mouth_center = feature(character, ImageRole::Mouth).0;
    let Character {
        face, eyes, mouth, ..
    } = character;
    // Changes `(point + bias) × tiling + offset` so that what it showed about `pivot` is shown moved and grown.
    let remap = |tiling: &mut Vec2,
                 offset: &mut Vec2,
                 pivot: Vec2,
                 (scale, bias): (f32, f32),
                 growth: f32| {
        let at_pivot = (pivot * scale + bias) * *tiling + *offset;
        *tiling /= growth;
        *offset = at_pivot - ((pivot + shift) * scale + bias) * *tiling;
    };
    match (role == ImageRole::Eyes, kind) {
        (true, FaceKind::Grid) => {
            (eyes.position, eyes.size) = (eyes.position + shift, eyes.size * growth)
        }
        (false, FaceKind::Grid) => {
            (mouth.position, mouth.size) = (mouth.position + shift, mouth.size * growth)
        }
        (true, FaceKind::Classic) => {
            remap(
                &mut eyes.tiling,
                &mut eyes.offset,
                pivot,
                (0.5, 0.5),
                growth,
            );
            remap(
                &mut face.tiling,
                &mut face.offset,
                pivot,
                (1.0, 0.0),
                growth,
            );
        }
        (false, FaceKind::Classic) => {
            // Any smaller, and the next mouth would enter the face area.
            let least_growth = (mouth.tiling.y / (1.4 * face.tiling.y)).abs().min(1.0);
            remap(
                &mut mouth.tiling,
                &mut mouth.offset,
                mouth_center,
                (0.5, 0.5),
                growth.max(least_growth),
            );
        }
    }
}

//! Atlas templates for the present face mapping, and that mapping on the CPU.
//! It follows `shaders/portable/character_face.wgsl`.

use std::path::Path;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec4, uvec2, vec2};

use crate::{
    files::Batch,
    picture::{Image, write},
    preset::{Character, FaceKind, ImageRole},
    scene::Bitmap,
};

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
        let (grid, classic_cell) = (UVec2::from(grid(character, role)), uvec2(cell % 2, cell / 2).as_vec2());
        let on_grid = |position: Vec2, size: Vec2| {
            let corner = uvec2(cell % grid.x, grid.y - 1 - cell / grid.x % grid.y).as_vec2();
            Self { scale: (size * grid.as_vec2()).recip(), offset: (corner + 0.5 - position / size) / grid.as_vec2() }
        };
        match (role == ImageRole::Eyes, kind(character, role)) {
            (true, FaceKind::Grid) => on_grid(eyes.position, eyes.size),
            (false, FaceKind::Grid) => on_grid(mouth.position, mouth.size),
            (true, _) => Self {
                scale: eyes.tiling / 4.0,
                offset: eyes.tiling / 4.0 + eyes.offset / 2.0 + vec2(0.4, 0.45) + classic_cell / grid.as_vec2(),
            },
            (false, _) => {
                Self { scale: mouth.tiling / 2.0, offset: mouth.tiling / 2.0 + mouth.offset + classic_cell / 2.0 }
            }
        }
    }

    pub fn uv(&self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }
}

pub fn kind(character: &Character, role: ImageRole) -> FaceKind {
    if role == ImageRole::Eyes { character.eyes.kind } else { character.mouth.kind }
}

pub fn grid(character: &Character, role: ImageRole) -> [u32; 2] {
    if role == ImageRole::Eyes { character.eyes.grid() } else { character.mouth.grid() }
}

/// The centre and half size of what can show of a cell, on the front of the character.
pub fn window(character: &Character, role: ImageRole) -> (Vec2, Vec2) {
    let Character { face, eyes, mouth, .. } = character;
    let (drop, radius) = if role == ImageRole::Eyes { (0.0, 1.0 - face.range) } else { (0.04, 0.99 - face.range) };
    match (role == ImageRole::Eyes, kind(character, role)) {
        (true, FaceKind::Grid) => (eyes.position, eyes.size / 2.0),
        (false, FaceKind::Grid) => (mouth.position, mouth.size / 2.0),
        _ => (-(face.offset + Vec2::Y * drop) / face.tiling, (radius.max(0.0) / face.tiling).abs()),
    }
}

/// Where a point on the front lies in a cell's window: under 1 inside it.
fn window_distance(character: &Character, role: ImageRole, point: Vec2) -> f32 {
    let (center, half_size) = window(character, role);
    let offset = (point - center) / half_size;
    if kind(character, role) == FaceKind::Grid { offset.abs().max_element() } else { offset.length() }
}

/// One eye or mouth, premultiplied, at a point on the front. `side` is 1 for the left eye and -1 for the right.
pub fn paint(character: &Character, role: ImageRole, atlas: &Bitmap, cell: u32, side: f32, point: Vec2) -> Vec4 {
    let (eyes, is_classic) = (&character.eyes, kind(character, role) == FaceKind::Classic);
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
    Some((1.0 - 2.0 * character.eyes.offset.x) / character.eyes.tiling.x - 1.0).filter(|x| x.is_finite()).unwrap_or(0.0)
}

/// Guides to paint over: in each cell, the area that shows and that no other cell's window reaches.
pub fn template(character: &Character, role: ImageRole) -> Image {
    let (counts, is_classic) = (UVec2::from(grid(character, role)), kind(character, role) == FaceKind::Classic);
    let size = if is_classic { counts * 1024 } else { counts * (4096 / counts.max_element()).min(1024) };
    let placements: Vec<_> = (0..counts.element_product()).map(|cell| Placement::of(character, role, cell)).collect();
    let (center, _) = window(character, role);
    let axis_x = if role == ImageRole::Eyes && is_classic { midline(character) } else { center.x };
    Image::from_fn(size.x as usize, size.y as usize, |x, y| {
        let pixel = vec2(x as f32, y as f32) + 0.5;
        let uv = vec2(pixel.x / size.x as f32, 1.0 - pixel.y / size.y as f32);
        // The atlas repeats, so take the copy of this texel that is nearest to each cell's window.
        let on_front = |placement: &Placement| {
            let from_center = uv - placement.uv(center);
            center + (from_center - from_center.round()) / placement.scale
        };
        let cell = (pixel.as_uvec2() * counts / size).dot(uvec2(1, counts.x)) as usize;
        let candidates = if is_classic { &placements[..] } else { &placements[cell..=cell] };
        let distances = candidates.iter().map(on_front).map(|point| (window_distance(character, role, point), point));
        let mut reaching = distances.filter(|(distance, _)| *distance < 1.02);
        let (ink, alpha) = match (reaching.next(), reaching.next()) {
            (Some((distance, point)), None) if distance < 0.96 => {
                let texels = (point - vec2(axis_x, center.y)) * placements[0].scale * size.as_vec2();
                match () {
                    _ if distance > 0.945 => (1.0, 0.6),
                    _ if texels.abs().min_element() < 1.5 => (1.0, 0.4),
                    // Art that crosses the midline would double, so only the left eye's side is marked.
                    _ if role == ImageRole::Eyes && is_classic && point.x < axis_x => (0.0, 0.0),
                    _ => (0.5, 0.12),
                }
            }
            _ => (0.0, 0.0),
        };
        glam::Vec3::splat(ink).extend(1.0) * alpha
    })
}

pub fn write_template(character: &Character, role: ImageRole, path: &Path) -> Result<()> {
    anyhow::ensure!(
        write::Format::of(path) == Some(write::Format::Png),
        "{}: a template is written as .png",
        path.display()
    );
    let mut batch = Batch::default();
    batch.add(path, |out| write::linear(&template(character, role), write::Format::Png, true, out))?;
    batch.commit().map(drop)
}

//! What a face atlas seems to be, from its pixels. The artist has the last word.

use glam::{Vec2, Vec4, vec2};

use super::face_map;
use crate::{
    preset::{Character, FaceKind, ImageRole},
    scene::Bitmap,
};

/// The atlas is looked at in this many places along each side. Every usual number of cells divides it.
const PROBES: u32 = 240;
const MOST_CELLS_A_SIDE: u32 = 8;
/// A texel with more alpha than this is paint.
const PAINTED: f32 = 0.5;

/// Gives the eyes or the mouth the kind and grid that a new atlas seems to have.
pub fn adopt(character: &mut Character, role: ImageRole, atlas: &Bitmap) {
    let was_classic = face_map::kind(character, role) == FaceKind::Classic;
    let found_grid = grid(atlas);
    let is_classic = match role {
        ImageRole::Eyes => is_masks(atlas),
        _ => was_classic && found_grid.is_none_or(|grid| grid == [2, 2]),
    };
    let (center, half_height) = face_map::feature(character, role);
    let Character { eyes, mouth, .. } = character;
    let (kind, columns, rows, position, size) = match role {
        ImageRole::Eyes => (
            &mut eyes.kind,
            &mut eyes.columns,
            &mut eyes.rows,
            &mut eyes.position,
            &mut eyes.size,
        ),
        _ => (
            &mut mouth.kind,
            &mut mouth.columns,
            &mut mouth.rows,
            &mut mouth.position,
            &mut mouth.size,
        ),
    };
    *kind = if is_classic {
        FaceKind::Classic
    } else {
        FaceKind::Grid
    };
    if !is_classic {
        [*columns, *rows] = found_grid.unwrap_or([*columns, *rows]);
        if was_classic {
            // The new art takes the place of the old, and its cells keep their shape.
            let cell = atlas.size.as_vec2() / vec2(*columns as f32, *rows as f32);
            *position = center;
            *size = (cell / cell.y * 2.0 * half_height).max(Vec2::splat(0.01));
        }
    }
    character.set_picks(character.picks());
}

/// With v up, as [`Bitmap::lookup`] takes it.
fn probe(atlas: &Bitmap, x: u32, y: u32) -> Vec4 {
    atlas.lookup((vec2(x as f32, y as f32) + 0.5) / Vec2::splat(PROBES as f32))
}

/// Whether red, green and blue are masks for the two eye colours and the glint. Masks share a
/// texel out among them, so they sum to about 1. Black ink and white paper sum to 0 and 3.
pub fn is_masks(atlas: &Bitmap) -> bool {
    const MOST_STRAYS: f32 = 0.15;
    let texels = (0..PROBES * PROBES).map(|index| probe(atlas, index % PROBES, index / PROBES));
    let sums: Vec<_> = texels
        .filter(|texel| texel.w > PAINTED)
        .map(|texel| texel.truncate().element_sum() / texel.w)
        .collect();
    let strays = sums
        .iter()
        .filter(|sum| !(0.7..=1.3).contains(*sum))
        .count();
    strays as f32 <= MOST_STRAYS * sums.len() as f32
}

/// Columns and rows: the finest grid whose lines cross no paint, and that leaves no column or row
/// empty. `None` for an atlas with no clear lines, such as one on an opaque background.
fn grid(atlas: &Bitmap) -> Option<[u32; 2]> {
    let is_painted = |x, y| probe(atlas, x, y).w > PAINTED;
    let columns: Vec<_> = (0..PROBES)
        .map(|x| (0..PROBES).any(|y| is_painted(x, y)))
        .collect();
    let rows: Vec<_> = (0..PROBES)
        .map(|y| (0..PROBES).any(|x| is_painted(x, y)))
        .collect();
    Some([cell_count(&columns)?, cell_count(&rows)?])
}

/// `has_paint` is for each line of probes across one side.
fn cell_count(has_paint: &[bool]) -> Option<u32> {
    let fits = |count: &u32| {
        let line = |cell: u32| (cell * PROBES / count) as usize;
        (0..*count).all(|cell| {
            let span = &has_paint[line(cell)..line(cell + 1)];
            !span[0] && !span[span.len() - 1] && span.contains(&true)
        })
    };
    (1..=MOST_CELLS_A_SIDE).rev().find(fits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        job::Progress,
        testing::{exporter, preset},
    };

    #[test]
    fn the_built_in_eyes_are_taken_for_what_they_are() {
        for (eyes, wanted) in [
            ("()", None),
            ("(source: Buttons, kind: Grid)", Some([4, 2])),
        ] {
            let preset = preset("drizzle", &[&format!("material.eyes={eyes}")]);
            let scene = exporter().scene(&preset, &Progress::default()).unwrap();
            let atlas = scene.images[ImageRole::Eyes as usize].as_ref().unwrap();
            assert_eq!(is_masks(atlas), wanted.is_none(), "{eyes}");
            assert!(wanted.is_none() || grid(atlas) == wanted);
        }
    }
}

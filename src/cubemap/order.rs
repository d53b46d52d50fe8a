//! Programs disagree on what names, numbers and cells mean. The seams tell which reading a cube was made for.
//!
//! The usual readings keep the sides upright and unmirrored. They differ in the order of the faces, in how the top
//! and the bottom are turned, and in whether a vertical cross turns its last face.

use super::{
    Cube,
    edges::{self, Arrangement, Edge, Placement, Search, is_pole, total_error},
};
use crate::{
    picture::Image,
    preset::{CubeFace, Layout},
};

/// Another reading is taken unasked when it cuts the error to this share.
const FAR_BETTER: f32 = 1.0 / 3.0;
/// An error below this is rounding, and no evidence.
const NEGLIGIBLE: f32 = 0.002;
/// Smaller faces have too few texels to be evidence.
const LEAST_SIZE: usize = 4;
/// Prices, as shares of the stated reading's error. They prefer two turned poles to four moved sides,
/// and otherwise poles that are not turned.
const MOVE_PRICE: f32 = 0.004;
const TURN_PRICE: f32 = 0.006;
/// Where a pole was stated as a side, the stated places mean little, so unturned poles decide which side is the front.
const STRAY_TURN_PRICE: f32 = 0.02;

/// Rearranges the cube if another usual reading joins far better, and says how.
pub fn mend(cube: &mut Cube, layout: Layout) -> Option<String> {
    let placed = far_better(cube, layout)?;
    let mut sources = cube
        .0
        .each_mut()
        .map(|face| std::mem::replace(face, Image::new(0, 0)));
    for (face, placement) in cube.0.iter_mut().zip(placed) {
        std::mem::swap(face, &mut sources[placement.from]);
        if placement.turns != 0 {
            *face = face.oriented(false, placement.turns);
        }
    }
    Some(describe(&placed))
}

fn far_better(cube: &Cube, layout: Layout) -> Option<Arrangement> {
    if cube.size() < LEAST_SIZE {
        return None;
    }
    let mut edges = edges::edges(cube);
    let stated = edges::unchanged();
    let error = total_error(&edges, &stated);
    let price = |face: usize, placement: Placement| {
        let is_foot_of_cross = layout == Layout::Vcross && placement.from == CubeFace::Nz as usize;
        let may_turn = is_pole(face) || (is_foot_of_cross && placement.turns == 2);
        let is_turned = placement.turns != 0;
        let is_stray = is_pole(face) && !is_pole(placement.from);
        let turn_price = if is_stray {
            STRAY_TURN_PRICE
        } else {
            TURN_PRICE
        };
        let share =
            MOVE_PRICE * f32::from(placement.from != face) + turn_price * f32::from(is_turned);
        (!placement.flip && (may_turn || !is_turned)).then_some(share * error)
    };
    let search = Search {
        edges: &edges,
        price: &price,
        bound: error,
    };
    let placed = search.best()?;
    let is_far_better = |edges: &[Edge]| {
        let before = total_error(edges, &stated);
        before > NEGLIGIBLE && total_error(edges, &placed) < FAR_BETTER * before
    };
    if is_far_better(&edges) {
        return Some(placed);
    }
    // A floor is often a plain colour that meets nothing, which must not hide what the other edges say.
    let floor = CubeFace::Ny as usize;
    edges.retain(|edge| !edge.faces.contains(&floor));
    let has_plain_floor = is_plain(cube.0[placed[floor].from].pixels.iter().copied());
    ((placed[floor].from == floor || has_plain_floor) && is_far_better(&edges)).then_some(placed)
}

fn describe(placed: &Arrangement) -> String {
    let label = |face: usize| CubeFace::ALL[face].label();
    let mut changes = Vec::new();
    for (face, &Placement { from, turns, .. }) in placed.iter().enumerate() {
        if placed[from].from != face {
            changes.push(format!("{} as {}", label(from), label(face)));
        } else if face < from {
            changes.push(format!("{} and {} swapped", label(face), label(from)));
        }
        if turns != 0 {
            changes.push(format!("{} turned by {}°", label(face), 90 * turns));
        }
    }
    changes.join(", ")
}

/// Whether the pixels are one colour, but for a JPEG's noise.
fn is_plain(mut pixels: impl Iterator<Item = glam::Vec4>) -> bool {
    const NOISE: f32 = 0.01;
    let first = pixels.next().unwrap_or_default();
    pixels.all(|pixel| pixel.abs_diff_eq(first, NOISE))
}

/// Some horizontal crosses have their top and bottom in another column than the second. Rolls them there, and
/// says whether it did.
pub fn center_cross(sheet: &mut Image) -> bool {
    let size = sheet.width / 4;
    // Compression smears the rim of an empty cell.
    let inside = size / 8..size - size / 8;
    let has_poles = |column: &usize| {
        let rows = inside.clone().chain(inside.clone().map(|y| 2 * size + y));
        let cells = rows.flat_map(|y| inside.clone().map(move |x| (column * size + x, y)));
        !is_plain(cells.map(|(x, y)| sheet.at(x, y)))
    };
    let columns: Vec<_> = (0..4).filter(has_poles).collect();
    let [column @ (0 | 2 | 3)] = columns[..] else {
        return false;
    };
    sheet.roll_right((4 + 1 - column) % 4 * size);
    true
}

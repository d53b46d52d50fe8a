//! The seam check: how well the 12 shared edges meet, and whether another order of the faces would be clearly better.

use super::{
    Cube,
    edges::{self, Arrangement, Edge, Placement, Search, is_pole, total_error},
};
use crate::preset::{CubeFace, FaceEdit};

/// Below this mean difference, in encoded values, no seam can be seen.
pub const INVISIBLE: f32 = 0.012;
/// Another order is offered when it cuts the error to this share.
const CLEARLY_BETTER: f32 = 0.6;
/// The price of the least change, as a share of the present error.
const CHANGE_PRICE: f32 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct SeamReport {
    /// The mean difference across all edges, from 0 to 1.
    pub error: f32,
    pub worst_edge: [CubeFace; 2],
    /// Edits to the cube that was checked, and the error they would leave.
    pub better: Option<([FaceEdit; 6], f32)>,
}

/// Moving a face up or down, or mirroring it, is less likely to be what went wrong.
fn changes(face: usize, placement: Placement) -> f32 {
    let moved = if is_pole(placement.from) != is_pole(face) {
        3.0
    } else {
        f32::from(placement.from != face)
    };
    moved + f32::from(placement.turns != 0) + 2.0 * f32::from(placement.flip)
}

fn as_edits(placed: &Arrangement) -> [FaceEdit; 6] {
    std::array::from_fn(|face| FaceEdit {
        face: CubeFace::ALL[face],
        from: CubeFace::ALL[placed[face].from],
        file: None,
        flip: placed[face].flip,
        turns: placed[face].turns,
    })
}

pub fn check(cube: &Cube) -> SeamReport {
    let edges = edges::edges(cube);
    let present = edges::unchanged();
    let error = total_error(&edges, &present);
    let by_error = |a: &&Edge, b: &&Edge| a.error(&present).total_cmp(&b.error(&present));
    let worst = edges.iter().max_by(by_error).expect("a cube has edges");
    let search = Search {
        edges: &edges,
        price: &|face, placement| Some(changes(face, placement) * CHANGE_PRICE * error),
        bound: error * CLEARLY_BETTER,
    };
    let better = (error > INVISIBLE / 4.0).then(|| search.best()).flatten();
    SeamReport {
        error,
        worst_edge: worst.faces.map(|face| CubeFace::ALL[face]),
        better: better.map(|placed| (as_edits(&placed), total_error(&edges, &placed))),
    }
}

/// The single edit that does `first` and then flips and turns as `then` does.
pub fn compose(first: &FaceEdit, then: &FaceEdit) -> FaceEdit {
    let turns = if then.flip {
        4 - first.turns
    } else {
        first.turns
    } + then.turns;
    FaceEdit {
        face: then.face,
        flip: first.flip != then.flip,
        turns: turns % 4,
        ..first.clone()
    }
}

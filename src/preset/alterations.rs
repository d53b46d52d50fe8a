//! What is done to a piece's model: engraving, other cuts for its stones, and making a pair of it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    CutShape, FilePath,
    table::{Node, Param, choice, meta, section},
};

section! {
    Engraving {
        text: String = "Always".into(), meta("Text", "One line.");
        font: Font = Font::Sans, meta("Font", "`Sans`, `Mono`, or `File(\"path\")` for a TrueType or OpenType font.");
        image: Option<FilePath> = None, meta("Image", "`Some(\"path\")` cuts the dark parts of a picture or an SVG, in place of the text.");
        place: EngravingPlace = EngravingPlace::Inside, meta("Place", "Inside or outside a ring's band, or on a flat face.");
        number: u32 = 1, meta("Which one", "The ring or the flat face, counted from the largest.").bounded(1.0, 8.0, "no.");
        around_deg: f32 = 0.0, meta("Round the band", "0 is the bottom of the band on the inside, and its right side on the outside.").angle();
        height_mm: f32 = 0.0, meta("Height", "0 fits it to the band or the face.").slider(0.0, 10.0, "mm").within(0.0, 1000.0);
        depth_mm: f32 = 0.06, meta("Depth", "How deep it is cut.").slider(0.0, 0.3, "mm").within(0.0, 5.0);
        darkness: f32 = 0.6, meta("Darkness", "The floor of the cut is matt, and this much blackened.").share();
        shift_mm: Vec2 = Vec2::ZERO, meta("Shift", "Moves it to its right, and up.").slider(-10.0, 10.0, "mm").within(-1000.0, 1000.0);
        turn_deg: f32 = 0.0, meta("Turn", "Turns it anticlockwise.").angle();
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Font {
    Sans,
    Mono,
    File(FilePath),
}

impl Param for Font {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::File(path) => path.node(),
            Self::Sans | Self::Mono => Node::Group(Vec::new()),
        }
    }
}

choice! {
    EngravingPlace {
        Inside = "Inside the band",
        Outside = "Outside the band",
        Face = "On a flat face",
    }
}

section! {
    Recut {
        parts: Vec<String> = Vec::new(), meta("Parts", "The names of the stones.");
        shape: CutShape = CutShape::Round, meta("Cut", "Their new cut. Each keeps its place and its size.");
    }
}

choice! {
    Pair {
        Single = "One piece",
        Same = "Two alike",
        Mirrored = "Two, mirrored",
    }
}

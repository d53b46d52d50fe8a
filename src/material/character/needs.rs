//! What a character asks of its shader, so that a plain one pays for nothing that it does not use.

use super::{Figure, Shape, shape};
use crate::preset::{Character, Pattern};

#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// See [`Shape::is_elaborate`].
    pub is_elaborate: bool,
    pub slants: bool,
    pub props: bool,
    pub jelly: bool,
    pub patterns: bool,
    /// Whether any clip squashes a shape, so that playing one compiles no new shader.
    pub squashes: bool,
}

impl Needs {
    pub fn of(character: &Character, figure: &Figure) -> Self {
        let any = |is_so: fn(&Shape) -> bool| figure.shapes.iter().any(is_so);
        Self {
            is_elaborate: any(Shape::is_elaborate),
            slants: any(Shape::has_slanted_sides),
            props: any(|shape| shape.group != 0),
            jelly: character.has_jelly(),
            patterns: any(|shape| shape.pattern != Pattern::Plain),
            squashes: character.shape_poses().any(|pose| pose.stretch != 1.0),
        }
    }

    pub fn switches(self) -> Vec<&'static str> {
        let switches = [
            (self.slants, "USES_SLANTS"),
            (self.props || self.jelly, "USES_LAYERS"),
            (self.jelly, "USES_JELLY"),
            (self.patterns, "USES_MARKINGS"),
            (self.squashes, "USES_SQUASH"),
        ];
        switches
            .into_iter()
            .filter(|(is_on, _)| *is_on)
            .map(|(_, name)| name)
            .collect()
    }

    pub fn rows_a_shape(self) -> usize {
        if self.props || self.jelly || self.patterns {
            shape::ROWS
        } else {
            shape::PLAIN_ROWS
        }
    }
}

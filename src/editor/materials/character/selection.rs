//! Which of a character's shapes is being worked on.

use crate::{material::character::Shape, preset::Preset};

/// A ball, or its mirror image.
#[derive(Clone, Copy, PartialEq)]
pub struct PickedShape {
    pub ball: usize,
    pub is_mirror: bool,
}

impl PickedShape {
    pub fn of(shape: &Shape) -> Self {
        Self {
            ball: shape.ball,
            is_mirror: shape.is_mirror,
        }
    }
}

#[derive(Default)]
pub struct ShapeSelection {
    pub shape: Option<PickedShape>,
    pub is_dragging: bool,
    /// Until the list has scrolled to it, and its name has the focus.
    pub is_new: bool,
    /// The last one that the timeline has scrolled to.
    pub shown_track: Option<PickedShape>,
}

impl ShapeSelection {
    pub fn select(&mut self, ball: usize) {
        self.shape = Some(PickedShape {
            ball,
            is_mirror: false,
        });
    }

    /// Either half of a mirrored pair counts.
    pub fn has(&self, ball: usize) -> bool {
        self.shape.is_some_and(|shape| shape.ball == ball)
    }

    /// The selected ball, if it still exists.
    pub fn ball(&self, preset: &Preset) -> Option<usize> {
        let ball = self.shape?.ball;
        (ball < preset.character()?.balls.len()).then_some(ball)
    }
}

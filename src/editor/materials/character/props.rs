//! Starting, copying and pasting props.

use glam::{Quat, Vec3};

use super::naming::unique_name;
use crate::preset::{Ball, Character};

/// A prop on the clipboard. Its first shape still names the parent that it had.
#[derive(Clone)]
pub struct CopiedProp {
    balls: Vec<Ball>,
    /// Where it hung on that parent.
    anchor: Vec3,
}

/// The point of a shape that props are placed from: a limb's tip, or else its centre.
fn anchor_on(ball: &Ball) -> Vec3 {
    ball.center + ball.tip_offset()
}

impl CopiedProp {
    /// `None` if the shape is in no prop.
    pub fn of(character: &Character, index: usize) -> Option<Self> {
        let prop = &character.balls[index].prop;
        let root = *character.prop_roots().get(prop.as_str())?;
        let parent = character.parents()[root].map(|parent| &character.balls[parent]);
        let balls = character
            .balls
            .iter()
            .filter(|ball| ball.prop == *prop)
            .cloned()
            .collect();
        Some(Self {
            balls,
            anchor: parent.map_or(Vec3::ZERO, anchor_on),
        })
    }

    pub fn title(&self) -> &str {
        &self.balls[0].prop
    }

    pub fn copies(&self) -> usize {
        self.balls.iter().map(Ball::copies).sum()
    }

    /// It hangs on the selected shape, or else on one with its old parent's name. Returns the index of its first shape.
    pub fn paste(&self, character: &mut Character, selected: Option<usize>) -> usize {
        let namesake = || {
            character
                .balls
                .iter()
                .position(|ball| ball.name == self.balls[0].parent)
        };
        let parent = selected
            .or_else(namesake)
            .map(|index| character.balls[index].clone());
        let prop = unique_name(self.title(), character.prop_names().iter());
        let first = character.balls.len();
        for ball in &self.balls {
            let name = unique_name(&ball.name, character.balls.iter().map(|ball| &ball.name));
            character.balls.push(Ball {
                name,
                prop: prop.clone(),
                ..ball.clone()
            });
        }
        let names: Vec<_> = character.balls[first..]
            .iter()
            .map(|ball| ball.name.clone())
            .collect();
        for ball in &mut character.balls[first..] {
            let within = self
                .balls
                .iter()
                .position(|other| other.name == ball.parent);
            ball.parent = within.map(|index| names[index].clone()).unwrap_or_default();
            ball.carry(
                self.anchor,
                Quat::IDENTITY,
                parent.as_ref().map_or(self.anchor, anchor_on),
            );
        }
        character.balls[first].parent = parent.map(|parent| parent.name).unwrap_or_default();
        first
    }
}

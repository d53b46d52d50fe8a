//! How a shape is moved from its place at rest.

use std::ops::Mul;

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

/// It scales, then turns, then shifts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    pub scale: f32,
    pub turn: Quat,
    pub shift: Vec3,
}

impl Similarity {
    pub const REST: Self = Self {
        scale: 1.0,
        turn: Quat::IDENTITY,
        shift: Vec3::ZERO,
    };

    pub fn about(pivot: Vec3, scale: f32, turn: Quat, offset: Vec3) -> Self {
        Self {
            scale,
            turn,
            shift: offset + (pivot - turn * pivot * scale),
        }
    }

    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.turn * point * self.scale + self.shift
    }

    /// It can always be inverted.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale.max(1e-3)),
            self.turn,
            self.shift,
        )
    }
}

impl Mul for Similarity {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self {
            scale: self.scale * first.scale,
            turn: self.turn * first.turn,
            shift: self.apply(first.shift),
        }
    }
}

/// Multiplies a ball's points to give those of its mirror image.
pub fn flip(is_mirror: bool) -> Vec3 {
    vec3(if is_mirror { -1.0 } else { 1.0 }, 1.0, 1.0)
}

/// Lengthens along a unit axis, and narrows across it so that the volume stays the same.
pub fn stretching(axis: Vec3, stretch: f32) -> Mat3 {
    let across = stretch.sqrt().recip();
    let along = Mat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z);
    Mat3::IDENTITY * across + along * (stretch - across)
}

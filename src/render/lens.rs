//! From pixels to rays, and back.

use glam::{Vec2, Vec3, vec2};

use crate::{
    cubemap::face_direction,
    preset::{Camera, Projection},
};

const PERSPECTIVE: u32 = 0;
const ORTHOGRAPHIC: u32 = 1;
const PANORAMIC: u32 = 2;
/// Parallel rays start this far behind the eye, so that zooming in never cuts the subject.
const ORTHOGRAPHIC_SETBACK: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, encase::ShaderType)]
pub struct Lens {
    pub eye: Vec3,
    projection: u32,
    pub right: Vec3,
    half_height: f32,
    pub up: Vec3,
    pub(super) aperture_radius: f32,
    pub forward: Vec3,
    focus_distance: f32,
}

impl Lens {
    pub fn of(camera: &Camera) -> Self {
        let [right, up, forward] = camera.basis();
        let lens = Self {
            eye: camera.eye,
            projection: PERSPECTIVE,
            right,
            half_height: camera.tan_half_fov(),
            up,
            aperture_radius: camera.aperture / 2.0,
            forward,
            focus_distance: camera.sharp_distance(),
        };
        match camera.projection {
            Projection::Perspective => lens,
            Projection::Orthographic => Self {
                eye: camera.eye - forward * ORTHOGRAPHIC_SETBACK,
                projection: ORTHOGRAPHIC,
                half_height: lens.half_height * camera.distance(),
                // The rays converge at the same angle from farther back.
                aperture_radius: lens.aperture_radius
                    * (1.0 + ORTHOGRAPHIC_SETBACK / lens.focus_distance),
                focus_distance: lens.focus_distance + ORTHOGRAPHIC_SETBACK,
                ..lens
            },
        }
    }

    /// How much the picture's height takes in at the scene's origin. A panorama has no such measure, and gives 0.
    pub(super) fn height_at_origin(&self) -> f32 {
        match self.projection {
            PERSPECTIVE => 2.0 * self.half_height * self.eye.length(),
            ORTHOGRAPHIC => 2.0 * self.half_height,
            _ => 0.0,
        }
    }

    /// The 90° view that fills one face of a cubemap.
    pub fn cube_face(eye: Vec3, face: usize) -> Self {
        let forward = face_direction(face, Vec2::ZERO);
        let right = face_direction(face, Vec2::X) - forward;
        let up = forward - face_direction(face, Vec2::Y);
        Self {
            eye,
            projection: PERSPECTIVE,
            right,
            half_height: 1.0,
            up,
            aperture_radius: 0.0,
            forward,
            focus_distance: 1.0,
        }
    }

    /// Straight down on a square of this half side about the origin, with +X to the right and +Z at the bottom.
    pub fn from_above(half_side: f32) -> Self {
        Self {
            eye: Vec3::Y * ORTHOGRAPHIC_SETBACK,
            projection: ORTHOGRAPHIC,
            right: Vec3::X,
            half_height: half_side,
            up: Vec3::NEG_Z,
            aperture_radius: 0.0,
            forward: Vec3::NEG_Y,
            focus_distance: 1.0,
        }
    }

    pub fn pinhole(self) -> Self {
        Self {
            aperture_radius: 0.0,
            ..self
        }
    }

    pub fn panorama(eye: Vec3) -> Self {
        Self {
            projection: PANORAMIC,
            ..Self::cube_face(eye, 4)
        }
    }

    /// The same view with `factor` times as much in it each way.
    pub fn widened(self, factor: f32) -> Self {
        Self {
            half_height: self.half_height * factor,
            ..self
        }
    }

    /// The origin and direction at a place measured from the picture's centre, in half heights, with y down.
    pub fn ray(&self, place: Vec2) -> (Vec3, Vec3) {
        let offset = (place.x * self.right - place.y * self.up) * self.half_height;
        if self.projection == ORTHOGRAPHIC {
            (self.eye + offset, self.forward)
        } else {
            (self.eye, (self.forward + offset).normalize())
        }
    }

    /// The length that spans half the picture's height at a point's depth. It is negative behind the eye.
    pub fn half_height_at(&self, point: Vec3) -> f32 {
        self.half_height
            * if self.projection == ORTHOGRAPHIC {
                1.0
            } else {
                (point - self.eye).dot(self.forward)
            }
    }

    /// The inverse of [`Self::ray`], for points in front of the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let offset = point - self.eye;
        let scale = self.half_height_at(point);
        (scale > 1e-6).then(|| vec2(offset.dot(self.right), -offset.dot(self.up)) / scale)
    }
}

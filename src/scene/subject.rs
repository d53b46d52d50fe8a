//! A material, as loading and the stage see it.

use glam::{Quat, Vec2, Vec3};

use super::{BakeRequest, Part, Request, Scene};
use crate::{
    cubemap::spiral_direction,
    preset::{Preset, Slot},
};

pub trait Subject {
    /// What its own picture needs loaded. The background and the shadow are added to these.
    fn parts(&self) -> Vec<Part>;

    /// The recipe of its model, or of a part that is made from the model, if it has that part.
    fn model_request(&self, _part: Part) -> Option<Request> {
        None
    }

    /// The edge of a face of its [`Part::Probe`], if it has that part.
    fn probe_side(&self, _environment: &Slot) -> Option<u32> {
        None
    }

    /// The view from inside it, if it has one, which a `Baked` slot holds.
    fn interior(&self, _preset: &Preset) -> Option<BakeRequest> {
        None
    }

    fn world_from_interior(&self, _scene: &Scene) -> Quat {
        Quat::IDENTITY
    }

    /// Whether a point in world space lies in that interior.
    fn contains(&self, _scene: &Scene, _point: Vec3) -> bool {
        false
    }

    /// The strongest light that it makes itself, which falls on a lit ground.
    fn emission(&self) -> f32 {
        0.0
    }

    /// What the user should know of how its files were read.
    fn remarks(&self, _scene: &Scene) -> Vec<String> {
        Vec::new()
    }

    /// The centre and radius of a sphere round it.
    fn bounds(&self, scene: &Scene) -> (Vec3, f32);

    /// Points in world space that it just fits between, from any side.
    fn outline(&self, scene: &Scene) -> Vec<Vec3> {
        let (center, radius) = self.bounds(scene);
        outline_of(|direction| center + radius * direction)
    }

    fn stance(&self, scene: &Scene) -> Stance;

    /// Where a ray first meets it.
    fn surface_along(&self, scene: &Scene, origin: Vec3, direction: Vec3) -> Option<Surface>;
}

/// For [`Subject::outline`], from the point that lies farthest in each direction.
pub fn outline_of(farthest: impl Fn(Vec3) -> Vec3) -> Vec<Vec3> {
    const DIRECTIONS: usize = 600;
    (0..DIRECTIONS)
        .map(|index| farthest(spiral_direction(index, DIRECTIONS)))
        .collect()
}

/// A place on a subject, in world space.
pub struct Surface {
    pub point: Vec3,
    pub normal: Vec3,
}

/// How a subject stands at one moment.
pub struct Stance {
    /// The height of its lowest point at rest, and now.
    pub rest_y: f32,
    pub lowest_y: f32,
    /// Its shadow, were it on the ground.
    pub shadow_center: Vec2,
    pub shadow_radius: f32,
}

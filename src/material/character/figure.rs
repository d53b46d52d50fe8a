//! A character in one pose, as shapes: where they are, and how far they reach.

use glam::{Affine3A, Vec3, Vec4};

use super::{
    face_map,
    shape::Shape,
    skeleton::{Pose, Skeleton},
};
use crate::preset::{Character, ImageRole, Preset, ShapeRole, Transform};

/// Culling moves the surface by at most this much.
const CULL_ERROR: f32 = 3e-4;

/// Rays that look for the skin start this far out, beyond any shape.
pub const OUTSIDE: f32 = 20.0;

#[derive(Clone)]
pub struct Figure {
    /// In the order add, carve, paint, and within those by group.
    pub shapes: Vec<Shape>,
    pub world_from_model: Affine3A,
    /// From the space that the face is laid out in.
    pub model_from_face: Affine3A,
    /// The left eye's, right eye's and mouth's cells.
    pub picks: [u32; 3],
    /// Those that its shapes are in.
    pub groups: Vec<usize>,
    pub(super) blend: f32,
    pub(super) color_sharpness: f32,
    outline_width: f32,
    occlusion_reach: f32,
}

/// How far a shape makes a difference.
#[derive(Clone, Copy)]
pub struct Reach {
    /// A sphere outside which a shape makes no surface, outline or paint.
    pub bounds: Vec4,
    /// How far outside that it still bends the surface by more than [`CULL_ERROR`], or shades it.
    pub margin: f32,
}

impl Reach {
    fn round(shape: &Shape, padding: f32, margin: f32) -> Self {
        let bounds = shape.bounds() + Vec4::W * (padding + 1e-3);
        Self { bounds, margin }
    }
}

impl Figure {
    pub fn new(preset: &Preset, character: &Character, time_s: f32) -> Self {
        let skeleton = Skeleton::of(character);
        let pose = skeleton.pose(character.active_clip(), time_s);
        let mut figure = Self::posed(character, &skeleton, &pose);
        if character.active_clip().is_some()
            && let Some(carrier) = Self::face_carrier(character)
        {
            let stretched = skeleton.joints[carrier].stretched(pose.stretches[carrier]);
            figure.model_from_face =
                pose.whole[carrier].matrix() * stretched * figure.model_from_face;
        }
        figure.world_from_model = Affine3A::from_quat(preset.turn_at(time_s))
            * character.body.matrix()
            * figure.world_from_model;
        figure
    }

    pub fn at_rest(character: &Character) -> Self {
        let skeleton = Skeleton::of(character);
        Self::posed(character, &skeleton, &skeleton.pose(None, 0.0))
    }

    /// The joint that the face follows, if it does.
    pub fn face_carrier(character: &Character) -> Option<usize> {
        character
            .face
            .follows
            .then(|| Self::under_face(character))
            .flatten()
            .map(|shape| shape.joint)
    }

    /// The shape which most of the skin between the eyes belongs to.
    pub fn under_face(character: &Character) -> Option<Shape> {
        let body = Self::at_rest(character).group(0);
        let between_eyes = face_map::feature(character, ImageRole::Eyes).0.with_x(0.0);
        let point = body.cast(
            between_eyes.extend(OUTSIDE) + character.face.position,
            Vec3::NEG_Z,
        )?;
        let shapes = body.added().iter();
        shapes
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .cloned()
    }

    /// The body, or one prop.
    pub fn group(&self, group: usize) -> Self {
        self.only(|shape| shape.group == group)
    }

    pub fn only(&self, is_kept: impl Fn(&Shape) -> bool) -> Self {
        let mut part = self.clone();
        part.shapes.retain(is_kept);
        part.groups = groups_of(&part.shapes);
        part
    }

    /// With only the pose's own transform, and the face at rest.
    pub fn posed(character: &Character, skeleton: &Skeleton, pose: &Pose) -> Self {
        let mut shapes = skeleton.shapes(character, pose);
        // Each shape joins those before it with its own sharpness. So the soft come after the standard, and the tight last.
        let turn = |shape: &Shape| match shape.blend {
            _ if shape.role == ShapeRole::Paint => 0.0,
            soft @ ..=1.0 => -soft,
            tight => tight,
        };
        shapes.sort_by(|a, b| {
            (a.role as usize, a.group)
                .cmp(&(b.role as usize, b.group))
                .then(turn(a).total_cmp(&turn(b)))
        });
        Self {
            groups: groups_of(&shapes),
            shapes,
            world_from_model: pose.key.body.matrix(),
            model_from_face: Affine3A::from_translation(character.face.position),
            picks: character.picks_in(&pose.key),
            blend: character.blend,
            color_sharpness: character.color_sharpness,
            outline_width: if character.outline.enabled {
                character.outline.width
            } else {
                0.0
            },
            occlusion_reach: if character.occlusion.enabled {
                character.occlusion.reach
            } else {
                0.0
            },
        }
    }

    /// The height of the lowest point at rest. Moving the character leaves the ground where it is.
    pub fn resting_y(character: &Character) -> f32 {
        let world_from_model = Transform {
            position: Vec3::ZERO,
            ..character.body.clone()
        }
        .matrix();
        Self {
            world_from_model,
            ..Self::at_rest(character)
        }
        .world_box()
        .0
        .y
    }

    /// The index at which the shapes that add, carve and paint end.
    pub fn ends(&self) -> [usize; 3] {
        [0, 1, 2].map(|role| {
            self.shapes
                .partition_point(|shape| shape.role as usize <= role)
        })
    }

    pub fn added(&self) -> &[Shape] {
        &self.shapes[..self.ends()[0]]
    }

    fn softest_blend(&self) -> f32 {
        self.blend
            * self.shapes[..self.ends()[1]]
                .iter()
                .map(|shape| shape.blend)
                .fold(1.0, f32::min)
    }

    /// How far blending can swell the surface past the shapes.
    pub fn swell(&self) -> f32 {
        (self.added().len().max(1) as f32).ln() / self.softest_blend()
    }

    /// In the shapes' order.
    pub fn reaches(&self) -> Vec<Reach> {
        let joined = &self.shapes[..self.ends()[1]];
        let reach_of = |(index, shape): (usize, &Shape)| {
            if shape.role == ShapeRole::Paint {
                return Reach::round(shape, 2.0 * shape.softness, 0.0);
            }
            let group = || {
                joined
                    .iter()
                    .enumerate()
                    .filter(|(_, other)| other.group == shape.group)
            };
            // A shape takes part in its own join and in all later ones. The first of a group has none of its own.
            let joins = group().skip(1).filter(|(later, _)| *later >= index);
            let softest = joins.map(|(_, other)| other.blend).reduce(f32::min);
            let blend = self.blend * softest.unwrap_or(shape.blend).min(self.color_sharpness);
            let adders = group()
                .filter(|(_, other)| other.role == ShapeRole::Add)
                .count()
                .max(1) as f32;
            let padding = adders.ln() / blend + 1.5 * self.outline_width;
            let crowding = (group().count() as f32 / adders).max(1.0);
            let margin = (crowding / (blend * CULL_ERROR).min(0.005)).ln() / blend;
            Reach::round(shape, padding, margin + 2.0 * self.occlusion_reach)
        };
        self.shapes.iter().enumerate().map(reach_of).collect()
    }

    /// In model space, a sphere that holds everything that is drawn.
    pub fn march_bounds(&self) -> Vec4 {
        let (min, max) = self.bounding_box(&Affine3A::IDENTITY);
        let center = min.midpoint(max);
        let spheres = self
            .reaches()
            .into_iter()
            .take(self.added().len())
            .map(|reach| reach.bounds);
        center.extend(
            spheres
                .map(|sphere| sphere.truncate().distance(center) + sphere.w)
                .fold(0.0, f32::max),
        )
    }

    /// The box round the shapes after `transform`, without the swell.
    pub fn bounding_box(&self, transform: &Affine3A) -> (Vec3, Vec3) {
        let reach = |direction: Vec3| {
            self.added()
                .iter()
                .map(|shape| shape.farthest(direction).dot(direction))
                .reduce(f32::max)
                .unwrap_or(0.0)
        };
        let side = |sign: f32| {
            Vec3::from(
                [0, 1, 2].map(|axis| sign * reach(Vec3::from(transform.matrix3.row(axis)) * sign)),
            )
        };
        (
            side(-1.0) + Vec3::from(transform.translation),
            side(1.0) + Vec3::from(transform.translation),
        )
    }

    pub fn world_box(&self) -> (Vec3, Vec3) {
        self.bounding_box(&self.world_from_model)
    }

    /// The centre and radius of a sphere that just holds the character.
    pub fn world_bounds(&self) -> (Vec3, f32) {
        let (min, max) = self.world_box();
        let center = min.midpoint(max);
        let reach = |direction: Vec3| {
            let in_model = self
                .world_from_model
                .matrix3
                .transpose()
                .mul_vec3(direction);
            let furthest = self
                .added()
                .iter()
                .map(|shape| shape.farthest(in_model).dot(in_model))
                .fold(f32::MIN, f32::max);
            furthest + (Vec3::from(self.world_from_model.translation) - center).dot(direction)
        };
        let radius = (0..200)
            .map(|index| reach(crate::cubemap::spiral_direction(index, 200)))
            .fold(0.01, f32::max);
        (
            center,
            radius * 1.02 + 0.3 * self.swell() + self.outline_width,
        )
    }

    /// Its outermost points, in world space.
    pub fn outline(&self) -> Vec<Vec3> {
        crate::scene::outline_of(|direction| {
            let points = self.added().iter().map(|shape| shape.farthest(direction));
            let farthest = points
                .max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
                .unwrap_or_default();
            // Melting swells the skin past the shapes, so the point may lie inside it.
            let swell = -self.distance(farthest).min(0.0) + self.outline_width;
            self.world_from_model
                .transform_point3(farthest + swell * direction)
        })
    }

    fn largest(&self) -> Option<&Shape> {
        // A large prop is not the character's heart.
        let body = self
            .added()
            .iter()
            .filter(|shape| shape.group == self.groups[0]);
        body.max_by(|a, b| {
            a.bulk()
                .element_product()
                .total_cmp(&b.bulk().element_product())
        })
    }

    /// The middle of the largest shape, in model space.
    pub fn heart(&self) -> Vec3 {
        self.largest()
            .map_or(Vec3::ZERO, |shape| shape.bounds().truncate())
    }

    /// The level radius of the largest shape, in world space.
    pub fn girth(&self) -> f32 {
        let stretch = self
            .world_from_model
            .matrix3
            .x_axis
            .length()
            .max(self.world_from_model.matrix3.z_axis.length());
        self.largest()
            .map_or(0.0, |shape| shape.bulk().x.max(shape.bulk().z) * stretch)
    }
}

fn groups_of(shapes: &[Shape]) -> Vec<usize> {
    let added = shapes.iter().filter(|shape| shape.role == ShapeRole::Add);
    let mut groups: Vec<_> = added.map(|shape| shape.group).collect();
    groups.dedup();
    groups
}

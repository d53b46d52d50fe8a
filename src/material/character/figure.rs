//! A character in one pose, as shapes. The distance and colour here follow `shaders/character/portable/body.wgsl`,
//! for picking and for meshes.

use glam::{Affine3A, Vec3, Vec4};

use super::{
    face_map,
    shape::Shape,
    skeleton::{Pose, Similarity, Skeleton},
};
use crate::{
    cubemap::generate::smoothstep,
    preset::{Character, ImageRole, Preset, ShapeRole, Transform},
};

/// Culling moves the surface by at most this much.
const CULL_ERROR: f32 = 3e-4;

/// Rays that look for the skin start this far out, beyond any shape.
pub const OUTSIDE: f32 = 20.0;

pub struct Figure {
    /// In the order add, carve, paint.
    pub shapes: Vec<Shape>,
    pub world_from_model: Affine3A,
    /// Where the face has gone from its place at rest.
    pub face_motion: Similarity,
    /// The left eye's, right eye's and mouth's cells.
    pub picks: [u32; 3],
    blend: f32,
    color_sharpness: f32,
    outline_width: f32,
    occlusion_reach: f32,
}

impl Figure {
    pub fn new(preset: &Preset, character: &Character, time_s: f32) -> Self {
        let skeleton = Skeleton::of(character);
        let pose = skeleton.pose(character.active_clip(), time_s);
        let mut figure = Self::posed(character, &skeleton, &pose);
        if character.active_clip().is_some()
            && let Some(carrier) = Self::face_carrier(character)
        {
            figure.face_motion = pose.whole[carrier];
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

    /// The joint that the face follows, if it does: that of the shape which most of the skin between the eyes belongs to.
    pub fn face_carrier(character: &Character) -> Option<usize> {
        if !character.face.follows {
            return None;
        }
        let rest = Self::at_rest(character);
        let between_eyes = face_map::feature(character, ImageRole::Eyes).0.with_x(0.0);
        let point = rest.cast(between_eyes.extend(OUTSIDE), Vec3::NEG_Z)?;
        let nearest = rest
            .added()
            .iter()
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        Some(nearest?.joint)
    }

    /// With only the pose's own transform, and the face at rest.
    pub fn posed(character: &Character, skeleton: &Skeleton, pose: &Pose) -> Self {
        let mut shapes = Vec::new();
        for (index, joint) in skeleton.joints.iter().enumerate() {
            let ball = &character.balls[joint.ball];
            shapes.extend((!ball.hidden).then(|| {
                Shape::new(
                    ball,
                    [joint.ball, index],
                    joint.is_mirror,
                    pose.whole[index],
                )
            }));
        }
        // Each shape joins those before it with its own sharpness. So the soft come after the standard, and the tight last.
        let turn = |shape: &Shape| match shape.blend {
            _ if shape.role == ShapeRole::Paint => 0.0,
            soft @ ..=1.0 => -soft,
            tight => tight,
        };
        shapes.sort_by(|a, b| {
            (a.role as usize)
                .cmp(&(b.role as usize))
                .then(turn(a).total_cmp(&turn(b)))
        });
        Self {
            shapes,
            world_from_model: pose.key.body.matrix(),
            face_motion: Similarity::REST,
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

    pub fn is_elaborate(&self) -> bool {
        self.shapes.iter().any(Shape::is_elaborate)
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

    /// A sphere outside which the shape makes no surface, outline or paint.
    pub fn padded_bounds(&self, shape: &Shape) -> Vec4 {
        let padding = if shape.role == ShapeRole::Paint {
            2.0 * shape.softness
        } else {
            self.swell() + 1.5 * self.outline_width
        };
        shape.bounds() + Vec4::W * (padding + 1e-3)
    }

    /// How far outside its padded bounds a shape still bends the surface by more than [`CULL_ERROR`], or shades it.
    pub fn cull_margin(&self) -> f32 {
        let carvers = (self.ends()[1] as f32 / self.added().len().max(1) as f32).max(1.0);
        let blend = self.softest_blend();
        (carvers / (blend * CULL_ERROR).min(0.005)).ln() / blend + 2.0 * self.occlusion_reach
    }

    /// In model space, a sphere that holds everything that is drawn.
    pub fn march_bounds(&self) -> Vec4 {
        let (min, max) = self.bounding_box(&Affine3A::IDENTITY);
        let center = min.midpoint(max);
        let spheres = self.added().iter().map(|shape| self.padded_bounds(shape));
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
        self.added().iter().max_by(|a, b| {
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

    /// In model space, as are the three below.
    pub fn distance(&self, point: Vec3) -> f32 {
        /// Past this, one of two distances leaves no trace in the other.
        const APART: f32 = 12.0;
        let join = |body: f32, shape: &Shape| {
            let (gap, blend) = (shape.distance(point), self.blend * shape.blend);
            let fillet = |apart: f32| {
                if blend * apart.abs() > APART {
                    0.0
                } else {
                    (-blend * apart.abs()).exp().ln_1p() / blend
                }
            };
            match shape.role {
                ShapeRole::Add => body.min(gap) - fillet(body - gap),
                ShapeRole::Carve => body.max(-gap) + fillet(body + gap),
                ShapeRole::Paint => body,
            }
        };
        self.shapes
            .iter()
            .take_while(|shape| shape.role != ShapeRole::Paint)
            .fold(1e6, join)
    }

    pub fn normal(&self, point: Vec3) -> Vec3 {
        Vec3::from(
            Vec3::AXES.map(|axis| {
                self.distance(point + axis * 1e-3) - self.distance(point - axis * 1e-3)
            }),
        )
        .normalize_or(Vec3::Z)
    }

    pub fn color(&self, point: Vec3) -> Vec3 {
        self.blended(point, |shape| shape.color.extend(0.0))
            .truncate()
    }

    /// Any property of the shapes, blended as their colours are.
    pub fn blended(&self, point: Vec3, property: impl Fn(&Shape) -> Vec4) -> Vec4 {
        let (solid, paints) = self.shapes.split_at(self.ends()[1]);
        let sharpness = self.blend * self.color_sharpness;
        let (mut sum, mut weights, mut least) = (Vec4::ZERO, 0.0, 1e6_f32);
        for shape in solid {
            let gap = shape.distance(point).abs();
            let ratio = (-sharpness * (gap - least).abs()).exp();
            let (kept, weight) = if gap < least {
                (ratio, 1.0)
            } else {
                (1.0, ratio)
            };
            (sum, weights, least) = (
                sum * kept + property(shape) * weight,
                weights * kept + weight,
                least.min(gap),
            );
        }
        let paint = |under, paint: &Shape| {
            let softness = paint.softness + 1e-5;
            property(paint).lerp(
                under,
                smoothstep(-softness, softness, paint.distance(point)),
            )
        };
        paints.iter().fold(sum / weights.max(1e-20), paint)
    }

    /// Where a ray in world space meets the body, in model space.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let model_from_world = self.world_from_model.inverse();
        let mut point = model_from_world.transform_point3(origin);
        let direction = model_from_world.transform_vector3(direction).normalize();
        for _ in 0..300 {
            match self.distance(point) {
                gap if gap < 5e-4 => return Some(point),
                gap if gap > 1e4 => break,
                gap => point += direction * gap,
            }
        }
        None
    }

    /// The shape that shows at a point of the surface: the top paint, or else the nearest.
    pub fn shape_at(&self, point: Vec3) -> Option<&Shape> {
        let (solid, paints) = self.shapes.split_at(self.ends()[1]);
        let nearest = solid
            .iter()
            .min_by(|a, b| a.distance(point).abs().total_cmp(&b.distance(point).abs()));
        paints
            .iter()
            .rfind(|paint| paint.distance(point) < 0.0)
            .or(nearest)
    }
}

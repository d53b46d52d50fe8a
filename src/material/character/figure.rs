//! A character in one pose, as shapes. The distance and colour here follow `shaders/character/portable/body.wgsl`,
//! for picking and for meshes.

use glam::{Affine3A, Quat, Vec3, Vec4, vec3};

use crate::{
    cubemap::generate::smoothstep,
    preset::{
        Ball, Character, Key, MIRROR_SUFFIX, Preset, ShapeKind, ShapeRole, Transform,
        rotation_from_degrees,
    },
};

/// Culling moves the surface by at most this much.
const CULL_ERROR: f32 = 3e-4;

#[derive(Clone, Debug)]
pub struct Shape {
    /// Its ball's index in the preset.
    pub ball: usize,
    pub is_mirror: bool,
    pub role: ShapeRole,
    kind: ShapeKind,
    pub center: Vec3,
    pub radius: f32,
    radii: Vec3,
    /// A capsule's far end, from its centre.
    pub tip: Vec3,
    tip_radius: f32,
    turn: Quat,
    color: Vec3,
    softness: f32,
}

impl Shape {
    fn new(index: usize, ball: &Ball, is_mirror: bool, pose: &Key) -> Self {
        let pose = pose.ball(&pose_name(ball, is_mirror));
        let flip = vec3(if is_mirror { -1.0 } else { 1.0 }, 1.0, 1.0);
        let turn = rotation_from_degrees(ball.rotation_deg);
        let radius = ball.radius * pose.scale;
        Self {
            ball: index,
            is_mirror,
            role: ball.role,
            kind: ball.shape,
            center: ball.center * flip + pose.offset,
            radius,
            radii: if ball.shape == ShapeKind::Ellipsoid {
                (ball.stretch * radius).max(Vec3::splat(1e-4))
            } else {
                Vec3::splat(radius)
            },
            tip: if ball.shape == ShapeKind::Capsule {
                turn * ball.tip * pose.scale * flip
            } else {
                Vec3::ZERO
            },
            tip_radius: if ball.shape == ShapeKind::Capsule {
                radius * ball.taper
            } else {
                0.0
            },
            turn: Quat::from_xyzw(turn.x, turn.y * flip.x, turn.z * flip.x, turn.w),
            color: ball.color,
            softness: ball.softness,
        }
    }

    /// The four rows that shaders read.
    pub fn rows(&self) -> [Vec4; 4] {
        let form = match self.kind {
            ShapeKind::Sphere => self.radii.extend(-1.0),
            ShapeKind::Ellipsoid => self.radii.extend(-2.0),
            ShapeKind::Capsule => self.tip.extend(self.tip_radius),
        };
        [
            self.center.extend(self.radius),
            form,
            self.turn.inverse().into(),
            self.color.extend(self.softness),
        ]
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let offset = point - self.center;
        match self.kind {
            ShapeKind::Sphere => offset.length() - self.radius,
            ShapeKind::Ellipsoid => {
                let scaled = self.turn.inverse() * offset / self.radii;
                let size = scaled.length().max(1e-6);
                (size - 1.0) * size / (scaled / self.radii).length().max(1e-6)
            }
            ShapeKind::Capsule => {
                let span = self.tip.length().max(1e-6);
                let growth = self.tip_radius - self.radius;
                let along = offset.dot(self.tip) / span;
                let across = (offset - self.tip * (along / span)).length();
                let lean = growth / (span * span - growth * growth).max(1e-12).sqrt();
                let share = ((along + across * lean) / span).clamp(0.0, 1.0);
                (offset - self.tip * share).length() - self.radius - growth * share
            }
        }
    }

    /// The greatest dot product of `direction` with a point of the shape.
    fn reach(&self, direction: Vec3) -> f32 {
        let base = (self.turn.inverse() * direction * self.radii).length();
        self.center.dot(direction)
            + base.max(self.tip.dot(direction) + self.tip_radius * direction.length())
    }

    fn bounds(&self) -> Vec4 {
        (self.center + self.tip / 2.0)
            .extend(self.tip.length() / 2.0 + self.radii.max_element().max(self.tip_radius))
    }
}

/// What keys call a ball, or its mirror image.
pub fn pose_name(ball: &Ball, is_mirror: bool) -> String {
    format!(
        "{}{}",
        ball.name,
        if is_mirror { MIRROR_SUFFIX } else { "" }
    )
}

pub struct Figure {
    /// In the order add, carve, paint.
    pub shapes: Vec<Shape>,
    pub world_from_model: Affine3A,
    /// The left eye's, right eye's and mouth's cells.
    pub picks: [u32; 3],
    blend: f32,
    color_sharpness: f32,
    outline_width: f32,
    occlusion_reach: f32,
}

impl Figure {
    pub fn new(preset: &Preset, character: &Character, time_s: f32) -> Self {
        let mut figure = Self::posed(character, &character.pose_at(time_s));
        figure.world_from_model = Affine3A::from_quat(preset.turn_at(time_s))
            * character.body.matrix()
            * figure.world_from_model;
        figure
    }

    /// With only the pose's own transform.
    pub fn posed(character: &Character, pose: &Key) -> Self {
        let mut shapes = Vec::new();
        for (index, ball) in character
            .balls
            .iter()
            .enumerate()
            .filter(|(_, ball)| !ball.hidden)
        {
            shapes.push(Shape::new(index, ball, false, pose));
            shapes.extend(ball.mirror.then(|| Shape::new(index, ball, true, pose)));
        }
        shapes.sort_by_key(|shape| shape.role as usize);
        Self {
            shapes,
            world_from_model: pose.body.matrix(),
            picks: character.picks_in(pose),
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
            ..Self::posed(character, &Key::default())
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

    fn added(&self) -> &[Shape] {
        &self.shapes[..self.ends()[0]]
    }

    /// How far blending can swell the surface past the shapes.
    pub fn swell(&self) -> f32 {
        (self.added().len().max(1) as f32).ln() / self.blend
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
        (carvers / (self.blend * CULL_ERROR).min(0.005)).ln() / self.blend
            + 2.0 * self.occlusion_reach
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
                .map(|shape| shape.reach(direction))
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
                .map(|shape| shape.reach(in_model))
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

    fn largest(&self) -> Option<&Shape> {
        self.added().iter().max_by(|a, b| {
            a.radii
                .element_product()
                .total_cmp(&b.radii.element_product())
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
            .map_or(0.0, |shape| shape.radii.x.max(shape.radii.z) * stretch)
    }

    fn melted(&self, shapes: &[Shape], point: Vec3) -> f32 {
        let (least, sum) = shapes.iter().map(|shape| shape.distance(point)).fold(
            (1e6, 1.0),
            |(least, sum): (f32, f32), gap| {
                let ratio = (-self.blend * (gap - least).abs()).exp();
                if gap < least {
                    (gap, sum * ratio + 1.0)
                } else {
                    (least, sum + ratio)
                }
            },
        );
        least - sum.ln() / self.blend
    }

    /// In model space, as are the two below.
    pub fn distance(&self, point: Vec3) -> f32 {
        let [adds, carves, _] = self.ends();
        let added = self.melted(&self.shapes[..adds], point);
        let carved = -self.melted(&self.shapes[adds..carves], point);
        added.max(carved) + (-self.blend * (added - carved).abs()).exp().ln_1p() / self.blend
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
        let (solid, paints) = self.shapes.split_at(self.ends()[1]);
        let least = solid
            .iter()
            .map(|shape| shape.distance(point).abs())
            .fold(f32::MAX, f32::min);
        let weight = |shape: &Shape| {
            (self.blend * self.color_sharpness * (least - shape.distance(point).abs())).exp()
        };
        let sum: Vec4 = solid
            .iter()
            .map(|shape| shape.color.extend(1.0) * weight(shape))
            .sum();
        let paint = |under, paint: &Shape| {
            paint.color.lerp(
                under,
                smoothstep(
                    -paint.softness - 1e-5,
                    paint.softness + 1e-5,
                    paint.distance(point),
                ),
            )
        };
        paints.iter().fold(sum.truncate() / sum.w.max(1e-20), paint)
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

//! A figure's distance and colour at a point of model space, for picking and for meshes. They follow
//! `shaders/character/portable/body.wgsl` and `skin.wgsl`.

use glam::{Vec3, Vec4};

use super::{figure::Figure, shape::Shape};
use crate::{cubemap::generate::smoothstep, preset::ShapeRole};

impl Figure {
    pub fn distance(&self, point: Vec3) -> f32 {
        let gaps = self
            .groups
            .iter()
            .map(|group| self.distance_in(*group, point));
        gaps.fold(1e6, f32::min)
    }

    /// The shapes of the nearest group that add or carve, and those that paint.
    fn shapes_near(&self, point: Vec3) -> [impl DoubleEndedIterator<Item = &Shape>; 2] {
        let nearer = |a: &&usize, b: &&usize| {
            self.distance_in(**a, point)
                .total_cmp(&self.distance_in(**b, point))
        };
        let group = self.groups.iter().min_by(nearer).copied();
        let both: [&[Shape]; 2] = self.shapes.split_at(self.ends()[1]).into();
        both.map(|shapes| {
            shapes
                .iter()
                .filter(move |shape| Some(shape.group) == group)
        })
    }

    fn distance_in(&self, group: usize, point: Vec3) -> f32 {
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
            .filter(|shape| shape.group == group)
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

    /// With the shapes' bumps.
    pub fn skin_normal(&self, point: Vec3) -> Vec3 {
        let normal = self.normal(point);
        let tilt = self
            .blended(point, |shape| shape.tilt_at(point).extend(0.0))
            .truncate();
        (normal + tilt.reject_from_normalized(normal)).normalize_or(normal)
    }

    pub fn color(&self, point: Vec3) -> Vec3 {
        self.blended(point, |shape| shape.color_at(point).extend(0.0))
            .truncate()
    }

    /// Any property of the shapes, blended as their colours are.
    pub fn blended(&self, point: Vec3, property: impl Fn(&Shape) -> Vec4) -> Vec4 {
        let [solid, paints] = self.shapes_near(point);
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
        paints.fold(sum / weights.max(1e-20), paint)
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
        let [solid, mut paints] = self.shapes_near(point);
        let nearest =
            solid.min_by(|a, b| a.distance(point).abs().total_cmp(&b.distance(point).abs()));
        paints
            .rfind(|paint| paint.distance(point) < 0.0)
            .or(nearest)
    }
}

//! Painting lamps into a map.

use std::f32::consts::{FRAC_PI_2, PI};

use anyhow::Result;
use glam::{Mat3, Vec2, Vec3, vec2};
use rayon::prelude::*;

use super::{Map, face_direction, noise::smoothstep, panorama_direction, texel_center};
use crate::{
    job::Progress,
    preset::{Lamp, LampShape},
};

/// A lamp, ready to paint. Places on it are angles from its middle, so that it can fill half the sky.
struct Brush {
    lamp_from_map: Mat3,
    shape: LampShape,
    half_size: Vec2,
    /// Its edge fades from this far inside to this far outside.
    edge: f32,
    gradient: f32,
    /// The cosine of the angle within which it lies.
    cos_reach: f32,
    /// Of a flag, its opacity.
    radiance: Vec3,
}

impl Brush {
    fn new(lamp: &Lamp, texel_angle: f32) -> Self {
        let forward = lamp.direction.normalize_or(Vec3::Y);
        let level = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        let right = level.rotate_axis(forward, lamp.turn_deg.to_radians());
        let half_size = lamp.size_deg.map(f32::to_radians) / 2.0;
        let edge = (lamp.softness * half_size.min_element()).max(texel_angle);
        let mut brush = Self {
            lamp_from_map: Mat3::from_cols(right, forward.cross(right), forward).transpose(),
            shape: lamp.shape,
            half_size,
            edge,
            gradient: lamp.gradient,
            cos_reach: (half_size + edge).length().min(PI).cos(),
            radiance: Vec3::splat(lamp.strength.min(1.0)),
        };
        if lamp.shape != LampShape::Flag {
            brush.radiance = lamp.color * lamp.strength * PI / brush.projected_solid_angle();
        }
        brush
    }

    fn cover_at(&self, place: Vec2) -> f32 {
        let fade = |outside: f32| smoothstep(self.edge, -self.edge, outside);
        if self.shape == LampShape::Disc {
            let share_of_radius = (place / self.half_size).length().max(1e-9);
            let radius = (place.length() / share_of_radius).max(self.half_size.min_element());
            return fade(place.length() - radius);
        }
        let outside = place.abs() - self.half_size;
        fade(outside.x) * fade(outside.y)
    }

    /// From 1 at its top down to what its gradient leaves at its bottom.
    fn grade_at(&self, place: Vec2) -> f32 {
        1.0 - self.gradient * smoothstep(self.half_size.y, -self.half_size.y, place.y)
    }

    /// The irradiance on a card that faces the lamp, at a radiance of 1.
    fn projected_solid_angle(&self) -> f32 {
        const STEPS: usize = 48;
        let step = (self.half_size + self.edge) / STEPS as f32;
        let cell = |index: usize| {
            let place = (vec2((index % STEPS) as f32, (index / STEPS) as f32) + 0.5) * step;
            let angle = place.length().min(FRAC_PI_2);
            self.cover_at(place) * angle.cos() * angle.sin() / angle
        };
        // Its four quarters are alike, but for the gradient, which is half spent in its middle.
        4.0 * self.grade_at(Vec2::ZERO)
            * step.element_product()
            * (0..STEPS * STEPS).map(cell).sum::<f32>()
    }

    fn over(&self, behind: Vec3, direction: Vec3) -> Vec3 {
        let local = self.lamp_from_map * direction;
        if local.z <= self.cos_reach {
            return behind;
        }
        let sideways = local.truncate();
        let angle = sideways.length().atan2(local.z);
        let place = sideways.normalize_or_zero() * angle;
        let cover = self.cover_at(place) * self.grade_at(place);
        match self.shape {
            LampShape::Flag => behind * (1.0 - cover * self.radiance),
            LampShape::Box | LampShape::Disc => behind + cover * self.radiance,
        }
    }
}

/// Multiplies the map by `surroundings`, and paints the lamps over it in their order.
pub fn paint(map: &mut Map, lamps: &[Lamp], surroundings: f32, progress: &Progress) -> Result<()> {
    let is_panorama = matches!(map, Map::Panorama(_));
    let texel_angle = if is_panorama { FRAC_PI_2 } else { 2.0 } / map.face_size() as f32;
    let brushes: Vec<_> = lamps
        .iter()
        .map(|lamp| Brush::new(lamp, texel_angle))
        .collect();
    let count = map.images().len();
    for (face, image) in map.images_mut().iter_mut().enumerate() {
        let size = vec2(image.width as f32, image.height as f32);
        let width = image.width;
        let direction_of = |x: usize, y: usize| {
            if is_panorama {
                panorama_direction((vec2(x as f32, y as f32) + 0.5) / size)
            } else {
                face_direction(face, texel_center(x as isize, y as isize, width)).normalize()
            }
        };
        let rows = image.pixels.par_chunks_mut(width).enumerate();
        rows.try_for_each(|(y, row)| {
            for (x, texel) in row.iter_mut().enumerate() {
                let direction = direction_of(x, y);
                let behind = texel.truncate() * surroundings;
                let lit = brushes
                    .iter()
                    .fold(behind, |behind, brush| brush.over(behind, direction));
                *texel = lit.extend(texel.w);
            }
            progress.report(face as f32 / count as f32)
        })?;
    }
    Ok(())
}

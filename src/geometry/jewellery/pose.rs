//! How a piece stands.

use glam::{Mat3, Quat, Vec3};

use super::{JewelPart, Jewellery, Placement, form::bulk};
use crate::{
    cubemap::spiral_direction,
    geometry::{contact_shadow::contact_shadow, hull::Hull, pose::settled_on},
    picture::Image,
    preset::{JewelPose, Stand},
};

/// A direction within 10° of one of the file's axes is meant to be that axis.
const SNAP_COS: f32 = 0.985;
/// Two rings whose axes are within 25° stand up together.
const PARALLEL_COS: f32 = 0.9;
/// The hull that it rests on touches it in this many directions.
const HULL_POINTS: usize = 2000;

impl Jewellery {
    pub fn world_from_piece(&self, pose: &JewelPose) -> Quat {
        let stood = match pose.stand {
            Stand::AsModelled => Quat::IDENTITY,
            Stand::Upright => self.upright,
            Stand::Lying => *self.lying.get_or_init(|| self.laid_down()),
        };
        Quat::from_rotation_y(pose.turn_deg.to_radians())
            * Quat::from_rotation_x(pose.tilt_deg.to_radians())
            * stood
    }

    /// The [`contact_shadow`] of the parts that show.
    pub fn shadow(&self, pose: &JewelPose) -> Image {
        contact_shadow(
            self.shown().flat_map(|part| part.mesh.corners()),
            self.world_from_piece(pose),
        )
    }

    /// A ring has its setting above its hole, and the hole to the front. Anything else has its stones to the front.
    pub(super) fn stood_upright(&self) -> Quat {
        let stones = || {
            self.shown()
                .filter_map(|part| Some((part, part.placement?)))
        };
        let Some(&finger) = self.rings.first() else {
            let table = |(_, stone): (_, Placement)| {
                stone.piece_from_shape.transform_vector3(Vec3::Y) * stone.radius().powi(2)
            };
            // Beads on a string face every way, and then the file's own pose is kept.
            return resultant(stones().map(table), 0.8).map_or(Quat::IDENTITY, |facing| {
                Quat::from_rotation_arc(snapped(facing), Vec3::Z)
            });
        };
        // Rings that lie at different angles were arranged so on purpose, and no turn stands them all up.
        if self
            .rings
            .iter()
            .any(|other| other.axis.dot(finger.axis).abs() < PARALLEL_COS)
        {
            return Quat::IDENTITY;
        }
        let level = |direction: Vec3| direction.reject_from_normalized(finger.axis);
        let from_own_hole = |(part, stone): (&JewelPart, Placement)| {
            let offsets = self
                .rings
                .iter()
                .map(|ring| level(part.center - ring.center));
            let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()));
            nearest.unwrap_or_default().normalize_or_zero() * stone.radius().powi(3)
        };
        // A lone ring is centred on its box, so its head lies beyond that centre from its hole.
        let head = Some(level(-finger.center))
            .filter(|head| self.rings.len() == 1 && head.length() > 0.02);
        let up = resultant(stones().map(from_own_hole), 0.2)
            .or(head)
            .unwrap_or(level(Vec3::Y));
        let up = up.normalize_or(finger.axis.any_orthonormal_vector());
        let up = level(snapped(up)).normalize();
        Quat::from_mat3(&Mat3::from_cols(up.cross(finger.axis), up, finger.axis))
            .inverse()
            .normalize()
    }

    fn laid_down(&self) -> Quat {
        let outermost: Vec<_> = (0..HULL_POINTS)
            .map(|index| {
                self.bvh
                    .farthest_along(spiral_direction(index, HULL_POINTS))
            })
            .collect();
        let planes = Hull::of(&outermost).map_or_else(Vec::new, |hull| hull.planes());
        let bulks = self
            .shown()
            .filter(|part| part.body.is_closed)
            .map(|part| bulk(&part.mesh, part.center));
        let (volume, moment) = bulks.fold((1e-12, Vec3::ZERO), |sum, (volume, center)| {
            (sum.0 + volume, sum.1 + volume * center)
        });
        // A ring falls forward, which shows its stones. Anything else falls on its back, for the same reason.
        let fall = if self.rings.is_empty() { -1.0 } else { 1.0 };
        let fallen = Quat::from_rotation_x(fall * std::f32::consts::FRAC_PI_2) * self.upright;
        let down = settled_on(&planes, moment / volume, fallen.inverse() * Vec3::NEG_Y);
        Quat::from_rotation_arc(fallen * down, Vec3::NEG_Y) * fallen
    }
}

fn snapped(direction: Vec3) -> Vec3 {
    if direction.abs().max_element() > SNAP_COS {
        direction.round()
    } else {
        direction
    }
}

/// The direction of the vectors' sum, unless they cancel out to less than this share of their lengths.
fn resultant(vectors: impl Iterator<Item = Vec3>, least_share: f32) -> Option<Vec3> {
    let (sum, lengths) = vectors.fold((Vec3::ZERO, 0.0), |(sum, lengths), vector| {
        (sum + vector, lengths + vector.length())
    });
    (sum.length() > least_share * lengths).then(|| sum.normalize())
}

//! Where on a piece an engraving lies: round a band, or on a flat face.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::{Quat, Vec2, Vec3, vec2};

use crate::{
    geometry::jewellery::{Jewellery, finger::Finger, shells::area_vector},
    preset::{Engraving, EngravingPlace},
};

/// A point this near to a surface lies on it, in radii of the piece.
const ON_SURFACE: f32 = 0.004;

/// A sheet that is laid on the metal. Places on it are measured from its middle, to the right and up.
#[derive(Clone, Copy)]
pub struct Seat {
    pub middle: Vec3,
    /// These two are at its middle.
    outward: Vec3,
    up: Vec3,
    /// The radius that it is bent to. It is negative inside a band, and 0 where it is flat.
    bend: f32,
    /// The band's width, or 0 on a face.
    band_width: f32,
}

impl Seat {
    /// The error says why the piece has no such place.
    pub fn find(piece: &Jewellery, engraving: &Engraving) -> Result<Self, String> {
        let index = engraving.number as usize - 1;
        let (found, count, kind) = if engraving.place == EngravingPlace::Face {
            let faces = flat_faces(piece);
            (faces.get(index).copied(), faces.len(), "flat face")
        } else {
            let ring = piece.rings.get(index);
            (
                ring.and_then(|ring| on_band(piece, ring, engraving)),
                piece.rings.len(),
                "ring",
            )
        };
        found.ok_or_else(|| match count {
            0 => format!("it has no {kind}"),
            _ if index >= count => format!("it has no {kind} number {}", index + 1),
            _ => "the band has a gap there".into(),
        })
    }

    fn axis_point(&self) -> Vec3 {
        self.middle - self.bend * self.outward
    }

    pub fn outward_at(&self, point: Vec3) -> Vec3 {
        if self.bend == 0.0 {
            return self.outward;
        }
        (self.bend * (point - self.axis_point()).reject_from_normalized(self.up))
            .normalize_or(self.outward)
    }

    /// The directions in the piece of a step to the right, and of a step up.
    pub fn axes_at(&self, point: Vec3) -> [Vec3; 2] {
        [self.up.cross(self.outward_at(point)), self.up]
    }

    pub fn place_of(&self, point: Vec3) -> Vec2 {
        let right = self.up.cross(self.outward);
        let outward = self.outward_at(point);
        let along = if self.bend == 0.0 {
            (point - self.middle).dot(right)
        } else {
            self.bend * outward.dot(right).atan2(outward.dot(self.outward))
        };
        vec2(along, (point - self.middle).dot(self.up))
    }

    /// Whether a point is on the side that is engraved, and not on some wall behind it.
    pub fn is_exposed(&self, piece: &Jewellery, point: Vec3) -> bool {
        if self.bend == 0.0 {
            return (point - self.middle).dot(self.outward).abs() < ON_SURFACE;
        }
        let outward = self.outward_at(point);
        let from = point + 0.5 * self.bend.abs() * outward;
        first_metal(piece, from, -outward).is_none_or(|hit| (hit - point).dot(outward) < ON_SURFACE)
    }

    /// The most that a box of this size may be scaled by, so that its ends do not meet round the band.
    pub fn most_scale(&self, size: Vec2) -> f32 {
        if self.bend == 0.0 {
            f32::MAX
        } else {
            0.92 * TAU * self.bend.abs() / size.x
        }
    }

    /// What a box of this size is scaled by to sit well on the band or the face.
    pub fn fitting_scale(&self, piece: &Jewellery, size: Vec2) -> f32 {
        if self.bend != 0.0 {
            return 0.55 * self.band_width / size.y;
        }
        let [right, up] = self.axes_at(self.middle);
        let fits = |scale: &f32| {
            let mut rim = [-0.5, 0.0, 0.5]
                .into_iter()
                .flat_map(|x| [-0.5, 0.0, 0.5].map(|y| vec2(x, y) * size * *scale));
            rim.all(|place| self.is_on_face(piece, self.middle + place.x * right + place.y * up))
        };
        let mut scales = (0..80).map(|step| 2.0 * 0.94_f32.powi(step) / size.max_element());
        0.85 * scales.find(fits).unwrap_or(0.01 / size.max_element())
    }

    fn is_on_face(&self, piece: &Jewellery, point: Vec3) -> bool {
        let hit = first_metal(piece, point + 0.1 * self.outward, -self.outward);
        hit.is_some_and(|hit| hit.distance(point) < ON_SURFACE)
    }
}

fn first_metal(piece: &Jewellery, origin: Vec3, direction: Vec3) -> Option<Vec3> {
    let is_metal =
        |part: usize| piece.parts[part].placement.is_none() && !piece.parts[part].is_hidden;
    Some(piece.cast(origin, direction, is_metal)?.point)
}

fn on_band(piece: &Jewellery, ring: &Finger, engraving: &Engraving) -> Option<Seat> {
    const STEPS: i32 = 400;
    let is_inside = engraving.place == EngravingPlace::Inside;
    let upright = |direction: Vec3| piece.upright.inverse() * direction;
    // The letters' tops point away from someone who looks at the upright ring, and up when it lies down.
    let up = ring.axis * -ring.axis.dot(upright(Vec3::Z)).signum();
    let bottom = upright(Vec3::NEG_Y)
        .reject_from_normalized(up)
        .normalize_or(up.any_orthonormal_vector());
    let start = if is_inside { 0.0 } else { 90.0 };
    let radial = Quat::from_axis_angle(-up, (start + engraving.around_deg).to_radians()) * bottom;

    // The band is the longest stretch along the finger where metal lies just outside the hole.
    let on_axis = |step: i32| ring.center + up * step as f32 / STEPS as f32;
    let has_metal = |step: &i32| {
        first_metal(piece, on_axis(*step), radial)
            .is_some_and(|hit| hit.distance(on_axis(*step)) < 1.25 * ring.radius)
    };
    let steps: Vec<_> = (-STEPS..=STEPS).filter(has_metal).collect();
    let band = steps
        .chunk_by(|a, b| b - a == 1)
        .max_by_key(|run| run.len())?;
    let center = on_axis(band[band.len() / 2]);
    let outward = if is_inside { -radial } else { radial };
    let from = if is_inside {
        center
    } else {
        center + 1.6 * ring.radius * radial
    };
    let middle = first_metal(piece, from, -outward)?;
    Some(Seat {
        middle,
        outward,
        up,
        bend: (middle - center).dot(outward),
        band_width: band.len() as f32 / STEPS as f32,
    })
}

/// The largest comes first, and of two alike the one that faces the viewer. A face with a hole in its middle, such as
/// the side of a band, is left out.
fn flat_faces(piece: &Jewellery) -> Vec<Seat> {
    const PLANES_TRIED: usize = 24;
    const FLAT_COS: f32 = 0.999;
    const LEAST_AREA: f32 = 0.01;
    let metal = piece.shown().filter(|part| part.placement.is_none());
    let triangles: Vec<_> = metal
        .flat_map(|part| part.mesh.corners())
        .map(|corners| (area_vector(corners), corners.iter().sum::<Vec3>() / 3.0))
        .collect();
    let mut planes = BTreeMap::<[i32; 4], (Vec3, Vec3)>::new();
    for (area, middle) in &triangles {
        let normal = area.normalize_or_zero();
        let key = (20.0 * normal)
            .extend(normal.dot(*middle) / (4.0 * ON_SURFACE))
            .round()
            .as_ivec4();
        let sums = planes.entry(key.to_array()).or_default();
        *sums = (sums.0 + area, sums.1 + middle * area.length());
    }
    let mut planes: Vec<_> = planes.into_values().collect();
    planes.sort_by(|a, b| b.0.length().total_cmp(&a.0.length()));

    let upright = |direction: Vec3| piece.upright.inverse() * direction;
    let mut faces = Vec::<(f32, Seat)>::new();
    for (area, moment) in planes.into_iter().take(PLANES_TRIED) {
        let (normal, point) = (area.normalize_or_zero(), moment / area.length());
        let in_plane = triangles.iter().filter(|(area, middle)| {
            area.dot(normal) > FLAT_COS * area.length()
                && (middle - point).dot(normal).abs() < ON_SURFACE
        });
        let (area, moment) = in_plane.fold((0.0, Vec3::ZERO), |sums, (area, middle)| {
            (sums.0 + area.length(), sums.1 + middle * area.length())
        });
        let up = upright(if normal.dot(upright(Vec3::Y)).abs() < 0.9 {
            Vec3::Y
        } else {
            Vec3::NEG_Z
        });
        let seat = Seat {
            middle: moment / area,
            outward: normal,
            up: up.reject_from_normalized(normal).normalize_or(Vec3::Y),
            bend: 0.0,
            band_width: 0.0,
        };
        let is_known = |(_, other): &(f32, Seat)| {
            other.outward.dot(normal) > FLAT_COS && other.is_exposed(piece, seat.middle)
        };
        if area > LEAST_AREA && !faces.iter().any(is_known) && seat.is_on_face(piece, seat.middle) {
            faces.push((
                area * (1.0 + 0.05 * normal.dot(upright(Vec3::ONE.with_x(0.0)))),
                seat,
            ));
        }
    }
    faces.sort_by(|a, b| b.0.total_cmp(&a.0));
    faces.into_iter().map(|(_, seat)| seat).collect()
}

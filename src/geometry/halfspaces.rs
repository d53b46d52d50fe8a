//! The solid that a set of planes encloses.

use anyhow::{Result, ensure};
use glam::DVec3;

/// Each face is cut from a square that reaches this many times as far as the farthest plane.
const FAR: f64 = 1e3;
/// A point this close to a plane, against the solid's size, is on it.
const ON_PLANE: f64 = 1e-10;
const SAME_NORMAL: f64 = 1e-9;

/// The solid lies at `normal · x ≤ offset`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn at(point: DVec3, normal: DVec3) -> Self {
        let normal = normal.normalize();
        Self {
            normal,
            offset: normal.dot(point),
        }
    }

    /// Through three points, with the origin inside.
    pub fn through(a: DVec3, b: DVec3, c: DVec3) -> Self {
        let normal = (b - a).cross(c - a);
        Self::at(a, normal * normal.dot(a).signum())
    }

    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// What remains of a convex polygon inside the plane.
    pub fn clip(&self, polygon: Vec<DVec3>, tolerance: f64) -> Vec<DVec3> {
        if polygon
            .iter()
            .all(|corner| self.height(*corner) <= tolerance)
        {
            return polygon;
        }
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let start = self.height(from);
            let end = self.height(to);
            if start <= tolerance {
                kept.push(from);
            }
            if start.min(end) < -tolerance && start.max(end) > tolerance {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        kept
    }
}

/// The polygon of each plane that touches the solid, wound outward.
pub fn faces(planes: &[Plane]) -> Result<Vec<Vec<DVec3>>> {
    let size = planes
        .iter()
        .map(|plane| plane.offset.abs())
        .fold(0.0, f64::max);
    let far = size * FAR;
    let tolerance = size * ON_PLANE;
    let mut faces = Vec::new();
    for (index, plane) in planes.iter().enumerate() {
        let repeats = |other: &Plane| {
            other.normal.abs_diff_eq(plane.normal, SAME_NORMAL)
                && (other.offset - plane.offset).abs() <= tolerance
        };
        if planes[..index].iter().any(repeats) {
            continue;
        }
        let u = plane.normal.any_orthonormal_vector() * far;
        let v = plane.normal.cross(u);
        let square = [u, v, -u, -v]
            .map(|corner| corner + plane.normal * plane.offset)
            .to_vec();
        let others = planes.iter().filter(|other| !repeats(other));
        let face = others.fold(square, |face, other| other.clip(face, tolerance));
        ensure!(
            face.iter().all(|corner| corner.length() < far / 2.0),
            "the design does not close: its facets leave a side open; the file may be cut short"
        );
        if face.len() >= 3 {
            faces.push(face);
        }
    }
    ensure!(
        faces.len() >= 4,
        "the design does not close: its facets enclose nothing"
    );
    Ok(faces)
}

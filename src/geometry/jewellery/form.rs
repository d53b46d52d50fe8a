//! A solid measured as a stone is: from its table down.

use std::{collections::BTreeMap, sync::OnceLock};

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::{shells::area_vector, solids::Solid};
use crate::geometry::{hull::Hull, write::Mesh};

/// Triangles within 8° of each other are taken for one facet, since files round their corners and smooth their tables.
const FACET_COS: f32 = 0.99;
/// The table is sought among this many of the largest facets.
const TABLES_TRIED: usize = 48;
/// A flat side that covers more of the outline than this is the base of a cabochon, or the end of a post.
const LEAST_BASE: f32 = 0.85;

pub struct Form {
    /// From a space in which its centre of mass is the origin, its table faces +Y, and it reaches to 1.
    pub piece_from_form: Affine3A,
    /// In that space.
    pub points: Vec<Vec3>,
    pub volume: f32,
    /// The shares of its outline that the flat top and the flat bottom cover.
    top: f32,
    bottom: f32,
    fill: OnceLock<f32>,
}

impl Form {
    /// `None` for what encloses nothing.
    pub fn of(solid: &Solid) -> Option<Self> {
        let (volume, center) = bulk(&solid.mesh, solid.points[0]);
        let distances = solid.points.iter().map(|point| point.distance(center));
        let radius = distances.fold(0.0, f32::max);
        let volume = volume / radius.powi(3);
        if !(solid.body.is_closed && !solid.body.is_shared && volume > 1e-3) {
            return None;
        }
        let face = |corners: [Vec3; 3]| {
            (
                area_vector(corners),
                corners.iter().sum::<Vec3>() / 3.0 - center,
            )
        };
        let faces: Vec<_> = solid.mesh.corners().map(face).collect();

        let facet = |normal: Vec3| {
            let level = faces
                .iter()
                .filter(|(area, _)| area.dot(normal) > FACET_COS * area.length());
            level.fold((Vec3::ZERO, Vec3::ZERO), |sum, (area, middle)| {
                (sum.0 + area, sum.1 + middle * area.length())
            })
        };
        // A table is large, and lies squarely over the centre, which a pavilion facet of the same size does not.
        let score = |(area, middle): &(Vec3, Vec3)| {
            area.length() * area.angle_between(*middle).cos().max(0.0).powi(8)
        };
        let tried = commonest_normals(faces.iter().map(|(area, _)| *area)).map(facet);
        let mut up = tried
            .max_by(|a, b| score(a).total_cmp(&score(b)))?
            .0
            .try_normalize()?;
        let outline: f32 = faces.iter().map(|(area, _)| area.dot(up).max(0.0)).sum();
        let [mut top, mut bottom] = [up, -up].map(|normal| facet(normal).0.length() / outline);
        if top > LEAST_BASE {
            (up, top, bottom) = (-up, bottom, top);
        }

        let turn = Quat::from_rotation_arc(Vec3::Y, up);
        let in_form = |point: &Vec3| turn.inverse() * (point - center) / radius;
        Some(Self {
            piece_from_form: Affine3A::from_scale_rotation_translation(
                Vec3::splat(radius),
                turn,
                center,
            ),
            points: solid.points.iter().map(in_form).collect(),
            volume,
            top,
            bottom,
            fill: OnceLock::new(),
        })
    }

    /// The share of its convex hull that it fills.
    pub fn fill(&self) -> f32 {
        *self.fill.get_or_init(|| {
            Hull::of(&self.points).map_or(0.0, |hull| self.volume / hull.volume() as f32)
        })
    }

    /// How far it lies within its convex hull at most, as a heart does in its notch.
    pub fn deepest_dent(&self) -> f32 {
        const POINTS_TRIED: usize = 2000;
        let planes = Hull::of(&self.points).map_or_else(Vec::new, |hull| hull.planes());
        let depth = |point: &Vec3| {
            planes
                .iter()
                .map(|plane| plane.w - plane.truncate().dot(*point))
                .fold(1.0, f32::min)
        };
        self.points
            .iter()
            .step_by(self.points.len().div_ceil(POINTS_TRIED))
            .map(depth)
            .fold(0.0, f32::max)
    }

    /// Whether it has a table, a crown and a pavilion. A convex part without them, such as a bead or a claw, is not a stone.
    pub fn is_cut(&self) -> bool {
        let heights = || self.points.iter().map(|point| point.y);
        let depth = heights().fold(0.0, f32::max) - heights().fold(0.0, f32::min);
        let widths = self.points.iter().map(|point| 2.0 * point.xz().length());
        (0.08..LEAST_BASE).contains(&self.top)
            && self.bottom < 0.3 * self.top
            && (0.15..1.1).contains(&(depth / widths.fold(0.0, f32::max)))
            && self.fill() > 0.9
    }
}

/// Those that most area faces, however finely it is divided.
fn commonest_normals(areas: impl Iterator<Item = Vec3>) -> impl Iterator<Item = Vec3> {
    const BINS: f32 = 8.0;
    let mut bins = BTreeMap::<[i32; 3], Vec3>::new();
    for area in areas {
        *bins
            .entry(
                (BINS * area.normalize_or_zero())
                    .round()
                    .as_ivec3()
                    .to_array(),
            )
            .or_default() += area;
    }
    let mut sums: Vec<_> = bins.into_values().collect();
    sums.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    sums.into_iter()
        .take(TABLES_TRIED)
        .map(Vec3::normalize_or_zero)
}

/// The volume and the centre of mass. They are measured from a point nearby, so that a small solid keeps its digits.
pub fn bulk(mesh: &Mesh, near: Vec3) -> (f32, Vec3) {
    let mut volume = 0.0;
    let mut moment = glam::DVec3::ZERO;
    for corners in mesh.corners() {
        let [a, b, c] = corners.map(|corner| (corner - near).as_dvec3());
        let part = a.dot(b.cross(c)) / 6.0;
        volume += part;
        moment += part * (a + b + c) / 4.0;
    }
    (volume as f32, near + (moment / volume.max(1e-30)).as_vec3())
}

//! The convex hull of a set of points, and its flat facets.
//!
//! The `parry3d` crate has a hull too, but it brings 46 crates and a minute of processor time to a first build.

use glam::{DVec3, I64Vec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    facets::MOST_PLANES,
    halfspaces::{self, Plane},
};

/// Points are snapped to this many steps a unit, so that which side of a face they lie on is exact.
const STEPS: f64 = (1 << 24) as f64;
/// A point no farther than this outside the hull is left out, which bounds the work on a fine mesh.
const NEAR: f64 = 1e-4;
/// A triangle this close to a facet's plane is part of it. It covers the rounding of compressed files.
const FLAT: f64 = 1.5e-3;
/// Triangles are merged into facets only if the hull grows by less than this share of its volume.
const MOST_GROWTH: f64 = 0.01;

/// Triangles, wound outward.
pub struct Hull(Vec<[DVec3; 3]>);

impl Hull {
    /// The points lie within the unit ball. `None` if they enclose nothing.
    ///
    /// This is Quickhull: Barber, Dobkin and Huhdanpaa, 1996.
    pub fn of(points: &[Vec3]) -> Option<Self> {
        let snap = |point: &Vec3| (point.as_dvec3() * STEPS).round().as_i64vec3();
        let mut builder = Builder::with_tetrahedron(points.iter().map(snap).collect())?;
        // New faces join the end of the list, so each gets its turn.
        let mut next = 0;
        while next < builder.faces.len() {
            builder.grow_past(next);
            next += 1;
        }
        let point = |corner: usize| builder.points[corner].as_dvec3() / STEPS;
        let kept = builder.faces.iter().filter(|face| !face.is_removed);
        Some(Self(kept.map(|face| face.corners.map(point)).collect()))
    }

    pub fn volume(&self) -> f64 {
        volume(self.0.iter().copied())
    }

    /// Each triangle's outward normal, with its offset in `w`.
    pub fn planes(&self) -> Vec<Vec4> {
        let plane = |[a, b, c]: &[DVec3; 3]| {
            let normal = (b - a).cross(c - a).try_normalize()?;
            Some(normal.extend(normal.dot(*a)).as_vec4())
        };
        self.0.iter().filter_map(plane).collect()
    }

    /// Convex polygons, wound outward. A hull that has no few flat facets keeps its triangles.
    pub fn facets(&self) -> Vec<Vec<DVec3>> {
        let is_close = |facets: &Vec<Vec<DVec3>>| {
            let triangles = facets.iter().flat_map(|facet| {
                facet[1..]
                    .windows(2)
                    .map(|pair| [facet[0], pair[0], pair[1]])
            });
            volume(triangles) < self.volume() * (1.0 + MOST_GROWTH)
        };
        self.facet_planes()
            .and_then(|planes| halfspaces::faces(&planes).ok())
            .filter(is_close)
            .unwrap_or_else(|| self.0.iter().map(|corners| corners.to_vec()).collect())
    }

    /// One plane for each set of nearly coplanar triangles, touching the hull.
    fn facet_planes(&self) -> Option<Vec<Plane>> {
        let area_vector = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a);
        // Large triangles first, since slivers have unreliable normals.
        let mut triangles = self.0.clone();
        triangles.sort_by(|a, b| area_vector(b).length().total_cmp(&area_vector(a).length()));
        // The plane of each facet's largest triangle, and the sum of its triangles' area vectors.
        let mut facets = Vec::<(Plane, DVec3)>::new();
        for corners in &triangles {
            let area = area_vector(corners);
            let distance = |plane: &Plane| {
                DVec3::from(corners.map(|corner| plane.height(corner)))
                    .abs()
                    .max_element()
            };
            let nearest = facets
                .iter_mut()
                .min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
            match nearest.filter(|(plane, _)| distance(plane) < FLAT) {
                Some((_, sum)) => *sum += area,
                None => facets.push((Plane::at(corners[0], area), area)),
            }
            if facets.len() > MOST_PLANES {
                return None;
            }
        }
        let touching = |(_, area): &(Plane, DVec3)| {
            let normal = area.try_normalize()?;
            let heights = self
                .0
                .as_flattened()
                .iter()
                .map(|corner| normal.dot(*corner));
            Some(Plane {
                normal,
                offset: heights.fold(f64::MIN, f64::max),
            })
        };
        facets.iter().map(touching).collect()
    }
}

/// What a closed surface encloses, by the divergence theorem.
pub fn volume(triangles: impl Iterator<Item = [DVec3; 3]>) -> f64 {
    triangles.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0
}

struct Face {
    corners: [usize; 3],
    origin: I64Vec3,
    /// Outward, and not of unit length.
    normal: I64Vec3,
    /// The points above it that are still to be taken in.
    outside: Vec<usize>,
    is_removed: bool,
}

impl Face {
    fn new(points: &[I64Vec3], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        Self {
            corners,
            origin: a,
            normal: (b - a).cross(c - a),
            outside: Vec::new(),
            is_removed: false,
        }
    }

    fn is_below(&self, point: I64Vec3) -> bool {
        let offset = point - self.origin;
        let product = |axis: usize| i128::from(self.normal[axis]) * i128::from(offset[axis]);
        product(0) + product(1) + product(2) > 0
    }

    /// How far a point is above the face.
    fn height(&self) -> impl Fn(I64Vec3) -> f64 + use<> {
        let origin = self.origin;
        let normal = self.normal.as_dvec3().normalize_or_zero() / STEPS;
        move |point| (point - origin).as_dvec3().dot(normal)
    }

    fn edges(&self) -> [[usize; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

struct Builder {
    points: Vec<I64Vec3>,
    faces: Vec<Face>,
    /// The face that runs along each edge in that direction.
    face_of_edge: FxHashMap<[usize; 2], usize>,
}

/// The one of `indices` whose point scores highest.
fn best(
    points: &[I64Vec3],
    indices: impl Iterator<Item = usize>,
    score: impl Fn(I64Vec3) -> f64,
) -> Option<usize> {
    let scored = indices.map(|index| (score(points[index]), index));
    Some(scored.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

impl Builder {
    fn with_tetrahedron(points: Vec<I64Vec3>) -> Option<Self> {
        let all = 0..points.len();
        let a = best(&points, all.clone(), |point| point.as_dvec3().length())?;
        let from_a = |point: I64Vec3| (point - points[a]).as_dvec3();
        let b = best(&points, all.clone(), |point| from_a(point).length())?;
        let c = best(&points, all.clone(), |point| {
            from_a(point).cross(from_a(points[b])).length()
        })?;
        let height = Face::new(&points, [a, b, c]).height();
        let d = best(&points, all.clone(), |point| height(point).abs())?;
        if height(points[d]).abs() <= NEAR {
            return None;
        }
        let [b, c] = if height(points[d]) > 0.0 {
            [c, b]
        } else {
            [b, c]
        };
        let mut builder = Self {
            points,
            faces: Vec::new(),
            face_of_edge: FxHashMap::default(),
        };
        builder.add_faces([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], all.collect());
        Some(builder)
    }

    /// Each of `loose` goes to the first new face that it lies above.
    fn add_faces(
        &mut self,
        triangles: impl IntoIterator<Item = [usize; 3]>,
        mut loose: Vec<usize>,
    ) {
        for corners in triangles {
            let mut face = Face::new(&self.points, corners);
            let height = face.height();
            face.outside = loose
                .extract_if(.., |point| height(self.points[*point]) > NEAR)
                .collect();
            self.face_of_edge
                .extend(face.edges().map(|edge| (edge, self.faces.len())));
            self.faces.push(face);
        }
    }

    /// Replaces the faces that the face's farthest point sees with a cone to that point.
    fn grow_past(&mut self, start: usize) {
        let face = &self.faces[start];
        let Some(apex) = best(&self.points, face.outside.iter().copied(), face.height()) else {
            return;
        };
        self.faces[start].is_removed = true;
        let mut seen = vec![start];
        let mut loose = Vec::new();
        let mut cone = Vec::new();
        while let Some(index) = seen.pop() {
            loose.extend(std::mem::take(&mut self.faces[index].outside));
            for [from, to] in self.faces[index].edges() {
                let across = self.face_of_edge[&[to, from]];
                let neighbour = &mut self.faces[across];
                if !neighbour.is_below(self.points[apex]) {
                    cone.push([from, to, apex]);
                } else if !neighbour.is_removed {
                    neighbour.is_removed = true;
                    seen.push(across);
                }
            }
        }
        self.add_faces(cone, loose);
    }
}

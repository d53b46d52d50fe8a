//! How welded triangles hang together: their edges, winding, holes and facets.

use glam::{DVec3, Vec3};

use super::{Crease, Stone, convex::TOLERANCE, flat_normal};

/// Triangles whose normals agree to 0.1° are one facet.
const FLAT_SIN: f32 = 0.0017;

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [u32; 3],
    /// Its place in the file.
    pub source: u32,
    pub is_flipped: bool,
}

impl Triangle {
    pub fn wound(&self) -> [u32; 3] {
        let [a, b, c] = self.corners;
        if self.is_flipped {
            [a, c, b]
        } else {
            [a, b, c]
        }
    }
}

/// Disjoint sets of indices.
pub struct Groups(Vec<u32>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut index: u32) -> u32 {
        while self.0[index as usize] != index {
            self.0[index as usize] = self.0[self.0[index as usize] as usize];
            index = self.0[index as usize];
        }
        index
    }

    /// Whether they were apart.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}

/// A stable counting sort, so that the time grows in step with the mesh.
fn sorted_by_vertex<T: Copy + Default, I: Iterator<Item = T>>(
    items: impl Fn() -> I,
    vertex_count: usize,
    vertex_of: impl Fn(&T) -> u32,
) -> Vec<T> {
    let mut next = vec![0; vertex_count + 1];
    items().for_each(|item| next[vertex_of(&item) as usize + 1] += 1);
    (1..next.len()).for_each(|vertex| next[vertex] += next[vertex - 1]);
    let mut sorted = vec![T::default(); next[vertex_count]];
    items().for_each(|item| {
        let place = &mut next[vertex_of(&item) as usize];
        sorted[*place] = item;
        *place += 1;
    });
    sorted
}

/// Keeps the first of any triangles that have the same corners.
pub fn remove_repeats(triangles: &mut Vec<Triangle>, vertex_count: usize) {
    let keys = || {
        triangles.iter().zip(0u32..).map(|(triangle, index)| {
            let mut corners = triangle.corners;
            corners.sort_unstable();
            (corners, index)
        })
    };
    let mut sorted = sorted_by_vertex(keys, vertex_count, |key| key.0[0]);
    sorted
        .chunk_by_mut(|a, b| a.0[0] == b.0[0])
        .for_each(<[_]>::sort_unstable);
    let mut is_first = vec![false; triangles.len()];
    sorted
        .chunk_by(|a, b| a.0 == b.0)
        .for_each(|same| is_first[same[0].1 as usize] = true);
    let mut is_first = is_first.into_iter();
    triangles.retain(|_| is_first.next() == Some(true));
}

/// One triangle's use of an edge.
#[derive(Clone, Copy, Default)]
struct Side {
    low: u32,
    high: u32,
    triangle: u32,
    /// Whether the triangle, as the file wound it, runs from `low` to `high`.
    rises: bool,
}

pub struct Edges(Vec<Side>);

impl Edges {
    pub fn new(triangles: &[Triangle], vertex_count: usize) -> Self {
        let sides = || {
            triangles.iter().zip(0..).flat_map(
                |(
                    &Triangle {
                        corners: [a, b, c], ..
                    },
                    triangle,
                )| {
                    [(a, b), (b, c), (c, a)].map(|(from, to)| Side {
                        low: from.min(to),
                        high: from.max(to),
                        triangle,
                        rises: from < to,
                    })
                },
            )
        };
        let mut sorted = sorted_by_vertex(sides, vertex_count, |side| side.low);
        sorted
            .chunk_by_mut(|a, b| a.low == b.low)
            .for_each(|run| run.sort_unstable_by_key(|side| side.high));
        Self(sorted)
    }

    /// The sides that share each edge.
    fn iter(&self) -> impl Iterator<Item = &[Side]> {
        self.0.chunk_by(|a, b| (a.low, a.high) == (b.low, b.high))
    }

    fn pairs(&self) -> impl Iterator<Item = [Side; 2]> {
        self.iter().filter_map(|sides| sides.try_into().ok())
    }
}

/// Makes neighbours agree, then turns each patch so that it encloses a positive volume.
pub fn wind_outward(triangles: &mut [Triangle], positions: &[Vec3], edges: &Edges) {
    // Node `2t` stands for triangle `t` as it is, and `2t + 1` for it flipped.
    let mut groups = Groups::new(2 * triangles.len());
    for [a, b] in edges.pairs() {
        let (same, other) = (
            2 * b.triangle + u32::from(a.rises == b.rises),
            2 * b.triangle + u32::from(a.rises != b.rises),
        );
        if groups.root(2 * a.triangle) != groups.root(other) {
            groups.join(2 * a.triangle, same);
            groups.join(2 * a.triangle + 1, other);
        }
    }
    // The moment about the origin, the area vector, and the sum and count of corners, by patch.
    let mut sums = rustc_hash::FxHashMap::<u32, (f64, DVec3, DVec3, f64)>::default();
    let mut patches = Vec::with_capacity(triangles.len());
    for (triangle, index) in triangles.iter_mut().zip(0..) {
        let root = groups.root(2 * index);
        triangle.is_flipped = root % 2 == 1;
        let [a, b, c] = triangle
            .wound()
            .map(|corner| positions[corner as usize].as_dvec3());
        let (sum, area) = (sums.entry(root / 2).or_default(), (b - a).cross(c - a));
        *sum = (
            sum.0 + a.dot(area),
            sum.1 + area,
            sum.2 + (a + b + c) * area.length(),
            sum.3 + 3.0 * area.length(),
        );
        patches.push(root / 2);
    }
    for (triangle, patch) in triangles.iter_mut().zip(patches) {
        let (moment, area, corners, weight) = sums[&patch];
        // A curved patch is judged from its own middle; a flat one has no inside, so from the stone's.
        let volume = moment - area.dot(corners / weight);
        triangle.is_flipped ^= if volume.abs() > 1e-6 * weight {
            volume
        } else {
            moment
        } < 0.0;
    }
}

/// Whether any loop of unshared edges encloses an area. T-junctions leave loops that do not.
pub fn is_open(triangles: &[Triangle], positions: &[Vec3], edges: &Edges) -> bool {
    let sign = |side: &Side| {
        if side.rises != triangles[side.triangle as usize].is_flipped {
            1.0
        } else {
            -1.0
        }
    };
    let loose: Vec<_> = edges
        .iter()
        .map(|sides| (sides[0], sides.iter().map(sign).sum::<f64>()))
        .filter(|edge| edge.1 != 0.0)
        .collect();
    let mut loops = Groups::new(positions.len());
    for (side, _) in &loose {
        loops.join(side.low, side.high);
    }
    let mut areas = rustc_hash::FxHashMap::<u32, DVec3>::default();
    for (side, count) in loose {
        let [from, to] = [side.low, side.high].map(|vertex| positions[vertex as usize].as_dvec3());
        *areas.entry(loops.root(side.low)).or_default() += from.cross(to) * count;
    }
    areas.values().any(|area| area.length() > 2e-5)
}

/// Counts facets and collects creases. Returns whether any crease folds inward.
pub fn find_facets(stone: &mut Stone, triangles: &[Triangle], edges: &Edges) -> bool {
    let normals: Vec<_> = stone.corners().map(flat_normal).collect();
    let (mut facets, mut has_dent) = (Groups::new(triangles.len()), false);
    stone.facet_count = triangles.len();
    stone.creases.reserve(triangles.len() * 3 / 2);
    for [a, b] in edges.pairs() {
        let ends = [a.low, a.high].map(|vertex| stone.positions[vertex as usize]);
        let [first, second] = [a, b].map(|side| normals[side.triangle as usize]);
        // How far each triangle's far corner stands above the other's plane.
        let rise = |side: Side, normal: Vec3| {
            let corners = triangles[side.triangle as usize].corners;
            let far = corners
                .into_iter()
                .find(|corner| *corner != a.low && *corner != a.high)
                .unwrap_or(a.low);
            normal.dot(stone.positions[far as usize] - ends[0])
        };
        let rises = [rise(b, first), rise(a, second)];
        has_dent |= rises[0].min(rises[1]) > TOLERANCE;
        if first.dot(second) > 0.0
            && (first.cross(second).length() < FLAT_SIN
                || rises[0].abs().min(rises[1].abs()) < 3e-7)
        {
            stone.facet_count -= usize::from(facets.join(a.triangle, b.triangle));
        } else {
            stone.creases.push(Crease {
                ends,
                normals: [first, second],
            });
        }
    }
    has_dent
}

//! How welded triangles hang together: their edges, winding, holes and facets.

use glam::{DVec3, Vec3};

use super::{Crease, Stone, facets::TOLERANCE, flat_normal};

/// Triangles whose normals agree to 0.1° are one facet.
const FLAT_SIN: f32 = 0.0017;
/// So are a sliver and its neighbour, if only rounding lifts it off that plane.
const FLAT_RISE: f32 = 3e-7;
/// A patch is flat if it bulges less than about this.
const FLAT_PATCH: f64 = 1e-6;
/// Twice the area of the smallest hole that counts.
const LEAST_HOLE: f64 = 2e-5;
/// A direction of about unit length that no facet or edge is likely to follow.
pub const SLANT: DVec3 = DVec3::new(0.5377, 0.6719, 0.5093);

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
        let a = self.root(a);
        let b = self.root(b);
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
pub struct EdgeUse {
    pub low: u32,
    pub high: u32,
    pub triangle: u32,
    /// Whether the triangle, as the file wound it, runs from `low` to `high`.
    pub rises: bool,
}

impl EdgeUse {
    /// The triangle's corner that is not on the edge.
    pub fn far_corner(&self, triangles: &[Triangle]) -> u32 {
        let [a, b, c] = triangles[self.triangle as usize].corners;
        a ^ b ^ c ^ self.low ^ self.high
    }
}

pub struct Edges(Vec<EdgeUse>);

impl Edges {
    pub fn new(triangles: &[Triangle], vertex_count: usize) -> Self {
        let uses_of = |(triangle, index): (&Triangle, u32)| {
            let [a, b, c] = triangle.corners;
            [(a, b), (b, c), (c, a)].map(|(from, to)| EdgeUse {
                low: from.min(to),
                high: from.max(to),
                triangle: index,
                rises: from < to,
            })
        };
        let uses = || triangles.iter().zip(0..).flat_map(uses_of);
        let mut sorted = sorted_by_vertex(uses, vertex_count, |edge| edge.low);
        sorted
            .chunk_by_mut(|a, b| a.low == b.low)
            .for_each(|run| run.sort_unstable_by_key(|edge| edge.high));
        Self(sorted)
    }

    /// Whether more than two triangles meet anywhere, as where solids touch.
    pub fn has_junction(&self) -> bool {
        self.iter().any(|uses| uses.len() > 2)
    }

    /// The uses of each edge.
    pub fn iter(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.0.chunk_by(|a, b| (a.low, a.high) == (b.low, b.high))
    }

    pub fn pairs(&self) -> impl Iterator<Item = [EdgeUse; 2]> {
        self.iter().filter_map(|uses| uses.try_into().ok())
    }
}

/// Makes neighbours agree, then turns each patch so that it encloses a positive volume.
pub fn wind_outward(triangles: &mut [Triangle], positions: &[Vec3], edges: &Edges) {
    // Node `2t` stands for triangle `t` as it is, and `2t + 1` for it flipped.
    let mut groups = Groups::new(2 * triangles.len());
    for [a, b] in edges.pairs() {
        // Neighbours agree if they run along their edge in opposite directions.
        let same = 2 * b.triangle + u32::from(a.rises == b.rises);
        let other = same ^ 1;
        if groups.root(2 * a.triangle) != groups.root(other) {
            groups.join(2 * a.triangle, same);
            groups.join(2 * a.triangle + 1, other);
        }
    }
    let mut sums = rustc_hash::FxHashMap::<u32, Patch>::default();
    let mut patches = Vec::with_capacity(triangles.len());
    for (triangle, index) in triangles.iter_mut().zip(0..) {
        let root = groups.root(2 * index);
        triangle.is_flipped = root % 2 == 1;
        let corners = triangle
            .wound()
            .map(|corner| positions[corner as usize].as_dvec3());
        sums.entry(root / 2).or_default().add(corners);
        patches.push(root / 2);
    }
    for (triangle, patch) in triangles.iter_mut().zip(patches) {
        triangle.is_flipped ^= sums[&patch].is_inside_out();
    }
}

/// Sums over connected triangles that agree in their winding.
#[derive(Default)]
struct Patch {
    /// Six times the volume between them and the origin.
    volume: f64,
    area_vector: DVec3,
    /// Each corner counts by its triangle's area.
    weighted_corners: DVec3,
    weight: f64,
}

impl Patch {
    fn add(&mut self, [a, b, c]: [DVec3; 3]) {
        let area = (b - a).cross(c - a);
        self.volume += a.dot(area);
        self.area_vector += area;
        self.weighted_corners += (a + b + c) * area.length();
        self.weight += 3.0 * area.length();
    }

    /// A curved patch is judged from its own middle; a flat one has no inside, so from the stone's.
    fn is_inside_out(&self) -> bool {
        let middle = self.weighted_corners / self.weight;
        let own_volume = self.volume - self.area_vector.dot(middle);
        if own_volume.abs() > FLAT_PATCH * self.weight {
            own_volume < 0.0
        } else {
            self.volume < 0.0
        }
    }
}

/// Whether any loop of unshared edges encloses an area. T-junctions leave loops that do not.
pub fn is_open(triangles: &[Triangle], positions: &[Vec3], edges: &Edges) -> bool {
    let sign = |edge: &EdgeUse| {
        if edge.rises != triangles[edge.triangle as usize].is_flipped {
            1.0
        } else {
            -1.0
        }
    };
    let loose: Vec<_> = edges
        .iter()
        .map(|uses| (uses[0], uses.iter().map(sign).sum::<f64>()))
        .filter(|edge| edge.1 != 0.0)
        .collect();
    let mut loops = Groups::new(positions.len());
    for (edge, _) in &loose {
        loops.join(edge.low, edge.high);
    }
    let mut areas = rustc_hash::FxHashMap::<u32, DVec3>::default();
    for (edge, count) in loose {
        let [from, to] = [edge.low, edge.high].map(|vertex| positions[vertex as usize].as_dvec3());
        *areas.entry(loops.root(edge.low)).or_default() += from.cross(to) * count;
    }
    areas.values().any(|area| area.length() > LEAST_HOLE)
}

/// Counts facets and collects creases. Returns whether any crease folds inward.
pub fn find_facets(stone: &mut Stone, triangles: &[Triangle], edges: &Edges) -> bool {
    let normals: Vec<_> = stone.corners().map(flat_normal).collect();
    let mut facets = Groups::new(triangles.len());
    let mut has_dent = false;
    stone.facet_count = triangles.len();
    stone.creases.reserve(triangles.len() * 3 / 2);
    for [a, b] in edges.pairs() {
        let ends = [a.low, a.high].map(|vertex| stone.positions[vertex as usize]);
        let [first, second] = [a, b].map(|edge| normals[edge.triangle as usize]);
        // How far each triangle's far corner stands above the other's plane.
        let rise = |edge: EdgeUse, normal: Vec3| {
            let far = edge.far_corner(triangles);
            normal.dot(stone.positions[far as usize] - ends[0])
        };
        let rises = [rise(b, first), rise(a, second)];
        has_dent |= rises[0].min(rises[1]) > TOLERANCE;
        let is_parallel = first.cross(second).length() < FLAT_SIN;
        let is_flat_sliver = rises[0].abs().min(rises[1].abs()) < FLAT_RISE;
        if first.dot(second) > 0.0 && (is_parallel || is_flat_sliver) {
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

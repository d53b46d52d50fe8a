//! From untidy triangles to a [`Stone`]: weld, split into pieces, wind outward, centre and scale.

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3, dvec3};

use super::{Crease, Piece, Stone, convex::Convex, flat_normal, soup::Soup};
use crate::preset::{Import, UpAxis};

/// Vertices closer than this share of the stone's size are one.
const WELD: f64 = 1e-6;
/// Triangles whose normals agree to 0.1° are one facet.
const FLAT_SIN: f32 = 0.0017;

#[derive(Clone, Copy)]
struct Triangle {
    corners: [u32; 3],
    /// Its place in the file.
    source: u32,
    is_flipped: bool,
}

pub fn stone_from(soup: Soup, import: &Import) -> Result<Stone> {
    let Soup { mut positions, triangles, normals, objects, optics } = soup;
    ensure!(!triangles.is_empty(), "the file has no faces");
    let upright = upright(import.up_axis);
    positions.iter_mut().for_each(|position| *position = upright * *position);
    let mut triangles = welded(&positions, &triangles);
    ensure!(!triangles.is_empty(), "the file has no faces with any area");

    let (piece_of, pieces) = pieces(&triangles, positions.len(), &objects);
    if import.piece > 0 {
        ensure!(
            import.piece as usize <= pieces.len(),
            "there is no piece {}: the file has {}",
            import.piece,
            pieces.len()
        );
        triangles.retain(|triangle| piece_of[triangle.corners[0] as usize] + 1 == import.piece);
    }
    let (positions, source_from_stone) = normalised(&positions, &mut triangles)?;
    let edges = Edges::new(&triangles, positions.len());
    wind_outward(&mut triangles, &positions, &edges);

    let file_normals = (!normals.is_empty()).then(|| {
        let of = |triangle: &Triangle| {
            let flat = flat_normal(triangle.wound().map(|corner| positions[corner as usize]));
            let [a, b, c] = normals.get(triangle.source as usize).copied().unwrap_or_default();
            let stored = if triangle.is_flipped { [a, c, b] } else { [a, b, c] };
            stored
                .map(|normal| (upright * normal.as_dvec3()).as_vec3())
                .map(|n| (n * n.dot(flat).signum()).normalize_or(flat))
        };
        triangles.iter().map(of).collect()
    });
    let mut stone = Stone {
        triangles: triangles.iter().map(Triangle::wound).collect(),
        is_open: is_open(&triangles, &positions, &edges),
        positions,
        file_normals,
        source_from_stone,
        normal_deviation_deg: 0.0,
        facet_count: 0,
        creases: Vec::new(),
        is_convex: false,
        optics,
        convex: None,
        bvh: None,
        pieces,
    };
    let pairs = stone.corners().map(flat_normal).zip(stone.file_normals.iter().flatten());
    let least_cos = pairs.flat_map(|(flat, normals)| normals.map(|normal| normal.dot(flat))).fold(1.0, f32::min);
    stone.normal_deviation_deg = least_cos.acos().to_degrees();
    let has_dent = find_facets(&mut stone, &triangles, &edges);
    if !has_dent && !stone.is_open && (import.piece > 0 || stone.pieces.len() == 1) {
        (stone.is_convex, stone.convex) = match Convex::new(&stone) {
            Ok(convex) => (true, Some(convex)),
            Err(reason) => (reason == super::convex::Unfit::TooManyFacets, None),
        };
    }
    Ok(stone)
}

fn upright(up: UpAxis) -> DMat3 {
    let axis = [DVec3::Y, DVec3::Z, DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z, DVec3::NEG_X][up as usize];
    let turn = DMat3::from_quat(DQuat::from_rotation_arc(axis, DVec3::Y));
    DMat3::from_cols_array(&turn.to_cols_array().map(f64::round))
}

impl Triangle {
    fn wound(&self) -> [u32; 3] {
        let [a, b, c] = self.corners;
        if self.is_flipped { [a, c, b] } else { [a, b, c] }
    }
}

fn bounds(points: impl Iterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)))
}

/// The triangles that have area, once each, with nearby corners merged.
fn welded(positions: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Triangle> {
    let has_area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        (b - a).cross(c - a).length() > 1e-9 * a.distance_squared(b).max(a.distance_squared(c))
    };
    let mut is_used = vec![false; positions.len()];
    triangles.iter().filter(|corners| has_area(corners)).flatten().for_each(|corner| is_used[*corner as usize] = true);
    let used = || positions.iter().zip(0u32..).filter(|(_, index)| is_used[*index as usize]);
    let (min, max) = bounds(used().map(|(position, _)| *position));
    let tolerance = min.distance(max) / 2.0 * WELD;

    // Sorted along a direction that no facet is likely to face, twins lie next to each other.
    let slant = dvec3(0.5377, 0.6719, 0.5093);
    let mut order: Vec<_> = used().map(|(position, index)| ((position - min).dot(slant), index)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (mut merged, mut kept) = (vec![0; positions.len()], Vec::<(f64, u32)>::new());
    for (along, index) in order {
        let mut near = kept.iter().rev().take_while(|(other, _)| along - other <= tolerance);
        let twin = near.find(|(_, other)| positions[*other as usize].distance(positions[index as usize]) <= tolerance);
        merged[index as usize] = twin.map_or(index, |twin| twin.1);
        if merged[index as usize] == index {
            kept.push((along, index));
        }
    }

    let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(triangles.len(), Default::default());
    let is_new = |triangle: &Triangle| {
        let mut key = triangle.corners;
        key.sort_unstable();
        has_area(&triangle.corners) && seen.insert(key)
    };
    let weld = |(corners, source): (&[u32; 3], u32)| Triangle {
        corners: corners.map(|i| merged[i as usize]),
        source,
        is_flipped: false,
    };
    triangles.iter().zip(0..).filter(|(corners, _)| has_area(corners)).map(weld).filter(is_new).collect()
}

/// Disjoint sets of indices.
struct Groups(Vec<u32>);

impl Groups {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn root(&mut self, mut index: u32) -> u32 {
        while self.0[index as usize] != index {
            self.0[index as usize] = self.0[self.0[index as usize] as usize];
            index = self.0[index as usize];
        }
        index
    }

    /// Whether they were apart.
    fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}

/// The piece of each vertex, and the pieces in the file's order.
fn pieces(triangles: &[Triangle], vertex_count: usize, objects: &[(usize, String)]) -> (Vec<u32>, Vec<Piece>) {
    let mut groups = Groups::new(vertex_count);
    for &Triangle { corners: [a, b, c], .. } in triangles {
        groups.join(a, b);
        groups.join(a, c);
    }
    let (mut piece_of_root, mut pieces) = (vec![u32::MAX; vertex_count], Vec::<Piece>::new());
    for triangle in triangles {
        let piece = &mut piece_of_root[groups.root(triangle.corners[0]) as usize];
        if *piece == u32::MAX {
            *piece = pieces.len() as u32;
            let object = objects.partition_point(|(first, _)| *first <= triangle.source as usize) - 1;
            pieces.push(Piece { name: objects[object].1.clone(), triangle_count: 0 });
        }
        pieces[*piece as usize].triangle_count += 1;
    }
    ((0..vertex_count as u32).map(|vertex| piece_of_root[groups.root(vertex) as usize]).collect(), pieces)
}

/// Keeps only the vertices in use, renumbered, centred and scaled.
fn normalised(positions: &[DVec3], triangles: &mut [Triangle]) -> Result<(Vec<Vec3>, DAffine3)> {
    let (mut renumbered, mut used) = (vec![u32::MAX; positions.len()], Vec::new());
    for corner in triangles.iter_mut().flat_map(|triangle| &mut triangle.corners) {
        if renumbered[*corner as usize] == u32::MAX {
            renumbered[*corner as usize] = used.len() as u32;
            used.push(positions[*corner as usize]);
        }
        *corner = renumbered[*corner as usize];
    }
    let (min, max) = bounds(used.iter().copied());
    let center = min.midpoint(max);
    let radius = used.iter().map(|position| position.distance(center)).fold(0.0, f64::max);
    let radius =
        Some(radius).filter(|radius| radius.is_normal()).context("the coordinates are too large or too small")?;
    let source_from_stone = DAffine3::from_translation(center) * DAffine3::from_scale(DVec3::splat(radius));
    Ok((used.iter().map(|position| ((position - center) / radius).as_vec3()).collect(), source_from_stone))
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

struct Edges(Vec<Side>);

impl Edges {
    fn new(triangles: &[Triangle], vertex_count: usize) -> Self {
        let sides = || {
            triangles.iter().zip(0..).flat_map(|(&Triangle { corners: [a, b, c], .. }, triangle)| {
                [(a, b), (b, c), (c, a)].map(|(from, to)| Side {
                    low: from.min(to),
                    high: from.max(to),
                    triangle,
                    rises: from < to,
                })
            })
        };
        // A counting sort, so that the time grows in step with the mesh.
        let mut next = vec![0; vertex_count + 1];
        sides().for_each(|side| next[side.low as usize + 1] += 1);
        (1..next.len()).for_each(|vertex| next[vertex] += next[vertex - 1]);
        let mut sorted = vec![Side::default(); 3 * triangles.len()];
        for side in sides() {
            sorted[next[side.low as usize]] = side;
            next[side.low as usize] += 1;
        }
        sorted.chunk_by_mut(|a, b| a.low == b.low).for_each(|run| run.sort_unstable_by_key(|side| side.high));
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
fn wind_outward(triangles: &mut [Triangle], positions: &[Vec3], edges: &Edges) {
    // Node `2t` stands for triangle `t` as it is, and `2t + 1` for it flipped.
    let mut groups = Groups::new(2 * triangles.len());
    for [a, b] in edges.pairs() {
        let (same, other) =
            (2 * b.triangle + u32::from(a.rises == b.rises), 2 * b.triangle + u32::from(a.rises != b.rises));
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
        let [a, b, c] = triangle.wound().map(|corner| positions[corner as usize].as_dvec3());
        let (sum, area) = (sums.entry(root / 2).or_default(), (b - a).cross(c - a));
        *sum = (sum.0 + a.dot(area), sum.1 + area, sum.2 + (a + b + c) * area.length(), sum.3 + 3.0 * area.length());
        patches.push(root / 2);
    }
    for (triangle, patch) in triangles.iter_mut().zip(patches) {
        let (moment, area, corners, weight) = sums[&patch];
        // A curved patch is judged from its own middle; a flat one has no inside, so from the stone's.
        let volume = moment - area.dot(corners / weight);
        triangle.is_flipped ^= if volume.abs() > 1e-6 * weight { volume } else { moment } < 0.0;
    }
}

/// Whether any loop of unshared edges encloses an area. T-junctions leave loops that do not.
fn is_open(triangles: &[Triangle], positions: &[Vec3], edges: &Edges) -> bool {
    let sign = |side: &Side| if side.rises != triangles[side.triangle as usize].is_flipped { 1.0 } else { -1.0 };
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
fn find_facets(stone: &mut Stone, triangles: &[Triangle], edges: &Edges) -> bool {
    let normals: Vec<_> = stone.corners().map(flat_normal).collect();
    let (mut facets, mut has_dent) = (Groups::new(triangles.len()), false);
    stone.facet_count = triangles.len();
    for [a, b] in edges.pairs() {
        let ends = [a.low, a.high].map(|vertex| stone.positions[vertex as usize]);
        let [first, second] = [a, b].map(|side| normals[side.triangle as usize]);
        // How far each triangle's far corner stands above the other's plane.
        let rise = |side: Side, normal: Vec3| {
            let corners = triangles[side.triangle as usize].corners;
            let far = corners.into_iter().find(|corner| *corner != a.low && *corner != a.high).unwrap_or(a.low);
            normal.dot(stone.positions[far as usize] - ends[0])
        };
        let rises = [rise(b, first), rise(a, second)];
        has_dent |= rises[0].min(rises[1]) > super::convex::TOLERANCE;
        if first.dot(second) > 0.0
            && (first.cross(second).length() < FLAT_SIN || rises[0].abs().min(rises[1].abs()) < 3e-7)
        {
            stone.facet_count -= usize::from(facets.join(a.triangle, b.triangle));
        } else {
            stone.creases.push(Crease { ends, normals: [first, second] });
        }
    }
    has_dent
}

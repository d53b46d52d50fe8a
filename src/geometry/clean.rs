//! From untidy triangles to a [`Stone`]: weld, split into pieces, wind outward, centre and scale.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::{
    Label, Piece, Stone,
    facets::{Unfit, why_unfit},
    flat_normal,
    planes::Convex,
    soup::Soup,
    topology::{
        Edges, Groups, SLANT, Triangle, find_facets, is_open, remove_repeats, wind_outward,
    },
    touching::{self, Role},
    up_axis::upright,
};
use crate::preset::{Import, Shading};

/// A triangle that is lower than this share of its length has no area.
const THINNEST: f64 = 1e-9;
/// Vertices closer than this share of the stone's size are one.
const WELD: f64 = 1e-6;

pub fn stone_from(soup: Soup, import: &Import) -> Result<Stone> {
    let Soup {
        mut positions,
        triangles,
        normals,
        objects,
        optics,
        ..
    } = soup;
    ensure!(!triangles.is_empty(), "the file has no faces");
    let upright = upright(import.up_axis);
    positions
        .iter_mut()
        .for_each(|position| *position = upright * *position);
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
    let edges = make_one_surface(&mut triangles, &positions);

    let file_normals = (!normals.is_empty()).then(|| {
        let of = |triangle| corner_normals(triangle, &positions, &normals, upright);
        triangles.iter().map(of).collect()
    });
    let mut stone = Stone {
        triangles: triangles.iter().map(Triangle::wound).collect(),
        is_open: is_open(&triangles, &positions, &edges),
        positions,
        file_normals,
        smooth_normals: None,
        cluster: None,
        source_from_stone,
        normal_deviation_deg: 0.0,
        facet_count: 0,
        creases: Vec::new(),
        is_convex: false,
        convex_change: None,
        up_axis: import.up_axis,
        table_axis: None,
        optics,
        convex: None,
        recessed: None,
        bvh: None,
        bulk: Default::default(),
        hull_planes: Default::default(),
        pieces,
    };
    stone.normal_deviation_deg = normal_deviation_deg(&stone);
    let has_dent = find_facets(&mut stone, &triangles, &edges);
    let may_be_convex =
        !has_dent && !stone.is_open && (import.piece > 0 || stone.pieces.len() == 1);
    if import.shading == Shading::Smooth
        || (import.shading == Shading::Auto && stone.seems_rounded(&edges))
    {
        // It is traced by its triangles, and so needs no planes.
        stone.make_smooth();
        stone.is_convex = may_be_convex && why_unfit(&stone) != Unfit::TooRecessed;
    } else if may_be_convex {
        let convex = Convex::new(&stone);
        stone.is_convex = !matches!(convex, Err(Unfit::TooRecessed));
        stone.convex = convex.ok();
    }
    Ok(stone)
}

/// Drops the walls between solids that touch, and winds the rest outward.
fn make_one_surface(triangles: &mut Vec<Triangle>, positions: &[Vec3]) -> Edges {
    let mut edges = Edges::new(triangles, positions.len());
    let mut roles = Vec::new();
    if edges.has_junction() {
        roles = touching::roles(triangles, positions, &edges);
        let mut each_role = roles.iter();
        triangles.retain(|_| each_role.next() != Some(&Role::Wall));
        roles.retain(|role| *role != Role::Wall);
        edges = Edges::new(triangles, positions.len());
    }
    wind_outward(triangles, positions, &edges);
    for (triangle, role) in triangles.iter_mut().zip(roles) {
        if let Role::Surface { is_flipped } = role {
            triangle.is_flipped = is_flipped;
        }
    }
    edges
}

/// The file's normals, turned upright and outward. The face's own stands in for any that is missing.
fn corner_normals(
    triangle: &Triangle,
    positions: &[Vec3],
    normals: &[[Vec3; 3]],
    upright: DMat3,
) -> [Vec3; 3] {
    let flat = flat_normal(triangle.wound().map(|corner| positions[corner as usize]));
    let mut stored = normals
        .get(triangle.source as usize)
        .copied()
        .unwrap_or_default();
    if triangle.is_flipped {
        stored.swap(1, 2);
    }
    stored.map(|normal| {
        let normal = (upright * normal.as_dvec3()).as_vec3();
        (normal * normal.dot(flat).signum()).normalize_or(flat)
    })
}

fn normal_deviation_deg(stone: &Stone) -> f32 {
    let flat_normals = stone.corners().map(flat_normal);
    let least_cos = flat_normals
        .zip(stone.file_normals.iter().flatten())
        .flat_map(|(flat, normals)| normals.map(|normal| normal.dot(flat)))
        .fold(1.0, f32::min);
    least_cos.acos().to_degrees()
}

pub fn bounds(points: impl Iterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.fold((DVec3::MAX, DVec3::MIN), |(min, max), point| {
        (min.min(point), max.max(point))
    })
}

/// The triangles that have area, once each, with nearby corners merged.
pub fn welded(positions: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Triangle> {
    let has_area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        (b - a).cross(c - a).length() > THINNEST * a.distance_squared(b).max(a.distance_squared(c))
    };
    let mut is_used = vec![false; positions.len()];
    for corner in triangles
        .iter()
        .filter(|corners| has_area(corners))
        .flatten()
    {
        is_used[*corner as usize] = true;
    }
    let merged = first_twins(positions, &is_used);
    let weld = |(corners, source): (&[u32; 3], u32)| Triangle {
        corners: corners.map(|i| merged[i as usize]),
        source,
        is_flipped: false,
    };
    let whole = triangles
        .iter()
        .zip(0..)
        .filter(|(corners, _)| has_area(corners));
    let mut welded = whole
        .map(weld)
        .filter(|triangle| has_area(&triangle.corners))
        .collect();
    remove_repeats(&mut welded, positions.len());
    welded
}

/// For each vertex in use, the one that stands for all those at its place.
fn first_twins(positions: &[DVec3], is_used: &[bool]) -> Vec<u32> {
    let used = || {
        positions
            .iter()
            .zip(0u32..)
            .filter(|(_, index)| is_used[*index as usize])
    };
    let (min, max) = bounds(used().map(|(position, _)| *position));
    let tolerance = min.distance(max) / 2.0 * WELD;

    // Sorted along a direction that no facet is likely to face, twins lie next to each other.
    let mut order: Vec<_> = used()
        .map(|(position, index)| ((position - min).dot(SLANT), index))
        .collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut merged = vec![0; positions.len()];
    let mut kept = Vec::<(f64, u32)>::new();
    for (along, index) in order {
        let mut near = kept
            .iter()
            .rev()
            .take_while(|(other, _)| along - other <= tolerance);
        let twin = near.find(|(_, other)| {
            positions[*other as usize].distance(positions[index as usize]) <= tolerance
        });
        merged[index as usize] = twin.map_or(index, |twin| twin.1);
        if merged[index as usize] == index {
            kept.push((along, index));
        }
    }
    merged
}

/// The piece of each vertex, and the pieces in the file's order.
fn pieces(
    triangles: &[Triangle],
    vertex_count: usize,
    objects: &[(usize, Arc<Label>)],
) -> (Vec<u32>, Vec<Piece>) {
    let mut groups = Groups::new(vertex_count);
    for triangle in triangles {
        let [a, b, c] = triangle.corners;
        groups.join(a, b);
        groups.join(a, c);
    }
    let mut piece_of_root = vec![u32::MAX; vertex_count];
    let mut pieces = Vec::<Piece>::new();
    for triangle in triangles {
        let piece = &mut piece_of_root[groups.root(triangle.corners[0]) as usize];
        if *piece == u32::MAX {
            *piece = pieces.len() as u32;
            let object =
                objects.partition_point(|(first, _)| *first <= triangle.source as usize) - 1;
            pieces.push(Piece {
                name: objects[object].1.name.clone(),
                triangle_count: 0,
            });
        }
        pieces[*piece as usize].triangle_count += 1;
    }
    let piece_of = (0..vertex_count as u32)
        .map(|vertex| piece_of_root[groups.root(vertex) as usize])
        .collect();
    (piece_of, pieces)
}

/// Keeps only the vertices in use, renumbered, centred and scaled.
fn normalised(positions: &[DVec3], triangles: &mut [Triangle]) -> Result<(Vec<Vec3>, DAffine3)> {
    let mut renumbered = vec![u32::MAX; positions.len()];
    let mut used = Vec::new();
    for corner in triangles
        .iter_mut()
        .flat_map(|triangle| &mut triangle.corners)
    {
        if renumbered[*corner as usize] == u32::MAX {
            renumbered[*corner as usize] = used.len() as u32;
            used.push(positions[*corner as usize]);
        }
        *corner = renumbered[*corner as usize];
    }
    let (min, max) = bounds(used.iter().copied());
    let center = min.midpoint(max);
    let radius = used
        .iter()
        .map(|position| position.distance(center))
        .fold(0.0, f64::max);
    ensure!(
        radius.is_normal(),
        "the coordinates are too large or too small"
    );
    let source_from_stone =
        DAffine3::from_translation(center) * DAffine3::from_scale(DVec3::splat(radius));
    let scaled = |position: &DVec3| ((position - center) / radius).as_vec3();
    Ok((used.iter().map(scaled).collect(), source_from_stone))
}

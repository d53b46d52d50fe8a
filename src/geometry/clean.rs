//! From untidy triangles to a [`Stone`]: weld, split into pieces, wind outward, centre and scale.

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3, dvec3};

use super::{
    Piece, Stone,
    convex::{Convex, Unfit},
    flat_normal,
    soup::Soup,
    topology::{Edges, Groups, Triangle, find_facets, is_open, remove_repeats, wind_outward},
};
use crate::preset::{Import, UpAxis};

/// Vertices closer than this share of the stone's size are one.
const WELD: f64 = 1e-6;

pub fn stone_from(soup: Soup, import: &Import) -> Result<Stone> {
    let Soup {
        mut positions,
        triangles,
        normals,
        objects,
        optics,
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
    let edges = Edges::new(&triangles, positions.len());
    wind_outward(&mut triangles, &positions, &edges);

    let file_normals = (!normals.is_empty()).then(|| {
        let of = |triangle: &Triangle| {
            let flat = flat_normal(triangle.wound().map(|corner| positions[corner as usize]));
            let [a, b, c] = normals
                .get(triangle.source as usize)
                .copied()
                .unwrap_or_default();
            let stored = if triangle.is_flipped {
                [a, c, b]
            } else {
                [a, b, c]
            };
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
    let pairs = stone
        .corners()
        .map(flat_normal)
        .zip(stone.file_normals.iter().flatten());
    let least_cos = pairs
        .flat_map(|(flat, normals)| normals.map(|normal| normal.dot(flat)))
        .fold(1.0, f32::min);
    stone.normal_deviation_deg = least_cos.acos().to_degrees();
    let has_dent = find_facets(&mut stone, &triangles, &edges);
    if !has_dent && !stone.is_open && (import.piece > 0 || stone.pieces.len() == 1) {
        (stone.is_convex, stone.convex) = match Convex::new(&stone) {
            Ok(convex) => (true, Some(convex)),
            Err(reason) => (reason == Unfit::TooManyFacets, None),
        };
    }
    Ok(stone)
}

fn upright(up: UpAxis) -> DMat3 {
    let axis = [
        DVec3::Y,
        DVec3::Z,
        DVec3::X,
        DVec3::NEG_Y,
        DVec3::NEG_Z,
        DVec3::NEG_X,
    ][up as usize];
    let turn = DMat3::from_quat(DQuat::from_rotation_arc(axis, DVec3::Y));
    DMat3::from_cols_array(&turn.to_cols_array().map(f64::round))
}

fn bounds(points: impl Iterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.fold((DVec3::MAX, DVec3::MIN), |(min, max), point| {
        (min.min(point), max.max(point))
    })
}

/// The triangles that have area, once each, with nearby corners merged.
fn welded(positions: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Triangle> {
    let has_area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        (b - a).cross(c - a).length() > 1e-9 * a.distance_squared(b).max(a.distance_squared(c))
    };
    let mut is_used = vec![false; positions.len()];
    triangles
        .iter()
        .filter(|corners| has_area(corners))
        .flatten()
        .for_each(|corner| is_used[*corner as usize] = true);
    let used = || {
        positions
            .iter()
            .zip(0u32..)
            .filter(|(_, index)| is_used[*index as usize])
    };
    let (min, max) = bounds(used().map(|(position, _)| *position));
    let tolerance = min.distance(max) / 2.0 * WELD;

    // Sorted along a direction that no facet is likely to face, twins lie next to each other.
    let slant = dvec3(0.5377, 0.6719, 0.5093);
    let mut order: Vec<_> = used()
        .map(|(position, index)| ((position - min).dot(slant), index))
        .collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (mut merged, mut kept) = (vec![0; positions.len()], Vec::<(f64, u32)>::new());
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

/// The piece of each vertex, and the pieces in the file's order.
fn pieces(
    triangles: &[Triangle],
    vertex_count: usize,
    objects: &[(usize, String)],
) -> (Vec<u32>, Vec<Piece>) {
    let mut groups = Groups::new(vertex_count);
    for &Triangle {
        corners: [a, b, c], ..
    } in triangles
    {
        groups.join(a, b);
        groups.join(a, c);
    }
    let (mut piece_of_root, mut pieces) = (vec![u32::MAX; vertex_count], Vec::<Piece>::new());
    for triangle in triangles {
        let piece = &mut piece_of_root[groups.root(triangle.corners[0]) as usize];
        if *piece == u32::MAX {
            *piece = pieces.len() as u32;
            let object =
                objects.partition_point(|(first, _)| *first <= triangle.source as usize) - 1;
            pieces.push(Piece {
                name: objects[object].1.clone(),
                triangle_count: 0,
            });
        }
        pieces[*piece as usize].triangle_count += 1;
    }
    (
        (0..vertex_count as u32)
            .map(|vertex| piece_of_root[groups.root(vertex) as usize])
            .collect(),
        pieces,
    )
}

/// Keeps only the vertices in use, renumbered, centred and scaled.
fn normalised(positions: &[DVec3], triangles: &mut [Triangle]) -> Result<(Vec<Vec3>, DAffine3)> {
    let (mut renumbered, mut used) = (vec![u32::MAX; positions.len()], Vec::new());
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
    let radius = Some(radius)
        .filter(|radius| radius.is_normal())
        .context("the coordinates are too large or too small")?;
    let source_from_stone =
        DAffine3::from_translation(center) * DAffine3::from_scale(DVec3::splat(radius));
    Ok((
        used.iter()
            .map(|position| ((position - center) / radius).as_vec3())
            .collect(),
        source_from_stone,
    ))
}

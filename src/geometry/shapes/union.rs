//! The outer surface of convex solids that pass through each other.

use anyhow::Result;
use glam::DVec3;

use super::Faces;
use crate::geometry::halfspaces::{self, Plane};

/// For solids of about unit size.
const TOLERANCE: f64 = 1e-9;

/// One closed surface of triangles, with no wall between the solids.
pub fn union(solids: &[Vec<Plane>]) -> Result<Faces> {
    let mut pieces = Faces::new();
    for (index, solid) in solids.iter().enumerate() {
        let mut own = halfspaces::faces(solid)?;
        for (other_index, other) in solids
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index)
        {
            own = own
                .into_iter()
                .flat_map(|face| outside(face, other, index < other_index))
                .collect();
        }
        pieces.extend(own);
    }
    let corners = pieces.concat();
    Ok(pieces
        .iter()
        .flat_map(|piece| stitched(piece, &corners))
        .collect())
}

fn area(polygon: &[DVec3]) -> f64 {
    let fan = polygon
        .windows(2)
        .map(|pair| (pair[0] - polygon[0]).cross(pair[1] - polygon[0]));
    fan.sum::<DVec3>().length() / 2.0
}

/// The convex pieces of a face that lie outside a solid. Where the face lies in one of the solid's own, as their bases
/// do, only the one that `wins` is kept.
fn outside(face: Vec<DVec3>, solid: &[Plane], wins: bool) -> Faces {
    let mut pieces = Faces::new();
    let mut inside = face.clone();
    for plane in solid {
        if face
            .iter()
            .all(|corner| plane.height(*corner).abs() < TOLERANCE)
        {
            if wins {
                return vec![face];
            }
            continue;
        }
        let flipped = Plane {
            normal: -plane.normal,
            offset: -plane.offset,
        };
        pieces.push(flipped.clip(inside.clone(), TOLERANCE));
        inside = plane.clip(inside, TOLERANCE);
    }
    if area(&inside) < TOLERANCE * TOLERANCE {
        return vec![face];
    }
    pieces.retain(|piece| area(piece) >= TOLERANCE * TOLERANCE);
    pieces
}

/// A piece as triangles, with a corner wherever a neighbour has one on its edge, so that no crack opens there.
fn stitched(piece: &[DVec3], all_corners: &[DVec3]) -> Faces {
    const ON_EDGE: f64 = 1e-7;
    let mut outline = Vec::new();
    for (&from, &to) in piece.iter().zip(piece.iter().cycle().skip(1)) {
        let (along, length) = (to - from).normalize_and_length();
        let (min, max) = (from.min(to) - ON_EDGE, from.max(to) + ON_EDGE);
        let near = all_corners.iter().filter(|corner| {
            corner.x >= min.x && corner.x <= max.x && corner.y >= min.y && corner.y <= max.y
        });
        let on_edge = near.filter(|corner| (*corner - from).cross(along).length() < ON_EDGE);
        let mut stops: Vec<_> = on_edge
            .map(|corner| ((corner - from).dot(along), *corner))
            .collect();
        stops.retain(|(travel, _)| (ON_EDGE..length - ON_EDGE).contains(travel));
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops.dedup_by(|a, b| a.0 - b.0 < ON_EDGE);
        outline.push(from);
        outline.extend(stops.into_iter().map(|(_, corner)| corner));
    }
    if outline.len() == piece.len() {
        return vec![outline];
    }
    let middle = piece.iter().sum::<DVec3>() / piece.len() as f64;
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.map(|(from, to)| vec![middle, *from, *to]).collect()
}

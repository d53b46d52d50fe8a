//! Crystals, clusters of them, and rough stones, as the planes that bound them.

use std::f64::consts::TAU;

use anyhow::Result;
use glam::{DAffine3, DQuat, DVec2, DVec3, dvec3};

use super::{Crystals, random_vector, signed_random, union::union};
use crate::{
    cubemap::spiral_direction,
    geometry::{
        Stone,
        halfspaces::{self, Plane},
        soup::Soup,
    },
    preset::{Cluster, Crystal, Rough, Shading},
};

/// The faces of a quartz point lean 51.8° from level. This is the tangent.
const POINT_SLOPE: f64 = 1.27;
const GOLDEN_ANGLE: f64 = 2.399_963;

/// A prism round Y, 2 wide, with its middle at the origin.
pub fn crystal(crystal: &Crystal) -> Vec<Plane> {
    let half_height = f64::from(crystal.height_to_width);
    let sides = crystal.sides as usize;
    let unevenness = f64::from(crystal.unevenness);
    let mut planes = Vec::new();
    for side in 0..sides {
        let shift = |stream| unevenness * signed_random(crystal.seed, side, stream);
        let flat = DVec2::from_angle(TAU * side as f64 / sides as f64);
        let outward = dvec3(flat.x, 0.0, flat.y);
        planes.push(Plane::at(
            outward * (1.0 + 1.2 * shift(0) / sides as f64),
            outward,
        ));
        for (up, stream) in [(DVec3::Y, 1), (DVec3::NEG_Y, 2)]
            .into_iter()
            .take(crystal.points as usize)
        {
            // In quartz, every other face of a point grows larger.
            let growth = 0.25 * unevenness * (side % 2) as f64 + 0.2 * shift(stream);
            planes.push(Plane::at(
                up * (half_height + growth),
                up + POINT_SLOPE * outward,
            ));
        }
    }
    if crystal.points < 2 {
        planes.push(Plane::at(DVec3::NEG_Y * half_height, DVec3::NEG_Y));
    }
    planes
}

/// Planes that touch an ellipsoid, each pushed in a little, as chips are struck from a lump.
pub fn rough(rough: &Rough) -> Vec<Plane> {
    let (count, unevenness) = (rough.faces as usize, f64::from(rough.unevenness));
    let half_size = DVec3::ONE
        + unevenness * (dvec3(0.35, -0.2, 0.0) + 0.2 * random_vector(rough.seed, count, 0));
    let plane = |index: usize| {
        let wander = 1.3 / (count as f64).sqrt() * random_vector(rough.seed, index, 0);
        let normal = (spiral_direction(index, count).as_dvec3() + wander).normalize();
        let depth = 0.1 * unevenness * (1.0 + signed_random(rough.seed, index, 3));
        Plane {
            normal,
            offset: (normal * half_size).length() * (1.0 - depth),
        }
    };
    (0..count).map(plane).collect()
}

/// Where each crystal of a cluster stands. The first is the tallest, and the later ones lean farther out round it.
fn placements(cluster: &Cluster, shape_height: f64) -> Vec<DAffine3> {
    let place = |index: usize| {
        let random = |stream| signed_random(cluster.seed, index, stream);
        let outwardness = (index as f64 / f64::from(cluster.count - 1)).sqrt();
        let lean = f64::from(cluster.spread_deg).to_radians()
            * (0.08 + 0.92 * outwardness)
            * (1.0 + 0.12 * random(0));
        let heading = DQuat::from_rotation_y(GOLDEN_ANGLE * index as f64 + 0.4 * random(1));
        let turn = heading * DQuat::from_rotation_x(lean) * DQuat::from_rotation_y(random(2));
        let height = (1.0 - 0.48 * outwardness) * (1.0 + 0.2 * random(3) * outwardness);
        let width = height / f64::from(cluster.height_to_width) * (1.0 + 0.2 * random(4));
        // The feet lie within the first crystal's, and reach under the ground.
        let foot = heading * DVec3::Z * 0.42 * outwardness / f64::from(cluster.height_to_width);
        let middle = foot + turn * DVec3::Y * 0.42 * height;
        DAffine3::from_scale_rotation_translation(
            dvec3(width / 2.0, height / shape_height, width / 2.0),
            turn,
            middle,
        )
    };
    (0..cluster.count as usize).map(place).collect()
}

pub fn cluster(cluster: &Cluster) -> Result<Stone> {
    let planes = crystal(&Crystal {
        height_to_width: cluster.height_to_width,
        points: 1,
        unevenness: 0.6,
        seed: cluster.seed,
        ..Crystal::default()
    });
    let placements = placements(cluster, 2.0 * f64::from(cluster.height_to_width));
    let placed = |placement: &DAffine3| -> Vec<_> {
        let for_normals = placement.matrix3.inverse().transpose();
        let moved = |plane: &Plane| {
            Plane::at(
                placement.transform_point3(plane.normal * plane.offset),
                for_normals * plane.normal,
            )
        };
        planes
            .iter()
            .map(moved)
            .chain([Plane::at(DVec3::ZERO, DVec3::NEG_Y)])
            .collect()
    };
    let solids: Vec<_> = placements.iter().map(placed).collect();
    let mut stone = Stone::of_soup(Soup::of_faces(&union(&solids)?)?, Shading::Flat)?;
    let shape = Stone::of_soup(Soup::of_faces(&halfspaces::faces(&planes)?)?, Shading::Flat)?;
    let in_stones = |placement: &DAffine3| {
        (stone.source_from_stone.inverse() * placement * shape.source_from_stone).as_affine3a()
    };
    stone.cluster = Some(Crystals {
        cluster_from_shape: placements.iter().map(in_stones).collect(),
        shape: shape.into(),
    });
    // It was grown about a unit high, while every other built stone is exported with radius near 1.
    stone.source_from_stone = DAffine3::IDENTITY;
    Ok(stone)
}

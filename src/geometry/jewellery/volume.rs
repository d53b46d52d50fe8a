//! The volume of metal, measured along a grid of parallel lines.

use std::collections::BTreeMap;

use glam::{Quat, USizeVec2, Vec3, Vec3Swizzles, vec2};

use super::{JewelPart, shells::area_vector};

/// There are this many lines each way. A band comes within 0.5% of its true volume.
const LINES: usize = 384;

/// Where a line passes through a body's surface.
#[derive(Clone, Copy)]
struct Crossing {
    depth: f32,
    /// 1 on the way in, and -1 on the way out.
    step: i32,
    /// Bodies are numbered from the smallest.
    body: usize,
}

/// The volume of each part. A cavity is empty, and where bodies overlap, as claws and bands do, the space goes to the
/// larger alone. A body of several materials is shared out by their areas.
pub fn volumes(parts: &[&JewelPart]) -> Vec<f32> {
    let area_of = |part: &JewelPart| {
        part.mesh
            .corners()
            .map(|corners| area_vector(corners).length())
            .sum::<f32>()
    };
    let areas: Vec<_> = parts.iter().map(|part| area_of(part)).collect();
    let mut body_areas = BTreeMap::<u32, f32>::new();
    for (part, area) in parts.iter().zip(&areas) {
        *body_areas.entry(part.body.id).or_default() += area;
    }
    let mut bodies: Vec<_> = body_areas.iter().collect();
    bodies.sort_by(|a, b| a.1.total_cmp(b.1));
    let numbers: BTreeMap<_, _> = bodies.iter().map(|(id, _)| **id).zip(0..).collect();

    // The lines are slanted, so that none runs along an edge or a flat side.
    let turn = Quat::from_euler(glam::EulerRot::XYZ, 0.61, 0.43, 0.27);
    let points = parts
        .iter()
        .flat_map(|part| &part.mesh.positions)
        .map(|point| turn * *point);
    let (min, max) = points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| {
        (min.min(point), max.max(point))
    });
    let spacing = (max - min).xy().max_element() / (LINES - 1) as f32;
    let mut lines = vec![Vec::new(); LINES * LINES];
    for part in parts {
        for corners in part.mesh.corners().chain(part.body.patches.iter().copied()) {
            add_crossings(
                &mut lines,
                corners.map(|corner| (turn * corner - min) / spacing),
                numbers[&part.body.id],
            );
        }
    }
    let mut lengths = vec![0.0; bodies.len()];
    for line in &mut lines {
        add_lengths(line, &mut lengths);
    }
    let volume = |(part, area): (&&JewelPart, f32)| {
        lengths[numbers[&part.body.id]] as f32 * spacing.powi(3) * area / body_areas[&part.body.id]
    };
    parts.iter().zip(areas).map(volume).collect()
}

fn add_crossings(lines: &mut [Vec<Crossing>], [a, b, c]: [Vec3; 3], body: usize) {
    let first = a.min(b).min(c).xy().ceil().as_usizevec2();
    let last = a
        .max(b)
        .max(c)
        .xy()
        .as_usizevec2()
        .min(USizeVec2::splat(LINES - 1));
    for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
        let [pa, pb, pc] = [a, b, c].map(|corner| corner.xy() - vec2(x as f32, y as f32));
        let areas = Vec3::new(pb.perp_dot(pc), pc.perp_dot(pa), pa.perp_dot(pb));
        let weights = areas / areas.element_sum();
        if weights.is_finite() && weights.min_element() >= 0.0 {
            lines[y * LINES + x].push(Crossing {
                depth: weights.dot(Vec3::new(a.z, b.z, c.z)),
                step: if areas.element_sum() < 0.0 { 1 } else { -1 },
                body,
            });
        }
    }
}

/// Adds to each body the length of the line that is in it, and in no larger one.
fn add_lengths(line: &mut Vec<Crossing>, lengths: &mut [f64]) {
    let mut windings = BTreeMap::<usize, i32>::new();
    for crossing in line.iter() {
        *windings.entry(crossing.body).or_default() += crossing.step;
    }
    // A line that has gone through a hole in a body tells nothing of that body.
    line.retain(|crossing| windings[&crossing.body] == 0);
    windings.clear();
    line.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    for pair in line.windows(2) {
        *windings.entry(pair[0].body).or_default() += pair[0].step;
        if let Some((body, _)) = windings.iter().rev().find(|(_, winding)| **winding > 0) {
            lengths[*body] += f64::from(pair[1].depth - pair[0].depth);
        }
    }
}

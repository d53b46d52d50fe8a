//! Texture coordinates for any closed mesh: patches that face along one axis, laid flat and packed in rows.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use rustc_hash::FxHashMap;

use crate::geometry::write::Mesh;

const SIDES: [Vec3; 6] = [
    Vec3::Z,
    Vec3::NEG_Z,
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Y,
    Vec3::NEG_Y,
];
/// A patch takes in triangles that lean up to 66° from its axis.
const LEAST_FACING: f32 = 0.4;
/// A patch notes its depth on a grid of this side, so that it never grows over itself.
const DEPTH_CELLS: f32 = 48.0;

struct Patch {
    side: Vec3,
    triangles: Vec<usize>,
    low: Vec2,
    size: Vec2,
}

/// A point as it is seen from one side.
fn flattened(point: Vec3, side: Vec3) -> Vec2 {
    [point.zy(), point.xz(), point.xy()][side.abs().max_position()]
}

/// The same surface with vertices split along its seams. `margin` is kept round each patch, as a share of the texture.
pub fn unwrapped(mesh: &Mesh, margin: f32) -> Mesh {
    let mut patches = patches(mesh);
    patches.sort_by(|a, b| b.size.y.total_cmp(&a.size.y));
    let area: f32 = patches
        .iter()
        .map(|patch| patch.size.element_product())
        .sum();
    // Very many patches must make do with less.
    let margin = margin.min(0.2 / (patches.len() as f32).sqrt());
    let mut scales = std::iter::successors(Some(area.max(1e-12).sqrt().recip()), |scale| {
        Some(scale * 0.97)
    });
    let (scale, corners) = scales
        .find_map(|scale| Some((scale, packed(&patches, scale, margin)?)))
        .expect("the margins alone fit");

    let mut whole = Mesh::default();
    for (patch, corner) in patches.iter().zip(corners) {
        let triangles: Vec<_> = patch
            .triangles
            .iter()
            .map(|index| mesh.triangles[*index])
            .collect();
        let mut part = mesh.part(&triangles);
        let place = |point: &Vec3| corner + (flattened(*point, patch.side) - patch.low) * scale;
        part.uvs = part.positions.iter().map(place).collect();
        whole.append(&part);
    }
    whole
}

/// Each patch's corner, if they fit into the unit square.
fn packed(patches: &[Patch], scale: f32, margin: f32) -> Option<Vec<Vec2>> {
    let mut cursor = Vec2::ZERO;
    let mut row_end = 0.0_f32;
    let place = |patch: &Patch| {
        let size = patch.size * scale + 2.0 * margin;
        if cursor.x + size.x > 1.0 {
            cursor = vec2(0.0, row_end);
        }
        let corner = cursor;
        cursor.x += size.x;
        row_end = row_end.max(corner.y + size.y);
        ((corner + size).max_element() <= 1.0).then_some(corner + margin)
    };
    patches.iter().map(place).collect()
}

fn patches(mesh: &Mesh) -> Vec<Patch> {
    let corners: Vec<_> = mesh.corners().collect();
    let normals: Vec<_> = corners
        .iter()
        .map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero())
        .collect();
    let edges = |index: usize| {
        [0, 1, 2]
            .map(|corner| [corner, (corner + 1) % 3].map(|corner| mesh.triangles[index][corner]))
    };
    let owners: FxHashMap<_, _> = (0..corners.len())
        .flat_map(|index| edges(index).map(|edge| (edge, index)))
        .collect();
    let (min, max) = mesh.bounds();
    let cell = (max - min).max_element() / DEPTH_CELLS;

    let mut seeds: Vec<_> = (0..corners.len()).collect();
    seeds.sort_by(|a, b| {
        normals[*b]
            .abs()
            .max_element()
            .total_cmp(&normals[*a].abs().max_element())
    });
    let mut is_taken = vec![false; corners.len()];
    let mut patches = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let side = SIDES
            .into_iter()
            .max_by(|a, b| a.dot(normals[seed]).total_cmp(&b.dot(normals[seed])))
            .expect("there are sides");
        let mut depths = FxHashMap::default();
        let mut lies_clear = |index: usize| {
            let middle = corners[index].iter().sum::<Vec3>() / 3.0;
            let depth = *depths
                .entry((flattened(middle, side) / cell).floor().as_ivec2())
                .or_insert(middle.dot(side));
            (depth - middle.dot(side)).abs() < 4.0 * cell
        };
        let mut triangles = vec![seed];
        let mut next = 0;
        while let Some(&index) = triangles.get(next) {
            next += 1;
            for &neighbour in edges(index)
                .iter()
                .filter_map(|[from, to]| owners.get(&[*to, *from]))
            {
                if !is_taken[neighbour]
                    && normals[neighbour].dot(side) > LEAST_FACING
                    && lies_clear(neighbour)
                {
                    is_taken[neighbour] = true;
                    triangles.push(neighbour);
                }
            }
        }
        let points = || {
            triangles
                .iter()
                .flat_map(|index| corners[*index])
                .map(|point| flattened(point, side))
        };
        let low = points().fold(Vec2::MAX, Vec2::min);
        let size = points().fold(Vec2::MIN, Vec2::max) - low;
        patches.push(Patch {
            side,
            triangles,
            low,
            size,
        });
    }
    patches
}

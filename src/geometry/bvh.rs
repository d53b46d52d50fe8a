//! A bounding volume hierarchy, laid out for `shaders/stone_mesh.wgsl`.

use glam::{Vec3A, Vec4};
use obvhs::{BvhBuildParams, aabb::Aabb, bvh2::builder::build_bvh2};

use super::Stone;

/// From here on, a quicker build is worth a slower tree.
const MANY_TRIANGLES: usize = 20_000;
/// Keeps rounding from letting a ray slip past a flat box.
const BOX_MARGIN: f32 = 1e-5;

pub struct Bvh {
    /// Two entries a node: the box's minimum with the count of triangles in `w`, and its maximum with the first
    /// triangle, or with the first of two adjacent children where the count is 0. Counts and indices are exact floats.
    pub nodes: Vec<Vec4>,
    /// Three corners a triangle, in the order of the leaves. Each `w` holds the file's normal there.
    pub corners: Vec<Vec4>,
}

impl Bvh {
    pub fn new(stone: &Stone) -> Self {
        let effort = if stone.triangles.len() < MANY_TRIANGLES {
            BvhBuildParams::medium_build()
        } else {
            BvhBuildParams::fastest_build()
        };
        let boxes = stone
            .corners()
            .map(|corners| Aabb::from_points(&corners.map(Vec3A::from)));
        let tree = build_bvh2(
            &boxes.collect::<Vec<_>>(),
            effort,
            &mut std::time::Duration::default(),
        );
        let node = |node: &obvhs::bvh2::node::Bvh2Node| {
            [
                (node.min - BOX_MARGIN).extend(node.prim_count as f32),
                (node.max + BOX_MARGIN).extend(node.first_index as f32),
            ]
        };
        let corners = |&index: &u32| {
            let normal = |corner: usize| {
                stone
                    .file_normals
                    .as_ref()
                    .map_or(0.0, |normals| packed(normals[index as usize][corner]))
            };
            [0, 1, 2].map(|corner| {
                stone.positions[stone.triangles[index as usize][corner] as usize]
                    .extend(normal(corner))
            })
        };
        let nodes = tree.nodes.iter().flat_map(node).collect();
        drop(tree.nodes);
        Self {
            nodes,
            corners: tree.primitive_indices.iter().flat_map(corners).collect(),
        }
    }
}

/// An octahedral encoding of 12 bits each way, which a float holds exactly (Cigolle et al., "A Survey of Efficient
/// Representations for Independent Unit Vectors", 2014).
fn packed(normal: glam::Vec3) -> f32 {
    const LEVELS: f32 = 4096.0;
    let n = normal / normal.abs().element_sum();
    let folded = if n.z >= 0.0 {
        n.truncate()
    } else {
        (1.0 - glam::vec2(n.y, n.x).abs()) * n.truncate().signum()
    };
    let steps = ((folded + 1.0) * (LEVELS / 2.0 - 1.0)).round();
    steps.x * LEVELS + steps.y
}

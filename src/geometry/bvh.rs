//! A bounding volume hierarchy, laid out for `shaders/common/hierarchy.wgsl`.

use glam::{Vec3, Vec3A, Vec4};
use obvhs::{BvhBuildParams, aabb::Aabb, bvh2::builder::build_bvh2};

use super::Stone;

/// From here on, a quicker build is worth a slower tree.
const MANY_TRIANGLES: usize = 20_000;
/// Keeps rounding from letting a ray slip past a flat box.
const BOX_MARGIN: f32 = 1e-5;

#[derive(Clone)]
pub struct Bvh {
    /// Two entries a node: the box's minimum with the count of triangles in `w`, and its maximum with the first
    /// triangle, or with the first of two adjacent children where the count is 0. Counts and indices are exact floats.
    pub nodes: Vec<Vec4>,
    /// Three corners a triangle, in the order of the leaves. Each `w` holds the file's normal there.
    pub corners: Vec<Vec4>,
}

impl Bvh {
    pub fn of_stone(stone: &Stone) -> Self {
        let corners =
            |index: usize| stone.triangles[index].map(|corner| stone.positions[corner as usize]);
        let normals = |index: usize| Some(stone.shading_normals(true)?[index]);
        Self::new(stone.triangles.len(), corners, normals).0
    }

    /// Also returns which triangle stands at each place among the leaves.
    pub fn new(
        count: usize,
        corners: impl Fn(usize) -> [Vec3; 3],
        normals: impl Fn(usize) -> Option<[Vec3; 3]>,
    ) -> (Self, Vec<u32>) {
        let effort = if count < MANY_TRIANGLES {
            BvhBuildParams::medium_build()
        } else {
            BvhBuildParams::fastest_build()
        };
        let boxes = (0..count).map(|index| Aabb::from_points(&corners(index).map(Vec3A::from)));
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
        let leaf = |&index: &u32| {
            let points = corners(index as usize);
            let normals = normals(index as usize).map_or([0.0; 3], |normals| normals.map(packed));
            [0, 1, 2].map(|corner| points[corner].extend(normals[corner]))
        };
        let nodes = tree.nodes.iter().flat_map(node).collect();
        drop(tree.nodes);
        let corners = tree.primitive_indices.iter().flat_map(leaf).collect();
        (Self { nodes, corners }, tree.primitive_indices)
    }

    pub fn triangle(&self, place: usize) -> [Vec3; 3] {
        [0, 1, 2].map(|corner| self.corners[3 * place + corner].truncate())
    }

    /// The corner that lies farthest in a direction.
    pub fn farthest_along(&self, direction: Vec3) -> Vec3 {
        let bound = |node: usize| {
            let [low, high] = [0, 1].map(|end| self.nodes[2 * node + end].truncate() * direction);
            low.max(high).element_sum()
        };
        let mut farthest = self.triangle(0)[0];
        let mut waiting = vec![0];
        while let Some(node) = waiting.pop() {
            let [count, first] = [0, 1].map(|end| self.nodes[2 * node + end].w as usize);
            if bound(node) <= farthest.dot(direction) {
                continue;
            }
            if count == 0 {
                let better = usize::from(bound(first + 1) > bound(first));
                waiting.extend([first + 1 - better, first + better]);
            }
            for corner in (first..first + count).flat_map(|place| self.triangle(place)) {
                if corner.dot(direction) > farthest.dot(direction) {
                    farthest = corner;
                }
            }
        }
        farthest
    }

    /// The place among the leaves of the nearest triangle that `counts`, and how far the ray goes to it.
    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(usize, f32)> {
        let mut nearest = None;
        let mut reach = f32::MAX;
        let mut waiting = vec![0];
        while let Some(node) = waiting.pop() {
            let [low, high] = [self.nodes[2 * node], self.nodes[2 * node + 1]];
            let [a, b] = [low, high].map(|corner| (corner.truncate() - origin) / direction);
            if a.min(b).max_element().max(0.0) > a.max(b).min_element().min(reach) {
                continue;
            }
            let first = high.w as usize;
            if low.w == 0.0 {
                waiting.extend([first, first + 1]);
            }
            for place in (first..first + low.w as usize).filter(|place| counts(*place)) {
                if let Some(travel) = travel_to(self.triangle(place), origin, direction)
                    .filter(|travel| *travel < reach)
                {
                    reach = travel;
                    nearest = Some((place, travel));
                }
            }
        }
        nearest
    }
}

/// Möller and Trumbore's test (1997), from either side.
fn travel_to([a, b, c]: [Vec3; 3], origin: Vec3, direction: Vec3) -> Option<f32> {
    let p = direction.cross(c - a);
    let q = (origin - a).cross(b - a);
    let found = Vec3::new((origin - a).dot(p), direction.dot(q), (c - a).dot(q)) / (b - a).dot(p);
    (found.min_element() >= 0.0 && found.x + found.y <= 1.0).then_some(found.z)
}

/// An octahedral encoding of 12 bits each way, which a float holds exactly (Cigolle et al., "A Survey of Efficient
/// Representations for Independent Unit Vectors", 2014).
fn packed(normal: Vec3) -> f32 {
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

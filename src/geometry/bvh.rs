//! A bounding volume hierarchy, laid out for `shaders/common/hierarchy.wgsl`.
//!
//! A search spends most of its time on reading nodes. So a fork has four children, which halves the steps down to a leaf,
//! and the corners of a box are rounded outward to a grid, which makes a node one vector.

use std::ops::Range;

use glam::{UVec3, UVec4, Vec3, Vec3A, Vec4};
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{builder::build_bvh2, node::Bvh2Node},
};

use super::Stone;

/// From here on, a quicker build is worth a slower tree.
const MANY_TRIANGLES: usize = 100_000;
const MOST_IN_LEAF: u32 = 3;
const CHILDREN: usize = 4;
/// Keeps rounding from letting a ray slip past a flat box.
const BOX_MARGIN: f32 = 1e-5;
const GRID_STEPS: u32 = u16::MAX as u32;
/// The rows that come before the forks.
const GRID_ROW: usize = 0;
const ROOT_ROW: usize = 1;
/// It fills up a fork that has too few children. Its box is inside out, so no ray enters it.
const NO_NODE: UVec4 = UVec4::new(GRID_STEPS, GRID_STEPS, GRID_STEPS, 1);

#[derive(Clone)]
pub struct Bvh {
    /// The grid, and then a node to a row. Of `x`, `y` and `z`, the low half is where its box begins on the grid, and the high
    /// half where it ends. `w` has its number of triangles in four bits, and above them its first triangle or child.
    rows: Vec<UVec4>,
    /// Three corners a triangle, in the order of the leaves. Each `w` holds the file's normal there.
    pub corners: Vec<Vec4>,
}

#[derive(Clone, Copy)]
struct Grid {
    origin: Vec3,
    step: f32,
}

impl Grid {
    fn around(root: &Bvh2Node) -> Self {
        let size = (root.max - root.min).max_element() + 2.0 * BOX_MARGIN;
        Self {
            origin: root.min - BOX_MARGIN,
            step: size / GRID_STEPS as f32,
        }
    }

    fn packed_box(self, node: &Bvh2Node) -> UVec3 {
        let on_grid = |point: Vec3| (point - self.origin) / self.step;
        let [low, high] = [
            on_grid(node.min - BOX_MARGIN).floor(),
            on_grid(node.max + BOX_MARGIN).ceil(),
        ]
        .map(|steps| steps.as_uvec3().min(UVec3::splat(GRID_STEPS)));
        low | high << 16_u32
    }
}

/// The nodes of a binary tree that become the children of one fork. The largest are opened first, as most rays enter those.
fn children_of(fork: &Bvh2Node, tree: &[Bvh2Node]) -> Vec<usize> {
    let pair = |node: &Bvh2Node| [0, 1].map(|child| node.first_index as usize + child);
    let mut children = pair(fork).to_vec();
    while children.len() < CHILDREN {
        let area = |place: &usize| tree[children[*place]].aabb().half_area();
        let forks = (0..children.len()).filter(|place| !tree[children[*place]].is_leaf());
        let Some(largest) = forks.max_by(|a, b| area(a).total_cmp(&area(b))) else {
            break;
        };
        let opened = children.swap_remove(largest);
        children.extend(pair(&tree[opened]));
    }
    children
}

fn rows_of(tree: &[Bvh2Node]) -> Vec<UVec4> {
    // The first rows are as many as a fork's, so that each fork fills one line of a cache.
    let mut rows = vec![NO_NODE; CHILDREN];
    let grid = Grid::around(&tree[0]);
    rows[GRID_ROW] = bytemuck::cast(grid.origin.extend(grid.step));
    let mut waiting = vec![(0, ROOT_ROW)];
    while let Some((index, row)) = waiting.pop() {
        let node = &tree[index];
        let mut first = node.first_index;
        if !node.is_leaf() {
            first = rows.len() as u32;
            waiting.extend(children_of(node, tree).into_iter().zip(rows.len()..));
            rows.extend([NO_NODE; CHILDREN]);
        }
        rows[row] = grid.packed_box(node).extend(first << 4 | node.prim_count);
    }
    rows
}

/// A row, unpacked.
struct Node {
    low: Vec3,
    high: Vec3,
    /// One of these two is empty.
    children: Range<usize>,
    triangles: Range<usize>,
}

impl Bvh {
    pub fn of_stone(stone: &Stone) -> Self {
        let corners =
            |index: usize| stone.triangles[index].map(|corner| stone.positions[corner as usize]);
        let normals = |index: usize| Some(stone.shading_normals(true)?[index]);
        Self::new(stone.triangles.len(), corners, normals).0
    }

    /// Of at least one triangle. Also returns which triangle stands at each place among the leaves.
    pub fn new(
        count: usize,
        corners: impl Fn(usize) -> [Vec3; 3],
        normals: impl Fn(usize) -> Option<[Vec3; 3]>,
    ) -> (Self, Vec<u32>) {
        let mut effort = if count < MANY_TRIANGLES {
            BvhBuildParams::medium_build()
        } else {
            BvhBuildParams::very_fast_build()
        };
        effort.max_prims_per_leaf = MOST_IN_LEAF;
        let boxes = (0..count).map(|index| Aabb::from_points(&corners(index).map(Vec3A::from)));
        let tree = build_bvh2(
            &boxes.collect::<Vec<_>>(),
            effort,
            &mut std::time::Duration::default(),
        );
        let leaf = |&index: &u32| {
            let points = corners(index as usize);
            let normals = normals(index as usize).map_or([0.0; 3], |normals| normals.map(packed));
            [0, 1, 2].map(|corner| points[corner].extend(normals[corner]))
        };
        let rows = rows_of(&tree.nodes);
        drop(tree.nodes);
        let corners = tree.primitive_indices.iter().flat_map(leaf).collect();
        (Self { rows, corners }, tree.primitive_indices)
    }

    pub fn rows(&self) -> &[UVec4] {
        &self.rows
    }

    pub fn triangle(&self, place: usize) -> [Vec3; 3] {
        [0, 1, 2].map(|corner| self.corners[3 * place + corner].truncate())
    }

    fn node(&self, row: usize) -> Node {
        let grid: Vec4 = bytemuck::cast(self.rows[GRID_ROW]);
        let point = |steps: UVec3| grid.truncate() + grid.w * steps.as_vec3();
        let (sides, link) = (self.rows[row].truncate(), self.rows[row].w as usize);
        let (first, count) = (link >> 4, link & 15);
        Node {
            low: point(sides & GRID_STEPS),
            high: point(sides >> 16_u32),
            children: first..first + if count == 0 { CHILDREN } else { 0 },
            triangles: first..first + count,
        }
    }

    fn children(&self, node: &Node) -> impl Iterator<Item = Node> {
        let rows = node.children.clone();
        rows.filter(|row| self.rows[*row] != NO_NODE)
            .map(|row| self.node(row))
    }

    /// The corner that lies farthest in a direction.
    pub fn farthest_along(&self, direction: Vec3) -> Vec3 {
        let bound = |node: &Node| {
            (node.low * direction)
                .max(node.high * direction)
                .element_sum()
        };
        let mut farthest = self.triangle(0)[0];
        let mut waiting = vec![self.node(ROOT_ROW)];
        while let Some(node) = waiting.pop() {
            if bound(&node) <= farthest.dot(direction) {
                continue;
            }
            let first = waiting.len();
            waiting.extend(self.children(&node));
            waiting[first..].sort_by(|a, b| bound(a).total_cmp(&bound(b)));
            for corner in node.triangles.flat_map(|place| self.triangle(place)) {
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
        let mut waiting = vec![self.node(ROOT_ROW)];
        while let Some(node) = waiting.pop() {
            let [a, b] = [node.low, node.high].map(|corner| (corner - origin) / direction);
            if a.min(b).max_element().max(0.0) > a.max(b).min_element().min(reach) {
                continue;
            }
            waiting.extend(self.children(&node));
            for place in node.triangles.filter(|place| counts(*place)) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_what_trying_every_triangle_finds() {
        let mut random = fastrand::Rng::with_seed(34);
        let mut point = move || 2.0 * Vec3::from_array([(); 3].map(|()| random.f32())) - 1.0;
        // One triangle is a root that is a leaf, and a few leave forks part empty. The last pile is flat.
        for (count, height) in [(1, 1.0), (5, 1.0), (11, 1.0), (700, 1.0), (200, 0.0)] {
            let squash = Vec3::new(1.0, height, 1.0);
            let mut triangle = |_| {
                let middle = point();
                [(); 3].map(|()| (middle + 0.2 * point()) * squash)
            };
            let triangles: Vec<_> = (0..count).map(&mut triangle).collect();
            let (bvh, order) = Bvh::new(count, |index| triangles[index], |_| None);
            for aim in triangles.iter().cycle().take(200) {
                let origin = 2.0 * point();
                let direction = (aim.iter().sum::<Vec3>() / 3.0 - origin).normalize();
                let travels = triangles
                    .iter()
                    .filter_map(|each| travel_to(*each, origin, direction));
                let (place, travel) = bvh.cast(origin, direction, |_| true).unwrap();
                assert!((travel - travels.fold(f32::MAX, f32::min)).abs() < 1e-5);
                assert_eq!(bvh.triangle(place), triangles[order[place] as usize]);

                let reaches = triangles
                    .iter()
                    .flatten()
                    .map(|corner| corner.dot(direction));
                let farthest = bvh.farthest_along(direction).dot(direction);
                assert_eq!(farthest, reaches.fold(f32::MIN, f32::max));
            }
        }
    }
}

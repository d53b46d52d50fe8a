//! Solids that touch: which triangles are walls between them, and which way the others face.
//!
//! Each triangle has two sides. Round an edge, the triangles part space into wedges, and the two sides that bound a
//! wedge look into the same region. A region's sides enclose a positive volume if it is outside, and a negative one if
//! it is inside. None of this depends on how the file winds its triangles.

use glam::{DVec3, Vec3};

use super::topology::{EdgeUse, Edges, Groups, SLANT, Triangle};

/// Triangles that leave an edge at angles closer than this, in radians, lie on each other.
const SAME_ANGLE: f64 = 1e-4;
/// Six times a volume that is only rounding.
const NO_VOLUME: f64 = 1e-7;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It has the inside of a solid on both sides.
    Wall,
    Surface {
        is_flipped: bool,
    },
    /// As on an open mesh.
    Unknown,
}

/// One for each triangle.
pub fn roles(triangles: &[Triangle], positions: &[Vec3], edges: &Edges) -> Vec<Role> {
    let point = |vertex: u32| positions[vertex as usize].as_dvec3();
    // Side `2t` is the front of triangle `t` as the file wound it, and `2t + 1` is its back.
    let mut regions = Groups::new(2 * triangles.len());
    for uses in edges.iter() {
        let fan = in_turn(uses, triangles, &point);
        for (before, after) in fan.iter().zip(fan.iter().cycle().skip(1)) {
            // A triangle that runs up the edge faces onward round it.
            regions.join(
                2 * before.triangle + u32::from(!before.rises),
                2 * after.triangle + u32::from(after.rises),
            );
        }
    }
    let mut volumes = vec![0.0; 2 * triangles.len()];
    for (triangle, index) in triangles.iter().zip(0..) {
        let [a, b, c] = triangle.corners.map(point);
        let volume = a.dot(b.cross(c));
        volumes[regions.root(2 * index) as usize] += volume;
        volumes[regions.root(2 * index + 1) as usize] -= volume;
    }
    let role = |index: u32| {
        let sides = [0, 1].map(|side| volumes[regions.root(2 * index + side) as usize]);
        let is_any_inside = sides.iter().any(|volume| *volume < -NO_VOLUME);
        match sides.map(|volume| volume > NO_VOLUME) {
            [true, false] => Role::Surface { is_flipped: false },
            [false, true] => Role::Surface { is_flipped: true },
            [false, false] if is_any_inside => Role::Wall,
            _ => Role::Unknown,
        }
    };
    (0..triangles.len() as u32).map(role).collect()
}

/// The uses of an edge, anticlockwise about its direction.
fn in_turn(
    uses: &[EdgeUse],
    triangles: &[Triangle],
    point: &impl Fn(u32) -> DVec3,
) -> Vec<EdgeUse> {
    if uses.len() <= 2 {
        return uses.to_vec();
    }
    let origin = point(uses[0].low);
    let axis = (point(uses[0].high) - origin).normalize();
    let right = axis.cross(SLANT);
    let up = axis.cross(right);
    let outward = |edge: &EdgeUse| point(edge.far_corner(triangles)) - origin;
    let angle = |edge: &EdgeUse| outward(edge).dot(up).atan2(outward(edge).dot(right));
    let mut fan = uses.to_vec();
    fan.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    // Triangles that lie on each other are stacked in the file's order, the same way up at every edge.
    for stack in fan.chunk_by_mut(|a, b| angle(b) - angle(a) < SAME_ANGLE) {
        stack.sort_by_key(|edge| edge.triangle);
        if axis.cross(outward(&stack[0])).dot(SLANT) < 0.0 {
            stack.reverse();
        }
    }
    fan
}

//! Which way up a stone was modelled.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::Stone;
use crate::preset::UpAxis;

/// A table is level to within 3°.
const LEVEL_COS: f32 = 0.9986;
/// It lies this close to the stone's top.
const TOP_DEPTH: f32 = 0.03;
/// It covers at least this share of the outline, beyond what the opposite side does.
const LEAST_TABLE: f32 = 0.03;
/// A flat side that covers more than this is the base of a rose cut or a cabochon.
const LEAST_BASE: f32 = 0.9;

fn direction(axis: UpAxis) -> DVec3 {
    match axis {
        UpAxis::Auto | UpAxis::Y => DVec3::Y,
        UpAxis::Z => DVec3::Z,
        UpAxis::X => DVec3::X,
        UpAxis::NegY => DVec3::NEG_Y,
        UpAxis::NegZ => DVec3::NEG_Z,
        UpAxis::NegX => DVec3::NEG_X,
    }
}

/// Turns a file's axis to +Y, exactly.
pub(super) fn upright(up: UpAxis) -> DMat3 {
    let turn = DMat3::from_quat(DQuat::from_rotation_arc(direction(up), DVec3::Y));
    DMat3::from_cols_array(&turn.to_cols_array().map(f64::round))
}

impl Stone {
    /// The axis of the file that points through the table, whichever it was read with. `None` without a clear table.
    pub(super) fn guess_up_axis(&self) -> Option<UpAxis> {
        let score = |axis: UpAxis| {
            let up = (upright(self.up_axis) * direction(axis)).as_vec3();
            let top = self.flat_share(up);
            let bottom = self.flat_share(-up);
            if top.max(bottom) > LEAST_BASE || self.is_smooth() {
                bottom - top
            } else {
                top - bottom
            }
        };
        let axes = UpAxis::ALL.iter().filter(|axis| **axis != UpAxis::Auto);
        let scored = axes.map(|&axis| (score(axis), axis));
        let (score, axis) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (score > LEAST_TABLE).then_some(axis)
    }

    /// Whether it has a flat top that is not a base.
    pub(super) fn has_table(&self) -> bool {
        let directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        directions
            .map(|up| self.flat_share(up))
            .any(|share| (2.0 * LEAST_TABLE..LEAST_BASE).contains(&share))
    }

    /// How much of the stone, seen from a direction, is a level face at its very top.
    fn flat_share(&self, up: Vec3) -> f32 {
        let heights = self.positions.iter().map(|position| position.dot(up));
        let top = heights.fold(f32::MIN, f32::max);
        let mut seen = f32::MIN_POSITIVE;
        let mut flat = 0.0;
        for [a, b, c] in self.corners() {
            let area = (b - a).cross(c - a);
            seen += area.dot(up).max(0.0);
            if area.dot(up) > LEVEL_COS * area.length() && a.dot(up) > top - TOP_DEPTH {
                flat += area.dot(up);
            }
        }
        flat / seen
    }
}

//! Boxes, cones, cylinders and wedges, in their own space. They follow `shaders/character/portable/shapes.wgsl`.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

/// What a solid's level sections are.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    /// Rectangles that narrow both ways.
    Box,
    Round,
    /// Rectangles that narrow only along X.
    Wedge,
}

/// It is a core with sharp edges, grown by the radius of its round ones.
pub struct Solid {
    pub section: Section,
    pub half_size: Vec3,
    /// Its width at the top, against that at the bottom.
    pub taper: f32,
    pub rounding: f32,
}

impl Solid {
    fn edge_radius(&self) -> f32 {
        self.rounding * self.half_size.min_element()
    }

    /// An oval section is a circle that has been widened by this.
    fn widening(&self) -> Vec3 {
        match self.section {
            Section::Round => (self.half_size / self.half_size.xz().min_element()).with_y(1.0),
            _ => Vec3::ONE,
        }
    }

    /// The core's half sizes at the bottom and at the top, before it is widened.
    fn core(&self) -> [Vec3; 2] {
        let depth = if self.section == Section::Wedge {
            1.0
        } else {
            self.taper
        };
        let sizes = self.half_size / self.widening();
        [sizes, sizes * vec3(self.taper, 1.0, depth)]
            .map(|sizes| (sizes - self.edge_radius()).max(Vec3::ZERO))
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let [bottom, top] = self.core();
        let outline = |across: f32| trapezoid(vec2(across, point.y), bottom.x, top.x, bottom.y);
        let beyond = match self.section {
            Section::Box => {
                let slope = (top - bottom) / (2.0 * bottom.y).max(1e-6);
                (point.abs() - bottom - slope * (point.y + bottom.y))
                    / (1.0 + slope * slope).powf(0.5)
            }
            Section::Round => {
                return outline((point / self.widening()).xz().length()) - self.edge_radius();
            }
            Section::Wedge => vec3(outline(point.x.abs()), f32::MIN, point.z.abs() - bottom.z),
        };
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - self.edge_radius()
    }

    /// Its point that lies farthest in a direction.
    pub fn farthest(&self, direction: Vec3) -> Vec3 {
        let toward = (direction * self.widening()).normalize_or(Vec3::Y);
        let outward = match self.section {
            Section::Round => toward.with_y(0.0).normalize_or_zero(),
            _ => toward.signum(),
        };
        let [bottom, top] = self.core();
        let (low, high) = (bottom * outward.with_y(-1.0), top * outward.with_y(1.0));
        let corner = if low.dot(toward) > high.dot(toward) {
            low
        } else {
            high
        };
        (corner + toward * self.edge_radius()) * self.widening()
    }

    /// The radius of a sphere round it.
    pub fn reach(&self) -> f32 {
        let [bottom, top] = self.core();
        (bottom.max(top) * self.widening()).length()
            + self.edge_radius() * self.widening().max_element()
    }
}

/// The distance to a trapezoid that is symmetrical about Y, from a point on its right.
fn trapezoid(point: Vec2, bottom: f32, top: f32, half_height: f32) -> f32 {
    let side = vec2(top - bottom, 2.0 * half_height);
    let from_foot = point - vec2(bottom, -half_height);
    let to_side =
        from_foot - side * (from_foot.dot(side) / side.length_squared().max(1e-12)).clamp(0.0, 1.0);
    let width = if point.y < 0.0 { bottom } else { top };
    let to_end = vec2((point.x - width).max(0.0), point.y.abs() - half_height);
    let gap = to_side.length().min(to_end.length());
    if to_side.x < 0.0 && to_end.y < 0.0 {
        -gap
    } else {
        gap
    }
}

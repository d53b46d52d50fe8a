//! A stone's facets, drawn flat.

use egui::{Painter, Pos2, Rect, Vec2, Visuals, vec2};
use glam::Vec3;

use crate::{
    editor::widgets::style::ACCENT,
    geometry::{Stone, flat_normal},
};

/// More lines than this are only a grey blot.
const MOST_LINES: usize = 6000;
const MOST_TRIANGLES: usize = 60_000;
const MARGIN: f32 = 3.0;
const LINE_WIDTH: f32 = 0.6;
/// The share of the accent colour in a facet that faces the viewer, and how far leaning changes it.
const LEVEL_SHADE: f32 = 0.3;
const SHADE_RANGE: f32 = 0.35;
/// A facet that faces the viewer less than this is edge on.
const EDGE_ON: f32 = 1e-3;

/// The stone's axes that point right, up and at the viewer.
#[derive(Clone, Copy)]
pub struct Diagram {
    right: Vec3,
    up: Vec3,
    toward: Vec3,
    /// It has room for the stone to reach at least this far each way.
    least_reach: Vec2,
}

pub const TOP: Diagram = Diagram {
    right: Vec3::X,
    up: Vec3::NEG_Z,
    toward: Vec3::Y,
    least_reach: Vec2::splat(1e-3),
};
/// Its scale stays the same while the angles change the stone's depth.
pub const SIDE: Diagram = Diagram {
    right: Vec3::X,
    up: Vec3::Y,
    toward: Vec3::Z,
    least_reach: vec2(1e-3, 1.0),
};

impl Diagram {
    /// The same view, as large as the stone allows.
    pub fn filling(self) -> Self {
        Self {
            least_reach: TOP.least_reach,
            ..self
        }
    }

    pub fn paint(self, painter: &Painter, rect: Rect, stone: &Stone, visuals: &Visuals) {
        let flat = |point: Vec3| vec2(point.dot(self.right), -point.dot(self.up));
        let reaches = stone.positions.iter().map(|point| flat(*point).abs());
        let reach = reaches.fold(self.least_reach, Vec2::max);
        let scale = (rect.shrink(MARGIN).size() / 2.0 / reach).min_elem();
        let place = |point: Vec3| rect.center() + flat(point) * scale;

        painter.add(self.facets(stone, place, visuals));
        if stone.creases.len() > MOST_LINES {
            return;
        }
        let is_seen = |normal: &Vec3| normal.dot(self.toward) > EDGE_ON;
        for crease in &stone.creases {
            if crease.normals.iter().any(is_seen) {
                painter.line_segment(crease.ends.map(place), (LINE_WIDTH, visuals.text_color()));
            }
        }
    }

    /// Those that face the viewer, lit from the top left.
    fn facets(self, stone: &Stone, place: impl Fn(Vec3) -> Pos2, visuals: &Visuals) -> egui::Mesh {
        let to_light = (self.up - self.right).normalize();
        let faces_viewer = |corners: &[Vec3; 3]| flat_normal(*corners).dot(self.toward) > 0.0;
        let mut mesh = egui::Mesh::default();
        for corners in stone.corners().filter(faces_viewer).take(MOST_TRIANGLES) {
            let shade = LEVEL_SHADE + SHADE_RANGE * flat_normal(corners).dot(to_light);
            let color = visuals
                .extreme_bg_color
                .lerp_to_gamma(ACCENT, shade.clamp(0.0, 1.0));
            let first = mesh.vertices.len() as u32;
            mesh.add_triangle(first, first + 1, first + 2);
            for corner in corners {
                mesh.colored_vertex(place(corner), color);
            }
        }
        mesh
    }
}

//! Where times lie along the timeline, and the marks of keys.

use egui::{Pos2, Rangef, Stroke, Ui, Vec2};

/// Scrubbing gives whole hundredths of a second.
const STEPS_PER_S: f32 = 100.0;
const KEY_RADIUS: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub span: Rangef,
    pub duration_s: f32,
}

impl TimeAxis {
    pub fn x_of(self, time_s: f32) -> f32 {
        egui::remap(time_s, 0.0..=self.duration_s, self.span)
    }

    pub fn time_at(self, x: f32) -> f32 {
        (egui::remap_clamp(x, self.span, 0.0..=self.duration_s) * STEPS_PER_S).round() / STEPS_PER_S
    }
}

/// A key that leaves the rest pose is a solid diamond, and one that does not is a small, hollow one.
pub fn paint_key(ui: &Ui, at: Pos2, moves: bool) {
    let visuals = ui.visuals();
    let (radius, fill, outline) = if moves {
        (KEY_RADIUS, visuals.warn_fg_color, Stroke::NONE)
    } else {
        (
            0.7 * KEY_RADIUS,
            visuals.extreme_bg_color,
            Stroke::new(1.0, visuals.weak_text_color()),
        )
    };
    let corners =
        [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|toward| at + toward * radius);
    ui.painter()
        .add(egui::Shape::convex_polygon(corners.to_vec(), fill, outline));
}

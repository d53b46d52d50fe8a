//! Picking a character's shapes, and the handles that move and size them.

use egui::{Color32, PointerButton, Pos2, Response, Ui};
use glam::{Vec3, vec3};

use super::selection::{PickedShape, ShapeSelection};
use crate::{
    editor::{
        panel_context::Playhead,
        widgets::{Screen, style::ACCENT},
    },
    material::character::{Figure, Shape, pose_name},
    preset::{Character, rotation_from_degrees},
};

const AXES: [(&str, Color32); 3] = [
    ("Move along X", Color32::from_rgb(240, 80, 80)),
    ("Move along Y", Color32::from_rgb(110, 210, 80)),
    ("Move along Z", Color32::from_rgb(80, 140, 255)),
];
/// In points on screen.
const AXIS_LENGTH: f32 = 64.0;
const SHORTEST_AXIS: f32 = 14.0;
const SMALLEST_RING: f32 = 12.0;
/// A shape stays large enough to be grown again.
const LEAST_RADIUS: f32 = 0.005;
const LEAST_SCALE: f32 = 0.01;

/// The factor by which a ring grows when its rim is dragged outward. It at most halves in one frame.
pub fn growth(outward_drag: f32, radius: f32) -> f32 {
    (1.0 + outward_drag / radius).max(0.5)
}

/// In model space.
enum Change {
    Move(Vec3),
    Grow(f32),
    MoveTip(Vec3),
}

pub struct Sculptor<'a> {
    pub screen: Screen,
    pub figure: Figure,
    pub character: &'a mut Character,
    pub selection: &'a mut ShapeSelection,
    pub playhead: &'a mut Playhead,
    /// Whether changes go into the key at the playhead, and not into the rest pose.
    pub poses: bool,
}

impl Sculptor<'_> {
    fn shape_under(&self, at: Pos2) -> Option<PickedShape> {
        let (origin, direction) = self.screen.ray(at);
        self.figure
            .shape_at(self.figure.cast(origin, direction)?)
            .map(PickedShape::of)
    }

    /// Returns whether it took the drag on the picture for itself.
    pub fn interact(&mut self, ui: &Ui, picture: &Response) -> bool {
        if let Some(at) = picture.interact_pointer_pos().filter(|_| picture.clicked()) {
            self.selection.shape = self.shape_under(at);
        }
        if picture.drag_started() {
            let origin = ui.input(|input| input.pointer.press_origin());
            let is_plain = ui.input(|input| input.modifiers.is_none());
            let grabbed = origin
                .filter(|_| is_plain && picture.dragged_by(PointerButton::Primary))
                .and_then(|at| self.shape_under(at));
            let grabbed = grabbed.filter(|shape| self.selection.has(shape.ball));
            self.selection.is_dragging = grabbed.is_some();
            self.selection.shape = grabbed.or(self.selection.shape);
        }
        let is_selected = |shape: &&Shape| self.selection.shape == Some(PickedShape::of(shape));
        let Some(shape) = self.figure.shapes.iter().find(is_selected).cloned() else {
            return false;
        };
        let is_dragged = picture.dragged() && self.selection.is_dragging;
        let body_drag =
            Some(picture.drag_delta()).filter(|drag| is_dragged && *drag != egui::Vec2::ZERO);
        if let Some(change) = self.handles(ui, &shape, body_drag) {
            self.apply(&shape, change);
        }
        is_dragged
    }

    fn handles(&self, ui: &Ui, shape: &Shape, body_drag: Option<egui::Vec2>) -> Option<Change> {
        let screen = &self.screen;
        let world_from_model = self.figure.world_from_model;
        let place = |point: Vec3| screen.project(world_from_model.transform_point3(point));
        let follow = |point: Vec3, drag| {
            world_from_model
                .inverse()
                .transform_vector3(screen.shift(world_from_model.transform_point3(point), drag))
        };
        let center = place(shape.center)?;
        let unit = follow(shape.center, egui::Vec2::X).length();
        let radius = (shape.radius / unit).max(SMALLEST_RING);
        screen.ring(ui, center, radius, false);

        let mut change = None;
        for (axis, (name, color)) in Vec3::AXES.into_iter().zip(AXES) {
            let arm = place(shape.center + axis * unit * AXIS_LENGTH)? - center;
            // An axis that points at the eye cannot be dragged along.
            if arm.length() > SHORTEST_AXIS {
                ui.painter_at(screen.rect)
                    .line_segment([center, center + arm], (2.0, color));
                let drag = screen.handle(ui, name, center + arm, color);
                change = change.or(drag.map(|drag| {
                    Change::Move(axis * unit * AXIS_LENGTH * drag.dot(arm) / arm.length_sq())
                }));
            }
        }
        let outward = egui::vec2(-1.0, -1.0).normalized();
        let drag = screen.handle(
            ui,
            "Radius handle",
            center + outward * radius,
            Color32::WHITE,
        );
        change = change.or(drag.map(|drag| Change::Grow(growth(drag.dot(outward), radius))));
        if shape.tip != Vec3::ZERO && !self.poses {
            let drag = screen.handle(
                ui,
                "Tip handle",
                place(shape.center + shape.tip)?,
                Color32::GOLD,
            );
            change =
                change.or(drag.map(|drag| Change::MoveTip(follow(shape.center + shape.tip, drag))));
        }
        let drag = screen
            .handle(ui, "Move handle", center, ACCENT)
            .or(body_drag);
        change.or(drag.map(|drag| Change::Move(follow(shape.center, drag))))
    }

    fn apply(&mut self, shape: &Shape, change: Change) {
        let name = pose_name(&self.character.balls[shape.ball], shape.is_mirror);
        if let Some(clip) = self.character.active_clip_mut().filter(|_| self.poses) {
            self.playhead.is_playing = false;
            let key = clip.key_at(clip.pose_at(self.playhead.time_s).time_s);
            let mut pose = key.ball(&name);
            match change {
                Change::Move(shift) | Change::MoveTip(shift) => pose.offset += shift,
                Change::Grow(growth) => pose.scale = pose.scale.max(LEAST_SCALE) * growth,
            }
            return key.set_ball(pose);
        }
        let ball = &mut self.character.balls[shape.ball];
        let flip = vec3(if shape.is_mirror { -1.0 } else { 1.0 }, 1.0, 1.0);
        match change {
            Change::Move(shift) => ball.center += shift * flip,
            Change::Grow(growth) => ball.radius = (ball.radius * growth).max(LEAST_RADIUS),
            Change::MoveTip(shift) => {
                ball.tip += rotation_from_degrees(ball.rotation_deg).inverse() * (shift * flip)
            }
        }
    }
}

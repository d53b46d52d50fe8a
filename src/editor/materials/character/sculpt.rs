//! Picking a character's shapes, and the handles that move, turn and size them.

use egui::{Color32, PointerButton, Pos2, Response, Ui};
use glam::{Quat, Vec3};

use super::{
    carrying::reshape,
    selection::{PickedShape, ShapeSelection},
};
use crate::{
    editor::{
        panel_context::Playhead,
        widgets::{Screen, style::ACCENT},
    },
    material::character::{
        Figure, Shape,
        similarity::{Similarity, flip},
        skeleton::Skeleton,
    },
    preset::{Character, Pattern, ShapeKind, degrees_near, rotation_from_degrees},
};

const AXES: [(&str, Color32); 3] = [
    ("X", Color32::from_rgb(240, 80, 80)),
    ("Y", Color32::from_rgb(110, 210, 80)),
    ("Z", Color32::from_rgb(80, 140, 255)),
];
/// In points on screen.
const AXIS_LENGTH: f32 = 64.0;
const TURNING_RADIUS: f32 = 86.0;
const RING_POINTS: usize = 48;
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
    Turn(Quat),
    MoveTip(Vec3),
    Bend(Vec3),
    MovePivot(Vec3),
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
        let skeleton = Skeleton::of(self.character);
        let pose = skeleton.pose(self.character.active_clip(), self.playhead.time_s);
        let joint = &skeleton.joints[shape.joint];
        match self.handles(
            ui,
            &shape,
            pose.whole[shape.joint].apply(joint.pivot),
            body_drag,
        ) {
            Some(change) if self.poses => self.pose(
                &joint.name,
                joint
                    .parent
                    .map_or(Similarity::REST, |parent| pose.whole[parent]),
                change,
            ),
            Some(change) => self.sculpt(&shape, change),
            None => {}
        }
        is_dragged
    }

    fn place(&self, point: Vec3) -> Option<Pos2> {
        self.screen
            .project(self.figure.world_from_model.transform_point3(point))
    }

    /// How far a point moves when it follows the pointer.
    fn follow(&self, point: Vec3, drag: egui::Vec2) -> Vec3 {
        let world_from_model = self.figure.world_from_model;
        world_from_model.inverse().transform_vector3(
            self.screen
                .shift(world_from_model.transform_point3(point), drag),
        )
    }

    fn dot(&self, ui: &Ui, name: &str, point: Vec3, color: Color32) -> Option<Vec3> {
        Some(self.follow(
            point,
            self.screen.handle(ui, name, self.place(point)?, color)?,
        ))
    }

    /// Those that are made later lie on top.
    fn handles(
        &self,
        ui: &Ui,
        shape: &Shape,
        pivot: Vec3,
        body_drag: Option<egui::Vec2>,
    ) -> Option<Change> {
        let center = self.place(shape.center)?;
        let unit = self.follow(shape.center, egui::Vec2::X).length();
        let radius = (shape.radius / unit).max(SMALLEST_RING);
        self.screen.ring(ui, center, radius, false);

        let mut change = None;
        // A plain ball looks the same however it is turned.
        let is_plain = shape.kind == ShapeKind::Sphere && shape.pattern == Pattern::Plain;
        if self.poses || !is_plain || !self.character.descendants(shape.ball).is_empty() {
            change = self.turning_rings(
                ui,
                if self.poses { pivot } else { shape.center },
                unit * TURNING_RADIUS,
            );
        }
        change = change.or(self.axes(ui, shape.center, unit * AXIS_LENGTH));
        let outward = egui::vec2(-1.0, -1.0).normalized();
        let drag = self.screen.handle(
            ui,
            "Radius handle",
            center + outward * radius,
            Color32::WHITE,
        );
        change = change.or(drag.map(|drag| Change::Grow(growth(drag.dot(outward), radius))));
        if shape.kind == ShapeKind::Tube && !self.poses {
            change = change.or(self
                .dot(
                    ui,
                    "Bend handle",
                    shape.center + shape.middle(),
                    Color32::LIGHT_YELLOW,
                )
                .map(Change::Bend));
        }
        if shape.tip != Vec3::ZERO {
            let tip = shape.center + shape.stretched(shape.tip);
            let swing = |shift: Vec3| {
                Quat::from_rotation_arc(
                    (tip - pivot).normalize_or(Vec3::Y),
                    (tip + shift - pivot).normalize_or(Vec3::Y),
                )
            };
            let shift = self.dot(ui, "Tip handle", tip, Color32::GOLD);
            change = change.or(shift.map(|shift| {
                if self.poses {
                    Change::Turn(swing(shift))
                } else {
                    Change::MoveTip(shift)
                }
            }));
        }
        if self.character.balls[shape.ball].pivot != Vec3::ZERO && !self.poses {
            change = change.or(self
                .dot(ui, "Pivot handle", pivot, Color32::MAGENTA)
                .map(Change::MovePivot));
        }
        let shift = self.dot(ui, "Move handle", shape.center, ACCENT);
        change.or(shift
            .or(body_drag.map(|drag| self.follow(shape.center, drag)))
            .map(Change::Move))
    }

    fn axes(&self, ui: &Ui, middle: Vec3, length: f32) -> Option<Change> {
        let center = self.place(middle)?;
        let mut change = None;
        for (axis, (name, color)) in Vec3::AXES.into_iter().zip(AXES) {
            let arm = self.place(middle + axis * length)? - center;
            // An axis that points at the eye cannot be dragged along.
            if arm.length() > SHORTEST_AXIS {
                ui.painter_at(self.screen.rect)
                    .line_segment([center, center + arm], (2.0, color));
                let drag =
                    self.screen
                        .handle(ui, &format!("Move along {name}"), center + arm, color);
                change = change
                    .or(drag
                        .map(|drag| Change::Move(axis * length * drag.dot(arm) / arm.length_sq())));
            }
        }
        change
    }

    /// A ring for each axis, with a handle where it runs most plainly across the screen.
    fn turning_rings(&self, ui: &Ui, middle: Vec3, radius: f32) -> Option<Change> {
        let mut change = None;
        for (index, (name, color)) in AXES.into_iter().enumerate() {
            let (axis, start) = (Vec3::AXES[index], Vec3::AXES[(index + 1) % 3]);
            let on_ring = |turns: f32| {
                self.place(
                    middle
                        + Quat::from_axis_angle(axis, turns * std::f32::consts::TAU)
                            * start
                            * radius,
                )
            };
            let ring = (0..RING_POINTS)
                .filter_map(|step| on_ring(step as f32 / RING_POINTS as f32))
                .collect();
            ui.painter_at(self.screen.rect)
                .add(egui::Shape::closed_line(
                    ring,
                    (1.0, color.gamma_multiply(0.7)),
                ));

            // Between the axes, where their own handles are not.
            let grips = [0.125, 0.375].into_iter().filter_map(|turns| {
                Some((
                    on_ring(turns)?,
                    (on_ring(turns + 0.01)? - on_ring(turns - 0.01)?) / 0.02,
                ))
            });
            let (at, per_turn) = grips.max_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
            let drag = self.screen.turning_handle(
                ui,
                &format!("Turn about {name}"),
                at,
                color.gamma_multiply(0.8),
            );
            let angle = |drag: egui::Vec2| {
                std::f32::consts::TAU * drag.dot(per_turn) / per_turn.length_sq().max(1.0)
            };
            change =
                change.or(drag.map(|drag| Change::Turn(Quat::from_axis_angle(axis, angle(drag)))));
        }
        change
    }

    /// `carrier` is how its parent has moved.
    fn pose(&mut self, name: &str, carrier: Similarity, change: Change) {
        let Some(clip) = self.character.active_clip_mut() else {
            return;
        };
        self.playhead.is_playing = false;
        let now = clip.pose_at(self.playhead.time_s);
        let mut pose = now.ball(name);
        match change {
            Change::Move(shift) => {
                pose.offset += carrier.matrix().inverse().transform_vector3(shift)
            }
            Change::Grow(growth) => pose.scale = pose.scale.max(LEAST_SCALE) * growth,
            Change::Turn(turn) => add_turn(
                &mut pose.rotation_deg,
                carrier.turn.inverse() * turn * carrier.turn,
            ),
            Change::MoveTip(_) | Change::Bend(_) | Change::MovePivot(_) => {}
        }
        clip.key_at(now.time_s).set_ball(pose);
    }

    fn sculpt(&mut self, shape: &Shape, change: Change) {
        let flip = flip(shape.is_mirror);
        let unturn = rotation_from_degrees(self.character.balls[shape.ball].rotation_deg).inverse();
        reshape(self.character, shape.ball, |ball| match change {
            Change::Move(shift) => ball.center += shift * flip,
            Change::Grow(growth) => ball.radius = (ball.radius * growth).max(LEAST_RADIUS),
            Change::Turn(turn) => ball.turn(Quat::from_scaled_axis(
                turn.to_scaled_axis() * flip * flip.x,
            )),
            Change::MoveTip(shift) => ball.tip += unturn * (shift * flip),
            Change::Bend(shift) => ball.bend += unturn * (shift * flip),
            Change::MovePivot(shift) => ball.pivot += shift * flip,
        });
    }
}

fn add_turn(degrees: &mut Vec3, turn: Quat) {
    *degrees = degrees_near(
        (turn * rotation_from_degrees(*degrees)).normalize(),
        *degrees,
    );
}

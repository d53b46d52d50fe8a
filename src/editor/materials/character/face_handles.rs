//! The rings that drag the eyes and the mouth over the model.

use egui::{Color32, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::sculpt::growth;
use crate::{
    editor::widgets::Screen,
    material::character::{Figure, OUTSIDE, face_map},
    preset::{Character, FaceKind, ImageRole},
};

/// A ring's radius on screen, in points.
const SMALLEST_RING: f32 = 14.0;
const LARGEST_RING: f32 = 400.0;
/// The square that grabs a ring fits inside it.
const GRIP_SHARE: f32 = 0.7;
/// Where the skin moves this many times as far as the pointer, it is seen edge on.
const MOST_SKIN_STRETCH: f32 = 3.0;

pub fn interact(ui: &Ui, screen: &Screen, figure: &Figure, character: &mut Character) {
    let features = [
        ("Left eye", ImageRole::Eyes, 1.0),
        ("Right eye", ImageRole::Eyes, -1.0),
        ("Mouth", ImageRole::Mouth, 1.0),
    ];
    for (name, role, side) in features {
        let (center, reach) = face_map::feature(character, role);
        let is_grid = face_map::kind(character, role) == FaceKind::Grid;
        let midline = if is_grid {
            0.0
        } else {
            face_map::midline(character)
        };
        let center = center.with_x(midline + side * (center.x - midline));
        if let Some((shift, growth)) = ring(ui, screen, figure, name, center, reach) {
            // Eyes on a grid move apart and together; classic ones move as a pair.
            face_map::place(
                character,
                role,
                shift * Vec2::new(if is_grid { side } else { 1.0 }, 1.0),
                growth,
            );
        }
    }
}

/// Returns how far it was moved over the front of the character, and how much it was grown.
fn ring(
    ui: &Ui,
    screen: &Screen,
    figure: &Figure,
    name: &str,
    center: Vec2,
    reach: f32,
) -> Option<(Vec2, f32)> {
    let model_from_face = figure.model_from_face;
    let world_from_face = figure.world_from_model * model_from_face;
    let cast = |origin, direction| {
        Some(
            model_from_face
                .inverse()
                .transform_point3(figure.cast(origin, direction)?),
        )
    };
    let front = world_from_face.transform_vector3(Vec3::Z);
    let on_skin = cast(
        world_from_face.transform_point3(center.extend(OUTSIDE)),
        -front,
    )
    .unwrap_or(center.extend(0.0));
    let point = world_from_face.transform_point3(on_skin);
    let at = screen
        .project(point)
        .filter(|_| front.dot(screen.lens.forward) < 0.0)?;
    let in_plane = |drag| {
        world_from_face
            .inverse()
            .transform_vector3(screen.shift(point, drag))
    };
    let radius = (reach / in_plane(egui::Vec2::Y).length()).clamp(SMALLEST_RING, LARGEST_RING);

    let (drag, is_active) = screen.grip(ui, &format!("{name} ring"), at, radius * GRIP_SHARE);
    screen.ring(ui, at, radius, is_active);
    let outward = egui::vec2(if name == "Right eye" { -1.0 } else { 1.0 }, -1.0).normalized();
    let sizing = screen.handle(
        ui,
        &format!("{name} size"),
        at + outward * radius,
        Color32::WHITE,
    );

    let over_skin = |drag: egui::Vec2| {
        let (origin, direction) = screen.ray(at + drag);
        let hit = cast(origin, direction).map(|hit| hit - on_skin);
        // At the outline, and past it, the skin is no guide.
        hit.filter(|shift| shift.length() < MOST_SKIN_STRETCH * in_plane(drag).length())
            .unwrap_or(in_plane(drag))
            .xy()
    };
    let grown = sizing.map(|drag| (Vec2::ZERO, growth(drag.dot(outward), radius)));
    grown.or(drag.map(|drag| (over_skin(drag), 1.0)))
}

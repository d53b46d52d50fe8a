//! The Shapes tab: the list of shapes, the selected one, and the body as a whole.

use egui::Ui;
use glam::{Vec3, vec3};

use super::{
    commands::{DELETE_SHAPE, DUPLICATE_SHAPE},
    selection::ShapeSelection,
};
use crate::{
    editor::{panel_context::PanelContext, widgets},
    material::character::Figure,
    picture::color::srgb_bytes,
    preset::{
        Ball, Character, Preset, ShapeKind, ShapeRole,
        table::{field_names, param, params},
    },
};

/// Rays that look for the skin start this far out, beyond any shape.
pub const OUTSIDE: f32 = 20.0;

/// `name`, or `name 2` and so on where it is taken.
pub fn unique_name<'a>(name: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let stem = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .trim_end();
    let candidates =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    candidates
        .into_iter()
        .find(|candidate| taken.clone().all(|other| other != candidate))
        .unwrap_or_default()
}

fn add(character: &mut Character, selection: &mut ShapeSelection, ball: Ball) {
    let name = unique_name(&ball.name, character.balls.iter().map(|ball| &ball.name));
    selection.select(character.balls.len());
    character.balls.push(Ball { name, ..ball });
}

pub fn duplicate(preset: &mut Preset, selection: &mut ShapeSelection) {
    if let (Some(index), Some(character)) = (selection.ball(preset), preset.character_mut()) {
        let ball = character.balls[index].clone();
        add(
            character,
            selection,
            Ball {
                center: ball.center + Vec3::Y * ball.radius,
                ..ball
            },
        );
    }
}

pub fn delete(preset: &mut Preset, selection: &mut ShapeSelection) {
    if let (Some(index), Some(character)) = (selection.ball(preset), preset.character_mut()) {
        character.balls.remove(index);
        selection.shape = None;
    }
}

/// What the Add menu offers. Each starts on the body's surface, where it can be seen, and those that clips move have
/// the names that clips look for.
fn starters(character: &Character) -> [(&'static str, Ball); 7] {
    let figure = Figure::posed(character, &Default::default());
    let heart = figure.heart();
    let color = character
        .balls
        .first()
        .map_or(Ball::default().color, |ball| ball.color);
    let on_skin = |name: &str, toward: Vec3, radius: f32| {
        let center = figure
            .cast(heart + toward.normalize() * OUTSIDE, -toward.normalize())
            .unwrap_or(heart);
        Ball {
            name: name.into(),
            center,
            radius,
            color,
            ..Ball::default()
        }
    };
    [
        ("Sphere", on_skin("sphere", vec3(0.6, 1.0, 0.0), 0.2)),
        (
            "Ellipsoid",
            Ball {
                shape: ShapeKind::Ellipsoid,
                stretch: vec3(0.8, 1.6, 0.6),
                ..on_skin("ellipsoid", vec3(0.5, 1.0, 0.0), 0.18)
            },
        ),
        (
            "Capsule",
            Ball {
                shape: ShapeKind::Capsule,
                taper: 0.5,
                ..on_skin("capsule", Vec3::Y, 0.12)
            },
        ),
        (
            "Pair of arms",
            Ball {
                shape: ShapeKind::Capsule,
                tip: vec3(0.2, -0.1, 0.05),
                taper: 0.7,
                mirror: true,
                ..on_skin("arm", vec3(1.0, -0.15, 0.1), 0.11)
            },
        ),
        (
            "Pair of feet",
            Ball {
                shape: ShapeKind::Ellipsoid,
                stretch: vec3(1.0, 0.7, 1.4),
                mirror: true,
                ..on_skin("foot", vec3(0.45, -1.0, 0.2), 0.17)
            },
        ),
        (
            "Hollow",
            Ball {
                role: ShapeRole::Carve,
                color: color * 0.4,
                ..on_skin("hollow", vec3(0.7, 0.6, 0.6), 0.14)
            },
        ),
        (
            "Patch of paint",
            Ball {
                role: ShapeRole::Paint,
                color: vec3(1.0, 0.9, 0.75),
                ..on_skin("paint", vec3(0.0, -0.7, 0.8), 0.2)
            },
        ),
    ]
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, selection: &mut ShapeSelection) {
    ui.separator();
    let selected = selection.ball(panel.preset);
    ui.horizontal(|ui| {
        ui.menu_button("Add shape", |ui| {
            let Some(character) = panel.preset.character_mut() else {
                return;
            };
            for (label, ball) in starters(character) {
                if ui.button(label).clicked() {
                    add(character, selection, ball);
                }
            }
        });
        ui.add_enabled_ui(selected.is_some(), |ui| {
            panel.command_button(ui, DUPLICATE_SHAPE, "Duplicate");
            panel.command_button(ui, DELETE_SHAPE, "Delete");
        });
    });
    let Some(character) = panel.preset.character_mut() else {
        return;
    };
    egui::ScrollArea::vertical()
        .id_salt("shapes")
        .max_height(150.0)
        .show(ui, |ui| list(ui, character, selection));
    ui.separator();
    match selected {
        Some(index) => details(ui, character, index),
        None => widgets::hint(
            ui,
            "Click a shape here or in the viewport, then drag it or its handles.",
        ),
    }
    panel.heading(ui, "Melting", "How the shapes join.", true, |ui, panel| {
        _ = panel.rows(ui, &params![Character: blend, color_sharpness]);
    });
    panel.plain_section(ui, param!(Character.body), false);
}

fn list(ui: &mut Ui, character: &mut Character, selection: &mut ShapeSelection) {
    for (index, ball) in character.balls.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            let mut is_shown = !ball.hidden;
            ui.checkbox(&mut is_shown, "")
                .accessible_name(format!("Show {}", ball.name))
                .on_hover_text("Show or hide");
            ball.hidden = !is_shown;
            let [r, g, b] = srgb_bytes(ball.color);
            let (swatch, _) = ui.allocate_exact_size(egui::vec2(12.0, 12.0), egui::Sense::hover());
            ui.painter()
                .circle_filled(swatch.center(), 6.0, egui::Color32::from_rgb(r, g, b));
            let kind = if ball.role == ShapeRole::Add {
                ball.shape.label()
            } else {
                ball.role.label()
            };
            let note =
                egui::RichText::new(format!("{kind}{}", if ball.mirror { " × 2" } else { "" }))
                    .weak();
            let row = egui::Button::selectable(selection.has(index), ball.name.as_str())
                .right_text(note)
                .truncate();
            if ui
                .add_sized([ui.available_width(), widgets::style::ROW], row)
                .accessible_name(format!("Select {}", ball.name))
                .clicked()
            {
                selection.select(index);
            }
        });
    }
}

fn details(ui: &mut Ui, character: &mut Character, index: usize) {
    let name = character.balls[index].name.clone();
    let typed = widgets::labelled(ui, "Name", "Clips find the shape by it.", |ui, width| {
        widgets::draft_field(ui, "Shape name", &name, "", width)
    });
    if let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) {
        let others = character
            .balls
            .iter()
            .map(|ball| &ball.name)
            .filter(|other| **other != name);
        character.rename_ball(index, unique_name(typed.trim(), others));
    }
    let ball = &mut character.balls[index];
    let mut names = field_names![Ball: shape, role, color, center, radius].to_vec();
    match ball.shape {
        ShapeKind::Sphere => {}
        ShapeKind::Ellipsoid => names.extend(field_names![Ball: stretch, rotation_deg]),
        ShapeKind::Capsule => names.extend(field_names![Ball: tip, taper, rotation_deg]),
    }
    if ball.role == ShapeRole::Paint {
        names.extend(field_names![Ball: softness]);
    }
    names.extend(field_names![Ball: mirror]);
    widgets::fields(ui, ball, &mut Ball::default(), &names);
}

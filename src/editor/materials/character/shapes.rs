//! The Shapes tab: the list of shapes, the selected one, and the body as a whole.

use egui::Ui;
use glam::Vec3;

use super::{
    carrying::reshape,
    commands::{DELETE_SHAPE, DUPLICATE_SHAPE},
    naming::unique_name,
    props::CopiedProp,
    selection::ShapeSelection,
    starters::{prop_starters, starters},
};
use crate::{
    editor::{panel_context::PanelContext, widgets},
    material::character::Figure,
    picture::color::srgb_bytes,
    preset::{
        Ball, Character, Pattern, Preset, ShapeKind, ShapeRole,
        table::{field_names, param, params},
    },
};

/// The list leaves this much of the panel to the selected shape's rows, but is never lower than the second.
const ROOM_FOR_ROWS: f32 = 440.0;
const LEAST_LIST_HEIGHT: f32 = 150.0;
const NO_PARENT: &str = "(none)";
const NO_PROP: &str = "(no prop)";
const NEW_PROP: &str = "A new prop";

fn add(character: &mut Character, selection: &mut ShapeSelection, ball: Ball) {
    let name = unique_name(&ball.name, character.balls.iter().map(|ball| &ball.name));
    selection.select(character.balls.len());
    selection.is_new = true;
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
        character.remove_ball(index);
        selection.shape = None;
    }
}

fn prop_menu(
    ui: &mut Ui,
    character: &mut Character,
    selection: &mut ShapeSelection,
    selected: Option<usize>,
    copied: &mut Option<CopiedProp>,
) {
    let room = crate::limits::BALLS.saturating_sub(character.balls.iter().map(Ball::copies).sum());
    for (label, balls) in prop_starters(character, selected) {
        if ui
            .add_enabled(balls.len() <= room, egui::Button::new(label))
            .clicked()
        {
            let first = character.balls.len();
            balls
                .into_iter()
                .for_each(|ball| add(character, selection, ball));
            selection.select(first);
        }
    }
    ui.separator();
    let chosen = selected.and_then(|index| CopiedProp::of(character, index));
    let copy = ui.add_enabled(chosen.is_some(), egui::Button::new("Copy prop"));
    if copy
        .on_hover_text("It can be pasted on any character that you open next.")
        .on_disabled_hover_text("Select a shape of a prop first.")
        .clicked()
    {
        *copied = chosen;
    }
    let paste = ui.add_enabled(
        copied.as_ref().is_some_and(|prop| prop.copies() <= room),
        egui::Button::new("Paste prop"),
    );
    if let Some(prop) = copied
        && paste
            .on_hover_text(format!("Hang “{}” on the selected shape.", prop.title()))
            .clicked()
    {
        selection.select(prop.paste(character, selected));
    }
}

pub fn show(
    ui: &mut Ui,
    panel: &mut PanelContext,
    selection: &mut ShapeSelection,
    copied: &mut Option<CopiedProp>,
) {
    ui.separator();
    // A frame late, since the click that added it would take the focus away again.
    let is_new = std::mem::take(&mut selection.is_new);
    let selected = selection.ball(panel.preset);
    ui.horizontal(|ui| {
        ui.menu_button("Add shape", |ui| {
            let Some(character) = panel.preset.character_mut() else {
                return;
            };
            for (label, ball) in starters(character, selected) {
                if ui.button(label).clicked() {
                    add(character, selection, ball);
                }
            }
        });
        if let Some(character) = panel.preset.character_mut() {
            let menu = ui.menu_button("Add prop", |ui| {
                prop_menu(ui, character, selection, selected, copied)
            });
            menu.response.on_hover_text(
                "A hat, a sword or anything else that hangs on the body without melting into it.",
            );
        }
        ui.add_enabled_ui(selected.is_some(), |ui| {
            panel.command_button(ui, DUPLICATE_SHAPE, "Duplicate");
            panel.command_button(ui, DELETE_SHAPE, "Delete");
        });
    });
    let Some(character) = panel.preset.character_mut() else {
        return;
    };
    let clicked = egui::ScrollArea::vertical()
        .id_salt("shapes")
        .max_height((ui.clip_rect().height() - ROOM_FOR_ROWS).max(LEAST_LIST_HEIGHT))
        .show(ui, |ui| list(ui, character, selection, is_new))
        .inner;
    ui.separator();
    match selection
        .shape
        .map(|shape| shape.ball)
        .filter(|ball| *ball < character.balls.len())
    {
        Some(index) => {
            let opened = panel
                .defaults
                .character()
                .map_or(&[][..], |opened| &opened.balls);
            let namesake = opened
                .iter()
                .find(|ball| ball.name == character.balls[index].name);
            let mut opened = namesake.cloned().unwrap_or_default();
            details(ui, character, index, is_new, &mut opened);
            ui.separator();
            rig_rows(ui, character, index, &mut opened);
        }
        None => widgets::hint(
            ui,
            "Click a shape here or in the viewport, then drag it or its handles.",
        ),
    }
    // Only now, so that a name that was being typed goes to the shape that it was meant for.
    if let Some(index) = clicked {
        selection.select(index);
        ui.ctx().request_repaint();
    }
    panel.heading(ui, "Melting", "How the shapes join.", true, |ui, panel| {
        _ = panel.rows(ui, &params![Character: blend, color_sharpness]);
    });
    panel.plain_section(ui, param!(Character.body), false);
}

/// Returns the shape that was clicked.
fn list(
    ui: &mut Ui,
    character: &mut Character,
    selection: &ShapeSelection,
    is_new: bool,
) -> Option<usize> {
    let mut clicked = None;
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
            let count = if ball.copies() > 1 {
                format!(" × {}", ball.copies())
            } else {
                String::new()
            };
            let note = match (ball.prop.as_str(), ball.parent.as_str()) {
                ("", "") => format!("{kind}{count}"),
                ("", parent) => format!("{kind}{count}, on {parent}"),
                (prop, _) => format!("{kind}{count}, in {prop}"),
            };
            let note = egui::RichText::new(note).weak();
            let row = egui::Button::selectable(selection.has(index), ball.name.as_str())
                .right_text(note)
                .truncate();
            let row = ui
                .add_sized([ui.available_width(), widgets::style::ROW], row)
                .accessible_name(format!("Select {}", ball.name));
            if is_new && selection.has(index) {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                clicked = Some(index);
            }
        });
    }
    clicked
}

fn details(ui: &mut Ui, character: &mut Character, index: usize, is_new: bool, opened: &mut Ball) {
    let name = character.balls[index].name.clone();
    let typed = widgets::labelled(ui, "Name", "Clips find the shape by it.", |ui, width| {
        if is_new {
            widgets::focus_draft_field(ui, "Shape name", &name);
        }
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
    let ball = &character.balls[index];
    let mut names = field_names![Ball: shape, role, color, finish, center, radius].to_vec();
    match ball.shape {
        ShapeKind::Sphere => {}
        ShapeKind::Ellipsoid => names.extend(field_names![Ball: stretch, rotation_deg]),
        ShapeKind::Capsule => names.extend(field_names![Ball: tip, taper, rotation_deg]),
        ShapeKind::Box | ShapeKind::Cylinder => {
            names.extend(field_names![Ball: stretch, taper, rounding, rotation_deg])
        }
        ShapeKind::Cone | ShapeKind::Wedge => {
            names.extend(field_names![Ball: stretch, rounding, rotation_deg])
        }
        ShapeKind::Torus => names.extend(field_names![Ball: thickness, rotation_deg]),
        ShapeKind::Tube => names.extend(field_names![Ball: tip, bend, taper, rotation_deg]),
    }
    if ball.role == ShapeRole::Paint {
        names.extend(field_names![Ball: softness]);
    } else {
        names.extend(field_names![Ball: blend]);
    }
    names.extend(field_names![Ball: pattern]);
    match ball.pattern {
        Pattern::Plain => {}
        Pattern::Bumps => names.extend(field_names![Ball: pattern_size]),
        _ => names.extend(field_names![Ball: pattern_color, pattern_size]),
    }
    names.extend(field_names![Ball: mirror, repeat]);
    if ball.repeat > 1 {
        names.extend(field_names![Ball: repeat_axis]);
    }
    reshape(character, index, |ball| {
        _ = widgets::fields(ui, ball, opened, &names)
    });
}

fn prop_rows(ui: &mut Ui, character: &mut Character, index: usize) {
    let (props, own) = (character.prop_names(), character.balls[index].prop.clone());
    let options: Vec<_> = [NO_PROP]
        .into_iter()
        .chain(props.iter().map(String::as_str))
        .chain([NEW_PROP])
        .collect();
    let help =
        "A prop's shapes melt and carve only among themselves. Its first shape carries the others.";
    let shown = if own.is_empty() { NO_PROP } else { &own };
    if let Some(chosen) = widgets::labelled(ui, "Part of", help, |ui, width| {
        widgets::combo(ui, "Part of", shown, &options, width)
    }) {
        character.balls[index].prop = match chosen.checked_sub(1) {
            None => String::new(),
            Some(place) if place < props.len() => props[place].clone(),
            Some(_) => unique_name(&character.balls[index].name, props.iter()),
        };
        character.free_prop_roots();
    }
    if own.is_empty() {
        return;
    }
    let help = "A game finds the prop's mesh by it.";
    let typed = widgets::labelled(ui, "Prop's name", help, |ui, width| {
        widgets::draft_field(ui, "Prop's name", &own, "", width)
    });
    if let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) {
        let name = unique_name(typed.trim(), props.iter().filter(|other| **other != own));
        let members = character.balls.iter_mut().filter(|ball| ball.prop == own);
        members.for_each(|ball| ball.prop.clone_from(&name));
    }
}

fn rig_rows(ui: &mut Ui, character: &mut Character, index: usize, opened: &mut Ball) {
    prop_rows(ui, character, index);
    // Neither it nor what it carries can carry it.
    let carried = character.descendants(index);
    let is_free = |other: &usize| *other != index && !carried.contains(other);
    let free = (0..character.balls.len())
        .filter(is_free)
        .map(|other| character.balls[other].name.clone());
    let parents: Vec<_> = [NO_PARENT.to_owned()].into_iter().chain(free).collect();
    let parent = &mut character.balls[index].parent;
    let shown = if parent.is_empty() {
        NO_PARENT
    } else {
        parent.as_str()
    };
    match widgets::labelled(
        ui,
        "Parent",
        "The shape that carries it, as you sculpt and in clips.",
        |ui, width| widgets::combo(ui, "Parent", shown, &parents, width),
    ) {
        Some(0) => {
            parent.clear();
            character.free_prop_roots();
        }
        Some(chosen) => parent.clone_from(&parents[chosen]),
        None => {}
    }
    widgets::fields(
        ui,
        &mut character.balls[index],
        opened,
        &field_names![Ball: follow_through, pivot],
    );
    let help =
        "Puts the pivot at its end that is nearest to its parent, or to the middle of the body.";
    if widgets::labelled(ui, "", "", |ui, _| {
        ui.button("Pivot where it joins")
            .on_hover_text(help)
            .clicked()
    }) {
        let figure = Figure::at_rest(character);
        let anchor = character.parents()[index]
            .map_or(figure.heart(), |parent| character.balls[parent].center);
        if let Some(shape) = figure
            .shapes
            .iter()
            .find(|shape| shape.ball == index && !shape.is_mirror)
        {
            // A limb's round end is its joint already.
            character.balls[index].pivot = if shape.tip == Vec3::ZERO {
                0.8 * (shape.farthest(anchor - shape.center) - shape.center)
            } else {
                Vec3::ZERO
            };
        }
    }
}

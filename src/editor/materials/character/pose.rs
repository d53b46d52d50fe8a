//! The rows of the pose at the playhead. Changing it makes a key there.

use egui::{Button, Ui};

use crate::{
    editor::widgets,
    preset::{BallPose, Character, Key, Transform, table::field_names},
};

const REST_FACE: &str = "(rest face)";

/// `shape` is the selected one, as keys call it.
pub fn show(
    ui: &mut Ui,
    character: &mut Character,
    time_s: f32,
    shape: Option<String>,
    copied: &mut Option<Key>,
) {
    let Some(clip) = character.active_clip() else {
        return;
    };
    let before = clip.pose_at(time_s);
    let mut key = before.clone();
    let is_key = clip.key_index_at(key.time_s).is_some();
    ui.horizontal(|ui| {
        ui.strong(format!(
            "{} at {:.2} s",
            if is_key { "Key" } else { "Pose" },
            key.time_s
        ));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            key_buttons(ui, &mut key, character, copied)
        });
    });
    expression_row(ui, &mut key, character);
    widgets::fields(ui, &mut key, &mut Key::default(), &field_names![Key: ease]);
    ui.label("The whole body");
    widgets::fields(
        ui,
        &mut key,
        &mut Key::default(),
        &field_names![Key: stretch],
    );
    widgets::fields(
        ui,
        &mut key.body,
        &mut Transform::default(),
        &field_names![Transform: position, rotation_deg, scale],
    );
    match shape {
        Some(name) => _ = ui.push_id("shape", |ui| shape_rows(ui, &mut key, &name)),
        None => widgets::hint(
            ui,
            "Click a shape in the viewport, and drag it or its rings to pose it. Any change makes a key.",
        ),
    }
    if key != before
        && let Some(clip) = character.active_clip_mut()
    {
        clip.set_pose(before.time_s, key);
    }
}

/// From the right.
fn key_buttons(ui: &mut Ui, key: &mut Key, character: &Character, copied: &mut Option<Key>) {
    let mut button = |verb: &str, applies: bool, help: &str| {
        ui.add_enabled(applies, Button::new(verb))
            .accessible_name(format!("{verb} pose"))
            .on_hover_text(help)
            .clicked()
    };
    if button("Mirror", true, "Swap the pose's left and right.") {
        *key = key.mirrored(&character.balls);
    }
    if button(
        "Paste",
        copied.is_some(),
        "Make the copied pose a key here, in any clip.",
    ) && let Some(copied) = copied
    {
        key.clone_from(copied);
    }
    if button("Copy", true, "Copy this pose.") {
        *copied = Some(key.clone());
    }
}

fn expression_row(ui: &mut Ui, key: &mut Key, character: &Character) {
    let faces: Vec<_> = [REST_FACE]
        .into_iter()
        .chain(character.expressions.iter().map(|face| face.name.as_str()))
        .collect();
    let shown = if key.expression.is_empty() {
        REST_FACE
    } else {
        &key.expression
    };
    let list = |ui: &mut Ui, width| widgets::combo(ui, "Expression", shown, &faces, width);
    match widgets::labelled(ui, "Expression", "Shown from this key to the next.", list) {
        Some(0) => key.expression.clear(),
        Some(index) => key.expression = faces[index].into(),
        None => {}
    }
}

fn shape_rows(ui: &mut Ui, key: &mut Key, name: &str) {
    ui.strong(name);
    let mut pose = key.ball(name);
    if widgets::fields(
        ui,
        &mut pose,
        &mut BallPose::default(),
        &field_names![BallPose: rotation_deg, offset, scale, stretch],
    ) {
        key.set_ball(pose);
    }
}

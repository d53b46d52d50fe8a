//! Play, scrub, loop and keys, under the viewport.

use egui::{Button, Sense, Ui, vec2};

use crate::{
    editor::{
        panels::Selection,
        widgets::{self, style},
    },
    preset::{Clip, Preset},
};

/// The playhead snaps to a key this near, in points.
const SNAP: f32 = 6.0;

/// Moves the playhead on.
pub fn tick(ui: &Ui, preset: &Preset, selection: &mut Selection) {
    let duration_s = preset.duration_s();
    let plays_once = !preset.turntable.enabled
        && preset
            .character()
            .and_then(|c| c.active_clip())
            .is_some_and(|clip| !clip.looped);
    if selection.is_playing && duration_s > 0.0 {
        let start_s = if selection.time_s >= duration_s {
            0.0
        } else {
            selection.time_s
        };
        let time_s = start_s + ui.input(|input| input.stable_dt).min(0.25);
        selection.time_s = if plays_once {
            time_s
        } else {
            time_s % duration_s
        };
        ui.ctx().request_repaint();
    }
    selection.is_playing &= selection.time_s < duration_s;
    selection.time_s = selection.time_s.min(duration_s);
}

pub fn show(ui: &mut Ui, preset: &mut Preset, selection: &mut Selection) {
    let duration_s = preset.duration_s();
    let mut clip = preset
        .character_mut()
        .and_then(|character| character.active_clip_mut());
    ui.horizontal(|ui| {
        let verb = if selection.is_playing {
            "Pause"
        } else {
            "Play"
        };
        selection.is_playing ^= ui
            .add_sized([52.0, style::ROW], Button::new(verb))
            .on_hover_text("Space")
            .clicked();
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if let Some(clip) = &mut clip {
                key_buttons(ui, clip, selection);
            }
            let mut typed = selection.time_s;
            let time = egui::DragValue::new(&mut typed)
                .range(0.0..=duration_s)
                .speed(0.01)
                .fixed_decimals(2)
                .suffix(" s");
            if ui
                .add_sized([56.0, style::ROW], time)
                .accessible_name("Time")
                .changed()
            {
                (selection.time_s, selection.is_playing) = (typed, false);
            }
            track(ui, clip, duration_s, selection);
        });
    });
}

fn key_buttons(ui: &mut Ui, clip: &mut Clip, selection: &mut Selection) {
    let time_s = clip.pose_at(selection.time_s).time_s;
    let key = clip.key_index_at(time_s).filter(|_| !selection.is_playing);
    if ui
        .add_sized(
            [78.0, style::ROW],
            Button::new(if key.is_some() {
                "Delete key"
            } else {
                "Add key"
            }),
        )
        .clicked()
    {
        selection.is_playing = false;
        match key {
            Some(index) => drop(clip.keys.remove(index)),
            None => _ = clip.key_at(time_s),
        }
    }
    clip.looped ^= ui
        .add(Button::new("Loop").selected(clip.looped))
        .accessible_name("Loop the clip")
        .clicked();
}

fn track(ui: &mut Ui, clip: Option<&mut Clip>, duration_s: f32, selection: &mut Selection) {
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), style::ROW),
        Sense::CLICK | Sense::DRAG,
    );
    let span = rect.shrink2(vec2(6.0, 0.0)).x_range();
    let x_of = |time_s: f32| egui::remap(time_s, 0.0..=duration_s, span);
    let keys = clip.map_or(&mut [][..], |clip| &mut clip.keys);
    if let Some(at) = response.interact_pointer_pos() {
        let mut time_s = (egui::remap_clamp(at.x, span, 0.0..=duration_s) * 100.0).round() / 100.0;
        let held = keys
            .iter()
            .position(|key| key.time_s == selection.time_s)
            .filter(|_| ui.input(|input| input.modifiers.shift));
        let near = keys
            .iter()
            .map(|key| key.time_s)
            .find(|time_s| (x_of(*time_s) - at.x).abs() < SNAP);
        match held {
            Some(_) if keys.iter().any(|key| key.time_s == time_s) => time_s = selection.time_s,
            Some(index) => keys[index].time_s = time_s,
            None => time_s = near.unwrap_or(time_s),
        }
        (selection.time_s, selection.is_playing) = (time_s, false);
    }
    widgets::named(response, "Timeline")
        .on_hover_text("Drag to scrub. Shift+drag moves the key at the playhead.");
    let painter = ui.painter();
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    painter.vline(x_of(selection.time_s), rect.y_range(), (2.0, style::ACCENT));
    for key in keys.iter().filter(|key| key.time_s <= duration_s) {
        let at = egui::pos2(x_of(key.time_s), rect.center().y);
        let corners = [
            vec2(0.0, -5.0),
            vec2(5.0, 0.0),
            vec2(0.0, 5.0),
            vec2(-5.0, 0.0),
        ]
        .map(|corner| at + corner);
        painter.add(egui::Shape::convex_polygon(
            corners.to_vec(),
            ui.visuals().warn_fg_color,
            egui::Stroke::NONE,
        ));
    }
}

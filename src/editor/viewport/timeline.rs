//! Play, scrub and keys, under the viewport.

use egui::{Button, Sense, Ui, vec2};

use crate::editor::{
    material_editor::MaterialEditor,
    panel_context::{PanelContext, Playhead},
    widgets::{self, TimeAxis, style},
};

/// The playhead snaps to a key this near, in points.
const SNAP: f32 = 6.0;
/// After a stall, playing goes on from about where it was.
const LONGEST_STEP_S: f32 = 0.25;
/// The names of the tracks stand under the button.
const PLAY_WIDTH: f32 = 84.0;

/// Moves the playhead on.
pub fn tick(ui: &Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
    let duration_s = panel.preset.duration_s();
    let loops = panel.preset.turntable.enabled || material.loops(panel.preset);
    let playhead = &mut panel.view.playhead;
    if playhead.is_playing && duration_s > 0.0 {
        if playhead.time_s >= duration_s {
            playhead.time_s = 0.0;
        }
        playhead.time_s += ui.input(|input| input.stable_dt).min(LONGEST_STEP_S);
        if loops {
            playhead.time_s %= duration_s;
        }
        ui.ctx().request_repaint();
    }
    playhead.is_playing &= playhead.time_s < duration_s;
    playhead.time_s = playhead.time_s.min(duration_s);
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, material: &mut dyn MaterialEditor) {
    let duration_s = panel.preset.duration_s();
    let row = ui.horizontal(|ui| {
        let playhead = &mut panel.view.playhead;
        let verb = if playhead.is_playing { "Pause" } else { "Play" };
        let button = ui.add_sized([PLAY_WIDTH, style::ROW], Button::new(verb));
        playhead.is_playing ^= button.on_hover_text("Space").clicked();
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            material.timeline_buttons(ui, panel);
            let playhead = &mut panel.view.playhead;
            time_field(ui, duration_s, playhead);
            track(ui, material.key_times_s(panel.preset), duration_s, playhead)
        })
    });
    material.timeline_tracks(ui, panel, row.inner.inner);
}

fn time_field(ui: &mut Ui, duration_s: f32, playhead: &mut Playhead) {
    let mut typed = playhead.time_s;
    let field = egui::DragValue::new(&mut typed)
        .range(0.0..=duration_s)
        .speed(0.01)
        .fixed_decimals(2)
        .suffix(" s");
    if ui
        .add_sized([56.0, style::ROW], field)
        .accessible_name("Time")
        .changed()
    {
        playhead.pause_at(typed);
    }
}

fn track(
    ui: &mut Ui,
    mut keys_s: Vec<&mut f32>,
    duration_s: f32,
    playhead: &mut Playhead,
) -> TimeAxis {
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), style::ROW),
        Sense::CLICK | Sense::DRAG,
    );
    let span = rect.shrink2(vec2(6.0, 0.0)).x_range();
    let axis = TimeAxis { span, duration_s };
    let x_of = |time_s| axis.x_of(time_s);
    let time_at = |at: egui::Pos2| axis.time_at(at.x);
    if let Some(at) = response.interact_pointer_pos() {
        let near = keys_s
            .iter()
            .find(|key_s| (x_of(***key_s) - at.x).abs() < SNAP);
        playhead.pause_at(near.map_or(time_at(at), |key_s| **key_s));
    }
    widgets::named(response, "Timeline").on_hover_text("Drag to scrub, or drag a key to move it.");
    for index in 0..keys_s.len() {
        let area = egui::Rect::from_center_size(
            egui::pos2(x_of(*keys_s[index]), rect.center().y),
            egui::Vec2::splat(2.0 * SNAP),
        );
        let key = ui.interact(
            area.intersect(rect),
            egui::Id::unique(("key", index)),
            Sense::CLICK | Sense::DRAG,
        );
        let key = widgets::named(key, &format!("Key {}", index + 1))
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
        if let Some(time_s) = key.interact_pointer_pos().map(time_at) {
            // Two keys never share a time.
            if key.dragged() && keys_s.iter().all(|key_s| **key_s != time_s) {
                *keys_s[index] = time_s;
            }
            playhead.pause_at(*keys_s[index]);
        }
    }
    let painter = ui.painter();
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    painter.vline(x_of(playhead.time_s), rect.y_range(), (2.0, style::ACCENT));
    for key_s in keys_s.into_iter().filter(|key_s| **key_s <= duration_s) {
        widgets::paint_key(ui, egui::pos2(x_of(*key_s), rect.center().y), true);
    }
    axis
}

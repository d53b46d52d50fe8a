//! A track for each shape, under the timeline.

use egui::{Align2, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::selection::{PickedShape, ShapeSelection};
use crate::{
    editor::{
        panel_context::Playhead,
        widgets::{self, TimeAxis, style},
    },
    material::character::skeleton::pose_name,
    preset::{Ball, Character, Clip},
};

const TRACK_HEIGHT: f32 = 17.0;
/// Past this many, they scroll.
const TRACKS_SHOWN: f32 = 5.5;

pub fn show(
    ui: &mut Ui,
    character: &mut Character,
    axis: TimeAxis,
    selection: &mut ShapeSelection,
    playhead: &mut Playhead,
) {
    let roots: Vec<_> = character.prop_roots().into_values().collect();
    let all_keys = character.active_clip().map_or(&[][..], |clip| &clip.keys);
    // A prop moves as one, so its other shapes have a track only while they are selected or posed.
    let has_track = |(index, ball): &(usize, &Ball)| {
        ball.prop.is_empty()
            || roots.contains(index)
            || selection.has(*index)
            || all_keys.iter().any(|key| key.ball(&ball.name).moves())
    };
    let mut shapes = Vec::new();
    for (index, ball) in character.balls.iter().enumerate().filter(has_track) {
        for is_mirror in [false, true].into_iter().take(1 + usize::from(ball.mirror)) {
            shapes.push((
                PickedShape {
                    ball: index,
                    is_mirror,
                },
                pose_name(ball, is_mirror),
            ));
        }
    }
    let Some(clip) = character.active_clip_mut() else {
        return;
    };
    let area = egui::ScrollArea::vertical()
        .id_salt("tracks")
        .max_height(TRACKS_SHOWN * TRACK_HEIGHT);
    area.min_scrolled_height(TRACKS_SHOWN * TRACK_HEIGHT)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (shape, name) in shapes {
                let is_selected = selection.shape == Some(shape);
                let (rect, row) = ui
                    .allocate_exact_size(vec2(ui.available_width(), TRACK_HEIGHT), Sense::click());
                let row = widgets::named(row, &format!("Track of {name}"));
                if is_selected && selection.shown_track.replace(shape) != Some(shape) {
                    row.scroll_to_me(None);
                }
                paint_row(ui, rect, axis.span, &name, is_selected);
                ui.painter().vline(
                    axis.x_of(playhead.time_s),
                    rect.y_range(),
                    (1.0, style::ACCENT),
                );
                if keys(ui, rect, axis, clip, &name, playhead) || row.clicked() {
                    selection.shape = Some(shape);
                }
            }
        });
}

fn paint_row(ui: &Ui, rect: Rect, span: Rangef, name: &str, is_selected: bool) {
    let visuals = ui.visuals();
    if is_selected {
        ui.painter()
            .rect_filled(rect, 2.0, visuals.selection.bg_fill.gamma_multiply(0.4));
    }
    ui.painter().hline(
        span,
        rect.center().y,
        visuals.widgets.noninteractive.bg_stroke,
    );
    let ink = if is_selected {
        visuals.strong_text_color()
    } else {
        visuals.text_color()
    };
    let margin = ui.painter_at(rect.with_max_x(span.min - 8.0));
    margin.text(
        rect.left_center() + vec2(3.0, 0.0),
        Align2::LEFT_CENTER,
        name,
        egui::FontId::proportional(11.5),
        ink,
    );
}

/// Returns whether one of them was pressed.
fn keys(
    ui: &Ui,
    rect: Rect,
    axis: TimeAxis,
    clip: &mut Clip,
    name: &str,
    playhead: &mut Playhead,
) -> bool {
    let own = clip
        .keys
        .iter()
        .filter(|key| key.time_s <= clip.length_s && key.keys_shape(name));
    let marks: Vec<_> = own
        .map(|key| (key.time_s, key.ball(name).moves()))
        .collect();
    let mut is_pressed = false;
    for (number, (time_s, moves)) in marks.into_iter().enumerate() {
        let at = pos2(axis.x_of(time_s), rect.center().y);
        let grip = Rect::from_center_size(at, vec2(11.0, TRACK_HEIGHT));
        let mark = ui.interact(
            grip,
            egui::Id::unique(("track key", name, number)),
            Sense::CLICK | Sense::DRAG,
        );
        let mark = widgets::named(mark, &format!("Key {} of {name}", number + 1))
            .on_hover_text("Drag to move this shape's key alone. Right-click to delete it.");
        // It moves when it is let go, so that it does not overwrite the keys that it passes.
        let is_dragged = mark.dragged() || mark.drag_stopped();
        let pointed_s = mark
            .interact_pointer_pos()
            .map(|pointer| axis.time_at(pointer.x));
        let shown_s = pointed_s
            .filter(|_| is_dragged)
            .unwrap_or(time_s)
            .min(clip.length_s);
        widgets::paint_key(ui, pos2(axis.x_of(shown_s), at.y), moves);
        if mark.secondary_clicked() {
            clip.take_shape_key(name, time_s);
        } else if mark.drag_stopped() {
            clip.move_shape_key(name, time_s, shown_s);
        }
        if pointed_s.is_some() {
            playhead.pause_at(shown_s);
            is_pressed = true;
        }
    }
    is_pressed
}

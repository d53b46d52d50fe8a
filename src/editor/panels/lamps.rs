//! The environment's lamps: dragged on its panorama, or aimed at a facet.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Ui, vec2};
use glam::Vec3;

use super::slots;
use crate::{
    cubemap::{panorama_direction, panorama_position},
    editor::{
        actions::Action,
        panel_context::{PanelContext, Pick},
        widgets::{self, style::ACCENT},
    },
    limits,
    preset::{
        Lamp, LampShape, MapRole, shipped,
        table::{field_names, params},
    },
};

const HANDLE_RADIUS: f32 = 8.0;
/// A new lamp stands this far round from the one before, in turns, so that it hides none.
const NEXT_PLACE: f32 = 0.382;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    studio_row(ui, panel);
    panorama(ui, panel);
    add_buttons(ui, panel);
    let count = panel.preset.environment.lamps.len();
    panel.view.lamp = panel.view.lamp.min(count.saturating_sub(1));
    if count > 0 {
        selected_lamp(ui, panel);
    } else {
        panel.view.pick.take_if(|pick| *pick == Pick::Flash);
    }
    ui.add_space(4.0);
    panel.rows(ui, &params![Preset: environment.surroundings]);
    let save = ui
        .button("Save as HDRI…")
        .on_hover_text("Write the environment with its lamps, as a panorama.");
    if save.clicked() {
        panel.actions.push(Action::ExportHdri);
    }
}

pub fn studio_row(ui: &mut Ui, panel: &mut PanelContext) {
    let help = "Replaces the environment and its lamps by a set to start from.";
    let names = shipped::STUDIOS.map(|(name, _)| name);
    let chosen = widgets::labelled(ui, "Studio", help, |ui, width| {
        widgets::combo(ui, "Studio", "Start from…", &names, width)
    });
    if let Some(studio) = chosen.and_then(|index| shipped::preset(shipped::STUDIOS[index].1)) {
        panel.preset.take_light_of(&studio);
    }
}

/// A panorama on screen.
struct Chart(Rect);

impl Chart {
    fn place_of(&self, direction: Vec3) -> Pos2 {
        self.0.lerp_inside(panorama_position(direction).to_array())
    }

    /// Past a side it goes on round.
    fn direction_at(&self, at: Pos2) -> Vec3 {
        let uv = (at - self.0.min) / self.0.size();
        panorama_direction(glam::vec2(uv.x, uv.y.clamp(1e-3, 1.0 - 1e-3)))
    }
}

fn panorama(ui: &mut Ui, panel: &mut PanelContext) {
    let width = ui.available_width().floor();
    let (rect, _) = ui.allocate_exact_size(vec2(width, width / 2.0), Sense::hover());
    let chart = Chart(rect);
    let painter = ui.painter_at(rect);
    let slot = panel.preset.environment.clone();
    if let Some(texture) = slots::map_thumbnail(ui, panel, MapRole::Environment, &slot, rect.size())
    {
        widgets::paint_texture(&painter, texture, rect);
    }
    if panel.preset.has_lit_ground() {
        let hidden = rect.with_min_y(rect.center().y);
        painter.rect_filled(hidden, 0.0, Color32::from_black_alpha(150));
        widgets::caption(
            &painter,
            hidden.center_bottom(),
            Align2::CENTER_BOTTOM,
            "The ground hides this half",
        );
    }
    let camera = &panel.preset.camera;
    let to_camera = camera.eye - camera.target;
    for (direction, name) in [(to_camera, "camera"), (-to_camera.with_y(0.0), "behind")] {
        widgets::caption(
            &painter,
            chart.place_of(direction.normalize_or(Vec3::Y)),
            Align2::CENTER_CENTER,
            name,
        );
    }

    for (index, lamp) in panel.preset.environment.lamps.iter_mut().enumerate() {
        let at = chart.place_of(slot.rotation() * lamp.direction);
        let name = format!("Lamp {}", index + 1);
        let area = Rect::from_center_size(at, egui::Vec2::splat(2.0 * HANDLE_RADIUS));
        let handle = widgets::named(
            ui.interact(area, egui::Id::unique(&name), Sense::click_and_drag()),
            &name,
        )
        .on_hover_cursor(egui::CursorIcon::Grab)
        .on_hover_text(lamp.shape.label());
        if handle.clicked() || handle.drag_started() {
            panel.view.lamp = index;
        }
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            lamp.direction = slot.rotation().inverse() * chart.direction_at(pointer);
        }
        let fill = if index == panel.view.lamp {
            ACCENT
        } else {
            Color32::from_black_alpha(170)
        };
        ui.painter()
            .circle(at, HANDLE_RADIUS, fill, (1.0, Color32::WHITE));
        ui.painter().text(
            at,
            Align2::CENTER_CENTER,
            index + 1,
            FontId::proportional(11.0),
            Color32::WHITE,
        );
    }
}

fn add_buttons(ui: &mut Ui, panel: &mut PanelContext) {
    let (camera, to_slot) = (
        &panel.preset.camera,
        panel.preset.environment.rotation().inverse(),
    );
    let lamps = &mut panel.preset.environment.lamps;
    widgets::labelled(
        ui,
        "Add",
        "A new lamp. Drag its number on the panorama.",
        |ui, _| {
            for &shape in LampShape::ALL {
                let button = ui.add_enabled(
                    lamps.len() < limits::LAMPS,
                    egui::Button::new(shape.label()),
                );
                if button
                    .accessible_name(format!("Add {}", shape.label()))
                    .clicked()
                {
                    let usual = shape.standard_cut();
                    // A disc is for a shadow and a caustic, which show best when they fall toward the camera.
                    let from_behind = (shape == LampShape::Disc).then(|| {
                        let away = (camera.target - camera.eye)
                            .with_y(0.0)
                            .normalize_or(Vec3::NEG_Z);
                        to_slot * (glam::Quat::from_rotation_y(0.7) * away + 0.85 * Vec3::Y)
                    });
                    let earlier = lamps
                        .iter()
                        .filter(|lamp| from_behind.is_none() || lamp.shape == shape)
                        .count();
                    let turn = glam::Quat::from_rotation_y(
                        earlier as f32 * NEXT_PLACE * std::f32::consts::TAU,
                    );
                    panel.view.lamp = lamps.len();
                    lamps.push(Lamp {
                        direction: turn * from_behind.unwrap_or(usual.direction),
                        ..usual
                    });
                }
            }
        },
    );
}

fn selected_lamp(ui: &mut Ui, panel: &mut PanelContext) {
    let index = panel.view.lamp;
    let is_removed = widgets::labelled(
        ui,
        &format!("Lamp {}", index + 1),
        "The selected lamp.",
        |ui, _| {
            let help = "Then click a facet in the viewport, and the lamp goes where that facet mirrors it.";
            panel.pick_button(ui, Pick::Flash, "Aim at a facet", help);
            ui.button("Remove").accessible_name("Remove lamp").clicked()
        },
    );
    let lamps = &mut panel.preset.environment.lamps;
    let lamp = &mut lamps[index];
    let names: &[&str] = match lamp.shape {
        LampShape::Flag => {
            &field_names![Lamp: shape, size_deg, turn_deg, softness, gradient, strength]
        }
        _ => &field_names![Lamp: shape, size_deg, turn_deg, softness, gradient, color, strength],
    };
    let mut usual = lamp.shape.standard_cut();
    widgets::fields(ui, lamp, &mut usual, names);
    if is_removed {
        lamps.remove(index);
    }
}

//! Linear colours, shown and typed in sRGB.

use egui::{Response, Ui};
use glam::Vec3;

use super::{
    controls::{complain, draft_field, picture_button},
    style,
};
use crate::picture::color::{from_srgb_bytes, srgb_bytes};

/// A picker and a hex field.
pub fn edit(ui: &mut Ui, name: &str, color: &mut Vec3, width: f32) {
    const HEX_WIDTH: f32 = 72.0;
    let mut bytes = srgb_bytes(*color);
    ui.spacing_mut().interact_size.x = width - HEX_WIDTH - 4.0;
    if egui::color_picker::color_edit_button_srgb(ui, &mut bytes)
        .accessible_name(format!("{name} picker"))
        .changed()
    {
        *color = from_srgb_bytes(bytes);
    }
    let [r, g, b] = bytes;
    let typed = draft_field(
        ui,
        &format!("{name} hex"),
        &format!("#{r:02X}{g:02X}{b:02X}"),
        "#RRGGBB",
        HEX_WIDTH,
    );
    let Some(text) = typed else { return };
    match egui::Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))) {
        Ok(typed) => *color = from_srgb_bytes([typed.r(), typed.g(), typed.b()]),
        Err(_) => complain(
            ui.ctx(),
            format!("{name} takes a colour such as #FF8040, not “{text}”."),
        ),
    }
}

/// The colour with its brightest channel at 1. Black has no hue, and gives white.
pub(super) fn hue_of(color: Vec3) -> Vec3 {
    match color.max_element() {
        0.0 => Vec3::ONE,
        strength => color / strength,
    }
}

/// A small button in one colour.
pub fn swatch(ui: &mut Ui, name: &str, color: Vec3, is_current: bool) -> Response {
    let [r, g, b] = srgb_bytes(color);
    let paint = |painter: &egui::Painter, rect: egui::Rect| {
        painter.rect_filled(rect.shrink(2.0), 2.0, egui::Color32::from_rgb(r, g, b));
    };
    picture_button(ui, name, egui::vec2(24.0, style::ROW), is_current, paint).on_hover_text(name)
}

//! Linear colours, shown and typed in sRGB.

use egui::Ui;
use glam::Vec3;

use super::controls::draft_field;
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
    if let Some(typed) = typed.and_then(|text| {
        egui::Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))).ok()
    }) {
        *color = from_srgb_bytes([typed.r(), typed.g(), typed.b()]);
    }
}

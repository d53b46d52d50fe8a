//! Linear colours, shown and typed in sRGB.

use egui::Ui;
use glam::Vec3;

use super::{draft_field, field};
use crate::{
    picture::color::{from_srgb_bytes, srgb_bytes},
    preset::table::{Field, Meta, meta},
};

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

/// Beer-Lambert coefficients as a colour and a density: `absorption = -ln(colour) × density`.
pub fn absorption(ui: &mut Ui, absorption: &mut Vec3) {
    const COLOR: Meta = meta(
        "Gem colour",
        "What white light becomes after one unit of travel, at density 1.",
    )
    .color();
    const DENSITY: Meta = meta("Density", "How quickly the colour builds up.")
        .slider(0.1, 5.0, "/u")
        .within(0.01, 1000.0);
    // Many pairs give the same coefficients, so the density is remembered here and the colour follows from it.
    let id = egui::Id::unique("gem density");
    let mut density = ui
        .data(|data| data.get_temp(id))
        .unwrap_or(1.0f32)
        .max(absorption.max_element() / 8.0);
    let (mut color, old_density) = ((-*absorption / density).exp(), density);
    if field(
        ui,
        Field {
            name: "color".into(),
            meta: &COLOR,
            value: &mut color,
        },
        Some(&mut { Vec3::ONE }),
    ) {
        *absorption = (color.max(Vec3::splat(4e-4)).map(f32::ln) * density).abs();
    }
    if field(
        ui,
        Field {
            name: "density".into(),
            meta: &DENSITY,
            value: &mut density,
        },
        Some(&mut 1.0f32),
    ) {
        *absorption *= density / old_density;
        ui.data_mut(|data| data.insert_temp(id, density));
    }
}

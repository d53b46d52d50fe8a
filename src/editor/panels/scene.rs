//! The Scene tab.

use egui::Ui;
use glam::Vec3;

use super::{Bench, slots};
use crate::{
    editor::widgets,
    preset::{
        Background, ImageRole, MapRole,
        table::{Field, Meta, meta},
    },
};

pub fn show(ui: &mut Ui, bench: &mut Bench) {
    bench.section(ui, "background", true, background);
    bench.plain_section(ui, "display", true);
    bench.plain_section(ui, "camera", true);
    bench.section(ui, "light", true, |ui, bench| {
        bench.all_rows(ui, "light");
        widgets::hint(ui, "Ctrl+drag in the viewport moves the light.");
    });
    bench.section(ui, "shadow", false, |ui, bench| {
        bench.all_rows(ui, "shadow");
        slots::image_card(ui, bench, ImageRole::Shadow);
    });
    bench.plain_section(ui, "ground", false);
    bench.plain_section(ui, "turntable", false);
    bench.heading(
        ui,
        "About this preset",
        "Its name and notes.",
        false,
        |ui, bench| {
            widgets::fields(ui, bench.preset, &mut bench.defaults, &["name"]);
            let notes = egui::TextEdit::multiline(&mut bench.preset.notes)
                .hint_text("Notes")
                .desired_rows(3);
            ui.add(notes.desired_width(f32::INFINITY))
                .accessible_name("Notes");
        },
    );
}

fn background(ui: &mut Ui, bench: &mut Bench) {
    const COLOR: Meta = meta(
        "Backdrop",
        "A plain colour. It gets no exposure or tone map, so white stays white.",
    )
    .color();
    // Switching to the environment and back brings the same colour.
    let id = egui::Id::unique("last background colour");
    let (is_character, background) = (
        bench.preset.character().is_some(),
        &mut bench.preset.background,
    );
    let mut is_plain = *background != Background::Environment;
    if widgets::tabs(
        ui,
        &mut is_plain,
        &[(false, "Environment"), (true, "Plain colour")],
    ) {
        let color = ui
            .data(|data| data.get_temp(id))
            .unwrap_or(Vec3::splat(0.02));
        *background = if is_plain {
            Background::Color(color)
        } else {
            Background::Environment
        };
    }
    match background {
        Background::Color(color) => {
            widgets::field(
                ui,
                Field {
                    name: "color".into(),
                    meta: &COLOR,
                    value: color,
                },
                None,
            );
            ui.data_mut(|data| data.insert_temp(id, *color));
        }
        // A diamond has this slot among its maps.
        Background::Environment if is_character => slots::map_card(ui, bench, MapRole::Environment),
        Background::Environment => {}
    }
}

//! The character's Material tab.

use egui::Ui;

use crate::{
    editor::{panel_context::PanelContext, panels::slots},
    preset::{
        Character, ImageRole,
        table::{param, params},
    },
};

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    panel.rows(ui, &params![Character: tint, ambient]);
    if panel.preset.character().is_some_and(Character::has_jelly) {
        panel.plain_section(ui, param!(Character.jelly), true);
    }
    panel.plain_section(ui, param!(Character.highlight), true);
    panel.section(ui, param!(Character.matcap), true, |ui, panel| {
        slots::image_card(ui, panel, ImageRole::Matcap);
        panel.all_rows(ui, param!(Character.matcap));
    });
    for section in params![Character: bands, rim, outline, occlusion] {
        panel.plain_section(ui, section, false);
    }
    panel.plain_section(ui, param!(Preset.flare), false);
}

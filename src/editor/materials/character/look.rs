//! The character's Material tab.

use egui::Ui;

use crate::{
    editor::{panel_context::PanelContext, panels::slots},
    preset::ImageRole,
};

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    panel.rows(ui, "material", &["tint", "ambient"]);
    panel.plain_section(ui, "material.highlight", true);
    panel.section(ui, "material.matcap", true, |ui, panel| {
        slots::image_card(ui, panel, ImageRole::Matcap);
        panel.all_rows(ui, "material.matcap");
    });
    for path in [
        "material.bands",
        "material.rim",
        "material.outline",
        "material.occlusion",
        "flare",
    ] {
        panel.plain_section(ui, path, false);
    }
}

//! The diamond's rows in the export dialog's Engine tab.

use egui::Ui;

use crate::{
    editor::panel_context::PanelContext,
    preset::{DiamondMode, table::params},
};

pub fn rows(ui: &mut Ui, panel: &mut PanelContext) {
    panel.rows(ui, &params![Preset: engine.scene_probe]);
    if panel.preset.diamond().map(|diamond| diamond.mode) == Some(DiamondMode::Cubemap) {
        panel.rows(ui, &params![Diamond: one_pass]);
    }
    ui.separator();
}

//! The diamond's rows in the export dialog's Engine tab.

use egui::Ui;

use crate::{
    editor::panel_context::PanelContext,
    preset::{
        Material,
        table::{Handle, params},
    },
};

/// What trades the look for speed, in one mode or another.
const OF_COST: [Handle; 2] = params![Diamond: one_pass, quick.hits];

pub fn rows(ui: &mut Ui, panel: &mut PanelContext, exported: &Material) {
    panel.rows(ui, &params![Preset: engine.scene_probe]);
    let read = exported.technique().params.iter().map(|param| param.handle);
    let of_cost: Vec<_> = read.filter(|param| OF_COST.contains(param)).collect();
    panel.rows(ui, &of_cost);
    ui.separator();
}

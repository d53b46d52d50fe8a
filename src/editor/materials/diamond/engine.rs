//! The diamond's rows in the export dialog's Engine tab.

use egui::Ui;

use crate::{
    editor::{panel_context::PanelContext, widgets},
    export::engine,
    preset::{MapRole, Slot, table::params},
};

const MAP_SIZES: [u32; 7] = [32, 64, 128, 256, 512, 1024, 2048];

pub fn rows(ui: &mut Ui, panel: &mut PanelContext) {
    panel.rows(ui, &params![Preset: engine.scene_probe]);
    let roles = engine::exported_maps(panel.preset);
    if roles.len() > 1 {
        panel.rows(ui, &params![Diamond: one_pass]);
    }
    ui.separator();
    let mut bytes = 0;
    for &role in roles {
        if let Some(slot) = panel.preset.slot_mut(role) {
            map_row(ui, role, slot);
            bytes += engine::map_bytes(slot);
        }
    }
    ui.label(format!(
        "Maps in all: {} of texture memory",
        widgets::megabytes(bytes)
    ));
}

fn map_row(ui: &mut Ui, role: MapRole, slot: &mut Slot) {
    let help = "The edge of a face. 8-bit halves the memory and clips bright lights.";
    widgets::labelled(ui, role.label(), help, |ui, _| {
        let name = format!("{} export size", role.label());
        let shown = format!("{} px", slot.export_size);
        let options = MAP_SIZES.map(|size| format!("{size} px"));
        if let Some(index) = widgets::combo(ui, &name, &shown, &options, 90.0) {
            slot.export_size = MAP_SIZES[index];
        }
        ui.checkbox(&mut slot.export_8bit, "8-bit")
            .accessible_name(format!("{} 8-bit", role.label()));
    });
}

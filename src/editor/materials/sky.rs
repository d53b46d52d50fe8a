//! Editing a sky on its own.

use egui::Ui;

use crate::{
    editor::{
        actions::Action, commands::Command, material_editor::MaterialEditor,
        panel_context::PanelContext, panels::slots, widgets,
    },
    export::maps::MapContent,
    preset::{
        MapRole, Preset, Slot,
        table::{field_names, params},
    },
    scene::Part,
};

const ENVIRONMENT: MapRole = MapRole::Environment;

pub struct SkyEditor;

impl MaterialEditor for SkyEditor {
    fn subject_tabs(&self) -> &'static [&'static str] {
        &["Sky"]
    }

    fn subject_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext, _: &str) {
        ui.separator();
        slots::map_card(ui, panel, self, ENVIRONMENT);
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("Inspect faces…").clicked() {
                panel.actions.push(Action::Inspect(ENVIRONMENT));
            }
            if ui.button("Export as a cubemap…").clicked() {
                panel
                    .actions
                    .push(Action::ExportMap(MapContent::Slot(ENVIRONMENT)));
            }
        });
    }

    fn material_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        panel.rows(ui, &params![Sky: reference_balls]);
        widgets::hint(
            ui,
            "A matte and a chrome ball show how this sky lights a scene. They are not exported with it.",
        );
        let help = "These edits are exported with the sky.";
        panel.heading(ui, "Colour and blur", help, true, |ui, panel| {
            let edits = field_names![Slot: tint, saturation, contrast, highlight_boost, blur_deg];
            panel.rows_of(ui, ENVIRONMENT.handle(), &edits);
        });
    }

    fn is_available(&self, _: Command, _: &Preset) -> bool {
        false
    }

    fn obey(&mut self, _: Command, _: &mut PanelContext) {}

    fn parts_on_show(&self) -> &'static [Part] {
        &[Part::Map(ENVIRONMENT)]
    }

    fn own_maps(&self) -> &'static [MapContent] {
        &[MapContent::Slot(ENVIRONMENT)]
    }
}

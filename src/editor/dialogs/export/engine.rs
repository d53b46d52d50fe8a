//! The Engine tab.

use std::path::Path;

use anyhow::Result;
use egui::Ui;

use crate::{
    editor::{
        exports::Export, material_editor::MaterialEditor, panel_context::PanelContext, widgets,
    },
    export::engine::{self, Engine, EngineRequest},
    preset::{Variant, table::params},
};

pub struct EngineForm {
    engine: Engine,
}

impl Default for EngineForm {
    fn default() -> Self {
        Self {
            engine: Engine::Unity,
        }
    }
}

impl EngineForm {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        material: &dyn MaterialEditor,
        folder: &Path,
    ) -> Result<Export> {
        let engines: Vec<_> = Engine::ALL
            .iter()
            .map(|engine| (*engine, engine.label()))
            .collect();
        widgets::labelled(
            ui,
            "For",
            "The folder works when dropped into a project.",
            |ui, _| widgets::tabs(ui, &mut self.engine, &engines),
        );
        widgets::hint(ui, self.engine.assurance());
        if self.engine != Engine::Gltf {
            panel.rows(ui, &params![Preset: engine.scene_light]);
            material.engine_rows(ui, panel);
        }
        variants(ui, panel);
        let omissions = panel
            .live
            .scene()
            .map(|scene| engine::omissions(scene, self.engine))
            .unwrap_or_default();
        if !omissions.is_empty() {
            ui.separator();
            widgets::warning(ui, format!("Left out: {}.", omissions.join("; ")));
        }
        Ok(Export::Engine(EngineRequest {
            engine: self.engine,
            folder: folder.into(),
            force: false,
        }))
    }
}

fn variants(ui: &mut Ui, panel: &mut PanelContext) {
    const COLORS: [(&str, [f32; 3]); 5] = [
        ("Red", [1.0, 0.06, 0.1]),
        ("Green", [0.08, 0.9, 0.25]),
        ("Blue", [0.1, 0.3, 1.0]),
        ("Yellow", [1.0, 0.75, 0.08]),
        ("Purple", [0.55, 0.12, 1.0]),
    ];
    ui.separator();
    let variants = &mut panel.preset.engine.variants;
    if widgets::labelled(
        ui,
        "Colour variants",
        "Further materials that share the shader, mesh and maps.",
        |ui, _| ui.button("Add variant").clicked(),
    ) {
        let (name, color) = COLORS
            .into_iter()
            .find(|(name, _)| variants.iter().all(|other| other.name != *name))
            .unwrap_or(("Variant", [1.0; 3]));
        variants.push(Variant {
            name: name.into(),
            color: color.into(),
        });
    }
    let mut number = 0;
    variants.retain_mut(|variant| {
        number += 1;
        let name = format!("Variant {number}");
        widgets::labelled(
            ui,
            &name,
            "Its name, and the colour that replaces the tint.",
            |ui, width| {
                ui.add_sized(
                    [width - 180.0, widgets::style::ROW],
                    egui::TextEdit::singleline(&mut variant.name),
                )
                .accessible_name(format!("{name} name"));
                ui.scope(|ui| widgets::color(ui, &name, &mut variant.color, 140.0));
                !ui.button("×")
                    .accessible_name(format!("Remove {name}"))
                    .clicked()
            },
        )
    });
}

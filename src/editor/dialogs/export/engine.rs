//! The Engine tab.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::Ui;

use super::footprint::FootprintMeter;
use crate::{
    editor::{
        actions::Action,
        exports::{self, Export},
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        widgets,
    },
    export::engine::{self, Engine, EngineRequest},
    files,
    material::engine::{MapNeed, ShaderChoice, TextureStorage},
    preset::{Slot, Variant, table::params},
};

const MAP_SIDES: [u32; 7] = [32, 64, 128, 256, 512, 1024, 2048];

#[derive(Default)]
pub struct EngineForm {
    chosen_engine: Option<Engine>,
    /// The shader that was proposed, and the one that the user took instead.
    overruled: Option<[&'static str; 2]>,
    pub footprint: FootprintMeter,
    /// The preset's, which names an export that has no other name.
    pub file: Option<PathBuf>,
}

impl EngineForm {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        material: &dyn MaterialEditor,
        folder: &Path,
    ) -> Result<Export> {
        let offered = panel.preset.material.engines();
        anyhow::ensure!(!offered.is_empty(), crate::material::engine::NO_MATERIAL);
        let shown = self
            .chosen_engine
            .filter(|chosen| offered.contains(chosen))
            .unwrap_or(panel.preset.material.usual_engine());
        let mut engine = shown;
        let engines: Vec<_> = offered
            .iter()
            .map(|engine| (*engine, engine.label()))
            .collect();
        widgets::labelled(
            ui,
            "Made for",
            "The folder works when dropped into a project.",
            |ui, _| widgets::tabs(ui, &mut engine, &engines),
        );
        if engine != shown {
            self.chosen_engine = Some(engine);
        }
        let target = engine::target(engine);
        widgets::hint(ui, target.assurance());
        let mut shader = None;
        if !target.abilities().runs_shaders {
            material.gltf_rows(ui, panel);
        } else {
            let choice = self.shader_row(ui, panel.preset.material.shader_choices());
            shader = choice.as_ref().map(|choice| choice.name);
            let exported =
                choice.map_or_else(|| panel.preset.material.clone(), |choice| choice.material);
            panel.rows(ui, &params![Preset: engine.scene_light]);
            material.engine_rows(ui, panel, &exported);
            let scene = panel.live.scene();
            let only_map = scene.and_then(|scene| exported.only_map(scene, target.abilities()));
            let needs = exported.map_needs().iter();
            for need in needs.filter(|need| only_map.is_none_or(|role| role == need.role)) {
                if let Some(slot) = panel.preset.slot_mut(need.role) {
                    map_row(ui, need, slot, target.abilities().texture_storage);
                }
            }
        }
        if panel.preset.material.takes_color_variants() {
            variants(ui, panel);
        }
        ui.separator();
        let request = EngineRequest {
            engine,
            folder: folder.into(),
            shader,
            force: false,
        };
        if let Some(snippet) = target.snippet(
            &panel.preset.clone().named_after(self.file.as_deref()),
            &files::name(folder),
        ) {
            page_rows(ui, panel, &request, snippet);
        }
        self.summary(ui, panel, &request);
        Ok(Export::Engine(request))
    }

    fn shader_row(&mut self, ui: &mut Ui, choices: Vec<ShaderChoice>) -> Option<ShaderChoice> {
        let proposed = choices.iter().find(|choice| choice.is_proposed)?.name;
        let mut chosen = match self.overruled {
            Some([overruled, taken]) if overruled == proposed => taken,
            _ => proposed,
        };
        let tabs: Vec<_> = choices
            .iter()
            .map(|choice| (choice.name, choice.name))
            .collect();
        let help = "What the engine draws. The preset keeps its own mode.";
        widgets::labelled(ui, "Shader", help, |ui, _| {
            widgets::tabs(ui, &mut chosen, &tabs)
        });
        self.overruled = Some([proposed, chosen]);

        let advice = |choice: &ShaderChoice| format!("{} suits {}.", choice.name, choice.suits);
        widgets::hint(ui, choices.iter().map(advice).collect::<Vec<_>>().join(" "));
        choices.into_iter().find(|choice| choice.name == chosen)
    }

    fn summary(&mut self, ui: &mut Ui, panel: &PanelContext, request: &EngineRequest) {
        let Some(mut scene) = panel.live.scene().cloned() else {
            return;
        };
        engine::choose_shader(&mut scene, request.shader);
        if let Some(size) = scene.preset.material.exported_size(&scene) {
            let [width, height, depth] = size.to_array();
            ui.label(format!(
                "Mesh: {width:.3} wide, {height:.3} high and {depth:.3} deep, in the engine's units"
            ));
        }
        self.footprint.show(ui, panel, request);
        let omissions = engine::omissions(&scene, request.engine);
        if !omissions.is_empty() {
            ui.separator();
            ui.label(format!("Left out:\n• {}", omissions.join("\n• ")));
        }
    }
}

fn page_rows(ui: &mut Ui, panel: &mut PanelContext, request: &EngineRequest, snippet: String) {
    widgets::hint(
        ui,
        "Put the folder beside your page, and paste this into the page:",
    );
    let text = egui::RichText::new(&snippet).monospace().size(10.0);
    egui::Frame::canvas(ui.style())
        .inner_margin(4.0)
        .show(ui, |ui| {
            ui.add(egui::Label::new(text).wrap().selectable(true))
        });
    ui.horizontal(|ui| {
        if ui.button("Copy the snippet").clicked() {
            ui.ctx().copy_text(snippet);
        }
        let help = "Opens the page in your browser, from a server that only this computer can reach. It writes no files.";
        if ui.button("Preview in the browser").on_hover_text(help).clicked() {
            panel.actions.push(Action::Start(exports::preview(request.clone())));
        }
    });
    ui.separator();
}

fn map_row(ui: &mut Ui, need: &MapNeed, slot: &mut Slot, storage: TextureStorage) {
    let label = need.role.label();
    let help = "The edge of a face. 8-bit makes a smaller file, and clips bright lights.";
    widgets::labelled(ui, label, help, |ui, _| {
        let automatic = format!("Automatic: {} px", need.side(&Slot::default(), storage));
        let shown = if slot.has_automatic_size() {
            automatic.clone()
        } else {
            format!("{} px", slot.export_size)
        };
        let mut options = vec![automatic];
        options.extend(MAP_SIDES.map(|side| format!("{side} px")));
        let name = format!("{label} export size");
        if let Some(index) = widgets::combo(ui, &name, &shown, &options, 140.0) {
            slot.export_size = index.checked_sub(1).map_or(0, |index| MAP_SIDES[index]);
        }
        ui.checkbox(&mut slot.export_8bit, "8-bit")
            .accessible_name(format!("{label} 8-bit"));
    });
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
        widgets::labelled(ui, &name, "Its name, and its colour.", |ui, width| {
            ui.add_sized(
                [width - 180.0, widgets::style::ROW],
                egui::TextEdit::singleline(&mut variant.name),
            )
            .accessible_name(format!("{name} name"));
            ui.scope(|ui| widgets::color(ui, &name, &mut variant.color, 140.0));
            !ui.button("×")
                .accessible_name(format!("Remove {name}"))
                .clicked()
        })
    });
}

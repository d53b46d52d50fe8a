//! The Engine tab.

use std::path::Path;

use anyhow::Result;
use egui::Ui;

use crate::{
    editor::{panels::Bench, tasks::Export, widgets},
    export::engine::{self, Engine, EngineRequest},
    preset::Variant,
};

const MAP_SIZES: [u32; 7] = [32, 64, 128, 256, 512, 1024, 2048];

pub struct EngineForm(Engine);

impl Default for EngineForm {
    fn default() -> Self {
        Self(Engine::Unity)
    }
}

impl EngineForm {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench, folder: &Path) -> Result<Export> {
        let engines: Vec<_> = Engine::ALL
            .iter()
            .map(|engine| (*engine, engine.label()))
            .collect();
        widgets::labelled(
            ui,
            "For",
            "The folder works when dropped into a project.",
            |ui, _| widgets::tabs(ui, &mut self.0, &engines),
        );
        widgets::hint(ui, self.0.assurance());
        if self.0 != Engine::Gltf {
            bench.rows(ui, "engine", &["scene_light"]);
            if bench.preset.diamond().is_some() {
                bench.rows(ui, "engine", &["scene_probe"]);
                maps(ui, bench);
            }
        }
        variants(ui, bench);
        let omissions = bench
            .feed
            .scene()
            .map(|scene| engine::omissions(scene, self.0))
            .unwrap_or_default();
        if !omissions.is_empty() {
            ui.separator();
            widgets::warning(ui, format!("Left out: {}.", omissions.join("; ")));
        }
        Ok(Export::Engine(EngineRequest {
            engine: self.0,
            folder: folder.into(),
            force: false,
        }))
    }
}

fn maps(ui: &mut Ui, bench: &mut Bench) {
    let roles = engine::exported_maps(bench.preset);
    if roles.len() > 1 {
        bench.rows(ui, "material", &["one_pass"]);
    }
    ui.separator();
    let mut total = 0;
    for &role in roles {
        let Some(slot) = bench.preset.slot_mut(role) else {
            continue;
        };
        widgets::labelled(
            ui,
            role.label(),
            "The edge of a face. 8-bit halves the memory and clips bright lights.",
            |ui, _| {
                let (name, options) = (
                    format!("{} export size", role.label()),
                    MAP_SIZES.map(|size| format!("{size} px")),
                );
                let picked = widgets::combo(
                    ui,
                    &name,
                    &format!("{} px", slot.export_size),
                    &options,
                    90.0,
                );
                slot.export_size = picked.map_or(slot.export_size, |index| MAP_SIZES[index]);
                ui.checkbox(&mut slot.export_8bit, "8-bit")
                    .accessible_name(format!("{} 8-bit", role.label()));
            },
        );
        total += engine::map_bytes(slot);
    }
    ui.label(format!(
        "Maps in all: {} of texture memory",
        widgets::megabytes(total)
    ));
}

fn variants(ui: &mut Ui, bench: &mut Bench) {
    const COLORS: [(&str, [f32; 3]); 5] = [
        ("Red", [1.0, 0.06, 0.1]),
        ("Green", [0.08, 0.9, 0.25]),
        ("Blue", [0.1, 0.3, 1.0]),
        ("Yellow", [1.0, 0.75, 0.08]),
        ("Purple", [0.55, 0.12, 1.0]),
    ];
    ui.separator();
    let variants = &mut bench.preset.engine.variants;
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

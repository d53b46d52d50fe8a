//! The Maps tab, and what only a diamond does with a slot.

use std::rc::Rc;

use egui::Ui;

use crate::{
    editor::{
        actions::{Action, Purpose},
        exports,
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        panels::slots,
        widgets,
    },
    export::maps::MapContent,
    geometry::Stone,
    preset::{BrightAreas, MapRole, MapSource, Preset, Slot, table::params},
    scene::Part,
};

/// Testing a point against a larger mesh would slow every frame.
const MOST_TESTED_TRIANGLES: usize = 20_000;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
    let needed = Part::needed(panel.preset);
    let mut roles = MapRole::SHADED.to_vec();
    roles.retain(|role| needed.contains(&Part::Map(*role)));
    for &role in &roles {
        ui.separator();
        slots::map_card(ui, panel, material, role);
    }
    if roles == [MapRole::Environment] {
        ui.separator();
        widgets::hint(
            ui,
            "This mode needs only the environment. The other three maps belong to Cubemap mode.",
        );
    }
}

pub fn bake_rows(ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
    panel.rows(
        ui,
        &params![Diamond: bake.size, bake.point, traced.max_hits],
    );
    let environment = panel.preset.environment.clone();
    let stone = panel.live.scene().and_then(|scene| scene.asset::<Stone>());
    let Some(diamond) = panel.preset.diamond_mut() else {
        return;
    };
    if let Some(stone) = stone
        && stone.triangles.len() < MOST_TESTED_TRIANGLES
        && !stone.contains(diamond.bake.point)
    {
        widgets::warning(ui, "This point lies outside the stone.");
    }
    let mut has_own = diamond.bake.environment.is_some();
    ui.horizontal(|ui| {
        let button = ui
            .button("Freeze…")
            .on_hover_text("Write the bake to a file, and use that from now on.");
        if button.clicked() {
            panel.actions.push(Action::Ask(freeze()));
        }
        let switch = ui
            .checkbox(&mut has_own, "Separate environment")
            .on_hover_text("Light the bake with another map.");
        if switch.changed() {
            diamond.bake.environment = has_own.then_some(environment);
        }
    });
    if has_own {
        slots::map_card(ui, panel, material, MapRole::BakeEnvironment);
    }
}

fn freeze() -> Purpose {
    // A frozen bake keeps its face edits.
    let fill = |slot: &mut Slot, source| slot.source = source;
    Purpose::Write {
        title: "Freeze the bake as",
        suffix: "-interior.exr",
        work: Rc::new(move |path| {
            exports::render_into(MapRole::Refract, MapContent::Bake, path, fill)
        }),
    }
}

pub fn slot_menu(ui: &mut Ui, preset: &mut Preset, role: MapRole) {
    ui.menu_button("Copy to", |ui| {
        for other in MapRole::SHADED.into_iter().filter(|other| *other != role) {
            if ui.button(other.label()).clicked()
                && let Some(slot) = preset.slot(role).cloned()
                && let Some(place) = preset.slot_mut(other)
            {
                *place = slot;
            }
        }
    });
    if matches!(role, MapRole::Environment | MapRole::EnvLight) {
        let button = ui
            .button("Derive light map")
            .on_hover_text("Make the light map from the environment's bright areas.");
        if button.clicked()
            && let Some(lights) = preset.slot_mut(MapRole::EnvLight)
        {
            *lights = Slot {
                source: MapSource::BrightAreas(BrightAreas::default()),
                ..Slot::default()
            };
        }
    }
}

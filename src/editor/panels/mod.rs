//! The side panels, and the parts of them that every material shares.

mod lamps;
mod scene;
mod search;
pub mod slots;

use egui::Ui;

pub use self::{lamps::studio_row, search::search_id};
use super::{
    material_editor::MaterialEditor, panel_context::PanelContext, settings::LookTab, widgets,
};

pub fn scrolled(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    contents: impl FnOnce(&mut Ui),
) {
    ui.add_space(2.0);
    // In a child, so that a row that is too wide cannot widen the panel.
    let mut child = ui.new_child(egui::UiBuilder::new());
    ui.take_available_space();
    egui::ScrollArea::vertical()
        .id_salt(name)
        .auto_shrink(false)
        .show(&mut child, |ui| {
            contents(ui);
            ui.add_space(8.0);
        });
}

/// The left panel: what the subject is made of.
pub fn subject(ui: &mut Ui, panel: &mut PanelContext, material: &mut dyn MaterialEditor) {
    let titles = material.subject_tabs();
    let remembered = titles
        .iter()
        .find(|title| **title == panel.settings.left_tab);
    let mut tab = *remembered.unwrap_or(&titles[0]);
    let options: Vec<_> = titles.iter().map(|title| (*title, *title)).collect();
    ui.add_space(6.0);
    widgets::tabs(ui, &mut tab, &options);
    panel.settings.left_tab = tab.into();
    scrolled(ui, tab, |ui| material.subject_tab(ui, panel, tab));
}

/// The right panel: how it looks.
pub fn look(ui: &mut Ui, panel: &mut PanelContext, material: &mut dyn MaterialEditor) {
    let options = [(LookTab::Material, "Material"), (LookTab::Scene, "Scene")];
    ui.add_space(6.0);
    if widgets::tabs(ui, &mut panel.settings.look_tab, &options) {
        panel.view.search.clear();
    }
    search::field(ui, panel);
    let tab = panel.settings.look_tab;
    let is_searching = !panel.view.search.trim().is_empty();
    scrolled(ui, (tab as u8, is_searching), |ui| match tab {
        _ if is_searching => search::results(ui, panel, material),
        LookTab::Material => material.material_tab(ui, panel),
        LookTab::Scene => scene::show(ui, panel, material),
    });
}

//! Search across all parameters.

use egui::Ui;

use crate::{
    editor::{material_editor::MaterialEditor, panel_context::PanelContext, widgets},
    preset::table::{self, Node},
};

/// More rows than this are no help.
const MOST_RESULTS: usize = 40;

pub fn search_id() -> egui::Id {
    egui::Id::unique("parameter search")
}

pub fn field(ui: &mut Ui, panel: &mut PanelContext) {
    let search = egui::TextEdit::singleline(&mut panel.view.search)
        .id(search_id())
        .hint_text("Find a parameter");
    let response = ui
        .add(search.desired_width(f32::INFINITY))
        .accessible_name("Find a parameter");
    if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        panel.view.search.clear();
    }
}

pub fn results(ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
    let query = panel.view.search.to_lowercase().replace("colour", "color");
    let mut titles = std::collections::HashMap::<String, String>::new();
    let mut found = Vec::new();
    table::walk(panel.preset, &mut |path, field| {
        let parent = titles
            .get(path.rsplit_once('.').map_or("", |(parent, _)| parent))
            .cloned()
            .unwrap_or_default();
        if let Node::Group(_) = field.value.node() {
            // An item of a list goes by its name.
            let name = table::find(field.value, "name")
                .map(|name| name.value.to_ron().trim_matches('"').to_owned());
            let own = if field.meta.label.is_empty() {
                name.unwrap_or(field.name.to_string())
            } else {
                field.meta.label.into()
            };
            titles.insert(
                path.into(),
                if parent.is_empty() || parent == "Material" {
                    own
                } else {
                    format!("{parent} / {own}")
                },
            );
            return;
        }
        let text = format!(
            "{parent} {} {path} {} {}",
            field.meta.label,
            field.meta.help,
            field.meta.unity_name.unwrap_or_default()
        );
        let text = text.to_lowercase().replace("colour", "color");
        let is_listed = path != "version"
            && material.is_searchable(path)
            && !matches!(field.value.node(), Node::Path(_));
        if is_listed && query.split_whitespace().all(|word| text.contains(word)) {
            found.push((parent, path.to_owned()));
        }
    });
    if found.is_empty() {
        widgets::hint(ui, "No parameter matches.");
    }
    for group in found[..found.len().min(MOST_RESULTS)].chunk_by(|a, b| a.0 == b.0) {
        ui.separator();
        ui.strong(if group[0].0.is_empty() {
            "Preset"
        } else {
            &group[0].0
        });
        for (_, path) in group {
            ui.push_id(path, |ui| {
                widgets::fields(ui, panel.preset, &mut panel.defaults, &[path])
            });
        }
    }
    if found.len() > MOST_RESULTS {
        widgets::hint(
            ui,
            format!(
                "And {} more; type another word.",
                found.len() - MOST_RESULTS
            ),
        );
    }
}

//! Search across the terms, slots and parameters, and the jobs that open other materials.

use std::sync::LazyLock;

use egui::Ui;

use super::slots;
use crate::{
    editor::{
        actions::{Action, Successor},
        jobs::{JOBS, StarterJob},
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        widgets::{self, Query},
    },
    preset::{
        MapRole,
        table::{self, Node},
    },
    render::terms,
};

/// More rows than this are no help.
const MOST_RESULTS: usize = 40;

pub fn search_id() -> egui::Id {
    egui::Id::unique("parameter search")
}

pub fn field(ui: &mut Ui, panel: &mut PanelContext) {
    let search = egui::TextEdit::singleline(&mut panel.view.search)
        .id(search_id())
        .hint_text("Find a parameter, slot or term");
    let response = ui
        .add(search.desired_width(f32::INFINITY))
        .accessible_name("Find a parameter");
    if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        panel.view.search.clear();
    }
}

pub fn results(ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
    let query = Query::new(&panel.view.search);
    let count = found_terms(ui, panel, &query)
        + found_slots(ui, panel, material, &query)
        + found_parameters(ui, panel, material, &query);
    if count == 0 {
        widgets::hint(ui, "Nothing in this preset matches.");
        found_jobs(ui, panel, &query);
    }
}

/// Like the two below, it returns how many it has shown.
fn found_terms(ui: &mut Ui, panel: &mut PanelContext, query: &Query) -> usize {
    let mut found = terms::of(panel.preset);
    found.retain(|term| query.finds(&format!("term {} {}", term.label, term.name)));
    if !found.is_empty() {
        ui.separator();
        ui.strong("Terms");
    }
    for term in &found {
        if ui.button(format!("Preview {}", term.label)).clicked() {
            panel.actions.push(Action::ShowTerm(term.name));
        }
        widgets::hint(ui, term.help);
    }
    found.len()
}

fn found_slots(
    ui: &mut Ui,
    panel: &mut PanelContext,
    material: &dyn MaterialEditor,
    query: &Query,
) -> usize {
    let mut found = MapRole::SHADED.to_vec();
    found.retain(|role| {
        role.handle().field(panel.preset).is_some_and(|field| {
            let unity_name = field.meta.unity_name.unwrap_or_default();
            query.finds(&format!(
                "cubemap slot {} {} {unity_name}",
                role.label(),
                field.name
            ))
        })
    });
    for &role in &found {
        ui.separator();
        slots::map_card(ui, panel, material, role);
    }
    found.len()
}

/// What is sought may belong to another material, or to another mode.
fn found_jobs(ui: &mut Ui, panel: &mut PanelContext, query: &Query) {
    static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let words_of = |job: &StarterJob| {
            let mut words = format!("{} {}", job.title, job.outcome);
            table::walk(
                &mut job.starter().unwrap_or_default().material,
                &mut |_, field| {
                    words.extend(
                        field
                            .meta
                            .unity_name
                            .into_iter()
                            .flat_map(|name| [" ", name]),
                    );
                },
            );
            words
        };
        JOBS.iter().map(words_of).collect()
    });
    for (job, words) in JOBS.iter().zip(&*WORDS) {
        if query.finds(words) && ui.button(format!("Start: {}", job.title)).clicked() {
            panel.actions.push(Action::Leave(Successor::Job(job)));
        }
    }
}

fn found_parameters(
    ui: &mut Ui,
    panel: &mut PanelContext,
    material: &dyn MaterialEditor,
    query: &Query,
) -> usize {
    let material_title = panel.preset.material.technique().title;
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
        // The material's name finds its own parameters, but not those of every item in its lists.
        let is_in_list = path.split('.').any(|step| step.parse::<usize>().is_ok());
        let owner = if path.starts_with("material.") && !is_in_list {
            material_title
        } else {
            ""
        };
        let text = format!(
            "{owner} {parent} {} {path} {} {}",
            field.meta.label,
            field.meta.help,
            field.meta.unity_name.unwrap_or_default()
        );
        let is_listed = path != "version"
            && material.is_searchable(path)
            && !matches!(field.value.node(), Node::Path(_));
        if is_listed && query.finds(&text) {
            found.push((parent, path.to_owned()));
        }
    });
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
    found.len()
}

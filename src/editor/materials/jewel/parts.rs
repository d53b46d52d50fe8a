//! The Parts tab: every part, under its material.

use egui::{Ui, collapsing_header::CollapsingState};

use super::{
    commands::{HIDE, ISOLATE, SELECT_ALIKE, SHOW_ALL},
    selection::Selection,
};
use crate::{
    editor::{panel_context::PanelContext, widgets::style},
    geometry::jewellery::Jewellery,
    material::jewel::dressing::{self, Dressing, Parts, with_guesses},
    preset::table::params,
};

/// A look with more parts starts folded.
const MOST_UNFOLDED: usize = 16;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, piece: &Jewellery, selection: &mut Selection) {
    buttons(ui, panel, selection);
    panel.rows(ui, &params![Jewel: keep_frame]);
    let Some(jewel) = panel.preset.jewel_mut() else {
        return;
    };
    with_guesses(jewel, piece, |jewel| {
        let dressing = Dressing::of(jewel, piece);
        let was_hidden: Parts = (0..piece.parts.len())
            .filter(|part| dressing.is_hidden[*part])
            .collect();
        let mut list = List {
            selection,
            hidden: was_hidden.clone(),
        };
        for (index, look) in dressing.looks.iter().enumerate() {
            let parts = dressing.parts_of(index);
            if parts.is_empty() {
                continue;
            }
            let title = jewel
                .looks
                .get(index)
                .map_or_else(|| look.title(), |look| look.title());
            ui.separator();
            let id = ui.make_persistent_id(("look", index));
            let mut state =
                CollapsingState::load_with_default_open(ui.ctx(), id, parts.len() <= MOST_UNFOLDED);
            ui.horizontal(|ui| {
                state
                    .show_toggle_button(ui, egui::collapsing_header::paint_default_icon)
                    .accessible_name(format!("Fold {title}"));
                list.row(
                    ui,
                    &format!("{title} ({})", parts.len()),
                    parts.clone(),
                    "Select every part with this material.",
                );
            });
            state.show_body_unindented(ui, |ui| {
                parts
                    .iter()
                    .for_each(|part| list.part_row(ui, piece, *part))
            });
        }
        if list.hidden != was_hidden {
            dressing::set_hidden(jewel, piece, &list.hidden);
        }
    });
}

pub fn buttons(ui: &mut Ui, panel: &mut PanelContext, selection: &Selection) {
    let has_hidden = panel
        .preset
        .jewel()
        .is_some_and(|jewel| !jewel.hidden.is_empty());
    ui.horizontal_wrapped(|ui| {
        for (command, label) in [
            (SELECT_ALIKE, "Select similar"),
            (HIDE, "Hide"),
            (ISOLATE, "Isolate"),
            (SHOW_ALL, "Show all"),
        ] {
            let applies = if command == SHOW_ALL {
                has_hidden
            } else {
                !selection.parts.is_empty()
            };
            ui.add_enabled_ui(applies, |ui| panel.command_button(ui, command, label));
        }
    });
}

struct List<'a> {
    selection: &'a mut Selection,
    hidden: Parts,
}

impl List<'_> {
    fn part_row(&mut self, ui: &mut Ui, piece: &Jewellery, index: usize) {
        let size = egui::vec2(ui.available_width(), style::ROW);
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
            ui.allocate_space(size);
            return;
        }
        let part = &piece.parts[index];
        let names: Vec<_> = part.label.legible_names().collect();
        let help = format!(
            "Recognised as {}: {}.\nIn the file: {}",
            part.guess.look.title().to_lowercase(),
            part.guess.reason,
            names.join(", ")
        );
        ui.horizontal(|ui| {
            ui.add_space(2.0 * ui.spacing().indent);
            self.row(ui, &part.name, [index].into(), &help);
        });
    }

    fn row(&mut self, ui: &mut Ui, name: &str, parts: Parts, help: &str) {
        let mut is_shown = !parts.is_subset(&self.hidden);
        let is_mixed = is_shown && !parts.is_disjoint(&self.hidden);
        let eye = ui.add(egui::Checkbox::without_text(&mut is_shown).indeterminate(is_mixed));
        if eye
            .accessible_name(format!("Show {name}"))
            .on_hover_text("Whether it shows.")
            .changed()
        {
            self.hidden = if is_shown {
                &self.hidden - &parts
            } else {
                &self.hidden | &parts
            };
        }
        let label =
            egui::Button::selectable(parts.is_subset(&self.selection.parts), name).truncate();
        if ui.add(label).on_hover_text(help).clicked() {
            self.selection.choose(ui, parts);
        }
    }
}

//! The rows of buttons over the viewport.

use egui::{Button, Ui};

use super::Viewport;
use crate::{
    editor::{actions::Action, commands::Command, panels::Bench, widgets},
    render::terms::Shading,
};

const SWITCHES: [(Command, &str); 4] = [
    (Command::Pin, "Pin A"),
    (Command::Clipping, "Clipping"),
    (Command::Probe, "Probe"),
    (Command::Grid, "Grid"),
];

impl Viewport {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let shading = Shading::of(bench.preset);
        ui.horizontal(|ui| {
            let (terms, term) = (shading.terms(), &shading.terms()[self.terms.index(shading)]);
            let labels: Vec<_> = terms.iter().map(|term| term.label).collect();
            if let Some(index) = widgets::combo(ui, "Term", term.label, &labels, 112.0) {
                (self.terms.shown, self.shows_grid) = (terms[index].name, false);
            }
            if !term.is_picture() || self.shows_grid {
                let exposure = egui::DragValue::new(&mut self.terms.exposure_ev)
                    .range(-20.0..=20.0)
                    .speed(0.03)
                    .max_decimals(1);
                ui.add(exposure.suffix(" EV"))
                    .accessible_name("Term exposure")
                    .on_hover_text("The exposure of single terms.");
            }
            if term.can_mute() && !self.shows_grid && ui.available_width() > 330.0 {
                self.terms.menu(ui, shading, term);
            } else if self.terms.mute_bits(shading) != 0 {
                let text = egui::RichText::new("Unmute all").color(ui.visuals().warn_fg_color);
                if ui
                    .button(text)
                    .on_hover_text("Muting is only a view: it is neither saved nor exported.")
                    .clicked()
                {
                    self.terms.muted.clear();
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                // What does not fit is still in the View menu.
                for (command, label) in SWITCHES {
                    if ui.available_width() > 62.0
                        && ui
                            .add(Button::new(label).selected(self.is_on(command)))
                            .on_hover_text(command.tip())
                            .clicked()
                    {
                        bench.actions.push(Action::Command(command));
                    }
                }
            });
        });
        if let Some(compare) = &mut self.compare {
            let close = |ui: &mut Ui| ui.button("×").accessible_name("Stop comparing").clicked();
            if egui::Sides::new().show(ui, |ui| compare.bar(ui), close).1 {
                self.compare = None;
            }
        }
    }
}

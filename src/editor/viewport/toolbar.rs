//! The rows of buttons over the viewport.

use egui::{Button, Ui};

use super::options::ViewOptions;
use crate::{
    editor::{
        actions::Action, commands::Command, material_editor::MaterialEditor,
        panel_context::PanelContext, widgets,
    },
    render::terms::{self, Term},
};

/// From the right.
const SWITCHES: [Command; 4] = [
    Command::Snapshot,
    Command::Clipping,
    Command::Probe,
    Command::Grid,
];
const SWITCH_WIDTH: f32 = 80.0;
/// Mute and Solo appear only where the switches still fit beside them.
const ROOM_FOR_MUTING: f32 = 330.0;

pub fn show(
    ui: &mut Ui,
    options: &mut ViewOptions,
    panel: &mut PanelContext,
    material: &mut dyn MaterialEditor,
) {
    ui.horizontal(|ui| {
        term_controls(ui, options, &terms::of(panel.preset));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            for command in SWITCHES {
                // What does not fit is still in the View menu.
                if ui.available_width() <= SWITCH_WIDTH {
                    break;
                }
                let switch = ui.add(Button::new(command.label()).selected(options.is_on(command)));
                if switch.on_hover_text(command.tip()).clicked() {
                    panel.actions.push(Action::Command(command));
                }
            }
        });
    });
    if let Some(compare) = &mut options.compare {
        let controls = |ui: &mut Ui| {
            compare.bar(ui);
            if !compare.is_snapshot() {
                material.twin_controls(ui, panel.preset);
            }
        };
        let close = |ui: &mut Ui| ui.button("×").accessible_name("Stop comparing");
        let ((), close) = egui::Sides::new().show(ui, controls, close);
        if close.clicked() {
            options.compare = None;
        }
    }
}

fn term_controls(ui: &mut Ui, options: &mut ViewOptions, terms: &[Term]) {
    let choice = &mut options.terms;
    let term = &terms[choice.index(terms)];
    let labels: Vec<_> = terms.iter().map(|term| term.label).collect();
    if let Some(index) = widgets::combo(ui, "Term", term.label, &labels, 112.0) {
        choice.shown = terms[index].name;
        options.shows_grid = false;
    }
    if !term.is_picture() || options.shows_grid {
        let exposure = egui::DragValue::new(&mut choice.exposure_ev)
            .range(-20.0..=20.0)
            .speed(0.03)
            .max_decimals(1);
        ui.add(exposure.suffix(" EV"))
            .accessible_name("Term exposure")
            .on_hover_text("The exposure of single terms.");
    }
    if term.can_mute() && !options.shows_grid && ui.available_width() > ROOM_FOR_MUTING {
        choice.menu(ui, terms, term);
    } else if choice.mute_bits(terms) != 0 {
        let text = egui::RichText::new("Unmute all").color(ui.visuals().warn_fg_color);
        let button = ui
            .button(text)
            .on_hover_text("Muting is only a view: it is neither saved nor exported.");
        if button.clicked() {
            choice.muted.clear();
        }
    }
}

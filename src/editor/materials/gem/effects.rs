//! A gem's effects: one menu that adds them, and a few rows for each.

use egui::{RichText, Ui};
use glam::Vec3;

use crate::{
    editor::widgets,
    preset::{Effect, EffectSet, Effects, table::field_names},
};

#[derive(Default)]
pub struct EffectRows {
    /// An effect keeps its rows while its strength is dragged through 0.
    held: EffectSet,
}

impl EffectRows {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        effects: &mut Effects,
        gem_color: Vec3,
        mut opened: Effects,
    ) {
        if !ui.input(|input| input.pointer.any_down()) {
            self.held = EffectSet::default();
        }
        let shown: EffectSet = effects.in_use().iter().chain(self.held.iter()).collect();
        self.held = shown;
        if let Some(effect) = menu(ui, shown) {
            effects.add(effect);
            effects.suit(effect, gem_color);
        }
        for effect in shown.iter() {
            // A reset should not take away an effect that was added since the preset was opened.
            if !opened.has(effect) {
                opened.add(effect);
            }
            ui.push_id(effect, |ui| rows(ui, effect, effects, &mut opened));
        }
        if shown.iter().any(Effect::has_pattern) {
            widgets::fields(ui, effects, &mut opened, &field_names![Effects: seed]);
        }
    }
}

fn menu(ui: &mut Ui, shown: EffectSet) -> Option<Effect> {
    let list = |ui: &mut Ui| {
        let offered = Effect::ALL
            .iter()
            .copied()
            .filter(|effect| !shown.has(*effect));
        let clicked = offered.filter(|effect| {
            ui.selectable_label(false, effect.label())
                .on_hover_text(effect.help())
                .clicked()
        });
        clicked.fold(None, |_, effect| Some(effect))
    };
    let help = "Haze, a glow, opal's colours, a star and more. They can be combined.";
    widgets::labelled(ui, "Effects", help, |ui, width| {
        let menu = egui::ComboBox::from_id_salt("effects")
            .selected_text("Add an effect…")
            .width(width)
            .height(400.0);
        let response = menu.show_ui(ui, list);
        response.response.accessible_name("Add an effect");
        response.inner.flatten()
    })
}

fn rows(ui: &mut Ui, effect: Effect, effects: &mut Effects, opened: &mut Effects) {
    let is_removed = ui.horizontal(|ui| {
        ui.label(RichText::new(effect.label()).strong())
            .on_hover_text(effect.help());
        let button = ui.small_button("×").on_hover_text("Remove this effect.");
        button
            .accessible_name(format!("Remove {}", effect.label()))
            .clicked()
    });
    for name in effect.fields() {
        widgets::fields(ui, effects, opened, &[name]);
        // These two are strengths and colours at once.
        let (label, light) = match name {
            "glow" => ("Glow colour", &mut effects.glow),
            "crack_glow" => ("Crack colour", &mut effects.crack_glow),
            _ => continue,
        };
        if light.max_element() > 0.0 {
            widgets::hue_row(ui, label, "The colour of its light.", light);
        }
    }
    if is_removed.inner {
        effects.remove(effect);
    }
}

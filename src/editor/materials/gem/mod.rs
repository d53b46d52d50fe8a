//! The rows that say what a stone is made of, and what colour it has.

mod effects;
mod picker;

use egui::Ui;
use glam::Vec3;

use self::{effects::EffectRows, picker::GemPicker};
use crate::{
    editor::widgets::{self, edited},
    preset::{
        Effects, Optics, absorption_of, color_of,
        table::{Meta, meta},
    },
};

const COLOR: Meta = meta(
    "Gem colour",
    "The colour that white light takes in the stone.",
)
.color();
const DENSITY: Meta = meta(
    "Colour strength",
    "Above 1 it deepens the colour, and below 1 it pales it.",
)
.slider(0.1, 5.0, "×")
.within(0.01, 1000.0);

pub struct GemRows {
    /// Many pairs of colour and density give the same absorption, so the density is remembered
    /// here and the colour follows from it.
    density: f32,
    picker: GemPicker,
    effects: EffectRows,
}

impl Default for GemRows {
    fn default() -> Self {
        Self {
            density: 1.0,
            picker: GemPicker::default(),
            effects: EffectRows::default(),
        }
    }
}

/// What the rows have changed.
pub enum GemEdit {
    Optics(Box<Optics>),
    Absorption(Vec3),
}

impl GemRows {
    /// `name` is that of the gem, if it has one. A reset of the colour gives the absorption `opened`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: Option<&str>,
        optics: Optics,
        opened: Vec3,
    ) -> Option<GemEdit> {
        let gem = self.picker.show(ui, name, optics);
        if gem.is_some() {
            self.effects = EffectRows::default();
        }
        let gem = gem.map(|optics| GemEdit::Optics(optics.into()));
        let chosen = gem.or(usual_colors_row(ui, optics).map(GemEdit::Absorption));
        if chosen.is_some() {
            self.density = 1.0;
        }
        chosen.or(self
            .color_rows(ui, optics.absorption, opened)
            .map(GemEdit::Absorption))
    }

    /// Returns the effects if they were changed. A reset gives the values in `opened`.
    pub fn show_effects(
        &mut self,
        ui: &mut Ui,
        optics: Optics,
        opened: Effects,
    ) -> Option<Effects> {
        let mut edited = optics.effects;
        self.effects
            .show(ui, &mut edited, color_of(optics.absorption), opened);
        (edited != optics.effects).then_some(edited)
    }

    fn color_rows(&mut self, ui: &mut Ui, absorption: Vec3, opened: Vec3) -> Option<Vec3> {
        // Below this, the colour would have to be darker than any that can be picked.
        let least_density = (absorption / absorption_of(Vec3::ZERO)).max_element();
        let density = self.density.max(least_density);
        let color = edited(
            ui,
            &COLOR,
            color_of(absorption / density),
            color_of(opened / density),
        );
        if let Some(new_density) = edited(ui, &DENSITY, density, 1.0) {
            self.density = new_density;
            return Some(absorption * new_density / density);
        }
        color.map(|color| absorption_of(color) * density)
    }
}

/// Those of the nearest gem, so that the row stays in its place while the index is dragged.
fn usual_colors_row(ui: &mut Ui, optics: Optics) -> Option<Vec3> {
    let gem = optics.nearest_gem();
    let help = format!(
        "The colours in which {} is commonly found.",
        gem.name.to_lowercase()
    );
    widgets::labelled(ui, "Common colours", &help, |ui, _| {
        let clicked = gem.colors.iter().filter(|color| {
            widgets::swatch(
                ui,
                color.name,
                color_of(color.absorption),
                color.absorption == optics.absorption,
            )
            .clicked()
        });
        clicked.fold(None, |_, color| Some(color.absorption))
    })
}

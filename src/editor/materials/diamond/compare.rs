//! The stone in another mode, beside the one that it has.

use egui::Ui;

use crate::{
    editor::{
        material_editor::{Caption, Twin},
        widgets,
    },
    material::diamond::modes::Mode,
    preset::{DiamondMode, Preset},
};

const PICKER_WIDTH: f32 = 96.0;

#[derive(Default)]
pub struct ModeComparison {
    chosen: Option<DiamondMode>,
}

impl ModeComparison {
    /// Unless another was chosen it is the traced stone, since that is what the others imitate.
    fn mode_beside(&self, present: DiamondMode) -> DiamondMode {
        let preferred = self.chosen.into_iter().chain([DiamondMode::Traced]);
        let mut modes = preferred.chain(DiamondMode::ALL.iter().copied());
        modes.find(|mode| *mode != present).unwrap_or(present)
    }

    pub fn twin(&self, preset: &Preset) -> Option<Twin> {
        let mut preset = preset.clone();
        let diamond = preset.diamond_mut()?;
        let present = diamond.mode;
        diamond.set_mode(self.mode_beside(present));
        let captions = [diamond.mode, present].map(|mode| Caption {
            title: mode.label(),
            game_cost: Some(Mode::of(mode).game_cost),
        });
        Some(Twin { preset, captions })
    }

    /// A list for each side. The right side is the preset itself, and giving one side the other's
    /// mode swaps them.
    pub fn controls(&mut self, ui: &mut Ui, preset: &mut Preset) {
        let Some(diamond) = preset.diamond_mut() else {
            return;
        };
        let left = self.mode_beside(diamond.mode);
        let right = diamond.mode;
        ui.separator();
        if let Some(mode) = picker(ui, "Left mode", left) {
            self.chosen = Some(mode);
            if mode == right {
                diamond.set_mode(left);
            }
        }
        if let Some(mode) = picker(ui, "Right mode", right) {
            self.chosen = Some(if mode == left { right } else { left });
            diamond.set_mode(mode);
        }
    }
}

fn picker(ui: &mut Ui, name: &str, shown: DiamondMode) -> Option<DiamondMode> {
    let labels: Vec<_> = DiamondMode::ALL.iter().map(|mode| mode.label()).collect();
    let index = widgets::combo(ui, name, shown.label(), &labels, PICKER_WIDTH)?;
    Some(DiamondMode::ALL[index])
}

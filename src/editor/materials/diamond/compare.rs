//! The stone in another mode, beside the one that it has.

use egui::Ui;

use crate::{
    editor::{material_editor::Twin, widgets},
    preset::{DiamondMode, Preset},
};

const PICKER_WIDTH: f32 = 90.0;

#[derive(Default)]
pub struct ModeComparison {
    chosen: Option<DiamondMode>,
}

/// The traced stone comes first, since it is what the others imitate.
fn other_modes(present: DiamondMode) -> Vec<DiamondMode> {
    let mut modes = DiamondMode::ALL.to_vec();
    modes.retain(|mode| *mode != present);
    modes.sort_by_key(|mode| *mode != DiamondMode::Traced);
    modes
}

impl ModeComparison {
    fn mode_beside(&self, present: DiamondMode) -> DiamondMode {
        self.chosen
            .filter(|mode| *mode != present)
            .unwrap_or_else(|| other_modes(present)[0])
    }

    pub fn twin(&self, preset: &Preset) -> Option<Twin> {
        let mut preset = preset.clone();
        let diamond = preset.diamond_mut()?;
        let present = diamond.mode;
        diamond.mode = self.mode_beside(present);
        let labels = [diamond.mode.label(), present.label()];
        Some(Twin { preset, labels })
    }

    /// A list of the other modes, where there is a choice.
    pub fn controls(&mut self, ui: &mut Ui, preset: &Preset) {
        let Some(diamond) = preset.diamond() else {
            return;
        };
        let modes = other_modes(diamond.mode);
        if modes.len() > 1 {
            let labels: Vec<_> = modes.iter().map(|mode| mode.label()).collect();
            let shown = self.mode_beside(diamond.mode).label();
            if let Some(index) = widgets::combo(ui, "Compared mode", shown, &labels, PICKER_WIDTH) {
                self.chosen = Some(modes[index]);
            }
        }
    }
}

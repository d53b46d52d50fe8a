//! What the viewport has been asked to show. None of it is saved.

use glam::UVec2;

use super::{
    compare::{Compare, Style},
    terms::TermChoice,
};
use crate::{
    editor::{
        commands::{Command, CommandRole},
        live_scene::LiveScene,
        panel_context::PanelContext,
    },
    preset::Preset,
    render::{Shot, lens::Lens, terms},
};

#[derive(Default)]
pub struct ViewOptions {
    pub compare: Option<Compare>,
    pub terms: TermChoice,
    pub shows_grid: bool,
    pub shows_probe: bool,
    pub shows_clipping: bool,
    pub keeps_export_shape: bool,
    /// While a picture's export is being set up, whatever the user has chosen.
    pub previews_export: bool,
}

fn compares(command: Command) -> bool {
    command == Command::Snapshot || command.role() == Some(CommandRole::CompareTwin)
}

impl ViewOptions {
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Grid => self.shows_grid,
            Command::Probe => self.shows_probe,
            Command::Clipping => self.shows_clipping,
            Command::ExportFrame => self.keeps_export_shape,
            _ if compares(command) => self
                .compare
                .as_ref()
                .is_some_and(|compare| compare.is_snapshot() == (command == Command::Snapshot)),
            _ => false,
        }
    }

    pub fn obey(&mut self, command: Command, panel: &PanelContext) {
        match command {
            Command::Grid => self.shows_grid ^= true,
            Command::Probe => self.shows_probe ^= true,
            Command::Clipping => self.shows_clipping ^= true,
            Command::ExportFrame => self.keeps_export_shape ^= true,
            Command::NextTerm => self.terms.step(&terms::of(panel.preset), 1),
            Command::PreviousTerm => self.terms.step(&terms::of(panel.preset), -1),
            Command::Flip => {
                if let Some(compare) = &mut self.compare {
                    compare.style = Style::Flip;
                    compare.shows_a ^= true;
                }
            }
            _ if compares(command) && self.is_on(command) => self.compare = None,
            _ if compares(command) => {
                let snapshot = (command == Command::Snapshot).then(|| panel.preset.clone());
                self.compare = Some(Compare::new(
                    snapshot,
                    LiveScene::new(panel.store, panel.wake),
                ));
                self.shows_grid = false;
            }
            _ => {}
        }
    }

    /// Two pictures side by side would each get half of that shape, and be cropped.
    pub fn has_export_shape(&self) -> bool {
        let compare = self.compare.as_ref();
        let is_halved = compare.is_some_and(|compare| compare.style == Style::SideBySide);
        (self.keeps_export_shape || self.previews_export) && !is_halved
    }

    pub fn shot(&self, preset: &Preset, size: UVec2) -> Shot {
        let terms = &terms::of(preset);
        // A tall picture keeps what a square one shows from side to side, unless it stands for an export.
        let widening = if self.has_export_shape() {
            1.0
        } else {
            (size.y as f32 / size.x as f32).max(1.0)
        };
        Shot {
            lens: Lens::of(&preset.camera).widened(widening),
            term: self.terms.index(terms),
            muted: self.terms.mute_bits(terms),
            term_exposure_ev: self.terms.exposure_ev,
            marks_clipping: self.shows_clipping,
            is_preview: true,
            until_clean: true,
            ..Shot::of(preset, size)
        }
    }
}

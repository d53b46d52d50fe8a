//! Editing a piece of jewellery.

mod commands;
mod engraving;
mod looks;
mod parts;
mod piece;
mod selection;
mod size;

use std::sync::Arc;

use anyhow::{Context, Result};
use egui::{Response, Ui};

use self::{
    commands::{HIDE, ISOLATE, NEW, SELECT_ALIKE, SHOW_ALL},
    looks::LookRows,
    selection::Selection,
    size::SizeTable,
};
use crate::{
    editor::{
        commands::Command,
        graphics::Graphics,
        material_editor::{MaterialEditor, MaterialKind, ShownPicture},
        panel_context::PanelContext,
        panels::{self, slots},
        tasks::{Edit, Guesses},
        widgets::{self, Screen},
    },
    geometry::jewellery::Jewellery,
    material::jewel::dressing::{self, Dressing},
    preset::{FilePath, JewelModel, MapRole, Preset, shipped, table::params},
};

pub const KIND: MaterialKind = MaterialKind {
    commands: &[NEW, SELECT_ALIKE, HIDE, ISOLATE, SHOW_ALL],
    starter: || shipped::preset("solitaire").context("the solitaire is not shipped"),
};

const PIECE_TAB: &str = "Piece";
const PARTS_TAB: &str = "Parts";
const SIZE_TAB: &str = "Size";
const ENGRAVE_TAB: &str = "Engrave";
const LIGHT_TAB: &str = "Light";

#[derive(Default)]
pub struct JewelEditor {
    selection: Selection,
    looks: LookRows,
    size: SizeTable,
}

/// The piece on show, if it is that of the preset's model.
fn loaded_piece(panel: &PanelContext) -> Option<Arc<Jewellery>> {
    let scene = panel.live.scene()?;
    let is_current = match (&scene.preset.jewel()?.model, &panel.preset.jewel()?.model) {
        (JewelModel::Ring(_), JewelModel::Ring(_)) => true,
        (shown, wanted) => shown == wanted,
    };
    scene.shared_asset::<Jewellery>().filter(|_| is_current)
}

fn without_piece(ui: &mut Ui, panel: &PanelContext) {
    let text = if panel.live.loader.is_busy() {
        "Loading the model…"
    } else {
        "The model has not loaded."
    };
    widgets::hint(ui, text);
}

impl JewelEditor {
    fn light_tab(&self, ui: &mut Ui, panel: &mut PanelContext) {
        panels::studio_row(ui, panel);
        slots::map_card(ui, panel, self, MapRole::Environment);
        ui.separator();
        panel.rows(ui, &params![Jewel: metal_tint]);
        let Some(jewel) = panel.preset.jewel_mut() else {
            return;
        };
        let mut has_own = jewel.stone_environment.is_some();
        let switch = ui.checkbox(&mut has_own, "Stones have a light of their own");
        if switch
            .on_hover_text("Metal looks best in soft light, and faceted stones in hard light.")
            .changed()
        {
            jewel.stone_environment = has_own.then(|| MapRole::Stones.default_slot());
        }
        slots::map_card(ui, panel, self, MapRole::Stones);
    }

    fn follow(&mut self, panel: &PanelContext) -> Option<Arc<Jewellery>> {
        let piece = loaded_piece(panel)?;
        self.selection.follow(&piece);
        Some(piece)
    }
}

impl MaterialEditor for JewelEditor {
    fn subject_tabs(&self) -> &'static [&'static str] {
        &[PIECE_TAB, PARTS_TAB, SIZE_TAB, ENGRAVE_TAB, LIGHT_TAB]
    }

    fn subject_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext, title: &str) {
        ui.separator();
        match (title, self.follow(panel)) {
            (PIECE_TAB, piece) => piece::show(ui, panel, piece.as_deref()),
            (LIGHT_TAB, _) => self.light_tab(ui, panel),
            (ENGRAVE_TAB, piece) => engraving::show(ui, panel, piece.as_deref()),
            (PARTS_TAB, Some(piece)) => parts::show(ui, panel, &piece, &mut self.selection),
            (_, Some(piece)) => self.size.show(ui, panel, &piece),
            (_, None) => without_piece(ui, panel),
        }
    }

    fn material_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        ui.separator();
        match self.follow(panel) {
            Some(piece) => self.looks.show(ui, panel, &piece, &mut self.selection),
            None => without_piece(ui, panel),
        }
    }

    fn forget(&mut self) {
        *self = Self::default();
    }

    fn is_available(&self, command: Command, preset: &Preset) -> bool {
        match command {
            SELECT_ALIKE | HIDE | ISOLATE => !self.selection.parts.is_empty(),
            SHOW_ALL => preset.jewel().is_some_and(|jewel| !jewel.hidden.is_empty()),
            _ => command == NEW,
        }
    }

    fn obey(&mut self, command: Command, panel: &mut PanelContext) {
        let Some((piece, jewel)) = self.follow(panel).zip(panel.preset.jewel_mut()) else {
            return;
        };
        let selected = &mut self.selection.parts;
        let all = 0..piece.parts.len();
        match command {
            SELECT_ALIKE => {
                *selected = selected
                    .iter()
                    .flat_map(|part| dressing::alike(&piece, *part))
                    .collect()
            }
            HIDE => {
                let is_hidden = Dressing::of(jewel, &piece).is_hidden;
                let hidden = all
                    .filter(|part| is_hidden[*part])
                    .chain(std::mem::take(selected));
                dressing::set_hidden(jewel, &piece, &hidden.collect());
            }
            ISOLATE => dressing::set_hidden(
                jewel,
                &piece,
                &all.filter(|part| !selected.contains(part)).collect(),
            ),
            SHOW_ALL => jewel.hidden.clear(),
            _ => {}
        }
    }

    fn use_model(&self, path: FilePath) -> Option<Edit> {
        Some(Box::new(move |preset| {
            if let Some(jewel) = preset.jewel_mut() {
                // The size that was given for one model would be wrong for the next.
                if !matches!(&jewel.model, JewelModel::File(old) if *old == path) {
                    (jewel.ring_size, jewel.stone_width_mm, jewel.width_mm) = (0.0, 0.0, 0.0);
                }
                jewel.model = JewelModel::File(path.clone());
            }
        }))
    }

    fn model_guesses(&self) -> Guesses {
        |preset, asset| {
            if let (Some(jewel), Some(piece)) = (preset.jewel_mut(), asset.get()) {
                dressing::refit(jewel, piece);
            }
        }
    }

    fn overlays(&mut self, ui: &Ui, picture: &ShownPicture, _: &Graphics) -> Result<()> {
        self.selection.mark(ui, picture);
        Ok(())
    }

    fn handles(
        &mut self,
        ui: &Ui,
        picture: &Response,
        screen: Screen,
        panel: &mut PanelContext,
    ) -> bool {
        if self.follow(panel).is_some() {
            self.selection.take_click(ui, picture, screen, panel);
        }
        false
    }
}

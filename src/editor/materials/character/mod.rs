//! Editing a character.

mod animate;
pub mod commands;
mod face;
mod face_handles;
mod look;
mod sculpt;
mod selection;
mod shapes;
mod timeline;

use egui::{Response, Ui};

use self::{
    commands::{DELETE_SHAPE, DUPLICATE_SHAPE, NEW},
    sculpt::Sculptor,
    selection::ShapeSelection,
};
use crate::{
    editor::{
        commands::Command,
        material_editor::{MaterialEditor, MaterialKind},
        panel_context::PanelContext,
        widgets::Screen,
    },
    material::character::Figure,
    material::character::technique::FACE_GUIDES,
    preset::{Character, Preset, shipped, table::param},
    render::terms::Term,
};

pub const KIND: MaterialKind = MaterialKind {
    commands: &[NEW, DUPLICATE_SHAPE, DELETE_SHAPE],
    starter: || Ok(shipped::clay_figure()),
};

const SHAPES_TAB: &str = "Shapes";
const FACE_TAB: &str = "Face";
const ANIMATE_TAB: &str = "Animate";

#[derive(Default)]
pub struct CharacterEditor {
    selection: ShapeSelection,
    shows_face_guides: bool,
}

impl MaterialEditor for CharacterEditor {
    fn subject_tabs(&self) -> &'static [&'static str] {
        &[SHAPES_TAB, FACE_TAB, ANIMATE_TAB]
    }

    fn subject_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext, title: &str) {
        match title {
            FACE_TAB => face::show(ui, panel, &mut self.shows_face_guides),
            ANIMATE_TAB => animate::show(ui, panel, &self.selection),
            _ => shapes::show(ui, panel, &mut self.selection),
        }
    }

    fn material_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        look::show(ui, panel);
    }

    /// The clips' many keys would crowd out all else.
    fn is_searchable(&self, path: &str) -> bool {
        !path.starts_with(param!(Character.clip).path())
    }

    fn forget(&mut self) {
        *self = Self::default();
    }

    fn is_available(&self, command: Command, preset: &Preset) -> bool {
        KIND.commands.contains(&command) && self.selection.ball(preset).is_some()
    }

    fn obey(&mut self, command: Command, panel: &mut PanelContext) {
        match command {
            DUPLICATE_SHAPE => shapes::duplicate(panel.preset, &mut self.selection),
            DELETE_SHAPE => shapes::delete(panel.preset, &mut self.selection),
            _ => {}
        }
    }

    fn guide_term(&self, panel: &PanelContext) -> Option<Term> {
        (self.shows_face_guides && panel.settings.left_tab == FACE_TAB).then_some(FACE_GUIDES)
    }

    fn handles(
        &mut self,
        ui: &Ui,
        picture: &Response,
        screen: Screen,
        panel: &mut PanelContext,
    ) -> bool {
        let Some(character) = panel.preset.character() else {
            return false;
        };
        let figure = Figure::new(panel.preset, character, panel.view.playhead.time_s);
        let Some(character) = panel.preset.character_mut() else {
            return false;
        };
        let tab = panel.settings.left_tab.as_str();
        if tab == FACE_TAB {
            face_handles::interact(ui, &screen, &figure, character);
            return false;
        }
        let mut sculptor = Sculptor {
            screen,
            figure,
            poses: tab == ANIMATE_TAB && character.active_clip().is_some(),
            character,
            selection: &mut self.selection,
            playhead: &mut panel.view.playhead,
        };
        sculptor.interact(ui, picture)
    }

    fn loops(&self, preset: &Preset) -> bool {
        preset
            .character()
            .and_then(Character::active_clip)
            .is_none_or(|clip| clip.looped)
    }

    fn timeline_buttons(&self, ui: &mut Ui, panel: &mut PanelContext) {
        if let Some(clip) = timeline::active_clip(panel.preset) {
            timeline::buttons(ui, clip, &mut panel.view.playhead);
        }
    }

    fn key_times_s<'a>(&self, preset: &'a mut Preset) -> Vec<&'a mut f32> {
        let keys = timeline::active_clip(preset)
            .into_iter()
            .flat_map(|clip| &mut clip.keys);
        keys.map(|key| &mut key.time_s).collect()
    }

    fn animation_rows(&self, ui: &mut Ui, panel: &mut PanelContext) {
        if let Some(character) = panel.preset.character_mut() {
            animate::exported_clip_row(ui, character);
        }
    }
}

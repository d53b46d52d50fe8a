//! Editing a character.

mod animate;
mod atlas_setup;
mod carrying;
pub mod commands;
mod face;
mod face_handles;
mod look;
mod naming;
mod onion_skin;
mod pose;
mod props;
mod sculpt;
mod selection;
mod shapes;
mod starters;
mod timeline;
mod tracks;

use anyhow::Result;
use egui::{Response, Ui};

use self::{
    atlas_setup::AtlasSetup,
    commands::{DELETE_SHAPE, DUPLICATE_SHAPE, NEW, ONION_SKIN},
    props::CopiedProp,
    sculpt::Sculptor,
    selection::ShapeSelection,
};
use crate::{
    editor::{
        commands::Command,
        exports::SIX_SIDES,
        graphics::Graphics,
        material_editor::{MaterialEditor, MaterialKind, ShownPicture},
        panel_context::PanelContext,
        panels::slots,
        tasks::Guesses,
        widgets,
        widgets::{Screen, TimeAxis},
    },
    export::maps::MapContent,
    material::character::{Figure, technique::FACE_GUIDES},
    preset::{
        Character, FilePath, ImageRole, Key, MapRole, Preset, shipped,
        table::{param, params},
    },
    render::terms::Term,
    scene::Part,
};

pub const KIND: MaterialKind = MaterialKind {
    commands: &[NEW, DUPLICATE_SHAPE, DELETE_SHAPE, ONION_SKIN],
    starter: || Ok(shipped::clay_figure()),
};

const SHAPES_TAB: &str = "Shapes";
const FACE_TAB: &str = "Face";
const ANIMATE_TAB: &str = "Animate";

#[derive(Default)]
pub struct CharacterEditor {
    selection: ShapeSelection,
    shows_face_guides: bool,
    shows_onion_skin: bool,
    copied_key: Option<Key>,
    copied_prop: Option<CopiedProp>,
    atlas_setup: Option<AtlasSetup>,
}

const MAPS_TAB: &str = "Maps";

impl MaterialEditor for CharacterEditor {
    fn subject_tabs(&self) -> &'static [&'static str] {
        &[SHAPES_TAB, FACE_TAB, ANIMATE_TAB, MAPS_TAB]
    }

    fn subject_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext, title: &str) {
        match title {
            FACE_TAB => face::show(ui, panel, &mut self.shows_face_guides),
            ANIMATE_TAB => animate::show(ui, panel, self),
            MAPS_TAB => {
                ui.separator();
                widgets::hint(
                    ui,
                    "The environment does not light a character. It shows as a background, and in a cubemap screenshot.",
                );
                slots::map_card(ui, panel, self, MapRole::Environment);
            }
            _ => shapes::show(ui, panel, &mut self.selection, &mut self.copied_prop),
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
        // A copied prop is meant for the next character.
        *self = Self {
            copied_prop: self.copied_prop.take(),
            ..Self::default()
        };
    }

    fn is_available(&self, command: Command, preset: &Preset) -> bool {
        let has_shape = self.selection.ball(preset).is_some();
        let has_clip = preset
            .character()
            .and_then(Character::active_clip)
            .is_some();
        match command {
            DUPLICATE_SHAPE => has_shape,
            DELETE_SHAPE => has_shape || has_clip,
            _ => command == ONION_SKIN,
        }
    }

    fn is_on(&self, command: Command) -> bool {
        command == ONION_SKIN && self.shows_onion_skin
    }

    fn obey(&mut self, command: Command, panel: &mut PanelContext) {
        match command {
            DUPLICATE_SHAPE => shapes::duplicate(panel.preset, &mut self.selection),
            ONION_SKIN => self.shows_onion_skin ^= true,
            DELETE_SHAPE if panel.settings.left_tab == ANIMATE_TAB => timeline::delete_key(panel),
            DELETE_SHAPE => shapes::delete(panel.preset, &mut self.selection),
            _ => {}
        }
    }

    fn parts_on_show(&self) -> &'static [Part] {
        &[Part::Map(MapRole::Environment)]
    }

    fn own_maps(&self) -> &'static [MapContent] {
        &[SIX_SIDES]
    }

    fn expect_image(&mut self, preset: &Preset, role: ImageRole, file: &FilePath) -> Guesses {
        self.atlas_setup = preset
            .character()
            .and_then(|character| AtlasSetup::new(character, role, file));
        atlas_setup::guesses(role)
    }

    fn windows(&mut self, ctx: &egui::Context, panel: &mut PanelContext) {
        self.atlas_setup.take_if(|setup| !setup.show(ctx, panel));
    }

    fn guide_term(&self, panel: &PanelContext) -> Option<Term> {
        (self.shows_face_guides && panel.settings.left_tab == FACE_TAB).then_some(FACE_GUIDES)
    }

    fn overlays(&mut self, ui: &Ui, picture: &ShownPicture, _: &Graphics) -> Result<()> {
        if self.shows_onion_skin {
            onion_skin::show(ui, picture);
        }
        Ok(())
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

    fn timeline_tracks(&mut self, ui: &mut Ui, panel: &mut PanelContext, axis: TimeAxis) {
        let is_animating = panel.settings.left_tab == ANIMATE_TAB;
        if let Some(character) = panel.preset.character_mut().filter(|_| is_animating) {
            tracks::show(
                ui,
                character,
                axis,
                &mut self.selection,
                &mut panel.view.playhead,
            );
        }
    }

    fn gltf_rows(&self, ui: &mut Ui, panel: &mut PanelContext) {
        panel.rows(ui, &params![Preset: engine.triangles]);
    }

    fn animation_rows(&self, ui: &mut Ui, panel: &mut PanelContext) {
        if let Some(character) = panel.preset.character_mut() {
            animate::exported_clip_row(ui, character);
        }
    }
}

//! All that the editor knows of a material. Each folder in `materials/` has one implementation.

use anyhow::Result;
use egui::{Response, Ui};

use super::{
    commands::Command,
    graphics::Graphics,
    live_scene::ReadyScene,
    panel_context::PanelContext,
    tasks::{Edit, Guesses},
    widgets::{Screen, TimeAxis},
};
use crate::{
    export::maps::MapContent,
    preset::{FilePath, ImageRole, MapRole, Material, Preset},
    render::{Shot, terms::Term},
    scene::Part,
};

/// What is offered of a material whichever one is open.
pub struct MaterialKind {
    pub commands: &'static [Command],
    /// What its New command starts from.
    pub starter: fn() -> Result<Preset>,
}

/// The picture in the viewport, for drawing over it.
pub struct ShownPicture<'a> {
    pub screen: Screen,
    pub ready: &'a ReadyScene,
    pub shot: Shot,
}

/// Another way to draw the same preset, to compare it with.
pub struct Twin {
    pub preset: Preset,
    /// Of the twin, and of the preset itself.
    pub captions: [Caption; 2],
}

/// What is written over one side of a comparison.
#[derive(Clone, Copy)]
pub struct Caption {
    pub title: &'static str,
    /// What this way of drawing costs in a game. A side that has it is timed as well.
    pub game_cost: Option<&'static str>,
}

/// A material's panels, commands, handles and dialog rows, with whatever they remember that is not saved.
pub trait MaterialEditor {
    /// The titles of the left panel's tabs. There is at least one.
    fn subject_tabs(&self) -> &'static [&'static str];

    /// The contents of one of them.
    fn subject_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext, title: &str);

    /// The contents of the right panel's Material tab.
    fn material_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext);

    /// Whether a parameter may be edited among the results of a search.
    fn is_searchable(&self, _path: &str) -> bool {
        true
    }

    /// For another document.
    fn forget(&mut self) {}

    // Commands. Each is asked about those of every material.

    fn is_available(&self, command: Command, preset: &Preset) -> bool;

    fn is_on(&self, _command: Command) -> bool {
        false
    }

    fn obey(&mut self, command: Command, panel: &mut PanelContext);

    // Slots and files.

    /// The parts that its own tabs show, which are loaded even if the picture does not use them.
    fn parts_on_show(&self) -> &'static [Part] {
        &[]
    }

    /// Rows under the card of a slot whose source the material makes itself.
    fn source_rows(&self, _ui: &mut Ui, _panel: &mut PanelContext) {}

    /// Further entries in a slot's menu.
    fn slot_menu(&self, _ui: &mut Ui, _panel: &mut PanelContext, _role: MapRole) {}

    /// The edit that makes a mesh or a design the subject, if it takes one.
    fn use_model(&self, _path: FilePath) -> Option<Edit> {
        None
    }

    /// Makes the guesses that need the loaded model, in the same undo step as [`Self::use_model`].
    fn model_guesses(&self) -> Guesses {
        |_, _| ()
    }

    /// Told of a file that is about to be loaded into an image slot. Returns the guesses to make from it.
    fn expect_image(&mut self, _preset: &Preset, _role: ImageRole, _file: &FilePath) -> Guesses {
        |_, _| ()
    }

    // The viewport.

    /// A term to show in place of the whole picture, as a guide to the open tab.
    fn guide_term(&self, _panel: &PanelContext) -> Option<Term> {
        None
    }

    fn overlays(&mut self, _ui: &Ui, _picture: &ShownPicture, _graphics: &Graphics) -> Result<()> {
        Ok(())
    }

    /// Returns whether they took the drag on the picture.
    fn handles(
        &mut self,
        _ui: &Ui,
        _picture: &Response,
        _screen: Screen,
        _panel: &mut PanelContext,
    ) -> bool {
        false
    }

    fn twin(&self, _preset: &Preset) -> Option<Twin> {
        None
    }

    /// Controls in the comparison's bar, while the twin is shown.
    fn twin_controls(&mut self, _ui: &mut Ui, _preset: &mut Preset) {}

    // The timeline.

    /// Whether its motion starts again at the end.
    fn loops(&self, _preset: &Preset) -> bool {
        true
    }

    /// They are laid out from the right.
    fn timeline_buttons(&self, _ui: &mut Ui, _panel: &mut PanelContext) {}

    /// The times of the keys that the timeline marks and moves.
    fn key_times_s<'a>(&self, _preset: &'a mut Preset) -> Vec<&'a mut f32> {
        Vec::new()
    }

    /// Rows under the timeline.
    fn timeline_tracks(&mut self, _ui: &mut Ui, _panel: &mut PanelContext, _axis: TimeAxis) {}

    // Dialogs.

    /// Its own windows.
    fn windows(&mut self, _ctx: &egui::Context, _panel: &mut PanelContext) {}

    /// Further rows for exporting an animation.
    fn animation_rows(&self, _ui: &mut Ui, _panel: &mut PanelContext) {}

    /// Further rows for an engine export, whose material may be in another mode than the preset's.
    fn engine_rows(&self, _ui: &mut Ui, _panel: &mut PanelContext, _exported: &Material) {}

    fn gltf_rows(&self, _ui: &mut Ui, _panel: &mut PanelContext) {}

    /// The cubemaps that its export offers first.
    fn own_maps(&self) -> &'static [MapContent] {
        &[]
    }

    /// Makes a preset quick to load, for its thumbnail in the library.
    fn simplify(&self, _preset: &mut Preset) {}
}

//! Editing a diamond.

pub mod commands;
mod compare;
mod diagram;
mod engine;
mod import;
mod look;
mod maps;
mod overlays;
mod stone;

use anyhow::{Context, Result};
use egui::Ui;

use self::{
    commands::{COMPARE_MODES, MATCH, NEW, WIREFRAME},
    compare::ModeComparison,
    overlays::AsetReadout,
};
use super::gem::GemRows;
use crate::{
    editor::{
        actions::Action,
        commands::Command,
        graphics::Graphics,
        material_editor::{MaterialEditor, MaterialKind, ShownPicture, Twin},
        panel_context::PanelContext,
        settings::LookTab,
        tasks::{Edit, Outcome, Work},
    },
    export::maps::MapContent,
    preset::{FilePath, Import, MapRole, Material, Preset, StoneSource, shipped, table::param},
    scene::Part,
};

pub const KIND: MaterialKind = MaterialKind {
    commands: &[NEW, MATCH, WIREFRAME, COMPARE_MODES],
    starter: || shipped::preset("diamond").context("the diamond is not shipped"),
};

const MAPS_TAB: &str = "Maps";
const STONE_TAB: &str = "Stone";
/// A full bake would hold up every thumbnail behind it.
const THUMBNAIL_BAKE_SIZE: u32 = 48;

#[derive(Default)]
pub struct DiamondEditor {
    shows_wireframe: bool,
    aset: AsetReadout,
    comparison: ModeComparison,
    gem: GemRows,
}

impl MaterialEditor for DiamondEditor {
    fn subject_tabs(&self) -> &'static [&'static str] {
        &[MAPS_TAB, STONE_TAB]
    }

    fn subject_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext, title: &str) {
        match title {
            STONE_TAB => stone::show(ui, panel),
            _ => maps::show(ui, panel, self),
        }
    }

    fn material_tab(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        look::show(ui, panel, &mut self.gem);
    }

    /// Only the panel's own switch gives an untuned stone its starting look.
    fn is_searchable(&self, path: &str) -> bool {
        path != param!(Diamond.mode).path()
    }

    fn forget(&mut self) {
        self.gem = GemRows::default();
    }

    fn is_available(&self, command: Command, _: &Preset) -> bool {
        KIND.commands.contains(&command)
    }

    fn is_on(&self, command: Command) -> bool {
        command == WIREFRAME && self.shows_wireframe
    }

    fn obey(&mut self, command: Command, panel: &mut PanelContext) {
        match command {
            WIREFRAME => self.shows_wireframe ^= true,
            MATCH => {
                panel.settings.look_tab = LookTab::Material;
                panel.actions.push(Action::Start(match_to_traced()));
            }
            _ => {}
        }
    }

    fn parts_on_show(&self) -> &'static [Part] {
        &[
            Part::Map(MapRole::Environment),
            Part::Map(MapRole::BakeEnvironment),
        ]
    }

    fn source_rows(&self, ui: &mut Ui, panel: &mut PanelContext) {
        maps::bake_rows(ui, panel, self);
    }

    fn slot_menu(&self, ui: &mut Ui, panel: &mut PanelContext, role: MapRole) {
        maps::slot_menu(ui, panel.preset, role);
    }

    fn use_model(&self, path: FilePath) -> Option<Edit> {
        Some(Box::new(move |preset| {
            if let Some(diamond) = preset.diamond_mut() {
                diamond.stone = StoneSource::File(path.clone());
                diamond.import = Import::default();
            }
        }))
    }

    fn overlays(&mut self, ui: &Ui, picture: &ShownPicture, graphics: &Graphics) -> Result<()> {
        if self.shows_wireframe {
            overlays::wireframe(ui, &picture.screen, &picture.ready.scene);
        }
        self.aset.show(ui, picture, graphics)
    }

    fn twin(&self, preset: &Preset) -> Option<Twin> {
        self.comparison.twin(preset)
    }

    fn twin_controls(&mut self, ui: &mut Ui, preset: &mut Preset) {
        self.comparison.controls(ui, preset);
    }

    fn engine_rows(&self, ui: &mut Ui, panel: &mut PanelContext, exported: &Material) {
        engine::rows(ui, panel, exported);
    }

    fn own_maps(&self) -> &'static [MapContent] {
        &[MapContent::Bake]
    }

    fn simplify(&self, preset: &mut Preset) {
        if let Some(diamond) = preset.diamond_mut() {
            diamond.bake.size = diamond.bake.size.min(THUMBNAIL_BAKE_SIZE);
        }
    }
}

fn match_to_traced() -> Work {
    Work::new("Matching", |exporter, preset, progress| {
        let matched = exporter.matched(preset, progress)?;
        let matched = matched
            .diamond()
            .cloned()
            .context("only a diamond can be matched")?;
        let edit: Edit = Box::new(move |preset| {
            if let Some(diamond) = preset.diamond_mut() {
                diamond.take_match(&matched);
            }
        });
        Ok(Outcome::Edit(
            edit,
            Some("Matched the Cubemap mode to the traced stone.".into()),
        ))
    })
    .editing()
}

//! The export panel, beside the subject. It fills in the same requests as the command line.

mod contact_sheet;
mod engine;
mod footprint;
mod map;
mod map_preview;
mod map_storage;
mod picture;
mod rows;
mod set;
mod sheet;
mod sheet_preview;

use std::path::{Path, PathBuf};

use egui::Ui;
use glam::UVec2;

use self::{engine::EngineForm, map::MapForm, picture::PictureForm, set::SetForm};
use crate::editor::settings::ExportTab as Tab;
use crate::{
    editor::{
        actions::{Action, Purpose},
        document::Document,
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        panels, widgets,
    },
    error_text::explain,
    export::maps::MapContent,
    preset::MapRole,
};

#[derive(Default)]
pub struct ExportDialog {
    is_open: bool,
    tab: Tab,
    /// By tab, as typed. Empty until the dialog is first opened for a document.
    paths: [String; 5],
    /// A path that is left as proposed follows the document when it is saved under another name.
    proposed_paths: [String; 5],
    /// Where a relative path starts.
    folder: PathBuf,
    picture: PictureForm,
    map: MapForm,
    engine: EngineForm,
    set: SetForm,
}

impl ExportDialog {
    pub fn open(&mut self, document: &Document) {
        self.propose_paths(document);
        self.is_open = true;
    }

    pub fn propose_paths(&mut self, document: &Document) {
        self.folder = document.folder();
        let proposal = |suffix| {
            let name = format!("{}{suffix}", document.file_stem());
            self.folder.join(name).display().to_string()
        };
        let proposals = [".png", ".gif", "-cube.exr", "-export"].map(proposal);
        let [picture, animation, cubemap, engine] = proposals;
        let set = self.folder.join("pictures").join("{name}.png");
        let proposals = [
            picture,
            animation,
            cubemap,
            engine,
            set.display().to_string(),
        ];
        self.set.open_name = document.file_stem();
        self.engine.file.clone_from(&document.path);
        for (tab, path) in self.paths.iter_mut().enumerate() {
            if *path == self.proposed_paths[tab] {
                path.clone_from(&proposals[tab]);
            }
        }
        self.proposed_paths = proposals;
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    pub fn turn_to(&mut self, tab: Tab) {
        self.tab = tab;
    }

    pub fn turn_to_map(&mut self, content: MapContent) {
        self.tab = Tab::Cubemap;
        self.map.content = Some(content);
    }

    pub fn turn_to_hdri(&mut self, document: &Document) {
        self.turn_to_map(MapContent::Slot(MapRole::Environment));
        self.map.ask_for_panorama();
        self.set_path(
            &self
                .folder
                .join(format!("{}-studio.exr", document.file_stem())),
        );
    }

    /// Folders of presets and models, or such files.
    pub fn turn_to_set(&mut self, sources: Vec<PathBuf>) -> anyhow::Result<()> {
        self.set.take_inputs(&sources)?;
        let is_proposed = self.paths[Tab::Set as usize] == self.proposed_paths[Tab::Set as usize];
        self.tab = Tab::Set;
        if let Some(first) = sources.first().filter(|_| is_proposed) {
            let folder = if first.is_dir() {
                first.clone()
            } else {
                crate::files::folder_of(first)
            };
            self.set_path(&folder.join("pictures").join("{name}.png"));
            self.proposed_paths[Tab::Set as usize].clone_from(&self.paths[Tab::Set as usize]);
        }
        Ok(())
    }

    pub fn set_template(&mut self, path: &Path) -> anyhow::Result<()> {
        self.set.load_template(path)
    }

    /// The Set tab shows its contact sheet in place of the viewport. Returns whether it did.
    pub fn show_contact_sheet(&mut self, ui: &mut Ui) -> bool {
        let is_shown = self.is_open && self.tab == Tab::Set;
        if is_shown {
            self.set.sheet.show(ui);
        } else {
            self.set.sheet = Default::default();
        }
        is_shown
    }

    pub fn set_path(&mut self, path: &Path) {
        self.paths[self.tab as usize] = path.display().to_string();
    }

    pub fn is_about_pictures(&self) -> bool {
        self.is_open && matches!(self.tab, Tab::Picture | Tab::Animation)
    }

    pub fn picture_size(&self) -> UVec2 {
        self.picture.size(self.tab == Tab::Animation)
    }

    pub fn forget(&mut self) {
        self.is_open = false;
        self.paths = Default::default();
        self.proposed_paths = Default::default();
        self.picture.forget();
        self.map = MapForm::default();
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.is_open
            && match self.tab {
                Tab::Cubemap => self.map.is_busy(),
                Tab::Engine => self.engine.footprint.is_busy(),
                Tab::Set => self.set.sheet.is_busy(),
                Tab::Animation => self.picture.is_busy(),
                Tab::Picture => false,
            }
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
        ui.add_space(6.0);
        let title = |ui: &mut Ui| ui.label(egui::RichText::new("Export").size(16.0).strong());
        let close = |ui: &mut Ui| {
            ui.button("Close")
                .accessible_name("Close export")
                .on_hover_text("Esc")
        };
        let (_, close) = egui::Sides::new().show(ui, title, close);
        self.is_open &= !close.clicked();
        panels::scrolled(ui, "export", |ui| self.form(ui, panel, material));
    }

    fn form(&mut self, ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
        use Tab::*;
        widgets::tabs(
            ui,
            &mut self.tab,
            &[
                (Picture, "Picture"),
                (Set, "Set"),
                (Animation, "Animation"),
                (Cubemap, "Cubemap"),
                (Engine, "Engine"),
            ],
        );
        ui.separator();
        let typed = self
            .folder
            .join(widgets::typed_path(&self.paths[self.tab as usize]));
        let mut path = typed.clone();
        let export = match self.tab {
            Picture => self.picture.still(ui, panel, &mut path),
            Set => self.set.show(ui, panel, &mut path),
            Animation => self.picture.animation(ui, panel, material, &mut path),
            Cubemap => self.map.show(ui, panel, material, &mut path),
            Engine => self.engine.show(ui, panel, material, &path),
        };
        if path != typed {
            self.set_path(&path);
        }
        ui.separator();
        let is_folder = self.tab == Engine;
        let text = &mut self.paths[self.tab as usize];
        let label = if is_folder { "Folder" } else { "File" };
        widgets::labelled(ui, label, "Where the export goes.", |ui, _| {
            if ui
                .button("Browse…")
                .accessible_name("Browse for the export")
                .clicked()
            {
                panel.actions.push(Action::Ask(Purpose::ExportPath {
                    present: path,
                    is_folder,
                }));
            }
        });
        // It wraps, so that a long path still shows its file's name.
        // Rows above it come and go with the extension that is being typed, so its id cannot follow from its place.
        let field = egui::TextEdit::multiline(text)
            .id(egui::Id::unique("export path"))
            .desired_rows(1)
            .return_key(None);
        ui.add(field.desired_width(f32::INFINITY))
            .accessible_name("Export path");
        let export = export.and_then(|export| {
            if text.trim().is_empty() {
                anyhow::bail!("Say where it should go.")
            } else {
                Ok(export)
            }
        });
        if let Err(fault) = &export {
            widgets::warning(ui, explain(fault));
        }
        ui.horizontal(|ui| {
            let button = egui::Button::new("Export")
                .selected(export.is_ok())
                .min_size(egui::vec2(104.0, 26.0));
            let button = ui
                .add_enabled(export.is_ok(), button)
                .accessible_name("Start export");
            if button.clicked()
                && let Ok(export) = export
            {
                panel.actions.push(Action::Export(export));
            }
            widgets::hint(ui, "Ctrl+E repeats the last export.");
        });
    }
}

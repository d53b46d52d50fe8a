//! The export dialog. It fills in the same requests as the command line.

mod engine;
mod map;
mod picture;

use std::path::{Path, PathBuf};

use egui::Ui;
use glam::UVec2;

use self::{engine::EngineForm, map::MapForm, picture::PictureForm};
use super::Purpose;
use crate::{
    editor::{actions::Action, document::Document, panels::Bench, widgets},
    export::maps::MapContent,
    files,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Picture,
    Animation,
    Cubemap,
    Engine,
}

#[derive(Default)]
pub struct ExportDialog {
    is_open: bool,
    tab: Tab,
    /// By tab, as typed. Empty until the dialog is first opened for a document.
    paths: [String; 4],
    /// Where a relative path starts.
    folder: PathBuf,
    picture: PictureForm,
    map: MapForm,
    engine: EngineForm,
}

/// A row of buttons for the extension of a path.
fn formats(ui: &mut Ui, path: &mut PathBuf, options: &[(&'static str, &str)]) {
    let extension = files::extension(path).replace("jpeg", "jpg");
    let mut current = options
        .iter()
        .map(|option| option.0)
        .find(|option| *option == extension)
        .unwrap_or_default();
    if widgets::labelled(ui, "Format", "Follows the file's extension.", |ui, _| {
        widgets::tabs(ui, &mut current, options)
    }) {
        path.set_extension(current);
    }
}

fn count(ui: &mut Ui, name: &str, value: &mut u32, most: u32, suffix: &str) {
    let drag = egui::DragValue::new(value)
        .range(1..=most)
        .update_while_editing(false)
        .suffix(suffix);
    ui.add_sized([76.0, widgets::style::ROW], drag)
        .accessible_name(name);
}

/// `None` follows the material.
fn samples(ui: &mut Ui, samples: &mut Option<u32>, usual: u32) {
    widgets::labelled(
        ui,
        "Samples",
        "More samples a pixel give smoother edges and fire, and take longer.",
        |ui, _| {
            let mut shown = samples.unwrap_or(usual);
            count(ui, "Samples", &mut shown, crate::limits::SAMPLES, "");
            *samples = (shown != usual).then_some(shown);
        },
    );
}

impl ExportDialog {
    pub fn open(&mut self, document: &Document) {
        if self.paths.iter().all(String::is_empty) {
            self.folder = document.folder();
            let path = |suffix| {
                self.folder
                    .join(format!("{}{suffix}", document.file_stem()))
                    .display()
                    .to_string()
            };
            self.paths = [".png", ".gif", "-cube.exr", "-export"].map(path);
        }
        self.is_open = true;
    }

    pub fn open_for_map(&mut self, content: MapContent, document: &Document) {
        self.open(document);
        (self.tab, self.map.content) = (Tab::Cubemap, content);
    }

    pub fn set_path(&mut self, path: &Path) {
        self.paths[self.tab as usize] = path.display().to_string();
    }

    pub fn picture_size(&self) -> UVec2 {
        self.picture.size(self.tab == Tab::Animation)
    }

    pub fn forget(&mut self) {
        (self.is_open, self.paths, self.map) = Default::default();
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.is_open && self.tab == Tab::Cubemap && self.map.is_busy()
    }

    pub fn show(&mut self, ctx: &egui::Context, bench: &mut Bench) {
        if self.is_open {
            let is_open = super::window(ctx, "Export", 500.0, |ui| self.form(ui, bench));
            self.is_open &= is_open;
        }
    }

    fn form(&mut self, ui: &mut Ui, bench: &mut Bench) {
        use Tab::*;
        widgets::tabs(
            ui,
            &mut self.tab,
            &[
                (Picture, "Picture"),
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
            Picture => self.picture.still(ui, bench, &mut path),
            Animation => self.picture.animation(ui, bench, &mut path),
            Cubemap => self.map.show(ui, bench, &mut path),
            Engine => self.engine.show(ui, bench, &path),
        };
        if path != typed {
            self.set_path(&path);
        }
        ui.separator();
        let (is_folder, text) = (self.tab == Engine, &mut self.paths[self.tab as usize]);
        widgets::labelled(
            ui,
            if is_folder { "Folder" } else { "File" },
            "Where the export goes.",
            |ui, width| {
                ui.add_sized(
                    [width - 76.0, widgets::style::ROW],
                    egui::TextEdit::singleline(text),
                )
                .accessible_name("Export path");
                if ui
                    .add_sized([72.0, widgets::style::ROW], egui::Button::new("Browse…"))
                    .accessible_name("Browse for the export")
                    .clicked()
                {
                    bench.actions.push(Action::Ask(Purpose::ExportPath {
                        present: path,
                        is_folder,
                    }));
                }
            },
        );
        let export = export.and_then(|export| {
            if text.trim().is_empty() {
                anyhow::bail!("Say where it should go.")
            } else {
                Ok(export)
            }
        });
        if let Err(fault) = &export {
            widgets::warning(ui, format!("{fault:#}"));
        }
        ui.horizontal(|ui| {
            let button = egui::Button::new("Export")
                .selected(export.is_ok())
                .min_size(egui::vec2(104.0, 26.0));
            if let (true, Ok(export)) = (
                ui.add_enabled(export.is_ok(), button)
                    .accessible_name("Start export")
                    .clicked(),
                export,
            ) {
                bench.actions.push(Action::Export(export));
                self.is_open = false;
            }
            widgets::hint(ui, "Ctrl+E repeats the last export.");
        });
    }
}

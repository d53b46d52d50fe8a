//! The menu bar and the status bar.

use egui::{Button, RichText, Ui};

use super::{
    actions::{Action, Successor},
    app::Editor,
    commands::Command::{self, *},
};
use crate::files;

const EDIT: &[&[Command]] = &[
    &[Undo, Redo],
    &[Search, CopyPicture],
    &[Match, DuplicateShape, DeleteShape],
];
const VIEW: &[&[Command]] = &[
    &[Frame, ExportFrame, Wireframe, Play],
    &[Grid, NextTerm, PreviousTerm, TermStrip],
    &[Probe, Clipping],
    &[Pin, CompareModes, Flip],
    &[LightTheme],
];

impl Editor {
    pub(super) fn is_available(&self, command: Command) -> bool {
        let preset = &self.document.preset;
        match command {
            Undo => self.document.can_undo(),
            Redo => self.document.can_redo(),
            Match | CompareModes | Wireframe => preset.diamond().is_some(),
            DuplicateShape | DeleteShape => self.selection.ball(preset).is_some(),
            Flip => self.viewport.compare.is_some(),
            Play => preset.duration_s() > 0.0,
            _ => true,
        }
    }

    fn is_on(&self, command: Command) -> bool {
        match command {
            TermStrip => self.settings.shows_terms,
            LightTheme => self.settings.light_theme,
            Play => self.selection.is_playing,
            _ => self.viewport.is_on(command),
        }
    }

    fn items(&mut self, ui: &mut Ui, groups: &[&[Command]]) {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &command in *group {
                let keys = command.keys(|shortcut| ui.ctx().format_shortcut(shortcut));
                let button = Button::new(command.label())
                    .shortcut_text(keys)
                    .selected(self.is_on(command));
                if ui
                    .add_enabled(self.is_available(command), button)
                    .accessible_name(command.label())
                    .on_hover_text(command.tip())
                    .clicked()
                {
                    self.actions.push(Action::Command(command));
                }
            }
        }
    }

    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| {
                self.items(ui, &[&[NewDiamond, NewCharacter], &[Open, Library]]);
                ui.add_enabled_ui(!self.settings.recent.is_empty(), |ui| {
                    ui.menu_button("Open recent", |ui| self.recent_files(ui))
                });
                self.items(
                    ui,
                    &[
                        &[],
                        &[Save, SaveAs, Collect],
                        &[Export, RepeatExport],
                        &[Quit],
                    ],
                );
            });
            ui.menu_button("Edit", |ui| self.items(ui, EDIT));
            ui.menu_button("View", |ui| self.items(ui, VIEW));
            ui.menu_button("Help", |ui| self.items(ui, &[&[Help]]));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                for (command, label) in [(Export, "Export"), (Library, "Library")] {
                    if ui.button(label).on_hover_text(command.tip()).clicked() {
                        self.actions.push(Action::Command(command));
                    }
                }
                ui.separator();
                if self.document.is_modified() {
                    ui.label(RichText::new("Unsaved changes").color(ui.visuals().warn_fg_color));
                }
                ui.add(egui::Label::new(RichText::new(self.document.title()).strong()).truncate());
            });
        });
    }

    fn recent_files(&mut self, ui: &mut Ui) {
        for path in &self.settings.recent {
            if ui
                .button(files::name(path))
                .on_hover_text(path.display().to_string())
                .clicked()
            {
                self.actions
                    .push(Action::Leave(Successor::File(path.clone())));
            }
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for task in &self.tasks {
                ui.add(
                    egui::ProgressBar::new(task.job.progress.fraction())
                        .desired_width(120.0)
                        .desired_height(8.0),
                );
                ui.label(&task.label);
                if ui
                    .small_button("Cancel")
                    .accessible_name(format!("Cancel {}", task.label))
                    .clicked()
                {
                    task.job.progress.cancel();
                }
                ui.ctx().request_repaint_after_secs(0.15);
            }
            if self.tasks.is_empty() {
                ui.weak("Drag to orbit, right-drag to pan, wheel to zoom, F to frame, ? for more");
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.weak(if self.feed.loader.is_busy() {
                    "Loading…".into()
                } else {
                    self.viewport.status()
                })
                .on_hover_text(&self.graphics.renderer.gpu.info.name);
            });
        });
    }
}

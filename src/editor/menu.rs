//! The menu bar and the status bar.

use egui::{Button, RichText, Ui};

use super::{
    actions::{Action, Successor},
    commands::{Command, CommandRole},
    materials,
    viewport::Viewport,
    widgets,
    workspace::Workspace,
};
use crate::{
    files,
    preset::{MapRole, MapSource},
    scene::{Part, Status},
};

const PROGRESS_INTERVAL_S: f32 = 0.15;

pub fn is_available(command: Command, workspace: &mut Workspace, viewport: &Viewport) -> bool {
    match command {
        Command::Undo => workspace.document.can_undo(),
        Command::Redo => workspace.document.can_redo(),
        Command::Flip => viewport.is_comparing(),
        Command::Play => workspace.document.preset.duration_s() > 0.0,
        Command::Material(own) if own.role != CommandRole::New => {
            let (panel, material) = workspace.lend();
            material.is_available(command, panel.preset)
        }
        _ => true,
    }
}

fn is_on(command: Command, workspace: &mut Workspace, viewport: &Viewport) -> bool {
    match command {
        Command::TermStrip => workspace.settings.shows_terms,
        Command::LeftPanel => workspace.settings.shows_left,
        Command::RightPanel => workspace.settings.shows_right,
        Command::LightTheme => workspace.settings.light_theme,
        Command::Play => workspace.view.playhead.is_playing,
        _ => viewport.is_on(command) || workspace.material().is_on(command),
    }
}

fn label(command: Command, workspace: &Workspace) -> String {
    let step = match command {
        Command::Undo => workspace.document.undo_label(),
        Command::Redo => workspace.document.redo_label(),
        _ => None,
    };
    step.map_or(command.label().into(), |step| {
        format!("{}: {step}", command.label())
    })
}

/// A window in miniature, with the panel's side filled while it is shown.
fn panel_switch(ui: &mut Ui, workspace: &mut Workspace, viewport: &Viewport, command: Command) {
    let button = ui.add_sized([26.0, 20.0], Button::new("").frame_when_inactive(false));
    let window = egui::Rect::from_center_size(button.rect.center(), egui::vec2(16.0, 12.0));
    let side = match command {
        Command::LeftPanel => window.split_left_right_at_fraction(0.375).0,
        _ => window.split_left_right_at_fraction(0.625).1,
    };
    let stroke = ui.style().interact(&button).fg_stroke;
    for outline in [window, side] {
        ui.painter()
            .rect_stroke(outline, 1.0, stroke, egui::StrokeKind::Inside);
    }
    if is_on(command, workspace, viewport) {
        ui.painter().rect_filled(side, 1.0, stroke.color);
    }
    let button = button.accessible_name(command.label());
    if button.on_hover_text(command.tip()).clicked() {
        workspace.actions.push(Action::Command(command));
    }
}

/// Every material's commands of one role.
fn with_role(role: CommandRole) -> Vec<Command> {
    let mut commands = materials::all_commands();
    commands.retain(|command| command.role() == Some(role));
    commands
}

/// Each group is set off from the one before.
fn items(ui: &mut Ui, workspace: &mut Workspace, viewport: &Viewport, groups: &[&[Command]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let keys = command.keys(|shortcut| ui.ctx().format_shortcut(shortcut));
            let is_selected = is_on(command, workspace, viewport);
            let button = Button::new(label(command, workspace)).selected(is_selected);
            let button = widgets::keyed_row(button, keys, is_selected);
            let item = ui
                .add_enabled(is_available(command, workspace, viewport), button)
                .accessible_name(command.label())
                .on_hover_text(command.tip());
            if item.clicked() {
                workspace.actions.push(Action::Command(command));
            }
        }
    }
}

pub fn menu_bar(ui: &mut Ui, workspace: &mut Workspace, viewport: &Viewport) {
    use Command::*;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            items(
                ui,
                workspace,
                viewport,
                &[&with_role(CommandRole::New), &[Start, Open, Library]],
            );
            ui.add_enabled_ui(!workspace.settings.recent.is_empty(), |ui| {
                ui.menu_button("Open recent", |ui| recent_files(ui, workspace))
            });
            ui.separator();
            items(
                ui,
                workspace,
                viewport,
                &[&[Save, SaveAs, Collect], &[Export, RepeatExport], &[Quit]],
            );
        });
        ui.menu_button("Edit", |ui| {
            let edits = with_role(CommandRole::Edit);
            items(
                ui,
                workspace,
                viewport,
                &[&[Undo, Redo], &[Palette, Search, CopyPicture], &edits],
            );
        });
        ui.menu_button("View", |ui| {
            let overlays = with_role(CommandRole::Overlay);
            let twins = with_role(CommandRole::CompareTwin);
            let groups: [&[Command]; 5] = [
                &[vec![Frame, ExportFrame], overlays, vec![Play]].concat(),
                &[Grid, NextTerm, PreviousTerm, TermStrip],
                &[Probe, Clipping],
                &[vec![Pin], twins, vec![Flip]].concat(),
                &[LeftPanel, RightPanel, LightTheme],
            ];
            items(ui, workspace, viewport, &groups);
        });
        ui.menu_button("Help", |ui| items(ui, workspace, viewport, &[&[Help]]));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            for command in [RightPanel, LeftPanel] {
                panel_switch(ui, workspace, viewport, command);
            }
            for (command, label) in [
                (Export, "Export"),
                (Library, "Library"),
                (Start, "Start page"),
            ] {
                if ui.button(label).on_hover_text(command.tip()).clicked() {
                    workspace.actions.push(Action::Command(command));
                }
            }
            ui.separator();
            if workspace.document.is_modified() {
                ui.label(RichText::new("Unsaved changes").color(ui.visuals().warn_fg_color));
            }
            ui.add(egui::Label::new(RichText::new(workspace.document.title()).strong()).truncate());
        });
    });
}

fn recent_files(ui: &mut Ui, workspace: &mut Workspace) {
    for path in &workspace.settings.recent {
        let item = ui
            .button(files::name(path))
            .on_hover_text(path.display().to_string());
        if item.clicked() {
            workspace
                .actions
                .push(Action::Leave(Successor::File(path.clone())));
        }
    }
}

pub fn status_bar(ui: &mut Ui, workspace: &Workspace, viewport: &Viewport, adapter: &str) {
    let tasks = workspace.tasks.running();
    ui.horizontal(|ui| {
        for task in tasks {
            let progress = &task.job.progress;
            ui.add(
                egui::ProgressBar::new(progress.fraction())
                    .desired_width(120.0)
                    .desired_height(8.0),
            );
            ui.label(&task.label);
            let cancel = ui
                .small_button("Cancel")
                .accessible_name(format!("Cancel {}", task.label));
            if cancel.clicked() {
                progress.cancel();
            }
            ui.ctx().request_repaint_after_secs(PROGRESS_INTERVAL_S);
        }
        if tasks.is_empty() {
            ui.weak("Drag to orbit, right-drag to pan, wheel to zoom, F to frame, Ctrl+K for any command");
        }
        let status = if let Some(share) = baking(workspace) {
            ui.ctx().request_repaint_after_secs(PROGRESS_INTERVAL_S);
            format!("Baking the interior map: {:.0}%", 100.0 * share)
        } else if workspace.live.loader.is_busy() {
            "Loading…".into()
        } else {
            viewport.status()
        };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.weak(status).on_hover_text(adapter);
        });
    });
}

/// How far a bake has come.
fn baking(workspace: &Workspace) -> Option<f32> {
    let slot = workspace.document.preset.slot(MapRole::Refract)?;
    match workspace.live.loader.status(Part::Map(MapRole::Refract)) {
        Status::Loading(share) if slot.source == MapSource::Baked => Some(share),
        _ => None,
    }
}

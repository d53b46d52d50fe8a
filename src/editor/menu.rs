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
                &[
                    &[Save, SaveAs, Collect],
                    &[Export, Set, RepeatExport],
                    &[Quit],
                ],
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
            let groups: [&[Command]; 6] = [
                &Command::VIEWS,
                &[vec![Frame, Fit, ExportFrame], overlays, vec![Play]].concat(),
                &[Grid, NextTerm, PreviousTerm, TermStrip],
                &[Probe, Clipping],
                &[vec![Snapshot], twins, vec![Flip]].concat(),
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

pub fn status_bar(ui: &mut Ui, workspace: &mut Workspace, viewport: &Viewport, adapter: &str) {
    ui.horizontal(|ui| {
        let shows_bake = bake_status(ui, workspace);
        let tasks = workspace.tasks.running();
        for task in tasks {
            let progress = &task.job.progress;
            if progress_row(ui, &task.label, progress.fraction()) {
                progress.cancel();
            }
            if let Some(left) = progress.time_left() {
                ui.weak(left.to_string());
            }
        }
        if tasks.is_empty() && !shows_bake {
            ui.weak("Drag to orbit, right-drag to pan, wheel to zoom, F to frame, Ctrl+K for any command");
        }
        let status = if workspace.live.loader.is_busy() {
            "Loading…".into()
        } else {
            viewport.status()
        };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.weak(status).on_hover_text(adapter);
        });
    });
}

/// Returns whether Cancel was clicked.
fn progress_row(ui: &mut Ui, label: &str, fraction: f32) -> bool {
    ui.add(
        egui::ProgressBar::new(fraction)
            .desired_width(120.0)
            .desired_height(8.0),
    );
    ui.label(label);
    ui.ctx().request_repaint_after_secs(PROGRESS_INTERVAL_S);
    let cancel = ui.small_button("Cancel");
    cancel.accessible_name(format!("Cancel {label}")).clicked()
}

/// A full bake can take minutes without a GPU, so it can be cancelled, and its draft then stays.
/// Returns whether there is anything to say.
fn bake_status(ui: &mut Ui, workspace: &mut Workspace) -> bool {
    const INTERIOR: Part = Part::Map(MapRole::Refract);
    let slot = workspace.document.preset.slot(MapRole::Refract);
    if slot.is_none_or(|slot| slot.source != MapSource::Baked) {
        return false;
    }
    let loader = &mut workspace.live.loader;
    match loader.status(INTERIOR) {
        Status::Loading(fraction) if loader.can_stop(INTERIOR) => {
            if progress_row(ui, "Baking the interior map", fraction) {
                loader.stop(INTERIOR);
            }
        }
        Status::Stopped => {
            ui.label("The viewport shows a draft of the bake. Exports bake it in full.");
            if ui.small_button("Finish the bake").clicked() {
                loader.resume(INTERIOR);
            }
        }
        _ => return false,
    }
    true
}

//! What a panel works with: it edits the preset, and leaves anything more to an action.

use egui::{Ui, collapsing_header::CollapsingState};

use super::{
    actions::Action,
    commands::Command,
    live_scene::LiveScene,
    settings::Settings,
    widgets::{self, Thumbnails},
};
use crate::{
    job::Wake,
    preset::{
        MapRole, Preset,
        table::{self, Handle, Node},
    },
    render::Device,
    scene::Store,
};

/// The field that switches a section on, where it has one.
const SWITCH: &str = "enabled";

#[derive(Default)]
pub struct Playhead {
    pub time_s: f32,
    pub is_playing: bool,
}

impl Playhead {
    pub fn pause_at(&mut self, time_s: f32) {
        *self = Self {
            time_s,
            is_playing: false,
        };
    }
}

/// What the next click on the picture chooses.
#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Focus,
    /// The facet that is to mirror the selected lamp.
    Flash,
}

/// How the user is looking at the document, as opposed to what they have made. None of it is saved.
#[derive(Default)]
pub struct ViewState {
    pub playhead: Playhead,
    /// A slot that is shown as the viewport's background.
    pub backdrop: Option<MapRole>,
    pub search: String,
    pub path_drafts: widgets::PathDrafts,
    /// The selected one of the environment's lamps.
    pub lamp: usize,
    pub pick: Option<Pick>,
    /// The last copied section, as RON.
    copied: Option<String>,
}

pub struct PanelContext<'a> {
    pub preset: &'a mut Preset,
    /// What a row's reset goes back to.
    pub defaults: Preset,
    pub live: &'a LiveScene,
    pub store: &'a Store,
    pub device: &'a Device,
    pub wake: &'a Wake,
    pub view: &'a mut ViewState,
    pub settings: &'a mut Settings,
    pub thumbnails: &'a mut Thumbnails,
    pub actions: &'a mut Vec<Action>,
}

impl PanelContext<'_> {
    /// A row for each parameter. Returns whether one was changed.
    pub fn rows(&mut self, ui: &mut Ui, params: &[Handle]) -> bool {
        let paths: Vec<_> = params.iter().map(|param| param.path()).collect();
        self.rows_at(ui, &paths)
    }

    /// The rows of some fields of a section.
    pub fn rows_of(&mut self, ui: &mut Ui, section: Handle, names: &[impl AsRef<str>]) -> bool {
        let path = |name: &str| format!("{}.{name}", section.path());
        let paths: Vec<_> = names.iter().map(|name| path(name.as_ref())).collect();
        self.rows_at(ui, &paths)
    }

    fn rows_at(&mut self, ui: &mut Ui, paths: &[impl AsRef<str>]) -> bool {
        widgets::fields(ui, self.preset, &mut self.defaults, paths)
    }

    /// Every row of a section but its switch, with the rare ones folded away.
    pub fn all_rows(&mut self, ui: &mut Ui, section: Handle) {
        let Some(group) = section.field(self.preset) else {
            return;
        };
        let [mut common, rare] = [false, true].map(|rare| widgets::leaf_names(group.value, rare));
        common.retain(|name| name != SWITCH);
        self.rows_of(ui, section, &common);
        if !rare.is_empty() {
            self.more(ui, section.path(), |ui, panel| {
                _ = panel.rows_of(ui, section, &rare)
            });
        }
    }

    pub fn more(&mut self, ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui, &mut Self)) {
        egui::CollapsingHeader::new(egui::RichText::new("More").weak())
            .id_salt(("more", name))
            .show_unindented(ui, |ui| contents(ui, self));
    }

    /// A folding section, with its switch if it has one, and copy, paste and reset.
    pub fn section(
        &mut self,
        ui: &mut Ui,
        section: Handle,
        open: bool,
        contents: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let Some(meta) = section.field(self.preset).map(|field| field.meta) else {
            return;
        };
        let switch = format!("{}.{SWITCH}", section.path());
        let header = |ui: &mut Ui, panel: &mut Self| {
            panel.section_menu(ui, section, meta.label, |_, _| ());
            let Ok(field) = table::find(panel.preset, &switch) else {
                return None;
            };
            let Node::Flag(enabled) = field.value.node() else {
                return None;
            };
            ui.checkbox(enabled, "")
                .accessible_name(format!("{} enabled", meta.label))
                .on_hover_text(field.meta.help)
                .changed()
                .then_some(*enabled)
        };
        self.folding(ui, meta.label, meta.help, open, header, |ui, panel| {
            let is_off = table::find(panel.preset, &switch)
                .is_ok_and(|field| field.value.node().numbers() == [0.0]);
            ui.add_enabled_ui(!is_off, |ui| contents(ui, panel));
        });
    }

    pub fn plain_section(&mut self, ui: &mut Ui, section: Handle, open: bool) {
        self.section(ui, section, open, |ui, panel| panel.all_rows(ui, section));
    }

    /// A folding section that stands for no one group.
    pub fn heading(
        &mut self,
        ui: &mut Ui,
        title: &str,
        help: &str,
        open: bool,
        contents: impl FnOnce(&mut Ui, &mut Self),
    ) {
        self.folding(ui, title, help, open, |_, _| None, contents);
    }

    /// `header` fills the title's row from the right, and may ask for the section to be opened or closed.
    fn folding(
        &mut self,
        ui: &mut Ui,
        title: &str,
        help: &str,
        open: bool,
        header: impl FnOnce(&mut Ui, &mut Self) -> Option<bool>,
        contents: impl FnOnce(&mut Ui, &mut Self),
    ) {
        ui.separator();
        let mut state =
            CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(title), open);
        ui.horizontal(|ui| {
            let toggle = state.show_toggle_button(ui, egui::collapsing_header::paint_default_icon);
            toggle.accessible_name(format!("Fold {title}"));
            if ui
                .add(
                    egui::Label::new(egui::RichText::new(title).strong()).sense(egui::Sense::CLICK),
                )
                .on_hover_text(help)
                .clicked()
            {
                state.toggle(ui);
            }
            if let Some(open) = ui
                .with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    header(ui, self)
                })
                .inner
            {
                state.set_open(open);
            }
        });
        state.show_body_unindented(ui, |ui| ui.push_id(title, |ui| contents(ui, self)));
    }

    /// A copied section is `PATH=RON`, so it also pastes into another window, and works after `--set`.
    pub fn section_menu(
        &mut self,
        ui: &mut Ui,
        section: Handle,
        name: &str,
        more: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let path = section.path();
        let items = |ui: &mut Ui| {
            if ui.button("Copy").clicked()
                && let Ok(field) = table::find(self.preset, path)
            {
                let value = field.value.to_ron();
                ui.ctx().copy_text(format!("{path}={value}"));
                self.view.copied = Some(value);
            }
            let paste = ui.add_enabled(self.view.copied.is_some(), egui::Button::new("Paste"));
            if paste.clicked()
                && let Some(value) = &self.view.copied
            {
                self.actions.push(Action::Paste(format!("{path}={value}")));
            }
            if ui.button("Reset to defaults").clicked() {
                let default = table::find(&mut self.preset.defaults(), path)
                    .map_or("()".into(), |field| field.value.to_ron());
                self.actions
                    .push(Action::Paste(format!("{path}={default}")));
            }
            more(ui, self);
        };
        let menu = egui::containers::menu::MenuButton::from_button(
            egui::Button::new("…").frame_when_inactive(false),
        );
        menu.ui(ui, items)
            .0
            .accessible_name(format!("{name} options"));
    }

    /// Orbiting changes the preset's camera, so the standard views start from the one that it was opened with.
    pub fn go_to_view(&mut self, name: &str) {
        let opened = Preset {
            views: self.preset.views.clone(),
            camera: self.defaults.camera.clone(),
            ..Preset::default()
        };
        if let Ok(camera) = opened.view(name) {
            self.preset.camera = camera;
        }
    }

    pub fn pick_button(&mut self, ui: &mut Ui, pick: Pick, label: &str, help: &str) {
        let is_awaited = self.view.pick == Some(pick);
        let button = ui.add(egui::Button::new(label).selected(is_awaited));
        if button.on_hover_text(help).clicked() {
            self.view.pick = (!is_awaited).then_some(pick);
        }
    }

    pub fn command_button(&mut self, ui: &mut Ui, command: Command, label: &str) {
        if ui.button(label).on_hover_text(command.tip()).clicked() {
            self.actions.push(Action::Command(command));
        }
    }
}

//! The side panels. Each takes a [`Bench`], edits its preset, and leaves anything more to an action.

mod animate;
mod face;
mod material;
mod scene;
mod search;
mod shapes;
mod slots;
mod stone;

use egui::{Ui, collapsing_header::CollapsingState};
use serde::{Deserialize, Serialize};

pub use self::{
    search::search_id,
    shapes::{delete_shape, duplicate_shape},
    slots::slot_menu,
};
use super::{
    actions::Action,
    commands::Command,
    feed::Feed,
    settings::Settings,
    widgets::{self, Thumbnails},
};
use crate::{
    job::Wake,
    preset::{
        MapRole, Preset,
        table::{self, Node},
    },
    scene::Store,
};

/// What the user is working on, as opposed to what they have made. None of it is saved.
#[derive(Default)]
pub struct Selection {
    /// A ball's index, and whether it is its mirror image that was picked.
    pub shape: Option<(usize, bool)>,
    pub is_dragging_shape: bool,
    pub time_s: f32,
    pub is_playing: bool,
    /// A slot that is shown as the viewport's background.
    pub backdrop: Option<MapRole>,
    pub shows_face_guides: bool,
    search: String,
    /// The last copied section, as RON.
    copied: Option<String>,
}

impl Selection {
    /// The selected ball, if it still exists.
    pub fn ball(&self, preset: &Preset) -> Option<usize> {
        self.shape.map(|(index, _)| index).filter(|index| {
            preset
                .character()
                .is_some_and(|character| *index < character.balls.len())
        })
    }
}

/// What a panel works with.
pub struct Bench<'a> {
    pub preset: &'a mut Preset,
    pub defaults: Preset,
    pub feed: &'a Feed,
    pub store: &'a Store,
    pub wake: &'a Wake,
    pub selection: &'a mut Selection,
    pub settings: &'a mut Settings,
    pub thumbnails: &'a mut Thumbnails,
    pub actions: &'a mut Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SubjectTab {
    Maps,
    Stone,
    Shapes,
    Face,
    Animate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LookTab {
    Material,
    Scene,
}

fn scrolled(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    contents: impl FnOnce(&mut Ui),
) {
    ui.add_space(2.0);
    // In a child, so that a row that is too wide cannot widen the panel.
    let mut child = ui.new_child(egui::UiBuilder::new());
    ui.take_available_space();
    egui::ScrollArea::vertical()
        .id_salt(name)
        .auto_shrink(false)
        .show(&mut child, |ui| {
            contents(ui);
            ui.add_space(8.0);
        });
}

/// The left panel: what the subject is made of.
pub fn subject(ui: &mut Ui, bench: &mut Bench) {
    use SubjectTab::*;
    let options: &[_] = match bench.preset.diamond() {
        Some(_) => &[(Maps, "Maps"), (Stone, "Stone")],
        None => &[(Shapes, "Shapes"), (Face, "Face"), (Animate, "Animate")],
    };
    let tab = &mut bench.settings.subject_tab;
    if options.iter().all(|(option, _)| option != tab) {
        *tab = options[0].0;
    }
    ui.add_space(6.0);
    widgets::tabs(ui, tab, options);
    let tab = *tab;
    scrolled(ui, tab as u8, |ui| match tab {
        Maps => slots::maps(ui, bench),
        Stone => stone::show(ui, bench),
        Shapes => shapes::show(ui, bench),
        Face => face::show(ui, bench),
        Animate => animate::show(ui, bench),
    });
}

/// The right panel: how it looks.
pub fn look(ui: &mut Ui, bench: &mut Bench) {
    ui.add_space(6.0);
    if widgets::tabs(
        ui,
        &mut bench.settings.look_tab,
        &[(LookTab::Material, "Material"), (LookTab::Scene, "Scene")],
    ) {
        bench.selection.search.clear();
    }
    search::field(ui, bench);
    let (tab, is_searching) = (
        bench.settings.look_tab,
        !bench.selection.search.trim().is_empty(),
    );
    scrolled(ui, (tab as u8, is_searching), |ui| match tab {
        _ if is_searching => search::results(ui, bench),
        LookTab::Material => material::show(ui, bench),
        LookTab::Scene => scene::show(ui, bench),
    });
}

impl Bench<'_> {
    /// The rows of some fields of the group at a dotted path.
    pub fn rows(&mut self, ui: &mut Ui, path: &str, names: &[impl AsRef<str>]) -> bool {
        let paths: Vec<_> = names
            .iter()
            .map(|name| format!("{path}.{}", name.as_ref()))
            .collect();
        ui.push_id(path, |ui| {
            widgets::fields(ui, self.preset, &mut self.defaults, &paths)
        })
        .inner
    }

    /// Every row of a group but its switch, with the rare ones folded away.
    pub fn all_rows(&mut self, ui: &mut Ui, path: &str) {
        let Ok(group) = table::find(self.preset, path) else {
            return;
        };
        let [mut common, rare] = [false, true].map(|rare| widgets::leaf_names(group.value, rare));
        common.retain(|name| name != "enabled");
        self.rows(ui, path, &common);
        if !rare.is_empty() {
            self.more(ui, path, |ui, bench| _ = bench.rows(ui, path, &rare));
        }
    }

    pub fn more(&mut self, ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui, &mut Self)) {
        egui::CollapsingHeader::new(egui::RichText::new("More").weak())
            .id_salt(("more", name))
            .show_unindented(ui, |ui| contents(ui, self));
    }

    /// A folding section for the group at `path`, with its switch if it has one, and copy, paste and reset.
    pub fn section(
        &mut self,
        ui: &mut Ui,
        path: &str,
        open: bool,
        contents: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let Ok(meta) = table::find(self.preset, path).map(|field| field.meta) else {
            return;
        };
        let switch = format!("{path}.enabled");
        let header = |ui: &mut Ui, bench: &mut Self| {
            bench.section_menu(ui, path, meta.label, |_, _| ());
            let Ok(field) = table::find(bench.preset, &switch) else {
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
        self.folding(ui, meta.label, meta.help, open, header, |ui, bench| {
            let is_off = table::find(bench.preset, &switch)
                .is_ok_and(|field| field.value.node().numbers() == [0.0]);
            ui.add_enabled_ui(!is_off, |ui| contents(ui, bench));
        });
    }

    pub fn plain_section(&mut self, ui: &mut Ui, path: &str, open: bool) {
        self.section(ui, path, open, |ui, bench| bench.all_rows(ui, path));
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
        path: &str,
        name: &str,
        more: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let items = |ui: &mut Ui| {
            if let (true, Ok(field)) = (ui.button("Copy").clicked(), table::find(self.preset, path))
            {
                ui.ctx()
                    .copy_text(format!("{path}={}", field.value.to_ron()));
                self.selection.copied = Some(field.value.to_ron());
            }
            if ui
                .add_enabled(self.selection.copied.is_some(), egui::Button::new("Paste"))
                .clicked()
            {
                self.actions.extend(
                    self.selection
                        .copied
                        .as_ref()
                        .map(|value| Action::Paste(format!("{path}={value}"))),
                );
            }
            if ui.button("Reset").clicked() {
                let default = table::find(&mut self.defaults, path)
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

    pub fn command_button(&mut self, ui: &mut Ui, command: Command, label: &str) {
        if ui.button(label).on_hover_text(command.tip()).clicked() {
            self.actions.push(Action::Command(command));
        }
    }
}

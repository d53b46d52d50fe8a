//! Questions that must be answered before anything is lost.

use std::path::PathBuf;

use super::Purpose;
use crate::{
    editor::{
        actions::{Action, Successor},
        recovery::Orphan,
    },
    files,
    scene::Part,
};

pub enum Question {
    Unsaved(Successor),
    Reload,
    Recover(Box<Orphan>),
    Overwrite(Vec<PathBuf>, Box<Action>),
    /// Which part a dropped file is for.
    Destination(PathBuf, Vec<Part>),
}

impl Question {
    /// The title, the text and the answers. Esc gives the last answer, which never loses anything.
    fn wording(&self) -> (&'static str, String, Vec<&'static str>) {
        match self {
            Self::Unsaved(_) => {
                ("Unsaved changes", "Save the changes to this preset first?".into(), vec!["Save", "Discard", "Cancel"])
            }
            Self::Reload => (
                "Changed on disk",
                "Another program has changed this preset's file, and you have unsaved edits. A reload can be undone."
                    .into(),
                vec!["Reload", "Keep my edits"],
            ),
            Self::Recover(orphan) => (
                "Recover unsaved work",
                format!("Glisten did not close properly, and kept your edits to {}.", orphan.document.title()),
                vec!["Recover", "Discard", "Not now"],
            ),
            Self::Overwrite(paths, _) => {
                let mut lines: Vec<_> = paths.iter().take(6).map(|path| path.display().to_string()).collect();
                lines.extend((paths.len() > 6).then(|| format!("and {} more", paths.len() - 6)));
                ("Replace files", format!("This would replace:\n{}", lines.join("\n")), vec!["Replace", "Cancel"])
            }
            Self::Destination(path, parts) => (
                "Choose a slot",
                format!("Where should {} go?", files::name(path)),
                parts.iter().map(|part| part.label()).chain(["Cancel"]).collect(),
            ),
        }
    }

    fn answer(self, index: usize) -> Option<Action> {
        match (self, index) {
            (Self::Unsaved(successor), 0) => Some(Action::SaveThen(Some(successor))),
            (Self::Unsaved(successor), 1) => Some(Action::Replace(successor)),
            (Self::Reload, 0) => Some(Action::Reload),
            (Self::Reload, _) => Some(Action::KeepEdits),
            (Self::Recover(orphan), 0) => Some(Action::Recover(orphan)),
            (Self::Recover(orphan), 1) => {
                orphan.discard();
                None
            }
            (Self::Overwrite(_, action), 0) => Some(*action),
            (Self::Destination(path, parts), _) => parts
                .get(index)
                .map(|part| Action::Chosen(Purpose::Load(*part), path)),
            _ => None,
        }
    }

    /// Returns itself until it is answered.
    pub(super) fn show(self, ctx: &egui::Context, actions: &mut Vec<Action>) -> Option<Self> {
        let (title, text, answers) = self.wording();
        let modal = egui::Modal::new(egui::Id::unique("question")).show(ctx, |ui| {
            ui.set_width(420.0);
            ui.heading(title);
            ui.label(text);
            ui.add_space(8.0);
            let buttons = |ui: &mut egui::Ui| {
                let button = |answer: &&str| {
                    ui.add(
                        egui::Button::new(*answer)
                            .min_size(egui::vec2(80.0, 24.0))
                            .wrap_mode(egui::TextWrapMode::Extend),
                    )
                };
                answers.iter().map(button).collect::<Vec<_>>()
            };
            let buttons = ui.horizontal_wrapped(buttons).inner;
            if ui.memory(|memory| memory.focused().is_none()) {
                buttons[0].request_focus();
            }
            buttons.iter().position(egui::Response::clicked)
        });
        let is_escaped =
            ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
        let Some(index) = modal.inner.or(is_escaped.then_some(answers.len() - 1)) else {
            return Some(self);
        };
        actions.extend(self.answer(index));
        None
    }
}

//! The wording and the answers of each question.

use std::path::PathBuf;

use egui::{Button, Ui};

use crate::{
    editor::actions::{Action, Purpose, Question, Successor},
    files,
};

const MOST_LISTED_FILES: usize = 6;

struct Wording {
    title: &'static str,
    text: String,
    /// Enter gives the first. Esc gives the last, which never loses anything.
    answers: Vec<&'static str>,
}

fn wording(question: &Question) -> Wording {
    match question {
        Question::Unsaved(_) => Wording {
            title: "Unsaved changes",
            text: "Save the changes to this preset first?".into(),
            answers: vec!["Save", "Discard", "Cancel"],
        },
        Question::Unfinished(label) => Wording {
            title: "Still working",
            text: format!("{label} is not finished. If you quit now, it stops and writes nothing."),
            answers: vec!["Stop and quit", "Cancel"],
        },
        Question::Reload => Wording {
            title: "Changed on disk",
            text: "Another program has changed this preset's file, and you have unsaved edits. \
                A reload can be undone."
                .into(),
            answers: vec!["Reload", "Keep my edits"],
        },
        Question::NewerFile(path, _) => Wording {
            title: "The file has changed",
            text: format!(
                "{} has changed since it was opened here. Saving over it loses those changes.",
                files::name(path)
            ),
            answers: vec!["Save as…", "Save over it", "Cancel"],
        },
        Question::Recover(orphan) => Wording {
            title: "Recover unsaved work",
            text: format!(
                "Glisten did not close properly, and kept your edits to {}.",
                orphan.document.title()
            ),
            answers: vec!["Recover", "Discard", "Not now"],
        },
        Question::Overwrite(paths, _) => Wording {
            title: "Replace files",
            text: format!("This would replace:\n{}", list(paths)),
            answers: vec!["Replace", "Cancel"],
        },
        Question::Destination(path, parts) => Wording {
            title: "Choose a slot",
            text: format!("Where should {} go?", files::name(path)),
            answers: parts
                .iter()
                .map(|part| part.label())
                .chain(["Cancel"])
                .collect(),
        },
    }
}

fn list(paths: &[PathBuf]) -> String {
    let listed = paths.iter().take(MOST_LISTED_FILES);
    let mut lines: Vec<_> = listed.map(|path| path.display().to_string()).collect();
    if paths.len() > MOST_LISTED_FILES {
        lines.push(format!("and {} more", paths.len() - MOST_LISTED_FILES));
    }
    lines.join("\n")
}

fn answer(question: Question, index: usize) -> Option<Action> {
    Some(match (question, index) {
        (Question::Unsaved(successor), 0) => Action::SaveThen(Some(successor)),
        (Question::Unsaved(successor), 1) => Action::Replace(successor),
        (Question::Unfinished(_), 0) => Action::LeaveDocument(Successor::Quit),
        (Question::Reload, 0) => Action::Reload,
        (Question::Reload, _) => Action::KeepEdits,
        (Question::NewerFile(_, then), 0) => Action::Ask(Purpose::SaveAs(then)),
        (Question::NewerFile(path, then), 1) => Action::Chosen(Purpose::SaveAs(then), path),
        (Question::Recover(orphan), 0) => Action::Recover(orphan),
        (Question::Recover(orphan), 1) => {
            orphan.discard();
            return None;
        }
        (Question::Overwrite(_, action), 0) => *action,
        (Question::Destination(path, parts), _) => {
            Action::Chosen(Purpose::Load(*parts.get(index)?), path)
        }
        _ => return None,
    })
}

/// Returns the index of the one that was clicked.
fn buttons(ui: &mut Ui, answers: &[&str]) -> Option<usize> {
    let mut clicked = None;
    for (index, answer) in answers.iter().enumerate() {
        let button = ui.add(
            Button::new(*answer)
                .min_size(egui::vec2(80.0, 24.0))
                .wrap_mode(egui::TextWrapMode::Extend),
        );
        if ui.memory(|memory| memory.focused().is_none()) {
            button.request_focus();
        }
        if button.clicked() {
            clicked = Some(index);
        }
    }
    clicked
}

/// Gives the question back until it is answered.
pub fn show(
    ctx: &egui::Context,
    question: Question,
    actions: &mut Vec<Action>,
) -> Option<Question> {
    let Wording {
        title,
        text,
        answers,
    } = wording(&question);
    let modal = egui::Modal::new(egui::Id::unique("question")).show(ctx, |ui| {
        ui.set_width(420.0);
        ui.heading(title);
        ui.label(text);
        ui.add_space(8.0);
        // The focus must not pass from one question's answer to the next one's.
        ui.push_id(title, |ui| {
            ui.horizontal_wrapped(|ui| buttons(ui, &answers)).inner
        })
        .inner
    });
    let is_escaped =
        ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    let Some(index) = modal.inner.or(is_escaped.then_some(answers.len() - 1)) else {
        return Some(question);
    };
    actions.extend(answer(question, index));
    None
}

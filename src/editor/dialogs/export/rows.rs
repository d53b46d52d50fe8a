//! Rows that several tabs share.

use std::path::PathBuf;

use egui::Ui;

use crate::{editor::widgets, files};

/// A row of buttons for the extension of a path.
pub fn formats(ui: &mut Ui, path: &mut PathBuf, options: &[(&'static str, &str)]) {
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

pub fn count(ui: &mut Ui, name: &str, value: &mut u32, most: u32, suffix: &str) {
    let drag = egui::DragValue::new(value)
        .range(1..=most)
        .update_while_editing(false)
        .suffix(suffix);
    ui.add_sized([76.0, widgets::style::ROW], drag)
        .accessible_name(name);
}

/// `None` follows the material.
pub fn samples(ui: &mut Ui, samples: &mut Option<u32>, usual: u32) {
    widgets::labelled(
        ui,
        "Samples",
        "Automatic goes on until the picture is clean. A number gives every pixel that many, and more take longer.",
        |ui, _| {
            let mut is_automatic = samples.is_none();
            if ui
                .checkbox(&mut is_automatic, "Automatic")
                .accessible_name("Automatic samples")
                .changed()
            {
                *samples = (!is_automatic).then_some(usual);
            }
            if let Some(chosen) = samples {
                count(ui, "Samples", chosen, crate::limits::SAMPLES, "");
            }
        },
    );
}

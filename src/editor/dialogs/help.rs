//! The sheet of shortcuts.

use egui::Ui;

use crate::editor::{
    commands::{Command, GESTURES},
    materials::all_commands,
};

pub fn show(ui: &mut Ui) {
    let keys = |command: &Command| {
        let keys = command.keys(|shortcut| ui.ctx().format_shortcut(shortcut));
        (!keys.is_empty()).then(|| (keys, command.label().trim_end_matches('…')))
    };
    let commands: Vec<_> = all_commands().iter().filter_map(keys).collect();
    let gestures: Vec<_> = GESTURES
        .iter()
        .map(|(input, effect)| (input.to_string(), *effect))
        .collect();
    let table = |ui: &mut Ui, rows: &[(String, &str)]| {
        egui::Grid::new(rows[0].1)
            .min_row_height(16.0)
            .spacing([14.0, 2.0])
            .show(ui, |ui| {
                for (input, effect) in rows {
                    ui.strong(input);
                    ui.label(*effect);
                    ui.end_row();
                }
            });
    };
    table(ui, &gestures);
    ui.separator();
    ui.columns(3, |columns| {
        columns
            .iter_mut()
            .zip(commands.chunks(commands.len().div_ceil(3)))
            .for_each(|(ui, rows)| table(ui, rows));
    });
}

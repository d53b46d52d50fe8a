//! The rows of a sprite sheet.

use egui::Ui;

use crate::{
    editor::widgets,
    export::animation::{Framing, SheetOptions},
    preset::Preset,
};

pub fn rows(ui: &mut Ui, options: &mut SheetOptions, preset: &Preset) {
    let names: Vec<_> = preset.clips().iter().map(|clip| &clip.name).collect();
    let playing = preset.playing_clip_name();
    options.clips.retain(|name| names.contains(&name));
    if !names.is_empty() {
        widgets::labelled(
            ui,
            "Clips",
            "Each gets a row of the sheet, and a tag in the atlas.",
            |ui, _| ui.horizontal_wrapped(|ui| clips(ui, &mut options.clips, &names, playing)),
        );
    }
    let help = "With several, the first faces the viewer, and the others turn toward the right.";
    widgets::labelled(ui, "Directions", help, |ui, _| {
        widgets::tabs(ui, &mut options.directions, &[(1, "1"), (4, "4"), (8, "8")])
    });
    let help = "Automatic moves the camera only if a frame would be cut off. Fit always does, and Keep never.";
    let framings = [
        (Framing::WhereNeeded, "Automatic"),
        (Framing::Always, "Fit"),
        (Framing::Never, "Keep"),
    ];
    widgets::labelled(ui, "Camera", help, |ui, _| {
        widgets::tabs(ui, &mut options.framing, &framings)
    });
    widgets::labelled(
        ui,
        "Padding",
        "Clear pixels between the frames.",
        |ui, _| {
            ui.add(
                egui::DragValue::new(&mut options.padding)
                    .range(0..=256)
                    .suffix(" px"),
            )
            .accessible_name("Padding");
            ui.checkbox(&mut options.has_atlas, "JSON atlas")
                .on_hover_text("Beside the picture, in Aseprite's form.");
        },
    );
}

/// With none chosen, it is the one that plays.
fn clips(ui: &mut Ui, chosen: &mut Vec<String>, names: &[&String], playing: &str) {
    for name in names {
        let is_on = chosen.contains(name) || (chosen.is_empty() && *name == playing);
        let button = egui::Button::new(*name)
            .selected(is_on)
            .wrap_mode(egui::TextWrapMode::Extend);
        if ui
            .add(button)
            .accessible_name(format!("Draw {name}"))
            .clicked()
        {
            chosen.extend((chosen.is_empty() && !playing.is_empty()).then(|| playing.into()));
            chosen.retain(|other| other != *name);
            chosen.extend((!is_on).then(|| (*name).clone()));
        }
    }
}

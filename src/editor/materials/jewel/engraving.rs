//! The Engrave tab.

use std::{path::PathBuf, rc::Rc, sync::LazyLock};

use egui::Ui;
use fontique::{Collection, CollectionOptions, SourceKind};

use crate::{
    editor::{
        actions::{Action, Purpose},
        panel_context::PanelContext,
        tasks::Edit,
        widgets,
    },
    files,
    geometry::jewellery::Jewellery,
    limits,
    preset::{Engraving, EngravingPlace, FilePath, Font, table::field_names},
    scene::{Part, Status},
};

const FONT_FILES: &[&str] = &["ttf", "otf", "ttc"];
const IMAGE_FILES: &[&str] = &[
    "svg", "png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp", "tga",
];

/// Each installed family's name, and the file of its regular face.
static INSTALLED: LazyLock<Vec<(String, PathBuf)>> = LazyLock::new(|| {
    let mut collection = Collection::new(CollectionOptions::default());
    let names: Vec<String> = collection.family_names().map(String::from).collect();
    let with_file = |name: String| {
        let family = collection.family_by_name(&name)?;
        match family
            .default_font()
            .filter(|font| font.index() == 0)?
            .source()
            .kind()
        {
            SourceKind::Path(path) => Some((name, path.to_path_buf())),
            SourceKind::Memory(_) => None,
        }
    };
    let mut fonts: Vec<_> = names.into_iter().filter_map(with_file).collect();
    fonts.sort();
    fonts
});

pub fn show(ui: &mut Ui, panel: &mut PanelContext, piece: Option<&Jewellery>) {
    let status = panel.live.loader.status(Part::Model);
    let Some(jewel) = panel.preset.jewel_mut() else {
        return;
    };
    let mut index = 0;
    jewel.engravings.retain_mut(|engraving| {
        index += 1;
        ui.push_id(index, |ui| rows(ui, index - 1, engraving, panel.actions))
            .inner
    });

    let place = if piece.is_some_and(|piece| piece.finger_radius().is_none()) {
        EngravingPlace::Face
    } else {
        EngravingPlace::Inside
    };
    let new = Engraving {
        place,
        ..Engraving::default()
    };
    ui.add_enabled_ui(jewel.engravings.len() < limits::ENGRAVINGS, |ui| {
        ui.horizontal(|ui| {
            if ui.button("Add text").clicked() {
                jewel.engravings.push(new.clone());
            }
            if ui
                .button("Add an image…")
                .on_hover_text("Its dark parts are cut.")
                .clicked()
            {
                let add = move |path: FilePath| -> Edit {
                    let engraving = Engraving {
                        image: Some(path),
                        ..new.clone()
                    };
                    Box::new(move |preset| {
                        preset
                            .jewel_mut()
                            .into_iter()
                            .for_each(|jewel| jewel.engravings.push(engraving.clone()))
                    })
                };
                panel.actions.push(Action::Ask(Purpose::ForModel {
                    title: "Choose an image to engrave",
                    extensions: IMAGE_FILES,
                    edit: Rc::new(add),
                }));
            }
        });
    });
    if jewel.engravings.is_empty() {
        widgets::hint(
            ui,
            "Cut a line of text or an image inside or outside a band, or into a flat face.",
        );
    } else if let Status::Failed(fault) = status {
        widgets::warning(ui, fault);
    }
    for note in piece
        .iter()
        .flat_map(|piece| &piece.notes)
        .filter(|note| note.contains("engraving"))
    {
        widgets::warning(ui, format!("The model: {note}."));
    }
}

/// Returns whether it stays.
fn rows(ui: &mut Ui, index: usize, engraving: &mut Engraving, actions: &mut Vec<Action>) -> bool {
    let title = engraving
        .image
        .as_ref()
        .map_or(format!("Engraving {}", index + 1), |path| {
            files::name(&path.0)
        });
    let remove = |ui: &mut Ui| {
        ui.small_button("×")
            .accessible_name(format!("Remove {title}"))
            .clicked()
    };
    let (_, is_removed) =
        egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, |ui| ui.strong(&title), remove);
    let mut usual = Engraving {
        text: engraving.text.clone(),
        ..Engraving::default()
    };
    if engraving.image.is_none() {
        widgets::fields(ui, engraving, &mut usual, &field_names![Engraving: text]);
        font_row(ui, index, &mut engraving.font, actions);
    }
    let by_place = match engraving.place {
        EngravingPlace::Face => field_names![Engraving: place, number],
        EngravingPlace::Inside | EngravingPlace::Outside => {
            field_names![Engraving: place, around_deg]
        }
    };
    widgets::fields(ui, engraving, &mut usual, &by_place);
    widgets::fields(
        ui,
        engraving,
        &mut usual,
        &field_names![Engraving: height_mm, depth_mm, darkness, shift_mm, turn_deg],
    );
    ui.separator();
    !is_removed
}

fn font_row(ui: &mut Ui, index: usize, font: &mut Font, actions: &mut Vec<Action>) {
    let shown = match &*font {
        Font::Sans => "Plain".into(),
        Font::Mono => "Typewriter".into(),
        Font::File(path) => files::stem(&path.0),
    };
    let list = |ui: &mut Ui| {
        ui.selectable_value(font, Font::Sans, "Plain");
        ui.selectable_value(font, Font::Mono, "Typewriter");
        if ui.selectable_label(false, "A font's file…").clicked() {
            let choose = move |path: FilePath| -> Edit {
                Box::new(move |preset| {
                    if let Some(engraving) = preset
                        .jewel_mut()
                        .and_then(|jewel| jewel.engravings.get_mut(index))
                    {
                        engraving.font = Font::File(path.clone());
                    }
                })
            };
            actions.push(Action::Ask(Purpose::ForModel {
                title: "Choose a font",
                extensions: FONT_FILES,
                edit: Rc::new(choose),
            }));
        }
        ui.separator();
        for (name, path) in INSTALLED.iter() {
            if ui.selectable_label(false, name).clicked() {
                *font = Font::File(FilePath::picked(path));
            }
        }
    };
    widgets::labelled(
        ui,
        "Font",
        "One of Glisten's own, one that is installed, or a font's file.",
        |ui, width| {
            let menu = egui::ComboBox::from_id_salt("font")
                .selected_text(shown)
                .width(width)
                .height(400.0)
                .truncate();
            menu.show_ui(ui, list).response.accessible_name("Font");
        },
    );
}

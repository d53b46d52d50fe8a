//! The Face tab: eyes and mouths picked from pictures, expressions, and the atlases.

use std::{path::PathBuf, rc::Rc};

use egui::{Ui, vec2};
use glam::{Vec2, Vec3};

use super::shapes::unique_name;
use crate::{
    editor::{
        actions::{Action, Purpose},
        panel_context::PanelContext,
        panels::slots,
        tasks::{Outcome, Work},
        widgets,
    },
    files,
    preset::{Expression, FaceKind, FilePath, ImageRole, ImageSource},
    scene::{Asset, Part, face_map},
};

/// An atlas with more cells than this is picked by number.
const MOST_PICTURES: u32 = 64;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, shows_guides: &mut bool) {
    ui.separator();
    widgets::hint(
        ui,
        "Drag the rings in the viewport to place the eyes and mouth, and their dots to size them.",
    );
    ui.checkbox(shows_guides, "Show masks and stretched zone");
    for (pick, title, role) in [
        (0, "Left eye", ImageRole::Eyes),
        (1, "Right eye", ImageRole::Eyes),
        (2, "Mouth", ImageRole::Mouth),
    ] {
        ui.label(title);
        picker(ui, panel, pick, title, role);
    }
    panel.heading(
        ui,
        "Expressions",
        "Named picks of both eyes and the mouth, for clips and game scripts.",
        true,
        expressions,
    );
    for (path, role) in [
        ("material.eyes", ImageRole::Eyes),
        ("material.mouth", ImageRole::Mouth),
    ] {
        panel.section(ui, path, false, |ui, panel| atlas(ui, panel, path, role));
    }
    panel.plain_section(ui, "material.face", false);
}

fn picker(ui: &mut Ui, panel: &mut PanelContext, pick: usize, title: &str, role: ImageRole) {
    let (Some(character), Some(Asset::Bitmap(atlas))) = (
        panel.preset.character_mut(),
        panel.live.loader.asset(Part::Image(role)),
    ) else {
        return;
    };
    let cells = face_map::grid(character, role).iter().product::<u32>();
    let mut picks = character.picks();
    if cells > MOST_PICTURES {
        panel.rows(
            ui,
            "material",
            &[["eyes.left", "eyes.right", "mouth.index"][pick]],
        );
        return;
    }
    let side = ((ui.available_width() - 14.0) / 8.0).floor().min(44.0);
    let skin = character
        .balls
        .first()
        .map_or(Vec3::splat(0.5), |ball| ball.color * character.tint);
    let (center, reach) = face_map::feature(character, role);
    let stamp = format!(
        "{}{skin}{}{}{}",
        panel.live.loader.revision(),
        character.eyes.color1,
        character.eyes.color2,
        cells
    );
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for cell in 0..cells {
            let color = |uv: Vec2| {
                let offset =
                    (uv * 2.0 - 1.0) * Vec2::new(if pick == 1 { -reach } else { reach }, -reach);
                let paint = face_map::paint(character, role, atlas, cell, 1.0, center + offset);
                paint.truncate() + skin * (1.0 - paint.w)
            };
            let name = format!("{title} {cell}");
            let texture = panel.thumbnails.get(
                ui.ctx(),
                &name,
                format!("{stamp}{:?}", face_map::grid(character, role)),
                vec2(side, side),
                color,
            );
            let paint =
                |painter: &egui::Painter, rect| widgets::paint_texture(painter, texture, rect);
            let button =
                widgets::picture_button(ui, &name, vec2(side, side), picks[pick] == cell, paint);
            if button
                .on_hover_text(if pick < 2 {
                    "Shift+click sets both eyes"
                } else {
                    &name
                })
                .clicked()
            {
                picks[pick] = cell;
                if pick < 2 && ui.input(|input| input.modifiers.shift) {
                    picks[1 - pick] = cell;
                }
                character.set_picks(picks);
            }
        }
    });
}

fn expressions(ui: &mut Ui, panel: &mut PanelContext) {
    let Some(character) = panel.preset.character_mut() else {
        return;
    };
    let picks = character.picks();
    let mut chosen = None;
    let mut removed = None;
    ui.horizontal_wrapped(|ui| {
        for (index, expression) in character.expressions.iter().enumerate() {
            let button = ui.add(
                egui::Button::new(&expression.name)
                    .selected(expression.picks() == picks)
                    .wrap_mode(egui::TextWrapMode::Extend),
            );
            chosen = chosen.or(button.clicked().then(|| expression.picks()));
            removed = removed.or((expression.picks() == picks).then_some(index));
        }
    });
    chosen
        .into_iter()
        .for_each(|picks| character.set_picks(picks));
    ui.horizontal(|ui| {
        let typed = widgets::draft_field(
            ui,
            "New expression",
            "",
            "Name the present face",
            ui.available_width() - 80.0,
        );
        if let Some(name) = typed.filter(|name| !name.trim().is_empty()) {
            let [left, right, mouth] = picks;
            let name = unique_name(
                name.trim(),
                character.expressions.iter().map(|other| &other.name),
            );
            character.expressions.push(Expression {
                name,
                left,
                right,
                mouth,
            });
        }
        let remove = ui.add_enabled(
            removed.is_some(),
            egui::Button::new("Remove").min_size(vec2(66.0, 0.0)),
        );
        if let (true, Some(index)) = (
            remove
                .on_hover_text("Remove the expression that is showing.")
                .clicked(),
            removed,
        ) {
            character.expressions.remove(index);
        }
    });
}

fn atlas(ui: &mut Ui, panel: &mut PanelContext, path: &str, role: ImageRole) {
    slots::image_card(ui, panel, role);
    let tip = "Write a PNG with guides for the present mapping, and use it. Paint over it, and it reloads by itself.";
    if ui
        .button("New from template…")
        .accessible_name(format!("{} template", role.label()))
        .on_hover_text(tip)
        .clicked()
    {
        panel.actions.push(Action::Ask(template(role)));
    }
    let Some(character) = panel.preset.character() else {
        return;
    };
    let names: &[_] = match (face_map::kind(character, role), role) {
        (FaceKind::Grid, _) => &["kind", "columns", "rows", "position", "size"],
        (_, ImageRole::Eyes) => &["kind", "color1", "color2", "tiling", "offset"],
        _ => &["kind", "tiling", "offset"],
    };
    if let (true, Some(character)) = (panel.rows(ui, path, names), panel.preset.character_mut()) {
        character.set_picks(character.picks());
    }
}

fn template(role: ImageRole) -> Purpose {
    let (title, suffix) = match role {
        ImageRole::Eyes => ("Write the eye template as", "-eyes.png"),
        _ => ("Write the mouth template as", "-mouths.png"),
    };
    Purpose::Write {
        title,
        suffix,
        work: Rc::new(move |path| write_template(role, path)),
    }
}

fn write_template(role: ImageRole, path: PathBuf) -> Work {
    Work::new("Writing the template", move |workshop, preset, progress| {
        workshop.write_template(preset, role, &path, progress)?;
        progress.notice(format!(
            "Paint on a layer over {}, and save it there without the guides; it reloads by itself.",
            files::name(&path)
        ));
        let source = ImageSource::File(FilePath::picked(&path));
        Ok(Outcome::Edit(Box::new(move |preset| {
            preset.set_image(role, source.clone())
        })))
    })
    .writing()
    .editing()
}

//! The Face tab: eyes and mouths picked from pictures, expressions, and the atlases.

use std::{path::PathBuf, rc::Rc};

use anyhow::Context;
use egui::{Ui, vec2};
use glam::{Vec2, Vec3};

use super::naming::unique_name;
use crate::{
    editor::{
        actions::{Action, Purpose},
        panel_context::PanelContext,
        panels::slots,
        tasks::{Edit, Outcome, Work},
        widgets,
    },
    files,
    material::character::atlas_template,
    material::character::face_map,
    preset::{
        Expression, Eyes, FaceKind, FilePath, ImageRole, ImageSource, Mouth,
        table::{Handle, field_names, param, params},
    },
    scene::{Bitmap, Part},
};

/// An atlas with more cells than this is picked by number.
const MOST_PICTURES: u32 = 64;
const PICTURES_IN_A_ROW: f32 = 8.0;
/// In points.
const LARGEST_PICTURE: f32 = 44.0;
const PICTURE_GAP: f32 = 2.0;

// Places in `Character::picks`.
const LEFT_EYE: usize = 0;
const RIGHT_EYE: usize = 1;
const MOUTH: usize = 2;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, shows_guides: &mut bool) {
    ui.separator();
    widgets::hint(
        ui,
        "Drag the rings in the viewport to place the eyes and mouth, and their dots to size them.",
    );
    ui.checkbox(shows_guides, "Show face guides");
    for (pick, title, role) in [
        (LEFT_EYE, "Left eye", ImageRole::Eyes),
        (RIGHT_EYE, "Right eye", ImageRole::Eyes),
        (MOUTH, "Mouth", ImageRole::Mouth),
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
    for (section, role) in [
        (param!(Character.eyes), ImageRole::Eyes),
        (param!(Character.mouth), ImageRole::Mouth),
    ] {
        panel.section(ui, section, false, |ui, panel| {
            atlas(ui, panel, section, role)
        });
    }
    panel.plain_section(ui, param!(Character.face), false);
}

/// The pictures of an atlas's cells, for the left eye or the mouth.
pub fn first_picker(ui: &mut Ui, panel: &mut PanelContext, role: ImageRole) {
    match role {
        ImageRole::Eyes => picker(ui, panel, LEFT_EYE, "Left eye", role),
        _ => picker(ui, panel, MOUTH, "Mouth", role),
    }
}

pub fn missing_cells(ui: &mut Ui, panel: &PanelContext) {
    for remark in panel
        .preset
        .character()
        .iter()
        .flat_map(|character| character.missing_cells())
    {
        widgets::warning(ui, format!("Note: {}.", remark.replace('`', "")));
    }
}

fn picker(ui: &mut Ui, panel: &mut PanelContext, pick: usize, title: &str, role: ImageRole) {
    let Some(character) = panel.preset.character_mut() else {
        return;
    };
    let Some(atlas) = &panel.live.loader.resource::<Bitmap>(Part::Image(role)) else {
        return;
    };
    let grid = face_map::grid(character, role);
    let cells = grid.iter().product::<u32>();
    if cells > MOST_PICTURES {
        let cell = params![Character: eyes.left, eyes.right, mouth.index][pick];
        panel.rows(ui, &[cell]);
        return;
    }
    let room = ui.available_width() - PICTURE_GAP * (PICTURES_IN_A_ROW - 1.0);
    let size = egui::Vec2::splat((room / PICTURES_IN_A_ROW).floor().min(LARGEST_PICTURE));
    let skin = character
        .balls
        .first()
        .map_or(Vec3::splat(0.5), |ball| ball.color * character.tint);
    let (center, reach) = face_map::feature(character, role);
    // The right eye is the left one's mirror image, and a picture's rows run downward.
    let extent = Vec2::new(if pick == RIGHT_EYE { -reach } else { reach }, -reach);
    let revision = panel.live.loader.revision();
    let kind = face_map::kind(character, role);
    let colors = [skin, character.eyes.color1, character.eyes.color2];
    let stamp = format!("{revision} {kind:?} {grid:?} {colors:?}");
    let mut picks = character.picks();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = PICTURE_GAP;
        for cell in 0..cells {
            let color = |uv: Vec2| {
                let place = center + (uv * 2.0 - 1.0) * extent;
                let paint = face_map::paint(character, role, atlas, cell, 1.0, place);
                paint.truncate() + skin * (1.0 - paint.w)
            };
            let name = format!("{title} {cell}");
            let texture = panel
                .thumbnails
                .get(ui.ctx(), &name, stamp.clone(), size, color);
            let paint =
                |painter: &egui::Painter, rect| widgets::paint_texture(painter, texture, rect);
            let button = widgets::picture_button(ui, &name, size, picks[pick] == cell, paint);
            let tip = if pick == MOUTH {
                &name
            } else {
                "Shift+click sets both eyes"
            };
            if button.on_hover_text(tip).clicked() {
                picks[pick] = cell;
                if pick != MOUTH && ui.input(|input| input.modifiers.shift) {
                    picks[LEFT_EYE] = cell;
                    picks[RIGHT_EYE] = cell;
                }
                character.set_picks(picks);
            }
        }
    });
}

fn expressions(ui: &mut Ui, panel: &mut PanelContext) {
    missing_cells(ui, panel);
    let Some(character) = panel.preset.character_mut() else {
        return;
    };
    let picks = character.picks();
    let mut chosen = None;
    let mut showing = None;
    ui.horizontal_wrapped(|ui| {
        for (index, expression) in character.expressions.iter().enumerate() {
            let button = ui.add(
                egui::Button::new(&expression.name)
                    .selected(expression.picks() == picks)
                    .wrap_mode(egui::TextWrapMode::Extend),
            );
            chosen = chosen.or(button.clicked().then(|| character.picks_of(expression)));
            showing = showing.or((expression.picks() == picks).then_some(index));
        }
    });
    if let Some(picks) = chosen {
        character.set_picks(picks);
    }
    ui.horizontal(|ui| {
        let typed = widgets::draft_field(
            ui,
            "New expression",
            "",
            "Save as expression",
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
            showing.is_some(),
            egui::Button::new("Remove").min_size(vec2(66.0, 0.0)),
        );
        let remove = remove.on_hover_text("Remove the expression that is showing.");
        if remove.clicked()
            && let Some(index) = showing
        {
            character.expressions.remove(index);
        }
    });
}

fn atlas(ui: &mut Ui, panel: &mut PanelContext, section: Handle, role: ImageRole) {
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
        (FaceKind::Grid, _) => &field_names![Eyes: kind, columns, rows, position, size],
        (_, ImageRole::Eyes) => &field_names![Eyes: kind, color1, color2, tiling, offset],
        _ => &field_names![Mouth: kind, tiling, offset],
    };
    if panel.rows_of(ui, section, names)
        && let Some(character) = panel.preset.character_mut()
    {
        // A smaller atlas may no longer have the picked cells.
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
    Work::new("Writing the template", move |exporter, preset, progress| {
        let character = preset.character().context("only a character has a face")?;
        let guide = atlas_template::template(character, role);
        exporter.write_guide(preset, &guide, &path, progress)?;
        let advice = format!(
            "Paint on a layer over {}, and save it there without the guides; it reloads by itself.",
            files::name(&path)
        );
        let source = ImageSource::File(FilePath::picked(&path));
        let edit: Edit = Box::new(move |preset| preset.set_image(role, source.clone()));
        Ok(Outcome::Edit(edit, Some(advice)))
    })
    .writing()
    .editing()
}

//! Asks what kind of atlas has just been loaded, and how it is divided. The answers start as
//! guesses, and the character in the viewport follows them.

use egui::{Ui, vec2};
use glam::{Vec2, Vec3};

use super::face;
use crate::{
    editor::{panel_context::PanelContext, tasks::Guesses, widgets},
    material::character::{atlas_guess, face_map},
    preset::{
        Character, Eyes, FaceKind, FilePath, ImageRole, ImageSource, Mouth, Preset,
        table::{field_names, param},
    },
    scene::{Asset, Bitmap, Part},
};

const WIDTH: f32 = 300.0;
const SHEET_HEIGHT: f32 = 170.0;
/// Over the left panel, so that the character stays in sight.
const PLACE: [f32; 2] = [8.0, 70.0];

pub struct AtlasSetup {
    role: ImageRole,
    file: FilePath,
    /// What Cancel goes back to.
    before: (Eyes, Mouth),
    has_shown: bool,
}

pub fn guesses(role: ImageRole) -> Guesses {
    match role {
        ImageRole::Eyes => |preset, asset| guess(preset, asset, ImageRole::Eyes),
        ImageRole::Mouth => |preset, asset| guess(preset, asset, ImageRole::Mouth),
        ImageRole::Matcap | ImageRole::Shadow => |_, _| (),
    }
}

fn guess(preset: &mut Preset, asset: &Asset, role: ImageRole) {
    if let (Some(character), Some(atlas)) = (preset.character_mut(), asset.get::<Bitmap>()) {
        atlas_guess::adopt(character, role, atlas);
    }
}

impl AtlasSetup {
    /// `None` for an image that is no atlas.
    pub fn new(character: &Character, role: ImageRole, file: &FilePath) -> Option<Self> {
        matches!(role, ImageRole::Eyes | ImageRole::Mouth).then(|| Self {
            role,
            file: file.clone(),
            before: (character.eyes.clone(), character.mouth.clone()),
            has_shown: false,
        })
    }

    /// It waits unseen until the file has loaded. Returns whether it stays.
    pub fn show(&mut self, ctx: &egui::Context, panel: &mut PanelContext) -> bool {
        let source = panel.preset.image(self.role).map(|slot| slot.get());
        if source != Some(ImageSource::File(self.file.clone())) {
            // If it has shown before, the load has been undone.
            return !self.has_shown;
        }
        self.has_shown = true;
        let title = format!(
            "{}: {}",
            self.role.label(),
            crate::files::name(&self.file.0)
        );
        let window = egui::Window::new(title).collapsible(false).resizable(false);
        let mut stays = true;
        window.default_pos(PLACE).show(ctx, |ui| {
            ui.set_width(WIDTH);
            self.form(ui, panel);
            ui.separator();
            ui.horizontal(|ui| {
                stays &= !ui.button("Use this atlas").clicked();
                if ui.button("Cancel").clicked()
                    && let Some(character) = panel.preset.character_mut()
                {
                    (character.eyes, character.mouth) = self.before.clone();
                    stays = false;
                }
            });
        });
        stays
    }

    fn form(&self, ui: &mut Ui, panel: &mut PanelContext) {
        let role = self.role;
        let Some(character) = panel.preset.character() else {
            return;
        };
        let (kind, grid) = (
            face_map::kind(character, role),
            face_map::grid(character, role),
        );
        if let Some(atlas) = &panel.live.loader.resource::<Bitmap>(Part::Image(role)) {
            sheet(ui, panel, atlas, grid);
        }
        let (section, advice) = match (role, kind) {
            (ImageRole::Eyes, FaceKind::Classic) => (
                param!(Character.eyes),
                "Classic is the tutorial's atlas: 2 by 4 masks, where red and green take the two eye colours and blue is white.",
            ),
            (ImageRole::Eyes, FaceKind::Grid) => (
                param!(Character.eyes),
                "One eye a cell, in the colours that it is painted in.",
            ),
            (_, FaceKind::Classic) => (
                param!(Character.mouth),
                "Classic is the tutorial's atlas: 2 by 2 mouths.",
            ),
            (_, FaceKind::Grid) => (param!(Character.mouth), "One mouth a cell."),
        };
        let names: &[_] = match kind {
            FaceKind::Classic => &field_names![Eyes: kind],
            FaceKind::Grid => &field_names![Eyes: kind, columns, rows],
        };
        if panel.rows_of(ui, section, names)
            && let Some(character) = panel.preset.character_mut()
        {
            // A smaller atlas may no longer have the picked cells.
            character.set_picks(character.picks());
        }
        widgets::hint(ui, advice);
        face::first_picker(ui, panel, role);
        face::missing_cells(ui, panel);
    }
}

/// The whole atlas over grey, with the lines of its grid.
fn sheet(ui: &mut Ui, panel: &mut PanelContext, atlas: &Bitmap, [columns, rows]: [u32; 2]) {
    let shape = vec2(atlas.size.x as f32, atlas.size.y as f32);
    let size = shape * (vec2(WIDTH, SHEET_HEIGHT) / shape).min_elem();
    let (room, response) = ui.allocate_exact_size(vec2(WIDTH, size.y), egui::Sense::hover());
    widgets::named(response, "The atlas with its grid");
    let rect = egui::Rect::from_center_size(room.center(), size);
    let over_grey = |uv: Vec2| {
        let texel = atlas.lookup(uv.with_y(1.0 - uv.y));
        texel.truncate() + Vec3::splat(0.3) * (1.0 - texel.w)
    };
    let stamp = panel.live.loader.revision().to_string();
    let texture = panel
        .thumbnails
        .get(ui.ctx(), "atlas setup", stamp, size, over_grey);
    let painter = ui.painter();
    widgets::paint_texture(painter, texture, rect);
    let stroke = (1.0, widgets::style::ACCENT);
    for column in 0..=columns {
        painter.vline(
            rect.left() + size.x * column as f32 / columns as f32,
            rect.y_range(),
            stroke,
        );
    }
    for row in 0..=rows {
        painter.hline(
            rect.x_range(),
            rect.top() + size.y * row as f32 / rows as f32,
            stroke,
        );
    }
}

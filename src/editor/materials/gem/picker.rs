//! Choosing a gem by its picture.

use egui::{Align2, Color32, ColorImage, FontId, Painter, Rect, TextureHandle, Ui, pos2, vec2};

use crate::{
    editor::widgets,
    preset::{DIAMOND_GRADES, GEMS, Gem, Optics},
};

/// A square cell for each of [`GEMS`], in reading order. `scripts/gem-pictures` makes it.
const SHEET: &[u8] = include_bytes!("../../../../assets/gems.jpg");
const COLUMNS: usize = 9;
const CELL_WIDTH: f32 = 80.0;
const PICTURE_SIDE: f32 = 68.0;
const LABEL_HEIGHT: f32 = 14.0;
const GAP: f32 = 3.0;

#[derive(Default)]
pub struct GemPicker {
    sheet: Option<TextureHandle>,
}

impl GemPicker {
    /// `name` is that of the present gem, if it has one. Returns what was chosen.
    pub fn show(&mut self, ui: &mut Ui, name: Option<&str>, optics: Optics) -> Option<Optics> {
        let help = "Sets the colour, the index, the dispersion and the effects.";
        widgets::labelled(ui, "Gem", help, |ui, width| {
            let grade = DIAMOND_GRADES[1..]
                .iter()
                .find(|grade| GEMS[0].optics(grade) == optics);
            let shown = grade.map_or(name.unwrap_or("Custom").into(), |grade| {
                format!("Diamond, grade {}", grade.name)
            });
            let menu = egui::ComboBox::from_id_salt("Gem")
                .selected_text(shown)
                .width(width)
                .height(f32::INFINITY)
                .truncate();
            let response = menu.show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                let gem = self.gems(ui, name);
                gem.or(grades(ui, optics))
            });
            response.response.accessible_name("Gem");
            response.inner.flatten()
        })
    }

    fn gems(&mut self, ui: &mut Ui, name: Option<&str>) -> Option<Optics> {
        let sheet = self.sheet.get_or_insert_with(|| {
            let picture = image::load_from_memory(SHEET)
                .expect("a test decodes it")
                .to_rgb8();
            let size = [picture.width() as usize, picture.height() as usize];
            ui.ctx().load_texture(
                "gems",
                ColorImage::from_rgb(size, &picture),
                egui::TextureOptions::LINEAR,
            )
        });
        let mut chosen = None;
        for (row, gems) in GEMS.chunks(COLUMNS).enumerate() {
            ui.horizontal(|ui| {
                for (column, gem) in gems.iter().enumerate() {
                    if cell(ui, sheet, [column, row], gem, name == Some(gem.name)) {
                        chosen = Some(gem.default_optics());
                    }
                }
            });
        }
        chosen
    }
}

/// Returns whether it was clicked.
fn cell(
    ui: &mut Ui,
    sheet: &TextureHandle,
    [column, row]: [usize; 2],
    gem: &Gem,
    is_current: bool,
) -> bool {
    let counts = vec2(COLUMNS as f32, GEMS.len().div_ceil(COLUMNS) as f32);
    let on_sheet = Rect::from_min_size(
        pos2(column as f32 / counts.x, row as f32 / counts.y),
        vec2(1.0, 1.0) / counts,
    );
    let text_color = ui.visuals().strong_text_color();
    let paint = |painter: &Painter, rect: Rect| {
        // The pictures were made on this grey.
        painter.rect_filled(rect, 0.0, Color32::from_gray(39));
        let picture =
            Align2::CENTER_TOP.align_size_within_rect(egui::Vec2::splat(PICTURE_SIDE), rect);
        painter.image(sheet.id(), picture, on_sheet.shrink(1e-3), Color32::WHITE);
        painter.text(
            rect.center_bottom() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            gem.name,
            FontId::proportional(11.0),
            text_color,
        );
    };
    let size = vec2(CELL_WIDTH, PICTURE_SIDE + LABEL_HEIGHT);
    widgets::opaque_picture_button(ui, gem.name, size, is_current, paint).clicked()
}

fn grades(ui: &mut Ui, optics: Optics) -> Option<Optics> {
    let row = |ui: &mut Ui| {
        ui.label("Diamond colour grade")
            .on_hover_text("From D, which is colourless, to Z, which is light yellow.");
        let graded = DIAMOND_GRADES
            .iter()
            .map(|grade| (grade.name, GEMS[0].optics(grade)));
        let clicked = graded.filter(|(name, own)| {
            let button = ui.selectable_label(*own == optics, *name);
            button.accessible_name(format!("Grade {name}")).clicked()
        });
        clicked.fold(None, |_, (_, own)| Some(own))
    };
    ui.horizontal(row).inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sheet_has_a_picture_of_each_gem_and_no_more() {
        let sheet = image::load_from_memory(SHEET).unwrap().to_rgb8();
        let side = sheet.width() / COLUMNS as u32;
        assert_eq!(sheet.height(), side * GEMS.len().div_ceil(COLUMNS) as u32);
        let is_filled = |index: u32| {
            let (left, top) = (index % COLUMNS as u32 * side, index / COLUMNS as u32 * side);
            let mut diagonal = (0..side).map(|step| sheet.get_pixel(left + step, top + step).0);
            diagonal.any(|pixel| pixel.iter().any(|channel| channel.abs_diff(39) > 15))
        };
        let cells = sheet.height() / side * COLUMNS as u32;
        assert!((0..cells).all(|index| is_filled(index) == ((index as usize) < GEMS.len())));
    }
}

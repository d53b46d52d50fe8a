//! The rows that say how a stone's file is read, with what the mesh itself suggests.

use egui::Ui;

use crate::{
    editor::{panel_context::PanelContext, widgets},
    geometry::{self, Piece, Stone},
    material::diamond::modes::Mode,
    preset::{Import, table::params},
    scene::Part,
};

const MOST_LISTED_PIECES: usize = 500;
/// Normals that are closer than this to their faces are not worth a word.
const SLIGHT_DEVIATION_DEG: f32 = 1.0;

pub fn rows(ui: &mut Ui, panel: &mut PanelContext, stone: &Stone) {
    let file = Part::Model.file(panel.preset);
    if file.is_some_and(|file| geometry::is_design(&file.0)) {
        return widgets::hint(ui, "A faceting design fixes its own proportions.");
    }
    if let Some(diamond) = panel.preset.diamond_mut() {
        piece_row(ui, &mut diamond.import, &stone.pieces);
    }
    up_axis_rows(ui, panel, stone);
    convex_rows(ui, panel, stone);
    panel.rows(ui, &params![Diamond: import.shading]);
    if !stone.is_smooth() {
        normals_rows(ui, panel, stone);
    }
}

fn piece_row(ui: &mut Ui, import: &mut Import, pieces: &[Piece]) {
    if pieces.len() <= 1 && import.piece == 0 {
        return;
    }
    let mut options = vec![format!("All {} pieces", pieces.len())];
    for (piece, number) in pieces.iter().take(MOST_LISTED_PIECES).zip(1..) {
        let Piece {
            name,
            triangle_count,
        } = piece;
        options.push(format!("{number}. {name} ({triangle_count} triangles)"));
    }
    let shown = options
        .get(import.piece as usize)
        .map_or("", String::as_str);
    let help = "Which connected piece of the file is the stone.";
    widgets::labelled(ui, "Piece", help, |ui, width| {
        if let Some(index) = widgets::combo(ui, "Piece", shown, &options, width) {
            import.piece = index as u32;
        }
    });
}

fn up_axis_rows(ui: &mut Ui, panel: &mut PanelContext, stone: &Stone) {
    panel.rows(ui, &params![Diamond: import.up_axis]);
    if let Some(axis) = stone.better_up_axis()
        && let Some(diamond) = panel.preset.diamond_mut()
    {
        let offer = format!("Turn the table up ({})", axis.label());
        if ui.button(offer).clicked() {
            diamond.import.up_axis = axis;
        }
    }
}

fn convex_rows(ui: &mut Ui, panel: &mut PanelContext, stone: &Stone) {
    let Some(change) = stone.convex_change else {
        return;
    };
    panel.rows(ui, &params![Diamond: import.make_convex]);
    let change = geometry::percentage(change);
    if stone.is_convex {
        widgets::hint(ui, format!("It changed {change} of the volume."));
    } else if stone.is_nearly_convex() {
        let advice = format!("Suggested: it would change {change} of the volume.");
        widgets::warning(ui, advice);
    } else {
        widgets::hint(ui, format!("It would change {change} of the volume."));
    }
}

fn normals_rows(ui: &mut Ui, panel: &mut PanelContext, stone: &Stone) {
    let Some(diamond) = panel.preset.diamond() else {
        return;
    };
    let can_keep = Mode::of(diamond.mode).takes_file_normals && stone.file_normals.is_some();
    let are_kept = can_keep && diamond.import.keep_normals;
    if can_keep {
        panel.rows(ui, &params![Diamond: import.keep_normals]);
    }
    let deviation_deg = stone.normal_deviation_deg;
    if deviation_deg > SLIGHT_DEVIATION_DEG && !are_kept {
        widgets::hint(
            ui,
            format!("The file's normals, up to {deviation_deg:.0}° off its faces, are ignored."),
        );
    }
}

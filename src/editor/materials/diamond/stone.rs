//! The Stone tab: cuts, files, the facet diagram and the pose.

use std::{path::PathBuf, rc::Rc, sync::LazyLock};

use egui::{Painter, Rect, Ui, vec2};
use glam::Vec3;

use super::commands::WIREFRAME;
use crate::{
    editor::{
        actions::{Action, Purpose},
        panel_context::PanelContext,
        panels::slots,
        tasks::{Outcome, Work},
        widgets,
    },
    geometry::{Stone, flat_normal},
    preset::{
        Cut, CutShape, Diamond, DiamondMode, StoneSource,
        table::{field_names, param, params},
    },
    scene::Part,
};

/// More lines than this are only a grey blot.
const MOST_LINES: usize = 6000;
const MOST_TRIANGLES: usize = 60_000;
const MOST_LISTED_PIECES: usize = 500;
const TOP: [Vec3; 3] = [Vec3::X, Vec3::NEG_Z, Vec3::Y];
const SIDE: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let stone = panel.live.scene().and_then(|scene| scene.stone.clone());
    let Some(diamond) = panel.preset.diamond_mut() else {
        return;
    };
    ui.separator();
    cut_picker(ui, diamond);
    slots::file_row(ui, panel, Part::Stone);
    let Some(stone) = stone else {
        return;
    };
    let Some(diamond) = panel.preset.diamond_mut() else {
        return;
    };
    ui.separator();
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 116.0), egui::Sense::hover());
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    for (half, axes) in [(left, TOP), (right, SIDE)] {
        diagram(ui.painter(), half, &stone, axes, ui.visuals());
    }
    describe(ui, &stone, diamond);
    ui.horizontal(|ui| {
        panel.command_button(ui, WIREFRAME, "Wireframe");
        if ui
            .button("Write stone…")
            .on_hover_text("As OBJ or GLB, with flat normals.")
            .clicked()
        {
            panel.actions.push(Action::Ask(Purpose::Write {
                title: "Write the stone as .obj or .glb",
                suffix: ".obj",
                work: Rc::new(write),
            }));
        }
    });
    panel.heading(
        ui,
        "Proportions",
        "How the stone is cut, or how its file is read.",
        true,
        |ui, panel| proportions(ui, panel, &stone),
    );
    panel.plain_section(ui, param!(Diamond.pose), true);
}

fn proportions(ui: &mut Ui, panel: &mut PanelContext, stone: &Stone) {
    let Some(diamond) = panel.preset.diamond_mut() else {
        return;
    };
    let StoneSource::Cut(cut) = &mut diamond.stone else {
        return import(ui, panel, stone);
    };
    let hidden: &[&str] = match cut.shape {
        CutShape::Emerald => &field_names![Cut: shape, star, lower_halves],
        _ => &field_names![Cut: shape],
    };
    let mut names = widgets::leaf_names(cut, false);
    names.retain(|name| !hidden.contains(&name.as_str()));
    let mut usual = cut.shape.usual();
    widgets::fields(ui, cut, &mut usual, &names);
}

fn write(path: PathBuf) -> Work {
    Work::new("Writing the stone", move |exporter, preset, progress| {
        exporter
            .write_stone(preset, &path, progress)
            .map(Outcome::Wrote)
    })
    .writing()
}

fn cut_picker(ui: &mut Ui, diamond: &mut Diamond) {
    static SAMPLES: LazyLock<Vec<Stone>> = LazyLock::new(|| {
        CutShape::ALL
            .iter()
            .filter_map(|shape| Stone::from_cut(&shape.usual()).ok())
            .collect()
    });
    let size = vec2(((ui.available_width() - 18.0) / 4.0).floor(), 64.0);
    for (shapes, samples) in CutShape::ALL.chunks(4).zip(SAMPLES.chunks(4)) {
        ui.horizontal(|ui| {
            for (shape, sample) in shapes.iter().zip(samples) {
                let is_current =
                    matches!(&diamond.stone, StoneSource::Cut(cut) if cut.shape == *shape);
                let visuals = ui.visuals().clone();
                let paint = |painter: &Painter, rect: Rect| {
                    diagram(
                        painter,
                        rect.with_max_y(rect.bottom() - 14.0).shrink(2.0),
                        sample,
                        TOP,
                        &visuals,
                    );
                    let font = egui::FontId::proportional(11.0);
                    painter.text(
                        rect.center_bottom() - vec2(0.0, 3.0),
                        egui::Align2::CENTER_BOTTOM,
                        shape.label(),
                        font,
                        visuals.text_color(),
                    );
                };
                if widgets::picture_button(ui, shape.label(), size, is_current, paint).clicked()
                    && !is_current
                {
                    diamond.stone = StoneSource::Cut(shape.usual());
                }
            }
        });
    }
}

/// The facets that face along the third axis, with the first pointing right and the second up.
fn diagram(
    painter: &Painter,
    rect: Rect,
    stone: &Stone,
    [right, up, toward]: [Vec3; 3],
    visuals: &egui::Visuals,
) {
    let reach = stone
        .positions
        .iter()
        .fold(vec2(1e-3, 1e-3), |reach, point| {
            reach.max(vec2(point.dot(right), point.dot(up)).abs())
        });
    let scale = ((rect.width() / 2.0 - 3.0) / reach.x)
        .min((rect.height() / 2.0 - 3.0) / if up == Vec3::Y { 1.0 } else { reach.y });
    let place = |point: Vec3| rect.center() + vec2(point.dot(right), -point.dot(up)) * scale;
    let mut mesh = egui::Mesh::default();
    let facing = stone
        .corners()
        .map(|corners| (corners, flat_normal(corners)))
        .filter(|(_, normal)| normal.dot(toward) > 0.0);
    for (corners, normal) in facing.take(MOST_TRIANGLES) {
        let shade = 0.3 + 0.35 * normal.dot((up - right).normalize());
        let color = visuals
            .extreme_bg_color
            .lerp_to_gamma(widgets::style::ACCENT, shade.clamp(0.0, 1.0));
        let first = mesh.vertices.len() as u32;
        mesh.add_triangle(first, first + 1, first + 2);
        for corner in corners {
            mesh.colored_vertex(place(corner), color);
        }
    }
    painter.add(mesh);
    let seen = stone.creases.iter().filter(|crease| {
        crease
            .normals
            .iter()
            .any(|normal| normal.dot(toward) > 1e-3)
    });
    if stone.creases.len() > MOST_LINES {
        return;
    }
    for crease in seen {
        painter.line_segment(crease.ends.map(place), (0.6, visuals.text_color()));
    }
}

fn describe(ui: &mut Ui, stone: &Stone, diamond: &mut Diamond) {
    let girdle = stone
        .convex
        .iter()
        .flat_map(|convex| &convex.planes)
        .filter(|plane| plane.y.abs() < 1e-3)
        .count();
    ui.label(match girdle {
        0 => format!("{} facets", stone.facet_count),
        _ => format!(
            "{} facets, and {girdle} on the girdle",
            stone.facet_count.saturating_sub(girdle)
        ),
    });
    if stone.is_open {
        widgets::warning(ui, "The mesh is open, so light leaks through its holes.");
    } else if !stone.is_convex {
        widgets::hint(
            ui,
            "Not convex: light can enter again, tracing is slower, and engines get only the cubemap shader.",
        );
    }
    let keeps_normals = diamond.import.keep_normals && diamond.mode == DiamondMode::Cubemap;
    if stone.normal_deviation_deg > 1.0 && !keeps_normals {
        widgets::hint(
            ui,
            format!(
                "The file's normals, up to {:.0}° off its faces, are ignored.",
                stone.normal_deviation_deg
            ),
        );
    }
    let ior = stone.optics.ior.unwrap_or(diamond.ior);
    let dispersion = stone.optics.dispersion.unwrap_or(diamond.traced.dispersion);
    if (ior, dispersion) != (diamond.ior, diamond.traced.dispersion) {
        let and_dispersion = stone.optics.dispersion.map_or(String::new(), |dispersion| {
            format!(" and dispersion {dispersion}")
        });
        if ui
            .button(format!("Use the design's index {ior}{and_dispersion}"))
            .clicked()
        {
            diamond.ior = ior;
            diamond.traced.dispersion = dispersion;
        }
    }
}

fn import(ui: &mut Ui, panel: &mut PanelContext, stone: &Stone) {
    let is_design = Part::Stone.file(panel.preset).is_some_and(|file| {
        matches!(
            crate::files::extension(&file.0).as_str(),
            "asc" | "gem" | "gcs"
        )
    });
    if is_design {
        return widgets::hint(ui, "A faceting design fixes its own proportions.");
    }
    panel.rows(ui, &params![Diamond: import.up_axis, import.keep_normals]);
    let Some(diamond) = panel
        .preset
        .diamond_mut()
        .filter(|diamond| stone.pieces.len() > 1 || diamond.import.piece > 0)
    else {
        return;
    };
    let named = stone
        .pieces
        .iter()
        .zip(1..)
        .take(MOST_LISTED_PIECES)
        .map(|(piece, number)| {
            format!(
                "{number}. {} ({} triangles)",
                piece.name, piece.triangle_count
            )
        });
    let options: Vec<_> = [format!("All {} pieces", stone.pieces.len())]
        .into_iter()
        .chain(named)
        .collect();
    widgets::labelled(
        ui,
        "Piece",
        "Which connected piece of the file is the stone.",
        |ui, width| {
            let shown = options
                .get(diamond.import.piece as usize)
                .cloned()
                .unwrap_or_default();
            if let Some(index) = widgets::combo(ui, "Piece", &shown, &options, width) {
                diamond.import.piece = index as u32;
            }
        },
    );
}

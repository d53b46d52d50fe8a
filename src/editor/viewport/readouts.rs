//! What is drawn over the picture to explain it: the probe, the ASET shares and the wireframe.

use anyhow::Result;
use egui::{Align2, Color32, Pos2, RichText, Ui, vec2};
use glam::{UVec2, Vec3, Vec4};

use super::{Graphics, picture::Subject, screen::Screen};
use crate::{
    editor::{feed::Version, widgets},
    picture::color::srgb_bytes,
    render::Shot,
    scene::Scene,
};

/// More lines than this hide the stone, and slow the window.
const MOST_LINES: usize = 20_000;

/// Each reading is kept until what it was taken from has changed.
#[derive(Default)]
pub struct Readouts {
    probed: Option<((Version, Shot, UVec2), Vec<Vec3>)>,
    aset: Option<((Version, Shot), Option<Vec4>)>,
}

impl Readouts {
    pub fn probe(
        &mut self,
        ui: &Ui,
        graphics: &mut Graphics,
        subject: &Subject,
        screen: &Screen,
        at: Pos2,
    ) -> Result<()> {
        let (share, size) = (
            (at - screen.rect.min) / screen.rect.size(),
            subject.shot.size,
        );
        let pixel = (glam::vec2(share.x, share.y) * size.as_vec2())
            .as_uvec2()
            .min(size - 1);
        let key = (subject.version, subject.shot, pixel);
        let values = match &mut self.probed {
            Some((old, values)) if *old == key => values,
            probed => {
                &probed
                    .insert((
                        key,
                        graphics
                            .renderer
                            .probe(subject.staged, &subject.shot, pixel)?,
                    ))
                    .1
            }
        };
        // In the corner away from the pointer.
        let (corner, inner) = (
            if share.x < 0.5 {
                Align2::RIGHT_TOP
            } else {
                Align2::LEFT_TOP
            },
            screen.rect.shrink(6.0),
        );
        let area = egui::Area::new(egui::Id::unique("probe"))
            .interactable(false)
            .pivot(corner);
        let rows = |ui: &mut Ui| {
            for (term, value) in subject.staged.shading.terms().iter().zip(values) {
                let ([r, g, b], (swatch, _)) = (
                    srgb_bytes(*value),
                    ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover()),
                );
                ui.painter()
                    .rect_filled(swatch, 2.0, Color32::from_rgb(r, g, b));
                ui.label(RichText::new(term.label).size(12.0));
                let text = value.to_array().map(|v| {
                    if v.abs() < 100.0 {
                        format!("{v:7.3}")
                    } else {
                        format!("{v:7.1e}")
                    }
                });
                ui.label(RichText::new(text.concat()).monospace().size(11.0));
                ui.end_row();
            }
        };
        area.fixed_pos(corner.pos_in_rect(&inner))
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style()).show(ui, |ui| {
                    ui.weak(format!("Pixel {}, {}: linear RGB", pixel.x, pixel.y));
                    egui::Grid::new("values")
                        .min_col_width(10.0)
                        .min_row_height(12.0)
                        .spacing([6.0, 1.0])
                        .show(ui, rows);
                });
            });
        Ok(())
    }

    pub fn aset(
        &mut self,
        ui: &mut Ui,
        graphics: &mut Graphics,
        subject: &Subject,
        screen: &Screen,
    ) -> Result<()> {
        let key = (subject.version, subject.shot);
        let shares = match &mut self.aset {
            Some((old, shares)) if *old == key => *shares,
            aset => {
                aset.insert((
                    key,
                    graphics
                        .renderer
                        .aset_shares(subject.staged, &subject.shot)?,
                ))
                .1
            }
        };
        if let Some([red, green, blue, leakage]) = shares.map(|shares| (shares * 100.0).to_array())
        {
            let text = format!(
                "Red {red:.0}%   Green {green:.0}%   Blue {blue:.0}%   Leakage {leakage:.0}%"
            );
            let rect = widgets::caption(
                ui.painter(),
                screen.rect.center_top() + vec2(0.0, 6.0),
                Align2::CENTER_TOP,
                &text,
            );
            widgets::named(
                ui.interact(rect, egui::Id::unique("aset shares"), egui::Sense::hover()),
                &text,
            );
        }
        Ok(())
    }
}

/// The edges that face the camera, and faintly those behind.
pub fn wireframe(ui: &Ui, screen: &Screen, scene: &Scene) {
    let (painter, turn) = (ui.painter_at(screen.rect), scene.world_from_stone());
    let creases = scene.stone.as_ref().map_or(&[][..], |stone| &stone.creases);
    if creases.len() > MOST_LINES {
        widgets::caption(
            &painter,
            screen.rect.center_top(),
            Align2::CENTER_TOP,
            "Too many edges for a wireframe",
        );
        return;
    }
    for crease in creases {
        let [Some(from), Some(to)] = crease.ends.map(|end| screen.project(turn * end)) else {
            continue;
        };
        if crease
            .normals
            .iter()
            .any(|normal| (turn * *normal).dot(screen.ray(from).1) < 0.0)
        {
            painter.line_segment([from, to], (2.2, Color32::from_black_alpha(120)));
            painter.line_segment([from, to], (1.0, Color32::from_rgb(255, 200, 70)));
        } else {
            painter.line_segment(
                [from, to],
                (1.0, Color32::from_rgb(255, 200, 70).gamma_multiply(0.22)),
            );
        }
    }
}

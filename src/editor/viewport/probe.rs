//! The list of every term's value under the pointer.

use anyhow::Result;
use egui::{Align2, Color32, Pos2, RichText, Ui, vec2};
use glam::{UVec2, Vec3};

use crate::{
    editor::{
        graphics::Graphics, live_scene::Version, material_editor::ShownPicture, readout::Readout,
    },
    picture::color::srgb_bytes,
    render::{Renderer, Shot},
};

/// A pixel, and the label and value of each term there.
type Reading = (UVec2, Vec<(&'static str, Vec3)>);

#[derive(Default)]
pub struct Probe(Readout<(Version, Shot, UVec2), Reading>);

impl Probe {
    pub fn show(
        &mut self,
        ui: &Ui,
        picture: &ShownPicture,
        graphics: &Graphics,
        at: Pos2,
    ) -> Result<()> {
        let ShownPicture {
            screen,
            ready,
            shot,
        } = picture;
        let share = (at - screen.rect.min) / screen.rect.size();
        let pixel = (glam::vec2(share.x, share.y) * shot.size.as_vec2())
            .as_uvec2()
            .min(shot.size - 1);
        let (staged, shot) = (ready.staged.clone(), *shot);
        let read = move |renderer: &mut Renderer| {
            let labels = staged.terms.iter().map(|term| term.label);
            Ok((
                pixel,
                labels.zip(renderer.probe(&staged, &shot, pixel)?).collect(),
            ))
        };
        let Some((pixel, values)) =
            self.0
                .follow(ui.ctx(), graphics, (ready.version, shot, pixel), read)?
        else {
            return Ok(());
        };
        let rows = |ui: &mut Ui| {
            for (label, value) in values {
                row(ui, label, *value);
            }
        };
        let table = |ui: &mut Ui| {
            ui.weak(format!("Pixel {}, {}: linear RGB", pixel.x, pixel.y));
            egui::Grid::new("values")
                .min_col_width(10.0)
                .min_row_height(12.0)
                .spacing([6.0, 1.0])
                .show(ui, rows);
        };
        // In the corner away from the pointer.
        let corner = if share.x < 0.5 {
            Align2::RIGHT_TOP
        } else {
            Align2::LEFT_TOP
        };
        egui::Area::new(egui::Id::unique("probe"))
            .interactable(false)
            .pivot(corner)
            .fixed_pos(corner.pos_in_rect(&screen.rect.shrink(6.0)))
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style()).show(ui, table)
            });
        Ok(())
    }
}

fn row(ui: &mut Ui, label: &str, value: Vec3) {
    let [r, g, b] = srgb_bytes(value);
    let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
    ui.painter()
        .rect_filled(swatch, 2.0, Color32::from_rgb(r, g, b));
    ui.label(RichText::new(label).size(12.0));
    let numbers = value.to_array().map(|number| {
        if number.abs() < 100.0 {
            format!("{number:7.3}")
        } else {
            format!("{number:7.1e}")
        }
    });
    ui.label(RichText::new(numbers.concat()).monospace().size(11.0));
    ui.end_row();
}

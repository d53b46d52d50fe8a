//! What is drawn over a stone to explain it: the ASET shares and the wireframe.

use anyhow::Result;
use egui::{Align2, Color32, Ui, vec2};
use glam::Vec4;

use crate::{
    editor::{
        graphics::Graphics,
        live_scene::Version,
        material_editor::ShownPicture,
        readout::Readout,
        widgets::{self, Screen},
    },
    geometry::Stone,
    material::diamond::{aset, terms::ASET, world_from_stone},
    render::Shot,
    scene::Scene,
};

/// More lines than this hide the stone, and slow the window.
const MOST_LINES: usize = 20_000;
const EDGE_COLOR: Color32 = Color32::from_rgb(255, 200, 70);
const HIDDEN_EDGE_OPACITY: f32 = 0.22;

#[derive(Default)]
pub struct AsetReadout(Readout<(Version, Shot), Option<Vec4>>);

impl AsetReadout {
    /// Only while the ASET term is on show.
    pub fn show(&mut self, ui: &Ui, picture: &ShownPicture, graphics: &Graphics) -> Result<()> {
        let (staged, shot) = (picture.ready.staged.clone(), picture.shot);
        if staged.terms[shot.term] != ASET {
            return Ok(());
        }
        let inputs = (picture.ready.version, shot);
        let shares = self.0.follow(ui.ctx(), graphics, inputs, move |renderer| {
            aset::shares(renderer, &staged, &shot)
        })?;
        if let Some(&Some(shares)) = shares {
            let [red, green, blue, leakage] = (shares * 100.0).to_array();
            let text = format!(
                "Red {red:.0}%   Green {green:.0}%   Blue {blue:.0}%   Leakage {leakage:.0}%"
            );
            let at = picture.screen.rect.center_top() + vec2(0.0, 6.0);
            widgets::named_caption(ui, at, Align2::CENTER_TOP, &text);
        }
        Ok(())
    }
}

/// The edges that face the camera, and faintly those behind.
pub fn wireframe(ui: &Ui, screen: &Screen, scene: &Scene) {
    let Some(stone) = scene.asset::<Stone>() else {
        return;
    };
    let painter = ui.painter_at(screen.rect);
    if stone.creases.len() > MOST_LINES {
        widgets::caption(
            &painter,
            screen.rect.center_top(),
            Align2::CENTER_TOP,
            "Too many edges for a wireframe",
        );
        return;
    }
    let world_from_stone = world_from_stone(scene);
    for crease in &stone.creases {
        let [Some(from), Some(to)] = crease
            .ends
            .map(|end| screen.project(world_from_stone * end))
        else {
            continue;
        };
        let (_, gaze) = screen.ray(from);
        let faces_camera = crease
            .normals
            .iter()
            .any(|normal| (world_from_stone * *normal).dot(gaze) < 0.0);
        if faces_camera {
            painter.line_segment([from, to], (2.2, Color32::from_black_alpha(120)));
            painter.line_segment([from, to], (1.0, EDGE_COLOR));
        } else {
            painter.line_segment(
                [from, to],
                (1.0, EDGE_COLOR.gamma_multiply(HIDDEN_EDGE_OPACITY)),
            );
        }
    }
}

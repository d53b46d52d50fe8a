//! The selected parts: choosing them in the picture, and marking them there.

use egui::{Color32, Key, Rect, Response, Ui, vec2};

use crate::{
    editor::{
        material_editor::ShownPicture,
        panel_context::PanelContext,
        settings::LookTab,
        widgets::{Screen, style},
    },
    geometry::jewellery::Jewellery,
    material::jewel::{self, dressing::Parts},
};

/// A part's frame is fitted to about this many of its vertices.
const POINTS_FRAMED: usize = 200;
/// More parts than this get a dot each, as their frames would hide the piece.
const MOST_FRAMED: usize = 8;

#[derive(Default)]
pub struct Selection {
    pub parts: Parts,
    /// Of the piece that they count in.
    part_count: usize,
}

impl Selection {
    pub fn follow(&mut self, piece: &Jewellery) {
        if self.part_count != piece.parts.len() {
            *self = Self {
                parts: Parts::new(),
                part_count: piece.parts.len(),
            };
        }
    }

    /// With Shift or Ctrl they are added, or taken away if they were all selected.
    pub fn choose(&mut self, ui: &Ui, parts: Parts) {
        if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
            self.parts = parts;
        } else if parts.is_subset(&self.parts) {
            self.parts = &self.parts - &parts;
        } else {
            self.parts.extend(parts);
        }
    }

    pub fn take_click(
        &mut self,
        ui: &Ui,
        picture: &Response,
        screen: Screen,
        panel: &mut PanelContext,
    ) {
        if picture.hovered() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.parts.clear();
        }
        let Some((at, scene)) = picture
            .interact_pointer_pos()
            .filter(|_| picture.clicked())
            .zip(panel.live.scene())
        else {
            return;
        };
        let (origin, direction) = screen.ray(at);
        let part = jewel::part_along(scene, origin, direction).map(|hit| hit.part);
        self.choose(ui, part.into_iter().collect());
        if part.is_some() {
            panel.settings.look_tab = LookTab::Material;
        }
    }

    pub fn mark(&self, ui: &Ui, picture: &ShownPicture) {
        let scene = &picture.ready.scene;
        let Some(piece) = scene.asset::<Jewellery>() else {
            return;
        };
        let turn = jewel::world_from_piece(scene);
        let painter = ui.painter_at(picture.screen.rect);
        let project = |point: &glam::Vec3| picture.screen.project(turn * *point);
        let is_hidden = scene
            .preset
            .jewel()
            .map_or_else(Vec::new, |jewel| piece.covered_by(&jewel.hidden));
        // A dot on a part that is out of sight would seem to mark the one before it.
        let is_in_sight = |at: &egui::Pos2| {
            let (origin, direction) = picture.screen.ray(*at);
            let hit = piece.cast(
                turn.inverse() * origin,
                turn.inverse() * direction,
                |part| !is_hidden[part],
            );
            hit.is_none_or(|hit| self.parts.contains(&hit.part))
        };
        for part in self.parts.iter().filter_map(|part| piece.parts.get(*part)) {
            if self.parts.len() > MOST_FRAMED {
                if let Some(at) = project(&part.center).filter(is_in_sight) {
                    painter.circle(at, 3.0, Color32::WHITE, (1.5, Color32::BLACK));
                }
                continue;
            }
            let vertices = &part.mesh.positions;
            let points: Vec<_> = vertices
                .iter()
                .step_by(vertices.len() / POINTS_FRAMED + 1)
                .filter_map(project)
                .collect();
            if !points.is_empty() {
                brackets(&painter, Rect::from_points(&points).expand(3.0));
            }
        }
    }
}

/// The corners of a frame, which show on light and dark alike.
fn brackets(painter: &egui::Painter, frame: Rect) {
    let arm = (0.3 * frame.size().min_elem()).min(14.0);
    for corner in [
        frame.left_top(),
        frame.right_top(),
        frame.left_bottom(),
        frame.right_bottom(),
    ] {
        let inward = frame.center() - corner;
        let line = vec![
            corner + vec2(arm.copysign(inward.x), 0.0),
            corner,
            corner + vec2(0.0, arm.copysign(inward.y)),
        ];
        painter.line(line.clone(), (4.0, Color32::from_black_alpha(120)));
        painter.line(line, (2.0, style::ACCENT));
    }
}

//! A second look, A, beside the present one, B. Both are seen through the present camera.

use std::time::Duration;

use anyhow::Result;
use egui::{Align2, Rect, Sense, Ui, vec2};

use super::{
    picture::{Picture, Subject},
    surface::{Graphics, Surface},
};
use crate::{
    editor::{live_scene::LiveScene, material_editor::MaterialEditor, widgets},
    preset::Preset,
    render::Shot,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    SideBySide,
    Wipe,
    Flip,
    Difference,
}

pub struct Compare {
    /// What A shows: the pinned look, or else the twin of the present one.
    preset: Option<Preset>,
    is_pinned: bool,
    /// Of A and B.
    labels: [&'static str; 2],
    pub live: LiveScene,
    pub style: Style,
    /// What `Flip` shows.
    pub shows_a: bool,
    /// The share of the width that A takes.
    wipe: f32,
    picture: Picture,
    difference: Option<Surface>,
}

impl Compare {
    /// With nothing pinned, A is the material's twin.
    pub fn new(pinned: Option<Preset>, live: LiveScene) -> Self {
        let style = if pinned.is_some() {
            Style::Wipe
        } else {
            Style::SideBySide
        };
        Self {
            is_pinned: pinned.is_some(),
            preset: pinned,
            labels: ["A: pinned", "B: now"],
            live,
            style,
            shows_a: false,
            wipe: 0.5,
            picture: Picture::default(),
            difference: None,
        }
    }

    pub fn is_pinned(&self) -> bool {
        self.is_pinned
    }

    /// Keeps the twin in step with B's preset. Returns whether there still is an A.
    pub fn follow(&mut self, b: &Preset, material: &dyn MaterialEditor) -> bool {
        if !self.is_pinned {
            let Some(twin) = material.twin(b) else {
                return false;
            };
            self.preset = Some(twin.preset);
            self.labels = twin.labels;
        }
        true
    }

    pub fn bar(&mut self, ui: &mut Ui) {
        use Style::*;
        let styles = [
            (SideBySide, "Side by side"),
            (Wipe, "Wipe"),
            (Flip, "Flip"),
            (Difference, "Difference"),
        ];
        let before = self.style;
        for (style, label) in styles {
            if ui
                .add(egui::Button::new(label).selected(self.style == style))
                .clicked()
            {
                self.style = style;
                self.shows_a ^= (before, style) == (Flip, Flip);
            }
        }
    }

    pub fn place_of_b(&self, whole: Rect) -> Rect {
        self.places(whole)[1]
    }

    /// Where A and B are drawn.
    fn places(&self, whole: Rect) -> [Rect; 2] {
        let half = Rect::from_min_size(
            whole.min,
            vec2((whole.width() / 2.0).floor(), whole.height()),
        );
        if self.style == Style::SideBySide {
            [half, half.translate(vec2(half.width(), 0.0))]
        } else {
            [whole; 2]
        }
    }

    /// Brings A up to date for B's subject. Returns whether there is more to do.
    pub fn advance(
        &mut self,
        graphics: &mut Graphics,
        b: &Subject,
        time_s: f32,
        time: Duration,
    ) -> Result<bool> {
        let Some(preset) = &self.preset else {
            return Ok(false);
        };
        self.live
            .follow(&mut graphics.renderer, preset, time_s, None, &[])?;
        let Some(ready) = &self.live.ready else {
            return Ok(self.live.is_uploading());
        };
        let staged = &ready.staged;
        let term = staged
            .technique
            .index_of(&b.staged.technique.terms[b.shot.term])
            .unwrap_or(0);
        let muted = if staged.technique == b.staged.technique {
            b.shot.muted
        } else {
            0
        };
        let shot = Shot {
            term,
            muted,
            samples: staged.technique.default_samples,
            ..b.shot
        };
        let a = Subject::new(ready, shot);
        self.picture.advance(graphics, &a, time)?;
        Ok(!self.picture.is_done(&a) || self.live.is_uploading())
    }

    pub fn paint(
        &mut self,
        ui: &Ui,
        graphics: &mut Graphics,
        whole: Rect,
        b: &Picture,
    ) -> Result<()> {
        let [left, right] = self.places(whole);
        let [a_label, b_label] = self.labels;
        let painter = ui.painter_at(whole);
        let label = |at, anchor, text: &str| widgets::caption(&painter, at, anchor, text);
        let inner = whole.shrink(6.0);
        match self.style {
            Style::Flip => {
                if self.shows_a { &self.picture } else { b }.paint(&painter, whole);
                label(
                    inner.left_top(),
                    Align2::LEFT_TOP,
                    if self.shows_a { a_label } else { b_label },
                );
            }
            Style::Difference => {
                let Some((a, b)) = self.picture.surface().zip(b.surface()) else {
                    return Ok(());
                };
                self.difference
                    .take_if(|surface| surface.canvas.size != b.canvas.size);
                let difference = self
                    .difference
                    .get_or_insert_with(|| Surface::new(graphics, b.canvas.size));
                graphics
                    .renderer
                    .subtract(&a.canvas, &b.canvas, &difference.canvas)?;
                difference.paint(&painter, whole);
                label(inner.left_top(), Align2::LEFT_TOP, "Difference × 4");
            }
            Style::SideBySide | Style::Wipe => {
                let x = if self.style == Style::Wipe {
                    self.drag_wipe(ui, whole)
                } else {
                    left.right()
                };
                b.paint(&painter, right);
                self.picture
                    .paint(&painter.with_clip_rect(whole.with_max_x(x)), left);
                painter.vline(x, whole.y_range(), (1.5, widgets::style::ACCENT));
                if self.style == Style::Wipe {
                    painter.circle(
                        egui::pos2(x, whole.center().y),
                        6.0,
                        widgets::style::ACCENT,
                        (1.0, egui::Color32::WHITE),
                    );
                }
                label(inner.left_top(), Align2::LEFT_TOP, a_label);
                label(inner.right_top(), Align2::RIGHT_TOP, b_label);
            }
        }
        Ok(())
    }

    fn drag_wipe(&mut self, ui: &Ui, whole: Rect) -> f32 {
        let x = whole.lerp_inside([self.wipe, 0.0]).x;
        let grip = ui.interact(
            whole.with_min_x(x - 8.0).with_max_x(x + 8.0),
            egui::Id::unique("wipe"),
            Sense::DRAG,
        );
        self.wipe = (self.wipe + grip.drag_delta().x / whole.width()).clamp(0.02, 0.98);
        widgets::named(grip, "Wipe line").on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
        x
    }
}

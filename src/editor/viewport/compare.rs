//! A second look, A, beside the present one, B. Both are seen through the present camera.

use std::time::Duration;

use anyhow::Result;
use egui::{Align2, Rect, Sense, Ui, vec2};

use super::{
    frame_timer::FrameTimer,
    picture::{Picture, Subject},
};
use crate::{
    editor::{
        graphics::{Graphics, Surface},
        live_scene::LiveScene,
        material_editor::{Caption, MaterialEditor},
        widgets::{self, style::ACCENT},
    },
    preset::Preset,
    render::Shot,
};

const CAPTION_MARGIN: f32 = 6.0;
const CAPTION_GAP: f32 = 2.0;
/// The wipe line stays this share of the width from either edge.
const WIPE_MARGIN: f32 = 0.02;
const WIPE_GRIP_REACH: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    SideBySide,
    Wipe,
    Flip,
    Difference,
}

pub struct Compare {
    /// What A shows: the snapshot, or else the twin of the present one.
    preset: Option<Preset>,
    is_snapshot: bool,
    a: Side,
    b: Side,
    pub live: LiveScene,
    pub style: Style,
    /// What `Flip` shows.
    pub shows_a: bool,
    /// The share of the width that A takes.
    wipe: f32,
    picture: Picture,
    difference: Option<Surface>,
}

/// What is said of A or of B.
struct Side {
    caption: Caption,
    timer: FrameTimer,
}

impl Side {
    fn titled(title: &'static str) -> Self {
        Self {
            caption: Caption {
                title,
                game_cost: None,
            },
            timer: FrameTimer::default(),
        }
    }

    fn wants_timing(&self) -> bool {
        self.caption.game_cost.is_some() && !self.timer.is_done()
    }

    /// The title with the measured time, and under it the cost in a game.
    fn paint(&self, ui: &Ui, within: Rect, corner: Align2) {
        let Caption { title, game_cost } = self.caption;
        let at = corner.pos_in_rect(&within.shrink(CAPTION_MARGIN));
        let heading = match self.timer.frame_time() {
            Some(time) => format!("{title}: {} a frame here", milliseconds(time)),
            None if game_cost.is_some() => format!("{title}: timing…"),
            None => title.into(),
        };
        let plate = widgets::named_caption(ui, at, corner, &heading);
        if let Some(game_cost) = game_cost {
            let below = at + vec2(0.0, plate.height() + CAPTION_GAP);
            widgets::named_caption(ui, below, corner, game_cost);
        }
    }
}

fn milliseconds(time: Duration) -> String {
    match time.as_secs_f32() * 1e3 {
        ms @ ..1.0 => format!("{ms:.2} ms"),
        ms @ ..10.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}

impl Compare {
    /// Without a snapshot, A is the material's twin.
    pub fn new(snapshot: Option<Preset>, live: LiveScene) -> Self {
        let style = if snapshot.is_some() {
            Style::Wipe
        } else {
            Style::SideBySide
        };
        Self {
            is_snapshot: snapshot.is_some(),
            preset: snapshot,
            a: Side::titled("Snapshot"),
            b: Side::titled("Current"),
            live,
            style,
            shows_a: false,
            wipe: 0.5,
            picture: Picture::default(),
            difference: None,
        }
    }

    pub fn is_snapshot(&self) -> bool {
        self.is_snapshot
    }

    /// Keeps the twin in step with B's preset. Returns whether there still is an A.
    pub fn follow(&mut self, b: &Preset, material: &dyn MaterialEditor) -> bool {
        if !self.is_snapshot {
            let Some(twin) = material.twin(b) else {
                return false;
            };
            self.preset = Some(twin.preset);
            [self.a.caption, self.b.caption] = twin.captions;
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
                self.shows_a ^= before == Flip && style == Flip;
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
        self.live.follow(graphics, preset, time_s, None, &[])?;
        let Some(ready) = &self.live.ready else {
            return Ok(self.live.is_uploading());
        };
        let staged = &ready.staged;
        let term = staged.term_index(&b.staged.terms[b.shot.term]).unwrap_or(0);
        let muted = if staged.technique == b.staged.technique {
            b.shot.muted
        } else {
            0
        };
        let shot = Shot {
            term,
            muted,
            samples: Shot::default_samples(&staged.preset),
            ..b.shot
        };
        let a = Subject::new(ready, shot);
        self.a.timer.follow(&a);
        self.b.timer.follow(b);
        // Timing waits for a whole sample, so that it never slows a drag.
        let is_at_rest =
            graphics.is_free() && !self.picture.is_stale(&a) && self.picture.samples() > 0;
        if is_at_rest && self.a.wants_timing() {
            self.a.timer.advance(&graphics.renderer, &a, time)?;
        } else if is_at_rest
            && self.b.wants_timing()
            && graphics.renderer.prepare(b.staged, &b.shot)
        {
            self.b.timer.advance(&graphics.renderer, b, time)?;
        } else {
            self.picture.advance(graphics, &a, time)?;
        }
        let is_timing = self.a.wants_timing() || self.b.wants_timing();
        Ok(is_timing || !self.picture.is_done(&a) || self.live.is_uploading())
    }

    pub fn paint(
        &mut self,
        ui: &Ui,
        graphics: &mut Graphics,
        whole: Rect,
        b: &Picture,
    ) -> Result<()> {
        let painter = ui.painter_at(whole);
        match self.style {
            Style::Flip if self.shows_a => {
                self.picture.paint(&painter, whole);
                self.a.paint(ui, whole, Align2::LEFT_TOP);
            }
            Style::Flip => {
                b.paint(&painter, whole);
                self.b.paint(ui, whole, Align2::LEFT_TOP);
            }
            Style::Difference => self.paint_difference(ui, graphics, whole, b)?,
            Style::SideBySide => {
                let [left, _] = self.places(whole);
                self.paint_both(ui, whole, left.right(), b);
            }
            Style::Wipe => {
                let x = self.drag_wipe(ui, whole);
                self.paint_both(ui, whole, x, b);
                let grip = egui::pos2(x, whole.center().y);
                painter.circle(grip, 6.0, ACCENT, (1.0, egui::Color32::WHITE));
            }
        }
        Ok(())
    }

    /// A to the left of a line at `x`, and B to its right.
    fn paint_both(&self, ui: &Ui, whole: Rect, x: f32, b: &Picture) {
        let [left, right] = self.places(whole);
        let painter = ui.painter_at(whole);
        b.paint(&painter, right);
        self.picture
            .paint(&ui.painter_at(whole.with_max_x(x)), left);
        painter.vline(x, whole.y_range(), (1.5, ACCENT));
        self.a.paint(ui, whole, Align2::LEFT_TOP);
        self.b.paint(ui, whole, Align2::RIGHT_TOP);
    }

    fn paint_difference(
        &mut self,
        ui: &Ui,
        graphics: &mut Graphics,
        whole: Rect,
        b: &Picture,
    ) -> Result<()> {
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
        difference.paint(&ui.painter_at(whole), whole);
        Side::titled("Difference × 4").paint(ui, whole, Align2::LEFT_TOP);
        Ok(())
    }

    fn drag_wipe(&mut self, ui: &Ui, whole: Rect) -> f32 {
        let x = whole.lerp_inside([self.wipe, 0.0]).x;
        let line = whole.with_min_x(x).with_max_x(x);
        let grip = ui.interact(
            line.expand2(vec2(WIPE_GRIP_REACH, 0.0)),
            egui::Id::unique("wipe"),
            Sense::DRAG,
        );
        let moved = self.wipe + grip.drag_delta().x / whole.width();
        self.wipe = moved.clamp(WIPE_MARGIN, 1.0 - WIPE_MARGIN);
        widgets::named(grip, "Wipe line").on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
        x
    }
}

//! Which term is shown and which are muted, and the pictures of all of them: the strip and the grid.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Align2, Rect, Ui, vec2};

use super::picture::{Picture, Subject};
use crate::{
    editor::{graphics::Graphics, widgets},
    render::{
        Shot,
        terms::{FINAL, Term},
    },
};

pub const STRIP_HEIGHT: f32 = 96.0;
pub const STRIP_TILE: egui::Vec2 = vec2(84.0, 80.0);
const TILE_SAMPLES: u32 = 8;
/// One picture works for a quarter of the time at once, but no less than this.
const SHORTEST_TURN: Duration = Duration::from_millis(4);

/// By name, so that the choices outlive a change of mode. None of it is saved.
#[derive(Default)]
pub struct TermChoice {
    pub shown: &'static str,
    pub muted: Vec<&'static str>,
    pub exposure_ev: f32,
}

fn index_of(terms: &[Term], name: &str) -> Option<usize> {
    terms.iter().position(|term| term.name == name)
}

impl TermChoice {
    pub fn index(&self, terms: &[Term]) -> usize {
        index_of(terms, self.shown).unwrap_or(0)
    }

    pub fn step(&mut self, terms: &[Term], by: isize) {
        self.shown =
            terms[(self.index(terms) as isize + by).rem_euclid(terms.len() as isize) as usize].name;
    }

    pub fn mute_bits(&self, terms: &[Term]) -> u32 {
        self.muted
            .iter()
            .filter_map(|name| index_of(terms, name))
            .fold(0, |bits, index| bits | 1 << index)
    }

    pub fn menu(&mut self, ui: &mut Ui, terms: &[Term], term: &Term) {
        let is_muted = self.muted.contains(&term.name);
        if ui
            .add_enabled(
                term.can_mute(),
                egui::Button::new("Mute").selected(is_muted),
            )
            .clicked()
        {
            self.muted.retain(|name| *name != term.name);
            self.muted.extend((!is_muted).then_some(term.name));
            self.shown = FINAL.name;
        }
        if ui
            .add_enabled(
                term.can_mute() && !term.is_factor(),
                egui::Button::new("Solo"),
            )
            .clicked()
        {
            let others = terms
                .iter()
                .filter(|other| other.can_mute() && !other.is_factor() && *other != term);
            self.muted = others.map(|other| other.name).collect();
            self.shown = FINAL.name;
        }
    }
}

/// A small picture of each term.
#[derive(Default)]
pub struct TermPictures {
    /// Those that the pictures show.
    terms: Vec<Term>,
    pictures: Vec<Picture>,
    /// Pictures take turns, so that all of them follow a drag.
    next: usize,
}

impl TermPictures {
    /// Submits about `time` of work. Returns whether there is more to do.
    pub fn advance(
        &mut self,
        graphics: &Graphics,
        subject: &Subject,
        time: Duration,
    ) -> Result<bool> {
        let count = subject.staged.terms.len();
        let start = Instant::now();
        if self.terms != subject.staged.terms {
            self.terms = subject.staged.terms.to_vec();
            self.pictures.clear();
        }
        self.pictures.resize_with(count, Picture::default);
        let of = |term| Subject {
            shot: Shot {
                term,
                samples: TILE_SAMPLES,
                ..subject.shot
            },
            ..*subject
        };
        if !graphics
            .renderer
            .prepare(subject.staged, &of(count - 1).shot)
        {
            return Ok(true);
        }
        let mut submitted = Duration::ZERO;
        loop {
            let mut turns = (0..count).map(|offset| (self.next + offset) % count);
            let stale = turns
                .clone()
                .find(|term| self.pictures[*term].is_stale(&of(*term)));
            let Some(term) = stale.or(turns.find(|term| !self.pictures[*term].is_done(&of(*term))))
            else {
                return Ok(false);
            };
            if start.elapsed() + submitted >= time {
                return Ok(true);
            }
            submitted +=
                self.pictures[term].advance(graphics, &of(term), (time / 4).max(SHORTEST_TURN))?;
            self.next = term + 1;
        }
    }

    /// Returns whether it was clicked.
    fn tile(
        &self,
        ui: &mut Ui,
        terms: &[Term],
        index: usize,
        size: egui::Vec2,
        choice: &mut TermChoice,
    ) -> bool {
        let term = &terms[index];
        let is_muted = choice.muted.contains(&term.name);
        let paint = |painter: &egui::Painter, rect: Rect| {
            if let Some(picture) = self.pictures.get(index) {
                picture.paint(painter, rect);
            }
            if is_muted {
                painter.rect_filled(rect, 0.0, egui::Color32::from_black_alpha(150));
                widgets::caption(painter, rect.center(), Align2::CENTER_CENTER, "muted");
            }
            widgets::caption(
                painter,
                rect.center_bottom(),
                Align2::CENTER_BOTTOM,
                term.label,
            );
        };
        let name = format!("{} term", term.label);
        let button =
            widgets::opaque_picture_button(ui, &name, size, choice.index(terms) == index, paint);
        button.context_menu(|ui| choice.menu(ui, terms, term));
        let is_clicked = button
            .on_hover_text(format!("{}\n--term {}", term.help, term.name))
            .clicked();
        if is_clicked {
            choice.shown = term.name;
        }
        is_clicked
    }

    pub fn strip(&self, ui: &mut Ui, terms: &[Term], choice: &mut TermChoice) {
        ui.style_mut().always_scroll_the_only_direction = true;
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        egui::ScrollArea::horizontal()
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    for index in 0..terms.len() {
                        self.tile(ui, terms, index, STRIP_TILE, choice);
                    }
                });
            });
    }

    /// The number of columns that gives the squarest tiles, and their size.
    pub fn grid_tile(room: egui::Vec2, terms: &[Term]) -> (usize, egui::Vec2) {
        let count = terms.len();
        let size = |columns: usize| {
            (room / vec2(columns as f32, count.div_ceil(columns) as f32)).floor() - vec2(2.0, 2.0)
        };
        let columns = (1..=count)
            .max_by_key(|columns| size(*columns).min_elem() as i32)
            .unwrap_or(1);
        (columns, size(columns).max(vec2(1.0, 1.0)))
    }

    /// Returns whether a term was clicked.
    pub fn grid(&self, ui: &mut Ui, terms: &[Term], choice: &mut TermChoice) -> bool {
        let (columns, size) = Self::grid_tile(ui.available_size(), terms);
        let count = terms.len();
        let mut is_clicked = false;
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        for first in (0..count).step_by(columns) {
            ui.horizontal(|ui| {
                for index in first..count.min(first + columns) {
                    is_clicked |= self.tile(ui, terms, index, size, choice);
                }
            });
        }
        is_clicked
    }
}

//! The middle of the window: the live picture, with its terms, handles and timeline.

mod compare;
mod face;
mod navigate;
mod picture;
mod readouts;
mod screen;
mod sculpt;
mod surface;
mod terms;
mod timeline;
mod toolbar;

use anyhow::Result;
use egui::{Align2, Color32, Panel, Rect, Sense, Ui, emath::GuiRounding, vec2};
use glam::UVec2;

pub use self::surface::Graphics;
use self::{
    compare::{Compare, Style},
    picture::{Picture, Subject},
    readouts::Readouts,
    screen::Screen,
    sculpt::Sculptor,
    terms::{TermChoice, Wall},
};
use super::{
    commands::Command,
    feed::Feed,
    panels::{Bench, SubjectTab},
    widgets,
};
use crate::{
    job::Wake,
    preset::Preset,
    render::{Shot, lens::Lens, terms::Shading},
    scene::{Figure, Store},
};

#[derive(Default)]
pub struct Viewport {
    pub compare: Option<Compare>,
    /// Where the picture lies, and its size in pixels.
    frame: Option<(Rect, UVec2)>,
    picture: Picture,
    wall: Wall,
    terms: TermChoice,
    readouts: Readouts,
    shows_grid: bool,
    shows_probe: bool,
    shows_clipping: bool,
    shows_wireframe: bool,
    shows_export_frame: bool,
    is_busy: bool,
}

impl Viewport {
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Grid => self.shows_grid,
            Command::Probe => self.shows_probe,
            Command::Clipping => self.shows_clipping,
            Command::Wireframe => self.shows_wireframe,
            Command::ExportFrame => self.shows_export_frame,
            Command::Pin => self
                .compare
                .as_ref()
                .is_some_and(|compare| compare.pinned.is_some()),
            Command::CompareModes => self
                .compare
                .as_ref()
                .is_some_and(|compare| compare.pinned.is_none()),
            _ => false,
        }
    }

    pub fn obey(
        &mut self,
        command: Command,
        preset: &mut Preset,
        feed: &Feed,
        store: &Store,
        wake: &Wake,
    ) {
        match command {
            Command::Grid => self.shows_grid ^= true,
            Command::Probe => self.shows_probe ^= true,
            Command::Clipping => self.shows_clipping ^= true,
            Command::Wireframe => self.shows_wireframe ^= true,
            Command::ExportFrame => self.shows_export_frame ^= true,
            Command::NextTerm => self.terms.step(Shading::of(preset), 1),
            Command::PreviousTerm => self.terms.step(Shading::of(preset), -1),
            Command::Pin | Command::CompareModes if self.is_on(command) => self.compare = None,
            Command::Pin | Command::CompareModes => {
                let pinned = (command == Command::Pin).then(|| preset.clone());
                (self.compare, self.shows_grid) =
                    (Some(Compare::new(pinned, Feed::new(store, wake))), false);
            }
            Command::Flip => self.compare.iter_mut().for_each(|compare| {
                (compare.style, compare.shows_a) = (Style::Flip, !compare.shows_a)
            }),
            Command::Frame => {
                if let Some((center, radius)) = feed.scene().map(|scene| scene.bounds()) {
                    let aspect = if self.shows_export_frame {
                        self.rect().aspect_ratio()
                    } else {
                        1.0
                    };
                    preset.camera.frame(center, radius * 1.08, aspect);
                }
            }
            _ => {}
        }
    }

    /// For another document. A pinned look stays, so that two presets can be compared.
    pub fn forget(&mut self) {
        self.terms = TermChoice::default();
        self.compare.take_if(|compare| compare.pinned.is_none());
    }

    pub fn rect(&self) -> Rect {
        self.frame.map_or(
            Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0)),
            |(rect, _)| rect,
        )
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.is_busy
            || self
                .compare
                .as_ref()
                .is_some_and(|compare| compare.feed.loader.is_busy())
    }

    pub fn status(&self) -> String {
        let (Some((_, size)), (done, wanted)) = (
            self.frame.filter(|_| !self.shows_grid),
            self.picture.samples(),
        ) else {
            return String::new();
        };
        let samples = if done < wanted {
            format!("{done} of {wanted}")
        } else {
            done.to_string()
        };
        format!("{} × {}, {samples} samples", size.x, size.y)
    }

    /// What the viewport shows of a preset.
    pub fn shot(&self, preset: &Preset) -> Shot {
        self.shot_at(
            preset,
            self.frame.map_or(UVec2::splat(512), |(_, size)| size),
        )
    }

    fn shot_at(&self, preset: &Preset, size: UVec2) -> Shot {
        let shading = Shading::of(preset);
        // A tall picture keeps what a square one shows from side to side, unless it stands for an export.
        let widening = if self.shows_export_frame {
            1.0
        } else {
            (size.y as f32 / size.x as f32).max(1.0)
        };
        Shot {
            lens: Lens::of(&preset.camera).widened(widening),
            term: self.terms.index(shading),
            muted: self.terms.mute_bits(shading),
            term_exposure_ev: self.terms.exposure_ev,
            marks_clipping: self.shows_clipping,
            ..Shot::of(preset, size)
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        bench: &mut Bench,
        graphics: &mut Graphics,
        export_size: UVec2,
    ) -> Result<()> {
        timeline::tick(ui, bench.preset, bench.selection);
        let bar = |panel: Panel| {
            panel
                .resizable(false)
                .frame(egui::Frame::side_top_panel(ui.style()).inner_margin(4))
        };
        let (top, strip, time) = (
            bar(Panel::top("toolbar")),
            bar(Panel::bottom("terms")),
            bar(Panel::bottom("timeline")),
        );
        top.show(ui, |ui| self.toolbar(ui, bench));
        let ready = bench.feed.ready.as_ref();
        let shading = ready.map_or(Shading::of(bench.preset), |(_, staged, _)| staged.shading);
        let shows_strip = bench.settings.shows_terms && !self.shows_grid;
        // Pictures are painted once they are up to date, but the strip's room must be taken first.
        let strip = shows_strip.then(|| {
            strip
                .exact_size(terms::STRIP_HEIGHT + 4.0)
                .show(ui, |ui| ui.take_available_space())
        });
        if bench.preset.duration_s() > 0.0 {
            time.show(ui, |ui| timeline::show(ui, bench.preset, bench.selection));
        }
        let room = ui.available_rect_before_wrap();
        if self.shows_export_frame || self.picture.surface().is_none() {
            ui.painter().rect_filled(room, 0.0, Color32::from_gray(12));
        }
        let Some((_, staged, version)) = ready else {
            widgets::caption(
                ui.painter(),
                room.center(),
                Align2::CENTER_CENTER,
                "Loading…",
            );
            return Ok(());
        };

        let tile = if self.shows_grid {
            Wall::grid_tile(room.size(), shading).1
        } else {
            Wall::strip_tile()
        };
        let tile = graphics.pixels_of(ui.ctx(), Rect::from_min_size(room.min, tile));
        let tiles = Subject {
            staged,
            version: *version,
            shot: self.shot_at(&staged.preset, tile),
        };
        let [moving, resting] = graphics.budgets();
        self.is_busy = false;
        if self.shows_grid {
            self.is_busy = self.wall.advance(graphics, &tiles, resting)?;
            self.shows_grid = !self.wall.grid(ui, shading, &mut self.terms);
        } else {
            let had_picture = self.picture.surface().is_some();
            self.main_picture(ui, bench, graphics, self.framed(ui, room, export_size))?;
            if let Some(strip) = strip {
                // The first picture does not wait for the terms' shader to compile.
                let time = if self.picture.samples().0 == 0 {
                    moving / 8
                } else {
                    resting / 2
                };
                self.is_busy |= !had_picture || self.wall.advance(graphics, &tiles, time)?;
                let place = egui::UiBuilder::new().max_rect(strip.response.rect.shrink(4.0));
                self.wall
                    .strip(&mut ui.new_child(place), shading, &mut self.terms);
            }
        }
        if self.is_busy {
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    fn framed(&self, ui: &Ui, room: Rect, export_size: UVec2) -> Rect {
        let size = vec2(export_size.x as f32, export_size.y as f32);
        let fitted = Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
        if self.shows_export_frame {
            fitted
        } else {
            room
        }
        .round_to_pixels(ui.pixels_per_point())
    }

    fn main_picture(
        &mut self,
        ui: &mut Ui,
        bench: &mut Bench,
        graphics: &mut Graphics,
        whole: Rect,
    ) -> Result<()> {
        let Some((scene, staged, version)) = &bench.feed.ready else {
            return Ok(());
        };
        let rect = self
            .compare
            .as_ref()
            .map_or(whole, |compare| compare.places(whole)[1]);
        self.frame = Some((rect, graphics.pixels_of(ui.ctx(), rect)));
        let mut shot = self.shot(&staged.preset);
        if bench.selection.shows_face_guides
            && bench.settings.subject_tab == SubjectTab::Face
            && shot.term == 0
        {
            shot.term = staged.shading.term_index("face-guides").unwrap_or(0);
        }
        let (subject, screen) = (
            Subject {
                staged,
                version: *version,
                shot,
            },
            Screen {
                rect,
                lens: shot.lens,
            },
        );
        let response = widgets::named(
            ui.interact(
                whole,
                egui::Id::unique("viewport"),
                Sense::CLICK | Sense::DRAG,
            ),
            "Viewport",
        );

        let time = graphics.budgets()[usize::from(!self.picture.is_stale(&subject))]
            / (1 + u32::from(self.compare.is_some()));
        self.picture.advance(graphics, &subject, time)?;
        self.is_busy |= !self.picture.is_done(&subject);
        match &mut self.compare {
            Some(compare) => {
                self.is_busy |= compare.advance(graphics, &subject, scene.time_s, time)?;
                compare.paint(ui, graphics, whole, &self.picture, bench.preset)?;
            }
            None => self.picture.paint(ui.painter(), rect),
        }
        if self.shows_wireframe {
            readouts::wireframe(ui, &screen, scene);
        }
        if staged.shading.terms()[shot.term].name == "aset" {
            self.readouts.aset(ui, graphics, &subject, &screen)?;
        }
        if let Some(at) = response
            .hover_pos()
            .filter(|at| self.shows_probe && rect.contains(*at) && !response.dragged())
        {
            self.readouts.probe(ui, graphics, &subject, &screen, at)?;
        }
        if !edit_character(ui, &response, screen, bench) {
            let takes_keys = ui
                .memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
            navigate::navigate(ui, &response, &screen, bench.preset, takes_keys);
        }
        Ok(())
    }
}

/// The handles of the open tab. Returns whether they took the drag on the picture.
fn edit_character(ui: &Ui, picture: &egui::Response, screen: Screen, bench: &mut Bench) -> bool {
    let figure = bench
        .preset
        .character()
        .map(|character| Figure::new(bench.preset, character, bench.selection.time_s));
    let Some((figure, character)) = figure.zip(bench.preset.character_mut()) else {
        return false;
    };
    if bench.settings.subject_tab == SubjectTab::Face {
        face::interact(ui, &screen, &figure, character);
        return false;
    }
    let poses =
        bench.settings.subject_tab == SubjectTab::Animate && character.active_clip().is_some();
    Sculptor {
        screen,
        figure,
        character,
        selection: bench.selection,
        poses,
    }
    .interact(ui, picture)
}

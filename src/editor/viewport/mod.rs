//! The middle of the window: the live picture, with its terms, handles and timeline.

mod compare;
mod frame_timer;
mod navigate;
mod options;
mod pick;
mod picture;
mod probe;
mod terms;
mod timeline;
mod toolbar;

use std::path::PathBuf;

use anyhow::Result;
use egui::{Align2, Color32, Panel, Rect, Sense, Ui, emath::GuiRounding, vec2};
use glam::UVec2;

use self::{
    options::ViewOptions,
    picture::{Picture, Subject},
    probe::Probe,
    terms::TermPictures,
};
use super::{
    commands::Command,
    graphics::{Graphics, SHORT_SLICE},
    live_scene::ReadyScene,
    material_editor::{MaterialEditor, ShownPicture},
    panel_context::PanelContext,
    widgets::{self, Screen},
};
use crate::{
    preset::{Preset, STANDARD_VIEWS},
    render::{Shot, terms::Term},
};

/// Framing leaves this much room round the subject.
const FRAMING_MARGIN: f32 = 1.08;
/// Of a shot that is asked for before anything has been drawn.
const UNDRAWN_SIZE: UVec2 = UVec2::splat(512);
const EMPTY_COLOR: Color32 = Color32::from_gray(12);
/// Over the picture of a document that is no longer open.
const VEIL_COLOR: Color32 = Color32::from_black_alpha(190);
const BAR_MARGIN: f32 = 4.0;

/// Where the picture lies, and its size in pixels.
#[derive(Clone, Copy)]
struct Frame {
    rect: Rect,
    size: UVec2,
}

#[derive(Default)]
pub struct Viewport {
    options: ViewOptions,
    frame: Option<Frame>,
    picture: Picture,
    term_pictures: TermPictures,
    probe: Probe,
    is_busy: bool,
    /// Whether the next scene is on its way, so that refining this one would only delay it.
    is_outdated: bool,
    /// Whether the user waits for other work, so that a sharp picture takes no more samples.
    pub gives_way: bool,
}

impl Viewport {
    pub fn is_on(&self, command: Command) -> bool {
        self.options.is_on(command)
    }

    pub fn is_comparing(&self) -> bool {
        self.options.compare.is_some()
    }

    pub fn obey(&mut self, command: Command, panel: &mut PanelContext) {
        let aspect = if self.options.has_export_shape() {
            self.rect().aspect_ratio()
        } else {
            1.0
        };
        let view = Command::VIEWS.iter().position(|view| *view == command);
        match (command, view, panel.live.scene()) {
            (_, Some(index), _) => panel.go_to_view(STANDARD_VIEWS[index]),
            (Command::Frame, _, Some(scene)) => {
                let (center, radius) = scene.bounds();
                panel
                    .preset
                    .camera
                    .frame(center, radius * FRAMING_MARGIN, aspect);
            }
            (Command::Fit, _, Some(scene)) => {
                let margin = panel.preset.pictures.margin;
                panel
                    .preset
                    .camera
                    .fit(&scene.preset.material.outline(scene), aspect, margin);
            }
            _ => self.options.obey(command, panel),
        }
    }

    /// For as long as something else is shown in its place.
    pub fn rest(&mut self) {
        self.is_busy = false;
        self.frame = None;
    }

    pub fn show_term(&mut self, name: &'static str) {
        self.options.terms.shown = name;
        self.options.shows_grid = false;
    }

    pub fn preview_export(&mut self, previews: bool) {
        self.options.previews_export = previews;
    }

    /// For another document. A snapshot stays, so that two presets can be compared.
    pub fn forget(&mut self) {
        self.options.terms = Default::default();
        self.options
            .compare
            .take_if(|compare| !compare.is_snapshot());
    }

    /// The files that only the compared twin reads.
    pub fn watched_paths(&self) -> Vec<PathBuf> {
        let twin = self
            .options
            .compare
            .iter()
            .filter(|compare| !compare.is_snapshot());
        twin.flat_map(|compare| compare.live.loader.paths())
            .map(PathBuf::from)
            .collect()
    }

    /// The twin follows files that have changed. A snapshot is kept as it was.
    pub fn refresh(&mut self) {
        if let Some(compare) = &mut self.options.compare
            && !compare.is_snapshot()
        {
            compare.live.loader.refresh();
        }
    }

    pub fn rect(&self) -> Rect {
        let undrawn = Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0));
        self.frame.map_or(undrawn, |frame| frame.rect)
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        let compare = self.options.compare.as_ref();
        self.is_busy || compare.is_some_and(|compare| compare.live.loader.is_busy())
    }

    pub fn status(&self) -> String {
        let Some(Frame { size, .. }) = self.frame.filter(|_| !self.options.shows_grid) else {
            return String::new();
        };
        if self.picture.is_lighting_ground() {
            return format!("{} × {}, lighting the ground", size.x, size.y);
        }
        let samples = self.picture.samples();
        let so_far = if self.picture.is_at_rest() {
            ""
        } else {
            " so far"
        };
        format!("{} × {}, {samples} samples{so_far}", size.x, size.y)
    }

    /// What the viewport shows of a preset.
    pub fn shot(&self, preset: &Preset) -> Shot {
        self.options
            .shot(preset, self.frame.map_or(UNDRAWN_SIZE, |frame| frame.size))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        material: &mut dyn MaterialEditor,
        graphics: &mut Graphics,
        export_size: UVec2,
    ) -> Result<()> {
        timeline::tick(ui, panel, material);
        let strip = self.bars(ui, panel, material);
        let room = ui.available_rect_before_wrap();
        if self.options.has_export_shape() || self.picture.surface().is_none() {
            ui.painter().rect_filled(room, 0.0, EMPTY_COLOR);
        }
        let Some(ready) = &panel.live.ready else {
            widgets::named_caption(ui, room.center(), Align2::CENTER_CENTER, "Loading…");
            return Ok(());
        };

        self.is_busy = false;
        self.is_outdated = panel.live.is_uploading();
        if self.options.shows_grid {
            self.term_grid(ui, ready, graphics, room)?;
        } else {
            let whole = self.framed(ui, room, export_size);
            // First, so that the wipe line and the handles lie on top of it.
            let response = ui.interact(
                whole,
                egui::Id::unique("viewport"),
                Sense::CLICK | Sense::DRAG,
            );
            let response = widgets::named(response, "Viewport");
            let guide_term = material.guide_term(panel);
            let shown = self.main_picture(ui, ready, guide_term, material, graphics, whole)?;
            self.interact(ui, &response, &shown, panel, material, graphics)?;
            if let Some(strip) = strip {
                self.term_strip(ui, ready, graphics, strip)?;
            }
        }
        if panel.live.shows_old_document() {
            for rect in strip.into_iter().chain([room]) {
                ui.painter().rect_filled(rect, 0.0, VEIL_COLOR);
            }
            widgets::named_caption(
                ui,
                room.center(),
                Align2::CENTER_CENTER,
                "Loading the preset…",
            );
        }
        if self.is_busy {
            graphics.repaint_when_free(ui.ctx());
        }
        Ok(())
    }

    /// Shows the toolbar and the timeline. Returns the room of the term strip, which is painted once it is up to date.
    fn bars(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        material: &mut dyn MaterialEditor,
    ) -> Option<Rect> {
        let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(BAR_MARGIN);
        let bar = |bar: Panel| bar.resizable(false).frame(frame);
        bar(Panel::top("toolbar")).show(ui, |ui| {
            toolbar::show(ui, &mut self.options, panel, material)
        });
        // A sky has no shading to take apart.
        let has_parts = panel
            .preset
            .material
            .technique()
            .terms
            .iter()
            .any(Term::can_mute);
        let shows_strip = has_parts && panel.settings.shows_terms && !self.options.shows_grid;
        let strip = shows_strip.then(|| {
            let strip = bar(Panel::bottom("terms")).exact_size(terms::STRIP_HEIGHT + BAR_MARGIN);
            strip.show(ui, |ui| ui.take_available_space()).response.rect
        });
        if panel.preset.duration_s() > 0.0 {
            bar(Panel::bottom("timeline")).show(ui, |ui| timeline::show(ui, panel, material));
        }
        strip
    }

    /// What each term's picture shows, on a tile of that size in points.
    fn tile_subject<'a>(
        &self,
        ui: &Ui,
        ready: &'a ReadyScene,
        graphics: &Graphics,
        tile: egui::Vec2,
    ) -> Subject<'a> {
        let size = graphics.pixels_of(ui.ctx(), tile);
        Subject::new(ready, self.options.shot(&ready.staged.preset, size))
    }

    fn term_grid(
        &mut self,
        ui: &mut Ui,
        ready: &ReadyScene,
        graphics: &mut Graphics,
        room: Rect,
    ) -> Result<()> {
        let terms = &ready.staged.terms;
        let (_, tile) = TermPictures::grid_tile(room.size(), terms);
        let subject = self.tile_subject(ui, ready, graphics, tile);
        let time = graphics.refining_time();
        self.is_busy |= self.term_pictures.advance(graphics, &subject, time)?;
        let is_chosen = self.term_pictures.grid(ui, terms, &mut self.options.terms);
        self.options.shows_grid = !is_chosen;
        Ok(())
    }

    fn term_strip(
        &mut self,
        ui: &mut Ui,
        ready: &ReadyScene,
        graphics: &mut Graphics,
        strip: Rect,
    ) -> Result<()> {
        let subject = self.tile_subject(ui, ready, graphics, terms::STRIP_TILE);
        let samples_done = self.picture.samples();
        // A share of the frame, and a small one while the main picture is moving.
        let time = if samples_done == 0 {
            SHORT_SLICE / 8
        } else {
            graphics.refining_time() / 2
        };
        // The first picture does not share the processor with the compiler of the terms' shader.
        self.is_busy |= self.picture.surface().is_none()
            || self.term_pictures.advance(graphics, &subject, time)?;
        let mut child = ui.new_child(egui::UiBuilder::new().max_rect(strip.shrink(BAR_MARGIN)));
        self.term_pictures
            .strip(&mut child, &ready.staged.terms, &mut self.options.terms);
        Ok(())
    }

    fn framed(&self, ui: &Ui, room: Rect, export_size: UVec2) -> Rect {
        let rect = if self.options.has_export_shape() {
            let size = vec2(export_size.x as f32, export_size.y as f32);
            Rect::from_center_size(room.center(), size * (room.size() / size).min_elem())
        } else {
            room
        };
        rect.round_to_pixels(ui.pixels_per_point())
    }

    /// Draws the picture, with the one that it is compared with.
    fn main_picture<'a>(
        &mut self,
        ui: &Ui,
        ready: &'a ReadyScene,
        guide_term: Option<Term>,
        material: &dyn MaterialEditor,
        graphics: &mut Graphics,
        whole: Rect,
    ) -> Result<ShownPicture<'a>> {
        let staged = &ready.staged;
        self.options
            .compare
            .take_if(|compare| !compare.follow(&staged.preset, material));
        let rect = match &self.options.compare {
            Some(compare) => compare.place_of_b(whole),
            None => whole,
        };
        self.frame = Some(Frame {
            rect,
            size: graphics.pixels_of(ui.ctx(), rect.size()),
        });
        let mut shot = self.shot(&staged.preset);
        if let Some(term) = guide_term
            && shot.term == 0
        {
            shot.term = staged.term_index(&term).unwrap_or(0);
        }

        let subject = Subject::new(ready, shot);
        let mut time = if self.picture.is_stale(&subject) {
            SHORT_SLICE
        } else {
            graphics.refining_time()
        };
        if self.is_comparing() {
            time /= 2;
        }
        let is_sharp = self.picture.samples() > 0;
        let rests = self.is_outdated || (self.gives_way && is_sharp);
        if self.picture.is_stale(&subject) || !rests {
            self.picture.advance(graphics, &subject, time)?;
            self.is_busy |= !self.picture.is_done(&subject);
        }
        match &mut self.options.compare {
            Some(compare) => {
                self.is_busy |= compare.advance(graphics, &subject, ready.scene.time_s, time)?;
                compare.paint(ui, graphics, whole, &self.picture)?;
            }
            None => self.picture.paint(ui.painter(), rect),
        }
        let screen = Screen {
            rect,
            lens: shot.lens,
        };
        Ok(ShownPicture {
            screen,
            ready,
            shot,
        })
    }

    /// Overlays, the probe, the material's handles and the camera.
    fn interact(
        &mut self,
        ui: &Ui,
        response: &egui::Response,
        shown: &ShownPicture,
        panel: &mut PanelContext,
        material: &mut dyn MaterialEditor,
        graphics: &mut Graphics,
    ) -> Result<()> {
        material.overlays(ui, shown, graphics)?;
        if self.options.shows_probe
            && !response.dragged()
            && let Some(at) = response.hover_pos()
            && shown.screen.rect.contains(at)
        {
            self.probe.show(ui, shown, graphics, at)?;
        }
        if pick::follow(ui, response, shown, panel)
            || !material.handles(ui, response, shown.screen, panel)
        {
            navigate::navigate(ui, response, &shown.screen, panel.preset);
        }
        Ok(())
    }
}

//! Small pictures of all that a set will make, drawn in the background.

use std::sync::mpsc;

use egui::{
    Color32, ColorImage, FontId, Sense, TextureHandle, Ui,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use crate::{
    editor::{panel_context::PanelContext, widgets},
    export::{
        Exporter,
        set::{Preview, SetRequest},
    },
    job::Job,
};

const TILE_HEIGHT: f32 = 96.0;
const CAPTION_HEIGHT: f32 = 30.0;
/// Transparent pictures lie on this.
const PLATE: Color32 = Color32::from_gray(52);

/// The pictures of one input.
struct Shelf {
    name: String,
    captions: Vec<String>,
    pictures: Vec<TextureHandle>,
    fault: Option<String>,
}

#[derive(Default)]
pub struct ContactSheet {
    shown: Option<SetRequest>,
    shelves: Vec<Shelf>,
    painter: Option<(Job<()>, mpsc::Receiver<Preview>)>,
}

impl ContactSheet {
    pub fn is_busy(&self) -> bool {
        self.painter.is_some()
    }

    /// Of the inputs that have been read so far.
    pub fn picture_count(&self) -> usize {
        let good = self.shelves.iter().filter(|shelf| shelf.fault.is_none());
        good.map(|shelf| shelf.captions.len()).sum()
    }

    pub fn follow(&mut self, ui: &Ui, panel: &PanelContext, request: SetRequest) {
        if self.shown.as_ref() != Some(&request) && !ui.input(|input| input.pointer.any_down()) {
            self.start(ui, panel, request);
        }
        let Some((job, arrivals)) = &self.painter else {
            return;
        };
        let has_ended = job.poll().is_some();
        for arrival in arrivals.try_iter() {
            let shelf = |name, captions| Shelf {
                name,
                captions,
                pictures: Vec::new(),
                fault: None,
            };
            match arrival {
                Preview::Input(name, captions) => self.shelves.push(shelf(name, captions)),
                Preview::Picture(image) => {
                    let image = ColorImage::from_rgba_unmultiplied(
                        [image.width() as usize, image.height() as usize],
                        &image,
                    );
                    let texture =
                        ui.ctx()
                            .load_texture("contact", image, egui::TextureOptions::LINEAR);
                    self.shelves
                        .last_mut()
                        .into_iter()
                        .for_each(|shelf| shelf.pictures.push(texture.clone()));
                }
                Preview::Failure(name, fault) => {
                    self.shelves.pop_if(|shelf| shelf.name == name);
                    self.shelves.push(Shelf {
                        fault: Some(fault),
                        ..shelf(name, Vec::new())
                    });
                }
            }
        }
        self.painter.take_if(|_| has_ended);
    }

    fn start(&mut self, ui: &Ui, panel: &PanelContext, request: SetRequest) {
        let height = (TILE_HEIGHT * ui.pixels_per_point()) as u32;
        let (sender, arrivals) = mpsc::channel();
        let mut exporter = Exporter::new(panel.store.clone(), panel.device.clone());
        let wake = panel.wake.clone();
        self.shown = Some(request.clone());
        self.shelves.clear();
        let job = Job::spawn(panel.wake, move |progress| {
            let show = |preview| {
                // Nobody listens once the sheet has been closed, and the job is then cancelled too.
                let _ = sender.send(preview);
                wake();
            };
            exporter.preview_set(&request, height, &show, progress)
        });
        self.painter = Some((job, arrivals));
    }

    pub fn show(&self, ui: &mut Ui) {
        let frame = egui::Frame::central_panel(ui.style()).fill(ui.visuals().extreme_bg_color);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.heading("Contact sheet");
                widgets::hint(
                    ui,
                    if self.is_busy() {
                        "Drawing…"
                    } else {
                        "Rough previews. The pictures themselves get all their samples."
                    },
                );
            });
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| {
                    // Inputs with one picture each, as icons have, share a shelf.
                    if self.shelves.iter().all(|shelf| shelf.captions.len() <= 1) {
                        ui.horizontal_wrapped(|ui| {
                            for shelf in self.shelves.iter().filter(|shelf| shelf.fault.is_none()) {
                                tile(ui, shelf.pictures.first(), &shelf.name);
                            }
                        });
                    } else {
                        self.shelves
                            .iter()
                            .filter(|shelf| shelf.fault.is_none())
                            .for_each(|shelf| shelf.show(ui));
                    }
                    for fault in self.shelves.iter().filter_map(|shelf| shelf.fault.as_ref()) {
                        widgets::warning(ui, format!("Left out: {fault}"));
                    }
                });
        });
    }
}

impl Shelf {
    fn show(&self, ui: &mut Ui) {
        ui.strong(&self.name);
        // A caption's first line names its variant. Rows end between variants, so that the views line up.
        let is_one_variant = |a: &String, b: &String| a.lines().next() == b.lines().next();
        let views = self
            .captions
            .chunk_by(is_one_variant)
            .next()
            .map_or(1, <[_]>::len);
        let aspect = self
            .pictures
            .first()
            .map_or(1.0, TextureHandle::aspect_ratio);
        let step = TILE_HEIGHT * aspect + ui.spacing().item_spacing.x;
        let room = (ui.available_width() / step) as usize;
        let in_a_row = (room / views).max(1) * views;
        for (row, captions) in self.captions.chunks(in_a_row).enumerate() {
            ui.horizontal_wrapped(|ui| {
                for (column, caption) in captions.iter().enumerate() {
                    tile(ui, self.pictures.get(row * in_a_row + column), caption);
                }
            });
        }
    }
}

fn tile(ui: &mut Ui, picture: Option<&TextureHandle>, caption: &str) {
    let width = TILE_HEIGHT * picture.map_or(1.0, TextureHandle::aspect_ratio);
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, TILE_HEIGHT + CAPTION_HEIGHT), Sense::hover());
    widgets::named(response, caption).on_hover_text(caption);
    let painter = ui.painter_at(rect);
    let frame = rect.with_max_y(rect.top() + TILE_HEIGHT);
    painter.rect_filled(frame, 0.0, PLATE);
    if let Some(picture) = picture {
        widgets::paint_texture(&painter, picture.id(), frame);
    }
    let color = ui.visuals().text_color();
    let mut corner = frame.left_bottom() + vec2(0.0, 2.0);
    for line in caption.lines() {
        let mut job = LayoutJob::simple_singleline(line.into(), FontId::proportional(11.0), color);
        job.wrap = TextWrapping::truncate_at_width(width);
        let galley = painter.layout_job(job);
        let height = galley.size().y;
        painter.galley(corner, galley, color);
        corner.y += height;
    }
}

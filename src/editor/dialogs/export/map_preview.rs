//! The Cubemap tab's preview, which is the export itself, made small.

use std::sync::{Arc, Mutex};

use egui::{ColorImage, TextureHandle, Ui};

use crate::{
    editor::{panel_context::PanelContext, widgets},
    error_text::explain,
    export::{Exporter, maps::MapRequest},
    job::{Job, Progress, lock},
    preset::Preset,
};

const HEIGHT: f32 = 192.0;
const FACE_SIZE: u32 = 96;
const SAMPLES: u32 = 2;

#[derive(Default)]
pub struct Preview {
    /// With the revision of the loaded files.
    inputs: Option<(Preset, MapRequest, u64)>,
    running: Option<Job<ColorImage>>,
    texture: Option<TextureHandle>,
    pub fault: Option<String>,
    /// Kept, so that its shaders are compiled once.
    exporter: Option<Arc<Mutex<Exporter>>>,
}

impl Preview {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &PanelContext, request: &MapRequest) {
        if let Some(result) = self.running.as_ref().and_then(Job::poll) {
            let upload = |image| {
                ui.ctx()
                    .load_texture("sheet", image, egui::TextureOptions::LINEAR)
            };
            self.fault = result.as_ref().err().map(explain);
            self.texture = result.ok().map(upload);
            self.running = None;
        }
        if self.running.is_none() {
            self.renew(panel, request);
        }
        self.paint(ui);
    }

    /// Starts a new preview if anything that it shows has changed.
    fn renew(&mut self, panel: &PanelContext, request: &MapRequest) {
        let mut small = request.clone();
        small.output.size = Some(small.output.size.unwrap_or(FACE_SIZE).min(FACE_SIZE));
        small.samples = Some(SAMPLES);
        let inputs = (panel.preset.clone(), small, panel.live.loader.revision());
        if self.inputs.as_ref() == Some(&inputs) {
            return;
        }
        let new_exporter = || {
            let exporter = Exporter::new(panel.store.clone(), panel.device.clone());
            Arc::new(Mutex::new(exporter))
        };
        let exporter = self.exporter.get_or_insert_with(new_exporter).clone();
        let (preset, request, _) = self.inputs.insert(inputs).clone();
        let work = move |progress: &Progress| {
            let (map, plan) = lock(&exporter).make_map(&preset, &request, progress)?;
            let sheet = plan.sheet(&map, progress)?;
            let size = [sheet.width, sheet.height];
            Ok(ColorImage::from_rgba_unmultiplied(size, &sheet.to_srgb8()))
        };
        self.running = Some(Job::spawn(panel.wake, work));
    }

    fn paint(&self, ui: &mut Ui) {
        ui.add_space(4.0);
        let wanted = egui::vec2(ui.available_width(), HEIGHT);
        let (room, response) = ui.allocate_exact_size(wanted, egui::Sense::hover());
        let painter = ui.painter();
        painter.rect_filled(room, 3.0, ui.visuals().faint_bg_color);
        if let Some(texture) = &self.texture {
            let resolution = texture.resolution_vec2();
            let size = resolution * (room.size() / resolution).min_elem();
            let place = egui::Rect::from_center_size(room.center(), size);
            widgets::paint_texture(painter, texture.id(), place);
            widgets::named(response, "Preview of the sheet");
        } else if self.running.is_some() {
            widgets::named_caption(
                ui,
                room.center(),
                egui::Align2::CENTER_CENTER,
                "Drawing a preview…",
            );
        }
    }
}

//! A rough sprite sheet in the export panel, drawn in the background.

use anyhow::Result;
use egui::{Color32, ColorImage, Rect, Sense, TextureHandle, Ui, pos2, vec2};
use glam::UVec2;

use crate::{
    editor::{panel_context::PanelContext, widgets},
    error_text::explain,
    export::{
        Exporter,
        animation::{AnimationRequest, Sheet},
    },
    job::Job,
    preset::Preset,
};

/// The longer side of a frame, and of the whole sheet, in pixels.
const MOST_FRAME_SIDE: f32 = 96.0;
const MOST_SHEET_SIDE: f32 = 2048.0;
/// In points, as is the next.
const MOST_HEIGHT: f32 = 200.0;
const CLOSE_UP_HEIGHT: f32 = 144.0;
const PLATE: Color32 = Color32::from_gray(96);

#[derive(Default)]
pub struct SheetPreview {
    asked: Option<(Preset, AnimationRequest)>,
    job: Option<Job<Sheet>>,
    drawn: Option<Result<(Sheet, TextureHandle)>>,
}

impl SheetPreview {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// `sheet_size` is that of the real sheet.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &PanelContext,
        request: &AnimationRequest,
        sheet_size: UVec2,
    ) {
        let size = request.picture.size.as_vec2();
        let scale = (MOST_FRAME_SIDE / size.max_element())
            .min(MOST_SHEET_SIDE / sheet_size.max_element() as f32);
        let mut rough = request.clone();
        rough.picture.size = (size * scale.min(1.0)).as_uvec2().max(UVec2::ONE);
        rough.picture.samples = Some(2);
        rough.picture.path = "preview.png".into();
        rough.sheet.padding = 0;
        let frame = rough.picture.size;
        let is_asked = self
            .asked
            .as_ref()
            .is_some_and(|(preset, asked)| preset == panel.preset && *asked == rough);
        // A drag would start the work again in every frame.
        if !is_asked && !ui.input(|input| input.pointer.any_down()) {
            self.start(panel, rough);
        }
        if let Some(result) = self.job.as_ref().and_then(Job::poll) {
            self.job = None;
            self.drawn = Some(result.map(|sheet| {
                let size = sheet.plan.size.as_usizevec2().to_array();
                let image = ColorImage::from_rgba_unmultiplied(size, &sheet.picture);
                (
                    sheet,
                    ui.ctx()
                        .load_texture("sheet", image, egui::TextureOptions::LINEAR),
                )
            }));
        }
        match &self.drawn {
            None => widgets::hint(ui, "Drawing a preview…"),
            Some(Err(fault)) => widgets::warning(ui, explain(fault)),
            Some(Ok((sheet, texture))) => {
                paint(ui, sheet, texture, vec2(frame.x as f32, frame.y as f32))
            }
        }
    }

    fn start(&mut self, panel: &PanelContext, request: AnimationRequest) {
        let preset = panel.preset.clone();
        self.asked = Some((preset.clone(), request.clone()));
        self.drawn = None;
        let mut exporter = Exporter::new(panel.store.clone(), panel.device.clone());
        self.job = Some(Job::spawn(panel.wake, move |progress| {
            exporter.sheet(&preset, &request, progress)
        }));
    }
}

/// The frame under the pointer is shown larger, with its pivot.
fn paint(ui: &mut Ui, sheet: &Sheet, texture: &TextureHandle, frame: egui::Vec2) {
    let size = texture.resolution_vec2();
    let scale = (ui.available_width() / size.x).min(MOST_HEIGHT / size.y);
    let (rect, response) = ui.allocate_exact_size(size * scale, Sense::hover());
    ui.painter().rect_filled(rect, 0.0, PLATE);
    widgets::paint_texture(ui.painter(), texture.id(), rect);
    let pointed = response.hover_pos().and_then(|pointer| {
        let mut cells = sheet
            .plan
            .corners
            .iter()
            .map(|corner| Rect::from_min_size(pos2(corner.x as f32, corner.y as f32), frame));
        cells.find(|cell| cell.contains(((pointer - rect.min) / scale).to_pos2()))
    });
    let response = widgets::named(response, "Sheet preview");
    let Some(cell) = pointed else {
        return;
    };
    response.on_hover_ui_at_pointer(|ui| {
        let zoom = CLOSE_UP_HEIGHT / frame.max_elem();
        let uv = Rect::from_min_size((cell.min.to_vec2() / size).to_pos2(), frame / size);
        let shown = ui
            .add(
                egui::Image::new((texture.id(), frame * zoom))
                    .uv(uv)
                    .bg_fill(PLATE),
            )
            .rect;
        let pivot = shown.min + vec2(sheet.pivot.x, sheet.pivot.y) * zoom;
        for arm in [vec2(6.0, 0.0), vec2(0.0, 6.0)] {
            ui.painter()
                .line_segment([pivot - arm, pivot + arm], (1.5, Color32::RED));
        }
        ui.weak("The cross is the pivot.");
    });
}

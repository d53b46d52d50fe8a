//! The Cubemap tab, with a preview of the sheet.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use egui::{ColorImage, TextureHandle, Ui};
use glam::Vec3;

use super::rows::{count, formats, samples};
use crate::{
    cubemap::{
        target::Target,
        write::{Container, MapOutput},
    },
    editor::{
        exports::{CAPTURE, Export},
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        widgets,
    },
    export::{
        Exporter,
        maps::{MapContent, MapRequest},
    },
    job::{Job, Progress, lock},
    limits,
    preset::{
        Layout, MapRole, Preset,
        table::{Field, Meta, meta},
    },
    scene::BAKE_SAMPLES,
};

const PREVIEW_HEIGHT: f32 = 192.0;
const PREVIEW_FACE_SIZE: u32 = 96;
const PREVIEW_SAMPLES: u32 = 2;

pub struct MapForm {
    /// `None` for the first that the material offers.
    pub content: Option<MapContent>,
    target: Option<Target>,
    layout: Layout,
    size: u32,
    samples: Option<u32>,
    prefilter: bool,
    is_8bit: bool,
    preview: Preview,
}

impl Default for MapForm {
    fn default() -> Self {
        Self {
            content: None,
            target: None,
            layout: Layout::Hcross,
            size: 512,
            samples: None,
            prefilter: false,
            is_8bit: false,
            preview: Preview::default(),
        }
    }
}

fn label(content: MapContent) -> String {
    match content {
        MapContent::Bake => "Interior map (RefractTex)".into(),
        MapContent::Capture { inward: false, .. } => "Capture: six views from a point".into(),
        MapContent::Capture { .. } => "Capture: the subject from six sides".into(),
        MapContent::Slot(role) => format!("Slot: {}", role.label()),
    }
}

/// `None` follows the camera's eye.
fn viewpoint_row(ui: &mut Ui, from: &mut Option<Vec3>, eye: Vec3) {
    const FROM: Meta =
        meta("From", "Where to look from; the camera's eye by default.").length(-5.0, 5.0);
    let mut point = from.unwrap_or(eye);
    let field = Field {
        name: "from".into(),
        meta: &FROM,
        value: &mut point,
    };
    widgets::field(ui, field, Some(&mut { eye }));
    *from = (point != eye).then_some(point);
}

impl MapForm {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.preview.running.is_some()
    }

    fn choose_content(
        &mut self,
        ui: &mut Ui,
        preset: &Preset,
        material: &dyn MaterialEditor,
    ) -> MapContent {
        let slots = MapRole::ALL
            .iter()
            .filter(|role| preset.slot(**role).is_some())
            .map(|role| MapContent::Slot(*role));
        let inward = MapContent::Capture {
            from: None,
            inward: true,
            transparent: false,
        };
        let options: Vec<_> = material
            .own_maps()
            .iter()
            .copied()
            .chain([CAPTURE, inward])
            .chain(slots)
            .collect();
        let labels: Vec<_> = options.iter().copied().map(label).collect();
        let mut content = self
            .content
            .filter(|content| labels.contains(&label(*content)))
            .unwrap_or(options[0]);
        let help = "The view from inside the stone, views of the scene, or a slot with its edits.";
        widgets::labelled(ui, "Content", help, |ui, width| {
            if let Some(index) = widgets::combo(ui, "Content", &label(content), &labels, width) {
                content = options[index];
            }
        });
        if let MapContent::Capture {
            from,
            inward,
            transparent,
        } = &mut content
        {
            widgets::labelled(ui, "Transparent", "Leave the background out.", |ui, _| {
                ui.checkbox(transparent, "").accessible_name("Transparent")
            });
            if !*inward {
                viewpoint_row(ui, from, preset.camera.eye);
            }
        }
        self.content = Some(content);
        content
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        material: &dyn MaterialEditor,
        path: &mut PathBuf,
    ) -> Result<Export> {
        let content = self.choose_content(ui, panel.preset, material);
        widgets::labelled(
            ui,
            "For",
            "Picks the layout, the format and the orientation that an engine wants.",
            |ui, width| {
                let options: Vec<_> = ["Any program"]
                    .into_iter()
                    .chain(Target::ALL.iter().map(|target| target.label()))
                    .collect();
                if let Some(index) = widgets::combo(
                    ui,
                    "For",
                    self.target.map_or(options[0], Target::label),
                    &options,
                    width,
                ) {
                    self.target = index.checked_sub(1).map(|index| Target::ALL[index]);
                    if let Some(target) = self.target {
                        self.layout = target.layout();
                        path.set_extension(target.extension());
                    }
                }
            },
        );
        formats(
            ui,
            path,
            &[
                ("exr", "EXR"),
                ("hdr", "HDR"),
                ("png", "PNG"),
                ("jpg", "JPEG"),
                ("ktx2", "KTX2"),
                ("dds", "DDS"),
            ],
        );
        let mut output = MapOutput {
            path: path.clone(),
            layout: Some(self.layout),
            size: Some(self.size),
            target: self.target,
            ..MapOutput::default()
        };
        if output
            .plan(1)
            .is_ok_and(|plan| matches!(plan.container, Container::Ktx2 | Container::Dds))
        {
            let mips = [(false, "Seamless"), (true, "GGX prefiltered")];
            widgets::labelled(
                ui,
                "Mips",
                "Prefiltered mips hold reflections of rising roughness.",
                |ui, _| widgets::tabs(ui, &mut self.prefilter, &mips),
            );
            widgets::labelled(
                ui,
                "Texels",
                "8-bit halves the size and clips bright lights.",
                |ui, _| {
                    widgets::tabs(
                        ui,
                        &mut self.is_8bit,
                        &[(false, "Half float"), (true, "8-bit sRGB")],
                    )
                },
            );
            output.prefilter = self.prefilter;
            output.is_8bit = self.is_8bit;
        } else {
            widgets::labelled(
                ui,
                "Layout",
                "How the faces lie in the file.",
                |ui, width| {
                    let options: Vec<_> = Layout::ALL.iter().map(|layout| layout.label()).collect();
                    self.layout =
                        widgets::combo(ui, "Exported layout", self.layout.label(), &options, width)
                            .map_or(self.layout, |index| Layout::ALL[index]);
                },
            );
        }
        widgets::labelled(
            ui,
            "Face size",
            "The edge of a face. A panorama is 4 by 2 times it.",
            |ui, _| count(ui, "Face size", &mut self.size, limits::FACE_SIDE, " px"),
        );
        match content {
            MapContent::Bake => samples(ui, &mut self.samples, BAKE_SAMPLES),
            MapContent::Capture { .. } => samples(
                ui,
                &mut self.samples,
                panel.preset.material.technique().default_samples,
            ),
            MapContent::Slot(_) => {}
        }
        let request = MapRequest {
            content,
            output,
            samples: self.samples,
        };
        self.preview.show(ui, panel, &request);
        if let Some(target) = self.target {
            widgets::hint(ui, target.import_steps());
        }
        request.output.plan(1)?;
        self.preview
            .fault
            .clone()
            .map_or(Ok(Export::Map(request)), |fault| {
                Err(anyhow::anyhow!(fault))
            })
    }
}

/// The export itself, made small.
#[derive(Default)]
struct Preview {
    /// With the revision of the loaded files.
    inputs: Option<(Preset, MapRequest, u64)>,
    running: Option<Job<ColorImage>>,
    texture: Option<TextureHandle>,
    fault: Option<String>,
    /// Kept, so that its shaders are compiled once.
    exporter: Option<Arc<Mutex<Exporter>>>,
}

impl Preview {
    fn show(&mut self, ui: &mut Ui, panel: &PanelContext, request: &MapRequest) {
        if let Some(result) = self.running.as_ref().and_then(Job::poll) {
            self.fault = result.as_ref().err().map(|error| format!("{error:#}"));
            self.running = None;
            self.texture = result.ok().map(|image| {
                ui.ctx()
                    .load_texture("sheet", image, egui::TextureOptions::LINEAR)
            });
        }
        let output = MapOutput {
            size: Some(
                request
                    .output
                    .size
                    .map_or(PREVIEW_FACE_SIZE, |size| size.min(PREVIEW_FACE_SIZE)),
            ),
            ..request.output.clone()
        };
        let inputs = (
            panel.preset.clone(),
            MapRequest {
                output,
                samples: Some(PREVIEW_SAMPLES),
                ..request.clone()
            },
            panel.live.loader.revision(),
        );
        if self.running.is_none() && self.inputs.as_ref() != Some(&inputs) {
            let exporter = self
                .exporter
                .get_or_insert_with(|| {
                    Mutex::new(Exporter::new(panel.store.clone(), panel.device.clone())).into()
                })
                .clone();
            let (preset, request, _) = self.inputs.insert(inputs).clone();
            let work = move |progress: &Progress| {
                let (map, plan) = lock(&exporter).make_map(&preset, &request, progress)?;
                let sheet = plan.sheet(&map, progress)?;
                Ok(ColorImage::from_rgba_unmultiplied(
                    [sheet.width, sheet.height],
                    &sheet.to_srgb8(),
                ))
            };
            self.running = Some(Job::spawn(panel.wake, work));
        }
        let (room, response) = ui.allocate_exact_size(
            egui::vec2(ui.available_width(), PREVIEW_HEIGHT),
            egui::Sense::hover(),
        );
        ui.painter()
            .rect_filled(room, 3.0, ui.visuals().faint_bg_color);
        if let Some(texture) = &self.texture {
            let size =
                texture.resolution_vec2() * (room.size() / texture.resolution_vec2()).min_elem();
            widgets::paint_texture(
                ui.painter(),
                texture.id(),
                egui::Rect::from_center_size(room.center(), size),
            );
            widgets::named(response, "Preview of the sheet");
        }
    }
}

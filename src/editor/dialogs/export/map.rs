//! The Cubemap tab, with a preview of the sheet.

use std::path::PathBuf;

use anyhow::{Result, bail};
use egui::Ui;
use glam::Vec3;

use super::{
    map_preview::Preview,
    map_storage::Storage,
    rows::{count, formats, samples},
};
use crate::{
    cubemap::{output::MapOutput, target::Target},
    editor::{
        exports::{CAPTURE, Export, SIX_SIDES},
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        widgets,
    },
    export::maps::{CaptureBackground, MapContent, MapRequest},
    limits,
    picture::tone,
    preset::{
        Background, Layout, MapRole, Preset,
        table::{Field, Meta, meta},
    },
    scene::BAKE_SAMPLES,
};

const FORMATS: &[(&str, &str)] = &[
    ("exr", "EXR"),
    ("hdr", "HDR"),
    ("png", "PNG"),
    ("jpg", "JPEG"),
    ("ktx2", "KTX2"),
    ("dds", "DDS"),
];

pub struct MapForm {
    /// `None` for the first that the material offers.
    pub content: Option<MapContent>,
    target: Option<Target>,
    storage: Storage,
    size: u32,
    samples: Option<u32>,
    preview: Preview,
}

impl Default for MapForm {
    fn default() -> Self {
        Self {
            content: None,
            target: None,
            storage: Storage::default(),
            size: 512,
            samples: None,
            preview: Preview::default(),
        }
    }
}

fn label(content: MapContent) -> String {
    match content {
        MapContent::Bake => "Bake: the view from inside the stone".into(),
        MapContent::Capture { inward: false, .. } => "Screenshot: six views from a point".into(),
        MapContent::Capture { .. } => "Screenshot: the subject from six sides".into(),
        MapContent::Slot(role) => format!("Slot: {}", role.label()),
    }
}

fn explanation(content: MapContent) -> &'static str {
    match content {
        MapContent::Bake => {
            "Ray traced from this stone and its environment, to use as _RefractTex."
        }
        MapContent::Capture { inward: false, .. } => {
            "The scene all round a point, as a skybox or a reflection probe."
        }
        MapContent::Capture { .. } => {
            "Each face looks at the subject along its own direction, so the top face shows it from below."
        }
        MapContent::Slot(_) => "The map that is in this slot now, with its edits.",
    }
}

fn background_row(ui: &mut Ui, background: &mut CaptureBackground, preset: &Preset) {
    let mut options = vec![
        (CaptureBackground::Environment, "Environment"),
        (CaptureBackground::AsInPreset, "Plain colour"),
        (CaptureBackground::Transparent, "Transparent"),
    ];
    if preset.background == Background::Environment {
        options.retain(|(option, _)| *option != CaptureBackground::AsInPreset);
        if *background == CaptureBackground::AsInPreset {
            *background = CaptureBackground::Environment;
        }
    }
    let help = "What shows behind the subject.";
    widgets::labelled(ui, "Background", help, |ui, _| {
        widgets::tabs(ui, background, &options)
    });
}

/// `None` follows the camera's eye.
fn viewpoint_row(ui: &mut Ui, from: &mut Option<Vec3>, eye: Vec3) {
    const FROM: Meta = meta(
        "Viewpoint",
        "Where to look from; the camera's eye by default.",
    )
    .length(-5.0, 5.0);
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
        self.preview.is_busy()
    }

    /// At 4k, for any program.
    pub fn ask_for_panorama(&mut self) {
        self.target = None;
        self.storage.layout = Layout::Equirect;
        self.size = 1024;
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
        let mut options = material.own_maps().to_vec();
        let general = [CAPTURE, SIX_SIDES].into_iter().chain(slots);
        options.extend(general.filter(|content| !material.own_maps().contains(content)));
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
        widgets::hint(ui, explanation(content));
        if let MapContent::Capture {
            from,
            inward,
            background,
        } = &mut content
        {
            background_row(ui, background, preset);
            if !*inward {
                viewpoint_row(ui, from, preset.camera.eye);
            }
        }
        self.content = Some(content);
        content
    }

    fn target_row(&mut self, ui: &mut Ui, path: &mut PathBuf) {
        let mut options = vec!["Any program"];
        options.extend(Target::ALL.iter().map(|target| target.label()));
        let shown = self.target.map_or(options[0], Target::label);
        let help = "Picks the layout, the format and the orientation that an engine wants.";
        let chosen = widgets::labelled(ui, "Made for", help, |ui, width| {
            widgets::combo(ui, "Made for", shown, &options, width)
        });
        let Some(index) = chosen else {
            return;
        };
        self.target = index.checked_sub(1).map(|index| Target::ALL[index]);
        if let Some(target) = self.target {
            self.storage.layout = target.layout();
            path.set_extension(target.extension());
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        material: &dyn MaterialEditor,
        path: &mut PathBuf,
    ) -> Result<Export> {
        let content = self.choose_content(ui, panel.preset, material);
        self.target_row(ui, path);
        formats(ui, path, FORMATS);
        let mut output = MapOutput {
            path: path.clone(),
            target: self.target,
            is_environment: content != MapContent::Bake,
            ..MapOutput::default()
        };
        let picture_display = match content {
            MapContent::Capture { .. } => &panel.preset.display,
            _ => &tone::UNCHANGED,
        };
        self.storage.show(ui, &mut output, picture_display);
        let help = "The edge of a face. A panorama is 4 by 2 times it.";
        widgets::labelled(ui, "Face size", help, |ui, _| {
            count(ui, "Face size", &mut self.size, limits::FACE_SIDE, " px");
            if output.layout == Some(Layout::Equirect) {
                ui.weak(format!("{} × {}", 4 * self.size, 2 * self.size));
            }
        });
        output.size = Some(self.size);
        let capture_samples = panel.preset.material.default_samples();
        match content {
            MapContent::Bake => samples(ui, &mut self.samples, BAKE_SAMPLES),
            MapContent::Capture { .. } => samples(ui, &mut self.samples, capture_samples),
            MapContent::Slot(_) => {}
        }
        let request = MapRequest {
            content,
            output,
            samples: self.samples,
        };
        self.preview.show(ui, panel, &request);
        let usage = request.output.plan(1)?.usage();
        if let Some(target) = self.target {
            widgets::hint(ui, target.import_steps());
        }
        if let Some(code) = usage {
            let hover = egui::RichText::new(&code).monospace();
            if ui
                .button("Copy the Rust that uses them")
                .on_hover_text(hover)
                .clicked()
            {
                ui.ctx().copy_text(code);
            }
        }
        if let Some(fault) = &self.preview.fault {
            bail!("{fault}");
        }
        Ok(Export::Map(request))
    }
}

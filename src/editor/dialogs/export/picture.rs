//! The Picture and Animation tabs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::Ui;
use glam::{UVec2, uvec2};

use super::{
    rows::{count, formats, samples},
    sheet,
    sheet_preview::SheetPreview,
};
use crate::{
    editor::{
        actions::Action, commands::Command, exports::Export, material_editor::MaterialEditor,
        panel_context::PanelContext, widgets,
    },
    export::{
        animation::{AnimationRequest, Framing, Motion, SheetOptions},
        picture::PictureRequest,
        set::{SetInput, SetRequest},
    },
    files, limits,
    preset::table::params,
    render::{
        Shot,
        terms::{self, FINAL, TermKind},
    },
};

const MOST_FPS: u32 = 240;
const SIZES: [(&str, UVec2); 9] = [
    ("64 square", uvec2(64, 64)),
    ("128 square", uvec2(128, 128)),
    ("256 square", uvec2(256, 256)),
    ("512 square", uvec2(512, 512)),
    ("1024 square", uvec2(1024, 1024)),
    ("1080 square", uvec2(1080, 1080)),
    ("2048 square", uvec2(2048, 2048)),
    ("Full HD", uvec2(1920, 1080)),
    ("4K", uvec2(3840, 2160)),
];

/// What is set apart for each kind of export, since a sprite is small, clear and slow, and a poster is not.
#[derive(Clone, Copy)]
struct Format {
    size: UVec2,
    samples: Option<u32>,
    transparent: bool,
    fps: u32,
}

pub struct PictureForm {
    /// Of a still, of an animation, and of a sprite sheet.
    formats: [Format; 3],
    /// `None` for every term.
    term: Option<&'static str>,
    from_above: bool,
    all_variants: bool,
    motion: Motion,
    sheet: SheetOptions,
    preview: SheetPreview,
}

impl Default for PictureForm {
    fn default() -> Self {
        let still = Format {
            size: uvec2(1920, 1080),
            samples: None,
            transparent: false,
            fps: 25,
        };
        let animation = Format {
            size: UVec2::splat(512),
            ..still
        };
        let sprite = Format {
            size: UVec2::splat(128),
            transparent: true,
            fps: 12,
            ..still
        };
        Self {
            formats: [still, animation, sprite],
            preview: SheetPreview::default(),
            term: Some(FINAL.name),
            from_above: false,
            all_variants: false,
            motion: Motion::Loop,
            sheet: SheetOptions {
                has_atlas: true,
                padding: 2,
                framing: Framing::Always,
                ..SheetOptions::default()
            },
        }
    }
}

impl PictureForm {
    fn format_index(&self, is_animation: bool) -> usize {
        usize::from(is_animation) + usize::from(is_animation && self.motion == Motion::Sheet)
    }

    pub fn size(&self, is_animation: bool) -> UVec2 {
        self.formats[self.format_index(is_animation)].size
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.preview.is_busy()
    }

    /// For another document, whose material needs other numbers.
    pub fn forget(&mut self) {
        self.formats
            .iter_mut()
            .for_each(|format| format.samples = None);
        self.preview = SheetPreview::default();
    }

    fn common(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        path: &Path,
        is_animation: bool,
    ) -> PictureRequest {
        let format = &mut self.formats[self.format_index(is_animation)];
        let size = &mut format.size;
        widgets::labelled(ui, "Size", "In pixels, up to 16384 a side.", |ui, _| {
            count(ui, "Width", &mut size.x, limits::IMAGE_SIDE, " px");
            count(ui, "Height", &mut size.y, limits::IMAGE_SIDE, " px");
            let shown = SIZES
                .iter()
                .find(|usual| usual.1 == *size)
                .map_or("Custom", |usual| usual.0);
            *size = widgets::combo(
                ui,
                "Common sizes",
                shown,
                &SIZES.map(|usual| usual.0),
                104.0,
            )
            .map_or(*size, |index| SIZES[index].1);
        });
        samples(ui, &mut format.samples, Shot::default_samples(panel.preset));
        widgets::labelled(
            ui,
            "Transparent",
            "Leave the background out. The flare and the shadow survive as alpha.",
            |ui, _| {
                ui.checkbox(&mut format.transparent, "")
                    .accessible_name("Transparent");
            },
        );
        let time_s = if is_animation {
            0.0
        } else {
            panel.view.playhead.time_s
        };
        PictureRequest {
            path: path.into(),
            size: *size,
            term: FINAL.name.into(),
            samples: format.samples,
            transparent: format.transparent,
            time_s,
            from_above: false,
            is_raw: false,
        }
    }

    pub fn still(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        path: &mut PathBuf,
    ) -> Result<Export> {
        const EVERY: &str = "Every term, a file each";
        formats(ui, path, &[("png", "PNG"), ("jpg", "JPEG"), ("exr", "EXR")]);
        let mut request = self.common(ui, panel, path, false);
        let terms = terms::of(panel.preset);
        let named = |name| {
            terms
                .iter()
                .find(|term| term.name == name)
                .unwrap_or(&FINAL)
        };
        let term = self.term.map(named);
        widgets::labelled(
            ui,
            "Term",
            "A single term shows the subject alone, with no exposure or tone map.",
            |ui, width| {
                let options: Vec<_> = [EVERY]
                    .into_iter()
                    .chain(terms.iter().map(|term| term.label))
                    .collect();
                if let Some(index) = widgets::combo(
                    ui,
                    "Exported term",
                    term.map_or(EVERY, |term| term.label),
                    &options,
                    width,
                ) {
                    self.term = index.checked_sub(1).map(|index| terms[index].name);
                }
            },
        );
        if term.is_some_and(|term| term.kind == TermKind::Ground) {
            let help = "Straight down, out to the ground's radius: a picture to lay under the stone in an engine.";
            widgets::labelled(ui, "From above", help, |ui, _| {
                ui.checkbox(&mut self.from_above, "")
                    .accessible_name("From above");
            });
            request.from_above = self.from_above;
        }
        let variants = panel.preset.variant_count();
        if term.is_some() {
            let help = "Centres the subject, and lets it fill this picture.";
            widgets::labelled(ui, "", "", |ui, _| {
                if ui.button("Fit to frame").on_hover_text(help).clicked() {
                    panel.actions.push(Action::Command(Command::Fit));
                }
            });
        }
        if variants > 0 && term.is_some() {
            widgets::labelled(
                ui,
                "Every variant",
                "A file for each, named after it.",
                |ui, _| {
                    ui.checkbox(&mut self.all_variants, format!("{variants} pictures"))
                        .accessible_name("Every variant");
                },
            );
        }
        request.format()?;
        let Some(term) = term else {
            return Ok(Export::AllTerms(request));
        };
        request.term = term.name.into();
        let all_variants = variants > 0 && self.all_variants;
        if request.from_above || !all_variants {
            return Ok(Export::Picture(request));
        }
        let inputs = vec![SetInput::Open(
            files::stem(path),
            panel.preset.clone().into(),
        )];
        Ok(Export::Set(
            SetRequest {
                all_variants,
                ..SetRequest::new(inputs, request)
            }
            .into(),
        ))
    }

    pub fn animation(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        material: &dyn MaterialEditor,
        path: &mut PathBuf,
    ) -> Result<Export> {
        let motions = [
            (Motion::Loop, "Loop"),
            (Motion::Sheet, "Sprite sheet"),
            (Motion::Frames, "Frames"),
        ];
        if widgets::labelled(
            ui,
            "Output",
            "One animated file, all frames on one picture, or a file each.",
            |ui, _| widgets::tabs(ui, &mut self.motion, &motions),
        ) {
            path.set_extension(if self.motion == Motion::Loop {
                "gif"
            } else {
                "png"
            });
        }
        let options: &[_] = match self.motion {
            Motion::Loop => &[
                ("mp4", "MP4"),
                ("webp", "WebP"),
                ("gif", "GIF"),
                ("png", "APNG"),
            ],
            Motion::Sheet => &[("png", "PNG"), ("jpg", "JPEG")],
            Motion::Frames => &[("png", "PNG"), ("jpg", "JPEG"), ("exr", "EXR")],
        };
        formats(ui, path, options);
        let picture = self.common(ui, panel, path, true);
        let format = self.format_index(true);
        widgets::labelled(ui, "Frame rate", "Frames a second.", |ui, _| {
            count(
                ui,
                "Frame rate",
                &mut self.formats[format].fps,
                MOST_FPS,
                " fps",
            )
        });
        if self.motion == Motion::Sheet {
            sheet::rows(ui, &mut self.sheet, panel.preset);
        } else {
            material.animation_rows(ui, panel);
        }
        widgets::labelled(ui, "Turntable", "Spin the subject once.", |ui, _| {
            ui.checkbox(&mut panel.preset.turntable.enabled, "")
                .accessible_name("Export the turntable");
        });
        if panel.preset.turntable.enabled {
            panel.rows(
                ui,
                &params![Preset: turntable.period_s, turntable.rock_deg, turntable.turns],
            );
        }
        let request = AnimationRequest {
            picture,
            motion: self.motion,
            fps: self.formats[format].fps,
            frames: None,
            sheet: self.sheet.clone(),
        };
        let has_own_runs = self.motion == Motion::Sheet
            && (self.sheet.directions > 1 || !self.sheet.clips.is_empty());
        anyhow::ensure!(
            has_own_runs || panel.preset.duration_s() > 0.0,
            "Nothing moves yet: switch on the turntable{}.",
            if panel.preset.clips().is_empty() {
                ""
            } else {
                ", or pick a clip"
            }
        );
        let summary = if self.motion == Motion::Sheet {
            let plan = request.sheet_plan(panel.preset)?;
            self.preview.show(ui, panel, &request, plan.size);
            format!(
                "{} frames, on {} × {} pixels.",
                plan.frame_count, plan.size.x, plan.size.y
            )
        } else {
            self.preview = SheetPreview::default();
            format!(
                "{} frames, {} s.",
                request.frame_numbers(panel.preset)?.len(),
                panel.preset.duration_s()
            )
        };
        widgets::hint(ui, summary);
        request.check_format()?;
        Ok(Export::Animation(request))
    }
}

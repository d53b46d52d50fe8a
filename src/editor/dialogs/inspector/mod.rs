//! One slot, unfolded and seen from inside, with everything that can be done to it.

mod faces;

use egui::{Align2, Rect, Sense, Ui, vec2};
use glam::{Quat, Vec2};

use self::faces::SeamCheck;
use super::window::window;
use crate::{
    cubemap::{face_direction, filter::level_count},
    editor::{
        actions::Action,
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        panels::slots,
        widgets::{self, Thumbnails},
    },
    job::Wake,
    preset::{ColorSpace, CubeFace, Layout, MapRole, MapSource, Slot, table::field_names},
    scene::{LoadedMap, Loader, Part, Request, Store},
};

/// The side of a face, in points.
const FACE: f32 = 84.0;
const RADIANS_PER_POINT: f32 = 0.007;
/// Just short of straight up or down.
const STEEPEST: f32 = 1.57;
/// The height of the view from inside, at a distance of 1.
const VIEW_HEIGHT: f32 = 1.7;
/// Four half floats.
const TEXEL_BYTES: usize = 8;

pub struct Inspector {
    pub role: MapRole,
    face: CubeFace,
    mip: u32,
    mips: Loader,
    /// Yaw and pitch of the view from inside.
    gaze: Vec2,
    seams: SeamCheck,
}

impl Inspector {
    pub fn new(role: MapRole, store: &Store, wake: &Wake) -> Self {
        Self {
            role,
            face: CubeFace::Pz,
            mip: 0,
            mips: Loader::new(store, wake),
            gaze: Vec2::ZERO,
            seams: SeamCheck::default(),
        }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        (self.mip > 0 && self.mips.is_busy()) || self.seams.is_busy()
    }

    /// Returns whether it stays open.
    pub fn show(
        &mut self,
        ctx: &egui::Context,
        panel: &mut PanelContext,
        material: &dyn MaterialEditor,
    ) -> bool {
        let part = Part::Map(self.role);
        let Some(slot) = panel.preset.slot(self.role).cloned() else {
            return false;
        };
        window(ctx, "Map inspector", 8.0 * FACE + 16.0, |ui| {
            ui.horizontal(|ui| {
                ui.strong(format!("{}: {}", self.role.label(), slot.source.label()));
                let unity_name = self.role.handle().unity_name(panel.preset);
                ui.weak(unity_name.unwrap_or_default());
            });
            let Some(loaded) = &panel.live.loader.resource::<LoadedMap>(part) else {
                return widgets::hint(ui, "Loading…");
            };
            let last_mip = level_count(loaded.map.face_size()) as u32 - 1;
            self.mip = self.mip.min(last_mip);
            if let Some(map) = part.request(panel.preset).filter(|_| self.mip > 0) {
                self.mips.refresh();
                self.mips.want(
                    part,
                    &Request::Mip {
                        map: map.into(),
                        level: self.mip,
                    },
                    || None,
                );
            }
            let mip = self.mips.resource(part).filter(|_| self.mip > 0);
            let shown = mip.unwrap_or_else(|| loaded.clone());
            ui.columns_const(|[left, right]| {
                let stamp = format!(
                    "{slot:?} {} {} {}",
                    self.mip,
                    self.mips.revision(),
                    panel.live.loader.revision()
                );
                self.cross(left, panel, &shown, &slot, &stamp);
                self.look_around(right, panel, &shown, &slot, &stamp);
            });
            widgets::hint(ui, facts(loaded, &slot));
            ui.separator();
            ui.columns_const(|[left, right]| {
                widgets::labelled(
                    left,
                    "Mip level",
                    "Each level has half the size of the one before.",
                    |ui, width| {
                        ui.spacing_mut().slider_width = width - 50.0;
                        ui.add(egui::Slider::new(&mut self.mip, 0..=last_mip))
                            .accessible_name("Mip level");
                    },
                );
                self.reading(left, panel, loaded, &slot);
                faces::edit(left, panel, self.role, self.face);
                self.seams.show(left, panel, self.role, loaded);
                let edits = field_names![Slot:
                    intensity, blur_deg, tint, saturation, contrast, highlight_boost,
                ];
                panel.rows_of(right, self.role.handle(), &edits);
            });
            ui.separator();
            ui.horizontal_wrapped(|ui| slots::slot_menu(ui, panel, material, self.role));
        })
    }

    fn cross(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        map: &LoadedMap,
        slot: &Slot,
        stamp: &str,
    ) {
        let (sheet, _) = ui.allocate_exact_size(vec2(4.0, 3.0) * FACE, Sense::hover());
        let view = Thumbnails::slot_view(&map.map, slot, 0.0);
        for (&face, (column, row)) in CubeFace::ALL.iter().zip(Layout::Hcross.cells()) {
            let name = format!("Face {}", face.label());
            let size = vec2(FACE, FACE);
            let color = |uv: Vec2| view(face_direction(face as usize, uv * 2.0 - 1.0));
            let texture = panel
                .thumbnails
                .get(ui.ctx(), &name, stamp.into(), size, color);
            let paint = |painter: &egui::Painter, rect: Rect| {
                widgets::paint_texture(painter, texture, rect);
                widgets::caption(painter, rect.left_top(), Align2::LEFT_TOP, face.label());
            };
            let place =
                Rect::from_min_size(sheet.min + vec2(column as f32, row as f32) * FACE, size);
            let mut cell = ui.new_child(egui::UiBuilder::new().max_rect(place));
            if widgets::picture_button(&mut cell, &name, size, self.face == face, paint).clicked() {
                let toward = face_direction(face as usize, Vec2::ZERO);
                self.face = face;
                self.gaze = Vec2::new((-toward.x).atan2(0.01 - toward.z), toward.y.asin());
            }
        }
    }

    fn look_around(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        map: &LoadedMap,
        slot: &Slot,
        stamp: &str,
    ) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 3.0 * FACE), Sense::DRAG);
        let turn = widgets::named(response, "View from inside")
            .on_hover_cursor(egui::CursorIcon::Grab)
            .drag_delta()
            * RADIANS_PER_POINT;
        self.gaze = Vec2::new(
            self.gaze.x + turn.x,
            (self.gaze.y + turn.y).clamp(-STEEPEST, STEEPEST),
        );
        let gaze = Quat::from_rotation_y(self.gaze.x) * Quat::from_rotation_x(self.gaze.y);
        let view = Thumbnails::slot_view(&map.map, slot, 0.0);
        let color = |uv: Vec2| {
            view(
                gaze * ((uv - 0.5) * Vec2::new(rect.aspect_ratio(), -1.0) * VIEW_HEIGHT)
                    .extend(-1.0),
            )
        };
        let texture = panel.thumbnails.get(
            ui.ctx(),
            "inside",
            format!("{stamp}{gaze}"),
            rect.size(),
            color,
        );
        widgets::paint_texture(ui.painter(), texture, rect);
        widgets::caption(
            ui.painter(),
            rect.left_top(),
            Align2::LEFT_TOP,
            "From inside: drag to look around",
        );
    }

    /// How a file is read. A choice that does not fit the file is refused, and the slot stays as it is.
    fn reading(&self, ui: &mut Ui, panel: &mut PanelContext, loaded: &LoadedMap, slot: &Slot) {
        if !matches!(slot.source, MapSource::File(_)) {
            return;
        }
        let role = self.role;
        let mut attempt = |changed: Slot| {
            let edit = move |preset: &mut crate::preset::Preset| {
                if let Some(slot) = preset.slot_mut(role) {
                    slot.clone_from(&changed);
                }
            };
            panel
                .actions
                .push(Action::Try(Part::Map(role), Box::new(edit)));
        };
        widgets::labelled(
            ui,
            "Layout",
            "Recognised from the shape and the seams. Choose one to keep the faces in their stated order.",
            |ui, width| {
                let options: Vec<_> = ["Automatic"]
                    .into_iter()
                    .chain(Layout::ALL.iter().map(|layout| layout.label()))
                    .collect();
                let found = format!(
                    "Auto: {}",
                    loaded.origin.layout.map_or("a cube", Layout::label)
                );
                if let Some(index) = widgets::combo(
                    ui,
                    "Layout",
                    slot.layout.map_or(&found, |layout| layout.label()),
                    &options,
                    width,
                ) {
                    attempt(Slot {
                        layout: index.checked_sub(1).map(|index| Layout::ALL[index]),
                        ..slot.clone()
                    });
                }
            },
        );
        widgets::labelled(
            ui,
            "Colour space",
            "How the file's numbers are read.",
            |ui, width| {
                let options: Vec<_> = ColorSpace::ALL.iter().map(|space| space.label()).collect();
                let found = &format!("Auto: {}", loaded.origin.color);
                let shown = if slot.color_space == ColorSpace::Auto {
                    found
                } else {
                    slot.color_space.label()
                };
                if let Some(index) = widgets::combo(ui, "Colour space", shown, &options, width) {
                    attempt(Slot {
                        color_space: ColorSpace::ALL[index],
                        ..slot.clone()
                    });
                }
            },
        );
    }
}

fn facts(loaded: &LoadedMap, slot: &Slot) -> String {
    let first = &loaded.map.images()[0];
    let count = loaded.map.images().len();
    let size = format!(
        "{}{} × {}",
        if count == 6 {
            "6 faces of "
        } else {
            "A panorama of "
        },
        first.width,
        first.height
    );
    let range = format!("{:.3} to {:.2}", loaded.least, loaded.peak);
    let memory = widgets::megabytes(TEXEL_BYTES * loaded.map.texel_count());
    let turned = if slot.rotation_deg == 0.0 {
        ""
    } else {
        " Shown without its rotation."
    };
    format!(
        "{size}; {}; values from {range}; {memory} on the GPU.{turned}",
        loaded.origin.format
    )
}

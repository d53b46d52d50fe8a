//! Cards for the slots that hold maps and images.

use egui::{TextureId, Ui, vec2};

use crate::{
    cubemap::panorama_direction,
    editor::{
        actions::{Action, Purpose},
        material_editor::MaterialEditor,
        panel_context::PanelContext,
        widgets::{self, Thumbnails},
    },
    export::maps::MapContent,
    files,
    preset::{
        BrightAreas, Dome, ImageRole, ImageSource, Lights, MapRole, MapSource, Rainbow, Slot,
        table::{Param, field_names},
    },
    scene::{self, Bitmap, LoadedMap, Part, Status},
};

const THUMBNAIL: egui::Vec2 = vec2(96.0, 48.0);

pub fn map_card(
    ui: &mut Ui,
    panel: &mut PanelContext,
    material: &dyn MaterialEditor,
    role: MapRole,
) {
    let Some(slot) = scene::looked_up(panel.preset, role) else {
        return;
    };
    ui.push_id(role, |ui| {
        title_row(ui, panel, material, role);
        ui.horizontal(|ui| {
            inspect_button(ui, panel, role, &slot);
            ui.vertical(|ui| {
                source_list(ui, panel, role, &slot);
                file_row(ui, panel, Part::Map(role));
            });
        });
        let Some(slot) = panel.preset.slot_mut(role) else {
            return;
        };
        let mut opened = panel.defaults.slot(role).cloned().unwrap_or_default();
        widgets::fields(
            ui,
            slot,
            &mut opened,
            &field_names![Slot: intensity, rotation_deg],
        );
        match &mut slot.source {
            MapSource::Dome(dome) => generator(ui, dome, &mut Dome::default()),
            MapSource::Lights(lights) => generator(ui, lights, &mut Lights::default()),
            MapSource::Rainbow(rainbow) => generator(ui, rainbow, &mut Rainbow::default()),
            MapSource::BrightAreas(areas) => generator(ui, areas, &mut BrightAreas::default()),
            MapSource::Baked => material.source_rows(ui, panel),
            _ => {}
        }
    });
}

/// The slot as a panorama. Its card's picture and one of another size are kept.
pub(super) fn map_thumbnail(
    ui: &Ui,
    panel: &mut PanelContext,
    role: MapRole,
    slot: &Slot,
    size: egui::Vec2,
) -> Option<TextureId> {
    let loaded = panel.live.loader.resource::<LoadedMap>(Part::Map(role))?;
    let view = Thumbnails::slot_view(&loaded.map, slot, slot.rotation_deg);
    let color = |uv| view(panorama_direction(uv));
    let stamp = format!("{slot:?}{}", panel.live.loader.revision());
    Some(panel.thumbnails.get(
        ui.ctx(),
        &format!("{} {}", role.label(), size == THUMBNAIL),
        stamp,
        size,
        color,
    ))
}

fn inspect_button(ui: &mut Ui, panel: &mut PanelContext, role: MapRole, slot: &Slot) {
    let texture = map_thumbnail(ui, panel, role, slot, THUMBNAIL);
    let paint = |painter: &egui::Painter, rect| {
        if let Some(texture) = texture {
            widgets::paint_texture(painter, texture, rect);
        }
    };
    let name = format!("Inspect {}", role.label());
    let is_backdrop = panel.view.backdrop == Some(role);
    let button = widgets::picture_button(ui, &name, THUMBNAIL, is_backdrop, paint);
    if button.on_hover_text("Open in the inspector").clicked() {
        panel.actions.push(Action::Inspect(role));
    }
}

fn title_row(ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor, role: MapRole) {
    let meta = role.handle().field(panel.preset).map(|field| field.meta);
    let title = |ui: &mut Ui| {
        let label = ui.strong(role.label());
        let Some(meta) = meta else { return };
        label.on_hover_text(meta.help);
        if let Some(name) = meta.unity_name {
            ui.label(name)
                .on_hover_text("Its name in the tutorial, and in Unity.");
        }
    };
    let menu = |ui: &mut Ui| {
        panel.section_menu(ui, role.handle(), role.label(), |ui, panel| {
            ui.separator();
            if ui.button("Inspect…").clicked() {
                panel.actions.push(Action::Inspect(role));
            }
            slot_menu(ui, panel, material, role);
        });
    };
    egui::Sides::new()
        .shrink_left()
        .truncate()
        .show(ui, title, menu);
}

fn source_list(ui: &mut Ui, panel: &mut PanelContext, role: MapRole, slot: &Slot) {
    let sources = role.built_ins();
    let labels: Vec<_> = sources.iter().map(MapSource::label).collect();
    let name = format!("{} source", role.label());
    if let Some(index) = widgets::combo(
        ui,
        &name,
        &slot.source.label(),
        &labels,
        ui.available_width(),
    ) && let Some(slot) = panel.preset.slot_mut(role)
    {
        slot.set_source(sources[index].clone());
    }
}

fn generator(ui: &mut Ui, settings: &mut dyn Param, defaults: &mut dyn Param) {
    egui::CollapsingHeader::new(egui::RichText::new("Pattern").weak()).show_unindented(ui, |ui| {
        let names = widgets::leaf_names(settings, false);
        widgets::fields(ui, settings, defaults, &names);
    });
}

/// What can be done with a whole slot.
pub fn slot_menu(
    ui: &mut Ui,
    panel: &mut PanelContext,
    material: &dyn MaterialEditor,
    role: MapRole,
) {
    let is_backdrop = panel.view.backdrop == Some(role);
    if ui
        .add(egui::Button::new("Show as background").selected(is_backdrop))
        .on_hover_text("Only in the viewport; it is not saved.")
        .clicked()
    {
        panel.view.backdrop = (!is_backdrop).then_some(role);
    }
    material.slot_menu(ui, panel, role);
    if ui
        .button("Capture scene")
        .on_hover_text("Fill this slot with six views from the camera's eye.")
        .clicked()
    {
        panel.actions.push(Action::CaptureInto(role));
    }
    if ui
        .button("Export map…")
        .on_hover_text("Write this slot, with its edits, in any layout.")
        .clicked()
    {
        panel
            .actions
            .push(Action::ExportMap(MapContent::Slot(role)));
    }
}

/// A typed path and Browse, and under them how the load is going.
pub fn file_row(ui: &mut Ui, panel: &mut PanelContext, part: Part) {
    let file = part.file(panel.preset);
    let status = panel.live.loader.status(part);
    let is_missing =
        matches!(status, Status::Failed(_)) && file.as_ref().is_some_and(|file| !file.0.exists());
    ui.horizontal(|ui| {
        const BUTTON_WIDTH: f32 = 72.0;
        let shown = file.clone().map(String::from).unwrap_or_default();
        let width = ui.available_width() - BUTTON_WIDTH - 6.0;
        let name = format!("{} path", part.label());
        if let Some(typed) =
            widgets::path_field(ui, &name, &shown, width, &mut panel.view.path_drafts)
        {
            panel.actions.push(Action::Chosen(
                Purpose::Load(part),
                widgets::typed_path(&typed),
            ));
        }
        let verb = if is_missing { "Locate" } else { "Browse" };
        if ui
            .add_sized(
                [BUTTON_WIDTH, widgets::style::ROW],
                egui::Button::new(format!("{verb}…")),
            )
            .accessible_name(format!("{verb} {}", part.label()))
            .clicked()
        {
            panel.actions.push(Action::Ask(if is_missing {
                Purpose::Locate(part)
            } else {
                Purpose::Load(part)
            }));
        }
    });
    match (status, file) {
        (Status::Failed(_), Some(file)) if is_missing => {
            widgets::warning(ui, format!("{} is missing.", files::name(&file.0)))
        }
        (Status::Failed(message), _) => widgets::warning(ui, message),
        // Painted in the gap under the row, so that nothing moves while a slider is dragged.
        (Status::Loading(fraction), _) => {
            let span = ui.max_rect().x_range();
            let y = ui.cursor().top() - 2.0;
            ui.painter().hline(
                span.min..=span.min + span.span() * fraction.max(0.05),
                y,
                (2.0, widgets::style::ACCENT),
            );
            ui.ctx().request_repaint_after_secs(0.2);
        }
        (Status::Ready | Status::Stopped, _) => {}
    }
}

pub fn image_card(ui: &mut Ui, panel: &mut PanelContext, role: ImageRole) {
    let part = Part::Image(role);
    let Some(slot) = panel.preset.image(role) else {
        return;
    };
    let built_ins = slot.built_ins();
    let source = slot.get();
    let shown = match &source {
        ImageSource::File(path) => files::name(&path.0),
        ImageSource::BuiltIn(index) => built_ins[*index].into(),
    };
    ui.push_id(role, |ui| {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(44.0, 44.0), egui::Sense::hover());
            let contact_shadow = (role == ImageRole::Shadow)
                .then(|| panel.live.loader.resource(Part::ContactShadow))
                .flatten();
            if let Some(bitmap) = &panel
                .live
                .loader
                .resource::<Bitmap>(part)
                .or(contact_shadow)
            {
                let over_grey = |uv: glam::Vec2| {
                    let texel = bitmap.lookup(uv.with_y(1.0 - uv.y));
                    texel.truncate() + 0.3 * (1.0 - texel.w)
                };
                let texture = panel.thumbnails.get(
                    ui.ctx(),
                    role.label(),
                    panel.live.loader.revision().to_string(),
                    rect.size(),
                    over_grey,
                );
                widgets::paint_texture(ui.painter(), texture, rect);
            }
            ui.vertical(|ui| {
                ui.horizontal(|ui| {
                    let mut picked = widgets::combo(
                        ui,
                        &format!("{} source", role.label()),
                        &shown,
                        built_ins,
                        ui.available_width() - 72.0,
                    );
                    let reset = egui::Button::new("Reset").min_size(vec2(66.0, 0.0));
                    if ui
                        .add_enabled(source != ImageSource::BuiltIn(0), reset)
                        .accessible_name(format!("Reset {}", role.label()))
                        .clicked()
                    {
                        picked = Some(0);
                    }
                    if let Some(index) = picked {
                        panel.preset.set_image(role, ImageSource::BuiltIn(index));
                    }
                });
                file_row(ui, panel, part);
            });
        });
    });
}

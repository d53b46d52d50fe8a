//! Cards for the slots that hold maps and images.

use egui::{Ui, vec2};

use super::Bench;
use crate::{
    cubemap::panorama_direction,
    editor::{
        actions::Action,
        dialogs::Purpose,
        widgets::{self, Thumbnails},
    },
    export::maps::MapContent,
    files,
    preset::{
        BrightAreas, DiamondMode, ImageRole, ImageSource, Lights, MapRole, MapSource, Rainbow,
        Slot, table::Param,
    },
    scene::{self, Asset, Part, Status},
};

const THUMBNAIL: egui::Vec2 = vec2(96.0, 48.0);

pub fn maps(ui: &mut Ui, bench: &mut Bench) {
    let is_traced = bench
        .preset
        .diamond()
        .is_some_and(|diamond| diamond.mode == DiamondMode::Traced);
    for role in MapRole::SHADED
        .into_iter()
        .take(if is_traced { 1 } else { 4 })
    {
        ui.separator();
        map_card(ui, bench, role);
    }
    if is_traced {
        ui.separator();
        widgets::hint(
            ui,
            "A traced stone needs only its environment. The other three maps belong to Cubemap mode.",
        );
    }
}

pub fn map_card(ui: &mut Ui, bench: &mut Bench, role: MapRole) {
    let (part, Some(slot)) = (Part::Map(role), scene::looked_up(bench.preset, role)) else {
        return;
    };
    ui.push_id(role, |ui| {
        ui.horizontal(|ui| {
            let texture = if let Some(Asset::Map(loaded)) = bench.feed.loader.asset(part) {
                let (view, stamp) = (
                    Thumbnails::slot_view(&loaded.map, &slot, slot.rotation_deg),
                    format!("{slot:?}{}", bench.feed.loader.arrivals),
                );
                Some(
                    bench
                        .thumbnails
                        .get(ui.ctx(), role.label(), stamp, THUMBNAIL, |uv| {
                            view(panorama_direction(uv))
                        }),
                )
            } else {
                None
            };
            let paint = |painter: &egui::Painter, rect| {
                texture
                    .into_iter()
                    .for_each(|texture| widgets::paint_texture(painter, texture, rect))
            };
            let picture = widgets::picture_button(
                ui,
                &format!("Inspect {}", role.label()),
                THUMBNAIL,
                bench.selection.backdrop == Some(role),
                paint,
            );
            if picture.on_hover_text("Open in the inspector").clicked() {
                bench.actions.push(Action::Inspect(role));
            }
            ui.vertical(|ui| {
                let title = |ui: &mut Ui| {
                    ui.strong(role.label())
                        .on_hover_text(format!("{} in Unity", role.unity_name()));
                    if ui.available_width() > 6.5 * role.unity_name().len() as f32 {
                        ui.weak(role.unity_name());
                    }
                };
                egui::Sides::new()
                    .shrink_left()
                    .truncate()
                    .show(ui, title, |ui| {
                        bench.section_menu(ui, role.path(), role.label(), |ui, bench| {
                            ui.separator();
                            if ui.button("Inspect…").clicked() {
                                bench.actions.push(Action::Inspect(role));
                            }
                            slot_menu(ui, bench, role);
                        });
                    });
                let sources = role.built_ins();
                let labels: Vec<_> = sources.iter().map(MapSource::label).collect();
                let picked = widgets::combo(
                    ui,
                    &format!("{} source", role.label()),
                    &slot.source.label(),
                    &labels,
                    ui.available_width(),
                );
                if let (Some(index), Some(slot)) = (picked, bench.preset.slot_mut(role)) {
                    slot.set_source(sources[index].clone());
                }
            });
        });
        file_row(ui, bench, part);
        let Some(slot) = bench.preset.slot_mut(role) else {
            return;
        };
        widgets::fields(
            ui,
            slot,
            &mut Slot::default(),
            &["intensity", "rotation_deg"],
        );
        match &mut slot.source {
            MapSource::Lights(lights) => generator(ui, lights, &mut Lights::default()),
            MapSource::Rainbow(rainbow) => generator(ui, rainbow, &mut Rainbow::default()),
            MapSource::BrightAreas(areas) => generator(ui, areas, &mut BrightAreas::default()),
            MapSource::Baked => bake(ui, bench),
            _ => {}
        }
    });
}

fn generator(ui: &mut Ui, settings: &mut dyn Param, defaults: &mut dyn Param) {
    egui::CollapsingHeader::new(egui::RichText::new("Pattern").weak()).show_unindented(ui, |ui| {
        let names = widgets::leaf_names(settings, false);
        widgets::fields(ui, settings, defaults, &names);
    });
}

fn bake(ui: &mut Ui, bench: &mut Bench) {
    bench.rows(ui, "material.bake", &["size", "point"]);
    let (environment, stone) = (
        bench.preset.environment.clone(),
        bench.feed.scene().and_then(|scene| scene.stone.as_ref()),
    );
    let Some(diamond) = bench.preset.diamond_mut() else {
        return;
    };
    if stone
        .is_some_and(|stone| stone.triangles.len() < 20_000 && !stone.contains(diamond.bake.point))
    {
        widgets::warning(ui, "This point lies outside the stone.");
    }
    let mut has_own = diamond.bake.environment.is_some();
    ui.horizontal(|ui| {
        if ui
            .button("Freeze…")
            .on_hover_text("Write the bake to a file, and use that from now on.")
            .clicked()
        {
            bench.actions.push(Action::Ask(Purpose::Freeze));
        }
        if ui
            .checkbox(&mut has_own, "Own environment")
            .on_hover_text("Light the bake with another map.")
            .changed()
        {
            diamond.bake.environment = has_own.then_some(environment);
        }
    });
    if has_own {
        map_card(ui, bench, MapRole::BakeEnvironment);
    }
}

/// What can be done with a whole slot.
pub fn slot_menu(ui: &mut Ui, bench: &mut Bench, role: MapRole) {
    let is_backdrop = bench.selection.backdrop == Some(role);
    if ui
        .add(egui::Button::new("Show as background").selected(is_backdrop))
        .on_hover_text("Only in the viewport; it is not saved.")
        .clicked()
    {
        bench.selection.backdrop = (!is_backdrop).then_some(role);
    }
    if bench.preset.diamond().is_some() {
        ui.menu_button("Copy to", |ui| {
            for other in MapRole::SHADED.into_iter().filter(|other| *other != role) {
                if let (true, Some(slot)) = (
                    ui.button(other.label()).clicked(),
                    bench.preset.slot(role).cloned(),
                ) {
                    bench
                        .preset
                        .slot_mut(other)
                        .into_iter()
                        .for_each(|place| *place = slot.clone());
                }
            }
        });
    }
    if ui
        .button("Capture scene")
        .on_hover_text("Fill this slot with six views from the camera's eye.")
        .clicked()
    {
        bench.actions.push(Action::CaptureInto(role));
    }
    if let (MapRole::Environment | MapRole::EnvLight, Some(lights)) =
        (role, bench.preset.slot_mut(MapRole::EnvLight))
        && ui
            .button("Derive light map")
            .on_hover_text("Make the light map from the environment's bright areas.")
            .clicked()
    {
        *lights = Slot {
            source: MapSource::BrightAreas(BrightAreas::default()),
            ..Slot::default()
        };
    }
    if ui
        .button("Export map…")
        .on_hover_text("Write this slot, with its edits, in any layout.")
        .clicked()
    {
        bench
            .actions
            .push(Action::ExportMap(MapContent::Slot(role)));
    }
}

/// A typed path and Browse, and under them how the load is going.
pub fn file_row(ui: &mut Ui, bench: &mut Bench, part: Part) {
    let (file, status) = (part.file(bench.preset), bench.feed.loader.status(part));
    let is_missing =
        matches!(status, Status::Failed(_)) && file.as_ref().is_some_and(|file| !file.0.exists());
    ui.horizontal(|ui| {
        const BUTTON_WIDTH: f32 = 72.0;
        let (shown, width) = (
            file.clone().map(String::from).unwrap_or_default(),
            ui.available_width() - BUTTON_WIDTH - 6.0,
        );
        let typed = widgets::draft_field(
            ui,
            &format!("{} path", part.label()),
            &shown,
            "Type a path, or drop a file",
            width,
        );
        if let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) {
            bench.actions.push(Action::Chosen(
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
            bench.actions.push(Action::Ask(if is_missing {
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
            let (span, y) = (ui.max_rect().x_range(), ui.cursor().top() - 2.0);
            ui.painter().hline(
                span.min..=span.min + span.span() * fraction.max(0.05),
                y,
                (2.0, widgets::style::ACCENT),
            );
            ui.ctx().request_repaint_after_secs(0.2);
        }
        (Status::Ready, _) => {}
    }
}

pub fn image_card(ui: &mut Ui, bench: &mut Bench, role: ImageRole) {
    let (part, Some(slot)) = (Part::Image(role), bench.preset.image(role)) else {
        return;
    };
    let (built_ins, source) = (slot.built_ins(), slot.get());
    let shown = match &source {
        ImageSource::File(path) => files::name(&path.0),
        ImageSource::BuiltIn(index) => built_ins[*index].into(),
    };
    ui.push_id(role, |ui| {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(44.0, 44.0), egui::Sense::hover());
            let contact_shadow = (role == ImageRole::Shadow)
                .then(|| bench.feed.loader.asset(Part::ContactShadow))
                .flatten();
            if let Some(Asset::Bitmap(bitmap)) = bench.feed.loader.asset(part).or(contact_shadow) {
                let over_grey = |uv: glam::Vec2| {
                    let texel = bitmap.lookup(uv.with_y(1.0 - uv.y));
                    texel.truncate() + 0.3 * (1.0 - texel.w)
                };
                let texture = bench.thumbnails.get(
                    ui.ctx(),
                    role.label(),
                    bench.feed.loader.arrivals.to_string(),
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
                    picked.into_iter().for_each(|index| {
                        bench.preset.set_image(role, ImageSource::BuiltIn(index))
                    });
                });
                file_row(ui, bench, part);
            });
        });
    });
}

//! The Scene tab.

use egui::Ui;
use glam::Vec3;

use super::{lamps, slots};
use crate::{
    editor::{
        commands::Command,
        material_editor::MaterialEditor,
        panel_context::{PanelContext, Pick},
        widgets,
    },
    preset::{
        Background, ImageRole, MapRole, Preset, STANDARD_VIEWS, SavedView,
        table::{Field, Meta, field_names, meta, param, params},
    },
    scene::Part,
};

pub fn show(ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
    panel.section(ui, param!(Preset.background), true, |ui, panel| {
        background(ui, panel, material)
    });
    panel.section(
        ui,
        param!(Preset.ground),
        panel.preset.has_lit_ground(),
        ground,
    );
    if Part::needed(panel.preset).contains(&Part::Map(MapRole::Environment)) {
        let help = "Soft boxes, discs and flags, which are painted into the environment.";
        panel.heading(ui, "Lamps", help, false, lamps::show);
    }
    panel.plain_section(ui, param!(Preset.display), true);
    panel.section(ui, param!(Preset.camera), true, camera);
    panel.section(ui, param!(Preset.light), true, |ui, panel| {
        panel.all_rows(ui, param!(Preset.light));
        widgets::hint(ui, "Ctrl+drag in the viewport moves the light.");
    });
    if !panel.preset.has_lit_ground() {
        panel.section(ui, param!(Preset.shadow), false, |ui, panel| {
            panel.all_rows(ui, param!(Preset.shadow));
            slots::image_card(ui, panel, ImageRole::Shadow);
        });
    }
    panel.plain_section(ui, param!(Preset.turntable), false);
    panel.heading(
        ui,
        "About this preset",
        "Its name and notes.",
        false,
        |ui, panel| {
            widgets::fields(
                ui,
                panel.preset,
                &mut panel.defaults,
                &field_names![Preset: name],
            );
            let notes = egui::TextEdit::multiline(&mut panel.preset.notes)
                .hint_text("Notes")
                .desired_rows(3);
            ui.add(notes.desired_width(f32::INFINITY))
                .accessible_name("Notes");
        },
    );
}

fn ground(ui: &mut Ui, panel: &mut PanelContext) {
    if panel.preset.can_light_ground() {
        panel.rows(ui, &params![Preset: ground.lit]);
    }
    let is_lit = panel.preset.ground.lit && panel.preset.can_light_ground();
    if is_lit {
        panel.rows(ui, &params![Preset: ground.catcher]);
    }
    panel.rows(
        ui,
        &params![Preset: ground.color, ground.radius, ground.drop],
    );
    if is_lit {
        panel.rows(
            ui,
            &params![Preset: ground.caustic_gain, ground.falloff, ground.gloss],
        );
        if panel.preset.ground.gloss > 0.0 {
            panel.rows(ui, &params![Preset: ground.roughness]);
        }
    }
}

fn views(ui: &mut Ui, panel: &mut PanelContext) {
    widgets::labelled(ui, "View", "The keys 1 to 4 choose these too.", |ui, _| {
        for (command, label) in Command::VIEWS.into_iter().zip(STANDARD_VIEWS) {
            panel.command_button(ui, command, label);
        }
    });
    let (mut chosen, mut removed) = (None, None);
    for (index, view) in panel.preset.views.iter_mut().enumerate() {
        let label = format!("Saved view {}", index + 1);
        widgets::labelled(
            ui,
            &label,
            "Its name goes into the names of its pictures.",
            |ui, width| {
                let field = egui::TextEdit::singleline(&mut view.name);
                ui.add_sized([width - 64.0, widgets::style::ROW], field)
                    .accessible_name(format!("{label} name"));
                if ui
                    .button("Go")
                    .accessible_name(format!("Go to {}", view.name))
                    .clicked()
                {
                    chosen = Some(view.camera.clone());
                }
                if ui
                    .button("×")
                    .accessible_name(format!("Remove {label}"))
                    .clicked()
                {
                    removed = Some(index);
                }
            },
        );
    }
    panel.preset.camera = chosen.unwrap_or(panel.preset.camera.clone());
    if let Some(index) = removed {
        let gone = panel.preset.views.remove(index);
        let names = panel.preset.view_names();
        panel
            .preset
            .pictures
            .views
            .retain(|name| *name != gone.name || names.contains(name));
    }
    widgets::labelled(ui, "", "", |ui, _| {
        if ui
            .button("Save view")
            .on_hover_text("Keep this camera by name, for sets of pictures.")
            .clicked()
        {
            let taken = panel.preset.view_names();
            let name = (1..)
                .map(|number| format!("view {number}"))
                .find(|name| !taken.contains(name));
            panel.preset.views.push(SavedView {
                name: name.unwrap_or_default(),
                camera: panel.preset.camera.clone(),
            });
        }
        panel.command_button(ui, Command::Fit, "Fit to frame");
    });
}

fn camera(ui: &mut Ui, panel: &mut PanelContext) {
    views(ui, panel);
    panel.rows(
        ui,
        &params![Preset: camera.fov_deg, camera.projection, camera.aperture],
    );
    if panel.preset.camera.aperture > 0.0 {
        panel.rows(ui, &params![Preset: camera.focus_distance]);
        let help = "Then click in the viewport on what should be sharp.";
        widgets::labelled(ui, "", "", |ui, _| {
            panel.pick_button(ui, Pick::Focus, "Click to focus", help)
        });
    }
    panel.more(ui, "camera", |ui, panel| {
        panel.rows(ui, &params![Preset: camera.eye, camera.target]);
    });
}

fn background(ui: &mut Ui, panel: &mut PanelContext, material: &dyn MaterialEditor) {
    const COLOR: Meta = meta(
        "Colour",
        "A plain colour. It gets no exposure or tone map, so white stays white.",
    )
    .color();
    // Switching to the environment and back brings the same colour.
    let id = egui::Id::unique("last background colour");
    let has_own_card = material
        .parts_on_show()
        .contains(&Part::Map(MapRole::Environment));
    let background = &mut panel.preset.background;
    let mut is_plain = *background != Background::Environment;
    if widgets::tabs(
        ui,
        &mut is_plain,
        &[(false, "Environment"), (true, "Plain colour")],
    ) {
        let color = ui
            .data(|data| data.get_temp(id))
            .unwrap_or(Vec3::splat(0.02));
        *background = if is_plain {
            Background::Color(color)
        } else {
            Background::Environment
        };
    }
    match background {
        Background::Color(color) => {
            widgets::field(
                ui,
                Field {
                    name: "color".into(),
                    meta: &COLOR,
                    value: color,
                },
                None,
            );
            ui.data_mut(|data| data.insert_temp(id, *color));
        }
        Background::Environment if has_own_card => {}
        Background::Environment => slots::map_card(ui, panel, material, MapRole::Environment),
    }
}

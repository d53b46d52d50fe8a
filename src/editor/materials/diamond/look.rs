//! The diamond's Material tab.

use egui::Ui;
use glam::Vec3;

use super::commands::{COMPARE_MODES, MATCH};
use crate::{
    editor::{panel_context::PanelContext, widgets},
    preset::{
        Diamond, DiamondMode, GEMS,
        table::{Field, Meta, meta, param, params},
    },
};

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let Some(diamond) = panel.preset.diamond_mut() else {
        return;
    };
    mode_row(ui, diamond);
    gem_row(ui, diamond);
    let mode = diamond.mode;
    panel.rows(ui, &params![Diamond: ior]);
    ui.horizontal(|ui| {
        panel.command_button(ui, MATCH, "Match to traced");
        panel.command_button(ui, COMPARE_MODES, "Compare modes");
    });
    if mode == DiamondMode::Cubemap {
        panel.heading(
            ui,
            "Cubemap shader",
            "The strength of each term.",
            true,
            cubemap_rows,
        );
    }
    ui.push_id(mode, |ui| {
        panel.section(
            ui,
            param!(Diamond.traced),
            mode == DiamondMode::Traced,
            traced_rows,
        );
    });
    panel.heading(
        ui,
        "Glint",
        "The highlight of the light.",
        true,
        |ui, panel| {
            panel.rows(ui, &params![Diamond: specular_strength, specular_power]);
        },
    );
    panel.plain_section(ui, param!(Preset.flare), true);
}

fn mode_row(ui: &mut Ui, diamond: &mut Diamond) {
    let modes: Vec<_> = DiamondMode::ALL
        .iter()
        .map(|mode| (*mode, mode.label()))
        .collect();
    let help = "The cheap game shader, or the physics that it imitates.";
    widgets::labelled(ui, "Mode", help, |ui, _| {
        widgets::tabs(ui, &mut diamond.mode, &modes)
    });
}

fn gem_row(ui: &mut Ui, diamond: &mut Diamond) {
    let help = "Sets the index, and the dispersion and colour of the traced stone.";
    widgets::labelled(ui, "Gem", help, |ui, width| {
        let shown = diamond.gem().map_or("Custom", |gem| gem.name);
        let names = GEMS.each_ref().map(|gem| gem.name);
        if let Some(index) = widgets::combo(ui, "Gem", shown, &names, width) {
            diamond.set_optics(GEMS[index].optics);
        }
    });
}

fn cubemap_rows(ui: &mut Ui, panel: &mut PanelContext) {
    let common = params![Diamond:
        tint, color, back_strength, back_gamma, front_strength, reflect_strength,
        dispersion_mix, fresnel_mix,
    ];
    panel.rows(ui, &common);
    panel.more(ui, "shader", |ui, panel| {
        panel.rows(ui, &params![Diamond: one_pass]);
    });
}

fn traced_rows(ui: &mut Ui, panel: &mut PanelContext) {
    if let Some(diamond) = panel.preset.diamond_mut() {
        absorption_rows(ui, &mut diamond.traced.absorption);
    }
    panel.rows(ui, &params![Diamond: traced.dispersion, traced.max_hits]);
}

/// Beer-Lambert coefficients as a colour and a density: `absorption = -ln(colour) × density`.
fn absorption_rows(ui: &mut Ui, absorption: &mut Vec3) {
    const COLOR: Meta = meta(
        "Gem colour",
        "What white light becomes after one unit of travel, at density 1.",
    )
    .color();
    const DENSITY: Meta = meta("Density", "How quickly the colour builds up.")
        .slider(0.1, 5.0, "/u")
        .within(0.01, 1000.0);
    /// A channel of the colour stays above this, since black would need endless absorption.
    const DARKEST: f32 = 4e-4;
    /// A little more than `-ln(DARKEST)`.
    const MOST_PER_DENSITY: f32 = 8.0;

    // Many pairs give the same coefficients, so the density is remembered here and the colour follows from it.
    let id = egui::Id::unique("gem density");
    let remembered = ui.data(|data| data.get_temp(id)).unwrap_or(1.0f32);
    let old_density = remembered.max(absorption.max_element() / MOST_PER_DENSITY);

    let mut color = (-*absorption / old_density).exp();
    let field = Field {
        name: "color".into(),
        meta: &COLOR,
        value: &mut color,
    };
    if widgets::field(ui, field, Some(&mut { Vec3::ONE })) {
        *absorption = (color.max(Vec3::splat(DARKEST)).map(f32::ln) * old_density).abs();
    }

    let mut density = old_density;
    let field = Field {
        name: "density".into(),
        meta: &DENSITY,
        value: &mut density,
    };
    if widgets::field(ui, field, Some(&mut 1.0f32)) {
        *absorption *= density / old_density;
        ui.data_mut(|data| data.insert_temp(id, density));
    }
}

//! The Material tab.

use egui::Ui;

use super::{Bench, slots};
use crate::{
    editor::{commands::Command, widgets},
    preset::{DiamondMode, GEMS, ImageRole},
};

pub fn show(ui: &mut Ui, bench: &mut Bench) {
    if bench.preset.diamond().is_some() {
        diamond(ui, bench)
    } else {
        character(ui, bench)
    }
}

fn diamond(ui: &mut Ui, bench: &mut Bench) {
    let Some(diamond) = bench.preset.diamond_mut() else {
        return;
    };
    widgets::labelled(
        ui,
        "Mode",
        "The cheap game shader, or the physics that it imitates.",
        |ui, _| {
            widgets::tabs(
                ui,
                &mut diamond.mode,
                &[
                    (DiamondMode::Cubemap, "Cubemap"),
                    (DiamondMode::Traced, "Traced"),
                ],
            );
        },
    );
    let is_traced = diamond.mode == DiamondMode::Traced;
    widgets::labelled(
        ui,
        "Gem",
        "Sets the index, and the dispersion and colour of the traced stone.",
        |ui, width| {
            let shown = diamond.gem().map_or("Custom", |gem| gem.name);
            if let Some(index) = widgets::combo(
                ui,
                "Gem",
                shown,
                &GEMS.each_ref().map(|gem| gem.name),
                width,
            ) {
                diamond.set_gem(&GEMS[index]);
            }
        },
    );
    bench.rows(ui, "material", &["ior"]);
    ui.horizontal(|ui| {
        bench.command_button(ui, Command::Match, "Match to traced");
        bench.command_button(ui, Command::CompareModes, "Compare modes");
    });
    if !is_traced {
        bench.heading(
            ui,
            "Cubemap shader",
            "The strength of each term.",
            true,
            |ui, bench| {
                let common = [
                    "tint",
                    "color",
                    "back_strength",
                    "back_gamma",
                    "front_strength",
                    "reflect_strength",
                    "dispersion_mix",
                    "fresnel_mix",
                ];
                bench.rows(ui, "material", &common);
                bench.more(ui, "shader", |ui, bench| {
                    _ = bench.rows(ui, "material", &["one_pass"])
                });
            },
        );
    }
    ui.push_id(is_traced, |ui| {
        bench.section(ui, "material.traced", is_traced, |ui, bench| {
            if let Some(diamond) = bench.preset.diamond_mut() {
                widgets::absorption(ui, &mut diamond.traced.absorption);
            }
            bench.rows(ui, "material.traced", &["dispersion", "max_hits"]);
        });
    });
    bench.heading(
        ui,
        "Glint",
        "The highlight of the light.",
        true,
        |ui, bench| {
            bench.rows(ui, "material", &["specular_strength", "specular_power"]);
        },
    );
    bench.plain_section(ui, "flare", true);
}

fn character(ui: &mut Ui, bench: &mut Bench) {
    bench.rows(ui, "material", &["tint", "ambient"]);
    bench.plain_section(ui, "material.highlight", true);
    bench.section(ui, "material.matcap", true, |ui, bench| {
        slots::image_card(ui, bench, ImageRole::Matcap);
        bench.all_rows(ui, "material.matcap");
    });
    for path in [
        "material.bands",
        "material.rim",
        "material.outline",
        "material.occlusion",
        "flare",
    ] {
        bench.plain_section(ui, path, false);
    }
}

//! The diamond's Material tab. It shows only the controls that act in the present mode.

use egui::Ui;

use super::commands::{COMPARE_MODES, MATCH};
use crate::{
    editor::materials::gem::{GemEdit, GemRows},
    editor::{panel_context::PanelContext, widgets},
    material::diamond::modes::Mode,
    preset::{
        Diamond, DiamondMode, Effects, MapRole, MapSource, Optics, Preset, StoneSource,
        table::{Handle, param, params},
    },
};

/// The rows of the gem stand for these, in every mode.
const OF_GEM: [Handle; 3] = params![Diamond: ior, traced.absorption, traced.dispersion];
const OF_GLINT: [Handle; 2] = params![Diamond: specular_strength, specular_power];

pub fn show(ui: &mut Ui, panel: &mut PanelContext, gem: &mut GemRows) {
    let Some(diamond) = panel.preset.diamond_mut() else {
        return;
    };
    mode_row(ui, diamond);
    gem_rows(
        ui,
        diamond,
        gem,
        panel
            .defaults
            .diamond()
            .map_or(glam::Vec3::ZERO, |opened| opened.traced.absorption),
    );
    let mode = diamond.mode;
    let is_baked = diamond.refract_map.source == MapSource::Baked;
    propose_shape(ui, panel.preset);
    let title = format!("{} shader", mode.label());
    let mode = Mode::of(mode);
    let dispersion = param!(Diamond.traced.dispersion);
    let disperses = mode.reads(dispersion) || is_baked;
    panel.rows(ui, &params![Diamond: ior]);
    if disperses {
        panel.rows(ui, &[dispersion]);
    }
    effect_rows(ui, panel, gem);
    ui.horizontal(|ui| {
        panel.command_button(ui, MATCH, "Match to traced");
        panel.command_button(ui, COMPARE_MODES, "Compare modes");
    });
    panel.heading(ui, &title, mode.game_cost, true, |ui, panel| {
        shader_rows(ui, panel, mode);
    });
    if OF_GLINT.iter().any(|param| mode.reads(*param)) {
        let help = "The highlight of the light.";
        panel.heading(ui, "Specular highlight", help, true, |ui, panel| {
            panel.rows(ui, &OF_GLINT);
        });
    }
    panel.plain_section(ui, param!(Preset.flare), true);
}

fn mode_row(ui: &mut Ui, diamond: &mut Diamond) {
    let modes: Vec<_> = DiamondMode::ALL
        .iter()
        .map(|mode| (*mode, mode.label()))
        .collect();
    let mut mode = diamond.mode;
    let help = "How the stone is drawn. The gem and its colour stay the same.";
    widgets::labelled(ui, "Mode", help, |ui, _| {
        widgets::tabs(ui, &mut mode, &modes)
    });
    diamond.set_mode(mode);
}

/// Whatever else the mode's shader takes, with the rare rows folded away.
fn shader_rows(ui: &mut Ui, panel: &mut PanelContext, mode: &Mode) {
    let is_own = |param: &Handle| !OF_GEM.contains(param) && !OF_GLINT.contains(param);
    let is_rare = |param: &Handle| {
        let field = param.field(panel.preset);
        field.is_some_and(|field| field.meta.is_rare)
    };
    // The renderer reads these, and not the shader.
    let draft_hits = mode.traces.then_some(param!(Diamond.traced.draft_hits));
    let colored_interior =
        (mode.maps.contains(&MapRole::Refract)).then_some(param!(Diamond.colored_interior));
    let own = mode
        .params()
        .chain(draft_hits)
        .chain(colored_interior)
        .filter(is_own);
    let (rare, common): (Vec<_>, Vec<_>) = own.partition(is_rare);
    panel.rows(ui, &common);
    if !rare.is_empty() {
        panel.more(ui, "shader", |ui, panel| {
            if mode.reads(param!(Diamond.color))
                && let Some(diamond) = panel.preset.diamond_mut()
            {
                let help = "The colour of Back reflect.\nIn Unity: _Color";
                widgets::hue_row(ui, "Back colour", help, &mut diamond.color);
            }
            panel.rows(ui, &rare);
        });
    }
}

fn gem_rows(ui: &mut Ui, diamond: &mut Diamond, rows: &mut GemRows, opened: glam::Vec3) {
    match rows.show(
        ui,
        // A gem that has been given an effect is still that gem.
        diamond
            .gem()
            .or(Optics {
                effects: Effects::default(),
                ..diamond.optics()
            }
            .variety()
            .map(|(gem, _)| gem))
            .map(|gem| gem.name),
        diamond.optics(),
        opened,
    ) {
        Some(GemEdit::Optics(optics)) => diamond.set_optics(*optics),
        Some(GemEdit::Absorption(absorption)) => diamond.traced.absorption = absorption,
        None => {}
    }
}

/// A gem with effects needs a dome or a ball to show them, so a faceted one is offered its usual shape.
fn propose_shape(ui: &mut Ui, preset: &mut Preset) {
    let Some(diamond) = preset.diamond() else {
        return;
    };
    let usual = diamond
        .gem()
        .and_then(|gem| gem.usual_shape)
        .map(|shape| shape());
    let is_built = !matches!(diamond.stone, StoneSource::File(_));
    let usual = usual.filter(|usual| is_built && usual.label() != diamond.stone.label());
    // In one scope, so that a row that comes or goes does not take the focus from a field below.
    ui.scope(|ui| {
        let Some(usual) = usual else {
            return;
        };
        let noun = if matches!(usual, StoneSource::Cut(_)) {
            " cut"
        } else {
            ""
        };
        let offer = format!("Use the {}{noun}", usual.label().to_lowercase());
        let help = "The shape in which this gem shows best. The Stone tab has all shapes.";
        if widgets::labelled(ui, "Usual shape", help, |ui, _| ui.button(offer).clicked()) {
            // A flare's stars suit facets, and on a dome would be taken for the gem's own star.
            if !matches!(usual, StoneSource::Cut(_)) {
                preset.flare.strength = 0.0;
            }
            super::stone::take_shape(preset, usual);
        }
    });
}

fn effect_rows(ui: &mut Ui, panel: &mut PanelContext, rows: &mut GemRows) {
    let opened = panel.defaults.diamond().map(|opened| opened.effects);
    let Some(diamond) = panel.preset.diamond_mut() else {
        return;
    };
    ui.scope(|ui| {
        if let Some(effects) = rows.show_effects(ui, diamond.optics(), opened.unwrap_or_default()) {
            diamond.set_effects(effects);
        }
        if diamond.mode == DiamondMode::Cubemap && !diamond.effects.in_use().is_empty() {
            widgets::hint(ui, "Cubemap mode shows effects only through a baked interior map. Quick mode draws them in full.");
        }
    });
}

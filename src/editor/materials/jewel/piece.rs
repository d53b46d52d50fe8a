//! The Piece tab: its model, and how it stands.

use egui::Ui;

use crate::{
    editor::{panel_context::PanelContext, panels::slots, widgets},
    geometry::jewellery::Jewellery,
    material::jewel::dressing,
    preset::{
        CutShape, Jewel, JewelModel, Pair, RingDesign, RingSetting, shipped,
        table::{self, param},
    },
    scene::Part,
};

pub fn show(ui: &mut Ui, panel: &mut PanelContext, piece: Option<&Jewellery>) {
    slots::file_row(ui, panel, Part::Model);
    let Some(jewel) = panel.preset.jewel_mut() else {
        return;
    };
    if let Some(piece) = piece {
        let stones = piece
            .parts
            .iter()
            .filter(|part| part.placement.is_some())
            .count();
        widgets::hint(
            ui,
            format!(
                "Parts: {}. Stones found: {stones}. Triangles: {}.",
                piece.parts.len(),
                piece.leaves.len()
            ),
        );
        for remark in dressing::remarks(jewel, piece) {
            widgets::warning(ui, format!("The model: {remark}."));
        }
        let lacks = |name: &String| !piece.names.has(name);
        if jewel
            .looks
            .iter()
            .flat_map(|look| &look.parts)
            .chain(jewel.recuts.iter().flat_map(|recut| &recut.parts))
            .chain(&jewel.hidden)
            .any(lacks)
            && ui.button("Forget those names").clicked()
        {
            jewel.hidden.retain(|name| !lacks(name));
            jewel
                .recuts
                .iter_mut()
                .for_each(|recut| recut.parts.retain(|name| !lacks(name)));
            jewel
                .looks
                .iter_mut()
                .for_each(|look| look.parts.retain(|name| !lacks(name)));
            jewel.looks.retain(|look| !look.parts.is_empty());
        }
    }
    let is_made = matches!(jewel.model, JewelModel::Ring(_));
    if !is_made
        && ui.button("Make a ring instead").clicked()
        && let Some(ring) = shipped::preset("solitaire")
            .as_ref()
            .and_then(|preset| preset.jewel())
    {
        jewel.clone_from(ring);
    }
    panel.section(ui, param!(Jewel.pose), true, |ui, panel| {
        panel.all_rows(ui, param!(Jewel.pose));
        panel.rows(ui, &[param!(Jewel.pair)]);
        if panel
            .preset
            .jewel()
            .is_some_and(|jewel| jewel.pair != Pair::Single)
        {
            panel.rows(ui, &[param!(Jewel.pair_gap)]);
        }
    });
    if is_made {
        panel.heading(
            ui,
            "Ring",
            "A ring that is made from a few measurements.",
            true,
            design,
        );
    }
}

fn design(ui: &mut Ui, panel: &mut PanelContext) {
    let mut opened = match panel.defaults.jewel().map(|jewel| &jewel.model) {
        Some(JewelModel::Ring(design)) => design.to_owned(),
        _ => RingDesign::default(),
    };
    let Some(Jewel {
        model: JewelModel::Ring(design),
        looks,
        hidden,
        ..
    }) = panel.preset.jewel_mut()
    else {
        return;
    };
    if widgets::fields(ui, design, &mut opened, &["setting"]) && design.setting != RingSetting::Halo
    {
        // These parts have gone by the user's own choice, which needs no warning.
        let is_plain = design.setting == RingSetting::Band;
        let is_gone = |name: &String| {
            name.starts_with("Halo") || (is_plain && !["Metal", "Band"].contains(&name.as_str()))
        };
        hidden.retain(|name| !is_gone(name));
        looks
            .iter_mut()
            .for_each(|look| look.parts.retain(|name| !is_gone(name)));
        looks.retain(|look| !look.parts.is_empty());
    }
    if design.setting == RingSetting::Band {
        widgets::fields(
            ui,
            design,
            &mut opened,
            &table::field_names![RingDesign: band_width_mm],
        );
        return super::size::made_ring_row(ui, panel);
    }
    let names: Vec<_> = CutShape::ALL.iter().map(|shape| shape.label()).collect();
    let shown = design.cut.shape.label();
    if let Some(index) = widgets::labelled(ui, "Cut", "Of the centre stone.", |ui, width| {
        widgets::combo(ui, "Cut", shown, &names, width)
    }) {
        design.cut = CutShape::ALL[index].standard_cut();
    }
    widgets::fields(
        ui,
        design,
        &mut opened,
        &table::field_names![RingDesign: stone_width_mm, claws, band_width_mm],
    );
    super::size::made_ring_row(ui, panel);
}

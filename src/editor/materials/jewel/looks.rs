//! The Material tab: what the selected parts, or else all the parts of one look, are made of.

use egui::Ui;

use super::{commands::SHOW_ALL, parts, selection::Selection};
use crate::{
    editor::{
        materials::gem::{GemEdit, GemRows},
        panel_context::PanelContext,
        widgets,
    },
    geometry::jewellery::Jewellery,
    limits,
    material::jewel::dressing::{self, Dressing, Parts, with_guesses},
    preset::{
        ALLOYS, CutShape, GlossLook, Jewel, Look, LookVariant, MetalFinish, MetalLook, Optics,
        PartLook, SurfaceLook,
        table::{Meta, field_names, meta, params},
    },
};

const ASSIGN_WIDTH: f32 = 56.0;

#[derive(Default)]
pub struct LookRows {
    /// The look whose rows show.
    current: usize,
    gem: GemRows,
}

impl LookRows {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        piece: &Jewellery,
        selection: &mut Selection,
    ) {
        let Some(jewel) = panel.preset.jewel_mut() else {
            return;
        };
        with_guesses(jewel, piece, |jewel| self.list(ui, jewel, piece, selection));
        let hidden = piece
            .covered_by(&jewel.hidden)
            .into_iter()
            .filter(|is_hidden| *is_hidden)
            .count();
        if hidden > 0 && selection.parts.is_empty() {
            ui.horizontal(|ui| {
                widgets::warning(ui, format!("Hidden parts: {hidden}"));
                panel.command_button(ui, SHOW_ALL, "Show all");
            });
        }
        ui.separator();
        match selection.parts.first() {
            Some(first) => {
                let others = selection.parts.len() - 1;
                let more = if others > 0 {
                    format!(" and {others} more")
                } else {
                    String::new()
                };
                ui.add(
                    egui::Label::new(format!("Selected: {}{more}", piece.parts[*first].name))
                        .truncate(),
                );
                parts::buttons(ui, panel, selection);
                widgets::hint(
                    ui,
                    "Changes affect only the selected parts. Click a material above to change all its parts.",
                );
            }
            None => widgets::hint(
                ui,
                "Changes affect every part with this material. Click a part in the picture to change it alone.",
            ),
        }
        if let Some(jewel) = panel.preset.jewel_mut() {
            with_guesses(jewel, piece, |jewel| {
                self.edit(ui, jewel, piece, &selection.parts)
            });
        }
        ui.separator();
        panel.rows(ui, &params![Jewel: max_hits]);
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        jewel: &mut Jewel,
        piece: &Jewellery,
        selection: &mut Selection,
    ) {
        let dressing = Dressing::of(jewel, piece);
        let selected = selection.parts.first().map(|part| dressing.assigned[*part]);
        self.current = selected
            .unwrap_or(self.current)
            .min(jewel.looks.len().saturating_sub(1));
        let mut given = None;
        for (index, look) in jewel.looks.iter().enumerate() {
            let members = dressing.parts_of(index);
            let kind = look.look.title();
            let title = if look.name.is_empty() {
                kind
            } else {
                format!("{}: {kind}", look.name)
            };
            ui.horizontal(|ui| {
                let swatch = widgets::swatch(
                    ui,
                    &format!("Material {}", index + 1),
                    look.look.swatch(),
                    index == self.current,
                );
                let can_assign = !selection.parts.is_subset(&members);
                let room = ui.available_width() - if can_assign { ASSIGN_WIDTH } else { 0.0 };
                let text = format!("{title} ({})", members.len());
                let label = egui::Button::selectable(index == self.current, &text).truncate();
                let label = ui
                    .scope(|ui| {
                        ui.set_max_width(room);
                        ui.add(label).on_hover_text(&text)
                    })
                    .inner;
                if swatch.clicked() || label.clicked() {
                    self.current = index;
                    selection.parts.clear();
                }
                if can_assign {
                    let assign = ui
                        .small_button("Assign")
                        .accessible_name(format!("Assign {title}"));
                    given = given.or(assign
                        .on_hover_text("Assign this material to the selected parts.")
                        .clicked()
                        .then_some(index));
                }
            });
        }
        if let Some(index) = given {
            self.current = dressing::dress(jewel, piece, &selection.parts, index);
        }
    }

    /// Parts that are changed apart from the others of their look get a look of their own.
    fn edit(&mut self, ui: &mut Ui, jewel: &mut Jewel, piece: &Jewellery, selected: &Parts) {
        let Some(before) = jewel.looks.get(self.current) else {
            return;
        };
        let mut edited = before.clone();
        ui.separator();
        let parts = Dressing::of(jewel, piece).parts_of(self.current);
        let has_textures = parts
            .iter()
            .any(|part| piece.parts[*part].mesh.is_painted());
        self.look_rows(ui, &mut edited.look, has_textures);
        widgets::fields(
            ui,
            &mut edited,
            &mut before.clone(),
            &field_names![PartLook: name],
        );
        ui.separator();
        variants(ui, &mut edited);
        let before = &before.clone();
        if edited.look.is_gem() {
            ui.separator();
            cut_row(
                ui,
                jewel,
                piece,
                if selected.is_empty() {
                    &parts
                } else {
                    selected
                },
            );
        }
        if edited == *before {
            return;
        }
        if selected.is_empty() || *selected == parts {
            edited.carry_edit(before);
            jewel.looks[self.current] = edited;
        } else if jewel.looks.len() < limits::JEWEL_LOOKS {
            let name = if edited.name == before.name {
                String::new()
            } else {
                edited.name
            };
            let variants = edited
                .variants
                .split_off(before.variants.len().min(edited.variants.len()));
            jewel.looks.push(PartLook {
                name,
                look: edited.look,
                variants,
                parts: Vec::new(),
            });
            let added = jewel.looks.len() - 1;
            self.current = dressing::dress(jewel, piece, selected, added);
        }
    }

    fn look_rows(&mut self, ui: &mut Ui, look: &mut Look, has_textures: bool) {
        let enamel = GlossLook {
            color: glam::vec3(0.02, 0.06, 0.3),
            roughness: 0.08,
        };
        let kinds = [
            Look::Metal(MetalLook::default()),
            Look::Gem(Optics::default()),
            Look::Pearl(GlossLook::default()),
            Look::Enamel(enamel),
            Look::Surface(SurfaceLook::default()),
        ];
        let mut kind = look.kind();
        widgets::tabs(
            ui,
            &mut kind,
            &kinds.each_ref().map(|look| (look.kind(), look.kind())),
        );
        let mut usual = kinds
            .into_iter()
            .find(|usual| usual.kind() == kind)
            .expect("every kind has a tab");
        if kind != look.kind() {
            look.clone_from(&usual);
        }
        match look {
            Look::Metal(metal) => metal_rows(ui, metal),
            Look::Gem(gem) => self.gem_rows(ui, gem),
            Look::Surface(_) => {
                _ = widgets::fields(
                    ui,
                    look,
                    &mut usual,
                    &field_names![SurfaceLook: color, roughness, metallic, opacity],
                )
            }
            Look::Pearl(_) | Look::Enamel(_) => {
                _ = widgets::fields(
                    ui,
                    look,
                    &mut usual,
                    &field_names![GlossLook: color, roughness],
                )
            }
        }
        if has_textures && matches!(look, Look::Metal(_) | Look::Surface(_)) {
            widgets::fields(ui, look, &mut usual, &field_names![MetalLook: textured]);
        }
    }

    fn gem_rows(&mut self, ui: &mut Ui, gem: &mut Optics) {
        let nearest = gem.nearest_gem();
        let is_named = (nearest.ior, nearest.dispersion) == (gem.ior, gem.dispersion);
        match self.gem.show(
            ui,
            is_named.then_some(nearest.name),
            *gem,
            nearest.default_optics().absorption,
        ) {
            Some(GemEdit::Optics(optics)) => *gem = *optics,
            Some(GemEdit::Absorption(absorption)) => gem.absorption = absorption,
            None => {}
        }
        widgets::fields(
            ui,
            gem,
            &mut nearest.default_optics(),
            &field_names![Optics: ior, dispersion],
        );
        if let Some(effects) = self
            .gem
            .show_effects(ui, *gem, nearest.default_optics().effects)
        {
            gem.effects = effects;
        }
    }
}

fn cut_row(ui: &mut Ui, jewel: &mut Jewel, piece: &Jewellery, parts: &Parts) {
    const OWN: &str = "As modelled";
    let stones: Parts = parts
        .iter()
        .copied()
        .filter(|part| piece.parts[*part].placement.is_some())
        .collect();
    let Some(first) = stones.first() else { return };
    let shown = dressing::recut_of(jewel, piece, *first).map_or(OWN, CutShape::label);
    let options: Vec<_> = [OWN]
        .into_iter()
        .chain(CutShape::ALL.iter().map(|shape| shape.label()))
        .collect();
    let help = "Gives these stones another cut, in the same place and at the same size. The setting is not changed.";
    if let Some(index) = widgets::labelled(ui, "Cut", help, |ui, width| {
        widgets::combo(ui, "Cut of these stones", shown, &options, width)
    }) {
        dressing::set_recut(
            jewel,
            piece,
            &stones,
            index.checked_sub(1).map(|index| CutShape::ALL[index]),
        );
    }
}

fn metal_rows(ui: &mut Ui, look: &mut MetalLook) {
    const COLOR: Meta = meta("Colour", "What it mirrors head-on. It changes no weight.")
        .color()
        .within(0.0, 1.0);
    const EDGE_COLOR: Meta = meta("Edge colour", "What it mirrors at 82°.")
        .color()
        .within(0.0, 1.0);
    let names: Vec<_> = ALLOYS.iter().map(|alloy| alloy.name).collect();
    let help = "Sets the colour, and the density for its weight.";
    let shown = look.alloy().name;
    if let Some(index) = widgets::labelled(ui, "Alloy", help, |ui, width| {
        widgets::combo(ui, "Alloy", shown, &names, width)
    }) {
        *look = look.in_alloy(&ALLOYS[index]);
    }
    let mut names = field_names![MetalLook: finish].to_vec();
    names.extend(
        field_names![MetalLook: finish_strength, finish_size]
            .iter()
            .filter(|_| look.finish != MetalFinish::Polished),
    );
    names.extend(field_names![MetalLook: roughness]);
    widgets::fields(ui, look, &mut MetalLook::default(), &names);

    // In the preset a zero stands for the alloy's colour, so black is kept just above it.
    let stored = |color: glam::Vec3, default| {
        if color == default {
            glam::Vec3::ZERO
        } else {
            color.max(glam::Vec3::splat(1e-4))
        }
    };
    if let Some(color) = widgets::edited(ui, &COLOR, look.color(), look.alloy().f0) {
        look.f0 = stored(color, look.alloy().f0);
    }
    let following = MetalLook {
        f82: glam::Vec3::ZERO,
        ..look.clone()
    }
    .edge_color();
    if let Some(color) = widgets::edited(ui, &EDGE_COLOR, look.edge_color(), following) {
        look.f82 = stored(color, following);
    }
}

fn variants(ui: &mut Ui, look: &mut PartLook) {
    let help = "What these parts are offered in: a picture each in a batch, and a button each on a web page.";
    let add = |ui: &mut Ui, _| {
        let button = ui.button("Add variant");
        button
            .on_hover_text("Adds a copy of what is shown. Your next edits change that copy.")
            .clicked()
    };
    if widgets::labelled(ui, "Variants", help, add) {
        // What is shown becomes a variant too, so that the copy's edits do not lose it.
        for _ in 0..if look.shown_variant().is_some() { 1 } else { 2 } {
            add_variant(look);
        }
    }
    variant_rows(ui, look);
}

fn add_variant(look: &mut PartLook) {
    let title = look.look.title();
    let names = (1..).map(|number| {
        if number == 1 {
            title.clone()
        } else {
            format!("{title} {number}")
        }
    });
    let name = names
        .into_iter()
        .find(|name| look.variants.iter().all(|variant| variant.name != *name));
    look.variants.push(LookVariant {
        name: name.unwrap_or_default(),
        look: look.look.clone(),
    });
}

fn variant_rows(ui: &mut Ui, look: &mut PartLook) {
    let shown = look.shown_variant();
    let mut number = 0;
    look.variants.retain_mut(|variant| {
        number += 1;
        widgets::labelled(
            ui,
            &format!("Variant {number}"),
            "Click its colour to show it.",
            |ui, width| {
                if widgets::swatch(
                    ui,
                    &format!("Show {}", variant.name),
                    variant.look.swatch(),
                    shown == Some(number - 1),
                )
                .clicked()
                {
                    look.look = variant.look.clone();
                }
                let field = egui::TextEdit::singleline(&mut variant.name);
                ui.add_sized([width - 56.0, widgets::style::ROW], field)
                    .accessible_name(format!("Variant {number} name"));
                !ui.button("×")
                    .accessible_name(format!("Remove variant {number}"))
                    .clicked()
            },
        )
    });
}

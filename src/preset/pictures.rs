//! A preset as the template of a set of pictures: its stage, and its rules for dressing what stands on it.

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::{
    Alloy, Look, MetalLook, Optics, Preset, STANDARD_VIEWS,
    table::{meta, section},
};
use crate::limits;

section! {
    Pictures {
        views: Vec<String> = vec![STANDARD_VIEWS[0].into()], meta("Views", "The names of the views that `{view}` stands for.");
        sizes: Vec<u32> = Vec::new(), meta("Sizes", "The sides of square pictures, in pixels, which `{size}` stands for. Without `{size}` only the largest is made.").slider(16.0, 2048.0, "px");
        metals: Vec<String> = Vec::new(),
            meta("Metals", "Each alloy makes a variant in which all metal is of it. A gold that is named without a karat keeps the piece's own.");
        gems: Vec<String> = Vec::new(), meta("Gems", "Each gem, by name, makes a variant of a stone, or of a piece's first stones.");
        transparent: bool = false, meta("Transparent", "Leave the background out.");
        fit: bool = false, meta("Fit to frame", "Centre each subject, and let it fill the picture.");
        margin: f32 = 0.08, meta("Margin", "The share of a fitted picture that stays free on each side.").bounded(0.0, 0.3, "of 1");
        outline: f32 = 0.0, meta("Outline", "A line round a transparent picture's subject, as a share of the picture's height.").bounded(0.0, 0.06, "of 1");
        outline_color: Vec3 = Vec3::splat(0.01), meta("Outline colour", "The colour of that line.").color().within(0.0, 1.0);
        glow: f32 = 0.0, meta("Outer glow", "How far a glow in the subject's own colour reaches from it, as a share of a transparent picture's height.").bounded(0.0, 0.12, "of 1");
    }
}

impl Pictures {
    pub(super) fn validate(&self) -> Result<()> {
        if let Some(side) = self
            .sizes
            .iter()
            .find(|side| !(1..=limits::IMAGE_SIDE).contains(side))
        {
            anyhow::bail!(
                "pictures.sizes has {side}; a side is from 1 pixel to the limit of {}",
                limits::IMAGE_SIDE
            );
        }
        for name in &self.metals {
            Alloy::known(name).context("pictures.metals")?;
        }
        for name in &self.gems {
            Optics::named(name).context("pictures.gems")?;
        }
        Ok(())
    }

    pub fn has_rules(&self) -> bool {
        !self.metals.is_empty() || !self.gems.is_empty()
    }
}

/// A preset in one of its variants. The name is empty for a preset that has none.
pub struct Dressed {
    pub name: String,
    pub preset: Preset,
}

impl Preset {
    /// Takes all that a template says of the surroundings and the pictures. The subject stays as it is.
    pub fn take_stage_of(&mut self, template: &Self) {
        let own = std::mem::replace(self, template.clone());
        (self.name, self.notes, self.material) = (own.name, own.notes, own.material);
        (self.turntable, self.engine) = (own.turntable, own.engine);
        // A view of one piece, such as of its clasp, is still there to ask for.
        self.views.extend(
            own.views
                .into_iter()
                .filter(|view| template.view(&view.name).is_err()),
        );
        self.take_light_of(template);
    }

    /// Takes a studio's environment, and the light that it has for a piece's stones.
    pub fn take_light_of(&mut self, studio: &Self) {
        self.environment = studio.environment.clone();
        if let Some((jewel, other)) = self.jewel_mut().zip(studio.jewel()) {
            jewel.stone_environment.clone_from(&other.stone_environment);
            jewel.metal_tint = other.metal_tint;
        }
    }

    /// Changes a lone stone, or a piece's first stones. Returns whether there was one.
    pub fn set_gem(&mut self, optics: Optics) -> bool {
        if let Some(diamond) = self.diamond_mut() {
            diamond.set_optics(optics);
            return true;
        }
        let looks = self
            .jewel_mut()
            .into_iter()
            .flat_map(|jewel| &mut jewel.looks);
        let first = looks.into_iter().find(|own| own.look.is_gem());
        first
            .map(|own| (own.look, own.variants) = (Look::Gem(optics), Vec::new()))
            .is_some()
    }

    /// Each metal keeps its finish. Returns whether there was any.
    fn set_metal(&mut self, name: &str) -> bool {
        let mut has_metal = false;
        for own in self
            .jewel_mut()
            .into_iter()
            .flat_map(|jewel| &mut jewel.looks)
        {
            let Look::Metal(metal) = &mut own.look else {
                continue;
            };
            let karat = metal.alloy().name.split(' ').next().unwrap_or_default();
            let alloy = Alloy::named(&format!("{karat} {name}")).or(Alloy::named(name));
            *metal = alloy.map_or(MetalLook::default(), |alloy| metal.in_alloy(alloy));
            own.variants.clear();
            has_metal = true;
        }
        has_metal
    }

    /// Every way of taking one of its rules' metals, one of their gems, and one of the variants that are then left.
    pub fn in_every_variant(&self) -> Result<Vec<Dressed>> {
        let Pictures { metals, gems, .. } = &self.pictures;
        let mut all = vec![Dressed {
            name: String::new(),
            preset: self.clone(),
        }];
        all = multiplied(all, |preset| by_rule(preset, metals, Self::set_metal))?;
        all = multiplied(all, |preset| {
            by_rule(preset, gems, |preset, name| {
                Optics::named(name).is_ok_and(|gem| preset.set_gem(gem))
            })
        })?;
        multiplied(all, |preset| {
            let variants = preset.variants().into_iter();
            variants
                .map(|variant| Dressed {
                    preset: preset.in_variant(&variant),
                    name: variant.name,
                })
                .collect()
        })
    }
}

/// It is empty where the rule finds nothing to change.
fn by_rule(
    preset: &Preset,
    names: &[String],
    apply: impl Fn(&mut Preset, &str) -> bool,
) -> Vec<Dressed> {
    let dressed = |name: &String| {
        let mut preset = preset.clone();
        apply(&mut preset, name).then(|| Dressed {
            name: name.clone(),
            preset,
        })
    };
    names.iter().filter_map(dressed).collect()
}

/// Replaces each by its choices, if it has any.
fn multiplied(
    all: Vec<Dressed>,
    choices_of: impl Fn(&Preset) -> Vec<Dressed>,
) -> Result<Vec<Dressed>> {
    let mut product = Vec::new();
    for dressed in all {
        let choices = choices_of(&dressed.preset);
        let prefix = if dressed.name.is_empty() {
            String::new()
        } else {
            format!("{}, ", dressed.name)
        };
        product.extend(choices.is_empty().then_some(dressed));
        product.extend(choices.into_iter().map(|choice| Dressed {
            name: prefix.clone() + &choice.name,
            ..choice
        }));
        ensure!(
            product.len() <= limits::VARIANTS,
            "its metals, gems and variants make more than the limit of {} combinations",
            limits::VARIANTS
        );
    }
    Ok(product)
}

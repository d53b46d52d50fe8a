//! What each solid of a file is taken to be made of.

use glam::Vec3;

use super::form::Form;
use crate::{
    geometry::Label,
    preset::{self, GEMS, GlossLook, Look, METALS, Metal, MetalLook, Optics, absorption_of},
};

/// What fills less of its hull than this is no stone, whatever it is called: a setting for one, perhaps.
const LEAST_FILL: f32 = 0.8;
const GEM_WORDS: &[&str] = &[
    "gem",
    "gemstone",
    "stone",
    "brilliant",
    "crystal",
    "cz",
    "diamant",
    "diamante",
    "quartz",
    "melee",
];
/// A name such as `Diamond ring` or `Stone setting` is not that of a stone.
const WHOLE_WORDS: &[&str] = &[
    "ring", "earring", "necklace", "pendant", "bracelet", "setting", "cutter",
];
const METAL_WORDS: &[&str] = &[
    "metal", "gold", "silver", "platinum", "copper", "steel", "titanium", "brass", "prong", "claw",
    "shank", "bezel",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub look: Look,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    ClearMaterial,
    Name,
    StoneShape,
    /// Whatever nothing else is said of is metal.
    Nothing,
}

impl Evidence {
    pub fn reason(self) -> &'static str {
        match self {
            Self::ClearMaterial => "its material is clear",
            Self::Name => "its name says so",
            Self::StoneShape => "it has a table and a pavilion",
            Self::Nothing => "nothing marks it as a stone",
        }
    }
}

/// Without `trusts_metal_names`, a stone's shape counts for more than its being called metal.
pub fn guess(label: &Label, form: Option<&Form>, trusts_metal_names: bool) -> Guess {
    let names: Vec<_> = label
        .names()
        .chain([label.material.origin.as_str()])
        .map(words)
        .collect();
    let found = |look, evidence| Guess { look, evidence };
    let gem = |evidence| found(Look::Gem(gem_optics(label, &names)), evidence);
    let metal = |evidence| found(Look::Metal(metal_look(label, &names)), evidence);
    let is_compact = || form.is_some_and(|form| form.fill() > LEAST_FILL);
    let is_cut = || form.is_some_and(Form::is_cut);

    if label.material.is_clear && is_compact() {
        return gem(Evidence::ClearMaterial);
    }
    for name in &names {
        let says = |words: &[&str]| words.iter().any(|word| has(name, word));
        let says_gem = says(GEM_WORDS) || GEMS.iter().any(|gem| has(name, gem.name));
        if says(&["pearl"]) && !says(WHOLE_WORDS) {
            return found(Look::Pearl(GlossLook::default()), Evidence::Name);
        } else if says(&["enamel", "ceramic"]) {
            let color = label
                .material
                .color
                .unwrap_or(Vec3::splat(0.8))
                .clamp(Vec3::ZERO, Vec3::ONE);
            return found(
                Look::Enamel(GlossLook {
                    color,
                    roughness: 0.08,
                }),
                Evidence::Name,
            );
        } else if says(METAL_WORDS) && (trusts_metal_names || !is_cut()) {
            return metal(Evidence::Name);
        } else if says_gem && !says(WHOLE_WORDS) && is_compact() {
            return gem(Evidence::Name);
        }
    }
    if is_cut() {
        gem(Evidence::StoneShape)
    } else {
        metal(Evidence::Nothing)
    }
}

/// In lower case, split wherever a word can be seen to end, as in `RoseGold_18k`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in name.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && last.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(
            letter
                .to_lowercase()
                .filter(|letter| letter.is_alphabetic()),
        );
        last = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether the words of a name hold each of a phrase's, or its plural.
fn has(name: &[String], phrase: &str) -> bool {
    let is_there = |wanted: &str| {
        let is = |word: &str| word.eq_ignore_ascii_case(wanted);
        name.iter()
            .any(|word| is(word) || word.strip_suffix('s').is_some_and(is))
    };
    phrase.split(' ').all(is_there)
}

fn gem_optics(label: &Label, names: &[Vec<String>]) -> Optics {
    /// A colour whose weakest channel is above this share of its strongest is only the tint of a renderer's glass.
    const PALE: f32 = 0.45;
    let material = &label.material;
    let named = names.iter().find_map(|name| {
        // `Emerald cut` is a shape.
        let gem = GEMS
            .iter()
            .find(|gem| has(name, gem.name) && !(gem.name == "Emerald" && has(name, "cut")))?;
        let color = gem.colors.iter().find(|color| {
            color
                .name
                .split(' ')
                .next_back()
                .is_some_and(|word| has(name, word))
        });
        Some(color.map_or(gem.default_optics(), |color| gem.optics(color)))
    });
    let mut optics = named.unwrap_or(GEMS[0].default_optics());
    // An opaque colour on a stone only marks it out in a CAD program.
    if material.is_clear && optics.absorption == Vec3::ZERO {
        if let Some(color) = material
            .color
            .filter(|color| color.min_element() < PALE * color.max_element())
        {
            optics.absorption = absorption_of((color / color.max_element()).max(Vec3::splat(0.01)));
        }
        if let Some(ior) = material
            .ior
            .filter(|ior| named.is_none() && (1.52..2.3).contains(ior))
        {
            optics.ior = ior;
            optics.dispersion = Optics {
                dispersion: 0.018,
                ..optics
            }
            .nearest_gem()
            .dispersion;
        }
    }
    optics
}

fn metal_look(label: &Label, names: &[Vec<String>]) -> MetalLook {
    /// A rougher figure is an exporter's default, and not a finish.
    const ROUGHEST: f32 = 0.45;
    const BY_NAME: [(&str, &Metal); 10] = [
        ("rose", &preset::ROSE_GOLD),
        ("pink gold", &preset::ROSE_GOLD),
        ("red gold", &preset::ROSE_GOLD),
        ("white", &preset::WHITE_GOLD),
        ("platinum", &preset::PLATINUM),
        ("silver", &preset::SILVER),
        ("steel", &preset::PLATINUM),
        ("copper", &preset::COPPER),
        ("yellow", &preset::YELLOW_GOLD),
        ("gold", &preset::YELLOW_GOLD),
    ];
    let named = names
        .iter()
        .find_map(|name| BY_NAME.iter().find(|(words, _)| has(name, words)));
    let hue = label
        .material
        .color
        .map(|color| color / color.max_element().max(1e-6));
    let is_grey = hue.is_some_and(|hue| hue.min_element() > 0.85);
    // Names often outlive a change of colour, so a warm colour counts first.
    let warm = hue.filter(|hue| !is_grey && hue.x >= hue.y && hue.y > 0.3 && hue.z < hue.y + 0.1);
    let metal = match (warm, named) {
        (Some(hue), _) if hue.y - hue.z < 0.5 * (1.0 - hue.z) - 0.08 => &preset::ROSE_GOLD,
        (Some(_), Some((_, metal))) if metal.f0.z < 0.55 => metal,
        (Some(_), _) => &preset::YELLOW_GOLD,
        (None, Some((_, metal))) => metal,
        (None, None) if is_grey => &preset::WHITE_GOLD,
        (None, None) => &METALS[0],
    };
    let polish = MetalLook::default().roughness;
    let roughness = label
        .material
        .roughness
        .filter(|roughness| *roughness < ROUGHEST);
    metal.look(roughness.map_or(polish, |roughness| {
        (roughness.max(polish) * 100.0).round() / 100.0
    }))
}

//! What each solid of a file is taken to be made of. The file's word comes first: a guess may improve on it, as by
//! taking glass for diamond, and never throws it away.
//!
//! Each rule is a small function that gives a look and its reason. The first that applies wins.

use glam::Vec3;

use super::{
    appearance::Appearance,
    form::Form,
    looks::{self, Hue},
    naming::{Named, Words},
    solids::{LEAST_FILL, Solid},
    textures::Textures,
};
use crate::{
    geometry::{FileMaterial, Label, legible},
    preset::{GlossLook, Look, LookVariant},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub look: Look,
    /// The looks of the file's own variants.
    pub variants: Vec<LookVariant>,
    /// It completes a sentence such as "It is gold, because".
    pub reason: String,
}

/// What holds for a file as a whole, and changes how far its parts' materials are believed.
#[derive(Clone, Copy, Default)]
pub struct Doubts {
    /// Stones and metal have one material between them, so it cannot tell them apart.
    pub has_one_material: bool,
    /// Nothing in it is metal, so a plain white or grey material is an exporter's default.
    pub lacks_metal: bool,
}

/// All that the rules know of a solid.
pub struct Evidence<'a> {
    pub material: &'a FileMaterial,
    pub appearance: Appearance,
    /// Each name with its words, from the one that says most.
    pub names: Vec<(String, Words)>,
    form: Option<&'a Form>,
    is_closed: bool,
    doubts: Doubts,
}

type Rule = fn(&Evidence) -> Option<(Look, String)>;

const RULES: [Rule; 7] = [
    cut_stone_in_a_shared_material,
    see_through_solid,
    telling_name,
    cut_stone,
    stated_metal,
    colored_like_metal,
    plain_surface,
];

fn names_of(label: &Label, material: &FileMaterial) -> Vec<(String, Words)> {
    let own = [&material.name, &material.origin, &label.layer, &label.name];
    let names = own
        .into_iter()
        .chain(&label.groups)
        .map(|name| legible(name));
    names.map(|name| (name.clone(), Words::of(&name))).collect()
}

/// Whether its label alone, before its shape is known, suggests a stone.
pub fn may_be_stone(label: &Label) -> bool {
    let named = names_of(label, &label.material)
        .iter()
        .find_map(|(_, words)| words.named());
    named == Some(Named::Gem) || (label.material.is_see_through() && named.is_none())
}

pub fn guess(solid: &Solid, form: Option<&Form>, textures: &Textures, doubts: Doubts) -> Guess {
    let look_of = |material: &FileMaterial| {
        let evidence = Evidence {
            material,
            appearance: Appearance::of(material, &solid.mesh, textures),
            names: names_of(&solid.label, material),
            form,
            is_closed: solid.body.is_closed && !solid.body.is_shared,
            doubts,
        };
        let found = RULES.iter().find_map(|rule| rule(&evidence));
        found.unwrap_or_else(|| {
            (
                looks::metal(&evidence),
                "the file says nothing of its material".into(),
            )
        })
    };
    let (look, reason) = look_of(&solid.label.material);
    let mut variants = Vec::<LookVariant>::new();
    for (name, material) in &solid.label.variants {
        let (look, _) = look_of(material);
        if variants.iter().all(|other| other.look != look) {
            variants.push(LookVariant {
                name: name.clone(),
                look,
            });
        }
    }
    if variants.iter().all(|variant| variant.look == look) {
        variants.clear();
    } else if variants.iter().all(|variant| variant.look != look) {
        variants.insert(
            0,
            LookVariant {
                name: look.title(),
                look: look.clone(),
            },
        );
    }
    Guess {
        look,
        variants,
        reason,
    }
}

impl Evidence<'_> {
    fn is_compact(&self) -> bool {
        self.form.is_some_and(|form| form.fill() > LEAST_FILL)
    }

    fn is_cut(&self) -> bool {
        self.form.is_some_and(Form::is_cut)
    }

    fn is_named(&self, named: Named) -> bool {
        self.names
            .iter()
            .any(|(_, words)| words.named() == Some(named))
    }

    fn is_metallic(&self) -> bool {
        self.appearance
            .metallic
            .is_some_and(|metallic| metallic >= 0.5)
    }

    /// Whether it has a colour that some metal has, or none.
    fn could_be_metal(&self) -> bool {
        self.appearance
            .color
            .is_none_or(|color| Hue::of(color) != Hue::Other)
    }
}

const BY_SHAPE: &str = "it has a table and a pavilion";

fn cut_stone_in_a_shared_material(it: &Evidence) -> Option<(Look, String)> {
    let applies = it.doubts.has_one_material && it.is_cut() && !it.is_named(Named::Mount);
    applies.then(|| (looks::gem(it), BY_SHAPE.into()))
}

fn see_through_solid(it: &Evidence) -> Option<(Look, String)> {
    // Some exporters blend every material a little, metal too.
    let is_blended_metal =
        it.is_metallic() && it.could_be_metal() && !it.is_cut() && !it.is_named(Named::Gem);
    let is_gem = if it.material.is_clear {
        it.is_compact()
            || (it.is_closed && !it.doubts.has_one_material && !it.is_named(Named::Metal))
    } else {
        it.material.is_see_through() && it.is_compact() && !is_blended_metal
    };
    (is_gem && !it.is_named(Named::Pearl))
        .then(|| (looks::gem(it), "its material lets light through".into()))
}

fn telling_name(it: &Evidence) -> Option<(Look, String)> {
    it.names.iter().find_map(|(name, words)| {
        let gloss = |default: Vec3, roughness| GlossLook {
            color: it.appearance.color.unwrap_or(default),
            roughness,
        };
        let is_stated_plain =
            it.appearance.metallic.is_some() && !it.is_metallic() && !it.could_be_metal();
        let is_shared_name = it.doubts.has_one_material && *name == it.material.name;
        let has_effects = words
            .gem()
            .is_some_and(|(gem, _)| gem.usual_shape.is_some());
        let look = match words.named()? {
            Named::Pearl => Look::Pearl(gloss(
                GlossLook::default().color,
                GlossLook::default().roughness,
            )),
            Named::Enamel if !it.appearance.is_textured => {
                Look::Enamel(gloss(Vec3::splat(0.8), 0.08))
            }
            Named::Enamel | Named::Plain if !it.is_metallic() => looks::surface(it),
            Named::Metal => looks::metal(it),
            Named::Mount if !is_stated_plain => looks::metal(it),
            // A map that shows an opal or a jade is the file's own word on its look.
            Named::Gem if has_effects && it.appearance.is_textured => looks::surface(it),
            // Only a clear stone has to be compact. A bangle can be of jade.
            Named::Gem if (it.is_compact() || (has_effects && it.is_closed)) && !is_shared_name => {
                looks::gem(it)
            }
            _ => return None,
        };
        let reason = match &look {
            Look::Metal(metal) if it.appearance.color.is_some() && !words.says_gold() => {
                match words.alloy() {
                    Some(named) if named.name == metal.alloy => "",
                    Some(_) => ", but gives it this metal's colour",
                    None => ", and its colour is nearest to this metal's",
                }
            }
            _ => "",
        };
        Some((look, format!("the file calls it `{name}`{reason}")))
    })
}

fn cut_stone(it: &Evidence) -> Option<(Look, String)> {
    let is_stud = it.is_metallic()
        && it
            .material
            .roughness
            .is_some_and(|roughness| roughness < 1.0)
        && Hue::of(it.appearance.color?).is_warm();
    let is_dull = it.appearance.is_textured && !it.material.is_see_through();
    (it.is_cut() && !is_stud && !is_dull).then(|| (looks::gem(it), BY_SHAPE.into()))
}

fn stated_metal(it: &Evidence) -> Option<(Look, String)> {
    let is_opaque =
        !it.material.is_clear && it.material.opacity.is_none_or(|opacity| opacity > 0.9);
    (it.is_metallic() && is_opaque).then(|| (looks::metal(it), "its material is metallic".into()))
}

/// Most formats cannot say that a material is metal.
fn colored_like_metal(it: &Evidence) -> Option<(Look, String)> {
    let color = it
        .appearance
        .color
        .filter(|_| !it.material.is_see_through() && it.could_be_metal())?;
    let is_default = it.doubts.lacks_metal
        && !it.appearance.is_textured
        && color.min_element() == color.max_element();
    let reason = match it.appearance.metallic {
        None => "it has a metal's colour",
        Some(_) if is_default => {
            "its material is plain white or grey, and nothing else in the file is metal"
        }
        Some(_) => return None,
    };
    Some((looks::metal(it), reason.into()))
}

fn plain_surface(it: &Evidence) -> Option<(Look, String)> {
    it.appearance.color?;
    Some((
        looks::surface(it),
        "its material is neither a metal nor a gem".into(),
    ))
}

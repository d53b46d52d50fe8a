//! The jewel material's parameters.

use std::collections::HashSet;

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::{
    Cut, FilePath, METALS, Optics, color_of,
    table::{Node, Param, choice, meta, section},
};
use crate::limits;

section! {
    Jewel {
        model: JewelModel = JewelModel::Ring(RingDesign::default()),
            meta("Model", "`Ring((...))`, or `File(\"path\")` for a whole piece as GLB, glTF, FBX, OBJ, 3DM, STL or PLY.");
        looks: Vec<PartLook> = Vec::new(),
            meta("Materials", "What its parts are made of. A part that no material names takes what its file says, or a guess.");
        hidden: Vec<String> = Vec::new(), meta("Hidden", "The names of parts that are left out.");
        pose: JewelPose = JewelPose::default(), meta("Pose", "Turns the piece apart from the camera.");
        ring_size: f32 = 54.0,
            meta("Ring size", "The inner circumference, which is the ISO size. A made ring is built to it, and a ring's file is measured by it.").slider(40.0, 76.0, "mm").within(20.0, 400.0);
        stone_width_mm: f32 = 0.0,
            meta("Stone width", "The largest stone's real width, which gives a file its size in place of the ring size; 0 for none.").slider(0.0, 20.0, "mm").within(0.0, 1000.0);
        max_hits: u32 = 32,
            meta("Bounces", "Light still inside a stone after this many bounces is spread evenly, so none is lost.").bounded(1.0, limits::MAX_HITS as f32, "max");
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JewelModel {
    Ring(RingDesign),
    File(FilePath),
}

impl Param for JewelModel {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::Ring(design) => design.node(),
            Self::File(path) => path.node(),
        }
    }
}

/// All that decides a piece's geometry.
#[derive(Clone, Debug, PartialEq)]
pub enum PieceSource {
    Ring { design: RingDesign, size_mm: f32 },
    File(FilePath),
}

section! {
    RingDesign {
        setting: RingSetting = RingSetting::Solitaire, meta("Setting", "The centre stone alone, or with a halo of small ones.");
        cut: Cut = Cut::default(), meta("Cut", "Of the centre stone.");
        stone_width_mm: f32 = 6.5, meta("Stone width", "Of the centre stone.").bounded(3.0, 12.0, "mm");
        claws: u32 = 6, meta("Claws", "How many hold the centre stone.").bounded(3.0, 8.0, "claws");
        band_width_mm: f32 = 2.2, meta("Band width", "Along the finger.").bounded(1.4, 5.0, "mm");
    }
}

choice! {
    RingSetting {
        Solitaire = "Solitaire",
        Halo = "Halo",
    }
}

section! {
    JewelPose {
        stand: Stand = Stand::AsModelled,
            meta("Placement", "Upright stands a ring on its band with its stones up. Lying lets the piece come to rest on the ground.");
        tilt_deg: f32 = 0.0, meta("Tilt", "Leans the top toward the front.").angle();
        turn_deg: f32 = 0.0, meta("Turn", "Turns it about the vertical.").angle();
    }
}

choice! {
    Stand {
        AsModelled = "As modelled",
        Upright = "Upright",
        Lying = "Lying",
    }
}

section! {
    PartLook {
        name: String = String::new(), meta("Name", "Shown in the panel, and over its buttons on a web page.");
        parts: Vec<String> = Vec::new(),
            meta("Parts", "Names of objects, nodes, layers or materials. Where two materials name a part, the name that covers fewer parts wins.");
        look: Look = Look::Metal(MetalLook::default()), meta("Material", "`Metal((...))`, `Gem((...))`, `Pearl((...))` or `Enamel((...))`.");
        variants: Vec<LookVariant> = Vec::new(),
            meta("Variants", "What these parts are offered in. The piece has a variant for each way of taking one from every material that has any.");
    }
}

section! {
    LookVariant {
        name: String = "Variant".into(), meta("Name", "On its button, and in its pictures' names.");
        look: Look = Look::Metal(MetalLook::default()), meta("Material", "What the parts are made of in this variant.");
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Look {
    Metal(MetalLook),
    Gem(Optics),
    Pearl(GlossLook),
    Enamel(GlossLook),
}

impl Param for Look {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::Metal(metal) => metal.node(),
            Self::Gem(gem) => gem.node(),
            Self::Pearl(gloss) | Self::Enamel(gloss) => gloss.node(),
        }
    }
}

section! {
    MetalLook {
        f0: Vec3 = METALS[0].f0, meta("Colour", "What it mirrors head-on.").color().within(0.0, 1.0);
        f82: Vec3 = METALS[0].f82, meta("Edge colour", "What it mirrors at 82°.").color().within(0.0, 1.0).rare();
        roughness: f32 = 0.08, meta("Roughness", "Polished is below 0.1, and satin about 0.35.").share();
    }
}

section! {
    GlossLook {
        color: Vec3 = vec3(0.86, 0.8, 0.74), meta("Colour", "Of the body, under its gloss.").color().within(0.0, 1.0);
        roughness: f32 = 0.15, meta("Roughness", "Blurs the gloss.").share();
    }
}

impl Look {
    pub fn is_gem(&self) -> bool {
        matches!(self, Self::Gem(_))
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Metal(_) => "Metal",
            Self::Gem(_) => "Gem",
            Self::Pearl(_) => "Pearl",
            Self::Enamel(_) => "Enamel",
        }
    }

    /// One colour that stands for it.
    pub fn swatch(&self) -> Vec3 {
        match self {
            // Metal mostly shows after more than one bounce.
            Self::Metal(metal) => metal.f0.powf(2.0),
            Self::Gem(gem) => color_of(gem.absorption),
            Self::Pearl(gloss) | Self::Enamel(gloss) => gloss.color,
        }
    }

    /// What a jeweller would call it, or the nearest thing that has a name.
    pub fn title(&self) -> String {
        match self {
            Self::Metal(metal) => metal.nearest_metal().name.into(),
            Self::Gem(gem) => gem.title(),
            Self::Pearl(_) | Self::Enamel(_) => self.kind().into(),
        }
    }
}

/// The same names, with a number added to each that repeats an earlier one. Pages and games choose by name.
pub fn distinct_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let free = |name: &str| {
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut candidates = std::iter::once(name.to_owned()).chain(numbered);
        candidates
            .find(|candidate| taken.insert(candidate.clone()))
            .unwrap_or_default()
    };
    names.into_iter().map(free).collect()
}

impl PartLook {
    pub fn variant_names(&self) -> Vec<String> {
        distinct_names(self.variants.iter().map(|variant| variant.name.as_str()))
    }

    pub fn title(&self) -> String {
        if self.name.is_empty() {
            self.look.title()
        } else {
            self.name.clone()
        }
    }
}

/// One way of taking a variant from every look that has any.
pub struct JewelVariant {
    pub name: String,
    /// For each look, the index of its variant.
    pub choices: Vec<Option<usize>>,
}

impl Jewel {
    pub fn source(&self) -> PieceSource {
        match self.model.clone() {
            JewelModel::Ring(design) => PieceSource::Ring {
                design,
                size_mm: self.ring_size,
            },
            JewelModel::File(path) => PieceSource::File(path),
        }
    }

    pub fn variant_count(&self) -> usize {
        let counts = self
            .looks
            .iter()
            .map(|look| look.variants.len())
            .filter(|count| *count > 0);
        counts.reduce(usize::saturating_mul).unwrap_or(0)
    }

    pub fn variants(&self) -> Vec<JewelVariant> {
        let names_by_look: Vec<_> = self.looks.iter().map(PartLook::variant_names).collect();
        let variant = |mut number: usize| {
            let mut choices = vec![None; self.looks.len()];
            let mut names = Vec::new();
            for (own_names, choice) in names_by_look.iter().zip(&mut choices).rev() {
                if let Some(index) = number.checked_rem(own_names.len()) {
                    number /= own_names.len();
                    names.insert(0, own_names[index].as_str());
                    *choice = Some(index);
                }
            }
            JewelVariant {
                name: names.join(", "),
                choices,
            }
        };
        (0..self.variant_count()).map(variant).collect()
    }

    pub fn choose_variant(&mut self, variant: &JewelVariant) {
        for (look, choice) in self.looks.iter_mut().zip(&variant.choices) {
            if let Some(index) = choice {
                look.look = look.variants[*index].look.clone();
            }
        }
    }
}

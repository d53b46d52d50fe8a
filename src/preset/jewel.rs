//! The jewel material's parameters.

use std::collections::HashSet;

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::{
    ALLOYS, Cut, Effects, Engraving, FilePath, MetalFinish, Optics, Pair, Recut, Slot,
    absorption_of, color_of,
    table::{Meta, Node, Param, choice, meta, section},
};
use crate::limits;

section! {
    Jewel {
        model: JewelModel = JewelModel::Ring(RingDesign::default()),
            meta("Model", "`Ring((...))`, or `File(\"path\")` for a whole piece as GLB, glTF, FBX, OBJ, 3DM, 3MF, STL or PLY.");
        looks: Vec<PartLook> = Vec::new(),
            meta("Materials", "What its parts are made of. A part that no material names takes what its file says, or a guess.");
        hidden: Vec<String> = Vec::new(), meta("Hidden", "The names of parts that are left out.");
        pose: JewelPose = JewelPose::default(), meta("Pose", "Turns the piece apart from the camera.");
        pair: Pair = Pair::Single, meta("Pair", "Shows two side by side, as for earrings. Weights and exports are then of both.");
        pair_gap: f32 = 0.2, meta("Gap", "The room between the two, as a share of one piece's radius.").slider(0.0, 1.0, "of 1").within(0.0, 10.0);
        recuts: Vec<Recut> = Vec::new(), meta("Other cuts", "Stones of the model that are given another cut.");
        engravings: Vec<Engraving> = Vec::new(), meta("Engravings", "Text and images that are cut into the metal.");
        stone_environment: Option<Slot> = None,
            meta("Stones' environment", "`Some((...))` is what faceted stones see, in place of the environment and the ground. They need harder light than metal.");
        metal_tint: f32 = 1.0,
            meta("Metal in stones", "How far the setting colours faceted stones. 1 is the truth, and 0 keeps diamonds white in yellow gold.").share();
        keep_frame: bool = false,
            meta("Keep framing", "Hiding parts leaves the others where they are. Otherwise they are centred and fill the picture.");
        ring_size: f32 = 0.0,
            meta("Ring size", "The inner circumference, which is the ISO size. It scales a ring's file, and a made ring is built to it. 0 keeps a file's own size, and makes size 54.").slider(40.0, 76.0, "mm").within(0.0, 400.0);
        stone_width_mm: f32 = 0.0,
            meta("Stone width", "The largest stone's real width, which gives a file its size before all else; 0 for none.").slider(0.0, 20.0, "mm").within(0.0, 1000.0);
        width_mm: f32 = 0.0,
            meta("Overall width", "The longest side of the piece, which gives a file its size if no stone width or ring size does; 0 for none.").slider(0.0, 100.0, "mm").within(0.0, 10000.0);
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
        setting: RingSetting = RingSetting::Solitaire, meta("Setting", "The centre stone alone, with a halo of small ones, or a band with no stone.");
        cut: Cut = Cut::default(), meta("Cut", "Of the centre stone.");
        stone_width_mm: f32 = 6.5, meta("Stone width", "Of the centre stone.").bounded(3.0, 12.0, "mm");
        claws: u32 = 6, meta("Claws", "How many hold the centre stone.").bounded(3.0, 8.0, "claws");
        band_width_mm: f32 = 2.2, meta("Band width", "Along the finger.").bounded(1.4, 10.0, "mm");
    }
}

choice! {
    RingSetting {
        Solitaire = "Solitaire",
        Halo = "Halo",
        Band = "Plain band",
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
        look: Look = Look::Metal(MetalLook::default()), meta("Material", "`Metal((...))`, `Gem((...))`, `Pearl((...))`, `Enamel((...))` or `Surface((...))`.");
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
    Surface(SurfaceLook),
}

impl Param for Look {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::Metal(metal) => metal.node(),
            Self::Gem(gem) => gem.node(),
            Self::Pearl(gloss) | Self::Enamel(gloss) => gloss.node(),
            Self::Surface(surface) => surface.node(),
        }
    }
}

section! {
    MetalLook {
        alloy: String = ALLOYS[0].name.into(), meta("Alloy", "Its name, which gives its density and its colour.");
        f0: Vec3 = Vec3::ZERO, meta("Colour", "What it mirrors head-on. It changes no weight, and (0, 0, 0) takes the alloy's.").color().within(0.0, 1.0);
        f82: Vec3 = Vec3::ZERO, meta("Edge colour", "What it mirrors at 82°; (0, 0, 0) follows the colour.").color().within(0.0, 1.0).rare();
        roughness: f32 = 0.08, meta("Roughness", "Blurs its reflections. A finish adds to it.").share();
        finish: MetalFinish = MetalFinish::Polished, meta("Finish", "How its surface is worked. The model needs no UVs for it.");
        finish_strength: f32 = 1.0, meta("Strength", "How deep the scratches, the grain or the dents are.").bounded(0.0, 2.0, "×");
        finish_size: f32 = 1.0, meta("Grain size", "How large they are.").slider(0.3, 3.0, "×").within(0.1, 20.0);
        textured: bool = false, TEXTURED;
    }
}

const TEXTURED: Meta = meta(
    "File's textures",
    "The maps and vertex colours in the model's file multiply its colour, roughness and metalness.",
);

section! {
    /// All that is neither a metal nor a gem: a cord, a strap, a dial or a box.
    SurfaceLook {
        color: Vec3 = vec3(0.25, 0.12, 0.06), meta("Colour", "Its base colour.").color().within(0.0, 1.0);
        roughness: f32 = 0.5, meta("Roughness", "Blurs its reflections. Plastic is about 0.3, and cloth 1.").share();
        metallic: f32 = 0.0, meta("Metallic", "How much it mirrors as a metal does. It is never weighed.").share();
        opacity: f32 = 1.0, meta("Opacity", "Below 1, what lies behind it shows through.").share();
        textured: bool = false, TEXTURED;
    }
}

section! {
    GlossLook {
        color: Vec3 = vec3(0.86, 0.8, 0.74), meta("Colour", "The colour under its gloss.").color().within(0.0, 1.0);
        roughness: f32 = 0.15, meta("Roughness", "Blurs the gloss.").share();
    }
}

impl Look {
    pub fn is_gem(&self) -> bool {
        matches!(self, Self::Gem(_))
    }

    /// What it is traced as, if that is a gem. A pearl is one that is covered in nacre.
    pub fn optics(&self) -> Option<Optics> {
        const NACRE_IOR: f32 = 1.53;
        match self {
            Self::Gem(gem) => Some(*gem),
            Self::Pearl(gloss) => Some(Optics {
                ior: NACRE_IOR,
                dispersion: 0.0,
                absorption: absorption_of(gloss.color),
                effects: Effects {
                    pearl: 1.0,
                    frost: gloss.roughness,
                    ..Effects::default()
                },
            }),
            Self::Metal(_) | Self::Enamel(_) | Self::Surface(_) => None,
        }
    }

    /// Whether the maps and vertex colours of the model's file multiply it.
    pub fn is_textured(&self) -> bool {
        match self {
            Self::Metal(metal) => metal.textured,
            Self::Surface(surface) => surface.textured,
            Self::Gem(_) | Self::Pearl(_) | Self::Enamel(_) => false,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Metal(_) => "Metal",
            Self::Gem(_) => "Gem",
            Self::Pearl(_) => "Pearl",
            Self::Enamel(_) => "Enamel",
            Self::Surface(_) => "Surface",
        }
    }

    /// One colour that stands for it.
    pub fn swatch(&self) -> Vec3 {
        match self {
            // Metal mostly shows after more than one bounce.
            Self::Metal(metal) => metal.color().powf(1.7),
            Self::Gem(gem) => color_of(gem.absorption),
            Self::Pearl(gloss) | Self::Enamel(gloss) => gloss.color,
            Self::Surface(surface) => surface.color,
        }
    }

    /// What a jeweller would call it, or the nearest thing that has a name.
    pub fn title(&self) -> String {
        match self {
            Self::Metal(metal) => metal.alloy().name.into(),
            Self::Gem(gem) => gem.title(),
            Self::Pearl(_) | Self::Enamel(_) | Self::Surface(_) => self.kind().into(),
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

/// A hammered ring is hammered in each of its golds. A variant that had another finish keeps that, and so does one of
/// the same alloy, which can only be there to differ in something else.
fn carry_finish(variants: &mut [LookVariant], old: &MetalLook, new: &MetalLook) {
    let finish = |metal: &MetalLook| (metal.finish, metal.finish_strength, metal.finish_size);
    for variant in variants {
        if let Look::Metal(other) = &mut variant.look
            && other.alloy != old.alloy
            && finish(other) == finish(old)
        {
            (other.finish, other.finish_strength, other.finish_size) = finish(new);
        }
    }
}

impl PartLook {
    /// The place of the variant that is on show. Of two that are alike, it is the newer.
    pub fn shown_variant(&self) -> Option<usize> {
        self.variants
            .iter()
            .rposition(|variant| variant.look == self.look)
    }

    /// A change of the look changes the variant that was on show, unless it is a switch to another variant.
    pub fn carry_edit(&mut self, before: &Self) {
        let is_edit = self.variants == before.variants && self.shown_variant().is_none();
        let Some(index) = before.shown_variant().filter(|_| is_edit) else {
            return;
        };
        let variant = &mut self.variants[index];
        // A name that only said what it was made of would now be untrue.
        let stem = variant
            .name
            .trim_end_matches(|letter: char| letter.is_numeric() || letter == ' ')
            .to_lowercase();
        let (old_title, title) = (before.look.title(), self.look.title());
        if title != old_title && !stem.is_empty() && old_title.to_lowercase().ends_with(&stem) {
            variant.name = title;
        }
        variant.look = self.look.clone();
        if let (Look::Metal(old), Look::Metal(new)) = (&before.look, &self.look) {
            carry_finish(&mut self.variants, old, new);
        }
    }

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
                size_mm: self.made_ring_size(),
            },
            JewelModel::File(path) => PieceSource::File(path),
        }
    }

    pub fn made_ring_size(&self) -> f32 {
        const STANDARD: f32 = 54.0;
        if self.ring_size == 0.0 {
            STANDARD
        } else {
            self.ring_size
        }
    }

    /// Call it after any edit. Each look's change also goes to the variant that it showed `before`.
    pub fn carry_edits(&mut self, before: &Self) {
        if self.looks.len() == before.looks.len() {
            for (look, before) in self.looks.iter_mut().zip(&before.looks) {
                look.carry_edit(before);
            }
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

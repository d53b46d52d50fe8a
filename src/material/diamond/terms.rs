//! The terms of the diamond's modes. Those that code asks for have constants of their own.

use crate::preset::{Effect, EffectSet};
use crate::render::Technique;
use crate::render::terms::{
    CAUSTIC, FINAL, GROUND_SHADOW, NORMAL, SHADOW, Term,
    TermKind::{Factor, Part, Tinge, View},
    term,
};

pub(super) const OF_CUBEMAP: &[Term] = &[
    FINAL,
    BACK_REFRACT,
    BACK_REFLECT,
    FRONT_REFRACT,
    FRONT_REFLECT,
    ENV_COLOR,
    SPECULAR,
    term(View, "back", "Back facets", "Both terms of the back facet."),
    term(
        View,
        "front",
        "Front facets",
        "The front facet's refraction and coloured reflection.",
    ),
    NORMAL,
    SHADOW,
    GROUND_SHADOW,
    CAUSTIC,
];

pub(super) const OF_QUICK: &[Term] = &[
    FINAL,
    REFLECTION,
    TRANSMISSION,
    FIRE,
    of_effect(Effect::Haze),
    of_effect(Effect::Frost),
    of_effect(Effect::Glow),
    of_effect(Effect::Cracks),
    of_effect(Effect::Inclusions),
    of_effect(Effect::Zoning),
    of_effect(Effect::PlayOfColor),
    of_effect(Effect::Sheen),
    of_effect(Effect::Star),
    of_effect(Effect::Opaque),
    of_effect(Effect::Pearl),
    SPECULAR,
    NORMAL,
    SHADOW,
    GROUND_SHADOW,
    CAUSTIC,
];

pub(super) const OF_TRACED: &[Term] = &[
    FINAL,
    REFLECTION,
    TRANSMISSION,
    FIRE,
    of_effect(Effect::Haze),
    of_effect(Effect::Frost),
    of_effect(Effect::Glow),
    of_effect(Effect::Cracks),
    of_effect(Effect::Inclusions),
    of_effect(Effect::Zoning),
    of_effect(Effect::PlayOfColor),
    of_effect(Effect::Sheen),
    of_effect(Effect::Star),
    of_effect(Effect::Opaque),
    of_effect(Effect::Pearl),
    SPECULAR,
    term(
        View,
        "hits",
        "Bounce count",
        "The mean number of internal bounces: blue is 2, green 8, red 14 or more.",
    ),
    ASET,
    NORMAL,
    SHADOW,
    GROUND_SHADOW,
    CAUSTIC,
];

pub const BACK_REFRACT: Term = term(
    Part,
    "back-refract",
    "Back refract",
    "The environment, refracted by the back facet.",
);
pub const BACK_REFLECT: Term = term(
    Part,
    "back-reflect",
    "Back reflect",
    "The interior map, mirrored in the back facet.",
);
pub const FRONT_REFRACT: Term = term(
    Part,
    "front-refract",
    "Front refract",
    "The interior map, refracted by the front facet.",
);
pub const FRONT_REFLECT: Term = term(
    Part,
    "front-reflect",
    "Front reflect",
    "The environment, mirrored in the front facet.",
);
pub const ENV_COLOR: Term = term(
    Factor,
    "env-color",
    "envColor",
    "The light map and the dispersion map, which multiply the front reflection.",
);
pub const SPECULAR: Term = term(Part, "specular", "Specular", "The highlight of the light.");
pub const REFLECTION: Term = term(
    Part,
    "reflection",
    "Reflection",
    "Light mirrored by the first surface.",
);
pub const TRANSMISSION: Term = term(
    Part,
    "transmission",
    "Transmitted",
    "Light that has been inside the stone.",
);
const FIRE: Term = term(Tinge, "fire", "Fire", "The colour that dispersion adds.");
pub const ASET: Term = term(
    View,
    "aset",
    "ASET",
    "Where light comes from: green to 45° above the girdle, red to 75°, blue above; black is leakage.",
);

/// A stone has an effect's term only while it has the effect.
const fn of_effect(effect: Effect) -> Term {
    match effect {
        Effect::Haze => term(Part, "haze", "Haze", "Light that the haze has scattered."),
        Effect::Frost => term(
            Part,
            "frost",
            "Frost",
            "The soft reflection of a frosted surface.",
        ),
        Effect::Glow => term(Part, "glow", "Glow", "The light that the stone makes."),
        Effect::Cracks => term(
            Part,
            "cracks",
            "Cracks",
            "Light that the cracks mirror or make.",
        ),
        Effect::Inclusions => term(
            Part,
            "inclusions",
            "Inclusions",
            "Light that needles and specks mirror.",
        ),
        Effect::Zoning => term(
            View,
            "zoning",
            "Zoning",
            "The stone's colour just under its surface.",
        ),
        Effect::PlayOfColor => term(Part, "play-of-color", "Play of colour", "Opal's flashes."),
        Effect::Sheen => term(Part, "sheen", "Sheen", "The floating cloud."),
        Effect::Star => term(Part, "star", "Star", "The bands of a star or a cat's eye."),
        Effect::Opaque => term(
            Part,
            "opaque",
            "Opaque body",
            "Light that the body has scattered back.",
        ),
        Effect::Pearl => term(
            Part,
            "pearl",
            "Pearl",
            "The nacre's lustre and its soft light.",
        ),
    }
}

/// A bit for each of a technique's terms that belongs to none of these effects, but to another.
pub fn absent(technique: &Technique, effects: EffectSet) -> u32 {
    let lacking = Effect::ALL.iter().filter(|effect| !effects.has(**effect));
    let place = |effect: &Effect| {
        technique
            .terms
            .iter()
            .position(|term| term.name == of_effect(*effect).name)
    };
    lacking
        .filter_map(place)
        .fold(0, |bits, place| bits | 1 << place)
}

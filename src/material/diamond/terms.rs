//! The terms of the diamond's modes. Those that code asks for have constants of their own.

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

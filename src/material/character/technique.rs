//! How the character is shaded: its shaders, parameters and terms.

use crate::{
    preset::Character,
    render::{
        Technique,
        params::shader_params,
        shader_file::shader,
        terms::{
            FINAL, NORMAL, SHADOW, Term,
            TermKind::{Factor, Part, Picture, View},
            term,
        },
    },
};

pub static TECHNIQUE: Technique = Technique {
    name: "character",
    title: "Kirby material",
    params_struct: "CharacterParams",
    params: shader_params![Character:
        tint, blend, ambient, color_sharpness,
        highlight.enabled, highlight.tightness,
        matcap.enabled, matcap.bias, matcap.tint, matcap.intensity, matcap.power, matcap.transposed,
        bands.enabled, bands.count, bands.shade, bands.softness,
        rim.color, rim.enabled, rim.width,
        outline.enabled, outline.width, outline.color,
        occlusion.enabled, occlusion.strength, occlusion.reach,
        jelly.depth, jelly.backlight, jelly.ior, jelly.glow, jelly.bubbles, jelly.bubble_size,
        face.range, face.tiling, face.offset, face.lit,
        eyes.kind, eyes.color1, eyes.left, eyes.color2, eyes.right, eyes.tiling, eyes.offset,
        eyes.position, eyes.size, eyes.columns, eyes.rows,
        mouth.kind, mouth.index, mouth.tiling, mouth.offset,
        mouth.position, mouth.size, mouth.columns, mouth.rows,
    ],
    terms: TERMS,
    default_samples: 16,
    portable: &[
        crate::optics::shaders::REFLECTANCE,
        crate::optics::shaders::PATTERNS,
        shader!("character/portable/shapes"),
        shader!("character/portable/body"),
        shader!("character/portable/markings"),
        shader!("character/portable/skin"),
        shader!("character/portable/jelly"),
        shader!("character/portable/face"),
        shader!("character/portable/shading"),
    ],
    host: &[shader!("character/host"), shader!("character/terms")],
};

const TERMS: &[Term] = &[
    FINAL,
    term(
        Part,
        "diffuse",
        "Diffuse",
        "Half-Lambert light on the body's colour, plus ambient.",
    ),
    term(Part, "highlight", "Highlight", "The hard toon highlight."),
    term(View, "fresnel", "Fresnel", "How strongly the matcap shows."),
    term(
        Part,
        "env-specular",
        "Matcap",
        "The matcap times the Fresnel term.",
    ),
    term(Part, "eyes", "Eyes", "Both eyes."),
    term(Part, "mouth", "Mouth", "The mouth."),
    SHADOW,
    term(
        View,
        "base",
        "Base colour",
        "The shapes' blended colours, unlit.",
    ),
    term(
        View,
        "bands",
        "Bands",
        "The light that falls on the body, in bands where they are on.",
    ),
    term(Part, "rim", "Rim", "The rim light."),
    term(Part, "outline", "Outline", "Where the outline is drawn."),
    term(
        Factor,
        "occlusion",
        "Occlusion",
        "What creases multiply the diffuse term by.",
    ),
    term(
        Part,
        "jelly-through",
        "Through",
        "What is seen in and behind jelly, coloured by its thickness.",
    ),
    term(
        Part,
        "jelly-glow",
        "Inner glow",
        "The soft light inside jelly.",
    ),
    term(Part, "jelly-bubbles", "Bubbles", "The bubbles in jelly."),
    term(
        View,
        "jelly-thickness",
        "Thickness",
        "How far the eye looks through jelly: mid-grey is its colour depth.",
    ),
    NORMAL,
    term(
        View,
        "depth",
        "Depth",
        "White is near, across the character's bounding sphere.",
    ),
    term(
        View,
        "steps",
        "March steps",
        "Marching steps: blue is 4, green 20, red 36 or more.",
    ),
    term(
        View,
        "face-uv",
        "Face UV",
        "A grid over the face: green is the eye mask, blue the mouth's, orange is stretched.",
    ),
    FACE_GUIDES,
];

pub const FACE_GUIDES: Term = term(
    Picture,
    "face-guides",
    "Face guides",
    "The whole picture under the face grid.",
);

/// A bit for each term that only jelly has.
pub fn jelly_terms() -> u32 {
    let numbered = TERMS.iter().zip(0..);
    numbered
        .map(|(term, bit)| u32::from(term.name.starts_with("jelly-")) << bit)
        .sum()
}

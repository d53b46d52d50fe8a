//! The table of shading terms. The command line, the thumbnails, the probe and the shaders' switch all come from it.

use std::fmt::Write;

use anyhow::{Context, Result};

use crate::preset::{DiamondMode, Material, Preset};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shading {
    Cubemap,
    Traced,
    Character,
}

#[derive(Debug, PartialEq)]
pub struct Term {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// WGSL for its colour, from the material's `Terms` in `t`.
    value: &'static str,
    /// WGSL that takes it out of `final`; empty where it is no part of it.
    mute: &'static str,
}

const fn term(
    name: &'static str,
    label: &'static str,
    value: &'static str,
    help: &'static str,
) -> Term {
    Term {
        name,
        label,
        help,
        value,
        mute: "",
    }
}

impl Term {
    const fn muted_by(self, mute: &'static str) -> Self {
        Self { mute, ..self }
    }

    pub fn can_mute(&self) -> bool {
        !self.mute.is_empty()
    }

    /// Whether it only scales other terms, so that soloing one of those must leave it on.
    pub fn is_factor(&self) -> bool {
        self.mute.contains("1.0")
    }

    /// Whether it is a whole picture, with background, flare and display.
    pub fn is_picture(&self) -> bool {
        matches!(self.name, "final" | "face-guides")
    }
}

const WHOLE: &str = "The whole picture.";
const SPECULAR: &str = "The glint of the light.";
const NORMAL: Term = term(
    "normal",
    "Normal",
    "0.5 * t.normal + 0.5",
    "The outward normal in world space, as 0.5 N + 0.5.",
);
const SHADOW: Term = term(
    "shadow",
    "Shadow",
    "vec3f(0.0)",
    "How much the shadow covers the ground, where the subject does not.",
);

#[rustfmt::skip]
const CUBEMAP: &[Term] = &[
    term("final", "Final", "back_sum(t.back) + front_sum(params, t.front) + t.front.specular", WHOLE),
    term("back-refract", "Back refract", "t.back.back_refract", "The environment, refracted by the back facet.").muted_by("t.back.back_refract = vec3f()"),
    term("back-reflect", "Back reflect", "t.back.back_reflect", "The interior map, mirrored in the back facet.").muted_by("t.back.back_reflect = vec3f()"),
    term("front-refract", "Front refract", "t.front.front_refract", "The interior map, refracted by the front facet.").muted_by("t.front.front_refract = vec3f()"),
    term("front-reflect", "Front reflect", "t.front.front_reflect", "The environment, mirrored in the front facet.").muted_by("t.front.front_reflect = vec3f()"),
    term("env-color", "envColor", "t.front.env_color", "The light map and the dispersion map, which multiply the front reflection.").muted_by("t.front.env_color = vec3f(1.0)"),
    term("specular", "Specular", "t.front.specular", SPECULAR).muted_by("t.front.specular = vec3f()"),
    term("back", "Back", "back_sum(t.back)", "Both terms of the back facet."),
    term("front", "Front", "front_sum(params, t.front)", "The front facet's refraction and coloured reflection."),
    NORMAL,
    SHADOW,
];

#[rustfmt::skip]
const TRACED: &[Term] = &[
    term("final", "Final", "traced_sum(t.traced)", WHOLE),
    term("reflection", "Reflection", "t.traced.reflection", "Light mirrored by the first surface.").muted_by("t.traced.reflection = vec3f()"),
    term("transmission", "Transmitted", "t.traced.transmission", "Light that has been inside the stone.").muted_by("t.traced.transmission = vec3f()"),
    term("fire", "Fire", "t.fire", "The colour that dispersion adds."),
    term("specular", "Specular", "t.traced.specular", SPECULAR).muted_by("t.traced.specular = vec3f()"),
    term("hits", "Hit count", "heat(t.traced.hits / 16.0)", "The mean number of internal hits: blue is 2, green 8, red 14 or more."),
    term("aset", "ASET", "t.traced.reflection + t.traced.transmission", "Where light comes from: green to 45° above the girdle, red to 75°, blue above; black is leakage."),
    NORMAL,
    SHADOW,
];

#[rustfmt::skip]
const CHARACTER: &[Term] = &[
    term("final", "Final", "character_sum(params, t.character)", WHOLE),
    term("diffuse", "Diffuse", "t.character.diffuse", "Half-Lambert light on the body's colour, plus ambient.").muted_by("t.character.diffuse = vec3f()"),
    term("highlight", "Highlight", "t.character.highlight", "The hard toon highlight.").muted_by("t.character.highlight = vec3f()"),
    term("fresnel", "Fresnel", "vec3f(t.character.fresnel)", "How strongly the matcap shows."),
    term("env-specular", "Matcap", "t.character.env_specular", "The matcap times the Fresnel term.").muted_by("t.character.env_specular = vec3f()"),
    term("eyes", "Eyes", "t.character.eyes.rgb", "Both eyes.").muted_by("t.character.eyes = vec4f()"),
    term("mouth", "Mouth", "t.character.mouth.rgb", "The mouth.").muted_by("t.character.mouth = vec4f()"),
    SHADOW,
    term("base", "Base colour", "t.character.base", "The shapes' blended colours, unlit."),
    term("bands", "Bands", "t.character.light", "The light that falls on the body, in bands where they are on."),
    term("rim", "Rim", "t.character.rim", "The rim light.").muted_by("t.character.rim = vec3f()"),
    term("outline", "Outline", "vec3f(t.character.outline)", "Where the outline is drawn.").muted_by("t.character.outline = 0.0"),
    term("occlusion", "Occlusion", "vec3f(t.character.occlusion)", "What creases multiply the diffuse term by.").muted_by("t.character.occlusion = 1.0"),
    NORMAL,
    term("depth", "Depth", "vec3f(t.depth)", "White is near, across the character's bounding sphere."),
    term("steps", "Steps", "heat(t.steps / 40.0)", "Marching steps: blue is 4, green 20, red 36 or more."),
    term("face-uv", "Face UV", "t.face_grid", "A grid over the face: green is the eye mask, blue the mouth's, orange is stretched."),
    term("face-guides", "Face guides", "mix(character_sum(params, t.character), t.face_grid, 0.45)", "The whole picture under the face grid."),
];

impl Shading {
    pub const ALL: [Self; 3] = [Self::Cubemap, Self::Traced, Self::Character];

    pub fn of(preset: &Preset) -> Self {
        match &preset.material {
            Material::Kirby(_) => Self::Character,
            Material::Diamond(diamond) if diamond.mode == DiamondMode::Traced => Self::Traced,
            Material::Diamond(_) => Self::Cubemap,
        }
    }

    /// `final` comes first.
    pub fn terms(self) -> &'static [Term] {
        match self {
            Self::Cubemap => CUBEMAP,
            Self::Traced => TRACED,
            Self::Character => CHARACTER,
        }
    }

    pub fn term_index(self, name: &str) -> Result<usize> {
        self.terms()
            .iter()
            .position(|term| term.name == name)
            .with_context(|| {
                let names: Vec<_> = self.terms().iter().map(|term| term.name).collect();
                format!(
                    "this material has no term `{name}`; its terms are {}",
                    names.join(", ")
                )
            })
    }

    /// How many samples a picture gets unless told otherwise.
    pub fn default_samples(self) -> u32 {
        if self == Self::Traced { 64 } else { 16 }
    }

    /// WGSL for `pick_term`, and the indices of the terms that shaders treat specially.
    pub(super) fn picker_source(self) -> String {
        let mut source = String::new();
        let (mut mutes, mut cases) = (String::new(), String::new());
        for (
            index,
            Term {
                name, value, mute, ..
            },
        ) in self.terms().iter().enumerate()
        {
            let _ = writeln!(
                source,
                "const {}_TERM = {index}u;",
                name.to_uppercase().replace('-', "_")
            );
            let _ = writeln!(cases, "if sampling.term == {index}u {{ return {value}; }}");
            if !mute.is_empty() {
                let _ = writeln!(
                    mutes,
                    "if (sampling.muted & {}u) != 0u {{ {mute}; }}",
                    1 << index
                );
            }
        }
        let whole = self.terms()[0].value;
        source
            + &format!(
                "fn pick_term(terms: Terms) -> vec3f {{\nvar t = terms;\nif INSPECTS {{\n{mutes}{cases}}}\nreturn {whole};\n}}\n"
            )
    }
}

//! Shading terms. The command line, the thumbnails, the probe and the shaders' switch all follow
//! from a technique's list of them. `shaders/common/terms.wgsl` says what a term needs in WGSL.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};

use crate::{limits, preset::Preset};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// As `--term` takes it.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: TermKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TermKind {
    /// A whole picture, with background, flare and display.
    Picture,
    /// Part of `final`, which can be muted.
    Part,
    /// It scales other parts, so soloing one of those must leave it on. It can be muted.
    Factor,
    /// Only for looking at.
    View,
    /// A view of signed light, of which only the colour is shown.
    Tinge,
    /// A view of a lit ground alone. These follow the others in a technique's list.
    Ground,
    /// Stands for one view for each of the material's looks. It comes last.
    Mask,
}

pub const fn term(
    kind: TermKind,
    name: &'static str,
    label: &'static str,
    help: &'static str,
) -> Term {
    Term {
        name,
        label,
        help,
        kind,
    }
}

pub const FINAL: Term = term(TermKind::Picture, "final", "Final", "The whole picture.");
pub const NORMAL: Term = term(
    TermKind::View,
    "normal",
    "Normal",
    "The outward normal in world space, as 0.5 N + 0.5.",
);
pub const SHADOW: Term = term(
    TermKind::View,
    "shadow",
    "Shadow",
    "How much the painted shadow covers the ground, where the subject does not.",
);

pub const GROUND_SHADOW: Term = term(
    TermKind::Ground,
    "ground-shadow",
    "Ground shadow",
    "The share of the sky's light that reaches a lit ground, without the subject: a picture to multiply by.",
);
pub const CAUSTIC: Term = term(
    TermKind::Ground,
    "caustic",
    "Caustic",
    "The light that the subject throws on a lit ground, where 1 is that of open ground: a picture to add.",
);

pub const MASK: Term = term(
    TermKind::Mask,
    "mask",
    "Mask",
    "White where one material is assigned: `mask-1` for the first in the preset, and so on.",
);

/// The terms that a preset's picture has. A shot counts among these.
pub fn of(preset: &Preset) -> Vec<Term> {
    static MASKS: LazyLock<Vec<Term>> = LazyLock::new(|| {
        let numbered = |number| Term {
            name: format!("{}-{number}", MASK.name).leak(),
            label: format!("{} {number}", MASK.label).leak(),
            ..MASK
        };
        (1..=limits::JEWEL_LOOKS).map(numbered).collect()
    });
    let own = |term: Term| match term.kind {
        TermKind::Ground if !preset.has_lit_ground() => Vec::new(),
        TermKind::Mask => MASKS[..preset.material.mask_count()].to_vec(),
        _ => vec![term],
    };
    let terms = preset
        .material
        .technique()
        .terms_without(preset.material.absent_terms());
    terms.into_iter().flat_map(own).collect()
}

/// Among those of [`of`], for a name that the user gave.
pub fn index(preset: &Preset, name: &str) -> Result<usize> {
    let names: Vec<_> = of(preset).iter().map(|term| term.name).collect();
    if let Some(index) = names.iter().position(|own| *own == name) {
        return Ok(index);
    }
    let is_of_ground = |term: &Term| term.kind == TermKind::Ground && term.name == name;
    ensure!(
        !preset.material.technique().terms.iter().any(is_of_ground),
        "the term `{name}` needs a lit ground: set ground.enabled and ground.lit"
    );
    bail!(
        "this material has no term `{name}`; its terms are {}",
        names.join(", ")
    )
}

impl Term {
    pub fn can_mute(&self) -> bool {
        matches!(self.kind, TermKind::Part | TermKind::Factor)
    }

    pub fn is_factor(&self) -> bool {
        self.kind == TermKind::Factor
    }

    pub fn is_picture(&self) -> bool {
        self.kind == TermKind::Picture
    }
}

/// WGSL for `pick_term`, and a constant `NAME_TERM` with each term's index.
pub(super) fn picker_source(terms: &[Term]) -> String {
    let mut indices = String::new();
    let mut mutes = String::new();
    let mut cases = String::new();
    for (index, term) in terms.iter().enumerate() {
        let name = term.name.replace('-', "_");
        indices += &format!("const {}_TERM = {index}u;\n", name.to_uppercase());
        let test = if term.kind == TermKind::Mask {
            ">="
        } else {
            "=="
        };
        cases += &format!("if sampling.term {test} {index}u {{ return term_{name}(t); }}\n");
        if term.can_mute() {
            let bit = 1 << index;
            mutes += &format!("if (sampling.muted & {bit}u) != 0u {{ mute_{name}(&t); }}\n");
        }
    }
    format!(
        "{indices}
        fn pick_term(terms: Terms) -> vec3f {{
            var t = terms;
            if INSPECTS {{ {mutes} {cases} }}
            return term_final(t);
        }}"
    )
}

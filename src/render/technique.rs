//! One way of shading a material, as a row of a table.

use super::{
    params::{self, ShaderParam},
    shader_file::{ShaderFile, joined},
    terms::{self, Term},
};

/// Two are equal if their names are.
pub struct Technique {
    /// What tells it from the others, as in the cache of compiled shaders.
    pub name: &'static str,
    /// For the manual, and for labels on the GPU.
    pub title: &'static str,
    /// The WGSL struct that is made from `params`.
    pub params_struct: &'static str,
    pub params: &'static [ShaderParam],
    /// [`terms::FINAL`] comes first.
    pub terms: &'static [Term],
    /// How many samples a picture gets unless told otherwise.
    pub default_samples: u32,
    /// The shading maths. It has no bindings or globals, so that engines can take it as it is.
    pub portable: &'static [ShaderFile],
    /// What runs it in our renderer: its bindings, `shade(ray)`, and a function for each term.
    pub host: &'static [ShaderFile],
}

impl Technique {
    /// `more_params` follow its own in its struct.
    pub fn portable_source(&self, more_params: &[&ShaderParam]) -> String {
        let all = self.params.iter().chain(more_params.iter().copied());
        params::declaration(self.params_struct, all) + &joined(self.portable)
    }

    /// Its terms, without those whose bits are set.
    pub fn terms_without(&self, absent: u32) -> Vec<Term> {
        let numbered = self.terms.iter().zip(0..);
        numbered
            .filter(|(_, bit)| absent >> bit & 1 == 0)
            .map(|(term, _)| *term)
            .collect()
    }

    pub(super) fn renderer_source(&self, absent_terms: u32) -> String {
        self.portable_source(&[])
            + &joined(self.host)
            + &terms::picker_source(&self.terms_without(absent_terms))
    }
}

impl PartialEq for Technique {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Technique {}

impl std::hash::Hash for Technique {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl std::fmt::Debug for Technique {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

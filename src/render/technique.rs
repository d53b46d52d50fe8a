//! One way of shading a material, as a row of a table.

use anyhow::{Context, Result};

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
    pub fn portable_source(&self) -> String {
        params::declaration(self.params_struct, self.params) + &joined(self.portable)
    }

    pub(super) fn renderer_source(&self) -> String {
        self.portable_source() + &joined(self.host) + &terms::picker_source(self.terms)
    }

    pub fn index_of(&self, term: &Term) -> Option<usize> {
        self.terms.iter().position(|own| own.name == term.name)
    }

    /// For a name that the user gave.
    pub fn term_index(&self, name: &str) -> Result<usize> {
        let index = self.terms.iter().position(|term| term.name == name);
        index.with_context(|| {
            let names: Vec<_> = self.terms.iter().map(|term| term.name).collect();
            let names = names.join(", ");
            format!("this material has no term `{name}`; its terms are {names}")
        })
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

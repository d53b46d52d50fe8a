//! The wrappers in `shaders/engines`, with one material's snippets.

use anyhow::Result;
use minijinja::{AutoEscape, Environment, Value, context, syntax::SyntaxConfig, value::Serde};
use rustc_hash::FxHashMap;

use crate::material::engine::{Template, templates};

const COMMON: &[Template] = templates!("engines": "README.txt", "core.txt", "usage.txt");

pub struct Templates {
    sources: FxHashMap<&'static str, &'static str>,
    compiled: Environment<'static>,
    /// What every template sees.
    common: Value,
}

impl Templates {
    /// Of two sources with one name, the later wins.
    pub fn new(sources: &[Template], common: &serde_json::Value) -> Result<Self> {
        let sources: FxHashMap<_, _> = [COMMON, sources].concat().into_iter().collect();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build()?;
        let mut compiled = Environment::new();
        compiled.set_syntax(syntax);
        compiled.set_auto_escape_callback(|_| AutoEscape::None);
        compiled.add_filter("rust_string", |text: &str| format!("{text:?}"));
        // JavaScript is copied as it stands.
        for (name, source) in sources.iter().filter(|(name, _)| !name.ends_with(".js")) {
            compiled.add_template(name, source)?;
        }
        Ok(Self {
            sources,
            compiled,
            common: Value::from(Serde(common)),
        })
    }

    /// A file as it stands.
    pub fn text(&self, name: &str) -> &'static str {
        self.sources[name]
    }

    /// A template, filled from what is common and from `own`, which wins.
    pub fn fill(&self, name: &str, own: serde_json::Value) -> Result<String> {
        let seen = context! { ..Value::from(Serde(&own)), ..self.common.clone() };
        Ok(self.compiled.get_template(name)?.render(seen)?)
    }
}

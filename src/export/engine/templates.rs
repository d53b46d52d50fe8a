//! The files of `shaders/engines`, embedded.

use std::sync::LazyLock;

use anyhow::Result;
use minijinja::{Environment, Value, context, syntax::SyntaxConfig, value::Serde};

macro_rules! embed {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../shaders/engines/", $name)))),*] };
}

const FILES: [(&str, &str); 24] = embed![
    "README.txt",
    "glsl/body.glsl",
    "three/vertex.glsl",
    "three/varyings.glsl",
    "three/fragment.glsl",
    "three/material.js",
    "three/character.js",
    "three/demo.js",
    "three/data.d.ts",
    "three/index.html",
    "godot/shader.gdshader",
    "godot/material.tres",
    "godot/scene.tscn",
    "godot/texture.import",
    "godot/character.gd",
    "godot/scene_light.gd",
    "unity/shader.shader",
    "unity/body.hlsl",
    "unity/shadow.shader",
    "unity/material.mat",
    "unity/asset.meta",
    "unity/character.prefab",
    "unity/CharacterPlayer.cs",
    "three/display.glsl"
];

/// A file as it stands.
pub fn text(name: &str) -> &'static str {
    FILES
        .iter()
        .find(|file| file.0 == name)
        .expect("a test runs every export")
        .1
}

/// A template, filled from `common` and from `own`, which wins.
pub fn fill(name: &str, common: &impl serde::Serialize, own: serde_json::Value) -> Result<String> {
    static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
        let mut templates = Environment::new();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build();
        templates.set_syntax(syntax.expect("the usual delimiters"));
        templates.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
        for (name, source) in FILES.iter().filter(|file| !file.0.ends_with(".js")) {
            templates
                .add_template(name, source)
                .expect("a test runs every export");
        }
        templates
    });
    Ok(TEMPLATES
        .get_template(name)?
        .render(context! { ..Value::from(Serde(&own)), ..Value::from(Serde(common)) })?)
}

//! `nodes-data.js`: the material for WebGPURenderer, in the language of each of its two backends.

use anyhow::Result;
use serde_json::{Value, json};

use super::unindented;
use crate::{
    export::engine::{
        contents::ExportContents,
        textures::Texture,
        translate::{Language, translate},
    },
    material::engine::literals,
    render::shader_file::shader,
};

/// `nodes.js` keeps a character's pose, or a shape's facts, in this grid.
const OWN_ROWS: &str = "own_rows";

/// `tone_map` is WGSL.
pub fn data(contents: &ExportContents, tone_map: &str) -> Result<Value> {
    let ExportContents {
        form,
        program,
        templates,
        textures,
        ..
    } = contents;
    let mut wgsl = [
        &program.wgsl,
        shader!("engines/mesh_point").text,
        &templates.fill("drawn.wgsl", json!({}))?,
    ]
    .concat();
    for table in &form.shader.tables {
        let rows: Vec<_> = table
            .rows
            .iter()
            .map(|row| format!("vec4f({})", literals(row.to_array())))
            .collect();
        let (name, rows) = (table.name, rows.join(", "));
        wgsl += &format!(
            "const {name}_rows = array({rows});\nfn {name}(i: i32) -> vec4f {{ return {name}_rows[i]; }}\n"
        );
    }

    let own_grids = [form.shader.own_grids, &[OWN_ROWS]].concat();
    let mut host: Vec<_> = textures.iter().flat_map(Texture::signatures).collect();
    host.extend(
        own_grids
            .iter()
            .map(|name| format!("{name}(x: i32, y: i32) -> vec4f")),
    );
    let grids: Vec<_> = form
        .shader
        .grids
        .iter()
        .map(|grid| grid.name)
        .chain(own_grids.iter().copied())
        .collect();
    let readers = |is_wgsl: bool| {
        templates.fill(
            "three/node-textures.txt",
            json!({ "is_wgsl": is_wgsl, "node_grids": grids }),
        )
    };
    let read = textures
        .iter()
        .filter(|texture| !texture.signatures().is_empty());
    Ok(json!({
        "wgsl": unindented(&format!("var<private> environment_flip: f32;\n{}{wgsl}", readers(true)?)),
        "glsl": unindented(&format!("float environment_flip;\n{}{}", readers(false)?, translate(&wgsl, &host, &[], Language::Glsl)?)),
        "toneMapWgsl": tone_map,
        "toneMapGlsl": translate(tone_map, &[], &[], Language::Glsl)?,
        "parameters": program.arguments,
        "textures": read.map(|texture| texture.name).chain(own_grids).collect::<Vec<_>>(),
    }))
}

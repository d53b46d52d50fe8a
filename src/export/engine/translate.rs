//! Portable WGSL to bare GLSL ES and HLSL functions, by naga.
//!
//! Stand-ins for what the host supplies go in first, and are cut out of the result.

use anyhow::{Context, Result};
use naga::back::{glsl, hlsl};

use crate::render::program;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Glsl,
    Hlsl,
}

/// `host` holds WGSL signatures. No local will take one of the `reserved` names, since Godot forbids shadowing.
pub fn translate(
    source: &str,
    host: &[String],
    reserved: &[&str],
    language: Language,
) -> Result<String> {
    let stand_in = |signature: &String| {
        format!(
            "fn {signature} {{ return {}(); }}\n",
            signature.rsplit("-> ").next().unwrap_or_default()
        )
    };
    let stand_ins: String = host
        .iter()
        .map(stand_in)
        .chain(reserved.iter().map(|name| format!("fn {name}() {{}}\n")))
        .collect();
    let whole = format!(
        "fn cut_from() {{}}\n{stand_ins}fn cut_to() {{}}\n{source}\n@fragment fn main() {{}}"
    );
    let (module, info) = program::parse(&whole)?;
    let mut text = String::new();
    if language == Language::Glsl {
        let options = glsl::Options {
            version: glsl::Version::new_gles(300),
            writer_flags: glsl::WriterFlags::INCLUDE_UNUSED_ITEMS,
            ..Default::default()
        };
        let pipeline = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Fragment,
            entry_point: "main".into(),
            multiview: None,
        };
        glsl::Writer::new(
            &mut text,
            &module,
            &info,
            &options,
            &pipeline,
            Default::default(),
        )?
        .write()?;
    } else {
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V5_0,
            restrict_indexing: false,
            force_loop_bounding: false,
            ..Default::default()
        };
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
    }
    let cut = || {
        let (types, rest) = text.split_once("void cut_from()")?;
        let functions = rest
            .split_once("void cut_to()")?
            .1
            .split_once('}')?
            .1
            .rsplit_once("void main()")?
            .0;
        let types = types
            .lines()
            .filter(|line| !line.starts_with("#version") && !line.starts_with("precision "));
        Some(format!(
            "{}\n\n{}",
            types.collect::<Vec<_>>().join("\n").trim(),
            functions.trim()
        ))
    };
    cut().context("the translated shader has an unexpected shape")
}

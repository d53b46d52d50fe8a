//! Portable WGSL to bare GLSL ES and HLSL functions, by naga.
//!
//! Stand-ins for what the host supplies go in first, and are cut out of the result.

use anyhow::{Context, Result};
use naga::{
    Module,
    back::{glsl, hlsl},
    proc::BoundsCheckPolicies,
    valid::ModuleInfo,
};

use crate::render::program;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Glsl,
    Hlsl,
}

/// `host` holds WGSL signatures. No local will take one of the `reserved` names, since Godot
/// forbids shadowing.
pub fn translate(
    source: &str,
    host: &[String],
    reserved: &[&str],
    language: Language,
) -> Result<String> {
    let mut stand_ins = String::new();
    for signature in host {
        let returned = signature.rsplit("-> ").next().unwrap_or_default();
        stand_ins += &format!("fn {signature} {{ return {returned}(); }}\n");
    }
    for name in reserved {
        stand_ins += &format!("fn {name}() {{}}\n");
    }
    // Unless `main` is for fragments alone, naga leaves out the functions that take derivatives.
    let whole = format!(
        "fn cut_from() {{}}\n{stand_ins}fn cut_to() {{}}\n{source}\n@fragment fn main() {{ discard; }}"
    );
    let (module, info) = program::parse(&whole)?;
    let text = match language {
        Language::Glsl => to_glsl(&module, &info)?,
        Language::Hlsl => to_hlsl(&module, &info)?,
    };
    without_stand_ins(&text).context("the translated shader has an unexpected shape")
}

fn to_glsl(module: &Module, info: &ModuleInfo) -> Result<String> {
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
    let unchecked = BoundsCheckPolicies::default();
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, unchecked)?.write()?;
    // Godot knows only the short name.
    Ok(text.replace("mat3x3", "mat3"))
}

fn to_hlsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_0,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    // Unmarked, an HLSL compiler tries to unroll each loop, which takes minutes for nested ones.
    Ok(text.replace("while(true)", "[loop] while(true)"))
}

/// The types and the source's own functions, without the preamble, the stand-ins and `main`.
fn without_stand_ins(text: &str) -> Option<String> {
    let (head, rest) = text.split_once("void cut_from()")?;
    let (_, rest) = rest.split_once("void cut_to()")?;
    let (_, rest) = rest.split_once('}')?;
    let (functions, _) = rest.rsplit_once("void main()")?;
    let is_preamble = |line: &str| line.starts_with("#version") || line.starts_with("precision ");
    let types: Vec<_> = head.lines().filter(|line| !is_preamble(line)).collect();
    Some(format!(
        "{}\n\n{}",
        types.join("\n").trim(),
        functions.trim()
    ))
}

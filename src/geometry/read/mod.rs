//! The readers of meshes and faceting designs.

mod beside;
pub(super) mod designs;
mod fbx;
mod gltf;
mod mtl;
mod obj;
mod ply;
mod rhino;
mod scalar;
mod stl;
mod three_mf;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::soup::{Allowance, Soup};
use crate::{files, limits};

pub const EXTENSIONS: &[&str] = &[
    "obj", "stl", "ply", "fbx", "gltf", "glb", "3dm", "3mf", "asc", "gem", "gcs",
];

/// With less transmission, a material is only meant to look waxy.
const LEAST_TRANSMISSION: f32 = 0.2;

const AS_MESH: &str = "export the stone as a mesh: GLB, OBJ, STL, PLY or FBX";
const IN_CAD: &str = "open it in a CAD program, such as FreeCAD, and export it as STL or OBJ";
const IN_BLENDER: &str = "open it in Blender and export it as glTF 2.0 (.glb)";

/// Models that are not read: their extensions, the format's name, and what to do instead.
const OTHER_FORMATS: &[(&[&str], &str, &str)] = &[
    (&["step", "stp"], "STEP", IN_CAD),
    (&["iges", "igs"], "IGES", IN_CAD),
    (&["dxf", "dwg"], "AutoCAD", IN_CAD),
    (&["amf"], "AMF", IN_CAD),
    (&["off"], "OFF", IN_CAD),
    (&["blend"], "Blender", IN_BLENDER),
    (&["usd", "usda", "usdc", "usdz"], "USD", IN_BLENDER),
    (&["abc"], "Alembic", IN_BLENDER),
    (&["dae"], "COLLADA", AS_MESH),
    (&["drc"], "bare Draco", AS_MESH),
    (&["x3d", "wrl"], "X3D and VRML", AS_MESH),
    (&["3ds", "max"], "3ds Max", AS_MESH),
    (&["ma", "mb"], "Maya", AS_MESH),
    (&["c4d"], "Cinema 4D", AS_MESH),
    (&["skp"], "SketchUp", AS_MESH),
    (&["ztl", "zpr"], "ZBrush", AS_MESH),
    (&["sldprt", "sldasm"], "SolidWorks", AS_MESH),
    (&["f3d"], "Fusion", AS_MESH),
    (&["jcd"], "JewelCAD", AS_MESH),
];

/// Whether the extension is that of a model, so that reading it gives a stone or says how to save it instead.
pub fn is_model(extension: &str) -> bool {
    EXTENSIONS.contains(&extension) || other_format(extension).is_some()
}

fn other_format(extension: &str) -> Option<(&'static str, &'static str)> {
    OTHER_FORMATS
        .iter()
        .find(|(extensions, ..)| extensions.contains(&extension))
        .map(|&(_, name, advice)| (name, advice))
}

/// A design lists planes, and always has its table up.
pub fn is_design(path: &Path) -> bool {
    matches!(files::extension(path).as_str(), "asc" | "gem" | "gcs")
}

/// The other files that reading a model may open: a glTF's buffers, an OBJ's materials, and textures.
pub fn companion_files(path: &Path) -> Vec<PathBuf> {
    let list = match files::extension(path).as_str() {
        "gltf" | "glb" => gltf::companion_files,
        "obj" => |bytes: &[u8], folder: &Path| mtl::companion_files(&files::text(bytes), folder),
        "fbx" => fbx::companion_files,
        _ => return Vec::new(),
    };
    let bytes = files::read(path, limits::STONE_BYTES).unwrap_or_default();
    list(&bytes, &files::folder_of(path))
}

pub(super) fn soup(path: &Path, allowance: Allowance) -> Result<Soup> {
    let extension = files::extension(path);
    if let Some((name, advice)) = other_format(&extension) {
        bail!("Glisten does not read {name} files; {advice}");
    }
    ensure!(
        EXTENSIONS.contains(&extension.as_str()),
        "not a stone that Glisten reads ({})",
        EXTENSIONS.join(", ")
    );
    let bytes = files::read(path, limits::STONE_BYTES)?;
    ensure!(!bytes.is_empty(), "the file is empty");
    let folder = &files::folder_of(path);
    match extension.as_str() {
        "obj" => obj::read(&bytes, folder, allowance),
        "3mf" => three_mf::read(&bytes, allowance),
        "stl" => stl::read(&bytes, allowance),
        "ply" => ply::read(&bytes, allowance),
        "fbx" => fbx::read(&bytes, folder, allowance),
        "3dm" => rhino::read(&bytes, allowance),
        "asc" => designs::asc(&bytes),
        "gem" => designs::gem(&bytes),
        "gcs" => designs::gcs(&bytes),
        _ => gltf::read(&bytes, folder, allowance),
    }
}

/// Each line with its number, from 1. Lines end in LF, CR LF or CR, and DOS programs end a file with Ctrl+Z.
fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.trim_end_matches('\x1a')
        .lines()
        .flat_map(|line| line.split('\r'))
        .zip(1..)
}

/// The next three words as numbers, which may be NaN or infinite.
fn three_numbers<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<glam::DVec3> {
    let mut number = || {
        let word = words.next().unwrap_or_default();
        word.parse().or_else(|_| {
            refuse_decimal_comma(word)?;
            bail!("a vertex needs three numbers, such as 1.5 0 -2")
        })
    };
    Ok(glam::dvec3(number()?, number()?, number()?))
}

/// Some programs write numbers in the manner of the computer's language. A comma may also part
/// thousands or values, so it is named and not guessed at.
fn refuse_decimal_comma(word: &str) -> Result<()> {
    let has_comma = word.contains(',') && word.replacen(',', ".", 1).parse::<f64>().is_ok();
    ensure!(
        !has_comma,
        "`{word}` has a decimal comma, and the format needs a point; export it again with English number settings, or replace the commas"
    );
    Ok(())
}

const ONLY_NURBS: &str =
    "the file has NURBS surfaces and no faces; export the stone again as a polygon mesh";

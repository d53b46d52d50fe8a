//! A material, as the engines' exporters see it.

use anyhow::Result;
use glam::{DAffine3, Vec3, Vec4};
use serde::Serialize;

use crate::{
    geometry::write::Mesh,
    job::Progress,
    picture::Image,
    preset::{
        ImageRole, MapRole, Material, Preset, Slot,
        table::{Handle, choice},
    },
    render::params::ShaderParam,
    scene::Scene,
};

choice! {
    Engine {
        /// Shaders for URP and the built-in pipeline, materials, maps with their import settings, and a prefab
        Unity = "Unity",
        /// Godot 4 shaders, materials and a scene
        Godot = "Godot",
        /// A Rust module for Bevy 0.19, with a plugin, a material and its maps
        Bevy = "Bevy",
        /// A viewer for a web page, and materials for three.js
        Three = "Web",
        /// One GLB with standard materials
        Gltf = "glTF",
    }
}

/// What an engine can do. A material asks these, and not which engine it is.
#[derive(Clone, Copy)]
pub struct Abilities {
    /// Whether it runs our shaders. Otherwise it gets standard materials, which it lights itself.
    pub runs_shaders: bool,
    pub texture_storage: TextureStorage,
    /// Whether its export shows the editor's background, ground, flare, exposure and tone map.
    pub shows_editor_view: bool,
    /// Whether it has a reflection probe that our shaders are not allowed to read.
    pub hides_its_probe: bool,
    /// Whether it imports a GLB without an add-on.
    pub reads_gltf: bool,
}

/// How an engine keeps a texture on the GPU.
#[derive(Clone, Copy, PartialEq)]
pub enum TextureStorage {
    /// BC6H, BC7 or ASTC 4×4, at a byte a texel.
    Compressed,
    /// R11G11B10 or RGBA8, at four bytes a texel.
    Plain,
}

/// Why a preset that offers no engine cannot be exported to one.
pub const NO_MATERIAL: &str =
    "this preset has no material for an engine; export its environment as a cubemap";

pub trait ForEngines {
    /// Those that it has snippets for. A new engine is offered once a material lists it.
    fn engines(&self) -> &'static [Engine];

    /// The one that the export panel shows until the user chooses.
    fn usual_engine(&self) -> Engine {
        Engine::Unity
    }

    /// Whether the preset's `engine.variants` mean anything to it.
    fn takes_color_variants(&self) -> bool {
        true
    }

    /// The shaders that it can be exported with, if there are several.
    fn shader_choices(&self) -> Vec<ShaderChoice> {
        Vec::new()
    }

    /// The slots that its engine shader reads.
    fn map_needs(&self) -> &'static [MapNeed] {
        &[]
    }

    /// Of those, the only one that this engine gets, if it does not get them all. It is read as the environment.
    fn only_map(&self, _scene: &Scene, _engine: Abilities) -> Option<MapRole> {
        None
    }

    /// What an engine that runs shaders needs to draw it. `stem` starts its files' names.
    fn engine_form(
        &self,
        scene: &Scene,
        stem: &str,
        engine: Abilities,
        progress: &Progress,
    ) -> Result<EngineForm>;

    /// As a GLB of standard materials. The first look is the preset's own.
    fn glb(&self, scene: &Scene, looks: &[ColorVariant], progress: &Progress) -> Result<Vec<u8>>;

    /// A preset with this material in a variant's colour, or else its own, and without anything
    /// long that neither properties nor a GLB's materials read.
    fn recolored(&self, color: Option<Vec3>) -> Material;

    /// What the editor shows of it and this engine will not.
    fn omissions(&self, scene: &Scene, engine: Abilities) -> Vec<&'static str>;

    /// The material in a cheaper technique, where engines can run that and not its own.
    fn stand_in(&self, _scene: &Scene) -> Option<Material> {
        None
    }

    /// Whether engines cannot run its technique on this scene, so that it is matched first.
    fn needs_matching(&self, _scene: &Scene) -> bool {
        false
    }

    /// The width, height and depth of its mesh, in the engine's units.
    fn exported_size(&self, _scene: &Scene) -> Option<Vec3> {
        None
    }
}

pub struct ShaderChoice {
    pub name: &'static str,
    /// What it is the right choice for, as in "a phone".
    pub suits: &'static str,
    /// Whether the export dialog starts from it.
    pub is_proposed: bool,
    /// Whether it is an imitation that has not been tuned yet, and so is matched first.
    pub is_untuned: bool,
    pub material: Material,
}

/// One of the materials that share a shader: the preset's own, or a colour variant.
pub struct ColorVariant {
    pub name: String,
    pub stem: String,
    pub preset: Preset,
}

pub struct EngineForm {
    pub shader: EngineShader,
    /// `None` where its own templates say what it is drawn on.
    pub mesh: Option<Mesh>,
    /// How it stands in the exported scene or prefab.
    pub stance: DAffine3,
    /// Where the editor shows it, which the demo page follows.
    pub world_from_mesh: DAffine3,
    pub companions: Vec<Companion>,
    /// What its templates, and its `object.js`, see as `own`.
    pub own: serde_json::Value,
    /// For a subject that a web page traces at rest.
    pub tracer: Option<PageTracer>,
    /// For a subject of many meshes, in place of `mesh`.
    pub assembly: Option<Assembly>,
}

/// Stones that our shader draws, in a setting that the engine's own materials draw. Lengths are in metres.
pub struct Assembly {
    /// A GLB, and the same as plain meshes for an engine that reads no glTF. Loose stones have neither.
    pub setting_glb: Option<Vec<u8>>,
    pub setting: Vec<PlainMesh>,
    /// The stones' meshes, each of radius 1.
    pub shapes: Vec<Mesh>,
    pub gems: Vec<AssembledGem>,
}

pub struct PlainMesh {
    pub mesh: Mesh,
    pub color: Vec3,
    pub metallic: f32,
    pub roughness: f32,
}

/// All the stones of one gem and one shape. They share a material.
pub struct AssembledGem {
    pub look: ColorVariant,
    pub shape: usize,
    /// The value of the property `shape_row`, which tells the shader where this shape's facets are in its grid.
    pub shape_row: usize,
    pub places: Vec<DAffine3>,
}

/// The editor's tracer for a web page. Its snippets have `tracer.glsl`, which supplies `host`.
pub struct PageTracer {
    /// It follows the files of the page's own stage.
    pub wgsl: String,
    pub host: &'static [&'static str],
    /// What its script reads, besides the shader.
    pub data: serde_json::Value,
}

#[derive(Default)]
pub struct EngineShader {
    /// What follows the technique's portable source: constants, and the functions that snippets call.
    pub wgsl: String,
    /// `three.glsl`, `godot.gdshader` and `unity.hlsl`, each of which extends that engine's wrapper, and `drawn.wgsl`
    /// for the engines that speak WGSL.
    /// Any file in an engine's `mesh` folder can be replaced by one of the same name.
    pub snippets: &'static [Template],
    /// The WGSL signatures of functions that the snippets supply.
    pub snippet_functions: Vec<&'static str>,
    pub drawing: Drawing,
    /// Parameters that could not work if a game changed them. They are compiled in.
    pub fixed: Vec<&'static ShaderParam>,
    /// Parameters that this subject has besides its technique's.
    pub more_params: Vec<&'static ShaderParam>,
    /// The [`switches`](crate::render::switches) that are on.
    pub switches: Vec<&'static str>,
    pub images: Vec<ImageNeed>,
    pub grids: Vec<Grid>,
    pub tables: Vec<Table>,
    /// Textures of exact numbers that its own script makes. `drawn.wgsl` reads them as grids.
    pub own_grids: &'static [&'static str],
    /// The light that replaces the lower half of the environment, for a subject that stands on a lit ground.
    pub floor_light: Option<Vec3>,
}

impl EngineShader {
    /// All that its struct of parameters has.
    pub fn params(&self, preset: &Preset) -> Vec<&'static ShaderParam> {
        let own = preset.material.technique().params.iter();
        own.chain(self.more_params.iter().copied()).collect()
    }
}

/// A file's name and text.
pub type Template = (&'static str, &'static str);

/// Embeds files of a folder of `shaders/`, as in `templates!("diamond/engines/cubemap": "three.glsl")`.
macro_rules! templates {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$((
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $folder, "/", $name)),
        )),*]
    };
}
pub(crate) use templates;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Drawing {
    /// Back faces are drawn first, and front faces added to them.
    pub has_back_pass: bool,
    /// Only back faces are drawn, so that the eye can be inside the mesh.
    pub draws_far_side: bool,
    /// The fragment shader writes a depth of its own.
    pub writes_depth: bool,
    pub suits_any_mesh: bool,
    /// Normals are blended across a triangle.
    pub is_smooth: bool,
}

/// A slot, which WGSL reads as `NAME(d)`, where NAME ends the slot's path.
pub struct MapNeed {
    pub role: MapRole,
    /// The edge of a face where the engine compresses it to a byte a texel.
    pub compressed_side: u32,
    /// The edge where a texel takes four bytes.
    pub plain_side: u32,
    /// It gives WGSL `NAME_coarse(d, side)` too: the mip whose faces have that edge.
    pub has_mips: bool,
    /// Whether a byte a channel will do for the web.
    pub may_be_coarse: bool,
    /// Whether it has lamps of a few texels, which must keep their power and their size.
    pub has_small_lamps: bool,
}

impl MapNeed {
    /// The edge of a face as it is exported.
    pub fn side(&self, slot: &Slot, storage: TextureStorage) -> u32 {
        /// One block of a compressed texture.
        const LEAST_SIDE: u32 = 4;
        match storage {
            _ if !slot.has_automatic_size() => slot.export_size.max(LEAST_SIDE),
            TextureStorage::Plain => self.plain_side,
            TextureStorage::Compressed => self.compressed_side,
        }
    }
}

/// A slot for a flat image, which WGSL reads as `NAME(uv)`, with v up.
pub struct ImageNeed {
    pub role: ImageRole,
    pub name: &'static str,
    /// The parameter that chooses it.
    pub source: Handle,
    /// Those that the shader reads, such as `rgb`. With none, only the alpha is kept, over white.
    pub channels: &'static str,
    pub repeats: bool,
    /// Each side is divided by this.
    pub reduction: u32,
}

/// A texture of exact numbers, which WGSL reads as `NAME(column, row)`. A texel takes 16 bytes.
pub struct Grid {
    pub name: &'static str,
    pub texels: Image,
}

/// A short list of constants, which WGSL reads as `NAME(i)`.
pub struct Table {
    pub name: &'static str,
    pub rows: Vec<Vec4>,
}

/// A further file. Templates find its name in `files`, and for Unity its GUID in `guids`, by `key`.
pub struct Companion {
    pub key: &'static str,
    /// The engines that get it, as for a script in one engine's language.
    pub only_for: &'static [Engine],
    pub name: String,
    /// Taken where another export in the folder has `name`.
    pub spare_name: Option<String>,
    pub contents: Contents,
}

pub enum Contents {
    /// One of the shader's snippets, by name.
    Snippet(&'static str),
    Bytes(Vec<u8>),
}

/// Rounded to six decimals, which print briefly and never with an exponent that an engine might
/// not read.
pub fn numbers(values: impl IntoIterator<Item = f32>) -> Vec<f64> {
    // Adding zero turns -0 into 0.
    let rounded = |value| (f64::from(value) * 1e6).round() / 1e6 + 0.0;
    values.into_iter().map(rounded).collect()
}

/// Exact literals with commas between, for any of the shading languages.
pub fn literals(values: impl IntoIterator<Item = f32>) -> String {
    let literals: Vec<_> = values
        .into_iter()
        .map(|value| format!("{value:?}"))
        .collect();
    literals.join(", ")
}

/// The sRGB curve, carried on past 1.
pub fn unbounded_srgb(linear: f32) -> f32 {
    if linear <= 1.0 {
        crate::picture::color::encode(linear)
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    }
}

pub fn css_color(linear: Vec3) -> String {
    let [red, green, blue] = crate::picture::color::srgb_bytes(linear);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

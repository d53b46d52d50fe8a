//! The one shader assembler. A program is a list of files, with the constants that it is compiled
//! for, so that the usual picture pays for no more than it uses.

use anyhow::{Result, anyhow};

use super::{
    shader_file::{ShaderFile, joined, shader},
    technique::Technique,
};

pub const OPTICS: ShaderFile = shader!("common/optics");
pub const HIERARCHY: ShaderFile = shader!("common/hierarchy");
pub const TONE_MAPS: ShaderFile = shader!("post/tone_maps");
const FRAME: ShaderFile = shader!("common/frame");
const GROUND: ShaderFile = shader!("common/ground");
const FLARE: ShaderFile = shader!("post/flare");
const SAMPLING: &[ShaderFile] = &[
    FRAME,
    GROUND,
    shader!("common/maps"),
    shader!("common/terms"),
    shader!("common/sample"),
];

/// The value of a WGSL `const`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Flag(bool),
    Count(u32),
}

/// What a technique needs besides its own files, for one kind of subject.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub files: Vec<ShaderFile>,
    pub constants: Vec<(&'static str, Constant)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub entry: &'static str,
    technique: Option<&'static Technique>,
    variant: Variant,
}

impl Program {
    /// Adds samples of a material. `has_curves` says that a map has saturation, contrast or a
    /// highlight boost, and `inspects` that terms can be picked and muted.
    pub fn sample(
        technique: &'static Technique,
        mut variant: Variant,
        has_curves: bool,
        inspects: bool,
    ) -> Self {
        variant.files.extend(SAMPLING);
        variant.constants.extend([
            ("HAS_CURVES", Constant::Flag(has_curves)),
            ("INSPECTS", Constant::Flag(inspects)),
        ]);
        Self {
            entry: "add_sample",
            technique: Some(technique),
            variant,
        }
    }

    /// The passes that find a picture's stars, in their order.
    pub fn find_stars() -> [Self; 4] {
        let files = [FRAME, FLARE, shader!("post/flare_find")];
        ["sum_cells", "find_peaks", "rank_stars", "mask_blocks"]
            .map(|entry| Self::post(entry, &files))
    }

    pub fn resolve_linear() -> Self {
        Self {
            entry: "resolve_linear",
            ..Self::resolve_encoded()
        }
    }

    pub fn resolve_encoded() -> Self {
        let files = [FRAME, GROUND, FLARE, TONE_MAPS, shader!("post/resolve")];
        Self::post("resolve_encoded", &files)
    }

    pub fn difference() -> Self {
        Self::post("subtract", &[shader!("post/difference")])
    }

    /// Every program that is not a material's.
    pub fn finishing() -> impl Iterator<Item = Self> {
        let others = [
            Self::resolve_encoded(),
            Self::resolve_linear(),
            Self::difference(),
        ];
        Self::find_stars().into_iter().chain(others)
    }

    fn post(entry: &'static str, files: &[ShaderFile]) -> Self {
        Self {
            entry,
            technique: None,
            variant: Variant {
                files: files.to_vec(),
                constants: Vec::new(),
            },
        }
    }

    pub fn label(&self) -> &'static str {
        self.technique
            .map_or(self.entry, |technique| technique.title)
    }

    pub fn source(&self, for_software: bool) -> String {
        let mut source = format!("const SCATTERS_GROUPS = {for_software};\n");
        for (name, value) in &self.variant.constants {
            source += &match value {
                Constant::Flag(flag) => format!("const {name} = {flag};\n"),
                Constant::Count(count) => format!("const {name} = {count}u;\n"),
            };
        }
        source += &joined(&self.variant.files);
        source.extend(self.technique.map(Technique::renderer_source));
        // Software rasterisers gather quickly only from uniforms, and GPUs only from storage.
        let table_space = if for_software { "uniform" } else { "storage" };
        source.replace("TABLE_SPACE", table_space)
    }
}

pub fn parse(source: &str) -> Result<(naga::Module, naga::valid::ModuleInfo)> {
    use naga::valid::{ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| anyhow!(error.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Default::default())
        .validate(&module)
        .map_err(|error| anyhow!(error.emit_to_string(source)))?;
    Ok((module, info))
}

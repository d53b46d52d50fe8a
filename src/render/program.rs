//! The one shader assembler. A program is a list of files, with the constants that it is compiled
//! for, so that a plain picture pays for no more than it uses.

use anyhow::{Result, anyhow};

use super::{
    shader_file::{ShaderFile, joined, shader},
    switches,
    technique::Technique,
    tuning::Tuning,
};

pub const RAY: ShaderFile = shader!("common/portable/ray");
pub const TRIANGLES: ShaderFile = shader!("common/triangles");
pub const HIERARCHY: ShaderFile = shader!("common/hierarchy");
pub const TONE_MAPS: ShaderFile = shader!("post/tone_maps");
pub const FRAME: ShaderFile = shader!("common/frame");
const BINDINGS: ShaderFile = shader!("common/bindings");
pub const COMPOSE: ShaderFile = shader!("post/compose");
pub const RANDOM: ShaderFile = shader!("common/random");
pub const SEQUENCE: ShaderFile = shader!("common/portable/sequence");
pub const FLARE: ShaderFile = shader!("post/flare");
pub const GROUND_PLANE: ShaderFile = shader!("ground/plane");
const LIGHT_MAP: ShaderFile = shader!("ground/light_map");
const ROUND: ShaderFile = shader!("ground/round");
/// What every program that meets the subject starts from.
const STAGE: &[ShaderFile] = &[
    FRAME,
    BINDINGS,
    SEQUENCE,
    RANDOM,
    GROUND_PLANE,
    shader!("common/maps"),
    shader!("common/subject"),
    shader!("common/sweep"),
];

/// What a picture uses that a plain one does not.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// A map has saturation, contrast or a highlight boost.
    pub has_curves: bool,
    /// Terms can be picked and muted.
    pub inspects: bool,
    pub has_aperture: bool,
    pub has_lit_ground: bool,
    /// A bit for each of the technique's terms that this subject does not have.
    pub absent_terms: u32,
}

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
    /// The [`switches`] that are on.
    pub switches: Vec<&'static str>,
}

impl Variant {
    pub fn with_files(mut self, files: impl IntoIterator<Item = ShaderFile>) -> Self {
        self.files.extend(files);
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.constants.extend(other.constants);
        self.switches.extend(other.switches);
        self.with_files(other.files)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub entry: &'static str,
    technique: Option<&'static Technique>,
    absent_terms: u32,
    variant: Variant,
}

impl Program {
    /// Adds samples of a material.
    pub fn sample(technique: &'static Technique, mut variant: Variant, features: Features) -> Self {
        variant.files.extend(STAGE);
        variant.files.extend([
            shader!("common/lanes"),
            shader!("common/terms"),
            shader!("common/sample"),
        ]);
        if features.has_lit_ground {
            variant.files.extend([LIGHT_MAP, shader!("ground/lit")]);
            variant.switches.push("USES_LIT_GROUND");
        } else {
            variant.files.push(shader!("ground/painted"));
        }
        variant.constants.extend([
            ("HAS_CURVES", Constant::Flag(features.has_curves)),
            ("INSPECTS", Constant::Flag(features.inspects)),
            ("HAS_APERTURE", Constant::Flag(features.has_aperture)),
        ]);
        Self {
            entry: "add_sample",
            technique: Some(technique),
            absent_terms: features.absent_terms,
            variant,
        }
    }

    /// The passes that find a picture's stars, in their order.
    pub fn find_stars() -> [Self; 4] {
        let files = [FRAME, BINDINGS, FLARE, shader!("post/flare_find")];
        ["sum_cells", "find_peaks", "rank_stars", "mask_blocks"]
            .map(|entry| Self::post(entry, &files))
    }

    /// The passes of one round of a lit ground's light, in their order.
    pub fn cast_light(mut caster: Variant) -> [Self; 3] {
        caster.files.extend(STAGE);
        caster
            .files
            .extend([LIGHT_MAP, ROUND, shader!("ground/cast")]);
        caster.constants.push(("HAS_CURVES", Constant::Flag(false)));
        ["scatter_photons", "gather_shadow", "collect_photons"].map(|entry| Self {
            entry,
            technique: None,
            absent_terms: 0,
            variant: caster.clone(),
        })
    }

    /// The passes that turn the rounds' sums into textures.
    pub fn smooth_light() -> [Self; 2] {
        ["smooth_rows", "smooth_columns"]
            .map(|entry| Self::post(entry, &[ROUND, shader!("ground/smooth")]))
    }

    pub fn resolve_linear(has_lit_ground: bool) -> Self {
        Self {
            entry: "resolve_linear",
            ..Self::resolve_encoded(has_lit_ground)
        }
    }

    pub fn resolve_encoded(has_lit_ground: bool) -> Self {
        let ground = if has_lit_ground {
            shader!("post/ground_lit")
        } else {
            shader!("post/ground_painted")
        };
        let files = [
            FRAME,
            SEQUENCE,
            GROUND_PLANE,
            ground,
            FLARE,
            shader!("post/flare_draw"),
            BINDINGS,
            COMPOSE,
            shader!("post/layers"),
            TONE_MAPS,
            shader!("post/display"),
        ];
        Self::post("resolve_encoded", &files)
    }

    /// The denoiser's first pass, the one that repeats, and its last.
    pub fn denoise() -> [Self; 3] {
        ["estimate_variance", "smooth_rough_light", "restore_picture"]
            .map(|entry| Self::post(entry, &[FRAME, BINDINGS, shader!("post/denoise")]))
    }

    pub fn judge() -> Self {
        Self::post("judge_groups", &[FRAME, BINDINGS, shader!("post/judge")])
    }

    pub fn difference() -> Self {
        Self::post("subtract", &[shader!("post/difference")])
    }

    /// Every program that works on a picture's samples.
    pub fn finishing(has_lit_ground: bool) -> impl Iterator<Item = Self> {
        let others = [
            Self::resolve_encoded(has_lit_ground),
            Self::resolve_linear(has_lit_ground),
            Self::difference(),
            Self::judge(),
        ];
        Self::find_stars().into_iter().chain(others)
    }

    fn post(entry: &'static str, files: &[ShaderFile]) -> Self {
        Self {
            entry,
            technique: None,
            absent_terms: 0,
            variant: Variant::default().with_files(files.iter().copied()),
        }
    }

    pub fn label(&self) -> &'static str {
        self.technique
            .map_or(self.entry, |technique| technique.title)
    }

    pub fn source(&self, tuning: &Tuning) -> String {
        let mut source = format!("const MOST_RAYS = {}u;\n", tuning.most_rays);
        for (name, value) in &self.variant.constants {
            source += &match value {
                Constant::Flag(flag) => format!("const {name} = {flag};\n"),
                Constant::Count(count) => format!("const {name} = {count}u;\n"),
            };
        }
        source += RAY.text;
        source += &joined(&self.variant.files);
        source.extend(
            self.technique
                .map(|technique| technique.renderer_source(self.absent_terms)),
        );
        switches::applied(&source, &[&self.variant.switches, tuning.switches].concat())
            .replace("TABLE_SPACE", tuning.table_space)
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

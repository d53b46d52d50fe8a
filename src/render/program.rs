//! The one shader assembler: which files make up each program.

use super::terms::Shading;

macro_rules! wgsl {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl")), "\n"),*)
    };
}

impl Shading {
    /// The shading maths. It has no bindings or globals, so that engines can take it as it is.
    pub fn portable_source(self) -> &'static str {
        match self {
            Self::Cubemap => wgsl!("portable/optics", "portable/diamond_cubemap"),
            Self::Traced => wgsl!("portable/optics", "portable/diamond_traced"),
            Self::Character => {
                wgsl!(
                    "portable/optics",
                    "portable/character_body",
                    "portable/character_face",
                    "portable/character_shading"
                )
            }
        }
    }

    fn host_source(self) -> &'static str {
        match self {
            Self::Cubemap => wgsl!("stone", "host_cubemap"),
            Self::Traced => wgsl!("stone", "host_traced"),
            Self::Character => wgsl!("host_character"),
        }
    }
}

pub const CONVEX_PLANES: &str = wgsl!("portable/convex_planes");
pub const TONE_MAPS: &str = wgsl!("portable/tone_maps");
pub const GATHER_CONVEX: &str = wgsl!("portable/gather_convex");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    Planes {
        candidate_bits: usize,
    },
    Mesh {
        keeps_normals: bool,
        /// Light that has left need not be followed.
        is_convex: bool,
    },
    /// Room for this many shapes near one ray.
    Shapes(u32),
}

/// A material's sampling program. What is known in advance is compiled in, so that the usual picture pays for no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub shading: Shading,
    pub geometry: Geometry,
    /// Whether any map has saturation, contrast or a highlight boost.
    pub has_curves: bool,
    /// Whether terms can be picked and muted.
    pub inspects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    Sample(Sampler),
    FindStars,
    Resolve,
    Difference,
}

impl Program {
    pub fn source(self, for_software: bool) -> String {
        match self {
            // Software rasterisers gather quickly only from uniforms, and GPUs only from storage.
            Self::Sample(sampler) => {
                let source = sampler.source().replace(
                    "TABLE_SPACE",
                    if for_software { "uniform" } else { "storage" },
                );
                format!("const SCATTERS_GROUPS = {for_software};\n{source}")
            }
            Self::FindStars => wgsl!("frame", "flare", "flare_find").into(),
            Self::Resolve => wgsl!("frame", "flare", "portable/tone_maps", "resolve").into(),
            Self::Difference => wgsl!("difference").into(),
        }
    }
}

impl Sampler {
    fn source(self) -> String {
        let Self {
            shading,
            geometry,
            has_curves,
            inspects,
        } = self;
        let traces = |source| {
            if shading == Shading::Traced {
                source
            } else {
                ""
            }
        };
        let geometry = match geometry {
            Geometry::Planes { candidate_bits } => {
                let bits = format!("const CANDIDATE_BITS = {candidate_bits}u;\n");
                [
                    &bits,
                    CONVEX_PLANES,
                    wgsl!("stone_planes"),
                    traces(GATHER_CONVEX),
                ]
                .concat()
            }
            Geometry::Mesh {
                keeps_normals,
                is_convex,
            } => {
                let gather = if is_convex {
                    wgsl!("exit_mesh", "portable/gather_convex")
                } else {
                    wgsl!("gather_mesh")
                };
                format!(
                    "const KEEPS_NORMALS = {keeps_normals};\n{}{}",
                    wgsl!("stone_mesh"),
                    traces(gather)
                )
            }
            Geometry::Shapes(room) => format!("const NEARBY_WORDS = {};\n", room.div_ceil(4)),
        };
        let switches = format!("const HAS_CURVES = {has_curves};\nconst INSPECTS = {inspects};\n");
        let common = wgsl!("frame", "maps", "sample");
        [
            &switches,
            common,
            shading.portable_source(),
            &geometry,
            shading.host_source(),
            &shading.picker_source(),
        ]
        .concat()
    }
}

pub fn parse(source: &str) -> anyhow::Result<(naga::Module, naga::valid::ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| anyhow::anyhow!(error.emit_to_string(source)))?;
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    let info = validator
        .validate(&module)
        .map_err(|error| anyhow::anyhow!(error.emit_to_string(source)))?;
    Ok((module, info))
}

//! The files of `shaders/optics` that materials list. Each names in its first lines what it needs of its host.

use crate::render::shader_file::{ShaderFile, shader};

pub const REFLECTANCE: ShaderFile = shader!("optics/portable/reflectance");
pub const GEM: ShaderFile = shader!("optics/portable/gem");
pub const GATHERED: ShaderFile = shader!("optics/portable/gathered");
pub const CONVEX_PATH: ShaderFile = shader!("optics/portable/convex_path");
pub const GATHER_CONVEX: ShaderFile = shader!("optics/portable/gather_convex");
pub const EXIT_TABLE: ShaderFile = shader!("optics/portable/exit_table");
pub const FACET_TABLE: ShaderFile = shader!("optics/portable/facet_table");
pub const FIRE: ShaderFile = shader!("optics/portable/fire");
pub const QUICK: ShaderFile = shader!("optics/portable/quick");

/// Lets [`FACET_TABLE`] follow a mesh that an engine has moved or stretched.
pub const ENGINE_SPACE: ShaderFile = shader!("optics/engines/space");
pub const PATTERNS: ShaderFile = shader!("optics/portable/effects/patterns");
pub const FINISHES: ShaderFile = shader!("optics/portable/finishes");

//! The files of `shaders/`, embedded.

use std::hash::{Hash, Hasher};

/// Two are equal if their paths are.
#[derive(Clone, Copy, Eq)]
pub struct ShaderFile {
    pub path: &'static str,
    pub text: &'static str,
}

/// Embeds `shaders/PATH.wgsl`.
macro_rules! shader {
    ($path:literal) => {
        $crate::render::shader_file::ShaderFile {
            path: $path,
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/shaders/",
                $path,
                ".wgsl"
            )),
        }
    };
}
pub(crate) use shader;

impl PartialEq for ShaderFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Hash for ShaderFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

impl std::fmt::Debug for ShaderFile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.path)
    }
}

pub fn joined(files: &[ShaderFile]) -> String {
    files.iter().flat_map(|file| [file.text, "\n"]).collect()
}

//! Meshes for other programs, and their files.

pub mod animation;
pub mod glb;
mod mesh;
mod packed;

pub use self::mesh::Mesh;

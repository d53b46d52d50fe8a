//! The readers of meshes and faceting designs.

pub(super) mod designs;
pub(super) mod gltf_file;
pub(super) mod meshes;

//! What light does at a gem, a metal or a coat, and inside a stone. The diamond and the jewel both
//! use it, and `shaders/optics` holds its shaders.
//!
//! A gem is described by [`crate::preset::Optics`] in Rust, and by `Gem` in WGSL.

pub mod gem;
pub mod glass;
pub mod opaque;
pub mod shaders;
pub mod stone_search;
pub mod substance;
pub mod surroundings;

//! Glisten, a material editor for diamonds and ray-marched toon characters.
//!
//! The command line and the preset format are the stable interface; see the README.

#![warn(unused_crate_dependencies)]

// The program chooses its allocator, in `main.rs`.
use mimalloc as _;

mod cli;
mod cubemap;
mod editor;
mod error_text;
mod export;
mod files;
mod geometry;
mod job;
mod limits;
mod material;
mod optics;
mod picture;
mod preset;
mod render;
mod scene;
#[cfg(test)]
mod testing;

/// Runs the `glisten` command with the process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}

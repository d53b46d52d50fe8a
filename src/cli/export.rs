//! `glisten export`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::PresetOption;
use crate::{
    export::{
        Exporter,
        engine::{Engine, EngineRequest},
    },
    job::Progress,
};

/// Write a material for an engine, as a folder to drop into a project
#[derive(Args)]
#[command(after_help = "Examples:
  glisten export game-ruby --to unity -o Assets/Ruby --set material.one_pass=true
  glisten export sprout --to three -o site/sprout")]
pub struct Export {
    #[command(flatten)]
    preset: PresetOption,
    /// The engine
    #[arg(long, value_name = "ENGINE")]
    to: Engine,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files that an earlier export of this preset to this engine did not write, or that have been changed since
    #[arg(long)]
    force: bool,
}

impl Export {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<PathBuf>> {
        let request = EngineRequest {
            shader: None,
            engine: self.to,
            folder: self.output,
            force: self.force,
        };
        let preset = self.preset.open_in(exporter)?;
        exporter.write_engine(
            &preset.named_after(Some(self.preset.path())),
            &request,
            progress,
        )
    }
}

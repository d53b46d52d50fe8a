//! `glisten check`, `match`, `stone` and `collect`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::options::{Assignments, PresetOption};
use crate::{
    error_text::explain,
    export::Exporter,
    files,
    job::Progress,
    material::{diamond::loading::StoneRecipe, jewel::dressing},
    preset::{FilePath, Preset, StoneSource, UpAxis, shipped, table::Keyword},
    scene::Reads,
};

/// Validate presets and the files they name
#[derive(Args)]
#[command(after_help = "Example:\n  glisten check materials/*.ron")]
pub struct Check {
    /// Paths, or shipped presets' names
    #[arg(value_name = "PRESET", required = true)]
    presets: Vec<PathBuf>,
    #[command(flatten)]
    assignments: Assignments,
}

impl Check {
    pub fn run(self, exporter: &Exporter, progress: &Progress) -> Result<Vec<String>> {
        let mut faults = Vec::new();
        for (index, name) in self.presets.iter().enumerate() {
            let part = progress.part(index, self.presets.len());
            part.report(0.0)?;
            let check_files = |preset: Preset| {
                for remark in preset.loose_ends() {
                    progress.notice(format!("{}: {remark}", name.display()));
                }
                let checked = exporter.store.check_files(&preset, &part);
                checked.with_context(|| name.display().to_string())?;
                if let Some(jewel) = preset.jewel() {
                    let piece =
                        jewel
                            .source()
                            .load(&exporter.store, &mut Reads::default(), &part)?;
                    for remark in dressing::remarks(jewel, &piece) {
                        progress.notice(format!("{}: {remark}", name.display()));
                    }
                }
                Ok(())
            };
            faults.extend(
                self.assignments
                    .open(name, &exporter.store)
                    .and_then(check_files)
                    .err()
                    .map(|error| explain(&error)),
            );
        }
        if !faults.is_empty() {
            bail!(faults.join("\nerror: "));
        }
        Ok(self
            .presets
            .iter()
            .map(|name| format!("{}: ok", name.display()))
            .collect())
    }
}

/// Tune the cheap cubemap shader to look like the traced stone
#[derive(Args)]
#[command(after_help = "Example:\n  glisten match traced-ruby -o ruby.ron")]
pub struct Match {
    #[command(flatten)]
    preset: PresetOption,
    /// The preset to write
    #[arg(short, long, value_name = "NEW.ron")]
    output: PathBuf,
    /// Replace a different preset that is already there
    #[arg(long)]
    force: bool,
}

impl Match {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<PathBuf>> {
        let preset = self.preset.open_in(exporter)?;
        exporter.replaces_presets = self.force;
        exporter.write_matched(&preset, &self.output, progress)?;
        Ok(vec![self.output])
    }
}

/// Write a stone as it is rendered: centred, scaled and wound outward
#[derive(Args)]
#[command(after_help = "Examples:
  glisten stone design.asc -o stone.obj
  glisten stone ring.fbx -o stone.glb --piece 2
  glisten stone diamond -o pear.obj --set 'material.stone=Cut((shape: Pear, length_to_width: 1.5))'")]
pub struct StoneCommand {
    /// A mesh, a faceting design or a preset
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: .obj or .glb
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The axis of a mesh that points through the table [default: auto, which finds the table]
    #[arg(long, value_name = "AXIS")]
    up: Option<UpAxis>,
    /// Which connected piece of a mesh to take, from 1 [default: all]
    #[arg(long, value_name = "N")]
    piece: Option<u32>,
    #[command(flatten)]
    assignments: Assignments,
}

impl StoneCommand {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<PathBuf>> {
        let is_preset = files::extension(&self.input) == "ron"
            || self.input.to_str().and_then(shipped::preset).is_some();
        let mut preset = if is_preset {
            self.assignments.open_in(&self.input, exporter)?
        } else {
            Preset::default()
        };
        if !is_preset {
            preset.assign(&self.assignments.set, &files::folder_of(&self.input))?;
        }
        let diamond = preset
            .diamond_mut()
            .with_context(|| format!("{}: this material has no stone", self.input.display()))?;
        if !is_preset {
            diamond.stone = StoneSource::File(FilePath(self.input));
        }
        diamond.import.up_axis = self.up.unwrap_or(diamond.import.up_axis);
        diamond.import.piece = self.piece.unwrap_or(diamond.import.piece);
        let takes_all = diamond.import.piece == 0;
        let recipe = StoneRecipe::of(diamond);
        exporter.write_stone(&preset, &self.output, progress)?;
        let stone = recipe.load(&exporter.store, &mut Reads::default(), progress)?;
        if takes_all && stone.pieces.len() > 1 {
            progress.notice(format!(
                "the file has {} pieces, and all were taken; --piece picks one",
                stone.pieces.len()
            ));
        }
        if let Some(axis) = stone.better_up_axis().filter(|_| self.up.is_none()) {
            progress.notice(format!(
                "the table seems to face {}; --up {} turns it up",
                axis.label(),
                axis.keyword()
            ));
        }
        Ok(vec![self.output])
    }
}

/// Copy a preset and all its files into one folder
#[derive(Args)]
#[command(after_help = "Example:\n  glisten collect ring.ron -o handover/ring.ron")]
pub struct Collect {
    #[command(flatten)]
    preset: PresetOption,
    /// The preset to write; its files go into NEW_files beside it
    #[arg(short, long, value_name = "NEW.ron")]
    output: PathBuf,
    /// Replace a different preset that is already there
    #[arg(long)]
    force: bool,
}

impl Collect {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<PathBuf>> {
        let preset = self.preset.open_in(exporter)?;
        exporter.replaces_presets = self.force;
        exporter.collect(&preset, &self.output, progress)
    }
}

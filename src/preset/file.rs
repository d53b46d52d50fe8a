//! Presets as RON text and files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Deserializer, de::IgnoredAny};

use super::{Preset, VERSION, format_1, shipped, table};
use crate::{
    files::{self, Batch},
    limits,
};

/// What must be there, read before the strict parse so that a newer file fails for its version and not its fields.
#[derive(Deserialize)]
#[serde(rename = "Preset")]
struct Required {
    version: u32,
    #[serde(default, deserialize_with = "is_present")]
    material: bool,
}

fn is_present<'de, D: Deserializer<'de>>(value: D) -> Result<bool, D::Error> {
    IgnoredAny::deserialize(value).map(|_| true)
}

pub(super) fn with_line(error: ron::error::SpannedError) -> anyhow::Error {
    anyhow!(
        "line {}, column {}: {}",
        error.span.end.line,
        error.span.end.col,
        error.code
    )
}

impl Preset {
    /// For exports, whose files take the preset's name: without one, it takes its own file's.
    pub fn named_after(mut self, path: Option<&Path>) -> Self {
        if let Some(path) = path.filter(|_| self.name.trim().is_empty()) {
            self.name = crate::files::stem(path);
        }
        self
    }

    /// Relative paths in `text` start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "the file is empty");
        let Required { version, material } = ron::from_str(text).map_err(with_line)?;
        ensure!(
            version <= VERSION,
            "version {version} needs a newer Glisten: this one reads up to version {VERSION}"
        );
        ensure!(material, "the field `material` is missing");
        let mut preset = match version {
            1 => format_1::migrate(text)?,
            _ => ron::from_str(text).map_err(with_line)?,
        };
        preset.settle(folder)?;
        Ok(preset)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let load = || {
            Self::parse(
                &files::text(&files::read(path, limits::PRESET_BYTES)?),
                &files::folder_of(path),
            )
        };
        load().with_context(|| path.display().to_string())
    }

    /// Opens a path or a shipped preset's name. A shipped preset has no path.
    pub fn open(name: &Path) -> Result<(Self, Option<PathBuf>)> {
        if !name.is_file() {
            if let Some(preset) = name.to_str().and_then(shipped::preset) {
                return Ok((preset, None));
            }
            let names = shipped::names().collect::<Vec<_>>().join(", ");
            ensure!(
                name.exists(),
                "{}: no such file, and not a shipped preset ({names})",
                name.display()
            );
        }
        Ok((Self::load(name)?, Some(std::path::absolute(name)?)))
    }

    /// Applies `PATH=RON` assignments in order, and checks the result.
    pub fn assign(&mut self, assignments: &[String], folder: &Path) -> Result<()> {
        let before = self.jewel().cloned();
        for assignment in assignments {
            let mut apply = || -> Result<()> {
                let (path, value) = assignment.split_once('=').context("expected PATH=VALUE")?;
                table::find(self, path.trim())?
                    .value
                    .set_ron(value)
                    .map_err(|error| anyhow!("{}", error.code))
            };
            apply().with_context(|| format!("--set {assignment}"))?;
        }
        if let Some((jewel, before)) = self.jewel_mut().zip(before) {
            jewel.carry_edits(&before);
        }
        self.settle(folder).context("--set")
    }

    /// Completes values that came from text.
    pub fn settle(&mut self, folder: &Path) -> Result<()> {
        self.fill_slot_sources();
        self.for_each_path(&mut |path| path.anchor(folder));
        self.validate()
    }

    /// Paths are written relative to `folder`, or in full without one.
    pub fn to_text(&self, folder: Option<&Path>) -> String {
        let mut preset = self.clone();
        if let Some(folder) = folder {
            preset.for_each_path(&mut |path| path.relate(folder));
        }
        let style = ron::ser::PrettyConfig::new().depth_limit(4).new_line("\n");
        ron::ser::to_string_pretty(&preset, style).expect("presets hold only what RON can write")
            + "\n"
    }

    /// A preset's name can have any extension, and so says nothing of the file that is there.
    pub fn check_may_replace(path: &Path) -> Result<()> {
        let place = files::resolve(path);
        let holds_work = place.metadata().is_ok_and(|file| file.len() > 0);
        ensure!(
            !holds_work || Self::load(&place).is_ok(),
            "cannot write {}: the file that is there is not a preset; choose another name",
            path.display()
        );
        Ok(())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut batch = Batch::default();
        self.add_to(&mut batch, path)?;
        batch.commit().map(drop)
    }

    pub fn add_to(&self, batch: &mut Batch, path: &Path) -> Result<()> {
        let text = self.to_text(Some(&files::folder_of(path)));
        ensure!(
            text.len() as u64 <= limits::PRESET_BYTES,
            "{}: the preset would pass the limit of {} MiB",
            path.display(),
            limits::PRESET_BYTES >> 20
        );
        batch.add_bytes(path, text.as_bytes())
    }
}

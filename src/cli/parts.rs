//! `glisten parts`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::options::{self, Assignments};
use crate::{
    export::Exporter,
    geometry::jewellery::Jewellery,
    job::Progress,
    material::jewel::{
        dressing::{self, Dressing},
        loading::PieceRecipe,
        report::Report,
    },
    preset::Jewel,
    scene::Reads,
};

/// List the parts of a piece of jewellery, what each is taken for, and what it all weighs
#[derive(Args)]
#[command(after_help = "Examples:
  glisten parts ring.glb --set material.ring_size=52
  glisten parts ring.3dm -o ring.ron")]
pub struct Parts {
    /// A model, or a jewel's preset
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Print JSON with `stones`, `shapes`, `triangles`, `parts` and `measures`
    #[arg(long)]
    json: bool,
    /// Also write a preset, with a look for each guess
    #[arg(short, long, value_name = "NEW.ron")]
    output: Option<PathBuf>,
    /// Replace a different preset that is already there
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    assignments: Assignments,
}

#[derive(Serialize)]
struct Listing<'a> {
    stones: usize,
    shapes: usize,
    triangles: usize,
    parts: Vec<PartRow<'a>>,
    measures: Option<Report>,
}

#[derive(Serialize)]
struct PartRow<'a> {
    name: &'a str,
    /// The object's own name, which its other parts share.
    object: String,
    /// All that a look can know it by, besides `name`.
    names: Vec<String>,
    kind: &'static str,
    look: String,
    /// In linear RGB, as it looks.
    color: glam::Vec3,
    reason: &'a str,
    triangles: usize,
}

impl Parts {
    pub fn run(self, exporter: &mut Exporter, progress: &Progress) -> Result<Vec<String>> {
        let mut preset = self.assignments.open_in(&self.input, exporter)?;
        let name = self.input.display();
        let jewel = preset
            .jewel_mut()
            .with_context(|| format!("{name}: this material is not a jewel"))?;
        let piece =
            PieceRecipe::of(jewel).load(&exporter.store, &mut Reads::default(), progress)?;
        for remark in dressing::remarks(jewel, &piece) {
            progress.notice(format!("{name}: {remark}"));
        }
        dressing::adopt_guesses(jewel, &piece);
        let listing = Listing::of(jewel, &piece);
        let mut lines = if self.json {
            vec![serde_json::to_string_pretty(&listing)?]
        } else {
            listing.lines()
        };
        if let Some(path) = &self.output {
            exporter.replaces_presets = self.force;
            let written = exporter.write_preset(&preset, path, progress)?;
            lines.extend(options::wrote(&written).into_iter().filter(|_| !self.json));
        }
        Ok(lines)
    }
}

impl<'a> Listing<'a> {
    fn of(jewel: &Jewel, piece: &'a Jewellery) -> Self {
        let dressing = Dressing::of(jewel, piece);
        let row = |index: usize| {
            let (part, look) = (&piece.parts[index], dressing.look_of(index));
            PartRow {
                name: &part.name,
                object: part.label.title(),
                names: part.label.legible_names().collect(),
                kind: look.kind(),
                look: look.title(),
                color: dressing.color_of(piece, index),
                reason: if *look == part.guess.look {
                    &part.guess.reason
                } else {
                    "the preset says so"
                },
                triangles: part.mesh.triangles.len(),
            }
        };
        Self {
            stones: (0..piece.parts.len())
                .filter(|part| dressing.look_of(*part).is_gem() && !dressing.is_hidden[*part])
                .count(),
            shapes: piece.shapes.len(),
            triangles: piece.leaves.len(),
            parts: (0..piece.parts.len()).map(row).collect(),
            measures: Report::of(jewel, piece),
        }
    }

    fn lines(&self) -> Vec<String> {
        let width = self
            .parts
            .iter()
            .map(|part| part.object.chars().count())
            .max()
            .unwrap_or(0);
        let runs = self
            .parts
            .chunk_by(|a, b| (&a.object, &a.look, a.reason) == (&b.object, &b.look, b.reason));
        let run = |run: &[PartRow]| {
            format!(
                "{:>5} × {:width$}  {}: {}",
                run.len(),
                run[0].object,
                run[0].look,
                run[0].reason
            )
        };
        let mut lines: Vec<_> = runs.map(run).collect();
        lines.push(format!(
            "\nParts: {}. Stones: {}. Shapes of stone: {}. Triangles: {}.",
            self.parts.len(),
            self.stones,
            self.shapes,
            self.triangles
        ));
        let Some(report) = &self.measures else {
            lines.push(
                "Its size is unknown, so it has no weights. Give one with --set material.ring_size=, material.stone_width_mm= or material.width_mm=.".into(),
            );
            return lines;
        };
        let ring = report
            .ring_size_mm
            .map(|size| format!(", ring size {size:.1}"));
        lines.push(format!(
            "{:.1} mm across{}, by {}:",
            report.width_mm,
            ring.unwrap_or_default(),
            report.size_from
        ));
        for row in &report.stones {
            lines.push(format!(
                "{:>5} × {}, {}, {}: {:.3} ct",
                row.count,
                row.gem,
                row.outline.to_lowercase(),
                row.size(),
                row.carats
            ));
        }
        lines.extend(
            report
                .metals
                .iter()
                .map(|row| format!("        {}: {}", row.metal, row.weight())),
        );
        lines
    }
}

//! What makes a preset senseless.

use anyhow::{Result, bail, ensure};

use super::{Character, FaceKind, MapRole, MapSource, Preset, VERSION, table};
use crate::limits;

impl Preset {
    /// Takes `&mut` only because the table's walk does.
    pub fn validate(&mut self) -> Result<()> {
        ensure!(
            self.version == VERSION,
            "version {} is unknown: this Glisten reads version {VERSION}",
            self.version
        );
        self.validate_ranges()?;
        ensure!(
            self.camera.eye.distance(self.camera.target) > 1e-6,
            "camera.eye and camera.target are the same point"
        );
        ensure!(
            self.light.direction.length() > 1e-12,
            "light.direction has no length"
        );
        for &role in MapRole::ALL {
            let Some(slot) = self.slot(role) else {
                continue;
            };
            match slot.source {
                MapSource::Baked if role != MapRole::Refract => {
                    bail!("{}.source: only refract_map can be Baked", role.path())
                }
                MapSource::BrightAreas(_) if role == MapRole::Environment => {
                    bail!(
                        "environment.source: BrightAreas is derived from the environment, so it cannot be it"
                    )
                }
                _ => {}
            }
        }
        self.character().map_or(Ok(()), validate_character)
    }

    fn validate_ranges(&mut self) -> Result<()> {
        let mut fault = None;
        table::walk(self, &mut |path, field| {
            let (min, max) = field.meta.hard;
            if let Some(value) = field
                .value
                .node()
                .numbers()
                .into_iter()
                .find(|value| !(min..=max).contains(value))
            {
                fault.get_or_insert_with(|| match value.is_finite() {
                    true => format!("{path} is {value}, outside its range of {min} to {max}"),
                    false => format!("{path} is {value}, not a finite number"),
                });
            }
        });
        fault.map_or(Ok(()), |fault| bail!(fault))
    }
}

fn validate_character(character: &Character) -> Result<()> {
    let count: usize = character
        .balls
        .iter()
        .map(|ball| 1 + usize::from(ball.mirror))
        .sum();
    ensure!(
        count <= limits::BALLS,
        "material.balls has {count} balls, mirrored ones counted twice; the limit is {}",
        limits::BALLS
    );
    let (eyes, mouth) = (&character.eyes, &character.mouth);
    for (path, index, cells, kind) in [
        ("eyes.left", eyes.left, eyes.cells(), eyes.kind),
        ("eyes.right", eyes.right, eyes.cells(), eyes.kind),
        ("mouth.index", mouth.index, mouth.cells(), mouth.kind),
    ] {
        // A grid can be resized under its picks, so there they wrap.
        ensure!(
            kind == FaceKind::Grid || index < cells,
            "material.{path} is {index}, but the atlas has cells 0 to {}",
            cells - 1
        );
    }
    if !character.clip.is_empty() && character.active_clip().is_none() {
        let names: Vec<_> = character
            .clips
            .iter()
            .map(|clip| clip.name.as_str())
            .collect();
        bail!(
            "material.clip names `{}`, which is not among the clips ({})",
            character.clip,
            names.join(", ")
        );
    }
    Ok(())
}

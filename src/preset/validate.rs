//! What makes a preset senseless.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use super::{
    Character, Clip, FaceKind, Jewel, JewelModel, MapRole, MapSource, Preset, VERSION,
    table::{self, Handle, param},
};
use crate::limits;

impl Preset {
    /// Takes `&mut` only because the table's walk does.
    pub fn validate(&mut self) -> Result<()> {
        ensure!(
            self.version == VERSION,
            "version {} is unknown: this Glisten reads version {VERSION}",
            self.version
        );
        self.validate_counts()?;
        self.validate_ranges()?;
        ensure!(
            self.camera.eye.distance(self.camera.target) > 1e-6,
            "camera.eye and camera.target are the same point"
        );
        if let Some(view) = self
            .views
            .iter()
            .find(|view| view.camera.distance() <= 1e-6)
        {
            bail!(
                "the view `{}` has its eye and its target at the same point",
                view.name
            );
        }
        self.pictures.validate()?;
        ensure!(
            self.light.direction.length() > 1e-12,
            "light.direction has no length"
        );
        for &role in MapRole::ALL {
            let Some(slot) = self.slot(role) else {
                continue;
            };
            if let Some(index) =
                (slot.lamps.iter()).position(|lamp| lamp.direction.length() < 1e-12)
            {
                bail!("{}.lamps.{index}.direction has no length", role.path());
            }
            match slot.source {
                MapSource::Baked if role != MapRole::Refract => {
                    bail!("{}.source: only refract_map can be Baked", role.path())
                }
                // A bake takes its own environment for the scene's.
                MapSource::BrightAreas(_)
                    if matches!(role, MapRole::Environment | MapRole::BakeEnvironment) =>
                {
                    bail!(
                        "{}.source: BrightAreas is derived from the environment, so it cannot be one",
                        role.path()
                    )
                }
                _ => {}
            }
        }
        self.material.validate()
    }

    fn validate_counts(&self) -> Result<()> {
        check_count(
            param!(Preset.engine.variants),
            self.engine.variants.len(),
            "variants",
            limits::VARIANTS,
        )?;
        let pictures = &self.pictures;
        for (list, count) in [
            (param!(Preset.views), self.views.len()),
            (param!(Preset.pictures.views), pictures.views.len()),
            (param!(Preset.pictures.sizes), pictures.sizes.len()),
            (param!(Preset.pictures.metals), pictures.metals.len()),
            (param!(Preset.pictures.gems), pictures.gems.len()),
        ] {
            check_count(list, count, "entries", limits::VIEWS)?;
        }
        for role in MapRole::ALL {
            let count = self.slot(*role).map_or(0, |slot| slot.lamps.len());
            check_count(role.handle(), count, "lamps", limits::LAMPS)?;
        }
        self.material.validate_counts()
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

fn check_count(list: Handle, count: usize, what: &str, limit: usize) -> Result<()> {
    ensure!(
        count <= limit,
        "{} has {count} {what}; the limit is {limit}",
        list.path()
    );
    Ok(())
}

/// The ring sizes that the ring maker's proportions suit.
const MADE_RING_SIZES: std::ops::RangeInclusive<f32> = 40.0..=76.0;

impl Jewel {
    pub(super) fn validate(&self) -> Result<()> {
        for own in &self.looks {
            for look in own
                .variants
                .iter()
                .map(|variant| &variant.look)
                .chain([&own.look])
            {
                if let super::Look::Metal(metal) = look {
                    super::Alloy::known(&metal.alloy)?;
                }
            }
        }
        for engraving in &self.engravings {
            let letters = engraving.text.chars().count();
            check_count(
                param!(Jewel.engravings),
                letters,
                "letters in one text",
                limits::ENGRAVED_LETTERS,
            )?;
        }
        if let JewelModel::Ring(_) = self.model {
            ensure!(
                MADE_RING_SIZES.contains(&self.made_ring_size()),
                "material.ring_size is {}, and a made ring has a size from {} to {}",
                self.ring_size,
                MADE_RING_SIZES.start(),
                MADE_RING_SIZES.end()
            );
            ensure!(
                self.stone_width_mm == 0.0 && self.width_mm == 0.0,
                "material.stone_width_mm and material.width_mm measure a model's file; set a made ring's stone with material.model.stone_width_mm"
            );
        }
        Ok(())
    }

    pub(super) fn validate_counts(&self) -> Result<()> {
        check_count(
            param!(Jewel.engravings),
            self.engravings.len(),
            "engravings",
            limits::ENGRAVINGS,
        )?;
        let looks = param!(Jewel.looks);
        check_count(looks, self.looks.len(), "looks", limits::JEWEL_LOOKS)?;
        check_count(
            looks,
            self.variant_count(),
            "combinations of variants",
            limits::VARIANTS,
        )
    }
}

impl Character {
    pub(super) fn validate_counts(&self) -> Result<()> {
        let Self {
            balls,
            expressions,
            clips,
            ..
        } = self;
        let shapes = balls
            .iter()
            .map(super::Ball::copies)
            .fold(0, usize::saturating_add);
        let keys = clips.iter().flat_map(|clip| &clip.keys);
        let most_poses = keys.clone().map(|key| key.balls.len()).max().unwrap_or(0);
        check_count(
            param!(Character.balls),
            shapes,
            "balls, with their mirror images and repeats",
            limits::BALLS,
        )?;
        check_count(
            param!(Character.expressions),
            expressions.len(),
            "expressions",
            limits::EXPRESSIONS,
        )?;
        check_count(param!(Character.clips), clips.len(), "clips", limits::CLIPS)?;
        check_count(param!(Character.clips), keys.count(), "keys", limits::KEYS)?;
        check_count(
            param!(Character.clips),
            most_poses,
            "shapes in one key",
            limits::KEY_POSES,
        )
    }

    pub(super) fn validate(&self) -> Result<()> {
        let Self { eyes, mouth, .. } = self;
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
        self.validate_clip()?;
        self.validate_parents()
    }

    pub fn play(&mut self, clip: &str) -> Result<()> {
        clip.clone_into(&mut self.clip);
        self.validate_clip()
    }

    fn validate_clip(&self) -> Result<()> {
        if !self.clip.is_empty() && self.active_clip().is_none() {
            let names: Vec<_> = self.clips.iter().map(|clip| clip.name.as_str()).collect();
            bail!(
                "material.clip names `{}`, which is not among the clips ({})",
                self.clip,
                names.join(", ")
            );
        }
        Ok(())
    }

    fn validate_parents(&self) -> Result<()> {
        let parents = self.parents();
        let ancestry = |index| std::iter::successors(Some(index), |index: &usize| parents[*index]);
        for (index, ball) in self
            .balls
            .iter()
            .enumerate()
            .filter(|(_, ball)| !ball.parent.is_empty())
        {
            let ancestors = || ancestry(index).skip(1).take(self.balls.len());
            ensure!(
                ancestors().next().is_some(),
                "the shape `{}` has the parent `{}`, which is not among the shapes",
                ball.name,
                ball.parent
            );
            if let Some(steps) = ancestors().position(|ancestor| ancestor == index) {
                let names: Vec<_> = ancestry(index)
                    .take(steps + 2)
                    .map(|index| format!("`{}`", self.balls[index].name))
                    .collect();
                bail!(
                    "the shapes' parents go round in a cycle: {}",
                    names.join(" > ")
                );
            }
        }
        Ok(())
    }

    /// The names in keys that lead nowhere, a line for each clip. They do no harm, but are usually slips.
    pub(super) fn loose_ends(&self) -> Vec<String> {
        let shapes = self.shape_names();
        let expressions: HashSet<_> = self.expressions.iter().map(|face| &face.name).collect();
        let remark = |clip: &Clip| {
            let mut missing = BTreeSet::new();
            for key in &clip.keys {
                if !key.expression.is_empty() && !expressions.contains(&key.expression) {
                    missing.insert(format!("no expression `{}`", key.expression));
                }
                let lost = key.balls.iter().filter(|pose| !shapes.contains(&pose.name));
                missing.extend(lost.map(|pose| format!("no shape `{}`", pose.name)));
            }
            let missing = Vec::from_iter(missing).join(", ");
            (!missing.is_empty()).then(|| {
                format!(
                    "keys of the clip `{}` name what is not there: {missing}",
                    clip.name
                )
            })
        };
        self.clips.iter().filter_map(remark).collect()
    }
}

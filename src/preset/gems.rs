//! What a gem is made of, and how it is found by name. `gem_list.rs` has the names.

use anyhow::{Context, Result};
use glam::Vec3;

use super::{
    DIAMOND_GRADES, Effects, GEMS, StoneSource,
    table::{meta, section},
};

/// How far the light that shows a stone's colour has travelled in it: down and up again, in radii.
const TYPICAL_PATH: f32 = 2.0;
/// A channel of a colour stays above this, since black would need endless absorption.
const DARKEST: f32 = 2e-4;

/// The colour that white light takes in a stone, by Beer and Lambert's law.
pub fn color_of(absorption: Vec3) -> Vec3 {
    (-absorption * TYPICAL_PATH).exp()
}

pub fn absorption_of(color: Vec3) -> Vec3 {
    let color = color.clamp(Vec3::splat(DARKEST), Vec3::ONE);
    color.map(f32::ln).abs() / TYPICAL_PATH
}

section! {
    /// What a gem's substance does to light. The index is that at 589.3 nm.
    #[derive(Copy)]
    Optics {
        ior: f32 = GEMS[0].ior, meta("Refractive index", "How strongly it bends yellow light.").slider(1.0, 3.0, "n").within(1.0, 100.0).rare();
        dispersion: f32 = GEMS[0].dispersion, meta("Dispersion", "The jewellers' B-G figure, which gives fire.").slider(0.0, 0.2, "B-G").within(0.0, 10.0).rare();
        absorption: Vec3 = Vec3::ZERO,
            meta("Absorption", "The Beer-Lambert coefficient of each channel, for each stone's own radius.").slider(0.0, 5.0, "/u").at_least(0.0).rare();
        #[serde(skip_serializing_if = "Effects::is_default")]
        effects: Effects = Effects::default(), meta("Effects", "All that it has besides clear glass, as for a lone stone.");
    }
}

pub struct Gem {
    pub name: &'static str,
    pub ior: f32,
    pub dispersion: f32,
    /// In g/cm³.
    pub density: f32,
    /// The most usual comes first.
    pub colors: &'static [GemColor],
    pub add_effects: fn(&mut Effects),
    /// The shape that it needs to show at its best. `None` for a gem that takes any cut.
    pub usual_shape: Option<fn() -> StoneSource>,
}

pub struct GemColor {
    pub name: &'static str,
    pub absorption: Vec3,
}

impl Gem {
    pub fn optics(&self, color: &GemColor) -> Optics {
        let mut effects = Effects::default();
        (self.add_effects)(&mut effects);
        Optics {
            effects,
            ior: self.ior,
            dispersion: self.dispersion,
            absorption: color.absorption,
        }
    }

    pub fn default_optics(&self) -> Optics {
        self.optics(&self.colors[0])
    }

    pub fn carats(volume_mm3: f32, density: f32) -> f32 {
        const MILLIGRAMS_IN_A_CARAT: f32 = 200.0;
        volume_mm3 * density / MILLIGRAMS_IN_A_CARAT
    }
}

fn varieties() -> impl Iterator<Item = (&'static Gem, &'static GemColor)> {
    let colors = GEMS
        .iter()
        .flat_map(|gem| gem.colors.iter().map(move |color| (gem, color)));
    colors.chain(DIAMOND_GRADES.iter().map(|grade| (&GEMS[0], grade)))
}

impl Optics {
    /// Of a gem, as in `topaz`, or of one of its colours, as in `pink sapphire` or `K diamond`.
    pub fn named(name: &str) -> Result<Self> {
        let plain = |text: &str| {
            text.trim()
                .to_lowercase()
                .replace(['-', '_'], " ")
                .replace('í', "i")
                .replace(['\'', '’'], "")
        };
        let wanted = match plain(name).as_str() {
            "opal" => "white opal".into(),
            "lapis lazuli" => "lapis".into(),
            other => other.to_owned(),
        };
        let is_named = |(gem, color): &(&Gem, &GemColor)| {
            wanted == plain(gem.name) || wanted == plain(&format!("{} {}", color.name, gem.name))
        };
        let (gem, color) = varieties().find(is_named).with_context(|| {
            let likely = GEMS.iter().find(|gem| wanted.ends_with(&plain(gem.name)));
            let names: Vec<_> = match likely {
                Some(gem) => gem
                    .colors
                    .iter()
                    .map(|color| format!("{} {}", color.name, gem.name))
                    .collect(),
                None => GEMS.iter().map(|gem| gem.name.to_owned()).collect(),
            };
            format!(
                "there is no gem `{name}`; there are: {}",
                names.join(", ").to_lowercase()
            )
        })?;
        Ok(gem.optics(color))
    }

    /// The gem and colour that have exactly these optics.
    pub fn variety(self) -> Option<(&'static Gem, &'static GemColor)> {
        varieties().find(|(gem, color)| gem.optics(color) == self)
    }

    /// As in `Ruby`, or `Pink sapphire` for a colour that is not the gem's most usual.
    pub fn title(self) -> String {
        match self.variety() {
            Some((gem, color)) if color.name != gem.colors[0].name => {
                format!("{} {}", color.name, gem.name.to_lowercase())
            }
            _ => self.nearest_gem().name.into(),
        }
    }

    /// By index and dispersion. Effects and colour only tell apart the gems of one mineral.
    pub fn nearest_gem(self) -> &'static Gem {
        const WEIGHT_OF_COLOR: f32 = 1e-4;
        const WEIGHT_OF_EFFECT: f32 = 1e-3;
        let distance = |(gem, color): &(&Gem, &GemColor)| {
            // A gem is not itself without its effects, while a clear one that is given some stays what it was.
            let needed = gem.optics(color).effects.in_use();
            let of_effects = needed.iter().map(|effect| {
                if self.effects.has(effect) {
                    -WEIGHT_OF_EFFECT
                } else {
                    0.1
                }
            });
            (gem.ior - self.ior).abs()
                + (gem.dispersion - self.dispersion).abs()
                + of_effects.sum::<f32>()
                + WEIGHT_OF_COLOR * color.absorption.distance(self.absorption).min(5.0)
        };
        let scored = varieties().map(|variety| (distance(&variety), variety.0));
        scored
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are gems")
            .1
    }
}

//! Gems by name. `docs/diamond.md` says where their figures come from.

use anyhow::{Context, Result};
use glam::{Vec3, vec3};

use super::table::{meta, section};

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
}

pub struct GemColor {
    pub name: &'static str,
    pub absorption: Vec3,
}

const fn gem(
    name: &'static str,
    ior: f32,
    dispersion: f32,
    density: f32,
    colors: &'static [GemColor],
) -> Gem {
    Gem {
        name,
        ior,
        dispersion,
        density,
        colors,
    }
}

const fn color(name: &'static str, red: f32, green: f32, blue: f32) -> GemColor {
    GemColor {
        name,
        absorption: vec3(red, green, blue),
    }
}

#[rustfmt::skip]
pub const GEMS: &[Gem] = &[
    gem("Diamond", 2.417, 0.044, 3.52, &[color("Colourless", 0.0, 0.0, 0.0), color("Fancy yellow", 0.01, 0.1, 0.9), color("Fancy pink", 0.02, 0.3, 0.18), color("Fancy blue", 0.4, 0.17, 0.03), color("Champagne", 0.08, 0.22, 0.48)]),
    gem("Moissanite", 2.647, 0.104, 3.22, &[color("Colourless", 0.0, 0.0, 0.01)]),
    gem("Zirconia", 2.159, 0.06, 5.8, &[color("Colourless", 0.0, 0.0, 0.0)]),
    gem("Ruby", 1.768, 0.018, 4.0, &[color("Red", 0.08, 2.2, 1.3), color("Pinkish red", 0.05, 1.4, 0.65)]),
    gem("Sapphire", 1.768, 0.018, 4.0, &[color("Blue", 1.7, 1.0, 0.08), color("Cornflower", 0.95, 0.55, 0.03), color("Pink", 0.04, 0.75, 0.3), color("Yellow", 0.02, 0.16, 1.5), color("Padparadscha", 0.02, 0.52, 0.65), color("Teal", 1.2, 0.4, 0.36)]),
    gem("Emerald", 1.579, 0.014, 2.72, &[color("Green", 1.7, 0.17, 0.6)]),
    gem("Aquamarine", 1.58, 0.014, 2.72, &[color("Pale blue", 0.38, 0.09, 0.03), color("Deep blue", 0.8, 0.24, 0.06)]),
    gem("Morganite", 1.58, 0.014, 2.72, &[color("Peach", 0.02, 0.24, 0.3), color("Pink", 0.02, 0.26, 0.16)]),
    gem("Amethyst", 1.544, 0.013, 2.65, &[color("Purple", 0.4, 1.1, 0.15), color("Lilac", 0.15, 0.4, 0.06)]),
    gem("Citrine", 1.544, 0.013, 2.65, &[color("Golden", 0.03, 0.32, 1.7), color("Madeira", 0.12, 0.9, 2.4)]),
    gem("Rose quartz", 1.544, 0.013, 2.65, &[color("Pink", 0.03, 0.3, 0.22)]),
    gem("Quartz", 1.544, 0.013, 2.65, &[color("Colourless", 0.0, 0.0, 0.0)]),
    gem("Smoky quartz", 1.544, 0.013, 2.65, &[color("Brown", 0.45, 0.68, 0.95)]),
    gem("Topaz", 1.623, 0.014, 3.53, &[color("Swiss blue", 1.1, 0.22, 0.03), color("London blue", 1.7, 0.65, 0.42), color("Imperial", 0.03, 0.48, 1.0), color("Colourless", 0.0, 0.0, 0.0)]),
    gem("Tourmaline", 1.634, 0.017, 3.06, &[color("Green", 1.2, 0.35, 1.0), color("Rubellite", 0.12, 1.6, 0.7), color("Indicolite", 1.7, 0.55, 0.36), color("Paraíba", 1.3, 0.08, 0.1)]),
    gem("Peridot", 1.672, 0.02, 3.34, &[color("Olive", 0.36, 0.13, 1.5)]),
    gem("Garnet", 1.81, 0.027, 4.15, &[color("Almandine", 0.42, 2.6, 2.2), color("Spessartine", 0.03, 0.75, 2.4)]),
    gem("Tsavorite", 1.74, 0.028, 3.61, &[color("Green", 1.4, 0.2, 1.2)]),
    gem("Demantoid", 1.888, 0.057, 3.84, &[color("Green", 0.65, 0.13, 1.2)]),
    gem("Spinel", 1.718, 0.02, 3.6, &[color("Red", 0.05, 1.8, 1.3), color("Pink", 0.03, 0.85, 0.4), color("Blue", 1.5, 0.9, 0.14), color("Lavender", 0.3, 0.48, 0.12)]),
    gem("Zircon", 1.955, 0.039, 4.7, &[color("Blue", 0.85, 0.16, 0.04), color("Honey", 0.08, 0.42, 1.2), color("Colourless", 0.0, 0.0, 0.0)]),
    gem("Tanzanite", 1.696, 0.03, 3.35, &[color("Violet blue", 1.0, 1.15, 0.08)]),
    gem("Chrysoberyl", 1.75, 0.015, 3.73, &[color("Yellow green", 0.14, 0.1, 1.0)]),
    gem("Kunzite", 1.668, 0.017, 3.18, &[color("Pink", 0.05, 0.3, 0.07)]),
    gem("Iolite", 1.546, 0.017, 2.61, &[color("Violet", 0.9, 0.9, 0.28)]),
    gem("Sphene", 1.967, 0.051, 3.52, &[color("Yellow green", 0.22, 0.14, 1.5)]),
    gem("Glass", 1.517, 0.014, 2.51, &[color("Colourless", 0.0, 0.0, 0.0)]),
];

impl Gem {
    pub fn optics(&self, color: &GemColor) -> Optics {
        Optics {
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
    GEMS.iter()
        .flat_map(|gem| gem.colors.iter().map(move |color| (gem, color)))
}

impl Optics {
    /// Of a gem, as in `topaz`, or of one of its colours, as in `pink sapphire`.
    pub fn named(name: &str) -> Result<Self> {
        let plain = |text: &str| {
            text.trim()
                .to_lowercase()
                .replace(['-', '_'], " ")
                .replace('í', "i")
        };
        let wanted = plain(name);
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

    /// By index and dispersion. The colour only tells apart the gems of one mineral.
    pub fn nearest_gem(self) -> &'static Gem {
        const WEIGHT_OF_COLOR: f32 = 1e-4;
        let distance = |(gem, color): &(&Gem, &GemColor)| {
            (gem.ior - self.ior).abs()
                + (gem.dispersion - self.dispersion).abs()
                + WEIGHT_OF_COLOR * color.absorption.distance(self.absorption).min(5.0)
        };
        let nearest = varieties().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.expect("there are gems").0
    }
}

//! Gems by name. `docs/diamond.md` says where their figures come from.

use std::sync::LazyLock;

use glam::{Vec3, vec3};

use super::{Bead, Cabochon, CutShape, Effects, Gem, GemColor, StoneSource};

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
        add_effects: |_| (),
        usual_shape: None,
    }
}

const fn color(name: &'static str, red: f32, green: f32, blue: f32) -> GemColor {
    GemColor {
        name,
        absorption: vec3(red, green, blue),
    }
}

impl Gem {
    const fn with(self, usual_shape: fn() -> StoneSource, add_effects: fn(&mut Effects)) -> Self {
        Self {
            add_effects,
            usual_shape: Some(usual_shape),
            ..self
        }
    }
}

fn cabochon() -> StoneSource {
    StoneSource::Cabochon(Cabochon::default())
}

fn low_cabochon() -> StoneSource {
    StoneSource::Cabochon(Cabochon {
        dome: 30.0,
        ..Cabochon::default()
    })
}

fn high_cabochon() -> StoneSource {
    StoneSource::Cabochon(Cabochon {
        dome: 52.0,
        length_to_width: 1.15,
        ..Cabochon::default()
    })
}

fn bead() -> StoneSource {
    StoneSource::Bead(Bead::default())
}

fn step_cut() -> StoneSource {
    StoneSource::Cut(CutShape::Emerald.standard_cut())
}

/// The trade's colour grades, from colourless to light yellow. The tint grows a little faster toward the end.
pub static DIAMOND_GRADES: LazyLock<Vec<GemColor>> = LazyLock::new(|| {
    const LETTERS: &str = "DEFGHIJKLMNOPQRSTUVWXYZ";
    const OF_Z: Vec3 = vec3(0.006, 0.045, 0.26);
    let grade = |step: usize| GemColor {
        name: &LETTERS[step..=step],
        absorption: (OF_Z * (step as f32 / (LETTERS.len() - 1) as f32).powf(1.3) * 1e4).round()
            / 1e4,
    };
    (0..LETTERS.len()).map(grade).collect()
});

/// Those with effects come last. Most of them show no fire, and so have no dispersion, which also traces faster.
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
    gem("White opal", 1.45, 0.0, 2.1, &[color("White", 0.1, 0.075, 0.06)])
        .with(low_cabochon, |it| (it.play_of_color, it.opaque, it.haze) = (0.7, 0.45, 2.5)),
    gem("Black opal", 1.45, 0.0, 2.1, &[color("Blue black", 2.9, 2.5, 1.7)])
        .with(low_cabochon, |it| (it.play_of_color, it.opaque) = (1.0, 1.0)),
    gem("Fire opal", 1.43, 0.0, 2.0, &[color("Orange", 0.0, 2.0, 7.0), color("Cherry", 0.1, 4.0, 7.0)])
        .with(cabochon, |it| (it.play_of_color, it.play_size, it.haze) = (0.3, 0.22, 0.6)),
    gem("Moonstone", 1.522, 0.0, 2.57, &[color("White", 0.36, 0.32, 0.27), color("Peach", 0.15, 0.55, 0.8), color("Grey", 1.1, 1.05, 1.0)])
        .with(high_cabochon, |it| (it.sheen, it.haze) = (0.9, 0.7)),
    gem("Labradorite", 1.563, 0.0, 2.7, &[color("Grey", 1.6, 1.5, 1.55)])
        .with(low_cabochon, |it| (it.sheen, it.sheen_patches, it.sheen_color, it.opaque, it.veins, it.vein_color) = (1.0, 1.0, vec3(0.01, 0.22, 1.0), 1.0, 0.15, Vec3::splat(0.006))),
    gem("Star sapphire", 1.768, 0.0, 4.0, &[color("Blue", 6.0, 3.4, 0.3), color("Red", 0.3, 7.0, 3.4), color("Black", 8.0, 8.0, 8.0)])
        .with(high_cabochon, |it| (it.star, it.haze) = (1.0, 1.5)),
    gem("Cat's eye", 1.75, 0.0, 3.73, &[color("Honey", 0.4, 1.1, 5.5), color("Green", 1.2, 0.7, 4.5)])
        .with(high_cabochon, |it| (it.star, it.star_bands, it.star_color, it.haze) = (1.0, 1, vec3(1.0, 0.85, 0.45), 1.5)),
    gem("Rose quartz", 1.544, 0.0, 2.65, &[color("Pink", 0.0, 0.38, 0.28)])
        .with(cabochon, |it| (it.haze, it.cracks) = (1.1, 0.5)),
    gem("Rutilated quartz", 1.544, 0.0, 2.65, &[color("Colourless", 0.01, 0.02, 0.05)])
        .with(cabochon, |it| it.needles = 0.9),
    gem("Ametrine", 1.544, 0.013, 2.65, &[color("Purple and gold", 0.4, 1.1, 0.15)])
        .with(step_cut, |it| it.zoning = 1.0),
    gem("Agate", 1.535, 0.0, 2.6, &[color("Red", 0.5, 1.55, 2.3), color("Blue lace", 0.8, 0.55, 0.25)])
        .with(low_cabochon, |it| (it.zoning, it.zone_bands, it.zone_color, it.opaque, it.haze) = (1.0, 4.5, vec3(0.8, 0.72, 0.62), 0.75, 4.0)),
    gem("Malachite", 1.8, 0.0, 3.9, &[color("Green", 2.9, 1.7, 2.3)])
        .with(low_cabochon, |it| (it.zoning, it.zone_bands, it.zone_color, it.opaque) = (1.0, 6.0, vec3(0.02, 0.33, 0.15), 1.0)),
    gem("Jade", 1.66, 0.0, 3.33, &[color("Green", 3.2, 0.65, 2.2), color("Lavender", 0.3, 0.45, 0.2)])
        .with(cabochon, |it| (it.haze, it.opaque, it.veins, it.vein_color) = (2.0, 0.25, 0.2, vec3(0.12, 0.45, 0.16))),
    gem("Onyx", 1.535, 0.0, 2.6, &[color("Black", 3.0, 3.0, 2.9)])
        .with(cabochon, |it| it.opaque = 1.0),
    gem("Turquoise", 1.62, 0.0, 2.7, &[color("Sky blue", 1.5, 0.36, 0.3), color("Green", 1.2, 0.38, 0.55)])
        .with(cabochon, |it| (it.opaque, it.veins) = (1.0, 0.45)),
    gem("Lapis", 1.5, 0.0, 2.8, &[color("Blue", 2.4, 1.95, 0.65)])
        .with(low_cabochon, |it| (it.opaque, it.veins, it.vein_color, it.specks) = (1.0, 0.2, vec3(0.1, 0.15, 0.4), 0.5)),
    gem("Amber", 1.54, 0.0, 1.08, &[color("Honey", 0.05, 1.3, 6.5), color("Cognac", 0.5, 2.6, 7.0)])
        .with(cabochon, |it| (it.haze, it.cracks, it.specks, it.inclusion_color) = (0.35, 0.6, 0.4, vec3(0.06, 0.02, 0.005))),
    gem("Pearl", 1.53, 0.0, 2.7, &[color("White", 0.04, 0.055, 0.06), color("Golden", 0.05, 0.26, 0.8), color("Black", 1.9, 1.75, 1.75)])
        .with(bead, |it| it.pearl = 1.0),
];

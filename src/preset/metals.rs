//! Alloys by name, and finishes. `docs/jewellery.md` says where their figures come from.

use anyhow::{Context, Result};
use glam::{Vec3, vec3};

use super::{MetalLook, table::choice};

choice! {
    MetalFinish {
        Polished = "Polished",
        Satin = "Satin",
        BrushedAlong = "Brushed along",
        BrushedAcross = "Brushed across",
        Sandblasted = "Sandblasted",
        Hammered = "Hammered",
    }
}

pub struct Alloy {
    pub name: &'static str,
    /// The reflectance head-on, and at cos θ = 1/7.
    pub f0: Vec3,
    pub f82: Vec3,
    /// In g/cm³.
    pub density: f32,
}

const fn alloy(name: &'static str, density: f32, f0: [f32; 3], f82: [f32; 3]) -> Alloy {
    Alloy {
        name,
        f0: vec3(f0[0], f0[1], f0[2]),
        f82: vec3(f82[0], f82[1], f82[2]),
        density,
    }
}

/// White gold of every karat is plated with rhodium, which shops show brighter and cooler than it measures.
const RHODIUM: [[f32; 3]; 2] = [[0.87, 0.87, 0.88], [0.83, 0.835, 0.85]];

#[rustfmt::skip]
pub const ALLOYS: &[Alloy] = &[
    alloy("18k yellow gold", 15.53, [1.0, 0.735, 0.325], [0.99, 0.855, 0.61]),
    alloy("18k rose gold", 15.02, [0.97, 0.615, 0.48], [0.97, 0.765, 0.68]),
    alloy("18k white gold", 14.69, RHODIUM[0], RHODIUM[1]),
    alloy("14k yellow gold", 13.05, [0.985, 0.755, 0.385], [0.98, 0.865, 0.65]),
    alloy("14k rose gold", 13.26, [0.94, 0.625, 0.51], [0.952, 0.77, 0.7]),
    alloy("14k white gold", 12.61, RHODIUM[0], RHODIUM[1]),
    alloy("10k yellow gold", 11.57, [0.94, 0.77, 0.49], [0.96, 0.87, 0.71]),
    alloy("10k rose gold", 11.59, [0.935, 0.63, 0.525], [0.95, 0.765, 0.705]),
    alloy("10k white gold", 11.07, RHODIUM[0], RHODIUM[1]),
    alloy("9k yellow gold", 11.1, [0.935, 0.77, 0.505], [0.958, 0.87, 0.72]),
    alloy("9k rose gold", 11.42, [0.934, 0.63, 0.53], [0.95, 0.765, 0.707]),
    alloy("9k white gold", 10.7, RHODIUM[0], RHODIUM[1]),
    alloy("22k yellow gold", 17.75, [0.995, 0.72, 0.3], [0.988, 0.85, 0.61]),
    alloy("24k gold", 19.32, [1.0, 0.728, 0.365], [0.991, 0.857, 0.646]),
    alloy("Platinum", 20.7, [0.679, 0.64, 0.584], [0.655, 0.66, 0.663]),
    alloy("Palladium", 12.0, [0.73, 0.7, 0.655], [0.69, 0.69, 0.7]),
    alloy("Silver", 10.36, [0.989, 0.984, 0.978], [0.988, 0.986, 0.987]),
    alloy("Stainless steel", 7.95, [0.66, 0.645, 0.62], [0.64, 0.65, 0.66]),
    alloy("Titanium", 4.5, [0.54, 0.5, 0.45], [0.58, 0.58, 0.57]),
    alloy("Brass", 8.5, [0.91, 0.78, 0.42], [0.93, 0.85, 0.65]),
    alloy("Bronze", 8.8, [0.8, 0.54, 0.33], [0.85, 0.7, 0.58]),
    alloy("Copper", 8.96, [0.932, 0.623, 0.522], [0.946, 0.755, 0.702]),
];

impl Alloy {
    /// Whatever its case. A gold without a karat is 18k.
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_named = |alloy: &&Self| {
            let spellings = [alloy.name, alloy.name.trim_start_matches("18k ")];
            spellings
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name.trim()))
        };
        ALLOYS.iter().find(is_named)
    }

    /// As [`Self::named`], with an error that lists the names.
    pub fn known(name: &str) -> Result<&'static Self> {
        Self::named(name).with_context(|| {
            let names: Vec<_> = ALLOYS.iter().map(|alloy| alloy.name).collect();
            format!(
                "there is no alloy `{name}`; there are: {}",
                names.join(", ")
            )
        })
    }
}

impl MetalLook {
    pub fn of(alloy: &Alloy) -> Self {
        Self {
            alloy: alloy.name.into(),
            ..Self::default()
        }
    }

    /// The same finish on another alloy, without the file's maps.
    pub fn in_alloy(&self, alloy: &Alloy) -> Self {
        Self {
            // With the maps gone, the roughness that they multiplied would be far too high.
            roughness: if self.textured {
                Self::default().roughness
            } else {
                self.roughness
            },
            finish: self.finish,
            finish_strength: self.finish_strength,
            finish_size: self.finish_size,
            ..Self::of(alloy)
        }
    }

    /// Its roughness with that of its finish. Scratches add more across themselves.
    pub fn even_roughness(&self) -> f32 {
        let of_finish: f32 = match self.finish {
            MetalFinish::Polished | MetalFinish::Hammered => 0.0,
            MetalFinish::Satin => 0.36,
            MetalFinish::BrushedAlong | MetalFinish::BrushedAcross => 0.2,
            MetalFinish::Sandblasted => 0.48,
        };
        self.roughness
            .hypot(of_finish * self.finish_strength.sqrt())
            .min(1.0)
    }

    /// The one roughness that comes nearest, for a standard material.
    pub fn overall_roughness(&self) -> f32 {
        let of_scratches = match self.finish {
            MetalFinish::BrushedAlong | MetalFinish::BrushedAcross => {
                0.26 * self.finish_strength.sqrt()
            }
            _ => 0.0,
        };
        self.even_roughness().hypot(of_scratches).min(1.0)
    }

    /// A preset with an unknown alloy is refused when it is read.
    pub fn alloy(&self) -> &'static Alloy {
        Alloy::named(&self.alloy).unwrap_or(&ALLOYS[0])
    }

    /// What it mirrors head-on.
    pub fn color(&self) -> Vec3 {
        if self.f0 == Vec3::ZERO {
            self.alloy().f0
        } else {
            self.f0
        }
    }

    /// What it mirrors at 82°. Unless that is given, it follows the colour, though less than head-on.
    pub fn edge_color(&self) -> Vec3 {
        const FOLLOWS: f32 = 0.45;
        let alloy = self.alloy();
        if self.f82 == Vec3::ZERO {
            (alloy.f82 * (self.color() / alloy.f0).powf(FOLLOWS)).min(Vec3::ONE)
        } else {
            self.f82
        }
    }
}

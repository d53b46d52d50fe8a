//! Changing a stone's mode, so that Cubemap mode looks good at once.

use super::{Diamond, DiamondMode, MapSource, Slot};

/// A traced stone needs no specular highlight, since it mirrors its lamps. It borrows this strength
/// and power with the starting look, and gives them back on leaving unless the artist has tuned it.
const BORROWED_SPECULAR: (f32, f32) = (3.0, 150.0);

impl Diamond {
    pub fn set_mode(&mut self, mode: DiamondMode) {
        let is_entering = mode == DiamondMode::Cubemap && self.mode != mode;
        let is_leaving = self.mode == DiamondMode::Cubemap && self.mode != mode;
        if is_entering && *self == self.with_shader_of(Self::default()) {
            *self = self.with_shader_of(starting_look());
        }
        let specular = (self.specular_strength, self.specular_power);
        let none = (0.0, Self::default().specular_power);
        if *self == self.with_shader_of(starting_look()) {
            if is_entering && specular == none {
                (self.specular_strength, self.specular_power) = BORROWED_SPECULAR;
            } else if is_leaving && specular == BORROWED_SPECULAR {
                (self.specular_strength, self.specular_power) = none;
            }
        }
        self.mode = mode;
    }

    pub fn in_mode(&self, mode: DiamondMode) -> Self {
        let mut other = self.clone();
        other.set_mode(mode);
        other
    }

    /// With the strengths and the interior map of another stone. Only Cubemap mode reads those.
    fn with_shader_of(&self, other: Self) -> Self {
        Self {
            color: other.color,
            back_strength: other.back_strength,
            back_gamma: other.back_gamma,
            front_strength: other.front_strength,
            reflect_strength: other.reflect_strength,
            dispersion_mix: other.dispersion_mix,
            fresnel_mix: other.fresnel_mix,
            refract_map: other.refract_map,
            ..self.clone()
        }
    }
}

/// For a stone whose cubemap shader was never tuned, since the tutorial's bare values look flat
/// through a long lens. These are near what Match finds for most gems, and the bake follows any
/// cut and environment.
fn starting_look() -> Diamond {
    Diamond {
        back_strength: 0.12,
        front_strength: 0.5,
        reflect_strength: 1.0,
        fresnel_mix: 0.85,
        refract_map: Slot {
            source: MapSource::Baked,
            intensity: 0.22,
            saturation: 1.6,
            contrast: 2.0,
            ..Slot::default()
        },
        ..Diamond::default()
    }
}

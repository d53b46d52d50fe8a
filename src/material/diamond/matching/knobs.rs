//! What a match may change, and how far.

use glam::FloatExt;

use crate::preset::{Diamond, MapSource};

/// A parameter of the cubemap shader. The search sees it as a position from 0 to 1.
#[derive(Clone, Copy)]
pub struct Knob {
    pub value: fn(&mut Diamond) -> &mut f32,
    scale: Scale,
    least: f32,
    /// Where the search starts.
    prior: f32,
    most: f32,
    /// How strongly it is drawn back to the prior value, which settles what the pictures leave open.
    hold: f32,
}

/// What equal steps of a knob's position are.
#[derive(Clone, Copy)]
enum Scale {
    Differences,
    Ratios,
}

const FREE: f32 = 0.0;
const LOOSE: f32 = 2e-4;
const FIRM: f32 = 2e-3;
const TIGHT: f32 = 1e-2;

/// So that a matched preset is easy to read.
const STEPS_PER_UNIT: f32 = 1e4;

pub const KNOBS: [Knob; 8] = [
    Knob {
        value: |diamond| &mut diamond.refract_map.intensity,
        scale: Scale::Ratios,
        least: 0.005,
        prior: 0.4,
        most: 50.0,
        hold: FREE,
    },
    Knob {
        value: |diamond| &mut diamond.refract_map.contrast,
        scale: Scale::Ratios,
        least: 0.4,
        prior: 1.4,
        most: 4.0,
        hold: LOOSE,
    },
    Knob {
        value: |diamond| &mut diamond.refract_map.saturation,
        scale: Scale::Ratios,
        least: 0.3,
        prior: 1.0,
        most: 2.5,
        hold: FIRM,
    },
    Knob {
        value: |diamond| &mut diamond.front_strength,
        scale: Scale::Ratios,
        least: 0.1,
        prior: 0.7,
        most: 5.0,
        hold: FIRM,
    },
    Knob {
        value: |diamond| &mut diamond.back_strength,
        scale: Scale::Ratios,
        least: 0.005,
        prior: 0.1,
        most: 2.0,
        hold: LOOSE,
    },
    Knob {
        value: |diamond| &mut diamond.back_gamma,
        scale: Scale::Ratios,
        least: 1.0,
        prior: 2.2,
        most: 5.0,
        hold: FIRM,
    },
    Knob {
        value: |diamond| &mut diamond.reflect_strength,
        scale: Scale::Ratios,
        least: 0.05,
        prior: 1.0,
        most: 8.0,
        // A strong reflection can liven up one view, but it glares in those that face a light.
        hold: TIGHT,
    },
    Knob {
        value: |diamond| &mut diamond.fresnel_mix,
        scale: Scale::Differences,
        least: 0.0,
        prior: 0.8,
        most: 1.0,
        hold: LOOSE,
    },
];

/// They balance the hue of an interior map that was not made in this environment.
const HUE_KNOBS: [Knob; 2] = [
    Knob {
        value: |diamond| &mut diamond.refract_map.tint.x,
        scale: Scale::Ratios,
        least: 0.33,
        prior: 1.0,
        most: 3.0,
        hold: LOOSE,
    },
    Knob {
        value: |diamond| &mut diamond.refract_map.tint.z,
        scale: Scale::Ratios,
        least: 0.33,
        prior: 1.0,
        most: 3.0,
        hold: LOOSE,
    },
];

pub fn for_map(source: &MapSource) -> Vec<Knob> {
    match source {
        MapSource::Baked => KNOBS.to_vec(),
        _ => KNOBS.into_iter().chain(HUE_KNOBS).collect(),
    }
}

impl Knob {
    pub fn turn(&self, diamond: &mut Diamond, position: f32) {
        let value = match self.scale {
            Scale::Differences => self.least.lerp(self.most, position),
            Scale::Ratios => self.least * (self.most / self.least).powf(position),
        };
        *(self.value)(diamond) = (value * STEPS_PER_UNIT).round() / STEPS_PER_UNIT;
    }

    pub fn prior_position(&self) -> f32 {
        match self.scale {
            Scale::Differences => f32::inverse_lerp(self.least, self.most, self.prior),
            Scale::Ratios => (self.prior / self.least).log(self.most / self.least),
        }
    }

    /// The search adds its square to the squared misfit.
    pub fn strain(&self, position: f32) -> f32 {
        self.hold.sqrt() * (position - self.prior_position())
    }
}

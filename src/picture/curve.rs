//! Transfer curves: from stored values of 0 to 1, to linear light.

use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::color;

/// The last index of a table, which is therefore exact for 8- and 16-bit samples.
const LAST: f32 = u16::MAX as f32;
/// The luminance of diffuse white in HDR video, in cd/m² (ITU-R BT.2408). We read it as 1.
const REFERENCE_WHITE: f32 = 203.0;

/// One table for each of red, green and blue.
#[derive(Clone)]
pub struct Curve([Arc<[f32]>; 3]);

fn table(linear: impl Fn(f32) -> f32) -> Arc<[f32]> {
    (0..=u16::MAX)
        .map(|index| linear(f32::from(index) / LAST))
        .collect()
}

impl Curve {
    pub fn new(linear: impl Fn(f32) -> f32) -> Self {
        let shared = table(linear);
        Self([shared.clone(), shared.clone(), shared])
    }

    pub fn by_channel(linear: impl Fn(usize, f32) -> f32) -> Self {
        Self([0, 1, 2].map(|channel| table(|value| linear(channel, value))))
    }

    pub fn srgb() -> Self {
        static SRGB: LazyLock<Curve> = LazyLock::new(|| Curve::new(color::decode));
        SRGB.clone()
    }

    pub fn gamma(exponent: f32) -> Self {
        Self::new(|value| value.powf(exponent))
    }

    pub fn adobe_rgb() -> Self {
        Self::gamma(563.0 / 256.0)
    }

    /// Whether it is the sRGB curve but for a profile's rounding.
    pub fn is_srgb(&self) -> bool {
        const TOLERANCE: f32 = 0.001;
        let mut values = (0..=32).map(|step| step as f32 / 32.0);
        values.all(|value| {
            self.apply(Vec3::splat(value))
                .abs_diff_eq(Vec3::splat(color::decode(value)), TOLERANCE)
        })
    }

    /// Values above 1 stay as they are.
    #[inline]
    pub fn apply(&self, stored: Vec3) -> Vec3 {
        let linear = |channel: usize| {
            let index = (stored[channel] * LAST + 0.5) as usize;
            *self.0[channel].get(index).unwrap_or(&stored[channel])
        };
        Vec3::new(linear(0), linear(1), linear(2))
    }
}

/// By the code points of ITU-T H.273, table 3.
pub fn from_cicp(code: u8) -> Option<fn(f32) -> f32> {
    Some(match code {
        1 | 6 | 14 | 15 => bt_709,
        2 | 13 => color::decode,
        4 => |value| value.powf(2.2),
        5 => |value| value.powf(2.8),
        8 => |value| value,
        16 => perceptual_quantizer,
        18 => hybrid_log_gamma,
        _ => return None,
    })
}

/// The inverse of the camera curve of ITU-R BT.709.
pub fn bt_709(value: f32) -> f32 {
    if value < 0.081 {
        value / 4.5
    } else {
        ((value + 0.099) / 1.099).powf(1.0 / 0.45)
    }
}

/// ITU-R BT.2100, table 4.
pub fn perceptual_quantizer(value: f32) -> f32 {
    const M1: f32 = 2610.0 / 16384.0;
    const M2: f32 = 2523.0 / 32.0;
    const C1: f32 = 3424.0 / 4096.0;
    const C2: f32 = 2413.0 / 128.0;
    const C3: f32 = 2392.0 / 128.0;
    const PEAK: f32 = 10_000.0;
    let power = value.powf(1.0 / M2);
    let share = ((power - C1).max(0.0) / (C2 - C3 * power)).powf(1.0 / M1);
    share * PEAK / REFERENCE_WHITE
}

/// The light of the scene (ITU-R BT.2100, table 5).
pub fn hybrid_log_gamma(value: f32) -> f32 {
    const A: f32 = 0.178_832_77;
    const B: f32 = 0.284_668_92;
    const C: f32 = 0.559_910_7;
    const WHITE_SIGNAL: f32 = 0.75;
    let light = |signal: f32| {
        if signal <= 0.5 {
            signal * signal / 3.0
        } else {
            (((signal - C) / A).exp() + B) / 12.0
        }
    };
    light(value) / light(WHITE_SIGNAL)
}

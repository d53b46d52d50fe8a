//! The smooth step and the noise that the built-in maps are made of.

use glam::Vec2;

/// As in shading languages. `from` may be the greater.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A number in 0..1. Our own hash, since a library's sequence may change between its versions.
pub fn random(seed: u32, index: usize, stream: u32) -> f32 {
    /// 2³² over the golden ratio, which keeps a seed of 0 from staying 0.
    const OFFSET: u32 = 0x9e37_79b9;
    const ODD_MULTIPLIER: u32 = 0x2c1b_3c6d;
    let mix = |x: u32| (x ^ (x >> 15)).wrapping_mul(ODD_MULTIPLIER);
    let seeded = mix(seed.wrapping_add(OFFSET));
    let indexed = mix(seeded ^ index as u32);
    let bits = mix(mix(indexed.wrapping_add(stream)));
    // A float holds 24 bits.
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth value noise in 0..1, summed over four octaves.
pub fn clouds(seed: u32, at: Vec2) -> f32 {
    /// Keeps cells' numbers positive.
    const SHIFT: f32 = 500.0;
    const SUM_OF_WEIGHTS: f32 = 1.0 + 0.5 + 0.25 + 0.125;
    let octave = |octave: u32| {
        let frequency = (1 << octave) as f32;
        let at = at * frequency + SHIFT;
        let cell = at.as_uvec2();
        let share = at.fract().map(|x| smoothstep(0.0, 1.0, x));
        let corner = |x: u32, y: u32| random(seed + octave, (cell.x + x) as usize, cell.y + y);
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
        (row(0) + (row(1) - row(0)) * share.y) / frequency
    };
    (0..4).map(octave).sum::<f32>() / SUM_OF_WEIGHTS
}

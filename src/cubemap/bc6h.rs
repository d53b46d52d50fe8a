//! One block of BC6H. The library fits the logarithm of light, which wastes precision where a display shows little.

use std::sync::LazyLock;

use block_compression::{
    BC6HSettings, CompressionVariant, decode::decode_block_bc6h, encode::compress_rgba16,
};
use glam::Vec4;
use half::f16;

use crate::picture::color::{encode, to_halves};

const SAMPLES: usize = 4 * 4 * 3;
/// The summed squared error of a block of 35 dB. Only worse ones, as in a stone's fire, are refined.
const POOR: f32 = SAMPLES as f32 * 3.2e-4;
/// A block's lowest bits choose its mode, which refining keeps.
const MODE_BITS: u32 = 5;
const PASSES: usize = 2;

/// How bright each half float looks. Light past white still counts, since a tone map keeps its hue.
static SHOWN: LazyLock<Vec<f32>> = LazyLock::new(|| {
    const PER_STOP_PAST_WHITE: f32 = 0.2;
    let shown = |light: f32| encode(light) + PER_STOP_PAST_WHITE * light.max(1.0).log2();
    (0..=u16::MAX)
        .map(|bits| shown(f16::from_bits(bits).to_f32()))
        .collect()
});

pub fn block(texels: &[Vec4; 16]) -> [u8; 16] {
    let halves = to_halves(texels.iter().copied());
    let mut block = [0; 16];
    let variant = CompressionVariant::BC6H(BC6HSettings::basic());
    compress_rgba16(variant, &halves, &mut block, 4, 4, 4 * 4);

    let table = &SHOWN[..];
    let shown = |half: f16| table[usize::from(half.to_bits())];
    let wanted: [f32; SAMPLES] = std::array::from_fn(|at| shown(halves[at / 3 * 4 + at % 3]));
    let error = |block: &[u8; 16]| {
        let mut decoded = [f16::ZERO; SAMPLES];
        decode_block_bc6h(block, &mut decoded, 4 * 3, false);
        let pairs = decoded.iter().zip(&wanted);
        pairs
            .map(|(found, wanted)| (shown(*found) - wanted).powi(2))
            .sum()
    };
    if error(&block) < POOR {
        return block;
    }
    refined(block, error)
}

pub fn texels(block: &[u8; 16]) -> [Vec4; 16] {
    let mut decoded = [f16::ZERO; SAMPLES];
    decode_block_bc6h(block, &mut decoded, 4 * 3, false);
    let colors: &[[f16; 3]] = decoded.as_chunks().0;
    std::array::from_fn(|at| glam::Vec3::from(colors[at].map(f16::to_f32)).extend(1.0))
}

/// Hill climbing. Adding or taking away a bit nudges whichever endpoint or index it belongs to, in any mode.
pub fn refined(block: [u8; 16], mut error: impl FnMut(&[u8; 16]) -> f32) -> [u8; 16] {
    let mut best = u128::from_le_bytes(block);
    let mut least_error = error(&block);
    for _ in 0..PASSES {
        for step in (MODE_BITS..u128::BITS).map(|bit| 1 << bit) {
            for nudged in [best.wrapping_add(step), best.wrapping_sub(step)] {
                let nudged_error = error(&nudged.to_le_bytes());
                if nudged_error < least_error {
                    best = nudged;
                    least_error = nudged_error;
                }
            }
        }
    }
    best.to_le_bytes()
}

//! BC6H and ASTC, which keep a high range in a byte a texel.

use anyhow::Result;
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, bindings};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::bc6h;
use crate::{
    job::Progress,
    picture::{
        Image,
        color::{self, HALF_MAX},
    },
};

/// The edge of a block that we write, in texels.
pub const SIDE: usize = 4;
pub const BYTES: usize = 16;
/// The rows that a thread takes at a time.
const STRIP_HEIGHT: usize = 8 * SIDE;

type Texels = [Vec4; SIDE * SIDE];
type Block = [u8; BYTES];

pub fn bc6h(face: &Image, progress: &Progress) -> Result<Vec<u8>> {
    by_strips(face, progress, |strip, blocks| {
        for (index, block) in blocks.as_chunks_mut().0.iter_mut().enumerate() {
            let texels = texels_of(strip, index);
            *block = keeping_power(&texels, bc6h::block(&texels), &mut Bc6h)?;
        }
        Ok(())
    })
}

pub fn astc(face: &Image, progress: &Progress) -> Result<Vec<u8>> {
    by_strips(face, progress, |strip, blocks| {
        let mut codec = astc_codec(Profile::HdrRgbLdrA, [SIDE as u32; 2], Flags::empty())?;
        with_astc_view(strip, |view| {
            codec.compress(view, Swizzle::IDENTITY, blocks)
        })?;
        for (index, block) in blocks.as_chunks_mut().0.iter_mut().enumerate() {
            *block = keeping_power(&texels_of(strip, index), *block, &mut codec)?;
        }
        Ok(())
    })
}

fn texels_of(strip: &Image, block: usize) -> Texels {
    let left = block * SIDE % strip.width;
    let top = block * SIDE / strip.width * SIDE;
    std::array::from_fn(|at| strip.at(left + at % SIDE, top + at / SIDE))
}

trait BlockCodec {
    fn encode(&mut self, texels: &Texels) -> Result<Block>;
    fn decode(&mut self, block: &Block) -> Result<Texels>;
}

struct Bc6h;

impl BlockCodec for Bc6h {
    fn encode(&mut self, texels: &Texels) -> Result<Block> {
        Ok(bc6h::block(texels))
    }

    fn decode(&mut self, block: &Block) -> Result<Texels> {
        Ok(bc6h::texels(block))
    }
}

impl BlockCodec for Context {
    fn encode(&mut self, texels: &Texels) -> Result<Block> {
        let mut image = Image::from_fn(SIDE, SIDE, |x, y| texels[y * SIDE + x]);
        let mut block = [0; BYTES];
        with_astc_view(&mut image, |view| {
            self.compress(view, Swizzle::IDENTITY, &mut block)
        })?;
        Ok(block)
    }

    fn decode(&mut self, block: &Block) -> Result<Texels> {
        let mut image = Image::new(SIDE, SIDE);
        with_astc_view(&mut image, |view| {
            self.decompress(block, view, Swizzle::IDENTITY)
        })?;
        Ok(std::array::from_fn(|at| image.pixels[at]))
    }
}

/// Both encoders fit the logarithm of light, so a block on a sun's edge can come out a tenth too
/// strong or too weak, and a sun is most of a sky's light. Such a block is encoded again from
/// scaled texels. If no attempt's sum comes near the truth, the best one's bits are nudged until it does.
fn keeping_power(texels: &Texels, first: Block, codec: &mut impl BlockCodec) -> Result<Block> {
    /// A block that is dimmer than this lights little, and is better fitted for the eye.
    const LAMP: f32 = 4.0;
    /// An error of 1% in the power counts as much as one of about 8 in 255 in one texel.
    const POWER_WEIGHT: f32 = 10.0;
    /// Past twice the tolerance, the power counts before all else.
    const EXCESS_WEIGHT: f32 = 1e3;
    const TOLERANCE: f32 = 0.01;
    const ATTEMPTS: usize = 24;
    if texels
        .iter()
        .all(|texel| texel.truncate().max_element() < LAMP)
    {
        return Ok(first);
    }
    // The small addition keeps the ratios of an empty channel finite.
    let power = |texels: &Texels| texels.iter().sum::<Vec4>().truncate() + 1e-3;
    let wanted = power(texels);
    let (mut best, mut least_error) = (first, f32::INFINITY);
    let (mut block, mut gain) = (first, Vec3::ONE);
    for _ in 0..ATTEMPTS {
        let found = power(&codec.decode(&block)?);
        let error = (found - wanted).abs().max_element() / wanted.max_element();
        if error < least_error {
            (best, least_error) = (block, error);
        }
        if error < TOLERANCE {
            return Ok(best);
        }
        // Endpoints move in steps, so a whole correction would often jump to and fro over the truth.
        gain *= (wanted / found)
            .clamp(Vec3::splat(0.5), Vec3::splat(2.0))
            .powf(0.7);
        let scaled = |texel: Vec4| (texel * gain.extend(1.0)).min(Vec4::splat(HALF_MAX));
        block = codec.encode(&texels.map(scaled))?;
    }
    // What a display shows of the texels counts too, so that the sky beside the sun stays as it is.
    let shown = |texel: &Vec4| texel.truncate().min(Vec3::ONE).map(color::encode);
    let mut misfit = |block: &Block, sky_weight: f32| {
        codec.decode(block).map_or(f32::INFINITY, |found| {
            let pairs = found.iter().zip(texels);
            let visible: f32 = pairs
                .map(|(a, b)| shown(a).distance_squared(shown(b)))
                .sum();
            let error = ((power(&found) - wanted) / wanted.max_element()).abs();
            let excess = error - 2.0 * TOLERANCE * wanted / wanted.max_element();
            sky_weight * visible
                + POWER_WEIGHT * error.length_squared()
                + EXCESS_WEIGHT * excess.max(Vec3::ZERO).element_sum()
        })
    };
    // The way to the right power may lead through a wrong sky, so one climb heeds the sky only at its end.
    let by_power = bc6h::refined(best, |block| misfit(block, 0.0));
    let [direct, roundabout] =
        [best, by_power].map(|start| bc6h::refined(start, |block| misfit(block, 1.0)));
    Ok(if misfit(&roundabout, 1.0) < misfit(&direct, 1.0) {
        roundabout
    } else {
        direct
    })
}

/// Blocks of any size and of either range.
pub fn decode_astc(blocks: &[u8], block_size: [u32; 2], image: &mut Image) -> Result<()> {
    let mut codec = astc_codec(Profile::Hdr, block_size, Flags::DECOMPRESS_ONLY)?;
    Ok(with_astc_view(image, |view| {
        codec.decompress(blocks, view, Swizzle::IDENTITY)
    })?)
}

/// `compress` is given whole blocks. The edges of a small or odd mip are repeated to fill them.
fn by_strips(
    face: &Image,
    progress: &Progress,
    compress: impl Fn(&mut Image, &mut [u8]) -> Result<()> + Sync,
) -> Result<Vec<u8>> {
    let size = face.width.next_multiple_of(SIDE);
    let last = face.width - 1;
    let row_bytes = size / SIDE * BYTES;
    let mut blocks = vec![0; size / SIDE * row_bytes];
    let strips = blocks.par_chunks_mut(STRIP_HEIGHT / SIDE * row_bytes);
    strips.enumerate().try_for_each(|(index, blocks)| {
        progress.report(0.0)?;
        let top = index * STRIP_HEIGHT;
        let mut strip = Image::from_fn(size, STRIP_HEIGHT.min(size - top), |x, y| {
            let texel = face.at(x.min(last), (top + y).min(last));
            texel.clamp(Vec4::ZERO, Vec4::splat(HALF_MAX))
        });
        compress(&mut strip, blocks)
    })?;
    Ok(blocks)
}

fn astc_codec(profile: Profile, [width, height]: [u32; 2], flags: Flags) -> Result<Context> {
    let config = ctt_astcenc::config_init(profile, width, height, 1, Preset::Medium, flags)?;
    Ok(Context::new(&config)?)
}

/// The view points into the image, so it lasts only for the call.
fn with_astc_view<T>(image: &mut Image, work: impl FnOnce(&mut bindings::astcenc_image) -> T) -> T {
    let mut slices = [image.pixels.as_mut_ptr().cast()];
    work(&mut bindings::astcenc_image {
        dim_x: image.width as u32,
        dim_y: image.height as u32,
        dim_z: 1,
        data_type: bindings::astcenc_type_ASTCENC_TYPE_F32,
        data: slices.as_mut_ptr(),
    })
}

//! BC6H and ASTC, which keep a high range in a byte a texel.

use anyhow::Result;
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, bindings};
use glam::Vec4;
use rayon::prelude::*;

use super::bc6h;
use crate::{
    job::Progress,
    picture::{Image, color::HALF_MAX},
};

/// The edge of a block that we write, in texels.
pub const SIDE: usize = 4;
pub const BYTES: usize = 16;
/// The rows that a thread takes at a time.
const STRIP_HEIGHT: usize = 8 * SIDE;

pub fn bc6h(face: &Image, progress: &Progress) -> Result<Vec<u8>> {
    by_strips(face, progress, |strip, blocks| {
        for (index, block) in blocks.as_chunks_mut().0.iter_mut().enumerate() {
            let left = index * SIDE % strip.width;
            let top = index * SIDE / strip.width * SIDE;
            let texels = std::array::from_fn(|at| strip.at(left + at % SIDE, top + at / SIDE));
            *block = bc6h::block(&texels);
        }
        Ok(())
    })
}

pub fn astc(face: &Image, progress: &Progress) -> Result<Vec<u8>> {
    by_strips(face, progress, |strip, blocks| {
        let mut codec = astc_codec(Profile::HdrRgbLdrA, [SIDE as u32; 2], Flags::empty())?;
        Ok(with_astc_view(strip, |view| {
            codec.compress(view, Swizzle::IDENTITY, blocks)
        })?)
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

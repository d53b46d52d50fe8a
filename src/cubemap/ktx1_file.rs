//! KTX 1, which is only read. It names its formats as OpenGL does.

use std::path::Path;

use anyhow::{Result, ensure};
use dds::Format as Dds;

use super::texels::{self, ADVICE, ASTC_BLOCKS, Texels};
use crate::picture::{
    fault::{damaged, unsupported},
    raw::Raw,
    stored::Accept,
};

pub const SIGNATURE: &[u8] = b"\xabKTX 11\xbb\r\n\x1a\n";
/// Rows, surfaces and metadata start at multiples of this.
const ALIGNMENT: usize = 4;

/// OpenGL's numbers for the types of samples, and for their arrangement.
mod gl {
    pub const BYTE: u32 = 0x1401;
    pub const WORD: u32 = 0x1403;
    pub const FLOAT: u32 = 0x1406;
    pub const HALF: u32 = 0x140b;
    pub const HALF_OES: u32 = 0x8d61;
    pub const PACKED_565: u32 = 0x8363;
    pub const PACKED_11_11_10: u32 = 0x8c3b;
    pub const PACKED_9995: u32 = 0x8c3e;

    pub const RED: u32 = 0x1903;
    pub const RGB: u32 = 0x1907;
    pub const RGBA: u32 = 0x1908;
    pub const LUMINANCE: u32 = 0x1909;
    pub const BGR: u32 = 0x80e0;
    pub const BGRA: u32 = 0x80e1;
    pub const SRGB: u32 = 0x8c40;
    pub const SRGB_ALPHA: u32 = 0x8c42;
    /// Filament writes this internal format in all three places.
    pub const R11F_G11F_B10F: u32 = 0x8c3a;
}

fn plain(sample_type: u32, arrangement: u32) -> Option<Texels> {
    use gl::*;
    Some(Texels::Dds(match (sample_type, arrangement) {
        (BYTE, RED | LUMINANCE) => Dds::R8_UNORM,
        (BYTE, RGB | SRGB) => Dds::R8G8B8_UNORM,
        (BYTE, RGBA | SRGB_ALPHA) => Dds::R8G8B8A8_UNORM,
        (BYTE, BGR) => Dds::B8G8R8_UNORM,
        (BYTE, BGRA) => Dds::B8G8R8A8_UNORM,
        (WORD, RGB) => return Some(Texels::RgbWord),
        (WORD, RGBA) => Dds::R16G16B16A16_UNORM,
        (HALF | HALF_OES, RED | LUMINANCE) => Dds::R16_FLOAT,
        (HALF | HALF_OES, RGB) => return Some(Texels::RgbHalf),
        (HALF | HALF_OES, RGBA) => Dds::R16G16B16A16_FLOAT,
        (FLOAT, RED | LUMINANCE) => Dds::R32_FLOAT,
        (FLOAT, RGB) => Dds::R32G32B32_FLOAT,
        (FLOAT, RGBA) => Dds::R32G32B32A32_FLOAT,
        (PACKED_565, RGB) => Dds::B5G6R5_UNORM,
        (PACKED_11_11_10 | R11F_G11F_B10F, _) => Dds::R11G11B10_FLOAT,
        (PACKED_9995, _) => Dds::R9G9B9E5_SHAREDEXP,
        _ => return None,
    }))
}

/// By `glInternalFormat`. The numbers in an arm are the same blocks, marked sRGB or not.
fn compressed(internal_format: u32) -> Option<Texels> {
    Some(match internal_format {
        0x83f0 | 0x83f1 | 0x8c4c | 0x8c4d => Texels::Dds(Dds::BC1_UNORM),
        0x83f2 | 0x8c4e => Texels::Dds(Dds::BC2_UNORM),
        0x83f3 | 0x8c4f => Texels::Dds(Dds::BC3_UNORM),
        0x8e8c | 0x8e8d => Texels::Dds(Dds::BC7_UNORM),
        0x8e8e => Texels::Dds(Dds::BC6H_SF16),
        0x8e8f => Texels::Dds(Dds::BC6H_UF16),
        0x8d64 | 0x9274 | 0x9275 => Texels::Etc2Rgb,
        0x9276 | 0x9277 => Texels::Etc2RgbA1,
        0x9278 | 0x9279 => Texels::Etc2Rgba,
        0x93b0..=0x93bd | 0x93d0..=0x93dd => {
            Texels::Astc(ASTC_BLOCKS[internal_format as usize % 16])
        }
        _ => return None,
    })
}

/// What is left of a file, in its byte order.
struct Fields<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Fields<'a> {
    /// Also skips the padding after them.
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let bytes = self
            .rest
            .get(..count)
            .ok_or_else(|| damaged("it ends early"))?;
        let padded = count.next_multiple_of(ALIGNMENT);
        self.rest = self.rest.get(padded..).unwrap_or_default();
        Ok(bytes)
    }

    fn word(&mut self) -> Result<u32> {
        let word = u32::from_le_bytes(self.bytes(4)?.try_into()?);
        Ok(if self.is_big_endian {
            word.swap_bytes()
        } else {
            word
        })
    }

    /// Bytes that follow their own length.
    fn block(&mut self) -> Result<Self> {
        let length = self.word()? as usize;
        Ok(Self {
            rest: self.bytes(length)?,
            ..*self
        })
    }
}

/// The top level of each of six faces, or of a plain texture, whose size `accept` then sees.
pub fn read(path: &Path, accept: Accept) -> Result<Vec<Raw>> {
    let bytes = std::fs::read(path)?;
    let mut fields = Fields {
        rest: &bytes,
        is_big_endian: false,
    };
    fields.bytes(SIGNATURE.len())?;
    fields.is_big_endian = fields.bytes(4)? == [4, 3, 2, 1];
    let sample_type = fields.word()?;
    let sample_bytes = fields.word()?;
    let arrangement = fields.word()?;
    let internal_format = fields.word()?;
    let _base_format = fields.word()?;
    let size = dds::Size::new(fields.word()?, fields.word()?);
    let depth = fields.word()?;
    let layers = fields.word()?;
    let faces = fields.word()?;
    let _levels = fields.word()?;
    let mut metadata = fields.block()?;
    let _level_bytes = fields.word()?;

    let plain = plain(sample_type, arrangement);
    let texels = plain.or(compressed(internal_format)).ok_or_else(|| {
        let format = match internal_format {
            0x8c00..=0x8c03 | 0x8a54..=0x8a57 => "PVRTC texels".into(),
            other => format!("the texel format {other:#x}"),
        };
        unsupported(format!("KTX 1 with {format}"), ADVICE)
    })?;
    let count = texels::surface_count(size, depth > 1, faces == 6 || layers == 6)?;
    if count == 1 {
        accept(size.width as usize, size.height as usize)?;
    }
    let orientation = std::iter::from_fn(|| metadata.block().ok())
        .find_map(|entry| entry.rest.strip_prefix(b"KTXorientation\0"));
    let orientation = texels::ktx_orientation(orientation.unwrap_or_default());

    let surface_bytes = texels.bytes(size)?;
    ensure!(
        count * surface_bytes <= fields.rest.len(),
        damaged("it ends early")
    );
    // Blocks have no padding, so a surface of them counts as one row.
    let rows = if plain.is_some() {
        size.height as usize
    } else {
        1
    };
    let read_surface = |_| {
        let mut data = Vec::with_capacity(surface_bytes);
        for _ in 0..rows {
            data.extend(fields.bytes(surface_bytes / rows)?);
        }
        if fields.is_big_endian && sample_bytes > 1 {
            data.chunks_mut(sample_bytes as usize)
                .for_each(<[u8]>::reverse);
        }
        texels.decode(&data, size, orientation)
    };
    let images = (0..count).map(read_surface).collect::<Result<Vec<_>>>()?;
    // Integer colour is sRGB in practice, whether or not the format says so. Nothing states ASTC's range.
    let is_linear = texels.is_float() || images.iter().any(|image| image.range().1 > 1.0);
    let format = format!("KTX 1, {}", texels.name());
    let declared = |image| Raw::new(image, format.clone(), !is_linear);
    Ok(images.into_iter().map(declared).collect())
}

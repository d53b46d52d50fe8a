//! KTX2 cubes.

use std::{
    borrow::Cow,
    fs::File,
    io::{Read, Write},
    path::Path,
};

use anyhow::{Result, bail, ensure};
use ktx2::{
    ColorPrimaries, Format, Header, Index, LevelIndex, SupercompressionScheme, TransferFunction,
    dfd,
};
use rayon::prelude::*;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::{
    blocks,
    encoding::{EncodedCube, Encoding},
    texels::{self, ADVICE, ASTC_BLOCKS, Texels},
};
use crate::picture::{
    curve::{self, Curve},
    fault::{damaged, unsupported},
    primaries::Primaries,
    raw::Raw,
    stored::Accept,
};

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

fn texels_of(format: Format) -> Option<Texels> {
    use dds::Format as Dds;
    Some(Texels::Dds(match format {
        Format::R8_UNORM | Format::R8_SRGB => Dds::R8_UNORM,
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Dds::R8G8B8_UNORM,
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Dds::R8G8B8A8_UNORM,
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Dds::B8G8R8A8_UNORM,
        Format::R16G16B16A16_UNORM => Dds::R16G16B16A16_UNORM,
        Format::R16G16B16A16_SFLOAT => Dds::R16G16B16A16_FLOAT,
        Format::R32G32B32_SFLOAT => Dds::R32G32B32_FLOAT,
        Format::R32G32B32A32_SFLOAT => Dds::R32G32B32A32_FLOAT,
        Format::B10G11R11_UFLOAT_PACK32 => Dds::R11G11B10_FLOAT,
        Format::E5B9G9R9_UFLOAT_PACK32 => Dds::R9G9B9E5_SHAREDEXP,
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => Dds::BC1_UNORM,
        Format::BC1_RGBA_UNORM_BLOCK | Format::BC1_RGBA_SRGB_BLOCK => Dds::BC1_UNORM,
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => Dds::BC2_UNORM,
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => Dds::BC3_UNORM,
        Format::BC4_UNORM_BLOCK => Dds::BC4_UNORM,
        Format::BC4_SNORM_BLOCK => Dds::BC4_SNORM,
        Format::BC5_UNORM_BLOCK => Dds::BC5_UNORM,
        Format::BC5_SNORM_BLOCK => Dds::BC5_SNORM,
        Format::BC6H_UFLOAT_BLOCK => Dds::BC6H_UF16,
        Format::BC6H_SFLOAT_BLOCK => Dds::BC6H_SF16,
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Dds::BC7_UNORM,
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Dds::B8G8R8_UNORM,
        Format::R5G6B5_UNORM_PACK16 => Dds::B5G6R5_UNORM,
        Format::A2B10G10R10_UNORM_PACK32 => Dds::R10G10B10A2_UNORM,
        Format::R16_UNORM => Dds::R16_UNORM,
        Format::R16_SFLOAT => Dds::R16_FLOAT,
        Format::R32_SFLOAT => Dds::R32_FLOAT,
        Format::R16G16B16_UNORM => return Some(Texels::RgbWord),
        Format::R16G16B16_SFLOAT => return Some(Texels::RgbHalf),
        Format::ETC2_R8G8B8_UNORM_BLOCK | Format::ETC2_R8G8B8_SRGB_BLOCK => {
            return Some(Texels::Etc2Rgb);
        }
        Format::ETC2_R8G8B8A1_UNORM_BLOCK | Format::ETC2_R8G8B8A1_SRGB_BLOCK => {
            return Some(Texels::Etc2RgbA1);
        }
        Format::ETC2_R8G8B8A8_UNORM_BLOCK | Format::ETC2_R8G8B8A8_SRGB_BLOCK => {
            return Some(Texels::Etc2Rgba);
        }
        other => return astc_block(other).map(Texels::Astc),
    }))
}

fn astc_block(format: Format) -> Option<[u8; 2]> {
    let after = |first: Format| format.value().checked_sub(first.value());
    // Of low range, each size comes as UNORM and then as SRGB.
    let low_place = after(Format::ASTC_4x4_UNORM_BLOCK).map(|count| count / 2);
    let place = after(Format::ASTC_4x4_SFLOAT_BLOCK).or(low_place)?;
    ASTC_BLOCKS.get(place as usize).copied()
}

/// The top level of each of six faces, or of a plain texture, whose size `accept` then sees.
pub fn read(path: &Path, accept: Accept) -> Result<Vec<Raw>> {
    let mut file = File::open(path)?;
    let mut start = [0; Header::LENGTH];
    file.read_exact(&mut start).map_err(damaged)?;
    let header = Header::from_bytes(&start).map_err(damaged)?;
    let Some(format) = header.format else {
        bail!(unsupported(
            "KTX2 with Basis Universal (ETC1S or UASTC)",
            ADVICE
        ));
    };
    let Some(texels) = texels_of(format) else {
        bail!(unsupported(
            format!("KTX2 with the texel format {format:?}"),
            ADVICE
        ));
    };
    let size = dds::Size::new(header.pixel_width, header.pixel_height);
    let has_six = header.face_count == 6 || header.layer_count == 6;
    let count = texels::surface_count(size, header.pixel_depth > 1, has_six)?;
    if !has_six {
        accept(size.width as usize, size.height as usize)?;
    }

    let mut bytes = start.to_vec();
    file.read_to_end(&mut bytes)?;
    let reader = ktx2::Reader::new(bytes.as_slice()).map_err(damaged)?;
    let top = reader.levels().next().ok_or_else(|| damaged("no level"))?;
    let surface_bytes = texels.bytes(size)?;
    let data = unpacked(
        top.data,
        header.supercompression_scheme,
        count * surface_bytes,
    )?;
    let metadata = |name: &str| {
        let entry = reader.key_value_data().find(|(key, _)| *key == name);
        entry.map(|(_, value)| value)
    };
    let orientation = texels::ktx_orientation(metadata("KTXorientation").unwrap_or_default());
    let is_swizzled = metadata("KTXswizzle")
        .is_some_and(|order| !order.starts_with(b"rgb") && !order.starts_with(b"rrr"));
    let read_surface = |surface: &[u8]| {
        let image = texels.decode(surface, size, orientation)?;
        let mut raw = Raw::new(image, format!("KTX2, {format:?}"), false);
        if let Some(transfer) = reader.transfer_function() {
            declare_transfer(&mut raw, transfer);
        }
        if let Some(primaries) = reader.color_primaries() {
            declare_primaries(&mut raw, primaries);
        }
        if is_swizzled {
            raw.note_unapplied("swizzle");
        }
        Ok(raw)
    };
    data.chunks(surface_bytes)
        .take(count)
        .map(read_surface)
        .collect()
}

/// At least `needed` bytes of a level. Memory grows only with what the data really holds.
fn unpacked(
    stored: &[u8],
    scheme: Option<SupercompressionScheme>,
    needed: usize,
) -> Result<Cow<'_, [u8]>> {
    let drain = |stream: &mut dyn Read| {
        let mut data = Vec::new();
        let read = stream.take(needed as u64).read_to_end(&mut data);
        read.map(|_| Cow::Owned(data)).map_err(damaged)
    };
    let data = match scheme {
        None => Cow::Borrowed(stored),
        Some(SupercompressionScheme::Zstandard) => {
            drain(&mut ruzstd::decoding::StreamingDecoder::new(stored).map_err(damaged)?)?
        }
        Some(SupercompressionScheme::ZLIB) => drain(&mut flate2::read::ZlibDecoder::new(stored))?,
        Some(_) => bail!(unsupported(
            "KTX2 with this supercompression",
            "with zstd or with none"
        )),
    };
    ensure!(data.len() >= needed, damaged("the level is short"));
    Ok(data)
}

fn declare_transfer(raw: &mut Raw, transfer: TransferFunction) {
    let curve = match transfer {
        TransferFunction::Linear => return,
        TransferFunction::SRGB => Curve::srgb(),
        TransferFunction::ITU => Curve::new(curve::bt_709),
        TransferFunction::BT1886 => Curve::gamma(2.4),
        TransferFunction::DCIP3 => Curve::gamma(2.6),
        TransferFunction::AdobeRGB => Curve::adobe_rgb(),
        TransferFunction::PQEOTF | TransferFunction::PQOETF => {
            Curve::new(curve::perceptual_quantizer)
        }
        TransferFunction::HLGOETF | TransferFunction::HLGEOTF => {
            Curve::new(curve::hybrid_log_gamma)
        }
        other => return raw.note_unapplied(&format!("transfer function {other:?}")),
    };
    raw.set_curve(Some(curve));
}

fn declare_primaries(raw: &mut Raw, primaries: ColorPrimaries) {
    let known = match primaries {
        ColorPrimaries::BT709 => Primaries::SRGB,
        ColorPrimaries::BT601EBU => Primaries::BT_601_625,
        ColorPrimaries::BT601SMPTE => Primaries::BT_601_525,
        ColorPrimaries::BT2020 => Primaries::BT_2020,
        ColorPrimaries::CIEXYZ => Primaries::XYZ,
        ColorPrimaries::ACES => Primaries::ACES_AP0,
        ColorPrimaries::ACESCC => Primaries::ACES_AP1,
        ColorPrimaries::DISPLAYP3 => Primaries::DISPLAY_P3,
        ColorPrimaries::AdobeRGB => Primaries::ADOBE_RGB,
        other => return raw.note_unapplied(&format!("primaries {other:?}")),
    };
    raw.set_primaries(known);
}

pub fn write(cube: EncodedCube, zstd: bool, out: &mut impl Write) -> Result<()> {
    // A level starts at a multiple of its texels' or blocks' length.
    let (format, alignment) = match cube.encoding {
        Encoding::Srgb8 => (Format::R8G8B8A8_SRGB, 4),
        Encoding::Bc6h => (Format::BC6H_UFLOAT_BLOCK, blocks::BYTES),
        Encoding::Astc => (Format::ASTC_4x4_SFLOAT_BLOCK, blocks::BYTES),
        _ => (Format::R16G16B16A16_SFLOAT, 8),
    };
    let alignment = if zstd { 1 } else { alignment };
    let unpacked_lengths: Vec<_> = cube.levels.iter().map(Vec::len).collect();
    let mut levels = cube.levels;
    if zstd {
        // The only level that `ruzstd` has.
        let pack =
            |level: &mut Vec<u8>| *level = compress_to_vec(&level[..], CompressionLevel::Fastest);
        levels.par_iter_mut().for_each(pack);
    }

    let (basic, type_size) = dfd::Basic::from_format(format)?;
    let descriptor = with_length(&dfd::Block::Basic(basic).to_vec(), 4);
    let mut key_values = with_length(b"KTXwriter\0Glisten\0", 0);
    key_values.resize(key_values.len().next_multiple_of(4), 0);

    let descriptor_at = Header::LENGTH + levels.len() * LevelIndex::LENGTH;
    let key_values_at = descriptor_at + descriptor.len();
    let data_at = (key_values_at + key_values.len()).next_multiple_of(alignment);
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: cube.size,
        pixel_height: cube.size,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 6,
        level_count: levels.len() as u32,
        supercompression_scheme: zstd.then_some(SupercompressionScheme::Zstandard),
        index: Index {
            dfd_byte_offset: descriptor_at as u32,
            dfd_byte_length: descriptor.len() as u32,
            kvd_byte_offset: key_values_at as u32,
            kvd_byte_length: key_values.len() as u32,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let mut head = header.as_bytes().to_vec();
    for (index, level) in levels.iter().enumerate() {
        // The smallest level is stored first.
        let bytes_before: usize = levels[index + 1..].iter().map(Vec::len).sum();
        let entry = LevelIndex {
            byte_offset: (data_at + bytes_before) as u64,
            byte_length: level.len() as u64,
            uncompressed_byte_length: unpacked_lengths[index] as u64,
        };
        head.extend(entry.as_bytes());
    }
    head.extend(descriptor.into_iter().chain(key_values));
    head.resize(data_at, 0);
    out.write_all(&head)?;
    for level in levels.iter().rev() {
        out.write_all(level)?;
    }
    Ok(())
}

/// Prefixes `bytes` with their length plus `extra`.
fn with_length(bytes: &[u8], extra: u32) -> Vec<u8> {
    [&(bytes.len() as u32 + extra).to_le_bytes(), bytes].concat()
}

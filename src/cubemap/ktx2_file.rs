//! KTX2 cubes.

use std::{
    borrow::Cow,
    fs::File,
    io::{Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use ktx2::{Format, Header, Index, LevelIndex, SupercompressionScheme, dfd};

use super::{Cube, dds_file};
use crate::picture::read::Raw;

/// The same texel format under the name that the `dds` crate decodes it by.
fn decoder_format(format: Format) -> Option<dds::Format> {
    use dds::Format as Dds;
    Some(match format {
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
        Format::ASTC_4x4_UNORM_BLOCK | Format::ASTC_4x4_SRGB_BLOCK => Dds::ASTC_4X4_UNORM,
        _ => return None,
    })
}

/// The top level of each of six faces, or of a plain texture.
pub fn read(path: &Path) -> Result<Vec<Raw>> {
    const DAMAGED: &str = "the KTX2 file is damaged or cut short";
    let (mut file, mut start) = (File::open(path)?, [0; Header::LENGTH]);
    file.read_exact(&mut start).context(DAMAGED)?;
    let header = Header::from_bytes(&start).context("not a readable KTX2 file")?;
    let format = header
        .format
        .context("Basis Universal (ETC1S or UASTC) is not decoded; export as RGBA or BCn")?;
    let texels = decoder_format(format)
        .with_context(|| format!("the texel format {format:?} is not supported"))?;
    ensure!(
        header.pixel_depth <= 1,
        "it holds a volume texture, not a cube"
    );
    let size = dds::Size::new(header.pixel_width, header.pixel_height);
    let count = if header.face_count == 6 || header.layer_count == 6 {
        6
    } else {
        1
    };
    dds_file::check_surfaces(size, count)?;

    let mut bytes = start.to_vec();
    file.read_to_end(&mut bytes)?;
    let reader = ktx2::Reader::new(&bytes).context(DAMAGED)?;
    let (stored, needed) = (
        reader.levels().next().context(DAMAGED)?.data,
        dds_file::surface_bytes(texels, size)? * count,
    );
    let data = match header.supercompression_scheme {
        None => Cow::Borrowed(stored),
        Some(SupercompressionScheme::Zstandard) => {
            let mut data = Vec::new();
            ruzstd::decoding::StreamingDecoder::new(stored)
                .context(DAMAGED)?
                .take(needed)
                .read_to_end(&mut data)
                .context(DAMAGED)?;
            Cow::Owned(data)
        }
        Some(scheme) => bail!("the supercompression {scheme:?} is not supported; zstd is"),
    };
    ensure!(data.len() as u64 >= needed, DAMAGED);
    let is_srgb = reader.transfer_function() == Some(ktx2::TransferFunction::SRGB);
    let mut data = &data[..];
    (0..count)
        .map(|_| {
            Ok(Raw::new(
                dds_file::decode(&mut data, texels, size)?,
                format!("KTX2, {format:?}"),
                is_srgb,
            ))
        })
        .collect()
}

pub fn write(levels: &[Cube], is_8bit: bool, out: &mut impl Write) -> Result<()> {
    let (format, texel_bytes) = if is_8bit {
        (Format::R8G8B8A8_SRGB, 4)
    } else {
        (Format::R16G16B16A16_SFLOAT, 8)
    };
    let (basic, type_size) = dfd::Basic::from_format(format)?;
    let descriptor = with_length(&dfd::Block::Basic(basic).to_vec(), 4);
    let mut key_values = with_length(b"KTXwriter\0Glisten\0", 0);
    key_values.resize(key_values.len().next_multiple_of(4), 0);

    let descriptor_at = Header::LENGTH + levels.len() * LevelIndex::LENGTH;
    let key_values_at = descriptor_at + descriptor.len();
    let data_at = (key_values_at + key_values.len()).next_multiple_of(texel_bytes);
    let size = levels[0].size() as u32;
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: size,
        pixel_height: size,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 6,
        level_count: levels.len() as u32,
        supercompression_scheme: None,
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
    let bytes_of = |level: &Cube| (6 * level.size().pow(2) * texel_bytes) as u64;
    for (index, level) in levels.iter().enumerate() {
        // The smallest level is stored first.
        let byte_offset = data_at as u64 + levels[index + 1..].iter().map(bytes_of).sum::<u64>();
        let byte_length = bytes_of(level);
        head.extend(
            LevelIndex {
                byte_offset,
                byte_length,
                uncompressed_byte_length: byte_length,
            }
            .as_bytes(),
        );
    }
    head.extend(descriptor.into_iter().chain(key_values));
    head.resize(data_at, 0);
    out.write_all(&head)?;
    for face in levels.iter().rev().flat_map(|level| &level.0) {
        out.write_all(&dds_file::texels(face, is_8bit))?;
    }
    Ok(())
}

/// Prefixes `bytes` with their length plus `extra`.
fn with_length(bytes: &[u8], extra: u32) -> Vec<u8> {
    [&(bytes.len() as u32 + extra).to_le_bytes(), bytes].concat()
}

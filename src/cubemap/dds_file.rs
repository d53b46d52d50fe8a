//! DDS cubes.

use std::{
    fs::File,
    io::{BufReader, Write},
    path::Path,
};

use anyhow::{Error, Result, ensure};
use dds::{
    Decoder, DecodingError, FormatError, HeaderError, Precision,
    header::{Dx10Header, DxgiFormat, Header, ParseOptions},
};

use super::{
    encoding::{EncodedCube, Encoding},
    texels::{self, ADVICE, Texels},
};
use crate::picture::{
    Image,
    fault::{damaged, unsupported},
    raw::Raw,
    stored::Accept,
};

pub const SIGNATURE: &[u8] = b"DDS ";

fn explain(error: DecodingError) -> Error {
    let format = match error {
        DecodingError::Format(FormatError::UnsupportedDxgiFormat(format)) => {
            format!("the texel format {format:?}")
        }
        DecodingError::Format(FormatError::UnsupportedFourCC(code)) => {
            format!("the texel format {}", code.0.to_le_bytes().escape_ascii())
        }
        DecodingError::Header(HeaderError::InvalidDxgiFormat(code)) => {
            format!("texel format {code}")
        }
        DecodingError::Format(_) => "a palette or an unusual texel format".into(),
        _ => return damaged(error),
    };
    unsupported(format!("DDS with {format}"), ADVICE)
}

/// The top level of each of six faces, or of a plain texture, whose size `accept` then sees.
pub fn read(path: &Path, accept: Accept) -> Result<Vec<Raw>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    let options = ParseOptions::new_permissive(Some(length));
    let mut decoder = Decoder::new_with_options(BufReader::new(file), &options).map_err(explain)?;
    let header = decoder.header().clone();
    let format = decoder.format();
    let size = decoder.main_size();
    let has_six = header.is_cube_map() || header.array_size() == 6;
    let count = texels::surface_count(size, header.is_volume(), has_six)?;
    if !has_six {
        accept(size.width as usize, size.height as usize)?;
    } else if let Some(faces) = header.dx9().and_then(|old| old.cube_map_faces()) {
        let faces = faces.count();
        ensure!(faces == 6, "the cube has only {faces} of its 6 faces");
    }
    ensure!(
        (Texels::Dds(format).bytes(size)? * count) as u64 <= length,
        damaged("shorter than its surfaces")
    );

    let is_old = header.dx9().is_some();
    // Tools mark 8-bit colour UNORM unless told otherwise, though it is nearly always sRGB.
    let is_guess = !is_old && !header.is_srgb() && format.precision() == Precision::U8;
    let is_srgb = header.is_srgb() || is_guess || (is_old && format.precision() != Precision::F32);
    let read_surface = |_| {
        let mut image = Image::new(size.width as usize, size.height as usize);
        decoder
            .read_surface(texels::view_of(&mut image))
            .map_err(damaged)?;
        decoder.skip_mipmaps().map_err(damaged)?;
        let mut raw = Raw::new(image, format!("DDS, {format:?}"), is_srgb);
        if is_guess {
            raw.notes.push(
                "its 8-bit texels are not marked sRGB but were read so; \
                if they are linear, choose that colour space (--from-color-space linear)"
                    .into(),
            );
        }
        Ok(raw)
    };
    (0..count).map(read_surface).collect()
}

pub fn write(cube: &EncodedCube, out: &mut impl Write) -> Result<()> {
    let format = match cube.encoding {
        Encoding::Srgb8 => DxgiFormat::R8G8B8A8_UNORM_SRGB,
        Encoding::Bc6h => DxgiFormat::BC6H_UF16,
        _ => DxgiFormat::R16G16B16A16_FLOAT,
    };
    Header::from(Dx10Header::new_cube_map(cube.size, cube.size, format))
        .with_mipmap_count(cube.levels.len() as u32)
        .write(out)?;
    for face in 0..6 {
        for level in &cube.levels {
            let length = level.len() / 6;
            out.write_all(&level[face * length..][..length])?;
        }
    }
    Ok(())
}

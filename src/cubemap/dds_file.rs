//! DDS cubes.

use std::{
    fs::File,
    io::{BufReader, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use dds::{
    ColorFormat, Decoder, Format, ImageViewMut, Size,
    header::{Header, ParseOptions},
};

use super::Cube;
use crate::{
    limits,
    picture::{Image, color::to_halves, read::Raw},
};

/// The top level of each of six faces, or of a plain texture.
pub fn read(path: &Path) -> Result<Vec<Raw>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    let options = ParseOptions::new_permissive(Some(length));
    let mut decoder = Decoder::new_with_options(BufReader::new(file), &options)
        .context("not a readable DDS file")?;
    let (header, format, size) = (
        decoder.header().clone(),
        decoder.format(),
        decoder.main_size(),
    );
    ensure!(!header.is_volume(), "it holds a volume texture, not a cube");
    let count = if header.is_cube_map() || header.array_size() == 6 {
        6
    } else {
        1
    };
    let faces = header
        .dx9()
        .and_then(|old| old.cube_map_faces())
        .map_or(6, |faces| faces.count());
    ensure!(
        count == 1 || faces == 6,
        "the cube has only {faces} of its 6 faces"
    );
    check_surfaces(size, count)?;
    ensure!(
        surface_bytes(format, size)? * count <= length,
        "the DDS file is cut short"
    );

    let is_srgb =
        header.is_srgb() || (header.dx9().is_some() && format.precision() != dds::Precision::F32);
    let mut read_surface = |_| {
        let mut image = Image::new(size.width as usize, size.height as usize);
        decoder
            .read_surface(view_of(&mut image))
            .context("the DDS file is damaged or cut short")?;
        decoder
            .skip_mipmaps()
            .context("the DDS file is damaged or cut short")?;
        Ok(Raw::new(image, format!("DDS, {format:?}"), is_srgb))
    };
    (0..count).map(&mut read_surface).collect()
}

pub(super) fn check_surfaces(size: Size, count: u64) -> Result<()> {
    limits::check_image_area(size.width.into(), u64::from(size.height) * count)?;
    ensure!(
        count == 1 || size.width == size.height,
        "its faces are {} × {}, not square",
        size.width,
        size.height
    );
    Ok(())
}

pub(super) fn surface_bytes(format: Format, size: Size) -> Result<u64> {
    dds::PixelInfo::from(format)
        .surface_bytes(size)
        .context("the size in the header is impossible")
}

fn view_of(image: &mut Image) -> ImageViewMut<'_> {
    let size = Size::new(image.width as u32, image.height as u32);
    ImageViewMut::new(
        bytemuck::cast_slice_mut(&mut image.pixels),
        size,
        ColorFormat::RGBA_F32,
    )
    .expect("sized to fit")
}

/// Decodes one surface of plain or block-compressed texels.
pub(super) fn decode(data: &mut dyn Read, format: Format, size: Size) -> Result<Image> {
    let mut image = Image::new(size.width as usize, size.height as usize);
    dds::decode(
        data,
        view_of(&mut image),
        format,
        &dds::DecodeOptions::default(),
    )?;
    Ok(image)
}

/// A face as both containers store it: RGBA in half floats, or in sRGB bytes.
pub(super) fn texels(face: &Image, is_8bit: bool) -> Vec<u8> {
    if is_8bit {
        face.to_srgb8().into_raw()
    } else {
        bytemuck::cast_slice(&to_halves(face.pixels.iter().copied())).to_vec()
    }
}

pub fn write(levels: &[Cube], is_8bit: bool, out: &mut impl Write) -> Result<()> {
    use dds::header::DxgiFormat;
    let format = if is_8bit {
        DxgiFormat::R8G8B8A8_UNORM_SRGB
    } else {
        DxgiFormat::R16G16B16A16_FLOAT
    };
    let size = levels[0].size() as u32;
    Header::from(dds::header::Dx10Header::new_cube_map(size, size, format))
        .with_mipmap_count(levels.len() as u32)
        .write(out)?;
    for face in 0..6 {
        for level in levels {
            out.write_all(&texels(&level.0[face], is_8bit))?;
        }
    }
    Ok(())
}

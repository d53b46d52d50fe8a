//! The texel formats that DDS and KTX files share.

use anyhow::{Result, ensure};
use dds::{ColorFormat, ImageViewMut, Size};
use glam::Vec4;
use image::metadata::Orientation;

use super::blocks;
use crate::{
    limits,
    picture::{
        Image,
        fault::{damaged, unsupported},
        stored::{Stored, from_byte, from_word},
    },
};

pub const ADVICE: &str = "with RGBA, float, BCn, ETC2 or ASTC texels";

/// The block sizes of ASTC, in the order in which both Vulkan and OpenGL number them.
pub const ASTC_BLOCKS: [[u8; 2]; 14] = [
    [4, 4],
    [5, 4],
    [5, 5],
    [6, 5],
    [6, 6],
    [8, 5],
    [8, 6],
    [8, 8],
    [10, 5],
    [10, 6],
    [10, 8],
    [10, 10],
    [12, 10],
    [12, 12],
];

#[derive(Clone, Copy, PartialEq)]
pub enum Texels {
    /// All that the `dds` crate decodes.
    Dds(dds::Format),
    /// By the width and height of a block. Its range may be low or high.
    Astc([u8; 2]),
    RgbHalf,
    RgbWord,
    /// Also ETC1, which is a part of it.
    Etc2Rgb,
    Etc2RgbA1,
    Etc2Rgba,
}

impl Texels {
    pub fn name(self) -> String {
        match self {
            Self::Dds(format) => format!("{format:?}"),
            Self::Astc([width, height]) => format!("ASTC {width} × {height}"),
            Self::RgbHalf => "R16G16B16_FLOAT".into(),
            Self::RgbWord => "R16G16B16_UNORM".into(),
            Self::Etc2Rgb | Self::Etc2RgbA1 | Self::Etc2Rgba => "ETC2".into(),
        }
    }

    pub fn is_float(self) -> bool {
        match self {
            Self::Dds(format) => format.precision() == dds::Precision::F32,
            other => other == Self::RgbHalf,
        }
    }

    /// The bytes of one surface, with no padding between its rows.
    pub fn bytes(self, size: Size) -> Result<usize> {
        let info = match self {
            Self::Dds(format) => format.into(),
            Self::Astc(block) => dds::PixelInfo::block(blocks::BYTES as u8, block.into()),
            Self::RgbHalf | Self::RgbWord => dds::PixelInfo::fixed(6),
            Self::Etc2Rgb | Self::Etc2RgbA1 => dds::PixelInfo::block(8, (4, 4)),
            Self::Etc2Rgba => dds::PixelInfo::block(16, (4, 4)),
        };
        let bytes = info.surface_bytes(size);
        Ok(bytes.ok_or_else(|| damaged("an impossible size"))? as usize)
    }

    /// `data` holds exactly one surface.
    pub fn decode(self, mut data: &[u8], size: Size, orientation: Orientation) -> Result<Image> {
        let stored = Stored {
            width: size.width as usize,
            height: size.height as usize,
            orientation,
        };
        let pairs: &[[u8; 2]] = data.as_chunks().0;
        let upright = |image: Image| match orientation {
            Orientation::NoTransforms => image,
            _ => stored.image(|x, y| image.at(x, y)),
        };
        let decode_blocks = match self {
            Self::Dds(format) => {
                let mut image = Image::new(stored.width, stored.height);
                let options = dds::DecodeOptions::default();
                dds::decode(&mut data, view_of(&mut image), format, &options).map_err(damaged)?;
                return Ok(upright(image));
            }
            Self::Astc(block) => {
                let mut image = Image::new(stored.width, stored.height);
                blocks::decode_astc(data, block.map(u32::from), &mut image).map_err(damaged)?;
                return Ok(upright(image));
            }
            Self::RgbHalf => {
                return Ok(
                    stored.interleaved(pairs, 3, |pair| half::f16::from_le_bytes(pair).to_f32())
                );
            }
            Self::RgbWord => {
                return Ok(stored.interleaved(pairs, 3, |pair| from_word(u16::from_le_bytes(pair))));
            }
            Self::Etc2Rgb => texture2ddecoder::decode_etc2_rgb,
            Self::Etc2RgbA1 => texture2ddecoder::decode_etc2_rgba1,
            Self::Etc2Rgba => texture2ddecoder::decode_etc2_rgba8,
        };
        let mut packed = vec![0; stored.width * stored.height];
        decode_blocks(data, stored.width, stored.height, &mut packed).map_err(damaged)?;
        Ok(stored.image(|x, y| {
            let [blue, green, red, alpha] = packed[y * stored.width + x].to_le_bytes();
            Vec4::from([red, green, blue, alpha].map(from_byte))
        }))
    }
}

/// How many surfaces to read: the six of a cube or of an array of six, or else the first.
pub fn surface_count(size: Size, is_volume: bool, has_six: bool) -> Result<usize> {
    ensure!(!is_volume, unsupported("volume textures", "as a cube"));
    let count = if has_six { 6 } else { 1 };
    limits::check_image_area(size.width.into(), u64::from(size.height) * count)?;
    ensure!(
        !has_six || size.width == size.height,
        "its faces are {} × {}, not square",
        size.width,
        size.height
    );
    Ok(count as usize)
}

/// From the value of `KTXorientation`: `rd` and the like in KTX2, `S=r,T=d` in KTX 1.
pub fn ktx_orientation(value: &[u8]) -> Orientation {
    match (value.contains(&b'l'), value.contains(&b'u')) {
        (false, false) => Orientation::NoTransforms,
        (true, false) => Orientation::FlipHorizontal,
        (false, true) => Orientation::FlipVertical,
        (true, true) => Orientation::Rotate180,
    }
}

pub fn view_of(image: &mut Image) -> ImageViewMut<'_> {
    let size = Size::new(image.width as u32, image.height as u32);
    let bytes = bytemuck::cast_slice_mut(&mut image.pixels);
    ImageViewMut::new(bytes, size, ColorFormat::RGBA_F32).expect("sized to fit")
}

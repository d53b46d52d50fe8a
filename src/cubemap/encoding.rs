//! The kinds of file that a map is written to, and the kinds of texel that each can hold.

use std::path::Path;

use anyhow::Result;

use super::{Cube, blocks};
use crate::{
    files,
    job::Progress,
    picture::{
        Image,
        color::{HALF_MAX, to_halves},
        rgbm,
        write::Format,
    },
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Image(Format),
    Ktx2,
    Dds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// What EXR and Radiance HDR hold.
    Float,
    Half,
    Srgb8,
    Rgbm,
    Bc6h,
    Astc,
}

impl Container {
    pub fn of(path: &Path) -> Option<Self> {
        match files::extension(path).as_str() {
            "ktx2" => Some(Self::Ktx2),
            "dds" => Some(Self::Dds),
            _ => Format::of(path).map(Self::Image),
        }
    }

    /// Whether it holds a cube as such, with mips.
    pub fn is_cube(self) -> bool {
        !matches!(self, Self::Image(_))
    }

    /// The usual one first.
    pub fn encodings(self) -> &'static [Encoding] {
        use Encoding::*;
        match self {
            Self::Image(Format::Exr | Format::Hdr) => &[Float],
            Self::Image(Format::Jpeg) => &[Srgb8],
            Self::Image(Format::Png) => &[Srgb8, Rgbm],
            Self::Ktx2 => &[Half, Srgb8, Bc6h, Astc],
            Self::Dds => &[Half, Srgb8, Bc6h],
        }
    }
}

impl Encoding {
    pub fn label(self) -> &'static str {
        match self {
            Self::Float => "Float",
            Self::Half => "Half float",
            Self::Srgb8 => "8-bit sRGB",
            Self::Rgbm => "RGBM",
            Self::Bc6h => "BC6H",
            Self::Astc => "ASTC",
        }
    }

    /// The files that can hold it, in words.
    pub fn extensions(self) -> &'static str {
        match self {
            Self::Float => ".exr or .hdr",
            Self::Half | Self::Bc6h => ".ktx2 or .dds",
            Self::Srgb8 => ".png, .jpg, .ktx2 or .dds",
            Self::Rgbm => ".png",
            Self::Astc => ".ktx2",
        }
    }

    pub fn has_blocks(self) -> bool {
        matches!(self, Self::Bc6h | Self::Astc)
    }

    pub fn has_alpha(self) -> bool {
        !matches!(self, Self::Rgbm | Self::Bc6h)
    }

    /// Where a high range ends, if a sun can reach that far.
    pub fn ceiling(self) -> Option<f32> {
        match self {
            Self::Float | Self::Srgb8 => None,
            Self::Half | Self::Bc6h | Self::Astc => Some(HALF_MAX),
            Self::Rgbm => Some(rgbm::BRIGHTEST),
        }
    }

    fn encode(self, face: &Image, progress: &Progress) -> Result<Vec<u8>> {
        match self {
            Self::Half => {
                let halves = to_halves(face.pixels.iter().copied());
                Ok(bytemuck::cast_slice(&halves).to_vec())
            }
            Self::Srgb8 => Ok(face.to_srgb8().into_raw()),
            Self::Bc6h => blocks::bc6h(face, progress),
            Self::Astc => blocks::astc(face, progress),
            Self::Float | Self::Rgbm => unreachable!("only image files hold these"),
        }
    }
}

/// A cube's mips as KTX2 and DDS store them.
pub struct EncodedCube {
    pub encoding: Encoding,
    pub size: u32,
    /// From the largest down. Each is six faces of equal length.
    pub levels: Vec<Vec<u8>>,
}

impl EncodedCube {
    pub fn new(mips: Vec<Cube>, encoding: Encoding, progress: &Progress) -> Result<Self> {
        let size = mips[0].size() as u32;
        let faces = mips.iter().flat_map(|mip| &mip.0);
        let texel_count: usize = faces.map(|face| face.pixels.len()).sum();
        let mut texels_done = 0;
        let mut levels = Vec::new();
        for mip in mips {
            let mut level = Vec::new();
            for face in mip.0 {
                level.extend(encoding.encode(&face, progress)?);
                texels_done += face.pixels.len();
                progress.report(texels_done as f32 / texel_count as f32)?;
            }
            levels.push(level);
        }
        Ok(Self {
            encoding,
            size,
            levels,
        })
    }
}

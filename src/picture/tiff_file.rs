//! TIFF, through the `tiff` crate, since `image` takes neither half floats nor grey floats, and hides the inks.

use std::io::{Read, Seek};

use anyhow::{Error, Result, bail, ensure};
use glam::{Vec3, Vec4};
use image::metadata::Orientation;
use tiff::{
    ColorType, TiffError, TiffUnsupportedError,
    decoder::{BufferLayoutPreference, Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{
    fault::{check_fill, damaged, unsupported},
    icc,
    raw::Raw,
    stored::{Accept, Stored, from_word, rgba},
};

const ADVICE: &str = "as an RGB TIFF with ZIP or LZW compression, or as PNG or EXR";
/// LZW reaches about 1,400 to 1, and a byte may hold 8 pixels.
const MOST_PIXELS_PER_BYTE: u64 = 12_000;
/// Tags of TIFF 6.0, section 20, which describe colour without a profile.
const TRANSFER_FUNCTION: Tag = Tag::Unknown(301);
const PRIMARY_CHROMATICITIES: Tag = Tag::Unknown(319);
/// The value of `ExtraSamples` for premultiplied alpha.
const ASSOCIATED_ALPHA: u16 = 1;

fn explain(error: TiffError) -> Error {
    use TiffUnsupportedError as Lack;
    let TiffError::UnsupportedError(lack) = error else {
        return damaged(error);
    };
    let feature = match lack {
        Lack::UnsupportedCompressionMethod(method) => match method.to_u16() {
            6 => "old-style JPEG compression",
            34676 | 34677 => "LogLuv compression",
            34925 => "LZMA compression",
            50000 => "Zstandard (zstd) compression",
            50001 => "WebP compression",
            _ => "this kind of compression",
        },
        Lack::UnknownCompressionMethod => "this kind of compression",
        Lack::InterpretationWithBits(..)
        | Lack::UnsupportedInterpretation(_)
        | Lack::UnknownInterpretation => "indexed (palette), Lab, LogLuv or raw colour",
        Lack::ChromaSubsampling => "subsampled chroma",
        _ => "this bit depth or arrangement of samples",
    };
    unsupported(format!("TIFF with {feature}"), ADVICE)
}

pub fn read(file: impl Read + Seek, length: u64, accept: Accept) -> Result<Raw> {
    let mut limits = Limits::unlimited();
    limits.ifd_value_size = length as usize;
    let mut decoder = Decoder::new(file).map_err(explain)?;
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let orientation = decoder.get_tag_unsigned(Tag::Orientation).ok();
    let stored = Stored {
        width: width as usize,
        height: height as usize,
        orientation: orientation
            .and_then(Orientation::from_exif)
            .unwrap_or(Orientation::NoTransforms),
    };
    stored.offer(accept)?;
    check_fill(stored.area(), length, MOST_PIXELS_PER_BYTE)?;
    let color = decoder.colortype().map_err(explain)?;
    let channels = usize::from(color.num_samples());
    match color {
        ColorType::Lab(_) => bail!(unsupported("TIFF with Lab colour", ADVICE)),
        _ if channels > 5 => bail!(unsupported(
            format!("TIFF with {channels} channels"),
            ADVICE
        )),
        _ => {}
    }
    let profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok();
    let extra = decoder
        .get_tag_u16_vec(Tag::ExtraSamples)
        .unwrap_or_default();
    let has_color_tags = [TRANSFER_FUNCTION, PRIMARY_CHROMATICITIES]
        .into_iter()
        .any(|tag| decoder.get_tag(tag).is_ok());

    let mut data = DecodingResult::U8(Vec::new());
    let mut decoder = decoder.with_limits(limits);
    let layout = decoder.read_image_to_buffer(&mut data).map_err(explain)?;
    let samples = Samples::new(data, &layout, color)?;
    let is_float = samples.is_float();
    let is_premultiplied = extra.first() == Some(&ASSOCIATED_ALPHA);
    let image = stored.image(|x, y| {
        let pixel = rgba(channels, |channel| samples.at(x, y, channel));
        match color {
            ColorType::YCbCr(_) => from_ycbcr(pixel),
            // A curve applies to the straight colour.
            ColorType::RGBA(_) if is_premultiplied && !is_float && pixel.w > 0.0 => {
                (pixel / pixel.w).min(Vec4::ONE).with_w(pixel.w)
            }
            _ => pixel,
        }
    });
    let format = match (is_float, color.bit_depth()) {
        (true, 16) => "TIFF, half".into(),
        (true, _) => "TIFF, float".into(),
        (false, bits) => format!("TIFF, {bits}-bit"),
    };
    let mut raw = Raw::new(image, format, !is_float);
    raw.is_premultiplied = is_premultiplied && is_float;
    match (color, profile.as_deref()) {
        (ColorType::CMYK(_) | ColorType::CMYKA(_), profile) => icc::convert_inks(&mut raw, profile),
        (_, Some(profile)) if is_float => icc::declare_primaries(&mut raw, profile),
        (_, Some(profile)) => icc::declare(&mut raw, profile),
        (_, None) if has_color_tags => raw.note_unapplied("tags for primaries or gamma"),
        (_, None) => {}
    }
    Ok(raw)
}

/// As in JPEG (ITU-T T.871).
fn from_ycbcr(pixel: Vec4) -> Vec4 {
    const NEUTRAL: f32 = 128.0 / 255.0;
    let blue = Vec3::new(0.0, -0.344_136, 1.772) * (pixel.y - NEUTRAL);
    let red = Vec3::new(1.402, -0.714_136, 0.0) * (pixel.z - NEUTRAL);
    (pixel.x + blue + red).min(Vec3::ONE).extend(1.0)
}

/// Decoded samples, interleaved or in planes. Steps are counted in samples.
struct Samples {
    data: DecodingResult,
    bits: usize,
    column_step: usize,
    row_step: usize,
    channel_step: usize,
}

impl Samples {
    fn new(
        data: DecodingResult,
        layout: &BufferLayoutPreference,
        color: ColorType,
    ) -> Result<Self> {
        use DecodingResult::{F16, F32, F64, U8, U16, U32};
        let bits = usize::from(color.bit_depth());
        ensure!(
            matches!(data, U8(_) | U16(_) | U32(_) | F16(_) | F32(_) | F64(_)),
            unsupported("TIFF with signed or 64-bit integers", ADVICE)
        );
        ensure!(
            bits.is_power_of_two(),
            unsupported(format!("{bits}-bit TIFF"), "with 8, 16 or 32 bits")
        );
        let in_samples =
            |bytes: Option<std::num::NonZeroUsize>| bytes.map_or(0, usize::from) * 8 / bits;
        let is_planar = layout.planes > 1;
        Ok(Self {
            data,
            bits,
            column_step: if is_planar {
                1
            } else {
                color.num_samples().into()
            },
            row_step: in_samples(layout.row_stride),
            channel_step: if is_planar {
                in_samples(layout.plane_stride)
            } else {
                1
            },
        })
    }

    fn is_float(&self) -> bool {
        use DecodingResult::{F16, F32, F64};
        matches!(self.data, F16(_) | F32(_) | F64(_))
    }

    fn at(&self, x: usize, y: usize, channel: usize) -> f32 {
        let index = x * self.column_step + y * self.row_step + channel * self.channel_step;
        match &self.data {
            DecodingResult::U8(bytes) => {
                // Samples of less than a byte are packed from its high end.
                let first_bit = index * self.bits;
                let sample = bytes[first_bit / 8] << (first_bit % 8) >> (8 - self.bits);
                f32::from(sample) / ((1 << self.bits) - 1) as f32
            }
            DecodingResult::U16(words) => from_word(words[index]),
            DecodingResult::U32(words) => words[index] as f32 / u32::MAX as f32,
            DecodingResult::F16(halves) => halves[index].to_f32(),
            DecodingResult::F32(floats) => floats[index],
            DecodingResult::F64(doubles) => doubles[index] as f32,
            _ => unreachable!("`new` refuses other samples"),
        }
    }
}

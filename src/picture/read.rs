//! Image files to their numbers. The format is told by the first bytes, and by the extension only where they say nothing.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek},
    path::Path,
};

use anyhow::{Context, Error, Result, bail, ensure};
use glam::vec2;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, metadata::Orientation,
};

use super::{
    curve::Curve,
    fault::{self, check_fill, damaged, unsupported},
    foreign, icc, jpeg, openexr,
    primaries::Primaries,
    radiance,
    raw::Raw,
    rgbm,
    stored::{Accept, Stored, from_byte, from_word},
    tiff_file,
};
use crate::{files, job::Progress, limits};

pub const EXTENSIONS: &[&str] = &[
    "exr", "hdr", "png", "jpg", "jpeg", "webp", "tga", "tif", "tiff", "bmp",
];

const ADVICE: &str = "as PNG, or as EXR to keep a high range";

/// `accept` sees the size from the header, before any decoding.
pub fn read(path: &Path, accept: Accept, progress: &Progress) -> Result<Raw> {
    let accept = |width: usize, height: usize| {
        limits::check_image_area(width as u64, height as u64)?;
        accept(width, height)
    };
    fault::guarded(|| decode(path, &accept, progress)).with_context(|| path.display().to_string())
}

fn decode(path: &Path, accept: Accept, progress: &Progress) -> Result<Raw> {
    let mut file = BufReader::new(File::open(path)?);
    let length = file.get_ref().metadata()?.len();
    let raw = match format_of(file.fill_buf()?, path)? {
        ImageFormat::OpenExr => openexr::read(file, accept, progress)?,
        ImageFormat::Hdr => radiance::read(file, length, accept)?,
        ImageFormat::Tiff => tiff_file::read(file, length, accept)?,
        ImageFormat::Jpeg => {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            jpeg::read(&bytes, accept)?
        }
        ImageFormat::Png => {
            let mut raw = read_integers(&mut file, ImageFormat::Png, length, accept)?;
            file.rewind()?;
            let reader = png::Decoder::new(file).read_info().map_err(damaged)?;
            declare_png(&mut raw, reader.info());
            raw
        }
        format => read_integers(&mut file, format, length, accept)?,
    };
    progress.report(0.7)?;
    Ok(raw)
}

fn format_of(start: &[u8], path: &Path) -> Result<ImageFormat> {
    ensure!(!start.is_empty(), "the file is empty");
    ensure!(
        !start.starts_with(b"version https://git-lfs"),
        "it is only Git LFS's pointer to the image; fetch that with `git lfs pull`"
    );
    if let Some(name) = foreign::name(start, &files::extension(path)) {
        bail!(unsupported(format!("{name} files"), ADVICE));
    }
    let by_name = ImageFormat::from_path(path).ok();
    let by_content = match start {
        [b'#', b'?', ..] => Some(ImageFormat::Hdr),
        [b'I', b'I', b'+', 0, ..] | [b'M', b'M', 0, b'+', ..] => Some(ImageFormat::Tiff),
        _ => image::guess_format(start).ok(),
    };
    let is_read =
        |format: &ImageFormat| *format == ImageFormat::OpenExr || format.reading_enabled();
    let format = by_content.filter(is_read).or(by_name.filter(is_read));
    format.with_context(|| {
        format!(
            "not an image that Glisten reads ({})",
            EXTENSIONS.join(", ")
        )
    })
}

/// PNG, WebP, TGA and BMP.
fn read_integers(
    file: &mut BufReader<File>,
    format: ImageFormat,
    length: u64,
    accept: Accept,
) -> Result<Raw> {
    let name = format.extensions_str()[0].to_uppercase();
    let explain = |error: ImageError| -> Error {
        match error {
            ImageError::Unsupported(_) => {
                unsupported(format!("{name} with this compression or bit depth"), ADVICE)
            }
            _ => damaged(error),
        }
    };
    if format == ImageFormat::WebP {
        check_riff_length(file.fill_buf()?, length)?;
    }
    let mut reader = ImageReader::with_format(file, format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let stored = Stored {
        width: width as usize,
        height: height as usize,
        orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
    };
    stored.offer(accept)?;
    let most_pixels_per_byte = match format {
        // Deflate reaches 1032 to 1, and a byte may hold 8 pixels.
        ImageFormat::Png => 1032 * 8,
        // A run of up to 255 pixels takes two bytes.
        ImageFormat::Tga | ImageFormat::Bmp => 128,
        // A WebP of one colour takes a few bytes at any size.
        _ => u64::MAX,
    };
    check_fill(stored.area(), length, most_pixels_per_byte)?;

    // A PNG's profile is weighed against its other chunks by the caller.
    let profile = decoder.icc_profile().ok().flatten();
    let profile = profile.filter(|_| format != ImageFormat::Png);
    let decoded = DynamicImage::from_decoder(decoder).map_err(explain)?;
    let channels = usize::from(decoded.color().channel_count());
    let (image, bits) = match decoded.as_flat_samples_u16() {
        Some(words) => (stored.interleaved(words.samples, channels, from_word), 16),
        None => (
            stored.interleaved(decoded.as_bytes(), channels, from_byte),
            8,
        ),
    };
    let mut raw = Raw::new(image, format!("{name}, {bits}-bit"), true);
    if let Some(profile) = profile {
        icc::declare(&mut raw, &profile);
    }
    Ok(raw)
}

/// A RIFF file states its length, less the 8 bytes up to there.
fn check_riff_length(start: &[u8], length: u64) -> Result<()> {
    let stated = start.as_chunks().0.get(1).copied().map(u32::from_le_bytes);
    ensure!(
        stated.is_some_and(|stated| u64::from(stated) + 8 <= length),
        damaged("shorter than it says")
    );
    Ok(())
}

/// The chunks count in the order cICP, iCCP, sRGB, and last gAMA with cHRM (PNG, third edition, 4.3).
fn declare_png(raw: &mut Raw, info: &png::Info) {
    if rgbm::is_marked(info) {
        return rgbm::declare(raw);
    }
    if let Some(codes) = info.coding_independent_code_points {
        let is_full_range = codes.is_video_full_range_image;
        return raw.set_cicp(
            codes.color_primaries,
            codes.transfer_function,
            is_full_range,
        );
    }
    if let Some(profile) = &info.icc_profile {
        return icc::declare(raw, profile);
    }
    if info.srgb.is_some() {
        return;
    }
    match info.gama_chunk.map(|gamma| gamma.into_value().recip()) {
        Some(exponent) if (exponent - 1.0).abs() < 0.01 => raw.set_curve(None),
        // Programs write 2.2 when they mean sRGB.
        Some(exponent) if (exponent - 2.2).abs() > 0.05 && exponent.is_finite() => {
            raw.set_curve(Some(Curve::gamma(exponent)));
        }
        _ => {}
    }
    if let Some(given) = info.chrm_chunk {
        let points = [given.red, given.green, given.blue, given.white];
        raw.set_primaries(Primaries(
            points.map(|(x, y)| vec2(x.into_value(), y.into_value())),
        ));
    }
}

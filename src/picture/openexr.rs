//! OpenEXR, block by block, so that nothing but the result is held in memory.

use std::{
    io::{Read, Seek, Write},
    ops::Range,
};

use anyhow::{Error, Result, ensure};
use exr::{
    block::{UncompressedBlock, reader::ChunksReader},
    meta::{attribute::AttributeValue, header::Header},
    prelude::{Compression, Encoding, SampleType, SpecificChannels, Vec2, WritableImage, f16},
};
use glam::{Vec3, Vec4, vec2};
use rayon::prelude::*;

use super::{
    Image,
    color::LUMINANCE,
    exr_layers::{self, Kind},
    fault::{HARMLESS_AREA, damaged, unsupported},
    primaries::Primaries,
    raw::Raw,
    stored::Accept,
};
use crate::{job::Progress, limits};

const ADVICE: &str = "as a flat RGB EXR with ZIP or PIZ compression";
/// A large frame may be this many times the area that has pixels.
const MOST_EMPTINESS: u64 = 256;

fn explain(error: exr::error::Error) -> Error {
    let exr::error::Error::NotSupported(lack) = &error else {
        return damaged(error);
    };
    let feature = if lack.contains("subsampl") {
        "luminance and subsampled chroma"
    } else if lack.contains("deep") {
        "deep pixels"
    } else if lack.contains("compression") {
        "this kind of compression"
    } else {
        "features of a later version"
    };
    unsupported(format!("EXR with {feature}"), ADVICE)
}

pub fn read(file: impl Read + Seek, accept: Accept, progress: &Progress) -> Result<Raw> {
    let reader = exr::block::read(file, false).map_err(explain)?;
    let layers = exr_layers::layers(reader.headers());
    let layer = layers
        .first()
        .ok_or_else(|| unsupported("EXR with deep pixels", ADVICE))?;
    let header = reader.headers()[layer.part].clone();
    check(&header, accept)?;

    let chunks = reader
        .filter_chunks(false, |_, _, block| {
            block.layer == layer.part && block.level == Vec2(0, 0)
        })
        .map_err(explain)?;
    // Zeroed memory costs nothing until a block is written to it.
    let frame = header.shared_attributes.display_window.size;
    let mut image = Image::new(frame.0, frame.1);
    let total = chunks.expected_chunk_count();
    let mut done = 0;
    let decoded = chunks.decompress_parallel(false, |_, block| {
        paste(&block, &header, &layer.components, &mut image);
        done += 1;
        progress
            .report(done as f32 / total as f32)
            .map_err(|_| exr::error::Error::Aborted)
    });
    progress.report(1.0)?;
    decoded.map_err(explain)?;
    if layer.kind == Kind::LuminanceChroma {
        let pixels = image.pixels.par_iter_mut();
        pixels.for_each(|pixel| *pixel = from_luminance_chroma(*pixel));
    }
    if !layer.components.contains(&(3..4)) {
        image.pixels.par_iter_mut().for_each(|pixel| pixel.w = 1.0);
    }

    let is_half = header.channels.uniform_sample_type == Some(SampleType::F16);
    let mut format = format!("EXR, {}", if is_half { "half" } else { "float" });
    if layers.len() > 1 && !layer.name.is_empty() {
        format += &format!(", layer {}", layer.name);
    }
    let mut raw = Raw::new(image, format, false);
    raw.is_premultiplied = true;
    raw.envmap = header.own_attributes.environment_map;
    if matches!(layer.kind, Kind::Color | Kind::LuminanceChroma) {
        declare_primaries(&mut raw, &header);
    }
    Ok(raw)
}

fn check(header: &Header, accept: Accept) -> Result<()> {
    let frame = header.shared_attributes.display_window.size;
    let data = header.layer_size;
    limits::check_image_area(data.0 as u64, data.1 as u64)?;
    accept(frame.0, frame.1)?;
    ensure!(
        frame.area() as u64 <= HARMLESS_AREA.max(MOST_EMPTINESS * data.area() as u64),
        "its data window of {} × {} leaves nearly all of {} × {} empty; save it cropped",
        data.0,
        data.1,
        frame.0,
        frame.1
    );
    ensure!(
        !matches!(
            header.compression,
            Compression::HTJ2K32 | Compression::HTJ2K256
        ),
        unsupported("EXR with HTJ2K compression", ADVICE)
    );
    Ok(())
}

/// Copies the part of a block that lies in the display window.
fn paste(
    block: &UncompressedBlock,
    header: &Header,
    components: &[Range<usize>],
    image: &mut Image,
) {
    let data_corner = header.own_attributes.layer_position;
    let frame_corner = header.shared_attributes.display_window.position;
    let left = i64::from(data_corner.0) - i64::from(frame_corner.0);
    let top = i64::from(data_corner.1) - i64::from(frame_corner.1);
    let mut samples = Vec::new();
    for line in block.lines(&header.channels) {
        let channel = line.location.channel;
        let x = left + line.location.position.0 as i64;
        let y = top + line.location.position.1 as i64;
        if components[channel].is_empty() || !(0..image.height as i64).contains(&y) {
            continue;
        }
        to_floats(
            line.value,
            header.channels.list[channel].sample_type,
            &mut samples,
        );
        let row = &mut image.pixels[y as usize * image.width..][..image.width];
        for component in components[channel].clone() {
            let pixels = row.iter_mut().skip(x.max(0) as usize);
            let visible = samples.iter().skip((-x).max(0) as usize);
            for (pixel, sample) in pixels.zip(visible) {
                pixel[component] = *sample;
            }
        }
    }
}

fn to_floats(bytes: &[u8], kind: SampleType, out: &mut Vec<f32>) {
    let pairs = bytes.as_chunks::<2>().0.iter().copied();
    let quads = bytes.as_chunks::<4>().0.iter().copied();
    out.clear();
    match kind {
        SampleType::F16 => out.extend(pairs.map(|pair| f16::from_ne_bytes(pair).to_f32())),
        SampleType::F32 => out.extend(quads.map(f32::from_ne_bytes)),
        SampleType::U32 => out.extend(quads.map(|quad| u32::from_ne_bytes(quad) as f32)),
    }
}

/// RY is (R - Y) / Y, and BY likewise (OpenEXR's technical introduction).
fn from_luminance_chroma(pixel: Vec4) -> Vec4 {
    let red = (pixel.x + 1.0) * pixel.y;
    let blue = (pixel.z + 1.0) * pixel.y;
    let green = (pixel.y - LUMINANCE.dot(Vec3::new(red, 0.0, blue))) / LUMINANCE.y;
    Vec4::new(red, green, blue, pixel.w)
}

fn declare_primaries(raw: &mut Raw, header: &Header) {
    if let Some(given) = header.shared_attributes.chromaticities {
        let points = [given.red, given.green, given.blue, given.white];
        return raw.set_primaries(Primaries(points.map(|Vec2(x, y)| vec2(x, y))));
    }
    let attributes = header.own_attributes.other.iter();
    let named = attributes
        .chain(&header.shared_attributes.other)
        .find(|(name, _)| *name == "colorInteropID");
    let Some((_, AttributeValue::Text(space))) = named else {
        return;
    };
    match space.to_string().as_str() {
        "lin_rec709_scene" | "data" | "unknown" => {}
        "lin_ap0_scene" => raw.set_primaries(Primaries::ACES_AP0),
        "lin_ap1_scene" => raw.set_primaries(Primaries::ACES_AP1),
        "lin_p3d65_scene" => raw.set_primaries(Primaries::DISPLAY_P3),
        "lin_rec2020_scene" => raw.set_primaries(Primaries::BT_2020),
        "lin_adobergb_scene" => raw.set_primaries(Primaries::ADOBE_RGB),
        other => raw.note_unapplied(&format!("colour space {other}")),
    }
}

pub fn write(image: &Image, with_alpha: bool, out: impl Write + Seek) -> Result<()> {
    let size = (image.width, image.height);
    let encoding = Encoding::SMALL_LOSSLESS;
    if with_alpha {
        let channels =
            SpecificChannels::rgba(|Vec2(x, y)| <(f32, f32, f32, f32)>::from(image.at(x, y)));
        exr::image::Image::from_encoded_channels(size, encoding, channels)
            .write()
            .to_buffered(out)?;
    } else {
        let channels =
            SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from(image.at(x, y).truncate()));
        exr::image::Image::from_encoded_channels(size, encoding, channels)
            .write()
            .to_buffered(out)?;
    }
    Ok(())
}

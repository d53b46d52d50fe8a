//! OpenEXR, block by block, so that nothing but the result is held in memory.

use std::io::{Read, Seek, Write};

use anyhow::{Context, Result};
use exr::{
    block::reader::ChunksReader,
    meta::{attribute::EnvironmentMap, header::Header},
    prelude::{Encoding, SampleType, SpecificChannels, Vec2, WritableImage, f16},
};
use glam::Vec4;

use super::{Image, read::Raw};
use crate::job::Progress;

/// For each channel of a part, the RGBA components that it fills. Takes the plainest layer that has colour.
fn components(header: &Header) -> Option<Vec<std::ops::Range<usize>>> {
    let names: Vec<String> = header
        .channels
        .list
        .iter()
        .map(|channel| channel.name.to_string().to_uppercase())
        .collect();
    let layers = |last: &'static str| {
        let prefixes = names.iter().filter_map(move |name| name.strip_suffix(last));
        prefixes.filter(|prefix| prefix.is_empty() || prefix.ends_with('.'))
    };
    let plainest = |last| {
        layers(last).min_by_key(|prefix| {
            (
                !prefix.is_empty(),
                !prefix.contains("COMBINED"),
                prefix.len(),
            )
        })
    };
    let has_color = plainest("R").is_some();
    let layer = plainest("R").or(plainest("Y"))?;
    let component = |name: &String| match (name.strip_prefix(layer), has_color) {
        (Some("R"), _) => 0..1,
        (Some("G"), _) => 1..2,
        (Some("B"), _) => 2..3,
        (Some("A"), _) => 3..4,
        (Some("Y"), false) => 0..3,
        _ => 0..0,
    };
    Some(names.iter().map(component).collect())
}

pub fn read(
    file: impl Read + Seek,
    accept: &dyn Fn(usize, usize) -> Result<()>,
    progress: &Progress,
) -> Result<Raw> {
    const DAMAGED: &str = "the EXR file is damaged or cut short";
    let reader = exr::block::read(file, false).context(DAMAGED)?;
    let parts = reader
        .headers()
        .iter()
        .enumerate()
        .filter(|(_, header)| !header.deep);
    let (part, header, components) = parts
        .filter_map(|(part, header)| Some((part, header.clone(), components(header)?)))
        .next()
        .context("the EXR file has no R, G, B or Y channel")?;
    let display = header.shared_attributes.display_window;
    crate::limits::check_image_area(header.layer_size.0 as u64, header.layer_size.1 as u64)?;
    accept(display.size.0, display.size.1)?;

    let blank = if components.contains(&(3..4)) {
        Vec4::ZERO
    } else {
        Vec4::W
    };
    let mut image = Image::from_fn(display.size.0, display.size.1, |_, _| blank);
    let origin = header.own_attributes.layer_position;
    let (left, top) = (
        i64::from(origin.0) - i64::from(display.position.0),
        i64::from(origin.1) - i64::from(display.position.1),
    );
    let chunks = reader.filter_chunks(false, |_, _, block| {
        block.layer == part && block.level == Vec2(0, 0)
    });
    let chunks = chunks.context(DAMAGED)?;
    let (total, mut done, mut samples) = (chunks.expected_chunk_count(), 0, Vec::new());
    let decoded = chunks.decompress_parallel(false, |_, block| {
        for line in block.lines(&header.channels) {
            let (at, fills) = (line.location, &components[line.location.channel]);
            let y = top + at.position.1 as i64;
            if fills.is_empty() || !(0..image.height as i64).contains(&y) {
                continue;
            }
            samples.clear();
            match header.channels.list[at.channel].sample_type {
                SampleType::F16 => samples.extend(
                    line.value
                        .as_chunks()
                        .0
                        .iter()
                        .map(|b| f16::from_ne_bytes(*b).to_f32()),
                ),
                SampleType::F32 => samples.extend(
                    line.value
                        .as_chunks()
                        .0
                        .iter()
                        .map(|b| f32::from_ne_bytes(*b)),
                ),
                SampleType::U32 => samples.extend(
                    line.value
                        .as_chunks()
                        .0
                        .iter()
                        .map(|b| u32::from_ne_bytes(*b) as f32),
                ),
            }
            let x = left + at.position.0 as i64;
            let row = &mut image.pixels[y as usize * image.width..][..image.width];
            for component in fills.clone() {
                for (pixel, sample) in row
                    .iter_mut()
                    .skip(x.max(0) as usize)
                    .zip(samples.iter().skip((-x).max(0) as usize))
                {
                    pixel[component] = *sample;
                }
            }
        }
        done += 1;
        progress
            .report(done as f32 / total as f32)
            .map_err(|_| exr::error::Error::Aborted)
    });
    progress.report(1.0)?;
    decoded.context(DAMAGED)?;
    let is_half = header
        .channels
        .list
        .iter()
        .all(|channel| channel.sample_type == SampleType::F16);
    Ok(Raw {
        is_premultiplied: true,
        is_exr_cube: header.own_attributes.environment_map == Some(EnvironmentMap::Cube),
        ..Raw::new(
            image,
            format!("EXR, {}", if is_half { "half" } else { "float" }),
            false,
        )
    })
}

pub fn write(image: &Image, with_alpha: bool, out: impl Write + Seek) -> Result<()> {
    let (size, encoding) = ((image.width, image.height), Encoding::SMALL_LOSSLESS);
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

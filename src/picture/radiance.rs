//! Radiance HDR. `image` decodes the rows; the header is read here, since it knows one orientation and no colours.

use std::io::{BufRead, Read};

use anyhow::{Result, ensure};
use glam::{Mat3, Vec3, vec2};
use image::{DynamicImage, codecs::hdr::HdrDecoder, metadata::Orientation};

use super::{
    fault::{check_fill, damaged},
    primaries::Primaries,
    raw::Raw,
    stored::{Accept, Stored},
};

const LONGEST_HEADER: u64 = 1 << 20;
/// A run of 127 pixels takes two bytes in each of four channels.
const MOST_PIXELS_PER_BYTE: u64 = 16;
/// Radiance's lumens per watt, which part its XYZ from its RGB.
const EFFICACY: f32 = 179.0;

pub fn read(mut file: impl BufRead, length: u64, accept: Accept) -> Result<Raw> {
    let mut header = file.by_ref().take(LONGEST_HEADER);
    let mut next_line = || -> Result<String> {
        let mut line = Vec::new();
        header.read_until(b'\n', &mut line)?;
        ensure!(line.ends_with(b"\n"), damaged("the header has no end"));
        Ok(String::from_utf8_lossy(&line).trim_end().to_owned())
    };
    let mut lines = Vec::new();
    while let line = next_line()?
        && !line.is_empty()
    {
        lines.push(line);
    }
    let stored = resolution(&next_line()?).ok_or_else(|| damaged("no resolution"))?;
    stored.offer(accept)?;
    check_fill(stored.area(), length, MOST_PIXELS_PER_BYTE)?;

    let plain_header = format!("#?RADIANCE\n\n-Y {} +X {}\n", stored.height, stored.width);
    let decoder = HdrDecoder::new(plain_header.as_bytes().chain(file)).map_err(damaged)?;
    let rows = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let image = stored.interleaved(&rows.into_rgb32f(), 3, |value| value);
    let mut raw = Raw::new(image, "HDR, float".into(), false);
    declare(&mut raw, &lines);
    Ok(raw)
}

/// The first axis is that along which rows follow each other. Y points up.
fn resolution(line: &str) -> Option<Stored> {
    let words: Vec<_> = line.split_whitespace().collect();
    let [across_rows, height, along_rows, width] = words[..] else {
        return None;
    };
    let orientation = match (across_rows, along_rows) {
        ("-Y", "+X") => Orientation::NoTransforms,
        ("-Y", "-X") => Orientation::FlipHorizontal,
        ("+Y", "+X") => Orientation::FlipVertical,
        ("+Y", "-X") => Orientation::Rotate180,
        ("+X", "-Y") => Orientation::Rotate90FlipH,
        ("-X", "-Y") => Orientation::Rotate90,
        ("+X", "+Y") => Orientation::Rotate270,
        ("-X", "+Y") => Orientation::Rotate270FlipH,
        _ => return None,
    };
    Some(Stored {
        width: width.parse().ok()?,
        height: height.parse().ok()?,
        orientation,
    })
}

/// Each `EXPOSURE` and `COLORCORR` is a factor that the pixels were multiplied by, so they are divided out.
/// Indented lines are the headers of earlier files, and do not count.
fn declare(raw: &mut Raw, lines: &[String]) {
    let mut factor = Vec3::ONE;
    let mut primaries = Primaries::SRGB;
    let mut is_xyz = false;
    for (name, value) in lines.iter().filter_map(|line| line.split_once('=')) {
        let words = value.split_whitespace();
        let numbers: Vec<f32> = words.map_while(|word| word.parse().ok()).collect();
        match (name, &numbers[..]) {
            ("EXPOSURE", &[all]) if all > 0.0 => factor *= all,
            ("COLORCORR", &[r, g, b]) if r.min(g).min(b) > 0.0 => factor *= Vec3::new(r, g, b),
            ("PRIMARIES", &[rx, ry, gx, gy, bx, by, x, y]) => {
                primaries = Primaries::new([rx, ry, gx, gy, bx, by], vec2(x, y));
            }
            ("FORMAT", _) => is_xyz = value.contains("xyze"),
            ("GAMMA", &[gamma]) if gamma != 1.0 => raw.note_unapplied(&format!("gamma of {gamma}")),
            _ => {}
        }
    }
    if is_xyz {
        raw.format += ", XYZ";
        primaries = Primaries::XYZ;
        // With an exposure the values are in cd/m²; without, they are relative.
        if factor != Vec3::ONE {
            factor *= EFFICACY;
        }
    }
    raw.transform(Mat3::from_diagonal(factor.recip()));
    raw.set_primaries(primaries);
}

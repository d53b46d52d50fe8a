//! JPEG. Decoders paint grey where a file ends early, so ours is strict, and the file's outline is checked first.

use anyhow::{Result, bail, ensure};
use image::metadata::Orientation;
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::{
    curve::Curve,
    fault::{check_fill, damaged, unsupported},
    gain_map::{self, Coding, GainMap},
    icc,
    primaries::Primaries,
    raw::Raw,
    stored::{Accept, Stored, from_byte},
};

const START: &[u8] = b"\xff\xd8\xff";
const XMP_NAME: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
/// Each block of 8 × 8 pixels takes at least a bit.
const MOST_PIXELS_PER_BYTE: u64 = 8 * 64;

/// The markers of ITU-T T.81, table B.1.
mod marker {
    pub const PROGRESSIVE: u8 = 0xc2;
    pub const END: u8 = 0xd9;
    pub const SCAN: u8 = 0xda;
}

/// One image of a file, as its markers divide it.
struct Outline<'a> {
    bytes: &'a [u8],
    segments: Vec<(u8, &'a [u8])>,
    /// The bytes that lie in no segment, which are the coded pixels.
    coded_bytes: u64,
    has_end: bool,
}

impl<'a> Outline<'a> {
    fn of(bytes: &'a [u8]) -> Self {
        let mut outline = Self {
            bytes,
            segments: Vec::new(),
            coded_bytes: 0,
            has_end: false,
        };
        let mut at = 0;
        while let Some(rest) = bytes.get(at..) {
            match *rest {
                [] => break,
                [0xff, marker::END, ..] => {
                    outline.bytes = &bytes[..at + 2];
                    outline.has_end = true;
                    break;
                }
                [
                    0xff,
                    code @ (0xc0..=0xcf | marker::SCAN..=0xfe),
                    high,
                    low,
                    ..,
                ] => {
                    let length = usize::from(u16::from_be_bytes([high, low]));
                    let body = rest.get(4..2 + length).unwrap_or_default();
                    outline.segments.push((code, body));
                    at += 2 + length;
                }
                _ => {
                    outline.coded_bytes += 1;
                    at += 1;
                }
            }
        }
        outline
    }

    /// The rest of the segment that starts with `name`.
    fn named(&self, name: &[u8]) -> Option<&'a [u8]> {
        let mut segments = self.segments.iter();
        segments.find_map(|(_, body)| body.strip_prefix(name))
    }

    fn xmp(&self) -> std::borrow::Cow<'a, str> {
        String::from_utf8_lossy(self.named(XMP_NAME).unwrap_or_default())
    }

    fn check_coding(&self) -> Result<()> {
        for (code, body) in &self.segments {
            let feature = match (code, body) {
                (0xc3, _) => "lossless JPEG",
                (0xc5..=0xc7, _) => "hierarchical JPEG",
                (0xc9..=0xcb | 0xcd..=0xcf, _) => "JPEG with arithmetic coding",
                (0xf7, _) => "JPEG-LS",
                (0xc1 | 0xc2, [12, ..]) => "12-bit JPEG",
                // Its first scans alone give a whole picture, but a blurred one.
                (&marker::PROGRESSIVE, _) if !self.has_end => bail!(damaged("scans are missing")),
                _ => continue,
            };
            bail!(unsupported(feature, "as an ordinary JPEG or as PNG"));
        }
        Ok(())
    }

    fn decode(&self, orientation: Orientation, accept: Accept) -> Result<Raw> {
        self.check_coding()?;
        // Stray bytes between the headers do no harm.
        let lenient = DecoderOptions::default()
            .set_strict_mode(false)
            .set_max_width(usize::MAX)
            .set_max_height(usize::MAX);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(self.bytes), lenient);
        decoder.decode_headers().map_err(damaged)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        let stored = Stored {
            width,
            height,
            orientation,
        };
        stored.offer(accept)?;
        check_fill(stored.area(), self.coded_bytes, MOST_PIXELS_PER_BYTE)?;

        let space = match decoder.input_colorspace() {
            Some(ColorSpace::CMYK | ColorSpace::YCCK) => ColorSpace::CMYK,
            Some(ColorSpace::Luma) => ColorSpace::Luma,
            _ => ColorSpace::RGB,
        };
        let strict = lenient.set_strict_mode(true);
        decoder.set_options(strict.jpeg_set_out_colorspace(space));
        let samples = decoder.decode().map_err(damaged)?;
        let channels = space.num_components();
        ensure!(
            samples.len() == width * height * channels,
            damaged("the size changed")
        );

        let has_inks = space == ColorSpace::CMYK;
        // Inks are stored inverted, as Photoshop began it.
        let value = |sample: u8| from_byte(if has_inks { !sample } else { sample });
        let image = stored.interleaved(&samples, channels, value);
        let mut raw = Raw::new(image, "JPG, 8-bit".into(), true);
        match decoder.icc_profile() {
            profile if has_inks => icc::convert_inks(&mut raw, profile.as_deref()),
            Some(profile) => icc::declare(&mut raw, &profile),
            None => {}
        }
        Ok(raw)
    }
}

/// The XMP packet among a file's first bytes. It is empty for anything but a JPEG that has one.
pub fn xmp(start: &[u8]) -> String {
    if start.starts_with(START) {
        Outline::of(start).xmp().into_owned()
    } else {
        String::new()
    }
}

pub fn read(bytes: &[u8], accept: Accept) -> Result<Raw> {
    let outline = Outline::of(bytes);
    let exif = outline.named(b"Exif\0\0").unwrap_or_default();
    let orientation = Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms);
    let mut raw = outline.decode(orientation, accept)?;
    if outline.named(b"ICC_PROFILE\0").is_none() && says_adobe_rgb(exif) {
        raw.set_curve(Some(Curve::adobe_rgb()));
        raw.set_primaries(Primaries::ADOBE_RGB);
    }

    let further = further_images(&bytes[outline.bytes.len()..]);
    let has_gain_map = |image: &Outline| {
        let xmp = image.xmp();
        let is_apples = xmp.contains("HDRGainMap");
        is_apples
            || xmp.contains(gain_map::XMP_NAMESPACE)
            || image.named(gain_map::ISO_NAME).is_some()
    };
    if further.iter().chain([&outline]).any(has_gain_map) {
        let mut maps = further.iter();
        match maps.find_map(|image| read_gain_map(image, orientation, raw.image.pixels.len())) {
            Some(gain_map) => raw.set_gain_map(gain_map),
            None => raw.notes.push(
                "its gain map is missing or of a kind that Glisten cannot apply, so the light ends at white; \
                save it as EXR or Ultra HDR"
                    .into(),
            ),
        }
    }
    Ok(raw)
}

/// Cameras mark Adobe RGB with the interoperability index `R03`, and embed no profile (DCF 2.0).
fn says_adobe_rgb(exif: &[u8]) -> bool {
    const ENTRIES: [&[u8]; 2] = [
        b"\x01\0\x02\0\x04\0\0\0R03\0",
        b"\0\x01\0\x02\0\0\0\x04R03\0",
    ];
    exif.windows(ENTRIES[0].len())
        .any(|entry| ENTRIES.contains(&entry))
}

/// Previews, depth maps and gain maps follow the first image's end.
fn further_images(mut rest: &[u8]) -> Vec<Outline<'_>> {
    const MOST: usize = 8;
    let mut images = Vec::new();
    while images.len() < MOST
        && let Some(start) = rest.windows(START.len()).position(|bytes| bytes == START)
    {
        let image = Outline::of(&rest[start..]);
        rest = &rest[start + image.bytes.len()..];
        images.push(image);
    }
    images
}

fn read_gain_map(image: &Outline, orientation: Orientation, base_area: usize) -> Option<GainMap> {
    let iso = image.named(gain_map::ISO_NAME).and_then(Coding::from_iso);
    let coding = iso.or_else(|| Coding::from_xmp(&image.xmp()))?;
    let accept = |width: usize, height: usize| {
        ensure!((1..=4 * base_area).contains(&(width * height)));
        Ok(())
    };
    let image = image.decode(orientation, &accept).ok()?.image;
    Some(GainMap { image, coding })
}

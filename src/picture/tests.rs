//! Files as other programs save them, each made here.

use std::{fs, io::Cursor};

use anyhow::Result;
use exr::prelude::{self as ex, WritableImage};
use glam::{Vec3, vec3};
use image::{ExtendedColorType, ImageEncoder, ImageFormat, RgbImage, codecs};
use moxcms::ColorProfile;

use super::{Image, color, read};
use crate::{job::Progress, preset::ColorSpace, testing::assert_fails};

/// The picture, and the notes about it.
fn load_as(name: &str, bytes: &[u8], space: ColorSpace) -> Result<(Image, String)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    let progress = Progress::default();
    let raw = read::read(&path, &|_, _| Ok(()), &progress)?;
    let image = raw.into_linear(space, false, &path, &progress);
    Ok((image, progress.take_notices().concat()))
}

fn load(name: &str, bytes: &[u8]) -> Result<(Image, String)> {
    load_as(name, bytes, ColorSpace::Auto)
}

#[track_caller]
fn assert_color(name: &str, bytes: &[u8], wanted: Vec3) {
    let (image, notes) = load(name, bytes).unwrap();
    let found = image.at(0, 0).truncate();
    let tolerance = 0.012 * wanted.max_element().max(1.0);
    assert!(
        found.abs_diff_eq(wanted, tolerance),
        "{name}: {found} for {wanted}"
    );
    assert_eq!(notes, "");
}

fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn plain(color: [u8; 3], format: ImageFormat) -> Vec<u8> {
    encoded(&RgbImage::from_pixel(16, 8, color.into()), format)
}

fn png_with(chunks: &[(&[u8; 4], &[u8])], color: [u8; 3]) -> Vec<u8> {
    const AFTER_HEADER: usize = 33;
    let mut bytes = plain(color, ImageFormat::Png);
    for (name, body) in chunks {
        let named = [&name[..], body].concat();
        let length = (body.len() as u32).to_be_bytes();
        let checksum = crc32fast::hash(&named).to_be_bytes();
        bytes.splice(
            AFTER_HEADER..AFTER_HEADER,
            [&length[..], &named, &checksum].concat(),
        );
    }
    bytes
}

fn with_segment(jpeg: &[u8], marker: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let length = (body.len() as u16 + 2).to_be_bytes();
    [&jpeg[..2], &[0xff, marker], &length, &body, &jpeg[2..]].concat()
}

/// A plain colour with a profile, in each format that holds one.
fn with_profile(profile: &[u8], color: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    fn write(mut encoder: impl ImageEncoder, profile: &[u8], color: &[u8]) {
        let kind = if color.len() == 1 {
            ExtendedColorType::L8
        } else {
            ExtendedColorType::Rgb8
        };
        encoder.set_icc_profile(profile.to_vec()).unwrap();
        encoder.write_image(&color.repeat(64), 8, 8, kind).unwrap();
    }
    let mut files = ["a.png", "a.jpg", "a.webp", "a.tif"].map(|name| (name, Vec::new()));
    write(
        codecs::png::PngEncoder::new(&mut files[0].1),
        profile,
        color,
    );
    write(
        codecs::jpeg::JpegEncoder::new_with_quality(&mut files[1].1, 100),
        profile,
        color,
    );
    write(
        codecs::webp::WebPEncoder::new_lossless(&mut files[2].1),
        profile,
        color,
    );
    write(
        codecs::tiff::TiffEncoder::new(Cursor::new(&mut files[3].1)),
        profile,
        color,
    );
    files
}

#[test]
fn a_profile_is_applied_in_every_format_or_named() {
    // Adobe RGB shares sRGB's red and blue primaries, and holds sRGB's green as (144, 255, 60).
    let adobe = ColorProfile::new_adobe_rgb().encode().unwrap();
    for (name, bytes) in with_profile(&adobe, &[144, 255, 60]) {
        assert_color(name, &bytes, Vec3::Y);
        let overruled = load_as(name, &bytes, ColorSpace::Linear).unwrap().0;
        assert!((overruled.at(0, 0).x - 144.0 / 255.0).abs() < 0.01);
    }
    let grey = ColorProfile::new_gray_with_gamma(1.5).encode().unwrap();
    for (name, bytes) in with_profile(&grey, &[128]) {
        assert_color(name, &bytes, Vec3::splat(0.3557));
    }
    for (name, bytes) in with_profile(&[7; 200], &[128; 3]) {
        assert!(
            load(name, &bytes).unwrap().1.contains("ICC profile"),
            "{name}"
        );
    }
    let srgb = ColorProfile::new_srgb().encode().unwrap();
    let (name, tagged) = &with_profile(&srgb, &[200, 30, 90])[0];
    let color = load(name, tagged).unwrap().0.at(0, 0).truncate();
    assert_eq!(color, color::from_srgb_bytes([200, 30, 90]));
}

#[test]
fn a_pngs_chunks_count_in_their_order() {
    let gamma = |exponent: f32| ((1e5 / exponent) as u32).to_be_bytes();
    let p3 = [31270u32, 32900, 68000, 32000, 26500, 69000, 15000, 6000].map(u32::to_be_bytes);
    let grey = |chunks: &[(&[u8; 4], &[u8])], wanted: f32| {
        assert_color("a.png", &png_with(chunks, [128; 3]), Vec3::splat(wanted));
    };
    grey(&[(b"gAMA", &gamma(1.0))], 0.502);
    grey(&[(b"gAMA", &gamma(1.8))], 0.289);
    grey(&[(b"gAMA", &gamma(1.0)), (b"sRGB", &[0])], 0.216);
    grey(&[(b"sRGB", &[0]), (b"cICP", &[1, 8, 0, 1])], 0.502);
    // PQ's 0.58 and HLG's 0.75 are diffuse white.
    assert_color(
        "a.png",
        &png_with(&[(b"cICP", &[9, 16, 0, 1])], [148; 3]),
        Vec3::ONE,
    );
    assert_color(
        "a.png",
        &png_with(&[(b"cICP", &[9, 18, 0, 1])], [191; 3]),
        Vec3::ONE,
    );
    // sRGB's red in Display P3.
    assert_color(
        "a.png",
        &png_with(&[(b"cHRM", p3.as_flattened())], [234, 51, 35]),
        Vec3::X,
    );
}

#[test]
fn exif_stands_a_photograph_upright() {
    let shades = RgbImage::from_fn(24, 16, |x, y| {
        [(x / 8 * 100) as u8, (y / 8 * 200) as u8, 0].into()
    });
    let jpeg = encoded(&shades, ImageFormat::Jpeg);
    for code in 1..=8 {
        let entry = [0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, code, 0, 0];
        let tagged = with_segment(&jpeg, 0xe1, &[b"Exif\0\0MM\0*\0\0\0\x08", &entry]);
        let mut wanted = image::DynamicImage::from(load("a.jpg", &jpeg).unwrap().0.to_srgb8());
        wanted.apply_orientation(image::metadata::Orientation::from_exif(code).unwrap());
        assert!(
            load("a.jpg", &tagged).unwrap().0.to_srgb8() == wanted.into_rgba8(),
            "{code}"
        );
    }
}

#[test]
fn a_gain_map_is_applied_or_named() {
    let xmp = |jpeg: &[u8], attributes: &str, elements: &str| {
        let namespace = super::gain_map::XMP_NAMESPACE;
        let text = format!(r#"<d xmlns:g="{namespace}" {attributes}>{elements}</d>"#);
        with_segment(
            jpeg,
            0xe1,
            &[b"http://ns.adobe.com/xap/1.0/\0", text.as_bytes()],
        )
    };
    let white = plain([255; 3], ImageFormat::Jpeg);
    let base = xmp(&white, r#"g:Version="1.0""#, "");
    let with_map = |map: Vec<u8>| [base.clone(), map].concat();

    let grey = plain([128; 3], ImageFormat::Jpeg);
    let half_way = xmp(
        &grey,
        r#"g:GainMapMax="4" g:OffsetSDR="0" g:OffsetHDR="0""#,
        "",
    );
    assert_color("a.jpg", &with_map(half_way), Vec3::splat(4.02));
    let list = "<g:GainMapMax><s><i>1</i><i>2</i><i>3</i></s></g:GainMapMax>";
    assert_color(
        "a.jpg",
        &with_map(xmp(&white, "", list)),
        vec3(2.016, 4.047, 8.109),
    );
    let fractions = [0u32, 1, 3, 1, 0, 1, 6, 2, 1, 1, 0, 1, 0, 1].map(u32::to_be_bytes);
    let iso = with_segment(
        &white,
        0xe2,
        &[super::gain_map::ISO_NAME, &[0; 5], fractions.as_flattened()],
    );
    assert_color("a.jpg", &with_map(iso), Vec3::splat(8.0));
    assert!(load("a.jpg", &base).unwrap().1.contains("gain map"));
}

#[test]
fn a_radiance_header_is_obeyed() {
    let file = |header: &str, resolution: &str, pixels: &[[u8; 4]]| {
        let header = format!("#?RGBE\n{header}\n\n{resolution}\n");
        [header.as_bytes(), pixels.as_flattened()].concat()
    };
    let one = |header, pixel| file(header, "-Y 1 +X 1", &[pixel]);
    let white = [128, 128, 128, 129];
    let scaled = one(
        "EXPOSURE=2\n\tEXPOSURE=9\nEXPOSURE= 2e0\nCOLORCORR=1 2 0.5",
        white,
    );
    assert_color("a.hdr", &scaled, vec3(0.25, 0.125, 0.5));
    assert_color("a.hdr", &one("PRIMARIES=0 0 0 0 0 0 0 0", white), Vec3::ONE);
    assert_color(
        "a.hdr",
        &one("FORMAT=32-bit_rle_xyze", [122, 128, 139, 129]),
        Vec3::ONE,
    );
    let wide = "PRIMARIES=0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329";
    assert_color("a.hdr", &one(wide, [161, 18, 4, 128]), Vec3::X);

    // The picture is 1 2 3 over 4 5 6.
    for (resolution, stored) in [
        ("-Y 2 +X 3", [1, 2, 3, 4, 5, 6]),
        ("-Y 2 -X 3", [3, 2, 1, 6, 5, 4]),
        ("+Y 2 +X 3", [4, 5, 6, 1, 2, 3]),
        ("+Y 2 -X 3", [6, 5, 4, 3, 2, 1]),
        ("+X 3 -Y 2", [1, 4, 2, 5, 3, 6]),
        ("+X 3 +Y 2", [4, 1, 5, 2, 6, 3]),
        ("-X 3 -Y 2", [3, 6, 2, 5, 1, 4]),
        ("-X 3 +Y 2", [6, 3, 5, 2, 4, 1]),
    ] {
        let bytes = file("#", resolution, &stored.map(|red| [red, 0, 200, 136]));
        let image = load("a.hdr", &bytes).unwrap().0;
        let reds: Vec<_> = image.pixels.iter().map(|pixel| pixel.x as u8).collect();
        assert_eq!(
            (image.width, reds),
            (3, vec![1, 2, 3, 4, 5, 6]),
            "{resolution}"
        );
    }
}

/// Parts of one pixel, each with its name and its channels.
fn exr_of(parts: &[(&str, &[(&str, f32)])], primaries: Option<[f32; 8]>) -> Vec<u8> {
    let layer = |(name, channels): &(&str, &[(&str, f32)])| {
        let channel = |&(name, value): &(&str, f32)| {
            ex::AnyChannel::new(name, ex::FlatSamples::F32(vec![value]))
        };
        let channels = ex::AnyChannels::sort(channels.iter().map(channel).collect());
        ex::Layer::new(
            (1, 1),
            ex::LayerAttributes::named(*name),
            ex::Encoding::UNCOMPRESSED,
            channels,
        )
    };
    let mut attributes = ex::ImageAttributes::with_size((1, 1));
    attributes.chromaticities = primaries.map(|xy| exr::meta::attribute::Chromaticities {
        red: ex::Vec2(xy[0], xy[1]),
        green: ex::Vec2(xy[2], xy[3]),
        blue: ex::Vec2(xy[4], xy[5]),
        white: ex::Vec2(xy[6], xy[7]),
    });
    let mut bytes = Cursor::new(Vec::new());
    let image = ex::Image::from_layers(attributes, parts.iter().map(layer).collect::<Vec<_>>());
    image.write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn an_exr_shows_its_picture_among_other_passes_and_in_its_primaries() {
    let rgb = |[r, g, b]: [f32; 3]| [("R", r), ("G", g), ("B", b)];
    let passes = [
        ("depth", &[("Z", 9.0)][..]),
        ("AO", &rgb([1.0; 3])),
        ("View.Combined", &rgb([0.1, 0.2, 0.3])),
    ];
    assert_color("a.exr", &exr_of(&passes, None), vec3(0.1, 0.2, 0.3));
    for name in ["R", "V", "Y", "mask.red"] {
        let grey = exr_of(&[("a", &[(name, 0.4), ("A", 1.0)])], None);
        assert_color("a.exr", &grey, Vec3::splat(0.4));
    }
    let chroma = [("Y", 0.2126), ("RY", 3.7037), ("BY", -1.0)];
    assert_color("a.exr", &exr_of(&[("a", &chroma)], None), Vec3::X);

    let xyz = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0 / 3.0, 1.0 / 3.0];
    let aces_cg = [0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767];
    for (primaries, red) in [
        (xyz, [0.4124, 0.2126, 0.0193]),
        (aces_cg, [0.6131, 0.0702, 0.0206]),
    ] {
        assert_color(
            "a.exr",
            &exr_of(&[("a", &rgb(red))], Some(primaries)),
            Vec3::X,
        );
    }
}

/// One uncompressed pixel. `tags` are those of TIFF 6.0, each with one short value.
fn tiff_of(tags: &[(u16, u16)], pixel: &[u8]) -> Vec<u8> {
    let length = pixel.len() as u16;
    let mut tags = [&[(256, 1), (257, 1), (273, 8), (279, length)], tags].concat();
    tags.sort_unstable();
    let mut words = vec![tags.len() as u16];
    words.extend(
        tags.iter()
            .flat_map(|&(tag, value)| [tag, 3, 1, 0, value, 0]),
    );
    words.extend([0, 0]);
    let directory: Vec<_> = words.into_iter().flat_map(u16::to_le_bytes).collect();
    [
        b"II*\0",
        &(8 + u32::from(length)).to_le_bytes(),
        pixel,
        &directory,
    ]
    .concat()
}

#[test]
fn a_tiff_may_hold_halves_grey_or_inks() {
    const BITS: u16 = 258;
    const COMPRESSION: u16 = 259;
    const COLOR: u16 = 262;
    const CHANNELS: u16 = 277;
    const FLOAT: (u16, u16) = (339, 3);
    let halves = [0.5, 2.0, 40.0].map(|value| half::f16::from_f32(value).to_le_bytes());
    let rgb = tiff_of(
        &[(BITS, 16), (COLOR, 2), (CHANNELS, 3), FLOAT],
        halves.as_flattened(),
    );
    assert_color("a.tif", &rgb, vec3(0.5, 2.0, 40.0));
    let grey = tiff_of(&[(BITS, 32), (COLOR, 1), FLOAT], &3f32.to_le_bytes());
    assert_color("a.tif", &grey, Vec3::splat(3.0));

    let inks = tiff_of(&[(BITS, 8), (COLOR, 5), (CHANNELS, 4)], &[255, 0, 0, 0]);
    let (cyan, notes) = load("a.tif", &inks).unwrap();
    assert_eq!(cyan.at(0, 0).truncate(), vec3(0.0, 1.0, 1.0));
    assert!(notes.contains("CMYK"));
    let packed = tiff_of(&[(BITS, 8), (COLOR, 1), (COMPRESSION, 34925)], &[0, 0]);
    assert_fails(load("a.tif", &packed), &["LZMA", "save it"]);
}

#[test]
fn a_sound_file_that_is_not_read_is_named_and_not_called_damaged() {
    let mut arithmetic = plain([9; 3], ImageFormat::Jpeg);
    let frame = arithmetic
        .windows(2)
        .position(|marker| marker == [0xff, 0xc0]);
    arithmetic[frame.unwrap() + 1] = 0xc9;
    for (name, bytes, feature) in [
        ("a.avif", &b"\0\0\0\x20ftypavif"[..], "AVIF"),
        ("a.jpg", b"\0\0\0\x18ftypheic", "HEIC"),
        ("a.jxl", b"\xff\x0a\xfa", "JPEG XL"),
        ("a.psd", b"8BPS\0\x01", "Photoshop"),
        ("a.dng", b"II*\0", "camera raw"),
        ("a.jpg", &arithmetic, "arithmetic"),
    ] {
        assert_fails(load(name, bytes), &[name, feature, "save it"]);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_in_our_words() {
    use ImageFormat::{Bmp, Jpeg, Png, Tga, Tiff, WebP};
    let mut random = fastrand::Rng::with_seed(1);
    let noise =
        RgbImage::from_vec(32, 16, (0..32 * 16 * 3).map(|_| random.u8(..)).collect()).unwrap();
    for format in [Jpeg, Png, WebP, Tga, Tiff, Bmp] {
        let name = format!("a.{}", format.extensions_str()[0]);
        let whole = encoded(&noise, format);
        assert_eq!(load(&name, &whole).unwrap().0.width, 32);
        for tenths in 1..10 {
            let error = load(&name, &whole[..whole.len() * tenths / 10]).err();
            let message = error.map(|error| error.root_cause().to_string());
            assert_eq!(
                message.as_deref(),
                Some("the file is damaged or cut short"),
                "{name}"
            );
        }
    }
    let jpeg = encoded(&noise, Jpeg);
    let closed_early = [&jpeg[..jpeg.len() - 100], b"\xff\xd9"].concat();
    assert_fails(load("a.jpg", &closed_early), &["damaged"]);
    let mut inflated = jpeg.clone();
    let frame = jpeg
        .windows(2)
        .position(|marker| marker == [0xff, 0xc0])
        .unwrap();
    inflated[frame + 5..][..4].copy_from_slice(&[0x20, 0, 0x40, 0]);
    assert_fails(load("a.jpg", &inflated), &["damaged"]);
}

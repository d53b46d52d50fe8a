//! Compressed, packed and tone-mapped output, and Bevy's pair of files.

use std::fs;

use anyhow::Result;
use glam::{Vec3, Vec4};

use super::{Cube, Map, encoding::Encoding, output::MapOutput, read, target::Target};
use crate::{
    job::Progress,
    picture::color::encode,
    preset::{ColorSpace, FaceOrder, ToneMap},
    testing::{assert_fails, compass},
};

const SUN: Vec3 = Vec3::new(50.0, 40.0, 30.0);

fn sunny(size: usize) -> Map {
    Map::Cube(Cube::from_fn(size, |direction| {
        if direction.y > 0.9 {
            SUN.extend(1.0)
        } else {
            compass(direction)
        }
    }))
}

fn output(name: &str, change: impl FnOnce(&mut MapOutput)) -> MapOutput {
    let mut output = MapOutput {
        path: name.into(),
        ..MapOutput::default()
    };
    change(&mut output);
    output
}

/// Each file as it is read back, with its length.
fn written(map: &Map, mut output: MapOutput) -> Result<Vec<(Map, u64)>> {
    let folder = tempfile::tempdir()?;
    let progress = Progress::default();
    output.path = folder.path().join(output.path);
    let mut files = Vec::new();
    for path in output.plan(map.face_size())?.write(map, &progress)? {
        let order = FaceOrder::AsStated;
        let (map, _) = read::read(&path, None, order, ColorSpace::Auto, &mut |_| (), &progress)?;
        files.push((map, fs::metadata(path)?.len()));
    }
    Ok(files)
}

fn only(map: &Map, output: MapOutput) -> (Map, u64) {
    let [file] = written(map, output).unwrap().try_into().unwrap();
    file
}

/// In decibels, as a display shows the two.
fn psnr(first: &Map, second: &Map) -> f32 {
    const LOOKUPS: usize = 4096;
    let pairs = first.survey(LOOKUPS).zip(second.survey(LOOKUPS));
    let errors = pairs.map(|(a, b)| a.map(encode).distance_squared(b.map(encode)));
    -10.0 * (errors.sum::<f32>() / (3 * LOOKUPS) as f32).log10()
}

#[test]
fn blocks_and_rgbm_are_small_and_keep_the_picture_and_the_sun() {
    // Not a power of two, so that some mips end in part of a block.
    let map = sunny(44);
    let (_, half_length) = only(&map, output("a.ktx2", |_| ()));
    for (name, encoding) in [
        ("a.ktx2", Encoding::Bc6h),
        ("a.dds", Encoding::Bc6h),
        ("a.ktx2", Encoding::Astc),
        ("a.png", Encoding::Rgbm),
    ] {
        let (back, length) = only(&map, output(name, |it| it.encoding = Some(encoding)));
        let quality = psnr(&map, &back);
        assert!(quality > 35.0, "{encoding:?}: {quality} dB");
        let sun = back.sample(Vec3::Y).truncate();
        assert!(sun.abs_diff_eq(SUN, 0.5), "{encoding:?}: {sun}");
        assert!(7 * length <= half_length || !encoding.has_blocks());
    }
}

#[test]
fn light_past_the_range_is_held_at_its_end() {
    let map = Map::Cube(Cube::from_fn(4, |_| Vec4::new(1e9, 1e9, 1e9, 1.0)));
    for (name, encoding) in [
        ("a.dds", Encoding::Bc6h),
        ("a.ktx2", Encoding::Astc),
        ("a.png", Encoding::Rgbm),
    ] {
        let (back, _) = only(&map, output(name, |it| it.encoding = Some(encoding)));
        let share = back.sample(Vec3::X).x / encoding.ceiling().unwrap();
        assert!((0.95..=1.0).contains(&share), "{encoding:?}: {share}");
    }
}

#[test]
fn a_source_of_any_size_is_compressed_in_whole_blocks() {
    let compressed = output("a.dds", |it| it.encoding = Some(Encoding::Bc6h));
    assert_eq!(only(&sunny(9), compressed).0.face_size(), 12);
}

#[test]
fn zstd_loses_nothing() {
    let map = sunny(32);
    let (plain, plain_length) = only(&map, output("a.ktx2", |_| ()));
    let (packed, packed_length) = only(&map, output("a.ktx2", |it| it.zstd = true));
    assert!(packed == plain && packed_length < plain_length);
}

#[test]
fn eight_bits_clip_unless_given_an_exposure_or_a_tone_map() {
    let map = Map::Cube(Cube::from_fn(4, |_| Vec4::new(2.0, 1.0, 0.2, 1.0)));
    for name in ["a.png", "a.dds"] {
        let assert_shown = |exposure_ev, tone_map, wanted: [f32; 3]| {
            let output = MapOutput {
                encoding: Some(Encoding::Srgb8),
                exposure_ev,
                tone_map,
                ..output(name, |_| ())
            };
            let shown = only(&map, output).0.sample(Vec3::X).truncate();
            assert!(shown.abs_diff_eq(wanted.into(), 0.006), "{name}: {shown}");
        };
        assert_shown(None, None, [1.0, 1.0, 0.2]);
        assert_shown(Some(-2.0), None, [0.5, 0.25, 0.05]);
        assert_shown(None, Some(ToneMap::Neutral), [0.961, 0.545, 0.213]);
    }
}

#[test]
fn a_wrong_combination_is_refused_with_what_would_do() {
    let refused = |name, change: fn(&mut MapOutput), advice| {
        assert_fails(output(name, change).plan(8), &[name, advice]);
    };
    refused(
        "a.dds",
        |it| it.encoding = Some(Encoding::Astc),
        "write .ktx2",
    );
    refused(
        "a.exr",
        |it| it.encoding = Some(Encoding::Bc6h),
        ".ktx2 or .dds",
    );
    refused(
        "a.jpg",
        |it| it.encoding = Some(Encoding::Rgbm),
        "write .png",
    );
    refused("a.dds", |it| it.zstd = true, "write .ktx2");
    refused("a.ktx2", |it| it.exposure_ev = Some(1.0), "--8bit");
    let mut blocks = output("a.dds", |it| it.encoding = Some(Encoding::Bc6h));
    assert_fails(blocks.plan(8).unwrap().check_alpha(true), &["ASTC"]);
    blocks.size = Some(30);
    assert_fails(blocks.plan(8), &["such as 32"]);
}

#[test]
fn bevy_gets_the_light_of_a_matt_surface_and_code_that_names_both_files() {
    let bevy = output("game/assets/skies/a \"b\"", |it| {
        it.target = Some(Target::Bevy);
        it.is_environment = true;
    });
    let code = bevy.plan(1).unwrap().usage().unwrap();
    assert!(code.contains(r#"load("skies/a \"b\".ktx2")"#), "{code}");
    assert!(code.contains(r#"diffuse_map: asset_server.load("skies/a \"b\"_diffuse.ktx2")"#));

    let bevy = MapOutput {
        path: "a".into(),
        ..bevy
    };
    let files = written(&Map::Cube(Cube::from_fn(16, compass)), bevy).unwrap();
    for normal in (0..50).map(|index| super::spiral_direction(index, 50)) {
        // A cosine lobe keeps two thirds of light that varies linearly (Ramamoorthi and Hanrahan 2001).
        let wanted = 0.5 + 0.45 * normal * 2.0 / 3.0;
        let found = files[1].0.sample(normal).truncate();
        assert!(found.abs_diff_eq(wanted, 0.005), "{found} for {wanted}");
    }
}

#[test]
fn blocks_keep_the_power_of_a_small_sun() {
    let mut random = fastrand::Rng::with_seed(26);
    for _ in 0..6 {
        let toward_sun = crate::testing::random_direction(&mut random);
        let map = Map::Cube(Cube::from_fn(32, |direction| {
            let angle = direction.angle_between(toward_sun);
            let share = (1.0 - angle / 0.09).max(0.0);
            (Vec3::new(0.2, 0.3, 0.6) + share * Vec3::new(9000.0, 8000.0, 6000.0)).extend(1.0)
        }));
        let power = |map: &Map| {
            map.images()
                .iter()
                .flat_map(|face| &face.pixels)
                .sum::<Vec4>()
                .truncate()
        };
        for encoding in [Encoding::Astc, Encoding::Bc6h] {
            let (back, _) = only(&map, output("a.ktx2", |it| it.encoding = Some(encoding)));
            let share = power(&back) / power(&map);
            assert!(share.abs_diff_eq(Vec3::ONE, 0.03), "{encoding:?}: {share}");
        }
    }
}

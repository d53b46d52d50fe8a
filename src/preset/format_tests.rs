//! The frozen presets of each format, in `tests/frozen`. Those files never change.

use std::{
    fs,
    path::{Path, PathBuf},
};

use glam::{UVec2, Vec3};

use super::*;
use crate::{
    job::Progress,
    render::Shot,
    testing::{assert_fails, exporter},
};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/frozen")
        .join(name)
}

fn parse(text: &str) -> anyhow::Result<Preset> {
    Preset::parse(text, Path::new(""))
}

fn in_format_1(material: &str) -> Preset {
    parse(&format!("(version: 1, material: {material})")).unwrap()
}

/// The names and values in a preset's text, without its version.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || "(),[]".contains(letter));
    words
        .filter(|word| !word.is_empty())
        .skip(2)
        .map(String::from)
        .collect()
}

/// Saving it again gives all of these words in their order, among those of newer fields.
fn assert_opens_whole(name: &str, words_of_file: impl Fn(&str) -> Vec<String>) {
    let path = frozen(name);
    let saved = Preset::load(&path).unwrap().to_text(path.parent());
    let mut saved = words(&saved).into_iter();
    for word in words_of_file(&fs::read_to_string(&path).unwrap()) {
        assert!(saved.any(|other| other == word), "{name} lost `{word}`");
    }
}

#[test]
fn format_1_opens_whole() {
    // An export size of 256 meant an automatic one, which is now written as 0.
    let migrated = |text: &str| words(&text.replace("export_size: 256", "export_size: 0"));
    assert_opens_whole("v1/diamond.ron", migrated);
    assert_opens_whole("v1/character.ron", migrated);
}

#[test]
fn format_2_opens_whole() {
    for name in ["diamond", "character", "jewel", "sky"] {
        assert_opens_whole(&format!("v2/{name}.ron"), words);
    }
}

#[test]
fn format_1_keeps_its_defaults() {
    for (material, spelled_out) in [
        ("Diamond(())", "v1/diamond-defaults.ron"),
        ("Kirby(())", "v1/character-defaults.ron"),
    ] {
        assert_eq!(
            in_format_1(material),
            Preset::load(&frozen(spelled_out)).unwrap()
        );
    }
    let old = in_format_1("Diamond(())");
    let Diamond {
        traced,
        import,
        stone,
        ..
    } = old.diamond().unwrap();
    assert_eq!(
        (traced.max_hits, traced.draft_hits, import.up_axis),
        (16, 128, UpAxis::Y)
    );
    assert!(matches!(stone, StoneSource::Cut(cut) if !cut.fine_girdle));
    assert!(!in_format_1("Kirby(())").character().unwrap().face.follows);
}

#[test]
fn format_2_has_the_defaults_that_a_user_wants() {
    let Diamond {
        traced,
        import,
        stone,
        ..
    } = Diamond::default();
    assert_eq!((traced.max_hits, import.up_axis), (96, UpAxis::Auto));
    assert!(matches!(stone, StoneSource::Cut(cut) if cut.fine_girdle));
    assert!(Character::default().face.follows);
}

#[test]
fn retired_fields_hand_their_meaning_on() {
    let ring = Preset::load(&frozen("v1/jewel.ron")).unwrap();
    assert_eq!(ring.jewel().unwrap().ring_size, 60.0);
    let Slot {
        export_size,
        face_order,
        ..
    } = ring.environment;
    assert_eq!((export_size, face_order), (256, FaceOrder::BySeams));

    let edited_by_hand = Preset::load(&frozen("v1/diamond.ron")).unwrap();
    let slot = edited_by_hand.slot(MapRole::BakeEnvironment).unwrap();
    assert_eq!(
        (slot.export_size, slot.face_order),
        (0, FaceOrder::AsStated)
    );
}

#[test]
fn retired_fields_are_read_however_they_are_written_and_only_in_format_1() {
    let text = "Preset(version: 1, name: \"colorless: true\",
        material: Diamond((traced: (absorption: (1, 0, 0)), bake: Bake(
            colorless /* é */ : true // é, )
            , environment: Some((export_by_need: false)), size: 8))))";
    let preset = parse(text).unwrap();
    let diamond = preset.diamond().unwrap();
    assert_eq!((diamond.colored_interior, diamond.bake.size), (false, 8));
    assert_eq!(
        preset.slot(MapRole::BakeEnvironment).unwrap().export_size,
        256
    );
    assert_eq!(preset.name, "colorless: true");
    assert_fails(
        parse(&text.replace("size: 8", "seize: 8")),
        &["line 4", "seize"],
    );
    assert_fails(
        parse(&text.replace(": true //", ": 7 //")),
        &["material.bake.colorless"],
    );
    assert_fails(
        parse(&text.replace("version: 1", "version: 2")),
        &["line 3", "colorless"],
    );
}

#[test]
fn a_ruby_of_format_1_is_red_in_cubemap_mode() {
    let ruby = in_format_1("Diamond((mode: Traced, traced: (absorption: (0.1, 2.0, 1.3))))");
    let diamond = ruby.diamond().unwrap();
    assert_eq!(diamond.tint, Vec3::ONE);
    assert_eq!(
        diamond.cubemap_gem_color(),
        color_of(diamond.traced.absorption)
    );
}

/// Each picture was rendered by release 2, from the preset beside it.
#[test]
fn format_1_keeps_its_look() {
    for name in [
        "coloured-bake",
        "tint-in-step",
        "tint-apart",
        "brief-traced",
        "made-ring",
    ] {
        let preset = Preset::load(&frozen(&format!("v1/looks/{name}.ron"))).unwrap();
        let then = image::open(frozen(&format!("v1/looks/{name}.png")))
            .unwrap()
            .into_rgba8();
        let (mut exporter, progress) = (exporter(), Progress::default());
        let scene = exporter.scene(&preset, &progress).unwrap();
        let renderer = exporter.renderer().unwrap();
        let shot = Shot {
            samples: 16,
            ..Shot::of(&preset, UVec2::from(then.dimensions()))
        };
        let staged = renderer.stage(&scene).unwrap();
        let now = renderer.encoded(&staged, &shot, &progress).unwrap();
        let differences = now
            .iter()
            .zip(then.iter())
            .map(|(a, b)| f32::from(a.abs_diff(*b)));
        let error = differences.sum::<f32>() / now.len() as f32;
        assert!(error < 0.5, "{name} is off by {error} of 255");
    }
}

use std::{fs, path::Path};

use super::{table::Node, *};
use crate::testing::{assert_fails, preset};

fn parse(text: &str) -> anyhow::Result<Preset> {
    Preset::parse(text, Path::new(""))
}

#[test]
fn shipped_presets_survive_saving() {
    for name in shipped::names() {
        let preset = preset(name, &[]);
        assert!(
            !preset.name.is_empty() && !preset.notes.is_empty(),
            "{name} is not described"
        );
        assert_eq!(parse(&preset.to_text(None)).unwrap(), preset, "{name}");
    }
}

#[test]
fn every_parameter_is_described_and_its_slider_is_within_its_range() {
    for name in shipped::names() {
        table::walk(&mut preset(name, &[]), &mut |path, field| {
            let meta = field.meta;
            assert!(
                meta.help.ends_with('.') || field.name.parse::<usize>().is_ok(),
                "{path} has no help"
            );
            if path != "version"
                && matches!(
                    field.value.node(),
                    Node::Number(_) | Node::Count(_) | Node::Pair(_) | Node::Triple(_)
                )
            {
                assert!(!meta.unit.is_empty(), "{path} has no unit");
                assert!(
                    meta.hard.0 <= meta.soft.0 && meta.soft.1 <= meta.hard.1,
                    "{path}"
                );
            }
        });
    }
}

#[test]
fn a_slot_keeps_its_own_default_source() {
    let preset = parse("(version: 2, material: Diamond((refract_map: (intensity: 2))))").unwrap();
    let slot = preset.slot(MapRole::Refract).unwrap();
    assert_eq!((&slot.source, slot.intensity), (&MapSource::Interior, 2.0));
}

#[test]
fn a_file_as_people_save_it_reads_as_a_clean_one() {
    let folder = tempfile::tempdir().unwrap();
    let clean = "(version: 2,\n// Ä\nname: \"钻石\", material: Diamond((ior: 2)))";
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        utf16,
    ] {
        fs::write(folder.path().join("a.ron"), bytes).unwrap();
        assert_eq!(
            Preset::load(&folder.path().join("a.ron")).unwrap(),
            parse(clean).unwrap()
        );
    }
}

#[test]
fn faults_name_their_field_or_line() {
    let diamond = |fields: &str| parse(&format!("(version: 2,\nmaterial: Diamond(({fields})))"));
    assert_fails(diamond("iro: 2"), &["line 2", "iro"]);
    assert_fails(diamond("ior: NaN"), &["material.ior", "finite"]);
    assert_fails(diamond("ior: 0.5"), &["material.ior", "0.5"]);
    assert_fails(diamond("traced: (max_hits: 129)"), &["max_hits", "128"]);
    assert_fails(
        diamond("dispersion_map: (source: Baked)"),
        &["dispersion_map", "Baked"],
    );
    assert_fails(
        parse("(version: 7, novelty: 1, material: Glass)"),
        &["version 7"],
    );
    assert_fails(parse("(version: 2)"), &["material"]);
    assert_fails(
        parse(&format!(
            "(version: 2, material: Kirby((balls: [{}])))",
            "(),".repeat(257)
        )),
        &["256"],
    );
    assert_fails(
        Preset::default().assign(&["camera.fov=3".into()], Path::new("")),
        &["fov_deg"],
    );
}

#[test]
fn saving_elsewhere_keeps_paths_working() {
    let root = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(root.path()).unwrap();
    let text =
        r#"(version: 2, environment: (source: File("maps\\sky.hdr")), material: Diamond(()))"#;
    let preset = Preset::parse(text, &root.join("a")).unwrap();
    preset.save(&root.join("b/moved.ron")).unwrap();
    assert!(
        fs::read_to_string(root.join("b/moved.ron"))
            .unwrap()
            .contains("\"../a/maps/sky.hdr\"")
    );
    assert_eq!(Preset::load(&root.join("b/moved.ron")).unwrap(), preset);
}

#[test]
fn a_write_that_fails_leaves_every_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.ron", "b.ron"].map(|name| folder.path().join(name));
    [&first, &second]
        .map(|path| fs::write(path, "old"))
        .into_iter()
        .for_each(Result::unwrap);
    let mut batch = crate::files::Batch::default();
    batch.add_bytes(&first, b"new").unwrap();
    let disk_fills = batch.add(&second, |out| {
        std::io::Write::write_all(out, &[b'n'; 100_000])?;
        Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into())
    });
    assert_fails(disk_fills, &["b.ron", "no storage space"]);
    drop(batch);
    assert_eq!(
        [first, second].map(|path| fs::read_to_string(path).unwrap()),
        ["old", "old"]
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_looped_clip_passes_through_its_keys_and_joins_its_start() {
    for clip in &preset("drizzle", &[]).character().unwrap().clips {
        for key in clip.keys.iter().filter(|key| key.time_s < clip.length_s) {
            assert_eq!(clip.pose_at(key.time_s).body, key.body, "{}", clip.name);
        }
        let [start, end] =
            [0.0, clip.length_s - 1e-4].map(|time_s| clip.pose_at(time_s).body.matrix());
        assert!(
            !clip.looped || start.abs_diff_eq(end, 1e-3),
            "{}",
            clip.name
        );
    }
}

#[test]
fn no_shipped_preset_has_a_loose_end() {
    for preset in shipped::names()
        .filter_map(shipped::preset)
        .chain([shipped::clay_figure()])
    {
        assert_eq!(preset.loose_ends(), [""; 0], "{}", preset.name);
    }
}

#[test]
fn an_expression_whose_cell_the_atlas_lacks_keeps_the_resting_one_and_is_named() {
    let preset = parse(
        r#"(version: 2, material: Kirby((
            eyes: (kind: Grid, columns: 3, rows: 1, left: 2, right: 2),
            expressions: [(name: "wink", left: 4, right: 1, mouth: 3)],
        )))"#,
    )
    .unwrap();
    let key = Key {
        expression: "wink".into(),
        ..Key::default()
    };
    assert_eq!(preset.character().unwrap().picks_in(&key), [2, 1, 3]);
    let [remark] = preset.loose_ends().try_into().unwrap();
    assert!(
        remark.contains("eye atlas") && remark.contains("`wink`"),
        "{remark}"
    );
}

#[test]
fn variants_that_share_a_name_are_told_apart() {
    let looks =
        r#"material.looks=[(variants: [(name: "Gold"), (name: "Gold"), (name: "Gold 2")])]"#;
    let variants = preset("solitaire", &[looks]).variants();
    let names: Vec<_> = variants
        .iter()
        .map(|variant| variant.name.as_str())
        .collect();
    assert_eq!(names, ["Gold", "Gold 2", "Gold 2 2"]);
}

#[test]
fn the_clay_figure_is_unnamed_and_of_one_colour_and_its_limbs_walk() {
    let preset = shipped::clay_figure();
    assert!(preset.name.is_empty() && preset.notes.is_empty());
    let Character { balls, clips, .. } = preset.character().unwrap();
    assert!(balls.iter().all(|ball| ball.color == balls[0].color));
    assert_eq!(balls[0].name, "body");
    let walk = clips.iter().find(|clip| clip.name == "walk").unwrap();
    for limb in &balls[1..3] {
        let step = walk.pose_at(0.0).ball(&limb.name).offset;
        assert!(limb.mirror && step.length() > 0.1, "{}", limb.name);
    }
}

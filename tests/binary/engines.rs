use std::fs;

use super::Desk;

const SMALL: &str = "--set environment.export_size=8";

#[test]
fn exporting_again_keeps_guids_and_spares_foreign_files() {
    let desk = Desk::new();
    let export = format!("export traced-ruby --to unity -o out {SMALL}");
    let notes = desk.run(&export).stderr;
    assert!(String::from_utf8_lossy(&notes).contains("the flare"));
    let material = "out/URP/traced-ruby.mat";
    let meta = desk.text("out/URP/traced-ruby.mat.meta");
    desk.run(&format!("{export} --set material.ior=1.25"));
    assert!(desk.text(material).contains("_Ior: 1.25"));

    fs::write(desk.path(material), "tuned in Unity").unwrap();
    desk.fails(&export, 1, "traced-ruby.mat");
    assert_eq!(desk.text(material), "tuned in Unity");
    desk.run(&format!("{export} --force"));
    assert!(desk.text(material).contains("_Ior: 1.768"));
    assert_eq!(desk.text("out/URP/traced-ruby.mat.meta"), meta);
}

#[test]
fn names_and_notes_stay_text() {
    const TEXT: &str = r#""../../a\"b'\n</script>*/ {{ 7 }}: #\\ INJECTED""#;
    let desk = Desk::new();
    let motion = format!(
        "expressions: [(name: {TEXT})], clips: [(name: {TEXT}, keys: [()])], balls: [(name: {TEXT})]"
    );
    let preset = format!(
        "(version: 1, name: {TEXT}, notes: {TEXT}, engine: (variants: [(name: {TEXT})]), material: Kirby(({motion})))"
    );
    fs::write(desk.path("a.ron"), preset).unwrap();
    for engine in ["unity", "godot", "bevy", "three", "gltf"] {
        let listing = String::from_utf8(
            desk.run(&format!("export a.ron --to {engine} -o {engine}"))
                .stdout,
        )
        .unwrap();
        for path in listing
            .lines()
            .map(|line| desk.path(line.trim_start_matches("wrote ")))
        {
            assert!(
                path.canonicalize()
                    .unwrap()
                    .starts_with(desk.path(engine).canonicalize().unwrap()),
                "{path:?}"
            );
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            match path.file_name().unwrap().to_str().unwrap() {
                "README.txt" => assert!(text.contains("</script>*/ {{ 7 }}")),
                name @ ("data.js" | "motion.json") => {
                    let (data, _) = text.split_once("\nexport const").unwrap_or((&text, ""));
                    let json = data
                        .trim_start_matches("export default")
                        .trim_end_matches(['\n', ';']);
                    assert!(
                        serde_json::from_str::<serde_json::Value>(json)
                            .unwrap()
                            .to_string()
                            .contains(TEXT)
                    );
                    assert!(name != "data.js" || !text.contains("</script>"));
                }
                "about.js" => {
                    let (_, rest) = text.split_once("...").unwrap();
                    let (json, _) = rest.rsplit_once(", poster:").unwrap();
                    let about: serde_json::Value = serde_json::from_str(json).unwrap();
                    assert_eq!(about["title"].to_string(), TEXT);
                    assert!(!text.contains("</script>"));
                }
                "index.html" => {
                    let (_, rest) = text.split_once("<title>").unwrap();
                    let (title, rest) = rest.split_once("</title>").unwrap();
                    assert!(title.contains("INJECTED") && !title.contains('<'));
                    assert!(!rest.contains("INJECTED"));
                }
                "mod.rs" => {
                    // The variant has the preset's name, so a number comes before its closing quote.
                    let opened = TEXT.trim_end_matches('"');
                    assert!(text.contains(TEXT) && !text.replace(opened, "").contains("INJECTED"))
                }
                name if name.ends_with(".glb") => assert!(text.contains(TEXT)),
                _ => assert!(!text.contains("INJECTED"), "{path:?}"),
            }
        }
    }
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 6);
}

#[test]
fn the_artists_mesh_keeps_its_scale_and_pivot() {
    let desk = Desk::new();
    fs::write(
        desk.path("gem.obj"),
        "v 10 0 0\nv 14 0 0\nv 10 4 0\nv 10 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    )
    .unwrap();
    desk.run(&format!(
        "export traced-ruby --to godot -o out {SMALL} --set material.stone=File(\"gem.obj\") --set material.import.up_axis=Y"
    ));
    let mesh = desk.text("out/traced-ruby.obj");
    let sum: f32 = mesh
        .lines()
        .filter_map(|line| line.strip_prefix("v "))
        .flat_map(str::split_whitespace)
        .map(|word| word.parse::<f32>().unwrap())
        .sum();
    assert!((sum - 52.0).abs() < 1e-3, "{mesh}");
}

/// Every file but the manifest is still as it was.
#[track_caller]
fn assert_kept(desk: &Desk, before: &super::Contents) {
    let after = desk.contents();
    for (path, bytes) in before {
        assert!(
            path.ends_with(".glisten-export.json") || after.get(path) == Some(bytes),
            "{path:?}"
        );
    }
}

fn write_characters(desk: &Desk) {
    for (file, name, radius) in [("a", "a", 0.5), ("b", "b", 0.6), ("copy", "a", 0.7)] {
        let text =
            format!("(version: 1, name: {name:?}, material: Kirby((balls: [(radius: {radius})])))");
        fs::write(desk.path(&format!("{file}.ron")), text).unwrap();
    }
}

#[test]
fn a_second_export_never_breaks_the_first() {
    let desk = Desk::new();
    write_characters(&desk);
    for export in [
        "a.ron --to godot",
        "b.ron --to godot",
        "a.ron --to unity",
        "b.ron --to unity",
        "a.ron --to three",
    ] {
        let before = desk.contents();
        desk.run(&format!("export {export} -o out"));
        assert_kept(&desk, &before);
    }
    assert!(desk.text("out/b.tscn").contains("\"b_motion.json\""));
    assert_ne!(desk.text("out/b_motion.json"), desk.text("out/motion.json"));

    let before = desk.contents();
    desk.fails("export b.ron --to three -o out", 1, "data.js");
    desk.fails("export copy.ron --to godot -o out", 1, "a.tscn");
    assert_kept(&desk, &before);
    desk.run("export a.ron --to godot -o out --set material.blend=9");
    desk.run("export b.ron --to three -o out --force");
    desk.run("export b.ron --to three -o out --set material.blend=9");
    desk.fails("export a.ron --to three -o out", 1, "data.js");
}

#[test]
fn one_stone_goes_to_every_engine_in_one_folder() {
    let desk = Desk::new();
    let export = |engine| {
        desk.run(&format!(
            "export quick-diamond --to {engine} -o out {SMALL}"
        ))
    };
    let engines = ["three", "unity", "godot", "gltf"];
    for engine in engines {
        let before = desk.contents();
        export(engine);
        assert_kept(&desk, &before);
    }
    let scene = desk.text("out/quick-diamond.tscn");
    assert!(scene.contains("\"quick-diamond-godot.obj\""), "{scene}");

    let before = desk.contents();
    for engine in engines {
        export(engine);
    }
    assert_kept(&desk, &before);
    assert_eq!(desk.contents().len(), before.len());
}

//! What a user gets without asking for anything.

use std::fs;

use image::RgbaImage;

use super::Desk;

fn border(picture: &RgbaImage) -> Vec<[u8; 4]> {
    let (width, height) = picture.dimensions();
    let is_outermost = |x, y| x == 0 || y == 0 || x == width - 1 || y == height - 1;
    let pixels = picture.enumerate_pixels();
    pixels
        .filter(|(x, y, _)| is_outermost(*x, *y))
        .map(|(.., pixel)| pixel.0)
        .collect()
}

fn notes(desk: &Desk, arguments: &str) -> String {
    String::from_utf8(desk.run(arguments).stderr).unwrap()
}

fn holds(desk: &Desk, name: &str, bytes: &[u8]) -> bool {
    let file = fs::read(desk.path(name)).unwrap();
    file.windows(bytes.len()).any(|window| window == bytes)
}

#[test]
fn an_edited_preset_is_replaced_only_by_force() {
    let desk = Desk::new();
    for command in [
        "parts halo",
        "collect diamond",
        "match diamond --set material.bake.size=8",
    ] {
        desk.run(&format!("{command} -o a.ron --force"));
        desk.run(&format!("{command} -o a.ron"));
        fs::write(desk.path("a.ron"), desk.text("a.ron") + "// A day of work.").unwrap();
        desk.refuses(&format!("{command} -o a.ron"), "--force");
    }
}

#[test]
fn a_sprite_is_cut_off_only_on_request_and_a_camera_that_suffices_stays() {
    let desk = Desk::new();
    let sheet = |options: &str| {
        desk.run(&format!(
            "render bramble -o a.png --size 48x48 --samples 1 --term normal --fps 3 --clips jump {options}"
        ));
        desk.picture("a.png")
    };
    let is_cut = |sheet: RgbaImage| {
        let cell = |index: u32| {
            image::imageops::crop_imm(&sheet, index % 2 * 48, index / 2 * 48, 48, 48).to_image()
        };
        (0..4).any(|index| border(&cell(index)).iter().any(|pixel| pixel[3] > 0))
    };
    assert!(is_cut(sheet("--keep-camera")));
    assert!(!is_cut(sheet("")));
    assert!(sheet("--set camera.fov_deg=70") == sheet("--set camera.fov_deg=70 --keep-camera"));
}

#[test]
fn a_shadow_ends_before_the_border() {
    let desk = Desk::new();
    let small = "-o a.png --size 48x48 --samples 2";
    for preset in [
        "quick-diamond --set shadow.size=3",
        "photo-sapphire --set camera.fov_deg=30",
    ] {
        desk.run(&format!("render {preset} {small} --transparent"));
        let picture = desk.picture("a.png");
        assert!(
            border(&picture).iter().all(|pixel| pixel[3] == 0),
            "{preset}"
        );
        let is_shadow = |pixel: &&image::Rgba<u8>| (8..250).contains(&pixel[3]) && pixel[0] == 0;
        assert!(picture.pixels().filter(is_shadow).count() > 30, "{preset}");
    }
    for preset in ["traced-ruby --set shadow.size=3", "solitaire"] {
        desk.run(&format!("render {preset} {small}"));
        assert!(
            border(&desk.picture("a.png"))
                .iter()
                .all(|pixel| *pixel == [255; 4]),
            "{preset}"
        );
    }
}

#[test]
fn pictures_and_videos_say_that_they_are_srgb() {
    let desk = Desk::new();
    let render = "render diamond --size 16x16 --samples 1 --set turntable=(enabled:true,period_s:3) --fps 2 -o";
    for (name, tag) in [
        ("a.png", &b"sRGB"[..]),
        ("a.apng", b"sRGB"),
        ("a.jpg", b"ICC_PROFILE"),
    ] {
        desk.run(&format!("{render} {name}"));
        assert!(holds(&desk, name, tag), "{name}");
    }
    desk.run(&format!("{render} a.mp4"));
    // The table of keyframes: its name, a version, their count, and their numbers from 1.
    let keyframes = [0_u32, 3, 1, 3, 5].map(u32::to_be_bytes);
    assert!(holds(
        &desk,
        "a.mp4",
        &[b"stss", keyframes.as_flattened()].concat()
    ));
}

#[test]
fn a_capture_shows_the_environment_and_not_a_plain_background() {
    let desk = Desk::new();
    let darkest_face = |options: &str| {
        desk.run(&format!(
            "capture diamond -o a.png --layout vstrip --size 16 --samples 1 {options}"
        ));
        let sheet = desk.picture("a.png");
        let brightest = |face: &[u8]| face.chunks(4).map(|pixel| pixel[1]).max().unwrap();
        sheet.chunks(4 * 16 * 16).map(brightest).min().unwrap()
    };
    assert!(darkest_face("") > 40);
    assert!(darkest_face("--keep-background") < 20);
}

#[test]
fn too_many_sprites_are_refused_by_their_limit() {
    let clips = vec!["idle"; 1000].join(",");
    Desk::new().refuses(
        &format!("render bolt -o a.png --size 8x8 --directions 8 --clips {clips}"),
        "frames",
    );
}

#[test]
fn decimal_commas_are_named_and_error_numbers_are_not() {
    let desk = Desk::new();
    for (name, text) in [
        ("a.obj", "v 0,5 1 1\nv 0 0 0\nv 1 0 0\nf 1 2 3\n"),
        ("a.stl", "solid a\nfacet\nouter loop\nvertex 0,5 1 1\n"),
        (
            "a.ply",
            "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n0,5 1 1\n",
        ),
    ] {
        fs::write(desk.path(name), text).unwrap();
        desk.refuses(
            &format!("stone {name} -o b.obj"),
            "`0,5` has a decimal comma",
        );
    }
    let said = desk
        .command("stone absent.obj -o b.obj")
        .output()
        .unwrap()
        .stderr;
    let said = String::from_utf8(said).unwrap();
    assert!(
        said.contains("absent.obj") && !said.contains("os error"),
        "{said}"
    );
}

#[test]
fn a_made_ring_takes_its_ring_size() {
    let listing = Desk::new()
        .run("parts solitaire --json --set material.ring_size=62")
        .stdout;
    let listing: serde_json::Value = serde_json::from_slice(&listing).unwrap();
    assert!((listing["measures"]["ring_size_mm"].as_f64().unwrap() - 62.0).abs() < 0.2);
    Desk::new().refuses(
        "check solitaire --set material.stone_width_mm=5",
        "material.model.stone_width_mm",
    );
}

#[test]
fn what_an_export_cannot_hold_is_told() {
    let desk = Desk::new();
    let variants = "solitaire --set engine.variants=[()]";
    assert!(notes(&desk, &format!("check {variants}")).contains("engine.variants"));
    assert!(
        notes(&desk, &format!("export {variants} --to gltf -o ring")).contains("engine.variants")
    );
    for (role, is_told) in [("Carve", true), ("Paint", true), ("Add", false)] {
        let text = format!(
            r#"(version: 2, material: Kirby((
                balls: [(radius: 0.6), (name: "spot", center: (0, 0, 0.6), role: {role})],
                clips: [(keys: [(balls: [(name: "spot", offset: (0.2, 0, 0))])])],
            )))"#
        );
        fs::write(desk.path("a.ron"), text).unwrap();
        let said = notes(&desk, "export a.ron --to gltf -o figure --triangles 200");
        assert_eq!(said.contains("Carve and Paint"), is_told, "{role}: {said}");
    }
}

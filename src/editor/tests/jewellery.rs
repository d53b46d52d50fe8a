//! Opening, dressing, measuring and exporting a piece.

use glam::{Affine3A, DAffine3, Vec3};

use super::driver::Driver;
use crate::{
    editor::commands::Command,
    geometry::{Stone, write::Mesh},
    preset::{Cut, JewelModel},
    testing::{ball, piece_file},
};

/// A small, bare picture, since these tests are of the panels.
const DISTANT: [&str; 2] = [
    "ground.enabled=false",
    "camera=(eye: (0, 0, 60), fov_deg: 20)",
];

fn stud(user: &Driver, stones: usize) -> std::path::PathBuf {
    let stone = |index: usize| {
        let mesh = Mesh::of_stone(
            &Stone::from_cut(&Cut::default()).unwrap(),
            DAffine3::IDENTITY,
            false,
        );
        (
            "Solid",
            mesh.transformed(Affine3A::from_translation(
                Vec3::X * 2.5 * (index + 1) as f32,
            )),
        )
    };
    piece_file(
        user.folder.path(),
        [("Post", ball(12))]
            .into_iter()
            .chain((0..stones).map(stone)),
    )
}

fn titles(user: &Driver) -> Vec<String> {
    user.preset()
        .jewel()
        .unwrap()
        .looks
        .iter()
        .map(|look| look.look.title())
        .collect()
}

#[test]
fn a_dropped_piece_is_dressed_measured_and_keeps_its_looks_in_a_new_model() {
    let mut user = Driver::new("diamond");
    let path = stud(&user, 2);
    user.drop_file(path.clone())
        .wait_until(|user| user.preset().jewel().is_some());
    user.editor()
        .workspace
        .document
        .preset
        .assign(&DISTANT.map(String::from), &path)
        .unwrap();
    assert_eq!(titles(&user), ["18k yellow gold", "Diamond"]);
    user.wait_until(|user| user.shows("18k yellow gold (1)"));
    user.choose("Alloy", "18k rose gold");
    user.click("Parts").click("Solid #2").choose("Gem", "Ruby");
    assert_eq!(titles(&user), ["18k rose gold", "Diamond", "Ruby"]);
    user.click("Select similar").click("Assign Ruby");
    assert_eq!(titles(&user), ["18k rose gold", "Ruby"]);

    user.click("Size")
        .wait_until(|user| user.shows("read as millimetres"));
    user.choose("Size from", "Stone width")
        .enter("Stone width", "4")
        .wait_until(|user| user.shows("4.00 mm") && user.shows("18k rose gold: "));

    user.drop_file(stud(&user, 3))
        .wait_until(|user| user.shows("Ruby (3)"));
    assert_eq!(titles(&user), ["18k rose gold", "Ruby"]);
    assert!(matches!(
        user.preset().jewel().unwrap().model,
        JewelModel::File(_)
    ));
}

#[test]
fn a_dropped_folder_becomes_a_contact_sheet_and_then_a_set() {
    let mut user = Driver::new("diamond");
    let folder = user.path("rings");
    std::fs::create_dir(&folder).unwrap();
    std::fs::rename(stud(&user, 1), folder.join("stud.obj")).unwrap();
    std::fs::write(folder.join("torn.glb"), "glTF").unwrap();
    user.drop_file(folder.clone())
        .choose("Template", "icons")
        .click("top")
        .click("256")
        .click("128")
        .click("Rose gold");
    user.wait_until(|user| user.shows("Left out") && user.shows("Pictures: 2."));
    assert!(user.shows("Rose gold\ntop") && user.shows("torn.glb"));

    user.click("Automatic samples")
        .enter("Samples", "1")
        .click("Table of weights")
        .click("Start export");
    for name in [
        "stud_rose-gold_hero.png",
        "stud_rose-gold_top.png",
        "weights.csv",
    ] {
        assert!(folder.join("pictures").join(name).exists(), "{name}");
    }
    assert!(user.shows("1 of 2 inputs failed"));
}

#[test]
fn a_ring_is_engraved_recut_and_seen_from_a_saved_view() {
    let mut user = Driver::with("solitaire", &DISTANT);
    user.click("Engrave").click("Add text").enter("Text", "Hi");
    user.click("Stone: Diamond (1)")
        .choose("Cut of these stones", "Cushion");
    let jewel = user.preset().jewel().unwrap();
    assert_eq!(
        (
            jewel.engravings[0].text.as_str(),
            jewel.recuts[0].parts[0].as_str()
        ),
        ("Hi", "Centre stone")
    );

    let opened = user.preset().camera.clone();
    user.command(Command::TopView)
        .click("Scene")
        .click("Save view")
        .command(Command::HeroView);
    assert_eq!(user.preset().camera, opened);
    assert_eq!(
        user.click("Go to view 1").preset().camera.basis()[2],
        Vec3::NEG_Y
    );
}

#[test]
fn a_part_is_clicked_hidden_and_shown_and_every_variant_is_written() {
    let mut user = Driver::with(
        "solitaire",
        &[DISTANT[0], "camera=(eye: (0, 60, 0.1), fov_deg: 20)"],
    );
    assert!(
        user.drag("Viewport", [0.0, 0.0])
            .shows("Selected: Centre stone")
    );
    assert_eq!(
        user.click("Isolate").preset().jewel().unwrap().hidden,
        ["Metal"]
    );
    assert!(
        user.click("Show all")
            .preset()
            .jewel()
            .unwrap()
            .hidden
            .is_empty()
    );
    assert_eq!(
        user.click("Hide").preset().jewel().unwrap().hidden,
        ["Centre stone"]
    );

    let path = user.path("ring.png");
    user.command(Command::Export)
        .enter("Export path", &path)
        .enter("Width", "8")
        .enter("Height", "8");
    user.click("Every variant").click("Start export");
    assert!(
        user.path("ring_yellow-gold-diamond.png").exists()
            && user.path("ring_white-gold-diamond.png").exists()
    );
    // With the stone hidden, it would be the same picture under another name.
    assert!(!user.path("ring_white-gold-sapphire.png").exists());
}

#[test]
fn a_piece_is_offered_for_the_web_until_another_engine_is_chosen() {
    let mut user = Driver::with("band", &DISTANT);
    user.command(Command::Export).click("Engine");
    assert!(user.shows("A viewer in one tag"));
    assert!(user.click("Unity").shows("not run in Unity"));
}

#[test]
fn the_export_panel_lists_only_the_maps_that_the_engine_gets() {
    let mut user = Driver::with("solitaire", &DISTANT);
    let lists = |user: &Driver| {
        ["Environment 8-bit", "Stones' environment 8-bit"].map(|row| user.shows(row))
    };
    user.command(Command::Export).click("Engine");
    assert_eq!(lists(&user), [true, true]);
    assert_eq!(lists(user.click("Bevy")), [false, true]);
}

//! The diamond's slots, stones and exports.

use std::fs;

use glam::{Vec3, Vec4};

use super::driver::{Driver, mean};
use crate::{
    editor::commands::Command,
    geometry::Stone,
    preset::{CutShape, DiamondMode, Layout, MapSource, StoneSource, UpAxis},
    testing::{compass, write_sky},
};

#[test]
fn a_map_reloads_when_repainted_and_the_last_good_one_outlives_a_broken_file() {
    let mut user = Driver::new("diamond-sunset");
    let path = user.path("sky.png");
    write_sky(&path, 8, |_| Vec3::X.extend(1.0));
    let red = mean(&user.drop_file(path.clone()).click("Environment").look());
    write_sky(&path, 9, |_| Vec3::Y.extend(1.0));
    user.wait_until(|user| mean(&user.look()).y > red.y + 50.0);
    let green = mean(&user.look());
    fs::write(&path, &fs::read(&path).unwrap()[..60]).unwrap();
    user.wait_until(|user| user.shows("the last good version stays"));
    assert_eq!(mean(&user.click("Dismiss").look()), green);

    fs::remove_file(&path).unwrap();
    write_sky(&user.path("found.png"), 8, |_| Vec4::ONE);
    user.wait_until(|user| user.shows("sky.png is missing"));
    user.click("Locate Environment").give_path("found.png");
    assert_eq!(user.preset().environment.source.label(), "found.png");
}

#[test]
fn a_bad_file_is_named_and_changes_nothing() {
    let mut user = Driver::new("diamond");
    fs::write(user.path("sky.hdr"), "not a picture").unwrap();
    fs::write(user.path("gem.obj"), "v 0 0 0\nf 1 2 3").unwrap();
    assert!(
        user.click("Browse Environment")
            .give_path("sky.hdr")
            .shows("sky.hdr: ")
    );
    assert!(
        user.drop_file(user.path("gem.obj"))
            .shows("gem.obj: line 2")
    );
    assert!(!user.editor().workspace.document.is_modified());
}

#[test]
fn the_inspector_edits_faces_and_offers_the_better_order() {
    let mut user = Driver::new("diamond");
    write_sky(&user.path("sky.exr"), 128, |d| {
        compass((d * 4.0).map(f32::sin) + Vec3::new(d.y * d.z, d.x, 0.3))
    });
    user.enter("Environment path", user.path("sky.exr"))
        .click("Inspect Environment")
        .settle();
    assert!(user.shows("6 faces of 128 × 128") && user.shows("All 12 edges meet"));
    user.click("Face py").click("Turn").settle();
    assert_eq!(user.preset().environment.faces[0].turns, 1);
    let offer = user
        .texts()
        .into_iter()
        .find(|text| text.starts_with("Use a better order"))
        .unwrap();
    assert!(user.click(&offer).preset().environment.faces.is_empty());
    assert!(
        user.choose("Layout", Layout::Vstrip.label())
            .shows("does not fit")
    );
    assert!(matches!(
        user.click("Dismiss")
            .click("Derive light map")
            .diamond()
            .env_light_map
            .source,
        MapSource::BrightAreas(_)
    ));
}

#[test]
fn a_cut_is_picked_and_written_and_a_design_offers_its_index() {
    let mut user = Driver::new("diamond");
    user.click("Stone")
        .click("Heart")
        .enter("Table", "70")
        .settle();
    assert!(
        matches!(&user.diamond().stone, StoneSource::Cut(cut) if cut.shape == CutShape::Heart && cut.table == 70.0)
    );
    assert!(user.shows("Not convex"));
    user.click("Export stone…").give_path("heart.glb");
    assert!(
        fs::read(user.path("heart.glb"))
            .unwrap()
            .starts_with(b"glTF")
    );
    fs::write(
        user.path("a.asc"),
        "g 4\nI 1.54\na 45 1 0 1 2 3\na -45 1 0 1 2 3",
    )
    .unwrap();
    user.drop_file(user.path("a.asc")).settle();
    assert!(user.texts().contains(&"8 facets".into()));
    assert_eq!(user.diamond().ior, 2.4);
    assert_eq!(
        user.click("Use the design's index 1.54").diamond().ior,
        1.54
    );
}

#[test]
fn the_status_bar_tells_of_a_bake() {
    let is_baking = |user: &mut Driver| {
        let texts = user.texts();
        texts
            .iter()
            .any(|text| text.starts_with("Baking the interior map"))
    };
    let mut user = Driver::with("diamond", &["material.bake.size=1024"]);
    assert!(!is_baking(&mut user));
    let preset = &mut user.editor().workspace.document.preset;
    preset.diamond_mut().unwrap().refract_map.source = MapSource::Baked;
    user.wait_until(is_baking);
}

#[test]
fn a_match_is_one_step_and_its_bake_can_be_frozen() {
    let mut user = Driver::with(
        "traced-ruby",
        &[
            "material.bake.size=32",
            "material.traced=(max_hits:4,dispersion:0)",
        ],
    );
    user.click("ASET term")
        .wait_until(|user| user.shows("Leakage"));
    let traced = user.preset().clone();
    assert!(user.click("Match to traced").shows("Matched the Cubemap"));
    assert_eq!(
        (user.diamond().mode, &user.diamond().refract_map.source),
        (DiamondMode::Cubemap, &MapSource::Baked)
    );
    assert_eq!(user.command(Command::Undo).preset(), &traced);
    user.command(Command::Redo)
        .click("Freeze…")
        .give_path("inside");
    assert_eq!(user.diamond().refract_map.source.label(), "inside.exr");
}

#[test]
fn exports_write_what_was_asked_and_ask_before_replacing() {
    let mut user = Driver::with("diamond", &["material.bake.size=32"]);
    user.command(Command::Export)
        .enter("Width", "48")
        .enter("Height", "32")
        .click("Transparent");
    user.enter("Export path", user.path("shot.png"))
        .click("Start export");
    let shot = image::open(user.path("shot.png")).unwrap().into_rgba8();
    assert_eq!(
        (
            shot.dimensions(),
            shot.get_pixel(0, 0)[3],
            shot.get_pixel(24, 16)[3]
        ),
        ((48, 32), 0, 255)
    );
    assert!(
        user.command(Command::Export)
            .click("Start export")
            .shows("This would replace")
    );

    user.click("Cancel")
        .command(Command::Export)
        .click("Cubemap")
        .enter("Face size", "8")
        .choose("Made for", "three.js");
    user.enter("Export path", user.path("inside.hdr"))
        .click("Start export");
    assert_eq!(
        image::image_dimensions(user.path("inside_nz.hdr")).unwrap(),
        (8, 8)
    );

    user.command(Command::Export)
        .choose("Content", "Slot: Environment")
        .choose("Made for", "Bevy")
        .click("BC6H")
        .click("Start export");
    let diffuse = fs::read(user.path("inside_diffuse.ktx2")).unwrap();
    let format = ktx2::Reader::new(diffuse).unwrap().header().format;
    assert_eq!(format, Some(ktx2::Format::BC6H_UFLOAT_BLOCK));

    user.command(Command::Export)
        .click("Engine")
        .click("Add variant");
    assert!(user.shows("Left out:\n• the flare") && user.shows("not run in Unity"));
    user.enter("Export path", user.path("unity"))
        .click("Start export");
    fs::remove_file(user.path("unity/URP/diamond-red.mat")).unwrap();
    user.command(Command::RepeatExport);
    assert!(user.path("unity/URP/diamond-red.mat").exists());
}

#[test]
fn a_long_export_is_cancelled_and_leaves_nothing() {
    let mut user = Driver::new("diamond");
    user.command(Command::Export)
        .click("Automatic samples")
        .enter("Samples", "65536");
    user.enter("Export path", user.path("out/shot.png"));
    user.find("Start export").click();
    user.wait_until(|user| user.shows("Cancel Exporting"));
    user.find("Cancel Exporting shot.png").click();
    user.wait_until(|user| user.shows("Cancelled"));
    assert!(!user.path("out").exists());
}

#[test]
fn the_dialog_proposes_quick_for_a_traced_stone_and_leaves_the_preset_alone() {
    let mut user = Driver::with("traced-ruby", &["material.traced.max_hits=4"]);
    user.command(Command::Export).click("Engine").click("Web");
    assert!(user.shows("Quick suits a pickup"));
    user.enter("Export path", user.path("web"))
        .click("Start export");
    let shader = |user: &Driver| fs::read_to_string(user.path("web/data.js")).unwrap();
    assert!(shader(&user).contains("quick_hits"));
    assert_eq!(user.diamond().mode, DiamondMode::Traced);

    user.command(Command::Export)
        .click("Traced")
        .click("Start export");
    assert!(shader(&user).contains("traced_max_hits"));
}

#[test]
fn any_two_modes_are_compared_with_their_cost() {
    let mut user = Driver::with("quick-diamond", &["material.traced.max_hits=4"]);
    user.click("Compare modes")
        .choose("Left mode", "Cubemap")
        .settle();
    assert!(user.shows("Six map lookups") && user.shows("One path a pixel"));
    assert!(user.shows("ms a frame here"));
    user.choose("Right mode", "Traced").settle();
    assert!(user.shows("Six map lookups") && user.shows("four wavelengths"));
    assert_eq!(user.diamond().mode, DiamondMode::Traced);
}

#[test]
fn a_dented_stone_on_its_side_is_stood_up_and_made_convex() {
    let mut user = Driver::new("diamond");
    user.click("Stone")
        .click("Export stone…")
        .give_path("round.obj");
    let mut random = fastrand::Rng::with_seed(1);
    let mut lay_down = |line: &str| {
        let Some(numbers) = line.strip_prefix("v ") else {
            return format!("{line}\n");
        };
        let numbers: Vec<f32> = numbers
            .split(' ')
            .map(|word| word.parse().unwrap())
            .collect();
        // The same for every copy of a corner, so that the mesh stays closed.
        random.seed(
            numbers
                .iter()
                .map(|number| u64::from(number.to_bits()))
                .sum(),
        );
        let [x, y, z] = (Vec3::from_slice(&numbers) * (1.0 + 0.004 * random.f32())).to_array();
        format!("v {x} {} {y}\n", -z)
    };
    let upright = fs::read_to_string(user.path("round.obj")).unwrap();
    let lying: String = upright.lines().map(&mut lay_down).collect();
    fs::write(user.path("lying.obj"), lying).unwrap();

    user.drop_file(user.path("lying.obj")).settle();
    let scene = user.editor().workspace.live.scene().unwrap();
    assert_eq!(scene.asset::<Stone>().unwrap().up_axis, UpAxis::Z);
    assert!(user.shows("Not convex") && user.shows("Suggested: it would change"));
    user.click("Make convex").settle();
    assert!(!user.shows("Not convex") && user.shows("It changed"));
}

#[test]
fn a_gem_brings_its_effects_and_offers_its_shape_and_effects_come_and_go() {
    let mut user = Driver::with("diamond", &["camera=(eye: (0, 0, 60), fov_deg: 20)"]);
    assert!(!user.shows("Usual shape") && !user.shows("Veins"));
    user.choose("Gem", "Onyx").click("Use the cabochon");
    let onyx = user.diamond().clone();
    assert_eq!(
        (onyx.mode.label(), onyx.stone.label(), onyx.effects.opaque),
        ("Quick", "Cabochon", 1.0)
    );
    user.choose("Add an effect", "Frost").enter("Frost", "0.5");
    assert_eq!(user.diamond().effects.frost, 0.5);
    assert_eq!(*user.click("Remove Frost").diamond(), onyx);
    assert_eq!(
        user.choose("Gem", "Grade K").diamond().optics().title(),
        "K diamond"
    );
}

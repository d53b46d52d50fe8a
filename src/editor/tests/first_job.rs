//! The job that the editor is for first of all, in the tutorials' words.

use super::driver::{Driver, mean};
use crate::{
    editor::commands::Command,
    preset::{DiamondMode, FaceKind, MapRole, Preset},
    scene::{Part, Status},
};

#[test]
fn the_cubemap_diamond_is_tuned_previewed_saved_and_exported() {
    let mut user = Driver::new("bolt");
    user.click("Start page")
        .click("The cubemap diamond")
        .settle();
    assert_eq!(user.diamond().mode, DiamondMode::Cubemap);
    for name in [
        "_EnvTex",
        "_RefractTex",
        "_EnvLightTex",
        "_DispersionTex",
        "envColor",
        "Back reflect slider",
    ] {
        assert!(user.shows(name), "{name}");
    }
    assert_eq!(
        user.enter("Back reflect", "0.5").diamond().color,
        glam::Vec3::splat(0.5)
    );

    user.command(Command::Save).give_path("mine.ron");
    assert_eq!(
        &Preset::load(&user.path("mine.ron")).unwrap(),
        user.preset()
    );
    user.command(Command::Export)
        .enter("Face size", "8")
        .click("Start export");
    assert!(user.path("mine-cube.exr").exists());
}

#[test]
fn the_search_finds_the_tutorials_names_by_their_words() {
    let mut user = Driver::new("diamond");
    let whole = mean(&user.look());
    user.enter("Find a parameter", "envColor");
    assert!(user.shows("Dispersion mix"));
    assert!(mean(&user.click("Preview envColor").look()).distance(whole) > 5.0);

    user.command(Command::LeftPanel);
    assert!(!user.shows("Dispersion map source"));
    assert!(
        user.enter("Find a parameter", "_DispersionTex")
            .shows("Dispersion map source")
    );
    user.enter("Find a parameter", "rough");
    assert!(user.shows("Roughness") && !user.shows("Back refract slider"));

    user.enter("Find a parameter", "kirby")
        .click("Start: The Kirby material");
    assert!(
        user.enter("Find a parameter", "kirby")
            .shows("Join sharpness slider")
    );
}

#[test]
fn a_colour_atlas_is_recognised_and_asked_about() {
    let mut user = Driver::new("drizzle");
    let before = user.character().clone();
    // Three white eyes with black pupils, over three more.
    let atlas = image::RgbaImage::from_fn(96, 64, |x, y| {
        let from_middle = (x % 32).abs_diff(16).max((y % 32).abs_diff(16));
        image::Rgba(match from_middle {
            0..5 => [0, 0, 0, 255],
            5..12 => [255; 4],
            _ => [0; 4],
        })
    });
    atlas.save(user.path("eyes.png")).unwrap();
    let load = |user: &mut Driver| {
        user.drop_file(user.path("eyes.png"))
            .click("Eye atlas")
            .settle()
    };

    load(&mut user);
    let eyes = &user.character().eyes;
    assert_eq!((eyes.kind, eyes.grid()), (FaceKind::Grid, [3, 2]));
    assert!(user.shows("The atlas with its grid") && user.shows("surprised"));
    assert_eq!(user.click("Cancel").character(), &before);

    load(&mut user);
    user.enter("Columns", "1").click("Use this atlas");
    assert_eq!(user.character().eyes.grid(), [1, 2]);
    assert!(!user.shows("Use this atlas"));
}

#[test]
fn the_skybox_job_has_no_gem_and_shows_its_balls_on_request() {
    let mut user = Driver::new("diamond");
    user.click("Start page").click("A skybox").settle();
    assert!(!user.shows("Refractive index") && !user.shows("Interior map"));
    let sky = user.look();
    assert!(user.click("Reference balls").look() != sky);
}

#[test]
fn two_stones_side_by_side_are_not_cropped_to_the_exports_shape() {
    let mut user = Driver::new("diamond");
    user.command(Command::Export)
        .enter("Width", "300")
        .enter("Height", "100");
    let shape = |user: &Driver| user.find("Viewport").rect().aspect_ratio();
    assert!(shape(&user) > 2.9);
    user.command(Command::Palette)
        .enter("Command", "compare modes");
    assert!(shape(&user) < 2.0);
}

#[test]
fn a_bake_can_be_cancelled_and_its_draft_stays() {
    let mut user = Driver::with("diamond", &["material.bake.size=2048"]);
    user.choose("Interior map source", "Baked from the stone");
    user.wait_until(|user| user.shows("Cancel Baking the interior map"));
    user.click("Cancel Baking the interior map").settle();
    let loader = &user.editor().workspace.live.loader;
    assert_eq!(loader.status(Part::Map(MapRole::Refract)), Status::Stopped);
    assert!(
        user.click("Finish the bake")
            .shows("Cancel Baking the interior map")
    );
}

#[test]
fn the_export_path_keeps_the_keyboard_while_its_extension_is_typed() {
    let mut user = Driver::new("skybox");
    user.command(Command::Export).click("Cubemap").click("PNG");
    user.click("Export path").press(egui::Key::End);
    for _ in "-cube.png".chars() {
        user.press(egui::Key::Backspace);
    }
    let typed = user.find("Export path").value().unwrap();
    assert!(typed.ends_with("skybox"), "{typed}");
}

#[test]
fn the_kirby_job_starts_afresh_and_its_cubemap_shows_the_character() {
    let mut user = Driver::new("diamond");
    user.command(Command::Snapshot).command(Command::TermStrip);
    assert!(user.shows("Snapshot") && !user.shows("Final term"));
    user.click("Start page")
        .click("The Kirby material")
        .settle();
    assert!(!user.shows("Snapshot") && user.shows("Final term"));
    assert!(user.click("Maps").shows("Inspect Environment"));
    user.command(Command::Export);
    assert!(user.shows("Each face looks at the subject"));
}

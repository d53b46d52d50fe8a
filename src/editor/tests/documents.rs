//! Opening, saving, undoing, and never losing work.

use std::fs;

use eframe::App;
use egui::{Key, Modifiers, PointerButton};

use super::driver::{Driver, orange_ball};
use crate::{
    editor::{commands::Command, document::Document, materials::character},
    job::lock,
    preset::{MapSource, Preset},
    testing::{compass, preset, write_sky},
};

#[test]
fn showing_every_panel_leaves_the_preset_as_it_was() {
    let odd = [
        "light.color=(0.123456, 7.5, 0)",
        "flare.strength=50",
        "camera.fov_deg=33.33333",
    ];
    for (name, tabs) in [
        ("diamond", &["Maps", "Stone", "Scene", "Material"][..]),
        ("bolt", &["Shapes", "Face", "Animate", "Scene", "Material"]),
    ] {
        let before = preset(name, &odd);
        let mut user = Driver::start(
            Document::new(before.clone(), None),
            tempfile::tempdir().unwrap().into(),
        );
        for tab in tabs {
            let mut folds = user.click(tab).texts();
            folds.retain(|text| text.starts_with("Fold "));
            assert!(!folds.is_empty(), "{name}: {tab}");
            for fold in folds {
                user.click(&fold);
            }
        }
        user.command(Command::Export);
        ["Animation", "Cubemap", "Engine", "Picture"]
            .into_iter()
            .for_each(|tab| _ = user.click(tab));
        assert_eq!(user.preset(), &before);
        assert!(!user.editor().workspace.document.can_undo());
    }
}

#[test]
fn each_gesture_is_one_step_of_undo() {
    let mut user = Driver::new("diamond");
    let mut states = vec![user.preset().clone()];
    let middle = user.center_of("Viewport");
    let by = egui::vec2(60.0, 20.0);
    states.push(user.drag("Viewport", [60.0, 20.0]).preset().clone());
    states.push(
        user.drag_from(middle, by, PointerButton::Secondary, Modifiers::SHIFT)
            .preset()
            .clone(),
    );
    states.push(
        user.drag_from(middle, by, PointerButton::Primary, Modifiers::COMMAND)
            .preset()
            .clone(),
    );
    states.push(
        user.drag("Refractive index slider", [-20.0, 0.0])
            .preset()
            .clone(),
    );
    states.push(user.enter("Gem colour hex", "#ff0000").preset().clone());
    assert_ne!(states[1].camera, states[0].camera);
    assert_ne!(
        states[2].environment.rotation_deg,
        states[1].environment.rotation_deg
    );
    assert_ne!(states[3].light.direction, states[2].light.direction);
    assert!(
        crate::preset::color_of(user.diamond().traced.absorption).abs_diff_eq(glam::Vec3::X, 1e-3)
    );
    for earlier in states.iter().rev().skip(1) {
        assert_eq!(user.command(Command::Undo).preset(), earlier);
    }
    assert_eq!(user.command(Command::Redo).preset(), &states[1]);
}

#[test]
fn unsaved_changes_are_asked_about_and_a_shipped_preset_is_saved_elsewhere() {
    let mut user = Driver::new("diamond");
    assert!(
        user.enter("Refractive index", "1,5")
            .shows("Unsaved changes")
    );
    user.command(character::commands::NEW).click("Cancel");
    assert_eq!(user.diamond().ior, 1.5);
    user.command(character::commands::NEW)
        .click("Save")
        .give_path("钻石");
    assert!(user.preset().character().is_some());
    assert_eq!(
        Preset::load(&user.path("钻石.ron"))
            .unwrap()
            .diamond()
            .unwrap()
            .ior,
        1.5
    );
    user.click("File").click("Open recent").click("钻石.ron");
    assert_eq!(user.diamond().ior, 1.5);
    assert!(!user.shows("Unsaved changes"));
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_edits_and_the_old_file() {
    let mut user = Driver::new("diamond");
    user.command(Command::Save).give_path("a.ron");
    let path = user.path("a.ron");
    let saved = user.preset().clone();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    user.enter("Refractive index", "1.5")
        .command(Command::Quit)
        .click("Save");
    assert!(
        user.shows("read-only")
            && user.shows("Unsaved changes")
            && !user.editor().storage.is_closing()
    );
    assert_eq!(Preset::load(&path).unwrap(), saved);
}

#[test]
fn a_preset_that_changes_on_disk_reloads_or_asks() {
    let mut user = Driver::new("diamond");
    user.command(Command::Save).give_path("a.ron");
    preset("diamond", &["material.ior=1.25"])
        .save(&user.path("a.ron"))
        .unwrap();
    user.wait_until(|user| user.diamond().ior == 1.25);
    user.enter("Refractive index", "2");
    preset("diamond", &["material.ior=1.125"])
        .save(&user.path("a.ron"))
        .unwrap();
    user.wait_until(|user| user.shows("Changed on disk"));
    assert_eq!(user.click("Keep my edits").diamond().ior, 2.0);
}

#[test]
fn save_as_replaces_only_the_shipped_name_that_a_document_started_with() {
    let folder = tempfile::tempdir().unwrap();
    let saved_name = |document: &mut Document, file: &str| {
        let path = folder.path().join(file);
        document.save_as(&path).unwrap();
        assert_eq!(Preset::load(&path).unwrap(), document.preset);
        assert!(!document.is_modified());
        document.preset.name.clone()
    };
    let mut document = Document::new(preset("diamond", &[]), None);
    document.preset.flare.strength = 0.75;
    document.vet().unwrap();
    let edited = document.preset.clone();
    fs::create_dir(folder.path().join("taken.ron")).unwrap();
    assert!(document.save_as(&folder.path().join("taken.ron")).is_err());
    assert_eq!(document.preset, edited);
    assert_eq!(saved_name(&mut document, "diamond.ron"), "Diamond");
    assert_eq!(saved_name(&mut document, "My ring.ron"), "My ring");
    assert!(document.preset.notes.is_empty() && !edited.notes.is_empty());
    assert_eq!(saved_name(&mut document, "copy.ron"), "My ring");
    document.undo();
    assert_eq!(document.preset, edited);
    assert_eq!(saved_name(&mut document, "copy.ron"), "Diamond");

    let mut chosen = Document::new(preset("traced-ruby", &[]), None);
    chosen.preset.name = "Diamond".into();
    assert_eq!(saved_name(&mut chosen, "chosen.ron"), "Diamond");
}

#[test]
fn save_as_and_collect_keep_the_maps_working() {
    let mut user = Driver::new("diamond");
    write_sky(&user.path("maps/sky.exr"), 8, compass);
    user.enter("Environment path", user.path("maps/sky.exr"))
        .command(Command::SaveAs)
        .give_path("deep/er/a.ron");
    assert_eq!(
        &Preset::load(&user.path("deep/er/a.ron")).unwrap(),
        user.preset()
    );
    user.click("File").click("Collect…").give_path("box/a.ron");
    fs::remove_dir_all(user.path("maps")).unwrap();
    fs::rename(user.path("box"), user.path("moved")).unwrap();
    let MapSource::File(copy) = Preset::load(&user.path("moved/a.ron"))
        .unwrap()
        .environment
        .source
    else {
        panic!("not a file")
    };
    assert!(copy.0.starts_with(user.path("moved")) && copy.0.is_file());
}

#[test]
fn work_is_offered_after_a_crash_but_not_while_its_editor_runs() {
    let mut first = Driver::new("diamond");
    let folder = first.folder.clone();
    let blank = || Document::new(orange_ball(), None);
    first.enter("Refractive index", "1.75");
    first.wait_until(|user| {
        fs::read_dir(user.path("home/recovery"))
            .is_ok_and(|mut kept| kept.any(|kept| kept.unwrap().path().join("work.ron").exists()))
    });
    let mut second = Driver::start(blank(), folder.clone());
    assert!(!second.shows("Recover"));
    second.command(Command::Quit);
    drop((first, second));
    let mut third = Driver::start(blank(), folder.clone());
    assert_eq!(third.click("Recover").diamond().ior, 1.75);
    third.command(Command::Quit).click("Discard");
    drop(third);
    assert!(!Driver::start(blank(), folder).shows("Recover"));
}

#[test]
fn a_gpu_error_is_explained_and_the_document_can_still_be_saved() {
    let mut user = Driver::new("diamond");
    let _impossible = user.editor().graphics.renderer.gpu.buffer(
        "too large",
        u64::MAX / 2,
        wgpu::BufferUsages::STORAGE,
    );
    assert!(
        user.enter("Refractive index", "1.75")
            .shows("graphics driver reported an error")
    );
    let explanation =
        lock(&user.editor().storage.recovery).explain_crash(&anyhow::anyhow!("a panic"));
    assert!(
        explanation.contains("graphics driver") && explanation.contains("work.ron"),
        "{explanation}"
    );
    user.command(Command::Save).give_path("a.ron");
    assert_eq!(
        Preset::load(&user.path("a.ron"))
            .unwrap()
            .diamond()
            .unwrap()
            .ior,
        1.75
    );
}

#[test]
fn the_library_shows_shipped_presets_and_a_folder() {
    let mut user = Driver::new("diamond");
    orange_ball().save(&user.path("mine/mine.ron")).unwrap();
    user.command(Command::Library)
        .click("Choose a folder…")
        .give_path("mine");
    assert!(user.shows("Open traced-ruby"));
    user.settle();
    let tile = user.center_of("Open mine") * user.harness.ctx.pixels_per_point();
    let [red, green, ..] = user
        .harness
        .render()
        .unwrap()
        .get_pixel(tile.x as u32, tile.y as u32 - 13)
        .0;
    assert!(red > 200 && red - green > 30, "the thumbnail is not orange");
    assert_eq!(user.click("Open mine").preset().name, "Orange");
}

#[test]
fn the_layout_and_theme_are_remembered() {
    let mut user = Driver::new("diamond");
    user.click("Stone")
        .command(Command::TermStrip)
        .click("View")
        .click("Light theme");
    user.harness.set_size(egui::vec2(1400.0, 900.0));
    let edge = egui::pos2(user.editor().workspace.settings.left_width - 2.0, 400.0);
    user.drag_from(
        edge,
        egui::vec2(80.0, 0.0),
        PointerButton::Primary,
        Modifiers::NONE,
    )
    .editor()
    .on_exit();
    assert_eq!(
        crate::editor::settings::Settings::load(&user.path("home")).window_size,
        [1400.0, 900.0]
    );
    let mut again = Driver::start(
        Document::new(preset("diamond", &[]), None),
        user.folder.clone(),
    );
    assert!(
        again.shows("Export stone")
            && !again.shows("Final term")
            && again.editor().workspace.settings.left_width > 380.0
    );
    assert_eq!(again.harness.ctx.theme(), egui::Theme::Light);
}

#[test]
fn the_keyboard_alone_orbits_edits_and_lists_its_keys() {
    let mut user = Driver::new("diamond");
    let before = user.preset().camera.clone();
    assert_ne!(user.press(Key::ArrowLeft).preset().camera, before);
    assert!(user.command(Command::Help).shows("Previous term"));
    assert!(!user.press(Key::Escape).shows("Previous term"));
    user.command(Command::Search)
        .harness
        .event(egui::Event::Text("back gamma".into()));
    user.press(Key::Tab).press(Key::ArrowRight);
    assert!(user.diamond().back_gamma > 2.2);
}

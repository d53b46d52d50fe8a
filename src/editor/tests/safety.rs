//! Ways in which work could be lost, or a stale picture taken for a true one.

use std::{fs, path::Path, sync::atomic::Ordering};

use eframe::App;

use super::driver::Driver;
use crate::{
    editor::{
        actions::{Action, Successor},
        commands::Command,
        document::Document,
        exports::Export,
        recovery::Recovery,
        settings::Settings,
    },
    export::engine::{Engine, EngineRequest},
    preset::Preset,
    testing::{compass, preset, write_sky},
};

fn diamond_of_index(ior: f32) -> Preset {
    preset("diamond", &[&format!("material.ior={ior}")])
}

fn saved_index(path: &Path) -> f32 {
    Preset::load(path).unwrap().diamond().unwrap().ior
}

/// As an editor does that is killed with unsaved work.
fn crash(home: &Path, mut document: Document, ior: f32) {
    document.preset = diamond_of_index(ior);
    Recovery::new(home).keep_now(&document).unwrap();
}

fn start_endless_export(user: &mut Driver) {
    user.command(Command::Export)
        .click("Automatic samples")
        .enter("Samples", "65536");
    user.enter("Export path", user.path("out/shot.png"));
    user.find("Start export").click();
    user.wait_until(|user| user.shows("Cancel Exporting"));
}

#[test]
fn replace_retries_the_export_that_asked() {
    let mut user = Driver::new("diamond");
    fs::create_dir(user.path("first")).unwrap();
    fs::write(user.path("first/diamond.glb"), "mine").unwrap();
    for folder in ["first", "second"] {
        let request = EngineRequest {
            shader: None,
            engine: Engine::Gltf,
            folder: user.path(folder),
            force: false,
        };
        let actions = &mut user.editor().workspace.actions;
        actions.push(Action::Export(Export::Engine(request)));
    }
    user.settle();
    assert!(user.shows("This would replace"));
    assert_eq!(fs::read(user.path("first/diamond.glb")).unwrap(), b"mine");
    let exported = fs::read(user.path("second/diamond.glb")).unwrap();
    fs::write(user.path("second/diamond.glb"), "also mine").unwrap();
    user.editor().workspace.document.preset = diamond_of_index(1.5);
    user.click("Replace");
    assert_eq!(fs::read(user.path("first/diamond.glb")).unwrap(), exported);
    assert_eq!(
        fs::read(user.path("second/diamond.glb")).unwrap(),
        b"also mine"
    );
}

#[test]
fn quitting_during_an_export_asks_first() {
    let mut user = Driver::new("diamond");
    start_endless_export(&mut user);
    user.harness
        .key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::Q);
    user.wait_until(|user| user.shows(".png is not finished"));
    user.harness.key_press(egui::Key::Escape);
    user.wait_until(|user| !user.shows(".png is not finished"));
    assert!(user.shows("Cancel Exporting"));

    let viewports = &mut user.harness.input_mut().viewports;
    let window = viewports.entry(egui::ViewportId::ROOT).or_default();
    window.events.push(egui::ViewportEvent::Close);
    user.wait_until(|user| user.shows(".png is not finished"));
    assert!(!user.editor().storage.is_closing());

    user.find("Stop and quit").click();
    user.wait_until(|user| user.editor().storage.is_closing());
    user.editor().on_exit();
    assert!(user.editor().workspace.tasks.running().is_empty());
    assert!(!user.path("out").exists());
}

#[test]
fn an_interrupt_asks_nothing_and_keeps_the_latest_edit() {
    let mut user = Driver::new("diamond");
    user.editor().workspace.document.preset = diamond_of_index(1.75);
    user.interrupted.store(true, Ordering::Relaxed);
    user.harness.step();
    assert!(user.editor().storage.is_closing());
    let folder = user.folder.clone();
    drop(user);
    let orphan = Recovery::new(&folder.path().join("home"))
        .find_orphan()
        .unwrap();
    assert_eq!(orphan.document.preset, diamond_of_index(1.75));
}

#[test]
fn saving_asks_when_the_file_has_changed_since_it_was_read() {
    let mut user = Driver::new("diamond");
    let path = user.path("a.ron");
    user.command(Command::Save).give_path("a.ron");
    user.enter("Refractive index", "2");
    diamond_of_index(1.125).save(&path).unwrap();
    user.wait_until(|user| user.shows("Changed on disk"));
    user.click("Keep my edits")
        .command(Command::Save)
        .click("Cancel");
    assert_eq!(saved_index(&path), 1.125);
    user.command(Command::Save).click("Save over it");
    assert_eq!(saved_index(&path), 2.0);
    user.enter("Refractive index", "1.5").command(Command::Save);
    assert_eq!(saved_index(&path), 1.5);
}

#[test]
fn recovered_work_never_replaces_a_newer_file_unasked() {
    let folder = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let path = folder.path().join("a.ron");
    let home = folder.path().join("home");
    diamond_of_index(2.0).save(&path).unwrap();
    crash(&home, Document::open(&path).unwrap(), 1.75);
    assert!(
        !Recovery::new(&home)
            .find_orphan()
            .unwrap()
            .document
            .is_behind_disk()
    );

    diamond_of_index(1.125).save(&path).unwrap();
    let mut user = Driver::open(&folder, &path);
    user.click("Recover").command(Command::Save);
    assert!(user.shows("a.ron has changed"));
    user.click("Save as…").give_path("b.ron");
    assert_eq!(saved_index(&path), 1.125);
    assert_eq!(saved_index(&user.path("b.ron")), 1.75);
}

#[test]
fn editors_keep_each_others_recovery_files() {
    let home = tempfile::tempdir().unwrap();
    let document = || Document::new(diamond_of_index(2.0), None);
    crash(home.path(), document(), 1.25);
    crash(home.path(), document(), 1.5);
    let mut third = Recovery::new(home.path());
    third
        .keep_now(&Document::recovered(diamond_of_index(1.75), None, None))
        .unwrap();
    third.clear();

    let offers: Vec<_> = std::iter::from_fn(|| third.find_orphan()).collect();
    let index_of = |document: &Document| document.preset.diamond().unwrap().ior;
    let mut indices: Vec<_> = offers
        .iter()
        .map(|orphan| index_of(&orphan.document))
        .collect();
    indices.sort_by(f32::total_cmp);
    assert_eq!(indices, [1.25, 1.5]);
}

#[test]
fn editors_keep_each_others_recent_files_and_those_of_release_1() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    fs::write(
        home.join("settings.ron"),
        r#"(subject_tab: Stone, recent: ["old.ron"])"#,
    )
    .unwrap();
    let mut first = Settings::load(home);
    let mut second = Settings::load(home);
    first.remember(home, Path::new("a.ron")).unwrap();
    second.remember(home, Path::new("b.ron")).unwrap();
    second.save(home).unwrap();
    first.save(home).unwrap();
    assert_eq!(
        Settings::load(home).recent,
        ["b.ron", "a.ron", "old.ron"].map(Path::new)
    );
}

#[test]
fn no_dialog_replaces_an_input_or_a_file_of_another_kind() {
    let mut user = Driver::new("diamond");
    write_sky(&user.path("sky.png"), 8, compass);
    fs::write(user.path("notes.txt"), "mine").unwrap();
    user.enter("Environment path", user.path("sky.png"));
    // Nothing but the guard keeps a picture from a preset's file that is named like one.
    user.command(Command::Save).give_path("preset.png");
    let folder = user.path("");
    let contents =
        || ["sky.png", "notes.txt", "preset.png"].map(|name| fs::read(folder.join(name)).unwrap());
    let before = contents();
    let is_refused = |user: &mut Driver, cause: &str| {
        assert!(user.click("Replace").shows(cause), "{:?}", user.texts());
        assert!(contents() == before);
        user.editor().workspace.notices.clear();
    };
    for name in ["notes.txt", "sky.png"] {
        is_refused(
            user.command(Command::SaveAs).give_path(name),
            "not a preset",
        );
    }
    for (name, cause) in [
        ("notes.txt", "not a preset"),
        ("preset.png", "this job reads"),
    ] {
        is_refused(user.click("File").click("Collect…").give_path(name), cause);
    }
    for name in ["sky.png", "preset.png"] {
        user.command(Command::Export)
            .enter("Export path", folder.join(name));
        is_refused(user.click("Start export"), "this job reads");
    }
}

#[test]
fn the_old_picture_is_marked_until_the_opened_preset_is_ready() {
    const MARK: &str = "Loading the preset";
    let mut user = Driver::new("diamond");
    assert!(!user.shows(MARK));
    let open = Action::Leave(Successor::Shipped("wisp"));
    user.editor().workspace.actions.push(open);
    // One frame opens it, and the next starts its loads.
    user.harness.run_steps(2);
    assert!(user.shows(MARK));
    assert!(user.editor().workspace.live.scene().is_none());
    user.settle();
    assert!(!user.shows(MARK));
}

//! Finding parameters, and looking into the picture.

use egui::{Key, OutputCommand};

use super::driver::{Driver, mean, orange_ball};
use crate::editor::{
    commands::Command,
    materials::{character, diamond},
};

#[test]
fn nothing_is_drawn_at_rest() {
    let mut user = Driver::of(orange_ball());
    user.wait_until(|user| {
        user.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay
            == std::time::Duration::MAX
    });
    assert!(user.shows(", 16 samples") && !user.shows("so far"));
}

#[test]
fn a_term_is_shown_large_with_its_own_exposure_or_in_a_grid() {
    let mut user = Driver::of(orange_ball());
    let whole = mean(&user.look());
    let alone = mean(&user.click("Diffuse term").look());
    assert!(
        alone.z < 0.6 * whole.z,
        "the blue background is still there"
    );
    assert!(mean(&user.enter("Term exposure", "-3").look()).x < 0.6 * alone.x);
    assert!(!user.command(Command::Grid).shows("Viewport"));
    assert!(user.click("Normal term").shows("Viewport"));
    assert!(!user.editor().workspace.document.is_modified());
}

#[test]
fn muting_and_soloing_change_the_view_and_not_the_preset() {
    let mut user = Driver::of(orange_ball());
    let whole = user.look();
    let mut after = |term: &str, choice: &str| {
        user.find(term).click_secondary();
        user.harness.run_steps(3);
        mean(&user.click(choice).look())
    };
    let muted = after("Diffuse term", "Mute");
    let soloed = after("Diffuse term", "Solo");
    assert!(muted.x + 20.0 < soloed.x && soloed.y < mean(&whole).y);
    assert_eq!(user.click("Unmute all").look(), whole);
    assert!(!user.editor().workspace.document.is_modified());
}

#[test]
fn the_probe_gives_linear_values_and_the_overlay_marks_clipping() {
    let mut user = Driver::new("drizzle");
    let on_body = user.center_of("Viewport") - egui::vec2(0.0, 10.0);
    user.command(Command::Probe).harness.hover_at(on_body);
    user.wait_until(|user| user.shows("linear RGB"));
    let color = user.character().balls[0]
        .color
        .to_array()
        .map(|value| format!("{value:7.3}"))
        .concat();
    assert!(
        user.shows(&color),
        "{color} is not among {:?}",
        user.texts()
    );
    let hatched = |user: &mut Driver| {
        user.look()
            .pixels()
            .filter(|pixel| pixel[0] == 255 && pixel[1] == 0)
            .count()
    };
    user.command(Command::Probe)
        .click("Scene")
        .enter("Exposure", "2");
    assert_eq!(hatched(&mut user), 0);
    assert!(hatched(user.command(Command::Clipping)) > 1000);
}

#[test]
fn a_pinned_look_is_compared_by_flip_wipe_and_difference() {
    let mut user = Driver::of(orange_ball());
    user.command(Command::Snapshot).click("Difference");
    assert_eq!(mean(&user.look()), glam::Vec3::ZERO);
    assert!(mean(&user.enter("Tint hex", "00ff00").look()).x > 20.0);
    let [a, b] = [(); 2].map(|()| mean(&user.command(Command::Flip).look()).x);
    let half = mean(&user.click("Wipe").look()).x;
    let mostly_a = mean(&user.drag("Wipe line", [90.0, 0.0]).look()).x;
    assert!(
        b < half && half < mostly_a && mostly_a < a,
        "{b} {half} {mostly_a} {a}"
    );
}

#[test]
fn search_finds_a_parameter_and_reset_marks_and_restores_it() {
    let mut user = Driver::new("diamond");
    user.enter("Find a parameter", "gamma");
    assert!(
        user.shows("Back gamma") && !user.shows("Fresnel mix") && !user.shows("Reset Back gamma")
    );
    assert_eq!(user.enter("Back gamma", "3").diamond().back_gamma, 3.0);
    assert_eq!(user.click("Reset Back gamma").diamond().back_gamma, 2.2);
}

fn next_output(user: &mut Driver, mut take: impl FnMut(&OutputCommand) -> bool) {
    let mut has_come = false;
    user.wait_until(|user| {
        has_come |= user
            .harness
            .output()
            .platform_output
            .commands
            .iter()
            .any(&mut take);
        has_come
    });
}

#[test]
fn a_section_and_the_picture_go_to_the_clipboard() {
    let mut user = Driver::new("diamond");
    let flare = user.preset().flare.clone();
    let mut copied = String::new();
    user.click("Flare options").find("Copy").click_accesskit();
    next_output(
        &mut user,
        |output| matches!(output, OutputCommand::CopyText(text) if { copied.clone_from(text); true }),
    );
    user.press(Key::Escape).command(character::commands::NEW);
    assert_ne!(user.preset().flare, flare);
    user.harness.event(egui::Event::Paste(copied));
    user.settle();
    assert_eq!(user.preset().flare, flare);
    user.harness.key_press(Key::C);
    next_output(
        &mut user,
        |output| matches!(output, OutputCommand::CopyImage(image) if image.pixels()[0].b() > 200 && image.resolution()[0] > 100),
    );
}

#[test]
fn the_wireframe_and_the_traced_twin_come_and_go_without_an_edit() {
    let mut user = Driver::with("diamond", &["material.traced=(max_hits:2,dispersion:0)"]);
    let preset = user.preset().clone();
    let plain = mean(&user.look());
    for view in [
        diamond::commands::WIREFRAME,
        diamond::commands::COMPARE_MODES,
    ] {
        let shown = mean(&user.command(view).look());
        assert!(shown.distance(plain) > 0.5, "{shown} against {plain}");
        assert_eq!(user.preset(), &preset);
        assert!(mean(&user.command(view).look()).distance(plain) < 0.05);
    }
}

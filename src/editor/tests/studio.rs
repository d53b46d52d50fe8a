//! Lamps, the lens and video.

use super::driver::{Driver, mean};
use crate::editor::{
    commands::Command,
    tasks::{Outcome, Work},
};

#[test]
fn a_lamp_is_added_dragged_and_aimed_at_a_facet() {
    let dark = [
        "environment.surroundings=0",
        "flare.strength=0",
        "material.pose=()",
        "camera=(eye: (0, 5, 2), target: (0, 0.5, 0))",
    ];
    let mut user = Driver::with("quick-diamond", &dark);
    let unlit = mean(&user.look());
    user.click("Scene")
        .click("Fold Lamps")
        .click("Add Soft box");
    assert!(mean(&user.look()).y > unlit.y + 2.0);
    let direction = |user: &Driver| user.preset().environment.lamps[0].direction.normalize();
    let first = direction(&user);
    user.drag("Lamp 1", [0.0, -12.0]);
    assert!(direction(&user).y > first.y + 0.05);

    // The middle of the picture is the table, which is level.
    user.click("Aim at a facet");
    let camera = user.preset().camera.clone();
    user.drag("Viewport", [0.0, 0.0]);
    assert!(
        (direction(&user).y + camera.basis()[2].y).abs() < 0.1,
        "{}",
        direction(&user)
    );
    assert!(
        user.click("Remove lamp")
            .preset()
            .environment
            .lamps
            .is_empty()
    );
}

#[test]
fn a_click_focuses_the_lens() {
    let mut user = Driver::with("diamond", &["camera.aperture=0.01"]);
    user.click("Scene")
        .click("Click to focus")
        .drag("Viewport", [0.0, 0.0]);
    let camera = &user.preset().camera;
    let before_the_middle = camera.distance() - camera.focus_distance;
    assert!(
        (0.05..1.0).contains(&before_the_middle),
        "{before_the_middle}"
    );
}

#[test]
fn the_dialog_writes_a_rocking_video() {
    let mut user = Driver::with(
        "diamond",
        &["turntable=(enabled: true, period_s: 0.2, rock_deg: 20)"],
    );
    let path = user.path("post.mp4");
    user.command(Command::Export)
        .click("Animation")
        .click("MP4")
        .enter("Export path", &path);
    assert!(
        user.enter("Width", "33")
            .enter("Height", "32")
            .shows("take 34 × 32")
    );
    user.enter("Width", "32").click("Start export");
    assert_eq!(&std::fs::read(path).unwrap()[4..8], b"ftyp");
}

#[test]
fn a_sharp_picture_leaves_the_device_to_a_task() {
    let samples = |user: &Driver| {
        let texts = user.texts();
        let done = texts
            .iter()
            .find_map(|text| Some(text.split_once(" samples so far")?.0))?;
        done.rsplit(' ').next()?.parse::<u32>().ok()
    };
    let mut user = Driver::new("diamond");
    let (release, released) = std::sync::mpsc::channel::<()>();
    let workspace = &mut user.editor().workspace;
    workspace.start(Work::new("Waiting", move |_, _, _| {
        released.recv()?;
        Ok(Outcome::Wrote(Vec::new()))
    }));
    workspace.document.preset.camera.aperture = 0.05;
    user.wait_until(|user| samples(user) > Some(0));
    let when_sharp = samples(&user);
    user.harness.run_steps(10);
    assert_eq!(samples(&user), when_sharp);
    release.send(()).unwrap();
    user.wait_until(|user| samples(user) > when_sharp);
}

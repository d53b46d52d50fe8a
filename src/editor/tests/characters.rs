//! Sculpting, placing the face and animating.

use egui::{Modifiers, PointerButton, vec2};
use image::AnimationDecoder;

use super::driver::Driver;
use crate::{
    editor::commands::Command,
    material::character::face_map,
    preset::{ImageRole, ImageSource},
};

#[test]
fn a_ball_is_selected_in_the_viewport_and_dragged() {
    let mut user = Driver::new("drizzle");
    let before = user.character().balls.clone();
    let middle = user.center_of("Viewport") - vec2(40.0, 60.0);
    user.drag_from(
        middle,
        egui::Vec2::ZERO,
        PointerButton::Primary,
        Modifiers::NONE,
    );
    assert_eq!(
        user.find("Shape name").value(),
        Some(before[0].name.clone())
    );
    user.drag_from(
        middle,
        vec2(0.0, -40.0),
        PointerButton::Primary,
        Modifiers::NONE,
    );
    assert!(user.character().balls[0].center.y > 0.08);
    assert_eq!(user.command(Command::Undo).character().balls, before);

    let moved = user
        .click("Select arm")
        .drag("Move along X", [30.0, 30.0])
        .character()
        .balls[1]
        .center
        - before[1].center;
    assert!(
        moved.x > 0.05 && moved.y == 0.0 && moved.z == 0.0,
        "{moved}"
    );
    assert!(
        user.drag("Radius handle", [-15.0, -15.0]).character().balls[1].radius
            > 1.2 * before[1].radius
    );
}

#[test]
fn shapes_are_added_renamed_duplicated_hidden_and_deleted() {
    let mut user = Driver::new("drizzle");
    let shipped = user.character().balls.len();
    user.choose("Add shape", "Capsule")
        .enter("Shape name", "tail")
        .click("Mirror")
        .click("Duplicate")
        .click("Show tail");
    let added: Vec<_> = user.character().balls[shipped..]
        .iter()
        .map(|ball| (ball.name.as_str(), ball.mirror, ball.hidden))
        .collect();
    assert_eq!(added, [("tail", true, true), ("tail 2", true, false)]);
    assert_eq!(user.click("Delete").character().balls.len(), shipped + 1);
}

#[test]
fn the_eyes_and_mouth_are_dragged_into_place_and_picked_from_pictures() {
    for name in ["drizzle", "sprout"] {
        let mut user = Driver::new(name);
        user.click("Face");
        for (ring, role) in [
            ("Left eye ring", ImageRole::Eyes),
            ("Mouth ring", ImageRole::Mouth),
        ] {
            let on_screen = user.center_of(ring);
            let on_model = face_map::feature(user.character(), role).0;
            user.drag(ring, [0.0, -24.0]);
            assert!(
                user.center_of(ring).distance(on_screen - vec2(0.0, 24.0)) < 6.0,
                "{name}: {ring} left the pointer"
            );
            assert!(
                face_map::feature(user.character(), role).0.y > on_model.y + 0.04,
                "{name}: {ring}"
            );
        }
        user.click("Left eye 3")
            .click("Right eye 5")
            .click("Mouth 2")
            .enter("New expression", "odd");
        assert_eq!(
            user.character()
                .expressions
                .last()
                .map(|face| (face.name.as_str(), face.picks())),
            Some(("odd", [3, 5, 2]))
        );
    }
}

#[test]
fn a_template_is_written_used_and_reloaded_once_painted() {
    let mut user = Driver::new("drizzle");
    user.click("Face")
        .click("Fold Mouth")
        .click("Mouth atlas template")
        .give_path("mouths");
    assert!(matches!(
        user.preset().image(ImageRole::Mouth).unwrap().get(),
        ImageSource::File(_)
    ));
    let mut atlas = image::open(user.path("mouths.png")).unwrap().into_rgba8();
    atlas
        .pixels_mut()
        .filter(|pixel| pixel[3] > 0)
        .for_each(|pixel| pixel.0 = [0, 255, 0, 255]);
    atlas.save(user.path("mouths.png")).unwrap();
    user.wait_until(|user| {
        user.look()
            .pixels()
            .filter(|pixel| pixel.0 == [0, 255, 0, 255])
            .count()
            > 500
    });
}

#[test]
fn a_clip_is_posed_and_exported_as_a_loop() {
    let mut user = Driver::new("drizzle");
    user.click("Select foot")
        .click("Animate")
        .click("New clip")
        .click("Timeline")
        .drag("Move along Y", [0.0, -40.0]);
    let keys = &user.character().active_clip().unwrap().keys;
    assert!(
        keys.len() == 2
            && keys[1].ball("foot").offset.y > 0.05
            && user.character().balls[2].center.y < -0.5,
        "{keys:?}"
    );

    user.command(Command::Export)
        .click("Animation")
        .enter("Width", "40")
        .enter("Height", "40")
        .enter("Frame rate", "10")
        .click("Transparent");
    user.enter("Export path", user.path("loop.gif"))
        .click("Start export");
    let file = std::io::BufReader::new(std::fs::File::open(user.path("loop.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file)
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(
        (frames.len(), frames[0].buffer().get_pixel(0, 0)[3]),
        (10, 0)
    );
    assert_ne!(frames[0].buffer(), frames[5].buffer());
}

//! Sculpting, placing the face and animating.

use egui::{Modifiers, PointerButton, vec2};
use image::AnimationDecoder;

use super::driver::Driver;
use crate::{
    editor::commands::Command,
    material::character::face_map,
    preset::{Ease, ImageRole, ImageSource},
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

#[test]
fn a_name_that_is_being_typed_stays_with_its_shape_when_another_is_clicked() {
    let mut user = Driver::new("sprout");
    let names = |user: &Driver| -> Vec<_> {
        let balls = user.character().balls.iter();
        balls.map(|ball| ball.name.clone()).collect()
    };
    let mut wanted = names(&user);
    user.choose("Add shape", "Cone");
    user.harness.event(egui::Event::Text("horn".into()));
    wanted.push("horn".into());
    assert_eq!(names(user.click("Select arm")), wanted);
}

#[test]
fn an_arm_gets_a_hand_and_its_keys_are_turned_copied_mirrored_dragged_and_deleted() {
    let mut user = Driver::new("sprout");
    user.click("Select arm")
        .choose("Add shape", "Child at its tip");
    // The new shape's name is ready to be typed over.
    user.harness.event(egui::Event::Text("paw".into()));
    let paw = user
        .press(egui::Key::Enter)
        .character()
        .balls
        .last()
        .unwrap()
        .clone();
    assert_eq!((paw.name.as_str(), paw.parent.as_str()), ("paw", "arm"));

    user.click("Select arm")
        .click("Animate")
        .click("New clip")
        .drag("Tip handle", [0.0, -30.0]);
    let keys = |user: &Driver| user.character().active_clip().unwrap().keys.clone();
    let raised = keys(&user)[0].ball("arm").rotation_deg;
    assert!(raised.z > 15.0, "{raised}");
    assert!(
        keys(user.drag("Turn about Z", [0.0, 20.0]))[0]
            .ball("arm")
            .rotation_deg
            .distance(raised)
            > 3.0
    );

    user.click("Copy pose")
        .enter("Time", "0.5")
        .click("Paste pose")
        .click("Mirror pose")
        .choose("Easing", "Hold");
    let [first, second] = <[_; 2]>::try_from(keys(&user)).unwrap();
    assert_eq!(
        second.ball("arm.mirror").rotation_deg.z,
        -first.ball("arm").rotation_deg.z
    );
    assert_eq!((first.ease, second.ease), (Ease::Smooth, Ease::Hold));
    let plain = user.look();
    assert_ne!(user.click("Onion skin").look(), plain);
    assert!(keys(user.drag("Key 2", [40.0, 0.0]))[1].time_s > 0.55);

    let shapes = user.character().balls.len();
    assert_eq!(keys(user.press(egui::Key::Delete)), [first]);
    assert_eq!(user.character().balls.len(), shapes);
}

#[test]
fn a_sheet_has_its_clips_from_every_side_uncut_with_an_atlas() {
    let mut user = Driver::new("sprout");
    user.command(Command::Export)
        .click("Animation")
        .click("Sprite sheet")
        .click("Draw jump")
        .click("Draw run")
        .click("4");
    user.enter("Width", "24")
        .enter("Height", "24")
        .enter("Frame rate", "5");
    user.settle();
    assert!(user.shows("Sheet preview"));
    user.editor().workspace.document.preset.shadow.enabled = false;
    user.enter("Export path", user.path("sheet.png"))
        .click("Start export");

    let atlas: serde_json::Value =
        serde_json::from_slice(&std::fs::read(user.path("sheet.json")).unwrap()).unwrap();
    let tags = atlas["meta"]["frameTags"].as_array().unwrap();
    let names: Vec<_> = tags
        .iter()
        .map(|tag| tag["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        [
            "jump_s", "jump_e", "jump_n", "jump_w", "run_s", "run_e", "run_n", "run_w"
        ]
    );
    let sheet = image::open(user.path("sheet.png")).unwrap().into_rgba8();
    let frames = atlas["frames"].as_array().unwrap();
    assert_eq!((frames.len(), &tags[7]["to"]), (32, &31.into()));
    let rows = tags
        .iter()
        .map(|tag| &frames[tag["from"].as_u64().unwrap() as usize]["frame"]);
    assert!(
        rows.zip(0..)
            .all(|(first, row)| first["x"] == 2 && first["y"] == 2 + 26 * row)
    );
    let pivot = &atlas["meta"]["slices"][0]["keys"][0]["pivot"];
    let feet =
        (0..24).rfind(|down| (0..24).any(|right| sheet.get_pixel(2 + right, 2 + down)[3] > 127));
    assert!(
        pivot["x"] == 12 && pivot["y"].as_u64().unwrap().abs_diff(feet.unwrap().into()) <= 1,
        "{pivot} {feet:?}"
    );
    for frame in frames {
        let [x, y] = ["x", "y"].map(|axis| frame["frame"][axis].as_u64().unwrap() as u32);
        let rim = (0..24).flat_map(|along| [(along, 0), (along, 23), (0, along), (23, along)]);
        assert!(
            rim.into_iter()
                .all(|(right, down)| sheet.get_pixel(x + right, y + down)[3] < 128),
            "{frame}"
        );
        assert!(
            x >= 2 && (8..16).any(|down| sheet.get_pixel(x + 12, y + down)[3] == 255),
            "{frame}"
        );
    }
}

#[test]
fn a_hat_and_the_face_go_with_the_head_and_the_hat_is_pasted_on_another_character() {
    let mut user = Driver::new("kirby");
    user.choose("Add prop", "Hat");
    let before = user.character().clone();
    let brim = before.prop_roots()["hat"];
    assert_eq!(before.balls[brim].parent, "head");
    let after = user
        .click("Select head")
        .drag("Move along Y", [0.0, -30.0])
        .character()
        .clone();
    let shift = |index: usize| after.balls[index].center - before.balls[index].center;
    assert!(shift(3).y > 0.05 && shift(0) == glam::Vec3::ZERO);
    assert!(
        [shift(brim), shift(brim + 1), after.face.position]
            .iter()
            .all(|other| other.abs_diff_eq(shift(3), 1e-5))
    );

    let crown = user
        .click("Select crown")
        .choose("Add shape", "Sphere")
        .character()
        .balls
        .last()
        .unwrap()
        .clone();
    assert_eq!(
        (crown.prop.as_str(), crown.parent.as_str()),
        ("hat", "crown")
    );
    assert!(crown.center.y > after.balls[brim].center.y);

    user.choose("Add prop", "Copy prop");
    crate::testing::preset("drizzle", &[])
        .save(&user.path("other.ron"))
        .unwrap();
    let path = user.path("other.ron");
    user.command(Command::SaveAs)
        .give_path("hatted")
        .drop_file(path);
    let other = user
        .click("Select body")
        .choose("Add prop", "Paste prop")
        .character();
    let hat: Vec<_> = other
        .balls
        .iter()
        .filter(|ball| ball.prop == "hat")
        .map(|ball| (ball.name.as_str(), ball.parent.as_str()))
        .collect();
    assert_eq!(
        hat,
        [("brim", "body"), ("crown 2", ""), ("sphere", "crown 2")]
    );
}

#[test]
fn a_track_selects_its_shape_and_moves_its_key_alone() {
    let mut user = Driver::with("kirby", &["material.clip=\"wave\""]);
    user.click("Animate").click("Track of arm.mirror");
    assert!(user.shows("Offset") && user.shows("Radius handle"));
    let clip = user
        .drag("Key 2 of arm", [-25.0, 0.0])
        .character()
        .active_clip()
        .unwrap()
        .clone();
    let own = &clip.keys[1];
    assert!(
        !own.whole && own.time_s < 0.28 && own.ball("arm").rotation_deg.z == 82.0,
        "{own:?}"
    );
    assert!(
        clip.keys[2].time_s == 0.3
            && clip.keys[2].keys_shape("head")
            && !clip.keys[2].keys_shape("arm")
    );
}

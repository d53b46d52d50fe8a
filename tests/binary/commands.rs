use std::fs;

use image::GenericImageView;

use super::Desk;

#[test]
fn failures_name_their_cause_and_leave_the_output_alone() {
    let desk = Desk::new();
    fs::write(desk.path("out.png"), "old").unwrap();
    fs::write(
        desk.path("lost.ron"),
        r#"(version: 1, environment: (source: File("gone.hdr")), material: Diamond(()))"#,
    )
    .unwrap();
    desk.fails("render lost.ron -o out.png", 1, "gone.hdr");
    desk.fails("check diamond lost.ron", 1, "lost.ron");
    desk.fails("render nobody -o out.png", 1, "traced-ruby");
    desk.fails("render drizzle -o out.png --term fire", 1, "env-specular");
    desk.fails("render drizzle -o out.png --size 16385x2", 2, "16384");
    desk.fails(
        "render drizzle -o out.png --set material.blend=-1",
        1,
        "material.blend",
    );
    desk.fails("bake drizzle -o out.png", 1, "diamond");
    desk.fails("convert out.png -o out.png", 1, "out.png");
    assert_eq!(desk.text("out.png"), "old");
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_or_adapter_says_what_to_do() {
    let desk = Desk::new();
    desk.fails("", 1, "xvfb-run");
    let output = desk
        .command("render drizzle -o a.png")
        .env("VK_ICD_FILENAMES", "none")
        .env("VK_DRIVER_FILES", "none")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers")
    );
}

/// A limit on file size ends the process in the middle of its write, as a kill would.
#[cfg(unix)]
#[test]
fn dying_during_a_save_leaves_the_old_preset_whole() {
    let desk = Desk::new();
    desk.run("collect diamond -o a.ron");
    let old = desk.text("a.ron");
    let limited = format!(
        "ulimit -f 2; exec '{}' collect drizzle -o a.ron --force",
        env!("CARGO_BIN_EXE_glisten")
    );
    assert!(
        !std::process::Command::new("sh")
            .args(["-c", &limited])
            .current_dir(desk.path(""))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(desk.text("a.ron"), old);
}

#[test]
fn a_frame_range_a_moment_and_a_sheet_show_the_same_frames() {
    let desk = Desk::new();
    let walk = "render drizzle --size 32x32 --samples 2 --fps 10 --transparent --set material.clip=\"walk\"";
    desk.run(&format!("{walk} -o f.png --frames 2-3"));
    desk.run(&format!("{walk} -o moment.png --time 0.3"));
    desk.run(&format!("{walk} -o sheet.png --frames 0-3 --animate sheet"));
    desk.run(&format!("{walk} -o loop.apng"));
    assert_ne!(desk.picture("f_0002.png"), desk.picture("f_0003.png"));
    assert_eq!(desk.picture("f_0003.png"), desk.picture("moment.png"));
    assert_eq!(
        desk.picture("sheet.png").view(32, 32, 32, 32).to_image(),
        desk.picture("moment.png")
    );
    let reader = png::Decoder::new(std::io::Cursor::new(
        fs::read(desk.path("loop.apng")).unwrap(),
    ))
    .read_info()
    .unwrap();
    assert!(
        reader.info().animation_control.unwrap().num_frames > 3
            && !desk.path("f_0001.png").exists()
    );
}

#[test]
fn a_capture_from_inside_the_stone_is_its_bake() {
    let desk = Desk::new();
    desk.run("bake diamond -o bake.png --size 16 --layout vstrip");
    desk.run("capture diamond -o capture.png --size 16 --layout vstrip --from 0,0,-0");
    assert_eq!(desk.picture("bake.png").dimensions(), (16, 96));
    assert_eq!(desk.picture("bake.png"), desk.picture("capture.png"));
}

#[test]
fn bench_reports_json() {
    let report: serde_json::Value =
        serde_json::from_slice(&Desk::new().run("bench drizzle --size 16x16 --json").stdout)
            .unwrap();
    assert!(report["adapter"].is_string() && report["frame_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_shipped_name_means_the_preset_even_beside_a_folder_of_that_name() {
    let desk = Desk::new();
    desk.run("render drizzle -o before.png --size 16x16 --samples 1");
    fs::create_dir(desk.path("drizzle")).unwrap();
    desk.run("render drizzle -o after.png --size 16x16 --samples 1");
    assert_eq!(desk.picture("after.png"), desk.picture("before.png"));
}

//! No command loses work or leaves litter.

use std::fs;

use super::Desk;

const TETRAHEDRON: &str =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

impl Desk {
    fn paint(&self, name: &str, width: u32, height: u32) {
        let grey = image::RgbImage::from_pixel(width, height, [128; 3].into());
        grey.save(self.path(name)).unwrap();
    }

    fn diamond(&self, name: &str, environment: &str, material: &str) {
        let environment = format!("(source: File({environment:?}), export_size: 4)");
        let text =
            format!("(version: 1, environment: {environment}, material: Diamond(({material})))");
        fs::write(self.path(name), text).unwrap();
    }

    /// The command fails, and changes nothing.
    #[track_caller]
    pub(super) fn refuses(&self, arguments: &str, mention: &str) {
        let before = self.contents();
        self.fails(arguments, 1, mention);
        assert!(self.contents() == before, "{arguments}");
    }
}

#[test]
fn no_command_replaces_a_file_that_it_reads() {
    let desk = Desk::new();
    for face in ["px", "nx", "py", "ny", "pz", "nz"] {
        desk.paint(&format!("sky_{face}.png"), 4, 4);
    }
    desk.run("convert sky_px.png -o light_diffuse.ktx2");
    for name in ["shot_final.png", "shot_0003.png"] {
        desk.paint(name, 8, 4);
    }
    fs::write(desk.path("a.obj"), TETRAHEDRON).unwrap();
    desk.diamond(
        "a.ron",
        "sky_px.png",
        "stone: File(\"a.obj\"), mode: Traced",
    );
    desk.diamond("terms.ron", "shot_final.png", "");
    desk.diamond("frames.ron", "shot_0003.png", "");
    fs::hard_link(desk.path("a.ron"), desk.path("preset.png")).unwrap();
    for command in [
        "render a.ron -o sky_ny.png",
        "render a.ron -o new/../sky_ny.png",
        "render a.ron -o preset.png",
        "render terms.ron -o shot.png --all-terms",
        "render frames.ron -o shot.png --animate frames --set turntable.enabled=true",
        "bake a.ron -o sky.png --layout faces",
        "capture a.ron -o sky_nz.png",
        "convert sky_px.png -o sky_nz.png",
        "convert . -o sky.png --layout faces",
        "convert light_diffuse.ktx2 -o light --for bevy",
        "stone a.obj -o a.obj",
        "stone a.ron -o a.obj",
        "match a.ron -o a.ron",
        "collect a.ron -o a.ron",
        "collect a.ron -o sky_py.png",
        "export a.ron --to godot -o . --force",
    ] {
        desk.refuses(command, "this job reads");
    }
}

#[test]
fn a_preset_replaces_only_a_preset() {
    let desk = Desk::new();
    fs::write(desk.path("a.obj"), TETRAHEDRON).unwrap();
    fs::write(desk.path("level.ron"), "(enemies: 3)").unwrap();
    desk.refuses("collect diamond -o a.obj", "not a preset");
    desk.refuses("match traced-ruby -o level.ron", "not a preset");
    for _ in 0..2 {
        desk.run("collect diamond -o a.ron --set material.stone=File(\"a.obj\")");
    }
    assert_eq!(desk.text("a_files/1/a.obj"), TETRAHEDRON);
}

/// The map is damaged, so a command that reached its work would speak of that.
#[test]
fn an_unwritable_target_is_refused_before_the_work() {
    let desk = Desk::new();
    fs::write(desk.path("file"), "").unwrap();
    fs::write(desk.path("bad.png"), "damaged").unwrap();
    fs::create_dir(desk.path("folder.png")).unwrap();
    desk.diamond("a.ron", "bad.png", "");
    for command in [
        "render a.ron -o folder.png",
        "render a.ron -o file/a.gif --set turntable.enabled=true",
        "bake a.ron -o file/a.png",
        "convert bad.png -o file/a.png",
        "match a.ron -o file/a.ron",
        "collect a.ron -o file/a.ron",
        "export a.ron --to three -o file/a",
    ] {
        desk.refuses(command, "cannot write");
    }
    desk.refuses("export a.ron --to three -o new/folder", "bad.png");
}

#[test]
fn what_would_never_end_is_refused() {
    let desk = Desk::new();
    desk.refuses(
        "bake diamond -o a.exr --set material.bake.environment=Some((source:BrightAreas(())))",
        "material.bake.environment",
    );
    let clips = |count| {
        format!(
            "check sprout --set material.clip=\"\" --set material.clips=[{}]",
            "(),".repeat(count)
        )
    };
    desk.run(&clips(1024));
    desk.refuses(&clips(1025), "the limit is 1024");
}

#[test]
fn check_names_what_a_key_misses() {
    let desk = Desk::new();
    let poses = r#"(name: "arm.mirror"), (name: "body.mirror"), (name: "typo")"#;
    let text = format!(
        r#"(version: 1, material: Kirby((balls: [(name: "body"), (name: "arm", mirror: true)],
            clips: [(keys: [(expression: "smug", balls: [{poses}])])])))"#
    );
    fs::write(desk.path("a.ron"), text).unwrap();
    let notes = String::from_utf8(desk.run("check a.ron").stderr).unwrap();
    for name in ["`typo`", "`body.mirror`", "`smug`"] {
        assert!(notes.contains(name), "{notes}");
    }
    assert!(!notes.contains("arm"), "{notes}");
    desk.refuses("check a.ron --set material.clip=\"dance\"", "`dance`");
}

#[cfg(unix)]
#[test]
fn a_map_beside_a_preset_in_a_linked_folder_is_saved_by_its_name() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("disk/deep/project")).unwrap();
    std::os::unix::fs::symlink("disk/deep/project", desk.path("link")).unwrap();
    desk.paint("link/sky.png", 8, 4);
    desk.run("match traced-ruby -o link/new/a.ron --set environment.source=File(\"link/sky.png\") --set material.bake.size=8");
    assert!(desk.text("link/new/a.ron").contains("File(\"../sky.png\")"));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_nothing_behind() {
    for signals in [&["TERM"][..], &["HUP", "TERM"]] {
        let desk = Desk::new();
        let mut render = desk
            .command("render diamond -o new/a.png --animate frames --size 8x8 --samples 1 --set turntable=(enabled:true,period_s:300)")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while fs::read_dir(desk.path("new")).map_or(0, Iterator::count) < 2 {
            assert!(render.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        for signal in signals {
            let kill = format!("kill -{signal} {}", render.id());
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap();
        }
        assert!(matches!(render.wait().unwrap().code(), Some(1 | 130)));
        assert!(desk.contents().is_empty(), "{signals:?}");
    }
}

#[test]
fn no_command_replaces_the_buffer_of_a_gltf_that_it_reads() {
    let desk = Desk::new();
    let corners = [
        [0_f32; 3],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0],
    ];
    let points = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].map(|index| corners[index]);
    // A buffer may have any name, even one that a command can write.
    fs::write(desk.path("points.glb"), bytemuck::bytes_of(&points)).unwrap();
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3",
            "min": [0, 0, 0], "max": [1, 1, 1],
        }],
        "bufferViews": [{"buffer": 0, "byteLength": 144}],
        "buffers": [{"uri": "points.glb", "byteLength": 144}],
    });
    fs::write(desk.path("a.gltf"), gltf.to_string()).unwrap();
    desk.run("stone a.gltf -o other.glb");
    desk.refuses("stone a.gltf -o points.glb", "this job reads");
}

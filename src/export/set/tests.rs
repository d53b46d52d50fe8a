use std::{fs, path::Path};

use glam::{Affine3A, Vec3};

use super::*;
use crate::{
    material::opening::Changes,
    preset::shipped,
    testing::{assert_fails, ball, exporter, piece_file},
};

fn request(inputs: &[&Path], pattern: PathBuf, template: &str) -> SetRequest {
    SetRequest {
        inputs: inputs
            .iter()
            .map(|path| SetInput::Named(path.into()))
            .collect(),
        changes: Changes {
            template: shipped::preset(template),
            assignments: vec!["ground.enabled=false".into()],
            gem: None,
        },
        picture: PictureRequest {
            path: pattern,
            size: UVec2::splat(24),
            term: "final".into(),
            samples: Some(1),
            transparent: false,
            time_s: 0.0,
            from_above: false,
            is_raw: false,
        },
        has_own_size: true,
        views: Vec::new(),
        all_variants: false,
        fit: false,
        atlas: None,
        table: None,
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| files::name(&entry.unwrap().path()))
        .collect();
    names.sort();
    names
}

fn bead(folder: &Path, name: &str) -> PathBuf {
    let made = piece_file(
        folder,
        [(
            "14k yellow gold",
            ball(8).transformed(Affine3A::from_scale(Vec3::splat(5.0))),
        )],
    );
    let path = folder.join(name);
    fs::rename(made, &path).unwrap();
    path
}

#[test]
fn a_catalogue_has_each_gold_from_each_view_and_a_failure_spares_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad, out) = (
        bead(folder.path(), "=A1.obj"),
        folder.path().join("torn.glb"),
        folder.path().join("out"),
    );
    fs::write(&bad, "glTF").unwrap();
    let mut request = request(
        &[&bad, &good],
        out.join("{name}_{variant}_{view}.png"),
        "shop",
    );
    request.views = vec!["hero".into(), "top".into()];
    request.table = Some(out.join("weights.csv"));
    assert_fails(
        exporter().write_set(&request, &Progress::default()),
        &["1 of 2", "torn.glb"],
    );

    let pictures = ["rose", "white", "yellow"]
        .map(|gold| ["hero", "top"].map(|view| format!("=A1_{gold}-gold_{view}.png")));
    assert_eq!(
        names_in(&out),
        [pictures.as_flattened(), &["weights.csv".into()]].concat()
    );
    let table = fs::read_to_string(out.join("weights.csv")).unwrap();
    assert!(
        table.contains("\n'=A1,Rose gold,14k rose gold,,,,,6."),
        "{table}"
    );
    assert_eq!(request.endangered().len(), 7);
}

#[test]
fn two_pictures_never_get_one_name_and_no_name_is_cut_or_read_as_a_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let long = "A ring with a {view} and a very long name indeed";
    let inputs = [format!("{long}.obj"), "Ring.obj".into(), "ring.OBJ".into()]
        .map(|name| bead(folder.path(), &name));
    let out = folder.path().join("out");
    let request = request(
        &inputs.each_ref().map(PathBuf::as_path),
        out.join("shot.png"),
        "",
    );
    exporter()
        .write_set(&request, &Progress::default())
        .unwrap();
    assert_eq!(
        names_in(&out),
        [
            format!("shot_{long}.png"),
            "shot_Ring.png".into(),
            "shot_ring-2.png".into()
        ]
    );
}

#[test]
fn icons_are_fitted_outlined_and_packed_in_every_size() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = request(
        &[Path::new("diamond"), Path::new("kirby")],
        folder.path().join("{name}_{size}.png"),
        "icons",
    );
    request.has_own_size = false;
    request.changes.assignments.extend(
        [
            "pictures.sizes=[50, 100]",
            "pictures.outline=0.05",
            "pictures.outline_color=(0, 1, 0)",
        ]
        .map(String::from),
    );
    request.atlas = Some(folder.path().join("all.png"));
    exporter()
        .write_set(&request, &Progress::default())
        .unwrap();

    let atlas = image::open(folder.path().join("all.png"))
        .unwrap()
        .into_rgba8();
    let places: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("all.json")).unwrap()).unwrap();
    for name in ["diamond_100", "kirby_100", "kirby_50"] {
        let icon = image::open(folder.path().join(name).with_extension("png"))
            .unwrap()
            .into_rgba8();
        let [x, y, w, h] = ["x", "y", "w", "h"]
            .map(|key| places["frames"][name]["frame"][key].as_u64().unwrap() as u32);
        assert_eq!(
            image::imageops::crop_imm(&atlas, x, y, w, h).to_image(),
            icon
        );

        let solid = || icon.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 200);
        let places = || solid().map(|(x, y, _)| (UVec2::new(x, y).as_vec2() + 0.5) / w as f32);
        let (low, high) = (
            places().reduce(glam::Vec2::min).unwrap(),
            places().reduce(glam::Vec2::max).unwrap(),
        );
        assert!(
            (low + high - 1.0).length() < 0.05
                && (0.85..0.95).contains(&(high - low).max_element()),
            "{name}: {low} {high}"
        );
        assert_eq!(solid().next().unwrap().2.0[..3], [0, 255, 0]);
    }
}

#[test]
fn a_stopped_set_goes_on_and_remakes_only_what_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = ["a.obj", "b.obj"].map(|name| bead(folder.path(), name));
    let out = folder.path().join("out");
    let mut request = request(&[&inputs[0], &inputs[1]], out.join("{name}.png"), "");
    // An atlas that is too large fails after the last picture, and so stops the set as Cancel would.
    request.picture.size = UVec2::new(crate::limits::IMAGE_SIDE, 1);
    request.atlas = Some(out.join("all.png"));
    assert_fails(
        exporter().write_set(&request, &Progress::default()),
        &["limit"],
    );
    let stamps = || ["a.png", "b.png"].map(|name| files::stamp(&out.join(name)).unwrap());
    let before = stamps();

    request.atlas = None;
    assert!(request.endangered().is_empty());
    fs::write(
        &inputs[1],
        fs::read_to_string(&inputs[1]).unwrap() + "# changed\n",
    )
    .unwrap();
    let progress = Progress::default();
    assert_eq!(exporter().write_set(&request, &progress).unwrap().len(), 2);
    assert!(
        progress
            .take_notices()
            .iter()
            .any(|notice| notice.contains("kept 1 pictures"))
    );
    assert!(stamps()[0] == before[0] && stamps()[1] != before[1]);
    assert_eq!(names_in(&out), ["a.png", "b.png"]);
}

#[test]
fn a_picture_never_replaces_what_another_input_reads() {
    let folder = tempfile::tempdir().unwrap();
    let (sky, preset) = (
        folder.path().join("diamond.png"),
        folder.path().join("lit.ron"),
    );
    let source = crate::testing::write_sky(&sky, 4, crate::testing::compass);
    crate::testing::preset("diamond", &[&format!("environment.source={source}")])
        .save(&preset)
        .unwrap();
    let before = fs::read(&sky).unwrap();
    let request = request(
        &[Path::new("diamond"), &preset],
        folder.path().join("{name}.png"),
        "",
    );
    assert_fails(
        exporter().write_set(&request, &Progress::default()),
        &["diamond.png", "reads"],
    );
    assert!(fs::read(&sky).unwrap() == before && folder.path().join("lit.png").exists());
}

use std::{fs, path::Path};

use anyhow::Result;
use glam::{Vec3, Vec4};

use super::{filter, output::MapOutput, read, seams, *};
use crate::{
    job::Progress,
    preset::{ColorSpace, CubeFace, FaceEdit, FaceOrder, Layout},
    testing::{assert_fails, compass, damaged, greatest_difference, random_direction},
};

fn write(map: &Map, path: &Path, layout: Layout) -> Result<Vec<std::path::PathBuf>> {
    MapOutput {
        path: path.into(),
        layout: Some(layout),
        ..MapOutput::default()
    }
    .plan(map.face_size())?
    .write(map, &Progress::default())
}

fn read(path: &Path, layout: Option<Layout>) -> Result<Map> {
    Ok(read::read(
        path,
        layout,
        FaceOrder::of(layout),
        ColorSpace::Auto,
        &mut |_| (),
        &Progress::default(),
    )?
    .0)
}

fn noise(size: usize, random: &mut fastrand::Rng) -> Map {
    let mut cube = Cube::from_fn(size, compass);
    cube.0
        .iter_mut()
        .flat_map(|face| &mut face.pixels)
        .for_each(|pixel| *pixel = Vec4::new(random.f32(), random.f32(), random.f32(), 1.0));
    Map::Cube(cube)
}

fn energy(cube: &Cube) -> f32 {
    let size = cube.size();
    let weight = |index: usize| {
        solid_angle_density(texel_center(
            (index % size) as isize,
            (index / size) as isize,
            size,
        ))
    };
    let sum: f32 = cube
        .0
        .iter()
        .flat_map(|face| face.pixels.iter().enumerate())
        .map(|(index, pixel)| pixel.x * weight(index))
        .sum();
    sum / (6.0 * (0..size * size).map(weight).sum::<f32>())
}

#[test]
fn every_layout_and_container_gives_back_its_texels() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for (index, &layout) in Layout::ALL
        .iter()
        .enumerate()
        .filter(|(_, layout)| **layout != Layout::Equirect)
    {
        for (extension, tolerance) in [
            ("exr", 0.0),
            ("HDR", 0.005),
            ("Png", 0.005),
            ("ktx2", 0.001),
            ("dds", 0.001),
        ] {
            let map = noise(random.usize(1..12), &mut random);
            let paths = write(
                &map,
                &folder.path().join(format!("{index}.{extension}")),
                layout,
            )
            .unwrap();
            let chosen = (layout == Layout::VcrossUnturned).then_some(layout);
            let back = read(&paths[random.usize(..paths.len())], chosen).unwrap();
            for (a, b) in map.images().iter().zip(back.images()) {
                assert!(
                    greatest_difference(a, b) <= tolerance,
                    "{layout:?} as {extension}"
                );
            }
        }
    }
}

#[test]
fn containers_also_hold_8_bits() {
    let folder = tempfile::tempdir().unwrap();
    let map = noise(5, &mut fastrand::Rng::with_seed(5));
    for path in ["a.ktx2", "a.dds"].map(|name| folder.path().join(name)) {
        MapOutput {
            path: path.clone(),
            encoding: Some(encoding::Encoding::Srgb8),
            ..MapOutput::default()
        }
        .plan(5)
        .unwrap()
        .write(&map, &Progress::default())
        .unwrap();
        let back = read(&path, None).unwrap();
        assert!(
            map.images()
                .iter()
                .zip(back.images())
                .all(|(a, b)| a.to_srgb8() == b.to_srgb8())
                && back != map
        );
    }
}

#[test]
fn a_panorama_shows_each_direction_where_the_cube_does() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    let paths = write(
        &Map::Cube(Cube::from_fn(32, compass)),
        &folder.path().join("a.exr"),
        Layout::Equirect,
    )
    .unwrap();
    let panorama = read(&paths[0], None).unwrap();
    let turned = panorama.to_cube(24, 90.0, &Progress::default()).unwrap();
    for direction in (0..200).map(|_| random_direction(&mut random)) {
        assert!(
            panorama
                .sample(direction)
                .abs_diff_eq(compass(direction), 0.01)
        );
        let anticlockwise = Vec3::new(direction.z, direction.y, -direction.x);
        assert!(
            turned
                .sample(anticlockwise)
                .abs_diff_eq(compass(direction), 0.015)
        );
    }
}

#[test]
fn a_resized_and_turned_panorama_shows_what_its_cube_does() {
    let color = |direction: Vec3| (1.0 + direction).extend(1.0);
    let place = |x, y| glam::vec2((x as f32 + 0.5) / 250.0, (y as f32 + 0.5) / 125.0);
    let panorama = |x, y| color(super::panorama_direction(place(x, y)));
    let source = Map::Panorama(Image::from_fn(250, 125, panorama));
    let progress = Progress::default();
    for (face_size, rotation_deg) in [(16, 37.0), (25, -200.0), (90, 0.0)] {
        let resized = source.to_panorama(face_size, rotation_deg, &progress);
        let cube = source.to_cube(face_size, rotation_deg, &progress);
        let (resized, cube) = (Map::Panorama(resized.unwrap()), Map::Cube(cube.unwrap()));
        for (got, wanted) in resized.survey(200).zip(cube.survey(200)) {
            assert!(got.abs_diff_eq(wanted, 0.01), "{got} against {wanted}");
        }
    }
}

#[test]
fn shrinking_blurring_and_prefiltering_keep_a_small_suns_energy() {
    let sun = Vec3::new(0.7, 0.69, 0.2).normalize();
    let progress = Progress::default();
    let cube = Cube::from_fn(64, |direction| {
        Vec4::splat(if direction.distance(sun) < 0.05 {
            3000.0
        } else {
            0.2
        })
        .with_w(1.0)
    });
    let map = Map::Cube(cube.clone());
    let wanted = energy(&cube);
    let mut results = vec![
        map.to_cube(13, 30.0, &progress).unwrap(),
        filter::blurred(&map, 12.0, &progress).unwrap(),
        filter::halved(&cube),
    ];
    results.extend(
        filter::ggx_mips(cube, &progress)
            .unwrap()
            .into_iter()
            .skip(2)
            .take(3),
    );
    for result in results {
        assert!(
            (energy(&result) / wanted - 1.0).abs() < 0.04,
            "{} against {wanted} at size {}",
            energy(&result),
            result.size()
        );
    }
}

#[test]
fn sharpening_shrinks_only_a_lamps_edge_and_leaves_no_ring() {
    // The texels across an edge that halves one of them, as shares of the step.
    let across_edge = |step: f32| {
        let texel = |x: usize, _| Vec4::splat(0.2 + step * (x as f32 - 3.5).clamp(0.0, 1.0));
        let cube = Cube(std::array::from_fn(|_| Image::from_fn(8, 8, texel)));
        let sharp = filter::sharpened(&cube);
        [3, 4, 5].map(|x| (sharp.0[0].at(x, 4).x - 0.2) / step)
    };
    for (step, halved) in [(0.5, 0.49..0.501), (200.0, 0.25..0.4)] {
        let [dark, middle, bright] = across_edge(step);
        assert!(dark.abs() < 1e-5 && (bright - 1.0).abs() < 1e-5);
        assert!(halved.contains(&middle), "{middle} on a step of {step}");
    }
}

#[test]
fn every_mip_keeps_the_energy_of_a_sun_wherever_it_lies() {
    let mut random = fastrand::Rng::with_seed(6);
    for size in [7, 12, 16, 24] {
        let mut cube = Cube::from_fn(size, compass);
        cube.0[random.usize(..6)].pixels[random.usize(..size * size)] =
            Vec4::splat(5000.0).with_w(1.0);
        let wanted = energy(&cube);
        for level in filter::mips(cube) {
            assert!((energy(&level) / wanted - 1.0).abs() < 0.001);
            // The sun is not made up for by brightening the whole sky.
            let darkest = Map::Cube(level.clone()).range().0;
            assert!(darkest < 1.5 || level.size() == 1, "{darkest} from {size}");
        }
    }
}

#[test]
fn the_seam_check_mends_a_shuffled_cube_and_leaves_a_good_one() {
    let detailed = |d: Vec3| compass((d * 5.0).map(f32::sin) + Vec3::new(d.y * d.z, d.x, 0.3));
    let good = Cube::from_fn(32, detailed);
    let progress = Progress::default();
    assert!(seams::check(&good).better.is_none());
    let edited = |cube: &Cube, edits: &[FaceEdit]| {
        grade::with_face_edits(
            &Map::Cube(cube.clone()),
            edits,
            |_| unreachable!(),
            &progress,
        )
        .unwrap()
    };
    let mistakes = [
        FaceEdit {
            turns: 1,
            ..FaceEdit::untouched(CubeFace::Py)
        },
        FaceEdit {
            face: CubeFace::Px,
            from: CubeFace::Nx,
            ..FaceEdit::default()
        },
        FaceEdit {
            face: CubeFace::Nx,
            from: CubeFace::Px,
            flip: true,
            ..FaceEdit::default()
        },
    ];
    let shuffled = edited(&good, &mistakes);
    assert_eq!(
        edited(&shuffled, &seams::check(&shuffled).better.unwrap().0),
        good
    );
}

#[test]
fn six_files_are_found_by_any_naming_and_a_missing_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let map = noise(4, &mut fastrand::Rng::with_seed(3));
    let written = write(&map, &folder.path().join("sky.exr"), Layout::Faces).unwrap();
    for (path, name) in written
        .iter()
        .zip(["Right", "Left", "Up", "Down", "Front", "Back"])
    {
        fs::rename(path, folder.path().join(format!("天空 {name} 2k.EXR"))).unwrap();
    }
    assert_eq!(read(folder.path(), None).unwrap(), map);
    fs::remove_file(folder.path().join("天空 Back 2k.EXR")).unwrap();
    assert_fails(read(folder.path(), None), &["nz", "missing"]);
}

#[test]
fn six_files_are_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sky_nz.png")).unwrap();
    assert_fails(
        write(
            &Map::Cube(Cube::from_fn(4, compass)),
            &folder.path().join("sky.png"),
            Layout::Faces,
        ),
        &["sky_nz.png"],
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_size_past_the_limit_is_refused_from_the_header() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("huge.hdr"),
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 40000\n",
    )
    .unwrap();
    assert_fails(
        read(&folder.path().join("huge.hdr"), None),
        &["huge.hdr", "16384"],
    );
}

#[test]
fn damaged_containers_give_an_error_that_names_the_file_or_a_sane_map() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    for extension in ["exr", "hdr", "png", "jpg", "ktx2", "dds"] {
        let path = folder.path().join(format!("sky.{extension}"));
        write(&noise(8, &mut random), &path, Layout::Hcross).unwrap();
        let clean = fs::read(&path).unwrap();
        let mut refused = 0;
        for _ in 0..150 {
            fs::write(&path, damaged(&clean, &mut random)).unwrap();
            match read(&path, None) {
                Ok(map) => assert!(
                    map.range().1.is_finite() && map.texel_count() < 1 << 20,
                    "{extension}"
                ),
                Err(error) => {
                    assert!(format!("{error:#}").contains("sky."), "{error:#}");
                    refused += 1;
                }
            }
        }
        assert!(refused > 10, "{extension}: only {refused} were refused");
    }
}

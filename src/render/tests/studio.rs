//! The lit ground, the lens and the finish of a photograph.

use glam::{UVec2, Vec3, Vec4};

use crate::{
    job::Progress,
    picture::Image,
    preset::Preset,
    render::{Shot, lens::Lens},
    testing::{exporter, greatest_difference, preset, shoot, write_sky},
};

const WHITE_SKY: &str =
    "environment.source=Dome((top: (1,1,1), horizon: (1,1,1), bottom: (1,1,1)))";

/// A traced stone on a lit ground that has no edge.
fn studio(assignments: &[&str]) -> Preset {
    let common = [
        "material.mode=Traced",
        "material.specular_strength=0",
        "material.traced.max_hits=64",
        "ground=(enabled: true, lit: true, radius: 1000)",
    ];
    preset("", &[&common, assignments].concat())
}

fn shot(preset: &Preset, side: u32, samples: u32) -> Shot {
    Shot {
        samples,
        ..Shot::of(preset, UVec2::splat(side))
    }
}

fn encoded(preset: &Preset, shot: &Shot) -> image::RgbaImage {
    let mut exporter = exporter();
    let progress = Progress::default();
    let scene = exporter.scene(preset, &progress).unwrap();
    let renderer = exporter.renderer().unwrap();
    let staged = renderer.stage(&scene).unwrap();
    renderer.encoded(&staged, shot, &progress).unwrap()
}

/// The integral of a picture from above, over a square of this half side.
fn integral(preset: &Preset, term: &str, half_side: f32, of: impl Fn(Vec4) -> f32) -> f32 {
    let image = shoot(
        preset,
        &Shot {
            lens: Lens::from_above(half_side),
            term: crate::render::terms::index(preset, term).unwrap(),
            transparent: true,
            ..shot(preset, 160, 16)
        },
    );
    let sum: f32 = image.pixels.iter().map(|pixel| of(*pixel)).sum();
    sum * (2.0 * half_side / 160.0).powi(2)
}

/// What escapes is found by the camera's tracer, and not by photons: light is reversible, so the share of an overhead
/// lamp's light that the stone sends back to the sky is how bright it looks from the lamp, under a white sky.
#[test]
fn the_light_on_the_ground_and_what_escapes_add_up_to_what_the_stone_took() {
    let folder = tempfile::tempdir().unwrap();
    let upper_half = |d: Vec3| Vec3::splat(f32::from(d.y > 0.0)).extend(1.0);
    let sky = write_sky(&folder.path().join("sky.exr"), 64, upper_half);
    for (ior, tilt_deg) in [(1.5, 0.0), (2.417, 50.0)] {
        let stone = [
            format!("material.ior={ior}"),
            format!("material.pose.tilt_deg={tilt_deg}"),
        ];
        let lit = studio(&[
            &stone[0],
            &stone[1],
            "ground.color=(0,0,0)",
            "environment.surroundings=0",
            "environment.lamps=[(shape: Disc, direction: (0,1,0), size_deg: (2,2))]",
        ]);
        let taken = integral(&lit, "ground-shadow", 2.0, |pixel| 1.0 - pixel.y);
        let landed = integral(&lit, "caustic", 20.0, |pixel| pixel.y);
        let source = format!("environment.source={sky}");
        let reversed = studio(&[&stone[0], &stone[1], "ground.enabled=false", &source]);
        let escaped = integral(&reversed, "final", 1.1, |pixel| pixel.y);

        let figures = format!("at {ior}, of {taken}, {landed} landed and {escaped} escaped");
        assert!(
            landed.min(escaped) > 0.1 * taken && taken > 1.5,
            "{figures}"
        );
        assert!(((landed + escaped) / taken - 1.0).abs() < 0.03, "{figures}");
    }
}

#[test]
fn a_clear_stone_on_a_white_ground_vanishes_under_a_white_sky() {
    let picture = |gain: &str| {
        let preset = studio(&[WHITE_SKY, "ground.color=(1,1,1)", "ground.drop=0.1", gain]);
        shoot(&preset, &shot(&preset, 48, 32))
    };
    let white = Image::from_fn(48, 48, |_, _| Vec4::ONE);
    // The photons leave noise, but must leave no bias.
    let errors: Vec<_> = picture("ground.caustic_gain=1")
        .pixels
        .iter()
        .map(|pixel| pixel.y - 1.0)
        .collect();
    let mean = |of: fn(&f32) -> f32| errors.iter().map(of).sum::<f32>() / errors.len() as f32;
    let (bias, noise) = (mean(|error| *error), mean(|error| error * error).sqrt());
    assert!(bias.abs() < 0.006 && noise < 0.02, "{bias} and {noise}");
    assert!(greatest_difference(&picture("ground.caustic_gain=0"), &white) > 0.3);
}

#[test]
fn a_coarser_ground_is_used_only_where_a_picture_is_too_small_to_show_it() {
    let preset = preset("photo-sapphire", &[]);
    let small = shot(&preset, 32, 16);
    let full = crate::render::lavapipe::SOFTWARE.ground;
    let map_side = |shot: &Shot| full.for_pixels(shot.pixel_width()).map_side;
    assert!(map_side(&small) < full.map_side);
    assert_eq!(map_side(&shot(&preset, 512, 16)), full.map_side);

    let fine = shoot(&preset, &small);
    let mut exporter = exporter();
    let progress = Progress::default();
    let scene = exporter.scene(&preset, &progress).unwrap();
    let renderer = exporter.renderer().unwrap();
    let staged = renderer.stage_for(&scene, &small).unwrap();
    let coarse = renderer.linear(&staged, &small, &progress).unwrap();
    let pairs = coarse.pixels.iter().zip(&fine.pixels);
    // The caustic is far brighter than white, so the error is taken after the benchmarks' tone curve.
    let seen = |pixel: &Vec4| (pixel.y / (1.0 + pixel.y)).powf(1.0 / 2.2);
    let squares: f32 = pairs.map(|(a, b)| (seen(a) - seen(b)).powi(2)).sum();
    let error = (squares / fine.pixels.len() as f32).sqrt();
    assert!(error < 0.01, "{error}");
}

#[test]
fn a_catcher_keeps_white_pure_and_a_transparent_shadow_is_black() {
    let preset = studio(&[
        WHITE_SKY,
        "ground.catcher=true",
        "background=Color((1,1,1))",
        "camera=(eye: (0, 9, 14))",
        "material.traced.absorption=(0.1, 3, 3)",
    ]);
    let opaque = encoded(&preset, &shot(&preset, 64, 4));
    assert_eq!(opaque.get_pixel(0, 0).0, [255; 4]);
    let painted = crate::testing::preset("traced-ruby", &["flare.strength=0"]);
    for preset in [preset, painted] {
        let cut_out = Shot {
            transparent: true,
            ..shot(&preset, 64, 4)
        };
        let normal = crate::render::terms::index(&preset, "normal").unwrap();
        let cover = shoot(
            &preset,
            &Shot {
                term: normal,
                ..cut_out
            },
        );
        let picture = encoded(&preset, &cut_out);
        let pixels = picture.pixels().zip(&cover.pixels);
        let beside: Vec<_> = pixels.filter(|(_, cover)| cover.w == 0.0).collect();
        assert!(beside.iter().any(|(pixel, _)| pixel[3] > 20));
        assert!(beside.iter().all(|(pixel, _)| pixel.0[..3] == [0; 3]));
    }
}

#[test]
fn the_grounds_light_outlasts_the_camera_but_not_the_pose() {
    let first = studio(&[WHITE_SKY]);
    let shot = shot(&first, 8, 1);
    let mut exporter = exporter();
    let progress = Progress::default();
    let mut stage = |preset: &Preset| {
        let scene = exporter.scene(preset, &progress).unwrap();
        exporter.renderer().unwrap().stage(&scene).unwrap()
    };
    let settled = stage(&first);
    let orbited = stage(&studio(&[
        WHITE_SKY,
        "camera.eye=(3,1,0)",
        "environment.intensity=2",
    ]));
    let turned = stage(&studio(&[WHITE_SKY, "material.pose.tilt_deg=20"]));
    let renderer = exporter.renderer().unwrap();
    renderer.settle_ground(&settled, &shot, &progress).unwrap();
    assert_eq!(orbited.unsettled_ground(&shot), None);
    assert_eq!(turned.unsettled_ground(&shot), Some(0));
}

#[test]
fn an_aperture_blurs_an_edge_by_its_distance_from_the_plane_of_focus() {
    // The girdle, seen from above, is a circle about 4 from the eye.
    let soft_pixels = |lens: &str| {
        let camera = format!("camera=(eye: (0, 4.2, 0), fov_deg: 50, {lens})");
        let preset = preset("", &["material.mode=Quick", &camera]);
        let cut_out = Shot {
            transparent: true,
            ..shot(&preset, 64, 64)
        };
        let pixels = shoot(&preset, &cut_out).pixels;
        pixels
            .iter()
            .filter(|pixel| (0.1..0.9).contains(&pixel.w))
            .count()
    };
    let pinhole = soft_pixels("aperture: 0");
    let focused = soft_pixels("aperture: 0.5, focus_distance: 4");
    let blurred = soft_pixels("aperture: 0.5, focus_distance: 2");
    assert!(
        focused < 2 * pinhole && blurred > 5 * pinhole,
        "{pinhole} {focused} {blurred}"
    );
}

#[test]
fn a_dark_ground_keeps_the_levels_between_two_bytes() {
    for level in [10.25, 10.5, 10.75] {
        let grey = crate::picture::color::decode(level / 255.0);
        let ground =
            format!("ground=(enabled: true, radius: 1000, color: ({grey}, {grey}, {grey}))");
        let camera = "camera=(eye: (20, 3, 0), target: (20, 0, 0.1))";
        let preset = preset("", &[&ground, camera, "background=Color((0,0,0))"]);
        let picture = encoded(&preset, &shot(&preset, 32, 1));
        let mean = picture
            .pixels()
            .map(|pixel| f32::from(pixel[1]))
            .sum::<f32>()
            / 1024.0;
        assert!((mean - level).abs() < 0.05, "{mean} for {level}");
    }
}

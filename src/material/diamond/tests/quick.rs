//! The quick stone against the traced one.

use glam::{UVec2, Vec3, Vec4};

use crate::{
    picture::{Image, color::encode},
    preset::Preset,
    render::Shot,
    testing::{faceted_ball, preset, render, shoot},
};

const QUICK: &str = "material.mode=Quick";
const WHITE_SKY: &str = "environment=(source: Lights((count: 0, floor: 1)))";

fn stone(assignments: &[&str]) -> Preset {
    let bare = [
        "flare.strength=0",
        "ground.enabled=false",
        "shadow.enabled=false",
    ];
    preset("traced-diamond", &[&bare, assignments].concat())
}

/// As a display shows it, with alpha.
fn shown(preset: &Preset, side: u32, samples: u32) -> Image {
    let shot = Shot {
        samples,
        transparent: true,
        ..Shot::of(preset, UVec2::splat(side))
    };
    let mut picture = shoot(preset, &shot);
    for pixel in &mut picture.pixels {
        let light = pixel.truncate();
        *pixel = (light / (1.0 + light)).map(encode).extend(pixel.w);
    }
    picture
}

/// The mean square of a measure, over the pixels that the stone covers in `picture`.
fn mean_square(picture: &Image, measure: impl Fn(usize) -> Vec4) -> f32 {
    let covered = (0..picture.pixels.len()).filter(|at| picture.pixels[*at].w > 0.99);
    let squares: Vec<_> = covered
        .map(|at| measure(at).truncate().length_squared() / 3.0)
        .collect();
    assert!(squares.len() > 1000);
    squares.iter().sum::<f32>() / squares.len() as f32
}

fn decibels(picture: &Image, truth: &Image) -> f32 {
    -10.0 * mean_square(truth, |at| picture.pixels[at] - truth.pixels[at]).log10()
}

#[test]
fn a_clear_stone_vanishes_in_a_white_furnace() {
    for (shape, hits) in [
        ("Round", 12),
        ("Emerald", 1),
        ("Heart", 12),
        ("Marquise", 128),
    ] {
        let cut = format!("material.stone=Cut((shape: {shape}))");
        let hits = format!("material.quick.hits={hits}");
        let picture = render(
            &stone(&[QUICK, WHITE_SKY, "background=Environment", &cut, &hits]),
            "final",
            48,
        );
        let is_white = |pixel: &Vec4| pixel.truncate().abs_diff_eq(Vec3::ONE, 0.02);
        assert!(picture.pixels.iter().all(is_white), "{shape}, {hits}");
    }
}

#[test]
fn it_comes_close_to_the_traced_stone_and_closer_with_more_hits() {
    let folder = tempfile::tempdir().unwrap();
    let ball = folder.path().join("ball.gcs");
    std::fs::write(&ball, faceted_ball(700)).unwrap();
    let ruby = "material.traced.absorption=(0.08, 2.2, 1.3)";
    for (source, optics) in [
        ("Cut((shape: Round))", "material.ior=2.417"),
        ("Cut((shape: Marquise, length_to_width: 1.9))", ruby),
        (
            "Cut((shape: Emerald, length_to_width: 1.4))",
            "material.ior=1.58",
        ),
        (&format!("File({ball:?})"), "material.ior=1.5"),
    ] {
        let source = format!("material.stone={source}");
        let scene = [
            "environment.source=Sunset",
            "material.traced.dispersion=0",
            &source,
            optics,
        ];
        let truth = shown(&stone(&scene), 128, 8);
        let score = |hits: u32| {
            let hits = format!("material.quick.hits={hits}");
            let quick = stone(&[&scene[..], &[QUICK, &hits]].concat());
            decibels(&shown(&quick, 128, 4), &truth)
        };
        let [few, usual] = [1, 12].map(score);
        assert!(
            usual > 24.0 && usual > few,
            "{source}: {few} and {usual} dB"
        );
    }
}

#[test]
fn dispersion_makes_fire() {
    let fire = |dispersion: &str| -> f32 {
        let picture = render(&stone(&[QUICK, dispersion]), "fire", 128);
        picture
            .pixels
            .iter()
            .map(|pixel| pixel.truncate().max_element())
            .sum()
    };
    assert!(fire("material.traced.dispersion=0") < 0.01);
    assert!(fire("material.traced.dispersion=0.044") > 50.0);
}

#[test]
fn it_turns_more_calmly_than_one_traced_sample() {
    let shimmer = |mode: &str| {
        let [before, now, after] = [9.0, 9.1, 9.2].map(|spin_deg| {
            let spin = format!("material.pose.spin_deg={spin_deg}");
            shown(&stone(&[mode, &spin]), 128, 1)
        });
        // Steady change cancels in the second difference, and twinkling does not.
        mean_square(&now, |at| {
            before.pixels[at] - 2.0 * now.pixels[at] + after.pixels[at]
        })
        .sqrt()
    };
    let [quick, traced] = [QUICK, "material.mode=Traced"].map(shimmer);
    assert!(quick < 0.6 * traced, "{quick} against {traced}");
}

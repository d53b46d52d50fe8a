use glam::{UVec2, Vec3, Vec4};

use super::search;
use crate::{
    job::Progress,
    picture::{color::encode, tone},
    preset::{DiamondMode, Preset},
    render::Shot,
    testing::{exporter, preset, shoot},
};

const SMALL: [&str; 3] = [
    "material.bake.size=32",
    "material.traced.max_hits=12",
    "flare.strength=0",
];

/// The mean of each displayed channel over the stone, and in `w` the spread of its brightness.
fn mean_and_spread(preset: &Preset) -> Vec4 {
    let shot = Shot {
        samples: 1,
        transparent: true,
        ..Shot::of(preset, UVec2::splat(96))
    };
    let pixels = shoot(preset, &shot).pixels;
    let covered = pixels.iter().filter(|pixel| pixel.w > 0.999);
    let show = |pixel: &Vec4| tone::mapped(pixel.truncate(), &preset.display).map(encode);
    let shown: Vec<_> = covered.map(show).collect();
    let count = shown.len() as f32;
    let mean = shown.iter().sum::<Vec3>() / count;
    let squares = shown
        .iter()
        .map(|color| ((color - mean).element_sum() / 3.0).powi(2));
    mean.extend((squares.sum::<f32>() / count).sqrt())
}

fn matched(preset: &Preset) -> Preset {
    exporter().matched(preset, &Progress::default()).unwrap()
}

#[test]
fn a_match_has_the_traced_colour_and_is_not_washed_out() {
    for name in ["traced-ruby", "traced-diamond"] {
        let traced = preset(name, &SMALL);
        let cheap = matched(&traced);
        assert_eq!(cheap.diamond().unwrap().mode, DiamondMode::Cubemap);
        let [got, wanted] = [&cheap, &traced].map(mean_and_spread);
        assert!(
            got.abs_diff_eq(wanted, 0.08),
            "{name}: {got} against {wanted}"
        );
    }
}

#[test]
fn a_match_that_gains_nothing_keeps_the_settings() {
    let once = matched(&preset("traced-sapphire", &SMALL));
    assert_eq!(matched(&once), once);
}

#[test]
fn the_search_finds_the_foot_of_a_slanting_valley() {
    let error = |at: &[f32]| 20.0 * (at[0] - at[1] + 0.2).powi(2) + (at[0] + at[1] - 1.2).powi(2);
    let best = search::minimise(vec![0.1, 0.1], error, &Progress::default()).unwrap();
    assert!(
        (best[0] - 0.5).abs() < 0.03 && (best[1] - 0.7).abs() < 0.03,
        "{best:?}"
    );
}

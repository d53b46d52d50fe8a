use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{appearance::Appearance, search};
use crate::{
    job::Progress,
    picture::{
        color::{decode, encode},
        tone,
    },
    preset::{DiamondMode, Display, Preset, ToneMap},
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
fn a_match_does_not_get_its_contrast_from_a_glaring_reflection() {
    let cheap = matched(&preset("traced-sapphire", &SMALL));
    let strength = cheap.diamond().unwrap().reflect_strength;
    assert!(strength < 2.0, "{strength}");
}

#[test]
fn a_match_that_gains_nothing_keeps_the_settings() {
    let once = matched(&preset("traced-sapphire", &SMALL));
    assert_eq!(matched(&once), once);
}

#[test]
fn a_stone_that_swings_from_bright_to_dark_is_not_taken_for_a_steady_one() {
    let facets = |shift: f32| {
        [0.4, 0.5, 0.6]
            .map(|shown| Vec3::splat(decode(shown + shift)))
            .to_vec()
    };
    let seen_with =
        |shifts: [f32; 3]| Appearance::of(&shifts.map(facets).to_vec(), &plain_display());
    // Both have the same own view, and the same mean of the others.
    let misfit = seen_with([0.0, -0.2, 0.2]).misfit(&seen_with([0.0; 3]));
    assert!(misfit.own_view == 0.0 && misfit.total > 0.04, "{misfit:?}");
}

#[test]
fn a_stone_that_is_flat_from_every_side_is_not_taken_for_a_lively_one() {
    let [dark, bright] = [0.3, 0.7].map(|shown| Vec3::splat(decode(shown)));
    let lively = vec![vec![dark, bright]; 3];
    let flat = vec![vec![dark, bright], vec![dark; 2], vec![bright; 2]];
    let [lively, flat] = [lively, flat].map(|views| Appearance::of(&views, &plain_display()));
    let misfit = flat.misfit(&lively);
    assert!(misfit.total > 0.04, "{misfit:?}");
}

fn plain_display() -> Display {
    Display {
        tone_map: ToneMap::Clip,
        ..Display::default()
    }
}

fn assert_search_ends_at(wanted: [f32; 2], errors: impl Fn(&[f32]) -> Vec<f32> + Sync) {
    let best = search::least_squares(vec![0.1, 0.1], errors, &Progress::default()).unwrap();
    assert!(
        Vec2::from_slice(&best).abs_diff_eq(wanted.into(), 0.002),
        "{best:?}"
    );
}

#[test]
fn the_search_finds_the_foot_of_a_narrow_slanting_valley() {
    assert_search_ends_at([0.5, 0.7], |at| {
        vec![at[0] - at[1] + 0.2, 0.03 * (at[0] + at[1] - 1.2)]
    });
}

#[test]
fn the_search_goes_on_along_a_bound() {
    assert_search_ends_at([1.0, 0.5], |at| {
        assert!(at.iter().all(|part| (0.0..=1.0).contains(part)), "{at:?}");
        vec![at[0] - 1.6, at[1] - 0.5 * at[0]]
    });
}

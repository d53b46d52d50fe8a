//! The denoiser, and pictures that end when they are clean.

use glam::{UVec2, Vec3};

use crate::{
    picture::Image,
    preset::Preset,
    render::Shot,
    testing::{greatest_difference, preset, render, shoot},
};

const SIDE: u32 = 64;
const SATIN: &str = "material.looks.0.look=Metal((finish: Satin))";

fn close_up(more: &[&str]) -> Preset {
    let stage = [
        "ground.enabled=false",
        "flare.strength=0",
        "camera=(eye: (1, 2, 3), target: (0, 0.55, 0), fov_deg: 7)",
    ];
    preset("solitaire", &[&stage[..], more].concat())
}

fn taken(preset: &Preset, samples: u32, is_raw: bool) -> Image {
    shoot(
        preset,
        &Shot {
            samples,
            is_raw,
            ..Shot::of(preset, UVec2::splat(SIDE))
        },
    )
}

fn toned(picture: &Image) -> Vec<Vec3> {
    let light = picture.pixels.iter().map(|pixel| pixel.truncate());
    light
        .map(|light| (light / (1.0 + light)).powf(1.0 / 2.2))
        .collect()
}

fn mean_square(first: &[Vec3], second: &[Vec3], counts: impl Fn(usize) -> bool) -> f32 {
    let squares: Vec<_> = (0..first.len())
        .filter(|index| counts(*index))
        .map(|index| first[index].distance_squared(second[index]))
        .collect();
    squares.iter().sum::<f32>() / squares.len() as f32
}

#[test]
fn satin_is_smoothed_toward_the_truth_and_the_sparkles_stay_as_they_are() {
    let ring = close_up(&[SATIN]);
    let [raw, denoised, truth] =
        [(8, true), (8, false), (128, true)].map(|(samples, is_raw)| taken(&ring, samples, is_raw));
    let [metal, stone] = ["mask-1", "mask-2"].map(|term| render(&ring, term, SIDE));
    let error = |picture| {
        mean_square(&toned(picture), &toned(&truth), |index| {
            metal.pixels[index].x > 0.5
        })
    };
    assert!(
        error(&denoised) < 0.6 * error(&raw),
        "{} against {}",
        error(&denoised),
        error(&raw)
    );
    let sum = |picture: &Image, indices: &[usize]| {
        indices
            .iter()
            .map(|index| picture.pixels[*index].truncate())
            .sum::<Vec3>()
    };
    let covered = |mask: &Image| {
        (0..mask.pixels.len())
            .filter(|index| mask.pixels[*index].x > 0.5)
            .collect::<Vec<_>>()
    };
    assert!(
        (sum(&denoised, &covered(&metal)) / sum(&raw, &covered(&metal)))
            .abs_diff_eq(Vec3::ONE, 0.02)
    );

    let mut brightest = covered(&stone);
    brightest.sort_by(|a, b| {
        raw.pixels[*b]
            .element_sum()
            .total_cmp(&raw.pixels[*a].element_sum())
    });
    brightest.truncate(brightest.len().div_ceil(200));
    assert!(
        brightest.len() > 1
            && (sum(&denoised, &brightest) / sum(&raw, &brightest)).abs_diff_eq(Vec3::ONE, 0.05)
    );

    let polished = close_up(&[]);
    assert_eq!(taken(&polished, 4, false), taken(&polished, 4, true));
}

#[test]
fn a_denoised_turntable_flickers_less_than_a_raw_one() {
    let turned = |degrees: f32| close_up(&[SATIN, &format!("environment.rotation_deg={degrees}")]);
    let frames = [0.0, 4.0, 8.0].map(turned);
    let metal = render(&frames[0], "mask-1", SIDE);
    // Even motion cancels in the second difference, and flicker does not.
    let flicker = |is_raw| {
        let [first, middle, last] = frames
            .each_ref()
            .map(|frame| toned(&taken(frame, 4, is_raw)));
        let between: Vec<_> = first
            .iter()
            .zip(last)
            .map(|(first, last)| first.midpoint(last))
            .collect();
        mean_square(&middle, &between, |index| metal.pixels[index].x > 0.5)
    };
    let (denoised, raw) = (flicker(false), flicker(true));
    assert!(denoised < 0.7 * raw, "{denoised} against {raw}");
}

#[test]
fn a_picture_that_ends_when_it_is_clean_is_as_close_to_the_truth_as_it_claims() {
    let ring = close_up(&["material.looks.1.look=Gem((dispersion: 0))"]);
    let small = Shot::of(&ring, UVec2::splat(32));
    let clean = shoot(
        &ring,
        &Shot {
            until_clean: true,
            ..small
        },
    );
    let truth = shoot(
        &ring,
        &Shot {
            samples: 1023,
            ..small
        },
    );
    let error = (mean_square(&toned(&clean), &toned(&truth), |_| true) / 3.0).sqrt();
    assert!(
        error < 0.009 && greatest_difference(&clean, &truth) > 0.0,
        "{error}"
    );
}

//! Tunes the cheap shader to the traced stone.
//!
//! It matches how displayed brightness is distributed in each channel, over views all round the stone. Matching pixel
//! by pixel gives a dull stone, since the two patterns of facets cannot line up.

use anyhow::{Result, ensure};
use glam::{UVec2, Vec3};
use rayon::prelude::*;

use super::{terms::*, world_from_stone};
use crate::{
    cubemap::{grade, spiral_direction},
    job::Progress,
    preset::{Camera, Diamond, DiamondMode, MapSource, Preset, Slot},
    render::{Renderer, Shot, lens::Lens, terms::Term},
    scene::Store,
};

const VIEWS: usize = 24;
const VIEW_SIDE: u32 = 48;
const QUANTILES: usize = 32;

/// One pixel of the cheap stone, with every strength at 1.
struct Ingredients {
    behind: Vec3,
    back_map: Vec3,
    front_map: Vec3,
    reflection: Vec3,
    specular: Vec3,
}

/// The logarithms of the tuned values, each with its start, its range and how strongly it is held to the start.
const KNOBS: [(f32, f32, f32, f32); 9] = [
    (0.3, 0.01, 2.0, 1.0),   // back_strength
    (1.0, 0.2, 5.0, 3.0),    // front_strength
    (0.5, 0.02, 3.0, 1.0),   // reflect_strength
    (0.4, 0.005, 50.0, 0.0), // the interior map's intensity
    (1.2, 0.4, 4.0, 0.3),    // its contrast
    (1.0, 0.3, 2.5, 3.0),    // its saturation
    (1.0, 0.002, 1.0, 0.1),  // tint, red
    (1.0, 0.002, 1.0, 0.1),  // green
    (1.0, 0.002, 1.0, 0.1),  // blue
];

fn tuned(diamond: &Diamond, knobs: &[f32; 9]) -> Diamond {
    let [
        back_strength,
        front_strength,
        reflect_strength,
        intensity,
        contrast,
        saturation,
        r,
        g,
        b,
    ] = knobs.map(|knob| (knob.exp() * 1e4).round() / 1e4);
    let refract_map = Slot {
        intensity,
        contrast,
        saturation,
        ..diamond.refract_map.clone()
    };
    Diamond {
        back_strength,
        front_strength,
        reflect_strength,
        tint: Vec3::new(r, g, b),
        refract_map,
        ..diamond.clone()
    }
}

/// `final` as `shaders/diamond/portable/cubemap.wgsl` sums it.
fn shade(pixel: &Ingredients, diamond: &Diamond) -> Vec3 {
    let interior = |texel| grade::graded(texel, &diamond.refract_map);
    let inside = pixel.behind * diamond.back_strength
        + interior(pixel.back_map)
        + interior(pixel.front_map) * diamond.front_strength;
    diamond.tint * inside + pixel.reflection * diamond.reflect_strength + pixel.specular
}

/// The quantiles of each channel and of their mean, over all views, and then the mean of each view.
fn statistics(views: &[Vec<Vec3>], exposure: f32) -> Vec<f32> {
    let display = |light: &Vec3| (light * exposure / (1.0 + light * exposure)).powf(1.0 / 2.2);
    let shown: Vec<Vec<Vec3>> = views
        .iter()
        .map(|view| view.iter().map(display).collect())
        .collect();
    let quantiles = |weights: Vec3| {
        let mut values: Vec<u32> = shown
            .iter()
            .flatten()
            .map(|color| color.dot(weights).to_bits())
            .collect();
        values.sort_unstable();
        (0..QUANTILES)
            .map(move |i| f32::from_bits(values[(2 * i + 1) * values.len() / (2 * QUANTILES)]))
    };
    let means = shown
        .iter()
        .map(|view| view.iter().sum::<Vec3>().element_sum() / (3 * view.len().max(1)) as f32);
    [
        Vec3::X,
        Vec3::Y,
        Vec3::Z,
        Vec3::splat(1.0 / 3.0),
        Vec3::splat(1.0 / 3.0),
    ]
    .into_iter()
    .flat_map(quantiles)
    .chain(means)
    .collect()
}

/// Returns the preset in `Cubemap` mode. An interior map from a file is kept; any other becomes the bake.
pub fn matched(
    diamond: &Diamond,
    preset: &Preset,
    store: &Store,
    renderer: &mut Renderer,
    progress: &Progress,
) -> Result<Preset> {
    let mut plain = Diamond {
        mode: DiamondMode::Cubemap,
        color: Vec3::ONE,
        ..diamond.clone()
    };
    if !matches!(plain.refract_map.source, MapSource::File(_)) {
        plain.refract_map = Slot {
            source: MapSource::Baked,
            ..Slot::default()
        };
    }
    plain = tuned(&plain, &[0.0; 9]);
    let with = |diamond: Diamond| Preset {
        material: crate::preset::Material::Diamond(diamond.into()),
        ..preset.clone()
    };

    let mut photograph = |diamond: Diamond,
                          terms: &[Term],
                          progress: Progress|
     -> Result<Vec<Vec<Vec<glam::Vec4>>>> {
        let scene = store.scene(&with(diamond), &progress.span(0.0, 0.5))?;
        let staged = renderer.stage(&scene)?;
        let mut views = Vec::new();
        for view in 0..VIEWS {
            let distance = preset.camera.distance().max(1.5);
            let eye = world_from_stone(&scene) * spiral_direction(view, 2 * VIEWS + 4) * distance;
            let camera = Camera {
                eye,
                target: Vec3::ZERO,
                fov_deg: 2.0 * distance.recip().asin().to_degrees(),
                ..preset.camera.clone()
            };
            let shot = Shot {
                lens: Lens::of(&camera),
                samples: 1,
                transparent: true,
                flare: false,
                ..Shot::of(preset, UVec2::splat(VIEW_SIDE))
            };
            let part = progress.span(0.5, 1.0).part(view, VIEWS);
            let mut take = |term: &Term| {
                let shot = Shot {
                    term: staged.technique.term_index(term.name)?,
                    ..shot
                };
                Ok(renderer.linear(&staged, &shot, &part)?.pixels)
            };
            views.push(terms.iter().map(&mut take).collect::<Result<_>>()?);
        }
        Ok(views)
    };
    let truth = photograph(
        Diamond {
            mode: DiamondMode::Traced,
            ..diamond.clone()
        },
        &[REFLECTION, TRANSMISSION, SPECULAR],
        progress.span(0.0, 0.2),
    )?;
    let names = [
        BACK_REFRACT,
        BACK_REFLECT,
        FRONT_REFRACT,
        ENV_COLOR,
        FRONT_REFLECT,
        SPECULAR,
    ];
    let unboosted = Slot {
        tint: Vec3::ONE,
        highlight_boost: 0.0,
        ..plain.refract_map.clone()
    };
    let cheap = photograph(
        Diamond {
            refract_map: unboosted,
            ..plain.clone()
        },
        &names,
        progress.span(0.2, 0.7),
    )?;

    let truth: Vec<Vec<Vec3>> = truth
        .iter()
        .map(|terms| {
            covered(terms)
                .map(|colors| colors.into_iter().sum())
                .collect()
        })
        .collect();
    ensure!(
        truth.iter().any(|view| !view.is_empty()),
        "the stone is too thin to be seen, so there is nothing to match"
    );
    let ingredients = |c: Vec<Vec3>| Ingredients {
        behind: c[0],
        back_map: c[1],
        front_map: c[2],
        reflection: c[3] * c[4],
        specular: c[5],
    };
    let cheap: Vec<Vec<_>> = cheap
        .iter()
        .map(|terms| covered(terms).map(ingredients).collect())
        .collect();

    let exposure = preset.display.exposure_ev.exp2();
    let wanted = statistics(&truth, exposure);
    let error = |knobs: &[f32; 9]| {
        let trial = tuned(&plain, knobs);
        let views: Vec<Vec<_>> = cheap
            .iter()
            .map(|view| view.iter().map(|pixel| shade(pixel, &trial)).collect())
            .collect();
        let misfit: f32 = statistics(&views, exposure)
            .iter()
            .zip(&wanted)
            .map(|(got, want)| (got - want).powi(2))
            .sum();
        let strain: f32 = knobs
            .iter()
            .zip(KNOBS)
            .map(|(knob, (start, .., hold))| hold * (knob - start.ln()).powi(2))
            .sum();
        misfit + 1e-3 * strain
    };
    let best = minimise(error, &progress.span(0.7, 1.0))?;
    Ok(with(tuned(&plain, &best)))
}

/// The colours of every term, for each pixel that the stone covers.
fn covered(terms: &[Vec<glam::Vec4>]) -> impl Iterator<Item = Vec<Vec3>> {
    (0..terms[0].len())
        .filter(|i| terms[0][*i].w > 0.5)
        .map(|i| terms.iter().map(|term| term[i].truncate()).collect())
}

/// Hooke and Jeeves' pattern search, since quantiles have no useful gradient.
fn minimise(error: impl Fn(&[f32; 9]) -> f32 + Sync, progress: &Progress) -> Result<[f32; 9]> {
    const ROUNDS: usize = 30;
    let clamped = |knobs: [f32; 9]| -> [f32; 9] {
        std::array::from_fn(|i| knobs[i].clamp(KNOBS[i].1.ln(), KNOBS[i].2.ln()))
    };
    let start = KNOBS.map(|knob| knob.0.ln());
    let (mut best, mut step) = ((error(&start), start), 0.5);
    for round in 0..ROUNDS {
        progress.report(round as f32 / ROUNDS as f32)?;
        let before = best.1;
        let improve = |best: &mut (f32, [f32; 9]), trials: [[f32; 9]; 2]| {
            let scored: Vec<_> = trials
                .into_par_iter()
                .map(clamped)
                .map(|trial| (error(&trial), trial))
                .collect();
            *best = scored.into_iter().fold(
                *best,
                |best, trial| if trial.0 < best.0 { trial } else { best },
            );
        };
        for knob in 0..KNOBS.len() {
            let trials = [-step, step].map(|change| {
                std::array::from_fn(|i| best.1[i] + if i == knob { change } else { 0.0 })
            });
            improve(&mut best, trials);
        }
        if best.1 == before {
            step /= 2.0;
        }
        let onward = [0.5, 1.5]
            .map(|stride| std::array::from_fn(|i| best.1[i] + stride * (best.1[i] - before[i])));
        improve(&mut best, onward);
        if step < 0.02 {
            break;
        }
    }
    Ok(best.1)
}

//! How a stone looks on the screen, whatever the pattern of its facets.

use glam::Vec3;

use super::photographer::Views;
use crate::{
    picture::{color::encode, tone},
    preset::Display,
};

const QUANTILES: usize = 16;
/// The share of the misfit that comes from the artist's own view. One view of the cheap shader is
/// flat or lively by chance, and a greater share would make every other view pay for that.
const OWN_VIEW_SHARE: f32 = 0.2;

pub struct Appearance {
    own_view: Statistics,
    /// The mean of the looks from all round. It tells a lively stone from one that is flat from
    /// every side, but bright from some and dark from others.
    typical: Statistics,
    /// The look of all those views' pixels together. It tells a steady stone from one that swings
    /// between bright and dark as it turns.
    pooled: Statistics,
}

/// The root mean square difference between two appearances, where 1 is from black to white.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    pub own_view: f32,
    pub total: f32,
}

/// One picture, in sRGB.
#[derive(Clone, Copy, Default)]
struct Statistics {
    brightness: [f32; QUANTILES],
    /// The strongest channel less the weakest, which white light washes out.
    chroma: [f32; QUANTILES],
    mean: Vec3,
}

impl Appearance {
    pub fn of(views: &Views<Vec3>, display: &Display) -> Self {
        let show = |light: &Vec3| tone::mapped(*light, display).min(Vec3::ONE).map(encode);
        let show_view = |view: &Vec<Vec3>| view.iter().map(show).collect();
        let shown: Views<_> = views.iter().map(show_view).collect();
        let all_round: Vec<_> = shown[1..].iter().map(|view| Statistics::of(view)).collect();
        Self {
            own_view: Statistics::of(&shown[0]),
            typical: Statistics::mean_of(&all_round),
            pooled: Statistics::of(&shown[1..].concat()),
        }
    }

    /// Weighted, so that their squares add up to the square of the total misfit.
    pub fn differences(&self, wanted: &Self) -> impl Iterator<Item = f32> {
        let round_share = (1.0 - OWN_VIEW_SHARE) / 2.0;
        (self.own_view.differences(&wanted.own_view, OWN_VIEW_SHARE))
            .chain(self.typical.differences(&wanted.typical, round_share))
            .chain(self.pooled.differences(&wanted.pooled, round_share))
    }

    pub fn misfit(&self, wanted: &Self) -> Misfit {
        Misfit {
            own_view: length(self.own_view.differences(&wanted.own_view, 1.0)),
            total: length(self.differences(wanted)),
        }
    }
}

impl Statistics {
    fn of(colors: &[Vec3]) -> Self {
        if colors.is_empty() {
            return Self::default();
        }
        Self {
            brightness: quantiles(colors, |color| color.element_sum() / 3.0),
            chroma: quantiles(colors, |color| color.max_element() - color.min_element()),
            mean: colors.iter().sum::<Vec3>() / colors.len() as f32,
        }
    }

    fn mean_of(looks: &[Self]) -> Self {
        let share = (looks.len() as f32).recip();
        let mut mean = Self::default();
        for look in looks {
            for index in 0..QUANTILES {
                mean.brightness[index] += share * look.brightness[index];
                mean.chroma[index] += share * look.chroma[index];
            }
            mean.mean += share * look.mean;
        }
        mean
    }

    /// Brightness, chroma and mean colour each get a third of the `share`.
    fn differences(&self, other: &Self, share: f32) -> impl Iterator<Item = f32> {
        let parts: [(&[f32], &[f32]); 3] = [
            (&self.brightness, &other.brightness),
            (&self.chroma, &other.chroma),
            (self.mean.as_ref(), other.mean.as_ref()),
        ];
        parts.into_iter().flat_map(move |(own, others)| {
            let weight = (share / 3.0 / own.len() as f32).sqrt();
            own.iter().zip(others).map(move |(a, b)| weight * (a - b))
        })
    }
}

fn quantiles(colors: &[Vec3], measure: impl Fn(&Vec3) -> f32) -> [f32; QUANTILES] {
    let mut values: Vec<_> = colors.iter().map(measure).collect();
    values.sort_unstable_by(f32::total_cmp);
    std::array::from_fn(|index| values[(2 * index + 1) * values.len() / (2 * QUANTILES)])
}

fn length(parts: impl Iterator<Item = f32>) -> f32 {
    parts.map(|part| part * part).sum::<f32>().sqrt()
}

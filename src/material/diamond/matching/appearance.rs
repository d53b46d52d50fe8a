//! How a stone looks on the screen, whatever the pattern of its facets.

use glam::Vec3;

use super::photographer::Views;
use crate::{
    picture::{color::encode, tone},
    preset::Display,
};

const QUANTILES: usize = 16;
/// The share of the misfit that comes from the artist's own view.
const OWN_VIEW_WEIGHT: f32 = 0.4;

pub struct Appearance {
    own_view: Look,
    /// The mean of the looks from all round. Pooling their pixels instead would let a stone that is
    /// flat from every side pass for a lively one, by being bright from some and dark from others.
    all_round: Look,
}

/// The root mean square difference between two appearances, where 1 is from black to white.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    pub own_view: f32,
    pub all_round: f32,
}

/// One picture, in sRGB.
#[derive(Clone, Copy, Default)]
struct Look {
    brightness: [f32; QUANTILES],
    /// The strongest channel less the weakest, which white light washes out.
    chroma: [f32; QUANTILES],
    mean: Vec3,
}

impl Appearance {
    pub fn of(views: &Views<Vec3>, display: &Display) -> Self {
        let looks: Vec<_> = views.iter().map(|view| Look::of(view, display)).collect();
        Self {
            own_view: looks[0],
            all_round: Look::mean_of(&looks[1..]),
        }
    }

    pub fn misfit(&self, wanted: &Self) -> Misfit {
        Misfit {
            own_view: self.own_view.distance(&wanted.own_view),
            all_round: self.all_round.distance(&wanted.all_round),
        }
    }
}

impl Misfit {
    pub fn total(self) -> f32 {
        let own = OWN_VIEW_WEIGHT * self.own_view.powi(2);
        let round = (1.0 - OWN_VIEW_WEIGHT) * self.all_round.powi(2);
        (own + round).sqrt()
    }
}

impl Look {
    fn of(pixels: &[Vec3], display: &Display) -> Self {
        if pixels.is_empty() {
            return Self::default();
        }
        let show = |light: &Vec3| tone::mapped(*light, display).min(Vec3::ONE).map(encode);
        let shown: Vec<_> = pixels.iter().map(show).collect();
        Self {
            brightness: quantiles(&shown, |color| color.element_sum() / 3.0),
            chroma: quantiles(&shown, |color| color.max_element() - color.min_element()),
            mean: shown.iter().sum::<Vec3>() / shown.len() as f32,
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

    fn distance(&self, other: &Self) -> f32 {
        let brightness = mean_square_difference(&self.brightness, &other.brightness);
        let chroma = mean_square_difference(&self.chroma, &other.chroma);
        let mean = mean_square_difference(self.mean.as_ref(), other.mean.as_ref());
        ((brightness + chroma + mean) / 3.0).sqrt()
    }
}

fn quantiles(colors: &[Vec3], measure: impl Fn(&Vec3) -> f32) -> [f32; QUANTILES] {
    let mut values: Vec<_> = colors.iter().map(measure).collect();
    values.sort_unstable_by(f32::total_cmp);
    std::array::from_fn(|index| values[(2 * index + 1) * values.len() / (2 * QUANTILES)])
}

fn mean_square_difference<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let squares = a.iter().zip(b).map(|(a, b)| (a - b).powi(2));
    squares.sum::<f32>() / N as f32
}

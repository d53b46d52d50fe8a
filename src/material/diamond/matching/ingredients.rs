//! The cubemap shader's lookups, taken once, from which any setting of the knobs can be shaded.

use anyhow::Result;
use glam::Vec3;

use super::photographer::{Photographer, Views};
use crate::{
    cubemap::grade::graded,
    job::Progress,
    material::diamond::terms::{
        BACK_REFLECT, BACK_REFRACT, ENV_COLOR, FRONT_REFLECT, FRONT_REFRACT, SPECULAR,
    },
    preset::{Diamond, Slot},
};

pub struct Ingredients(Views<Pixel>);

struct Pixel {
    /// The environment, through the back facet.
    behind: Vec3,
    /// The interior map, as the back facet mirrors it and as the front facet refracts it.
    back_texel: Vec3,
    front_texel: Vec3,
    /// The coloured front reflection, at a Fresnel mix of 0 and of 1.
    even_reflection: Vec3,
    fresnel_reflection: Vec3,
    specular: Vec3,
}

impl Ingredients {
    pub fn of(
        diamond: &Diamond,
        photographer: &mut Photographer,
        progress: &Progress,
    ) -> Result<Self> {
        let mut plain = ungraded(diamond);
        let terms = [
            BACK_REFRACT,
            BACK_REFLECT,
            FRONT_REFRACT,
            FRONT_REFLECT,
            ENV_COLOR,
            SPECULAR,
        ];
        let [behind, back, front, mirrored, even, specular] =
            photographer.terms(&plain, terms, &progress.span(0.0, 0.95))?;
        plain.fresnel_mix = 1.0;
        let [fresnel] = photographer.terms(&plain, [ENV_COLOR], &progress.span(0.95, 1.0))?;

        let pixels_of = |view: usize| {
            let pixel = |at: usize| Pixel {
                behind: behind[view][at],
                back_texel: back[view][at],
                front_texel: front[view][at],
                even_reflection: mirrored[view][at] * even[view][at],
                fresnel_reflection: mirrored[view][at] * fresnel[view][at],
                specular: specular[view][at],
            };
            (0..behind[view].len()).map(pixel).collect()
        };
        Ok(Self((0..behind.len()).map(pixels_of).collect()))
    }

    pub fn shaded(&self, diamond: &Diamond) -> Views<Vec3> {
        let color = diamond.cubemap_color();
        let shade = |view: &Vec<Pixel>| {
            view.iter()
                .map(|pixel| pixel.shaded(diamond, color))
                .collect()
        };
        self.0.iter().map(shade).collect()
    }
}

impl Pixel {
    /// `final`, as `shaders/diamond/portable/cubemap.wgsl` sums it.
    fn shaded(&self, diamond: &Diamond, color: Vec3) -> Vec3 {
        let map = &diamond.refract_map;
        let darks = self.behind.min(Vec3::ONE).powf(diamond.back_gamma);
        let inside = darks * self.behind.max(Vec3::ONE) * diamond.back_strength
            + graded(self.back_texel, map) * diamond.color
            + graded(self.front_texel, map) * diamond.front_strength;
        let reflection = self
            .even_reflection
            .lerp(self.fresnel_reflection, diamond.fresnel_mix);
        color * inside + reflection * diamond.reflect_strength + self.specular
    }
}

/// The stone whose terms are the bare lookups.
fn ungraded(diamond: &Diamond) -> Diamond {
    let mut traced = diamond.traced.clone();
    if !diamond.interior_has_color() {
        traced.absorption = Vec3::ZERO;
    }
    Diamond {
        traced,
        color: Vec3::ONE,
        tint: Vec3::ONE,
        back_strength: 1.0,
        back_gamma: 1.0,
        front_strength: 1.0,
        fresnel_mix: 0.0,
        refract_map: Slot {
            intensity: 1.0,
            tint: Vec3::ONE,
            saturation: 1.0,
            contrast: 1.0,
            highlight_boost: 0.0,
            ..diamond.refract_map.clone()
        },
        ..diamond.clone()
    }
}

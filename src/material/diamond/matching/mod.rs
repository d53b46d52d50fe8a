//! Tunes the cheap shader to the traced stone.
//!
//! It matches how brightness and colour are distributed on the screen, from the artist's own view
//! and from all round the stone. Matching pixel by pixel gives a dull stone, since the two patterns
//! of facets cannot line up.

mod appearance;
mod ingredients;
mod knobs;
mod photographer;
mod search;
#[cfg(test)]
mod tests;

use anyhow::Result;
use glam::Vec3;

use self::{
    appearance::{Appearance, Misfit},
    ingredients::Ingredients,
    knobs::{KNOBS, Knob},
    photographer::Photographer,
};
use crate::{
    job::Progress,
    preset::{Diamond, DiamondMode, MapSource, Preset, Slot},
    render::Renderer,
    scene::Store,
};

/// A match replaces the artist's settings only if it leaves at most this share of their misfit.
const WORTHWHILE: f32 = 0.95;

/// Returns the preset in `Cubemap` mode, in the gem's own colour. If no tuning comes closer to the
/// traced stone than the settings that it has, they are kept, with a notice.
pub fn matched(
    diamond: &Diamond,
    preset: &Preset,
    store: &Store,
    renderer: &mut Renderer,
    progress: &Progress,
) -> Result<Preset> {
    let mut photographer = Photographer::new(preset, store, renderer);
    let traced = Diamond {
        mode: DiamondMode::Traced,
        ..untinted(diamond)
    };
    let wanted = photographer.appearance(&traced, &progress.span(0.0, 0.25))?;
    // Unlike a switch of mode, a match adds no highlight that the traced stone lacks.
    let start = Diamond {
        mode: DiamondMode::Cubemap,
        ..diamond.clone()
    };
    let start_misfit = photographer
        .appearance(&start, &progress.span(0.25, 0.3))?
        .misfit(&wanted);

    // The first trial is usually the last.
    let parts = [progress.span(0.3, 0.9), progress.span(0.9, 1.0)];
    for (trial, part) in trials(&start, &traced).iter().zip(parts) {
        let tuned = tuned(trial, &wanted, &mut photographer, &part.span(0.0, 0.9))?;
        // The verdict is on what the shader draws, and not on the model of it that was tuned.
        let misfit = photographer
            .appearance(&tuned, &part.span(0.9, 1.0))?
            .misfit(&wanted);
        log::debug!("matching: from {start_misfit:?} to {misfit:?}");
        if is_better(misfit, start_misfit) {
            return Ok(photographer::preset_with(preset, tuned));
        }
    }
    progress.notice(
        "Match came no closer to the traced stone than the present settings, so it kept them.",
    );
    Ok(photographer::preset_with(preset, start))
}

/// No gain elsewhere makes up for a loss in the picture that the artist is looking at.
fn is_better(new: Misfit, old: Misfit) -> bool {
    new.own_view <= old.own_view && new.total < WORTHWHILE * old.total
}

/// The same gem with a white tint. A stone that was coloured by its tint alone keeps that colour.
fn untinted(diamond: &Diamond) -> Diamond {
    /// A tint is only a gain if its weakest channel is this share of its strongest.
    const NEARLY_GREY: f32 = 0.9;
    let mut plain = diamond.clone();
    let has_hue = diamond.tint.min_element() < NEARLY_GREY * diamond.tint.max_element();
    if has_hue && diamond.traced.absorption == Vec3::ZERO {
        plain.traced.absorption = diamond.shown_absorption();
    }
    plain.tint = Vec3::ONE;
    plain
}

/// The stones to tune, until one beats the start. The bake comes first, since it follows the
/// environment, but an interior map from a file is never replaced.
fn trials(start: &Diamond, traced: &Diamond) -> Vec<Diamond> {
    let own = Diamond {
        mode: DiamondMode::Cubemap,
        color: Vec3::ONE,
        // A new bake is colourless, so that it serves every colour variant.
        colored_interior: start.colored_interior
            && matches!(start.refract_map.source, MapSource::File(_)),
        ..traced.clone()
    };
    let baked = Diamond {
        refract_map: Slot {
            source: MapSource::Baked,
            export_size: start.refract_map.export_size,
            export_8bit: start.refract_map.export_8bit,
            ..Slot::default()
        },
        ..own.clone()
    };
    match start.refract_map.source {
        MapSource::File(_) | MapSource::Baked => vec![own],
        _ => vec![baked, own],
    }
}

fn tuned(
    diamond: &Diamond,
    wanted: &Appearance,
    photographer: &mut Photographer,
    progress: &Progress,
) -> Result<Diamond> {
    let ingredients = Ingredients::of(diamond, photographer, &progress.span(0.0, 0.75))?;
    let knobs = knobs::for_map(&diamond.refract_map.source);
    let turned_to = |positions: &[f32]| {
        let mut trial = diamond.clone();
        for (knob, position) in knobs.iter().zip(positions) {
            knob.turn(&mut trial, *position);
        }
        trial
    };
    let display = photographer.display();
    let errors = |positions: &[f32]| {
        let appearance = Appearance::of(&ingredients.shaded(&turned_to(positions)), display);
        let settings = knobs.iter().zip(positions);
        let strains = settings.map(|(knob, position)| knob.strain(*position));
        appearance.differences(wanted).chain(strains).collect()
    };
    let prior = knobs.iter().map(Knob::prior_position).collect();
    let best = search::least_squares(prior, errors, &progress.span(0.75, 1.0))?;
    Ok(turned_to(&best))
}

impl Diamond {
    /// Takes what a match sets, and keeps any other edit made while it ran.
    pub fn take_match(&mut self, matched: &Self) {
        let mut matched = matched.clone();
        if matched.tint == Vec3::ONE {
            *self = untinted(self);
        }
        for knob in KNOBS {
            *(knob.value)(self) = *(knob.value)(&mut matched);
        }
        self.mode = matched.mode;
        self.color = matched.color;
        self.colored_interior = matched.colored_interior;
        self.refract_map = matched.refract_map;
    }
}

//! From solids to parts: what is left out, what each is taken for, and which stones share a shape.

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{
    JewelPart, Placement, StoneShape,
    form::Form,
    guess::{Doubts, Guess, guess},
    shapes,
    shells::encloses,
    solids::{LEAST_FILL, Solid},
    textures::Textures,
};
use crate::{limits, preset::Look};

/// Scenes that were set up for a renderer come with a floor, which would dwarf the piece.
pub fn remove_backdrops(solids: &mut Vec<Solid>, notes: &mut Vec<String>) {
    const DWARFS: f32 = 4.0;
    let closed = solids
        .iter()
        .filter(|solid| solid.body.is_closed)
        .map(|solid| solid.mesh.bounds());
    let Some((min, max)) = closed.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
        return;
    };
    let is_backdrop = |solid: &mut Solid| {
        let (low, high) = solid.mesh.bounds();
        !solid.body.is_closed
            && (high - low).min_element() < 1e-3 * low.distance(high)
            && low.distance(high) > DWARFS * min.distance(max)
    };
    for backdrop in solids.extract_if(.., is_backdrop) {
        notes.push(format!(
            "the plane `{}` is taken for a backdrop, and left out",
            backdrop.label.title()
        ));
    }
}

/// A part that was pasted twice in one place would be counted twice.
pub fn remove_twins(solids: &mut Vec<Solid>) {
    let mut seen = rustc_hash::FxHashSet::default();
    solids.retain(|solid| {
        let (min, max) = solid.mesh.bounds();
        let corners = solid
            .mesh
            .corners()
            .flatten()
            .map(|corner| corner.as_dvec3());
        let mean = (corners.sum::<DVec3>() / (3 * solid.mesh.triangles.len()) as f64).as_vec3();
        seen.insert((
            solid.points.len(),
            [min, max, mean].map(|point| (point * 1e5).round().as_ivec3()),
        ))
    });
}

/// A solid, with what has been found out about it.
struct Judged {
    solid: Solid,
    form: Option<Form>,
    guess: Guess,
}

impl Judged {
    /// A clear part that is not compact, such as a band of glass, is a gem but is traced by its triangles.
    fn stone(&self) -> Option<(&Solid, &Form)> {
        let form = self
            .form
            .as_ref()
            .filter(|form| self.guess.look.is_gem() && form.fill() > LEAST_FILL)?;
        Some((&self.solid, form))
    }
}

fn judged(solids: Vec<Solid>, textures: &Textures) -> Vec<Judged> {
    /// No stone is modelled as finely as this, and measuring what is would take long.
    const MOST_STONE_TRIANGLES: usize = 50_000;
    let form = |solid: &Solid| {
        (solid.mesh.triangles.len() <= MOST_STONE_TRIANGLES).then(|| Form::of(solid))?
    };
    let forms: Vec<_> = solids.par_iter().map(form).collect();
    let guess_all = |doubts| -> Vec<_> {
        let each = solids.par_iter().zip(&forms);
        each.map(|(solid, form)| guess(solid, form.as_ref(), textures, doubts))
            .collect()
    };
    let is_mount = |form: &Option<Form>| form.as_ref().is_none_or(|form| form.fill() <= LEAST_FILL);
    let mut doubts = Doubts {
        has_one_material: solids
            .iter()
            .all(|solid| solid.label.material == solids[0].label.material)
            && !solids[0].label.material.maps.has_any()
            && forms.iter().any(is_mount),
        lacks_metal: false,
    };
    let mut guesses = guess_all(doubts);
    doubts.lacks_metal = !guesses
        .iter()
        .any(|guess| matches!(guess.look, Look::Metal(_)));
    if doubts.lacks_metal {
        guesses = guess_all(doubts);
    }
    let each = solids.into_iter().zip(forms).zip(guesses);
    each.map(|((solid, form), guess)| Judged { solid, form, guess })
        .collect()
}

/// Models for real-time viewers often fake a stone's depth with a second shell inside it.
fn remove_inner_shells(all: &mut Vec<Judged>) {
    let stones = all
        .iter()
        .enumerate()
        .filter(|(_, judged)| judged.stone().is_some());
    let stones: Vec<_> = stones
        .map(|(index, judged)| (index, &judged.solid, judged.solid.sphere()))
        .collect();
    let mut is_kept = vec![true; all.len()];
    for (index, inner, (center, radius)) in &stones {
        let holds_it =
            |(other, outer, (outer_center, outer_radius)): &(usize, &Solid, (Vec3, f32))| {
                // Drawn in a little, since the two may share their girdle.
                let points = || {
                    inner
                        .points
                        .iter()
                        .map(|point| center.lerp(*point, 0.97))
                        .collect::<Vec<_>>()
                };
                (outer_radius, index) > (radius, other)
                    && center.distance(*outer_center) + radius < 1.1 * outer_radius
                    && encloses(|| outer.mesh.corners(), &points())
            };
        is_kept[*index] = !stones.iter().any(holds_it);
    }
    let mut is_kept = is_kept.into_iter();
    all.retain(|_| is_kept.next() == Some(true));
}

pub fn parts_of(
    solids: Vec<Solid>,
    textures: &Textures,
) -> Result<(Vec<JewelPart>, Vec<StoneShape>)> {
    let mut all = judged(solids, textures);
    remove_inner_shells(&mut all);
    let stones: Vec<_> = all.iter().filter_map(Judged::stone).collect();
    ensure!(
        stones.len() <= limits::JEWEL_STONES,
        "{} stones are past the limit of {}",
        stones.len(),
        limits::JEWEL_STONES
    );
    let (shapes, placements) = shapes::shapes(&stones)?;

    let mut placements = placements.into_iter();
    let part = |judged: Judged| {
        let placement = judged.stone().and_then(|_| placements.next());
        let Judged { solid, guess, .. } = judged;
        let (center, radius) = solid.sphere();
        let copy = |placement: Placement| shapes[placement.shape].mesh(placement.piece_from_shape);
        JewelPart {
            name: String::new(),
            label: solid.label,
            mesh: placement.map_or(solid.mesh, copy),
            body: solid.body,
            is_hidden: false,
            center,
            radius,
            guess,
            placement,
            carved: None,
        }
    };
    let parts = all.into_iter().map(part).collect();
    Ok((parts, shapes))
}

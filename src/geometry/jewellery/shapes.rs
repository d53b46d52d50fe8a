//! The few shapes of which a piece's many stones are copies.

use anyhow::Result;
use glam::{Affine3A, DAffine3, Vec2, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;

use super::{form::Form, solids::Solid};
use crate::{
    geometry::{Stone, clean, soup::Soup},
    preset::Import,
};

/// Copies agree to this share of their radius. It covers the rounding of compressed files.
const TOLERANCE: f32 = 0.008;
/// A stone with no deeper dent than this share of its radius is traced as its hull.
const AS_GOOD_AS_CONVEX: f32 = 0.04;
/// The tables of exits are large, so only this many shapes keep theirs: those of the largest stones.
const MOST_TABLES: usize = 96;
/// Of a dense stone, only about this many vertices are compared.
const POINTS_COMPARED: usize = 200;

pub struct StoneShape {
    /// With its table toward +Y.
    pub stone: Stone,
}

#[derive(Clone, Copy)]
pub struct Placement {
    pub shape: usize,
    /// It turns, scales evenly and may mirror.
    pub piece_from_shape: Affine3A,
}

impl Placement {
    pub fn radius(&self) -> f32 {
        self.piece_from_shape.matrix3.x_axis.length()
    }
}

/// The shapes, and each stone's placement. The largest copy gives the shape, since rounding has harmed it least.
pub fn shapes(stones: &[(&Solid, &Form)]) -> Result<(Vec<StoneShape>, Vec<Placement>)> {
    let radius = |index: &usize| stones[*index].1.piece_from_form.matrix3.x_axis.length();
    let mut order: Vec<_> = (0..stones.len()).collect();
    order.sort_by(|a, b| radius(b).total_cmp(&radius(a)));

    let mut originals = Vec::<usize>::new();
    let mut likenesses = vec![(0, Affine3A::IDENTITY); stones.len()];
    for index in order {
        let like = |(shape, original): (usize, &usize)| {
            Some((shape, likeness(stones[*original].1, stones[index].1)?))
        };
        likenesses[index] = originals
            .iter()
            .enumerate()
            .find_map(like)
            .unwrap_or_else(|| {
                originals.push(index);
                (originals.len() - 1, Affine3A::IDENTITY)
            });
    }
    let shape = |(number, original): (usize, &usize)| {
        StoneShape::new(
            stones[*original].0,
            stones[*original].1,
            number < MOST_TABLES,
        )
    };
    let shapes = originals
        .par_iter()
        .enumerate()
        .map(shape)
        .collect::<Result<Vec<_>>>()?;
    let placement = |((shape, turn), (_, form)): ((usize, Affine3A), &(&Solid, &Form))| Placement {
        shape,
        piece_from_shape: form.piece_from_form
            * turn
            * shapes[shape].stone.source_from_stone.as_affine3a(),
    };
    let placements = likenesses.into_iter().zip(stones).map(placement).collect();
    Ok((shapes, placements))
}

/// The turn about the table's axis, perhaps with a mirroring, that lays one form on another.
fn likeness(original: &Form, copy: &Form) -> Option<Affine3A> {
    if original.points.len() != copy.points.len()
        || (original.volume / copy.volume - 1.0).abs() > 4.0 * TOLERANCE
    {
        return None;
    }
    let profile = |point: &Vec3| Vec2::new(point.xz().length(), point.y);
    let anchor = original
        .points
        .iter()
        .max_by(|a, b| profile(a).x.total_cmp(&profile(b).x))?;
    let fits = |turn: &Affine3A| {
        let some = original
            .points
            .iter()
            .step_by(original.points.len().div_ceil(POINTS_COMPARED));
        some.map(|point| turn.transform_point3(*point))
            .all(|turned| {
                copy.points
                    .iter()
                    .any(|point| point.distance(turned) < TOLERANCE)
            })
    };
    let twins = copy
        .points
        .iter()
        .filter(|point| profile(point).distance(profile(anchor)) < TOLERANCE);
    let turns = twins.flat_map(|twin| {
        [1.0, -1.0].map(|side| {
            let mirror = vec3(1.0, 1.0, side);
            Affine3A::from_rotation_y(twin.xz().angle_to((anchor * mirror).xz()))
                * Affine3A::from_scale(mirror)
        })
    });
    turns.into_iter().find(fits)
}

impl StoneShape {
    fn new(solid: &Solid, form: &Form, keeps_table: bool) -> Result<Self> {
        let mut soup = Soup::default();
        let positions = solid.mesh.positions.iter().map(|point| point.as_dvec3());
        let form_from_piece: DAffine3 = form.piece_from_form.as_daffine3().inverse();
        let mut object = soup.object(Default::default(), positions, form_from_piece)?;
        for triangle in &solid.mesh.triangles {
            object.polygon(triangle, &[])?;
        }
        let mut stone = clean::stone_from(soup, &Import::default())?;
        if !stone.is_smooth() {
            stone = stone.with_hull(form.deepest_dent() < AS_GOOD_AS_CONVEX)?;
        }
        stone.convex.take_if(|_| !keeps_table);
        Ok(Self { stone })
    }
}

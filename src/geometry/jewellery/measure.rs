//! The sizes and outlines of stones, in the piece's own units.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::{JewelPart, Jewellery, form::bulk, shells::area_vector};
use crate::geometry::Stone;

pub struct StoneSize {
    /// As in `Round` or `Pear`.
    pub outline: &'static str,
    /// The width, length and depth.
    pub measures: Vec3,
    pub volume: f32,
}

impl Jewellery {
    pub fn stone_size(&self, part: &JewelPart) -> StoneSize {
        let volume = bulk(&part.mesh, part.center).0;
        let Some(placement) = part.placement else {
            let (min, max) = part.mesh.bounds();
            let mut sides = (max - min).to_array();
            sides.sort_by(f32::total_cmp);
            return StoneSize {
                outline: "Fancy",
                measures: Vec3::from(sides).yzx(),
                volume,
            };
        };
        let (outline, measures) = outline_of(&self.shapes[placement.shape].stone);
        StoneSize {
            outline,
            measures: measures * placement.radius(),
            volume,
        }
    }
}

fn span_of(stone: &Stone, direction: Vec3) -> Vec2 {
    let heights = stone.positions.iter().map(|point| point.dot(direction));
    heights.fold(vec2(f32::MAX, f32::MIN), |span, height| {
        vec2(span.x.min(height), span.y.max(height))
    })
}

/// A stone's outline, seen from its table.
pub(super) struct Girdle {
    /// The middle of its box, at the height where it is widest.
    pub center: Vec3,
    /// The direction of its length.
    pub along: Vec3,
    /// The width, length and depth.
    pub measures: Vec3,
}

pub(super) fn girdle_of(stone: &Stone) -> Girdle {
    const ANGLES: usize = 360;
    let extent = |direction: Vec3| span_of(stone, direction).dot(vec2(-1.0, 1.0));
    let directions = (0..ANGLES).map(|step| {
        Vec2::from_angle(PI * step as f32 / ANGLES as f32)
            .extend(0.0)
            .xzy()
    });
    let by_extent = |a: &Vec3, b: &Vec3| extent(*a).total_cmp(&extent(*b));
    let narrowest = directions.clone().min_by(by_extent).unwrap_or(Vec3::X);
    let longest = directions.max_by(by_extent).unwrap_or(Vec3::Z);
    // A stubby marquise is narrowest between its flanks, but is measured from point to point and across that.
    let beam = Vec3::Y.cross(longest);
    let is_pointed = extent(beam) < 1.04 * extent(narrowest)
        && extent(longest) > 1.2 * extent(beam)
        && beam.dot(narrowest).abs() < 0.95;
    let across = if is_pointed { beam } else { narrowest };
    let along = across.cross(Vec3::Y);
    let measures = Vec3::new(extent(across), extent(along), extent(Vec3::Y));
    let middle = |direction: Vec3| direction * span_of(stone, direction).element_sum() / 2.0;
    let center = middle(across) + middle(along);
    let on_rim = stone
        .positions
        .iter()
        .filter(|point| (*point - center).dot(across).abs() > 0.495 * measures.x);
    let (sum, count) = on_rim.fold((0.0, 0.0_f32), |(sum, count), point| {
        (sum + point.y, count + 1.0)
    });
    Girdle {
        center: center + Vec3::Y * sum / count.max(1.0),
        along,
        measures,
    }
}

/// Its name, and its width, length and depth.
fn outline_of(stone: &Stone) -> (&'static str, Vec3) {
    let Girdle {
        along, measures, ..
    } = girdle_of(stone);
    let across = Vec3::Y.cross(along);
    let span = |direction: Vec3| span_of(stone, direction);
    let extent = |direction: Vec3| span(direction).y - span(direction).x;

    let seen = |corners: [Vec3; 3]| {
        (
            area_vector(corners).y.max(0.0),
            corners.iter().sum::<Vec3>() / 3.0,
        )
    };
    let (area, moment) = stone
        .corners()
        .map(seen)
        .fold((0.0, Vec3::ZERO), |sum, (area, middle)| {
            (sum.0 + area, sum.1 + area * middle)
        });
    let off_centre = |direction: Vec3| {
        (moment.dot(direction) / area - span(direction).element_sum() / 2.0).abs()
            / extent(direction)
    };
    let is_even = off_centre(along).max(off_centre(across)) < 0.015;
    let is_long = measures.y > 1.1 * measures.x;
    let share_in_corners = |count| largest_polygon(stone, count) / area;
    // An ellipse fills π/4 of its box.
    let name = match area / (measures.x * measures.y) {
        _ if !is_even && share_in_corners(3) > 0.9 => "Triangle",
        _ if !is_even && share_in_corners(4) > 0.9 && measures.y > 1.25 * measures.x => {
            "Tapered baguette"
        }
        _ if !is_even && share_in_corners(4) > 0.9 => "Trapezoid",
        _ if !is_even && is_long && off_centre(across) > off_centre(along) => "Half moon",
        _ if !is_even && measures.y > 1.25 * measures.x => "Pear",
        _ if !is_even => "Fancy",
        ..0.75 if measures.y > 1.5 * measures.x => "Marquise",
        ..0.75 => "Fancy",
        ..0.835 if is_long => "Oval",
        ..0.835 => "Round",
        ..0.92 => "Cushion",
        _ if is_long => "Rectangular",
        _ => "Square",
    };
    (name, measures)
}

/// About the largest area that this many corners of the stone's outline enclose. The corner that matters least is
/// dropped until that many are left (Visvalingam and Whyatt 1993).
fn largest_polygon(stone: &Stone, count: usize) -> f32 {
    const DIRECTIONS: usize = 96;
    let outermost = |step: usize| {
        let direction = Vec2::from_angle(2.0 * PI * (step as f32 + 0.3) / DIRECTIONS as f32);
        let points = stone.positions.iter().map(|point| point.xz());
        points
            .max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
            .unwrap_or_default()
    };
    let mut corners: Vec<_> = (0..DIRECTIONS).map(outermost).collect();
    while corners.len() > count {
        let ear = |index: &usize| {
            let [before, after] = [corners.len() - 1, 1]
                .map(|step| corners[(index + step) % corners.len()] - corners[*index]);
            before.perp_dot(after).abs()
        };
        let least = (0..corners.len()).min_by(|a, b| ear(a).total_cmp(&ear(b)));
        corners.remove(least.unwrap_or(0));
    }
    (0..count)
        .map(|index| corners[index].perp_dot(corners[(index + 1) % count]) / 2.0)
        .sum()
}

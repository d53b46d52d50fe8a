//! Parametric cuts. Each is a set of planes through the points where its facets should meet, so every setting gives a
//! closed solid. A cut is built 2 wide along Z with its girdle at y = 0, and then stretched along X.

use std::f64::consts::{PI, SQRT_2};

use anyhow::Result;
use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles, dvec2, dvec3};

use super::{
    halfspaces::{self, Plane},
    outlines::{self, Outline, quadratic_bezier},
    soup::Soup,
};
use crate::preset::{Cut, CutShape};

/// A cut's settings as shares and slopes.
struct Proportions {
    table: f64,
    crown_slope: f64,
    pavilion_slope: f64,
    half_girdle: f64,
    star: f64,
    lower_halves: f64,
    culet: f64,
    has_fine_girdle: bool,
}

impl Proportions {
    fn crown_height(&self) -> f64 {
        (1.0 - self.table) * self.crown_slope
    }

    /// A point at a height above the girdle's top.
    fn above(&self, plan: DVec2, height: f64) -> DVec3 {
        dvec3(plan.x, self.half_girdle + height, plan.y)
    }

    /// A point at a depth below the girdle's bottom.
    fn below(&self, plan: DVec2, depth: f64) -> DVec3 {
        dvec3(plan.x, -self.half_girdle - depth, plan.y)
    }

    /// The table and the culet.
    fn caps(&self, pavilion_depth: f64) -> Vec<Plane> {
        vec![
            Plane::at(self.above(DVec2::ZERO, self.crown_height()), DVec3::Y),
            Plane::at(
                self.below(DVec2::ZERO, pavilion_depth * (1.0 - self.culet)),
                DVec3::NEG_Y,
            ),
        ]
    }

    /// An upper or lower half, through two points of the girdle and its tip. Between those points the outline bulges
    /// and the girdle thins. Where a fine girdle would vanish, the second point moves away from its middle.
    fn half_facet(&self, [main, mut half, tip]: [DVec3; 3], girdle: &[DVec2]) -> Plane {
        /// The share of the girdle's height that is kept.
        const THINNEST: f64 = 0.1;
        let area = |a: DVec2, b: DVec2, c: DVec2| (b - a).perp_dot(c - a);
        let whole = area(main.xz(), half.xz(), tip.xz());
        let lift_for = |corner: &DVec2| {
            let half_weight = area(main.xz(), *corner, tip.xz()) / whole;
            let tip_weight = area(main.xz(), half.xz(), *corner) / whole;
            let height = self.half_girdle.lerp(tip.y.abs(), tip_weight);
            (THINNEST * self.half_girdle - height) / half_weight
        };
        if self.has_fine_girdle {
            let inner_corners = girdle[1..girdle.len() - 1].iter();
            let lift = inner_corners.map(lift_for).fold(0.0, f64::max);
            half.y += lift.min(self.half_girdle).copysign(tip.y);
        }
        Plane::through(main, half, tip)
    }

    fn girdle(&self, from: DVec2, to: DVec2) -> Plane {
        Plane::through(
            self.above(from, 0.0),
            self.above(to, 0.0),
            self.below(to, 1.0),
        )
    }
}

pub fn soup(cut: &Cut) -> Result<Soup> {
    let share = |percent: f32| f64::from(percent) / 100.0;
    let proportions = Proportions {
        table: share(cut.table),
        crown_slope: f64::from(cut.crown_deg).to_radians().tan(),
        pavilion_slope: f64::from(cut.pavilion_deg).to_radians().tan(),
        half_girdle: share(cut.girdle),
        star: share(cut.star),
        lower_halves: share(cut.lower_halves),
        culet: share(cut.culet),
        has_fine_girdle: cut.fine_girdle,
    };
    let ratio = f64::from(cut.length_to_width);
    let (mut faces, length) = match outline(cut.shape) {
        Some(half) if half.is_half => (mirrored(brilliant(&proportions, &half))?, half.length),
        Some(whole) => (
            halfspaces::faces(&brilliant(&proportions, &whole))?,
            whole.length,
        ),
        None if cut.shape == CutShape::Princess => {
            (halfspaces::faces(&princess(&proportions))?, 2.0)
        }
        None => (
            halfspaces::faces(&emerald(&proportions, ratio))?,
            2.0 * ratio,
        ),
    };
    for corner in faces.iter_mut().flatten() {
        corner.x *= 2.0 * ratio / length;
    }
    Soup::of_faces(&faces)
}

/// `None` for a cut with straight sides.
pub(super) fn outline(shape: CutShape) -> Option<Outline> {
    match shape {
        CutShape::Round | CutShape::Oval => Some(outlines::CIRCLE),
        CutShape::Cushion => Some(outlines::CUSHION),
        CutShape::Marquise => Some(outlines::MARQUISE),
        CutShape::Pear => Some(outlines::PEAR),
        CutShape::Heart => Some(outlines::HEART),
        CutShape::Princess | CutShape::Emerald => None,
    }
}

/// The brilliant pattern. Bezels lie on one cone over the outline's tangents and mains on another; stars and halves
/// trim the ridges between them. A point's reach is its share of the way from the centre to the outline.
fn brilliant(p: &Proportions, outline: &Outline) -> Vec<Plane> {
    /// A star reaches at least this share of the way from the table to the girdle.
    const LEAST_STAR: f64 = 0.1;
    let sectors = outline.sector_count();
    let on_crown = |plan: DVec2, reach: f64| p.above(plan * reach, (1.0 - reach) * p.crown_slope);
    let on_pavilion =
        |plan: DVec2, reach: f64| p.below(plan * reach, (1.0 - reach) * p.pavilion_slope);
    let mut planes = p.caps(p.pavilion_slope);
    for sector in (0..sectors + usize::from(outline.is_half)).map(|sector| sector as f64) {
        let main = outline.at(sector);
        let beside = main + outline.tangent(sector);
        planes.push(Plane::through(
            on_crown(main, 1.0),
            on_crown(beside, 1.0),
            on_crown(main, 0.0),
        ));
        planes.push(Plane::through(
            on_pavilion(main, 1.0),
            on_pavilion(beside, 1.0),
            on_pavilion(main, 0.0),
        ));
    }
    for sector in (0..sectors).map(|sector| sector as f64) {
        let first = outline.at(sector);
        let half = outline.at(sector + 0.5);
        let second = outline.at(sector + 1.0);
        let leaving = outline.tangent(sector);
        let arriving = outline.tangent(sector + 1.0);
        // Where the two tangents cross.
        let ridge =
            first + leaving * (second - first).perp_dot(arriving) / leaving.perp_dot(arriving);
        // How far out along the ridge the table's edge and the girdle lie.
        let across = (second - first).perp();
        let table_edge = p.table * first.dot(across) / ridge.dot(across);
        let girdle = half.dot(across) / ridge.dot(across);
        let star = on_crown(
            ridge,
            table_edge
                .lerp(girdle, p.star)
                .max(p.table.lerp(1.0, LEAST_STAR)),
        );
        let lower = on_pavilion(ridge, (1.0 - p.lower_halves) * girdle);
        planes.push(Plane::through(
            on_crown(first, p.table),
            on_crown(second, p.table),
            star,
        ));
        let girdles =
            [sector, sector + 0.5].map(|start| outline.girdle_corners(start, p.has_fine_girdle));
        for (main, corners) in [first, second].into_iter().zip(&girdles) {
            planes.push(p.half_facet([on_crown(main, 1.0), on_crown(half, 1.0), star], corners));
            planes.push(p.half_facet(
                [on_pavilion(main, 1.0), on_pavilion(half, 1.0), lower],
                corners,
            ));
        }
        for corners in girdles {
            planes.extend(corners.windows(2).map(|pair| p.girdle(pair[0], pair[1])));
        }
    }
    planes
}

/// A convex half on the +Z side, joined to its mirror image.
fn mirrored(mut planes: Vec<Plane>) -> Result<Vec<Vec<DVec3>>> {
    const ON_MIRROR: f64 = 1e-9;
    planes.push(Plane::at(DVec3::ZERO, DVec3::NEG_Z));
    let mut half = halfspaces::faces(&planes)?;
    half.retain(|face| face.iter().any(|corner| corner.z > ON_MIRROR));
    let reflect = |face: &Vec<DVec3>| {
        face.iter()
            .rev()
            .map(|corner| corner.with_z(-corner.z))
            .collect()
    };
    Ok(half
        .iter()
        .map(reflect)
        .chain(half.iter().cloned())
        .collect())
}

/// A square whose mains run from the corners to the culet, with chevrons between them.
fn princess(p: &Proportions) -> Vec<Plane> {
    /// Scales how far from the centre the innermost chevron ends.
    const INNER_REACH: f64 = 0.8;
    /// How far along their curve the three chevrons end.
    const CHEVRONS: [f64; 3] = [0.45, 0.75, 1.0];
    /// Below 1, it lifts the stars' points above the crown's plain slope.
    const STAR_BULGE: f64 = 0.6;
    let depth = p.pavilion_slope * SQRT_2;
    // The chevrons' points lie on a curve, as (reach, depth), from the girdle to where two mains meet.
    let on_mains = |reach: f64| dvec2(reach, depth * (1.0 - reach / 2.0));
    let inner = (1.0 - p.lower_halves) * INNER_REACH;
    let curve = [DVec2::X, on_mains(inner.lerp(1.0, 0.5)), on_mains(inner)];
    let profile = CHEVRONS.map(|t| quadratic_bezier(curve, t));
    let mut planes = p.caps(depth);
    for side in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let corners = [side + side.perp(), side - side.perp()];
        let chevron = profile.map(|point| p.below(side * point.x, point.y));
        let star = p.above(
            side * p.table.lerp(1.0, p.star),
            p.crown_height() * (1.0 - p.star).powf(STAR_BULGE),
        );
        let table = corners.map(|corner| p.above(corner * p.table, p.crown_height()));
        planes.extend([
            p.girdle(corners[0], corners[1]),
            Plane::through(table[0], table[1], star),
            Plane::through(p.above(corners[0], 0.0), p.above(corners[1], 0.0), star),
            Plane::through(
                p.below(corners[0], 0.0),
                p.below(corners[1], 0.0),
                chevron[0],
            ),
            Plane::through(
                p.below(corners[0], 0.0),
                p.below(DVec2::ZERO, depth),
                chevron[2],
            ),
        ]);
        for (corner, table) in corners.into_iter().zip(table) {
            planes.push(Plane::through(p.above(corner, 0.0), table, star));
            planes.extend(
                chevron
                    .windows(2)
                    .map(|pair| Plane::through(p.below(corner, 0.0), pair[0], pair[1])),
            );
        }
    }
    planes
}

/// Three steps round a rectangle with cut corners. It is built at its full length, so that the corners stay
/// at 45° and the pavilion ends in a keel.
fn emerald(p: &Proportions, length: f64) -> Vec<Plane> {
    /// How deep the corners are cut, against half the width.
    const CORNER_CUT: f64 = 0.3;
    /// The corners' steps move in faster than the sides', which makes them shallower.
    const CORNER_PACE: f64 = 1.14;
    /// Where the steps meet, as shares of the way in and of the way up.
    const STEPS: [(f64, f64); 4] = [(0.0, 0.0), (0.3, 0.39), (0.63, 0.72), (1.0, 1.0)];
    let half_width = length.min(1.0);
    let mut planes = p.caps(p.pavilion_slope * half_width);
    planes[0].offset = p.half_girdle + p.crown_height() * half_width;
    for side in 0..8 {
        let outward = DVec2::from_angle(f64::from(side) * PI / 4.0);
        let is_corner = side % 2 == 1;
        let corner_cut = if is_corner {
            CORNER_CUT * half_width
        } else {
            0.0
        };
        let edge = outward * (outward.abs().dot(dvec2(length, 1.0)) - corner_cut);
        let pace = if is_corner { CORNER_PACE } else { 1.0 };
        planes.push(p.girdle(edge, edge + outward.perp()));
        for (sign, run, slope) in [
            (1.0, 1.0 - p.table, p.crown_slope),
            (-1.0, 1.0, p.pavilion_slope),
        ] {
            let step = |(inset, rise): (f64, f64)| {
                let plan = edge - outward * inset * run * half_width * pace;
                dvec3(
                    plan.x,
                    sign * (p.half_girdle + rise * run * half_width * slope),
                    plan.y,
                )
            };
            let steps = STEPS.map(step);
            let along = dvec3(-outward.y, 0.0, outward.x);
            planes.extend(
                steps
                    .windows(2)
                    .map(|pair| Plane::through(pair[0], pair[1], pair[0] + along)),
            );
        }
    }
    planes
}

//! Parametric cuts. Each is a set of planes through the points where its facets should meet, so every setting gives a
//! closed solid. A cut is built 2 wide along Z with its girdle at y = 0, and then stretched along X.

use std::f64::consts::{PI, SQRT_2, TAU};

use anyhow::Result;
use glam::{DVec2, DVec3, FloatExt, dvec2, dvec3};

use super::{
    halfspaces::{self, Plane},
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
    };
    let ratio = f64::from(cut.length_to_width);
    let (planes, length) = match cut.shape {
        CutShape::Round | CutShape::Oval => {
            (brilliant(&proportions, &DVec2::from_angle, 8, TAU), 2.0)
        }
        CutShape::Cushion => (brilliant(&proportions, &cushion, 8, TAU), 2.0),
        CutShape::Marquise => (brilliant(&proportions, &marquise, 8, TAU), 2.0),
        CutShape::Pear => (brilliant(&proportions, &pear, 8, TAU), PEAR_TIP + 1.0),
        CutShape::Heart => (brilliant(&proportions, &half_heart, 5, PI), HEART_LENGTH),
        CutShape::Princess => (princess(&proportions), 2.0),
        CutShape::Emerald => (emerald(&proportions, ratio), 2.0 * ratio),
    };
    let mut faces = if cut.shape == CutShape::Heart {
        mirrored(planes)?
    } else {
        halfspaces::faces(&planes)?
    };
    faces
        .iter_mut()
        .flatten()
        .for_each(|corner| corner.x *= 2.0 * ratio / length);
    halfspaces::soup(&faces)
}

fn cushion(angle: f64) -> DVec2 {
    const SQUARENESS: f64 = 3.4;
    let toward = DVec2::from_angle(angle);
    toward
        / toward
            .abs()
            .powf(SQUARENESS)
            .element_sum()
            .powf(1.0 / SQUARENESS)
}

/// Two parabolas that meet in points.
fn marquise(angle: f64) -> DVec2 {
    let along = (angle / PI).rem_euclid(2.0) - 1.0;
    let x = 2.0 * along.abs() - 1.0;
    let x = x.lerp((x * PI / 2.0).sin(), 0.35);
    dvec2(x, -along.signum() * (1.0 - x * x))
}

const PEAR_TIP: f64 = 1.75;

/// A half circle, and two parabolas that meet in a point.
fn pear(angle: f64) -> DVec2 {
    let angle = (angle + PI).rem_euclid(TAU) - PI;
    if angle.abs() >= PI / 2.0 {
        return DVec2::from_angle(angle);
    }
    let along = (1.0 - angle.abs() / (PI / 2.0)).lerp(angle.cos(), 0.2);
    dvec2(PEAR_TIP * along, angle.signum() * (1.0 - along * along))
}

const HEART_LENGTH: f64 = 1.95;

/// From the tip, round one lobe, to the cleft: a curved flank and then an arc of a circle.
fn half_heart(angle: f64) -> DVec2 {
    let (center, radius) = (dvec2(-0.29, 0.44), 0.56);
    let (share, flank) = (angle.clamp(0.0, PI) / PI, 0.4);
    if share < flank {
        let (tip, control, end, t) = (
            dvec2(1.1, 0.0),
            dvec2(0.42, 1.0),
            center + DVec2::Y * radius,
            share / flank,
        );
        return tip.lerp(control, t).lerp(control.lerp(end, t), t);
    }
    let sweep = PI / 2.0 + (center.y / radius).asin();
    center + DVec2::from_angle(PI / 2.0 + sweep * (share - flank) / (1.0 - flank)) * radius
}

/// The brilliant pattern on a convex outline, with `sectors` main facets over `sweep` radians of it.
/// Bezels lie on one cone over the outline's tangents and mains on another; stars and halves trim the ridges.
fn brilliant(
    p: &Proportions,
    outline: &dyn Fn(f64) -> DVec2,
    sectors: usize,
    sweep: f64,
) -> Vec<Plane> {
    let at = |sector: f64| outline(sector * sweep / sectors as f64);
    let tangent = |sector: f64| (at(sector + 1e-5) - at(sector - 1e-5)).normalize();
    let on_crown = |plan: DVec2, reach: f64| p.above(plan * reach, (1.0 - reach) * p.crown_slope);
    let on_pavilion =
        |plan: DVec2, reach: f64| p.below(plan * reach, (1.0 - reach) * p.pavilion_slope);
    let mut planes = p.caps(p.pavilion_slope);
    for sector in (0..sectors + usize::from(sweep < TAU)).map(|sector| sector as f64) {
        let (main, beside) = (at(sector), at(sector) + tangent(sector));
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
        let (first, half, second) = (at(sector), at(sector + 0.5), at(sector + 1.0));
        let (leaving, arriving) = (tangent(sector), tangent(sector + 1.0));
        let ridge =
            first + leaving * (second - first).perp_dot(arriving) / leaving.perp_dot(arriving);
        // How far out along the ridge the table's edge and the girdle lie.
        let across = (second - first).perp();
        let (table_edge, girdle) = (
            p.table * first.dot(across) / ridge.dot(across),
            half.dot(across) / ridge.dot(across),
        );
        let star = on_crown(
            ridge,
            table_edge.lerp(girdle, p.star).max(p.table.lerp(1.0, 0.1)),
        );
        let lower = on_pavilion(ridge, (1.0 - p.lower_halves) * girdle);
        planes.push(Plane::through(
            on_crown(first, p.table),
            on_crown(second, p.table),
            star,
        ));
        for main in [first, second] {
            planes.push(Plane::through(
                on_crown(main, 1.0),
                on_crown(half, 1.0),
                star,
            ));
            planes.push(Plane::through(
                on_pavilion(main, 1.0),
                on_pavilion(half, 1.0),
                lower,
            ));
        }
        planes.extend(
            [0.0, 0.25, 0.5, 0.75]
                .map(|step| p.girdle(at(sector + step), at(sector + step + 0.25))),
        );
    }
    planes
}

/// A convex half on the +Z side, joined to its mirror image.
fn mirrored(mut planes: Vec<Plane>) -> Result<Vec<Vec<DVec3>>> {
    planes.push(Plane::at(DVec3::ZERO, DVec3::NEG_Z));
    let mut half = halfspaces::faces(&planes)?;
    half.retain(|face| face.iter().any(|corner| corner.z > 1e-9));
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
    let depth = p.pavilion_slope * SQRT_2;
    // The chevrons' points lie on a curve, as (reach, depth), from the girdle to where two mains meet.
    let on_mains = |reach: f64| dvec2(reach, depth * (1.0 - reach / 2.0));
    let inner = (1.0 - p.lower_halves) * 0.8;
    let (control, end) = (on_mains(inner.lerp(1.0, 0.5)), on_mains(inner));
    let profile =
        [0.45, 0.75, 1.0].map(|t| DVec2::X.lerp(control, t).lerp(control.lerp(end, t), t));
    let mut planes = p.caps(depth);
    for side in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let corners = [side + side.perp(), side - side.perp()];
        let chevron = profile.map(|point| p.below(side * point.x, point.y));
        let star = p.above(
            side * p.table.lerp(1.0, p.star),
            p.crown_height() * (1.0 - p.star).powf(0.6),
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

/// Steps of equal height round a rectangle with cut corners. It is built at its full length, so that the corners stay
/// at 45° and the pavilion ends in a keel.
fn emerald(p: &Proportions, length: f64) -> Vec<Plane> {
    let half_width = length.min(1.0);
    let mut planes = p.caps(p.pavilion_slope * half_width);
    planes[0].offset = p.half_girdle + p.crown_height() * half_width;
    for side in 0..8 {
        let outward = DVec2::from_angle(f64::from(side) * PI / 4.0);
        let corner_cut = if side % 2 == 1 { 0.3 * half_width } else { 0.0 };
        let edge = outward * (outward.abs().dot(dvec2(length, 1.0)) - corner_cut);
        // Corner steps move in more slowly, so that they last as far as the table.
        let pace = if side % 2 == 1 { 1.14 } else { 1.0 };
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
            let steps = [(0.0, 0.0), (0.3, 0.39), (0.63, 0.72), (1.0, 1.0)].map(step);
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

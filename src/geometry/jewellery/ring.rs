//! Rings that are made from a few measurements. Lengths are in millimetres; the finger runs along Z.

use std::{
    f64::consts::{FRAC_PI_2, PI, TAU},
    sync::Arc,
};

use anyhow::Result;
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};

use crate::{
    geometry::{
        Label, Stone,
        outlines::quadratic_bezier,
        soup::{Allowance, Soup},
    },
    preset::{Cut, RingDesign, RingSetting},
};

const BAND_THICKNESS: f64 = 1.6;
const BAND_STEPS: usize = 160;
const WIRE_SIDES: usize = 16;
const WIRE_STEPS: usize = 20;
const LOOP_STEPS: usize = 96;

/// `size_mm` is the inner circumference.
pub fn soup(design: &RingDesign, size_mm: f32) -> Result<Soup> {
    let mut bench = Bench(Soup::within(Allowance::Jewellery));
    let inner = f64::from(size_mm) / TAU;
    let width = f64::from(design.stone_width_mm);
    let head = Head::new(&design.cut, width, inner + BAND_THICKNESS)?;
    let wire = 0.24 + 0.028 * width;

    let is_plain = design.setting == RingSetting::Band;
    bench.band(
        inner,
        f64::from(design.band_width_mm),
        if is_plain { 0.0 } else { 0.22 },
    )?;
    if is_plain {
        return Ok(bench.0);
    }
    bench.stone("Centre stone", &head.stone, head.ring_from_stone)?;
    let foot_y = inner + 0.55 * BAND_THICKNESS;
    let claw = |angle: f64, share: f64| {
        let reach = head.reach(angle);
        let path = [
            dvec2(0.5, foot_y),
            dvec2(0.78 * reach, foot_y + 0.9),
            dvec2(reach + 0.55 * wire, head.girdle_y),
        ];
        at_angle(angle, quadratic_bezier(path, share))
    };
    for index in 0..design.claws {
        // One claw stands at the tip of a long stone, unless four stand at its corners.
        let first = if design.claws.is_multiple_of(4) {
            PI / f64::from(design.claws)
        } else {
            FRAC_PI_2
        };
        let angle = first + TAU * f64::from(index) / f64::from(design.claws);
        let mut path: Vec<_> = shares(WIRE_STEPS).map(|share| claw(angle, share)).collect();
        // The tip is bent over the crown.
        let bend = [dvec2(0.55, 0.0), dvec2(0.75, 1.1), dvec2(-0.45, 1.35)]
            .map(|point| point * wire + dvec2(head.reach(angle), head.girdle_y));
        path.extend(
            shares(8)
                .skip(1)
                .map(|share| at_angle(angle, quadratic_bezier(bend, share))),
        );
        bench.wire("Claws", &path, |share| wire * (1.15 - 0.3 * share))?;
    }
    const GALLERY_SHARE: f64 = 0.66;
    bench.hoop(
        "Gallery",
        &around(|angle| claw(angle, GALLERY_SHARE)),
        0.8 * wire,
    )?;

    let rest = match design.setting {
        RingSetting::Solitaire | RingSetting::Band => claw(0.0, GALLERY_SHARE).xy(),
        RingSetting::Halo => bench.halo(&head, width, wire)?,
    };
    for side in [1.0, -1.0] {
        let middle = inner + 0.5 * BAND_THICKNESS;
        let start = DVec2::from_angle(0.42) * middle;
        let path = [
            start,
            start + DVec2::from_angle(0.42 + FRAC_PI_2) * 0.5 * start.distance(rest),
            rest,
        ];
        let path: Vec<_> = shares(WIRE_STEPS)
            .map(|share| (quadratic_bezier(path, share) * dvec2(side, 1.0)).extend(0.0))
            .collect();
        bench.wire("Shoulders", &path, |share| {
            0.66 + (1.05 * wire - 0.66) * share
        })?;
    }
    Ok(bench.0)
}

/// The centre stone in its place.
struct Head {
    stone: Stone,
    ring_from_stone: DAffine3,
    girdle_y: f64,
}

impl Head {
    fn new(cut: &Cut, width: f64, band_top: f64) -> Result<Self> {
        const UNDER_CULET: f64 = 0.35;
        let stone = Stone::from_cut(cut)?;
        let (scale, girdle_y, culet_y) = at_width(&stone, width);
        let lift = band_top + UNDER_CULET - culet_y;
        let along_finger = DQuat::from_rotation_y(-FRAC_PI_2);
        Ok(Self {
            ring_from_stone: DAffine3::from_scale_rotation_translation(
                DVec3::splat(scale),
                along_finger,
                DVec3::Y * lift,
            ),
            girdle_y: girdle_y + lift,
            stone,
        })
    }

    /// How far the girdle is from the stone's axis in one direction.
    fn reach(&self, angle: f64) -> f64 {
        let toward = DVec2::from_angle(angle);
        let crossing = |ends: [glam::Vec3; 2]| {
            let [a, b] = ends.map(|end| self.ring_from_stone.transform_point3(end.as_dvec3()).xz());
            let share = toward.perp_dot(a) / toward.perp_dot(a - b);
            (-1e-6..=1.000_001)
                .contains(&share)
                .then(|| a.lerp(b, share).dot(toward))
        };
        self.stone
            .creases
            .iter()
            .filter_map(|crease| crossing(crease.ends))
            .fold(0.0, f64::max)
    }
}

/// The scale that gives a stone this width, and then the heights of its girdle and its culet.
fn at_width(stone: &Stone, width: f64) -> (f64, f64, f64) {
    let points = || stone.positions.iter().map(|point| point.as_dvec3());
    let half = points().fold(DVec3::ZERO, DVec3::max);
    let scale = width / (2.0 * half.x.min(half.z));
    let girdle = points()
        .filter(|point| point.z > 0.995 * half.z)
        .map(|point| point.y);
    (
        scale,
        scale * girdle.fold(f64::MIN, f64::max),
        -scale * half.y,
    )
}

/// From 0 to 1.
fn shares(steps: usize) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| step as f64 / steps as f64)
}

/// A point by its distance from the vertical axis and its height.
fn at_angle(angle: f64, point: DVec2) -> DVec3 {
    dvec3(point.x * angle.cos(), point.y, point.x * angle.sin())
}

fn around(point: impl Fn(f64) -> DVec3) -> Vec<DVec3> {
    (0..LOOP_STEPS)
        .map(|step| point(TAU * step as f64 / LOOP_STEPS as f64))
        .collect()
}

/// Where the ring is put together.
struct Bench(Soup);

impl Bench {
    /// It narrows toward the head by the share `taper`. Its section is flatter inside than out.
    fn band(&mut self, inner: f64, width: f64, taper: f64) -> Result<()> {
        const SIDES: usize = 40;
        let section = |step: usize| {
            let outward = DVec2::from_angle(TAU * step as f64 / BAND_STEPS as f64);
            let half_width = 0.5 * width * (1.0 - taper * outward.y.max(0.0).powi(2));
            let corner = |side: usize| {
                let round = DVec2::from_angle(TAU * side as f64 / SIDES as f64);
                let squared =
                    round.signum() * round.abs().powf(if round.x < 0.0 { 0.6 } else { 0.85 });
                let height =
                    BAND_THICKNESS * (0.4 + squared.x * if round.x < 0.0 { 0.4 } else { 0.6 });
                (outward * (inner + height)).extend(squared.y * half_width)
            };
            (0..SIDES).map(corner).collect()
        };
        self.skin(
            "Band",
            (0..=BAND_STEPS)
                .map(|step| section(step % BAND_STEPS))
                .collect(),
        )
    }

    /// Returns where a shoulder meets it.
    fn halo(&mut self, head: &Head, width: f64, wire: f64) -> Result<DVec2> {
        let small = Stone::from_cut(&Cut::default())?;
        let rough_size = 0.9 + 0.08 * width;
        let top = head.girdle_y - 0.35;
        let girdle = around(|angle| at_angle(angle, dvec2(head.reach(angle), top)));
        let outward = |index: usize| {
            let [before, after] =
                [LOOP_STEPS - 3, 3].map(|step| girdle[(index + step) % LOOP_STEPS]);
            DVec3::Y.cross(after - before).normalize()
        };
        let beside = |gap: f64, drop: f64| -> Vec<_> {
            (0..LOOP_STEPS)
                .map(|index| girdle[index] + outward(index) * gap - DVec3::Y * drop)
                .collect()
        };
        let middle_gap = 0.6 * wire + 0.5 * rough_size;
        let track = beside(middle_gap, 0.0);
        let mut lengths = vec![0.0];
        for index in 0..LOOP_STEPS {
            lengths.push(lengths[index] + track[index].distance(track[(index + 1) % LOOP_STEPS]));
        }
        let count = 2 * (lengths[LOOP_STEPS] / (2.0 * rough_size)).round() as usize;
        let pitch = lengths[LOOP_STEPS] / count as f64;
        let along = |place: f64| {
            let index = lengths.partition_point(|length| *length <= place * pitch) - 1;
            let share = (place * pitch - lengths[index]) / (lengths[index + 1] - lengths[index]);
            let next = (index + 1) % LOOP_STEPS;
            (
                track[index].lerp(track[next], share),
                outward(index).lerp(outward(next), share).normalize(),
            )
        };

        let size = 0.94 * pitch;
        let (scale, girdle_y, _) = at_width(&small, size);
        for index in 0..count {
            let (center, out) = along(index as f64);
            let lean = DQuat::from_rotation_arc(DVec3::Y, (DVec3::Y + 0.16 * out).normalize());
            let place = center - lean * DVec3::Y * girdle_y;
            self.stone(
                "Halo stones",
                &small,
                DAffine3::from_scale_rotation_translation(DVec3::splat(scale), lean, place),
            )?;
            let (between, out) = along(index as f64 + 0.5);
            for side in [0.42, -0.36] {
                let tip = between + size * (side * out + (0.05 - 0.16 * side) * DVec3::Y);
                self.wire("Halo", &[tip - 0.45 * size * DVec3::Y, tip], |_| {
                    0.15 * size
                })?;
            }
        }
        self.hoop(
            "Halo",
            &beside(middle_gap + 0.38 * size, 0.46 * size),
            0.23 * size,
        )?;
        self.hoop(
            "Halo",
            &beside(middle_gap - 0.42 * size, 0.4 * size),
            0.18 * size,
        )?;
        let under = beside(middle_gap, 0.82 * size);
        self.hoop("Halo", &under, 0.28 * size)?;
        Ok(under[0].xy())
    }

    fn stone(&mut self, name: &str, stone: &Stone, place: DAffine3) -> Result<()> {
        let positions = stone.positions.iter().map(|point| point.as_dvec3());
        let mut object = self
            .0
            .object(Arc::new(Label::named(name)), positions, place)?;
        stone
            .triangles
            .iter()
            .try_for_each(|triangle| object.polygon(triangle, &[]))
    }

    /// A round wire with round ends, along a path that lies in an upright plane.
    fn wire(&mut self, name: &str, path: &[DVec3], radius: impl Fn(f64) -> f64) -> Result<()> {
        const END_STEPS: usize = 5;
        let last = path.len() - 1;
        let across = (path[last] - path[0])
            .cross(DVec3::Y)
            .normalize_or(DVec3::X);
        let tangent = |index: usize| {
            (path[(index + 1).min(last)] - path[index.saturating_sub(1)]).normalize()
        };
        let section = |index: usize, latitude: f64| {
            let radius = radius(index as f64 / last as f64);
            circle(
                path[index] + tangent(index) * radius * latitude.sin(),
                tangent(index),
                across,
                radius * latitude.cos(),
            )
        };
        let start = shares(END_STEPS).map(|share| section(0, (share - 1.0) * FRAC_PI_2));
        let end = shares(END_STEPS).map(|share| section(last, share * FRAC_PI_2));
        self.skin(
            name,
            start
                .chain((1..last).map(|index| section(index, 0.0)))
                .chain(end)
                .collect(),
        )
    }

    /// A wire along a level loop.
    fn hoop(&mut self, name: &str, path: &[DVec3], radius: f64) -> Result<()> {
        let at = |index: usize| path[index % path.len()];
        let section = |index: usize| {
            circle(
                at(index + 1),
                (at(index + 2) - at(index)).normalize(),
                DVec3::Y,
                radius,
            )
        };
        self.skin(name, (0..=path.len()).map(section).collect())
    }

    /// A metal surface over loops of equally many points.
    fn skin(&mut self, name: &str, sections: Vec<Vec<DVec3>>) -> Result<()> {
        let mut label = Label::named(name);
        label.material.name = "Metal".into();
        let sides = sections[0].len() as u32;
        let mut object = self.0.object(
            label.into(),
            sections.concat().into_iter(),
            DAffine3::IDENTITY,
        )?;
        for first in (0..sections.len() as u32 - 1).map(|section| section * sides) {
            for side in 0..sides {
                let [a, b] = [side, (side + 1) % sides].map(|side| first + side);
                object.polygon(&[a, b, b + sides], &[])?;
                object.polygon(&[a, b + sides, a + sides], &[])?;
            }
        }
        Ok(())
    }
}

fn circle(center: DVec3, axis: DVec3, across: DVec3, radius: f64) -> Vec<DVec3> {
    let corner = |side: usize| {
        center
            + DQuat::from_axis_angle(axis, TAU * side as f64 / WIRE_SIDES as f64) * across * radius
    };
    (0..WIRE_SIDES).map(corner).collect()
}

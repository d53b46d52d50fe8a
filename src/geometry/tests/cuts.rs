//! The parametric cuts, and the table of exits.

use std::collections::HashMap;

use glam::{Vec3, dvec3};

use super::{read, volume};
use crate::{
    geometry::{Stone, beams, cuts::outline, facets::Facets, planes::MOST_RECESSED},
    preset::{
        Cut, CutShape,
        table::{Node, Param},
    },
    testing::{faceted_ball, random_direction},
};

#[test]
fn the_round_brilliant_has_57_facets_and_a_girdle() {
    let planes = Stone::from_cut(&Cut::default())
        .unwrap()
        .convex
        .unwrap()
        .planes;
    let slope_deg = |plane: &glam::Vec4| plane.y.abs().acos().to_degrees();
    let count_at = |angle_deg: f32| {
        planes
            .iter()
            .filter(|plane| (slope_deg(plane) - angle_deg).abs() < 0.05)
            .count()
    };
    assert_eq!(planes.len() - count_at(90.0), 57);
    assert_eq!([count_at(0.0), count_at(34.5), count_at(40.75)], [1, 8, 8]);
}

#[test]
fn every_setting_of_every_cut_gives_a_closed_solid() {
    let mut random = fastrand::Rng::with_seed(1);
    for &shape in CutShape::ALL.iter().cycle().take(240) {
        let mut cut = shape.standard_cut();
        cut.fine_girdle = random.bool();
        for field in cut.fields() {
            if let (Node::Number(value), (least, most)) = (field.value.node(), field.meta.hard) {
                *value =
                    [least, most, least + (most - least) * random.f32()][random.usize(..6).min(2)];
            }
        }
        let stone = Stone::from_cut(&cut).unwrap_or_else(|error| panic!("{cut:?}: {error:#}"));
        let area: Vec3 = stone.corners().map(|[a, b, c]| (b - a).cross(c - a)).sum();
        assert!(
            !stone.is_open && volume(&stone) > 1e-3 && area.length() < 1e-4,
            "{cut:?}"
        );
        assert_eq!(stone.convex.is_some(), shape != CutShape::Heart, "{cut:?}");
    }
}

#[test]
fn each_edge_of_a_usual_cut_joins_two_triangles() {
    for shape in CutShape::ALL {
        let mut balance = HashMap::<_, i32>::new();
        for &[a, b, c] in &Stone::from_cut(&shape.standard_cut()).unwrap().triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balance.entry((from.min(to), from.max(to))).or_default() +=
                    if from < to { 1 } else { -1 };
            }
        }
        assert!(balance.values().all(|count| *count == 0), "{shape:?}");
    }
}

#[test]
fn the_exit_table_holds_the_true_exit_among_few_candidates() {
    let mut random = fastrand::Rng::with_seed(2);
    let cuts = CutShape::ALL
        .iter()
        .filter(|shape| **shape != CutShape::Heart)
        .map(|shape| Stone::from_cut(&shape.standard_cut()));
    for stone in cuts.chain([256, 257, 1024].map(|count| read("ball.gcs", faceted_ball(count)))) {
        let convex = stone.unwrap().convex.unwrap();
        let count = convex.planes.len();
        let exit = |point: Vec3, direction: Vec3| {
            let ahead = convex
                .planes
                .iter()
                .enumerate()
                .filter(|(_, plane)| plane.truncate().dot(direction) > 1e-6);
            let travels = ahead.map(|(index, plane)| {
                (
                    (plane.w - plane.truncate().dot(point)) / plane.truncate().dot(direction),
                    index,
                )
            });
            travels.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
        };
        let mut tried = 0;
        for _ in 0..5000 {
            let outward = random_direction(&mut random);
            let onward = random_direction(&mut random);
            let (travel, from) = exit(Vec3::ZERO, outward);
            let onward = onward * -onward.dot(convex.planes[from].truncate()).signum();
            let line = (outward * travel, onward);
            let candidates = beams::candidates(&convex.exits, 0, convex.candidate_bits(), line);
            assert!(
                candidates.contains(&exit(outward * travel, onward).1),
                "{count} planes"
            );
            tried += candidates.len();
        }
        assert!(tried < 5000 * (10 + count / 25), "{count} planes: {tried}");
    }
}

#[test]
fn a_hearts_table_lists_each_recessed_triangle_for_the_lines_through_it() {
    let mut random = fastrand::Rng::with_seed(3);
    let heart = Stone::from_cut(&CutShape::Heart.standard_cut()).unwrap();
    let triangles = Facets::of(&heart, MOST_RECESSED).unwrap().recessed;
    assert!((4..heart.triangles.len() / 3).contains(&triangles.len()));
    let exits = heart.recessed.unwrap().outer.exits;
    for (number, &[a, b, c]) in triangles.iter().enumerate().cycle().take(5000) {
        let point = a.lerp(b, random.f32()).lerp(c, random.f32());
        let direction = random_direction(&mut random);
        let leaving = direction * direction.dot((b - a).cross(c - a)).signum();
        assert!(beams::candidates(&exits, 1, 32, (point, leaving)).contains(&number));
    }
}

/// The widest gap between the girdle and the true outline, as a share of the distance from the centre.
fn girdle_gap(cut: &Cut) -> f64 {
    let stone = Stone::from_cut(cut).unwrap();
    let outline = outline(cut.shape).unwrap();
    let stretch = 2.0 * f64::from(cut.length_to_width) / outline.length;
    let in_cut = |corner: Vec3| stone.source_from_stone.transform_point3(corner.as_dvec3());
    // The heart's half is convex, so the nearest plane ahead of the centre is where the stone ends.
    let planes: Vec<_> = stone
        .corners()
        .map(|corners| corners.map(in_cut))
        .filter(|[a, b, c]| !outline.is_half || (a + b + c).z > 0.0)
        .map(|[a, b, c]| ((b - a).cross(c - a), a))
        .filter(|(normal, _)| normal.length() > 1e-4)
        .collect();
    let gap = |sample: usize| {
        let plan = outline.at(sample as f64 / 100.0);
        let point = dvec3(plan.x * stretch, 0.0, plan.y);
        let ahead = planes.iter().filter(|(normal, _)| normal.dot(point) > 0.0);
        let reach = ahead.map(|(normal, corner)| normal.dot(*corner) / normal.dot(point));
        (1.0 - reach.fold(f64::MAX, f64::min)).abs()
    };
    (0..100 * outline.sector_count())
        .map(gap)
        .fold(0.0, f64::max)
}

#[test]
fn a_fine_girdle_keeps_close_to_the_curve() {
    for shape in CutShape::ALL
        .iter()
        .filter(|shape| !matches!(shape, CutShape::Princess | CutShape::Emerald))
    {
        let fine = shape.standard_cut();
        let coarse = Cut {
            fine_girdle: false,
            ..shape.standard_cut()
        };
        let gap = girdle_gap(&fine);
        assert!(gap <= 0.0015, "{shape:?}: {gap}");
        assert!(girdle_gap(&coarse) > 0.004, "{shape:?}");
    }
}

#[test]
fn a_round_has_64_girdle_facets_and_without_the_fine_girdle_32() {
    let facet_count = |cut: &Cut| Stone::from_cut(cut).unwrap().facet_count;
    assert_eq!(
        facet_count(&ron::from_str("(fine_girdle: false)").unwrap()),
        57 + 32
    );
    assert_eq!(facet_count(&Cut::default()), 57 + 64);
    assert_eq!(CutShape::Round.standard_cut(), Cut::default());
}

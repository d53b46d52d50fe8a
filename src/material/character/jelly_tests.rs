//! Jelly, patterns, props, repeats and squash.

use glam::{Vec3, vec3};

use super::{Figure, tests::assert_matches_cpu};
use crate::{
    picture::Image,
    preset::{Pattern, Preset},
    testing::{greatest_difference, preset, random_direction, render},
};

fn made_of(balls: &str, more: &[&str]) -> Preset {
    let stage = [
        "camera=(eye: (0, 0, 4), target: (0, 0, 0), fov_deg: 22)",
        "shadow.enabled=false",
        "material.clips=[]",
    ];
    preset(
        "drizzle",
        &[&stage[..], &[&format!("material.balls=[{balls}]")], more].concat(),
    )
}

fn figure(preset: &Preset) -> Figure {
    Figure::new(preset, preset.character().unwrap(), 0.0)
}

fn posed(balls: &str, key: &str) -> Preset {
    made_of(
        balls,
        &[
            &format!("material.clips=[(name: \"c\", keys: [{key}])]"),
            "material.clip=\"c\"",
        ],
    )
}

#[test]
fn slanted_shapes_props_repeats_and_squash_are_marched_where_they_lie() {
    let shapes = r#"
        (name: "body", radius: 0.3),
        (name: "spike", shape: Cone, center: (0, 0.38, 0), radius: 0.1, stretch: (1, 1.6, 0.7), rounding: 0.1, parent: "body", repeat: 5, repeat_axis: Z),
        (shape: Cylinder, center: (0.45, -0.4, 0), radius: 0.15, taper: 0.6, rotation_deg: (30, 0, 0), prop: "cup"),
        (center: (0.45, -0.3, 0.1), radius: 0.1, role: Carve, prop: "cup"),
        (shape: Wedge, center: (-0.45, -0.45, 0), radius: 0.15, rotation_deg: (0, 30, 0), prop: "tent"),
        (shape: Box, center: (0, -0.5, 0.2), radius: 0.15, taper: 0.7, rounding: 0.1, rotation_deg: (20, 20, 0)),
        (name: "horn", shape: Tube, center: (0.4, 0.3, 0), radius: 0.14, tip: (0.1, 0.3, 0), taper: 0.1)"#;
    let key = r#"(balls: [(name: "body", stretch: 0.7), (name: "spike", stretch: 1.3), (name: "horn", stretch: 0.8)])"#;
    let preset = posed(shapes, key);
    assert_matches_cpu(&preset);
    let mut random = fastrand::Rng::with_seed(3);
    for shape in &figure(&preset).shapes {
        for _ in 0..50 {
            let (outermost, bounds) = (
                shape.farthest(random_direction(&mut random)),
                shape.bounds(),
            );
            assert!(shape.distance(outermost).abs() < 0.01, "{:?}", shape.kind);
            assert!(
                outermost.distance(bounds.truncate()) < bounds.w + 1e-4,
                "{:?}",
                shape.kind
            );
        }
    }
}

#[test]
fn a_strongly_tapered_tube_is_the_sweep_of_its_balls() {
    let tube = "(shape: Tube, radius: 0.27, tip: (0.15, 0.5, 0), bend: (0, 0, 0), taper: 0.08)";
    let [tube, capsule] =
        [tube, &tube.replace("Tube", "Capsule")].map(|ball| figure(&made_of(ball, &[])));
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let point = vec3(0.07, 0.25, 0.0) + 0.3 * random_direction(&mut random);
        assert!(
            (tube.distance(point) - capsule.distance(point)).abs() < 0.004,
            "{point}"
        );
    }
}

#[test]
fn a_prop_neither_melts_into_the_body_nor_carves_it_nor_wears_its_face() {
    let pair = |prop: &str| {
        made_of(
            &format!(
                "(radius: 0.4), (center: (0, 0, 0.5), radius: 0.35, prop: {prop:?}), (center: (0, 0, -0.4), role: Carve, prop: {prop:?})"
            ),
            &[],
        )
    };
    let [melted, apart] = ["", "mask"].map(pair);
    let (crease, hollow) = (vec3(0.28, 0.0, 0.2875), vec3(0.0, 0.0, -0.3));
    assert!(
        figure(&melted).distance(crease) < -0.01 && figure(&apart).distance(crease).abs() < 0.003
    );
    assert!(figure(&melted).distance(hollow) > 0.1 && figure(&apart).distance(hollow) < 0.0);
    let inked = |preset| {
        render(preset, "eyes", 64)
            .pixels
            .iter()
            .filter(|pixel| pixel.x > 0.5)
            .count()
    };
    assert!(inked(&melted) > 4 && inked(&apart) == 0);
}

#[test]
fn repeats_take_one_pose_each_in_its_own_place_and_a_prop_hangs_on_its_first_shape() {
    let flower = r#"(name: "petal", center: (0.3, 0, 0), radius: 0.1, repeat: 4),
        (name: "grip", center: (0, 0.5, 0), radius: 0.1, prop: "wand"), (center: (0, 0.7, 0), radius: 0.1, prop: "wand")"#;
    let key = r#"(balls: [(name: "petal", offset: (0.2, 0.1, 0)), (name: "grip", rotation_deg: (0, 0, 90))])"#;
    let centers: Vec<_> = figure(&posed(flower, key))
        .shapes
        .iter()
        .map(|shape| (shape.center * 10.0).round().as_ivec3().to_array())
        .collect();
    assert_eq!(
        centers,
        [
            [5, 1, 0],
            [0, 1, -5],
            [-5, 1, 0],
            [0, 1, 5],
            [0, 5, 0],
            [-2, 5, 0]
        ]
    );
}

#[test]
fn a_squash_keeps_the_volume_and_the_floor_and_brings_the_hat_down() {
    let hatted = r#"(name: "body", radius: 0.5, pivot: (0, -0.5, 0)), (center: (0, 0.5, 0), radius: 0.1, parent: "body")"#;
    let (low, high) = figure(&posed(
        hatted,
        r#"(balls: [(name: "body", stretch: 0.64)])"#,
    ))
    .world_box();
    assert!(
        low.abs_diff_eq(vec3(-0.625, -0.5, -0.625), 1e-4) && (high.y - 0.24).abs() < 1e-4,
        "{low} {high}"
    );
    let (low, high) = figure(&posed(hatted, "(stretch: 0.64)")).world_box();
    assert!(
        low.abs_diff_eq(vec3(-0.625, -0.5, -0.625), 1e-4) && (high.y - 0.204).abs() < 1e-4,
        "{low} {high}"
    );
}

#[test]
fn a_pattern_is_baked_as_it_is_drawn_and_moves_with_its_shape() {
    let plain = render(
        &made_of("(radius: 0.6, color: (0, 0, 1))", &[]),
        "final",
        48,
    );
    for pattern in &Pattern::ALL[1..] {
        let ball = format!("(name: \"b\", radius: 0.6, color: (0, 0, 1), pattern: {pattern:?})");
        let still = made_of(&ball, &[]);
        assert!(
            greatest_difference(&render(&still, "final", 48), &plain) > 0.1,
            "{pattern:?}"
        );
        let (figure, lens) = (figure(&still), crate::render::lens::Lens::of(&still.camera));
        let [base, normal] = ["base", "normal"].map(|term| render(&still, term, 48));
        let is_wrong = |index: &usize| {
            let (x, y) = (12 + index % 24, 12 + index / 24);
            let (origin, direction) = lens.ray((glam::vec2(x as f32, y as f32) + 0.5) / 24.0 - 1.0);
            let point = figure.cast(origin, direction).unwrap();
            !base
                .at(x, y)
                .truncate()
                .abs_diff_eq(figure.color(point), 0.1)
                || !normal
                    .at(x, y)
                    .truncate()
                    .abs_diff_eq(0.5 + 0.5 * figure.skin_normal(point), 0.03)
        };
        assert!((0..24 * 24).filter(is_wrong).count() < 6, "{pattern:?}");
        let moves = "rotation_deg: (20, 30, 40)";
        let [by_shape, by_body] = [
            format!("(balls: [(name: \"b\", {moves})])"),
            format!("(body: ({moves}))"),
        ]
        .map(|key| render(&posed(&ball, &key), "diffuse", 48).shrunk(12, 12));
        assert!(
            greatest_difference(&by_shape, &by_body) < 0.05,
            "{pattern:?}"
        );
    }
}

#[test]
fn jelly_is_coloured_by_its_thickness_and_shows_what_is_inside() {
    let jelly = "(radius: 0.5, color: (0.5, 1, 0.5), finish: Jelly)";
    let straight = ["material.jelly=(ior: 1, depth: 1, bubbles: 0)"];
    let thickness = render(&made_of(jelly, &straight), "jelly-thickness", 65);
    assert!((thickness.at(32, 32).x - 0.2).abs() < 0.004 && thickness.at(50, 32).x < 0.12);
    let through = render(&made_of(jelly, &straight), "jelly-through", 65);
    let redness = |x| through.at(x, 32).x / through.at(x, 32).y;
    assert!((redness(32) - 0.5_f32.powf(1.35)).abs() < 0.01 && redness(50) > 0.49);

    let with_core = format!("{jelly}, (radius: 0.15, color: (1, 0, 0))");
    let red = |image: Image| {
        image
            .pixels
            .iter()
            .filter(|pixel| pixel.x > 2.0 * pixel.y)
            .count()
    };
    let [as_it_is, magnified] = ["1", "1.5"].map(|ior| {
        red(render(
            &made_of(&with_core, &[&format!("material.jelly.ior={ior}")]),
            "jelly-through",
            65,
        ))
    });
    assert!(
        as_it_is > 80 && magnified > 2 * as_it_is,
        "{as_it_is} {magnified}"
    );

    let bubbles = |more: &[&str]| render(&made_of(jelly, more), "jelly-bubbles", 65).range().1;
    assert!(bubbles(&[]) > 0.2 && bubbles(&straight) == 0.0);
    assert_eq!(
        render(&made_of(jelly, &[]), "diffuse", 9)
            .at(4, 4)
            .truncate(),
        Vec3::ZERO
    );
}

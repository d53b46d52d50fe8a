//! What becomes of a mesh once it is read: cleaning, hulls and the up axis.

use glam::{DAffine3, Vec3, vec3};

use super::{ASC, obj, read, read_as, volume};
use crate::{
    geometry::{Stone, hull::Hull, up_axis::upright},
    preset::{Cut, CutShape, Import, UpAxis},
    testing::random_direction,
};

#[test]
fn a_dent_too_gentle_for_any_edge_to_show_is_found() {
    let ball = |waist: f32| {
        let point = move |ring: usize, step: usize| {
            let polar = ring as f32 * std::f32::consts::PI / 400.0;
            let around = (step % 24) as f32 * std::f32::consts::TAU / 24.0;
            let width = polar.sin().max(0.0) * (1.0 - waist * polar.sin().powi(2));
            Vec3::new(width * around.cos(), polar.cos(), width * around.sin())
        };
        let quad = move |(ring, step): (usize, usize)| {
            [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]]
                .map(|corners| corners.map(|(down, along)| point(ring + down, step + along)))
        };
        read(
            "ball.obj",
            obj((0..400 * 24)
                .map(|index| (index / 24, index % 24))
                .flat_map(quad)),
        )
        .unwrap()
    };
    assert!(ball(0.0).is_convex);
    assert!(!ball(0.45).is_convex);
}

#[test]
fn untidy_meshes_give_the_clean_stone() {
    let clean = Stone::from_cut(&Cut::default()).unwrap();
    let variants: [&dyn Fn(usize, [Vec3; 3]) -> [Vec3; 3]; 5] = [
        &|_, [a, b, c]| [a, c, b],
        &|index, [a, b, c]| if index % 3 == 0 { [a, c, b] } else { [a, b, c] },
        &|_, corners| corners.map(|corner| corner * Vec3::new(-1.0, 1.0, 1.0)),
        &|_, corners| corners.map(|corner| corner * 0.001),
        &|_, corners| corners.map(|corner| corner * 1000.0 + 500.0),
    ];
    for (number, variant) in variants.into_iter().enumerate() {
        let triangles: Vec<_> = clean
            .corners()
            .enumerate()
            .map(|(index, corners)| variant(index, corners))
            .collect();
        let degenerate = [triangles[0][0], triangles[0][0], triangles[5][1]];
        let text = format!(
            "\u{feff}mtllib gone.mtl\n{}",
            obj(triangles.into_iter().chain([degenerate]))
        )
        .replace('\n', "\r\n");
        let stone = read("a.OBJ", text).unwrap();
        assert!(
            (volume(&stone) - volume(&clean)).abs() < 1e-4 && stone.convex.is_some(),
            "variant {number}"
        );
        assert_eq!(stone.facet_count, clean.facet_count, "variant {number}");
    }
}

#[test]
fn a_piece_and_an_up_axis_can_be_chosen_and_the_pivot_is_remembered() {
    let clean = read("a.asc", ASC).unwrap();
    let moved = |by: Vec3, scale: f32| {
        clean
            .corners()
            .map(move |corners| corners.map(|v| Vec3::new(v.x, -v.z, v.y) * scale + by))
    };
    let text = obj(moved(Vec3::ZERO, 1.0).chain(moved(Vec3::X * 9.0, 3.0)));
    let stone = read_as(
        "a.obj",
        text,
        &Import {
            up_axis: UpAxis::Z,
            piece: 2,
            ..Import::default()
        },
    )
    .unwrap();
    assert_eq!(stone.pieces.len(), 2);
    assert!(stone.positions.iter().all(|corner| {
        clean
            .positions
            .iter()
            .any(|other| other.abs_diff_eq(*corner, 1e-5))
    }));
    let wanted = DAffine3::from_translation(glam::DVec3::X * 9.0)
        * DAffine3::from_scale(glam::DVec3::splat(3.0));
    assert!(stone.source_from_stone.abs_diff_eq(wanted, 1e-4));
}

/// A unit cube. `other_diagonal` splits its faces the other way.
fn cube(at: Vec3, other_diagonal: bool) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for axis in 0..3 {
        let [across, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        for origin in [at, at + across] {
            let mut quad = [origin, origin + u, origin + u + v, origin + v];
            quad.rotate_left(usize::from(other_diagonal));
            triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
    }
    triangles
}

fn volume_in_file(stone: &Stone) -> f32 {
    volume(stone) * stone.source_from_stone.matrix3.determinant() as f32
}

#[test]
fn solids_that_touch_are_one_closed_stone() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..60 {
        let mut cells: Vec<_> = (0..27)
            .map(|i| glam::ivec3(i % 3, i / 3 % 3, i / 9))
            .collect();
        random.shuffle(&mut cells);
        cells.truncate(random.usize(2..12));
        let neighbours = |cell: &glam::IVec3| {
            cells
                .iter()
                .filter(|other| other.distance_squared(*cell) == 1)
                .count()
        };
        let outer_faces: usize = cells.iter().map(|cell| 6 - neighbours(cell)).sum();
        let triangles = cells
            .iter()
            .flat_map(|cell| cube(cell.as_vec3(), random.bool()));
        let stone = read("cubes.obj", obj(triangles)).unwrap();
        assert!(!stone.is_open, "{cells:?}");
        assert_eq!(stone.triangles.len(), 2 * outer_faces, "{cells:?}");
        assert!(
            (volume_in_file(&stone) - cells.len() as f32).abs() < 1e-3,
            "{cells:?}"
        );
    }
}

#[test]
fn a_mesh_whose_faces_are_all_doubled_is_the_plain_solid() {
    for other_diagonal in [false, true] {
        let layers = [cube(Vec3::ZERO, false), cube(Vec3::ZERO, other_diagonal)].concat();
        let stone = read("a.obj", obj(layers.into_iter())).unwrap();
        assert_eq!((stone.triangles.len(), stone.convex.is_some()), (12, true));
    }
}

#[test]
fn a_hole_in_touching_solids_is_still_found() {
    let both = [cube(Vec3::ZERO, false), cube(Vec3::X, false)].concat();
    assert!(
        read("a.obj", obj(both.into_iter().skip(1)))
            .unwrap()
            .is_open
    );
}

#[test]
fn the_hull_is_closed_and_holds_every_point() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..30 {
        // On a ball, in a ball, and on a coarse grid, where many points repeat or lie in one plane.
        let mut point = || match round % 3 {
            0 => random_direction(&mut random),
            1 => random_direction(&mut random) * random.f32(),
            _ => (random_direction(&mut random) * 2.0).round() / 4.0,
        };
        let points: Vec<_> = (0..10 + 8 * round).map(|_| point()).collect();
        let mut total_area = glam::DVec3::ZERO;
        for facet in Hull::of(&points).unwrap().facets() {
            let corners = facet[1..].windows(2);
            let area: glam::DVec3 = corners
                .map(|pair| (pair[0] - facet[0]).cross(pair[1] - facet[0]))
                .sum();
            total_area += area;
            let height = |point: &Vec3| area.normalize().dot(point.as_dvec3() - facet[0]);
            assert!(
                points.iter().all(|point| height(point) < 1e-3),
                "round {round}"
            );
        }
        assert!(total_area.length() < 1e-6, "round {round}");
    }
    assert!(Hull::of(&[Vec3::ZERO, Vec3::X, Vec3::Y, vec3(0.5, 0.5, 0.0)]).is_none());
}

fn make_convex() -> Import {
    Import {
        make_convex: true,
        ..Import::default()
    }
}

#[test]
fn make_convex_gives_a_rounded_off_mesh_its_facets_back() {
    for shape in [CutShape::Round, CutShape::Pear, CutShape::Emerald] {
        let clean = Stone::from_cut(&Cut {
            fine_girdle: false,
            ..shape.standard_cut()
        })
        .unwrap();
        let rounded = |corner: Vec3| (corner * 1500.0).round() / 100.0 + 7.0;
        let text = obj(clean.corners().map(|corners| corners.map(rounded)));
        let rough = read("a.obj", &text).unwrap();
        assert!(
            rough.convex.is_none() && rough.is_nearly_convex(),
            "{shape:?}"
        );
        let mended = read_as("a.obj", &text, &make_convex()).unwrap();
        assert!(
            mended.convex.is_some() && !mended.is_nearly_convex(),
            "{shape:?}"
        );
        assert!(
            mended.facet_count.abs_diff(clean.facet_count) <= 4,
            "{shape:?}: {}",
            mended.facet_count
        );
        assert_eq!(mended.convex_change, rough.convex_change);
        assert!((volume_in_file(&mended) / volume_in_file(&rough) - 1.0).abs() < 0.005);
        assert!(
            mended
                .source_from_stone
                .abs_diff_eq(rough.source_from_stone, 0.05)
        );
    }
}

#[test]
fn the_change_that_make_convex_would_make_is_measured() {
    let bend = [Vec3::ZERO, Vec3::X, Vec3::Y]
        .map(|at| cube(at, false))
        .concat();
    let text = obj(bend.into_iter());
    let stone = read("a.obj", &text).unwrap();
    assert!((stone.convex_change.unwrap() - 0.5 / 3.5).abs() < 1e-5);
    assert!(!stone.is_nearly_convex());
    let filled = read_as("a.obj", &text, &make_convex()).unwrap();
    assert_eq!(filled.convex.as_ref().unwrap().planes.len(), 7);
    assert!((volume_in_file(&filled) - 3.5).abs() < 1e-4);
    assert_eq!(read("a.asc", ASC).unwrap().convex_change, None);
}

#[test]
fn the_up_axis_is_guessed_from_the_table() {
    for (shape, &axis) in CutShape::ALL.iter().zip(UpAxis::ALL[1..].iter().cycle()) {
        let cut = Stone::from_cut(&Cut {
            culet: 5.0,
            ..shape.standard_cut()
        })
        .unwrap();
        let lay_down = upright(axis).transpose().as_mat3();
        let text = obj(cut
            .corners()
            .map(|corners| corners.map(|corner| lay_down * corner)));
        for up_axis in [UpAxis::Auto, UpAxis::Y, UpAxis::NegX] {
            let stone = read_as(
                "a.obj",
                &text,
                &Import {
                    up_axis,
                    ..Import::default()
                },
            )
            .unwrap();
            assert_eq!(stone.table_axis, Some(axis), "{shape:?}");
            assert_eq!(
                stone.up_axis,
                if up_axis == UpAxis::Auto {
                    axis
                } else {
                    up_axis
                }
            );
        }
    }
    let guess = |text: String| read("a.obj", text).unwrap().table_axis;
    assert_eq!(guess(obj(cube(Vec3::ZERO, false).into_iter())), None);
    let rose = "v 2 0 0\nv 0 2 0\nv -2 0 0\nv 0 -2 0\nv 0 0 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 4 3 2 1";
    assert_eq!(guess(rose.into()), Some(UpAxis::Z));
}

use std::{collections::HashMap, fmt::Write, fs};

use glam::{DAffine3, Vec3};

use super::*;
use crate::{
    preset::{CutShape, table::Node, table::Param},
    testing::{assert_fails, damaged, faceted_ball, random_direction},
};

const ASC: &str = "GemCad 5.0\ng 96 0.0\ny 4 y\nI 1.76\nH A square\na -45 0.7071 0 24 48 72\na 90 1 0 24 n G1 48 72\na 40 0.72 0 24 48 72\na 0 0.45 96\n";

fn read_as(name: &str, bytes: impl AsRef<[u8]>, import: &Import) -> Result<Stone> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    Stone::read(&folder.path().join(name), import, &mut |_| ())
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Stone> {
    read_as(name, bytes, &Import::default())
}

fn volume(stone: &Stone) -> f32 {
    stone
        .corners()
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum()
}

fn obj(triangles: impl Iterator<Item = [Vec3; 3]>) -> String {
    triangles.fold(String::new(), |mut text, corners| {
        corners
            .iter()
            .for_each(|Vec3 { x, y, z }| writeln!(text, "v {x} {y} {z}").unwrap());
        text + "f -3 -2 -1\n"
    })
}

/// The planes of a stone, in a design's space.
fn design_planes(stone: &Stone) -> impl Iterator<Item = (Vec3, f32)> {
    stone
        .convex
        .as_ref()
        .unwrap()
        .planes
        .iter()
        .map(|plane| (Vec3::new(plane.x, -plane.z, plane.y), plane.w))
}

fn gem(stone: &Stone) -> Vec<u8> {
    let facet = |(normal, offset): (Vec3, f32)| {
        [
            bytemuck::bytes_of(&(normal / offset).as_dvec3()),
            &[1, 0, 0, 0, 0],
            &[0; 4],
        ]
        .concat()
    };
    design_planes(stone)
        .flat_map(facet)
        .chain((-99999f64).to_le_bytes())
        .collect()
}

fn gcs(stone: &Stone) -> String {
    let tier = |(Vec3 { x, y, z }, offset)| {
        format!("<tier depth='{offset}'><facet nx='{x}' ny='{y}' nz='{z}'/></tier>\n")
    };
    format!(
        "<GemCutStudio>{}<render refractive_index='1.54' dispersion='0.013'/></GemCutStudio>",
        design_planes(stone).map(tier).collect::<String>()
    )
}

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
    for &shape in CutShape::ALL.iter().cycle().take(400) {
        let mut cut = shape.usual();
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
        for &[a, b, c] in &Stone::from_cut(&shape.usual()).unwrap().triangles {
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
        .map(|shape| Stone::from_cut(&shape.usual()));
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
            let (outward, onward) = (random_direction(&mut random), random_direction(&mut random));
            let (travel, from) = exit(Vec3::ZERO, outward);
            let onward = onward * -onward.dot(convex.planes[from].truncate()).signum();
            let candidates = convex.candidates(from, onward);
            assert!(
                candidates.contains(&exit(outward * travel, onward).1),
                "{count} planes"
            );
            tried += candidates.len();
        }
        assert!(tried < 5000 * count / 2, "{count} planes: {tried}");
    }
}

#[test]
fn a_dent_too_gentle_for_any_edge_to_show_is_found() {
    let ball = |waist: f32| {
        let point = move |ring: usize, step: usize| {
            let (polar, around) = (
                ring as f32 * std::f32::consts::PI / 400.0,
                (step % 24) as f32 * std::f32::consts::TAU / 24.0,
            );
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
fn every_format_gives_the_same_stone() {
    let (folder, clean) = (tempfile::tempdir().unwrap(), read("a.asc", ASC).unwrap());
    assert_eq!((clean.facet_count, clean.optics.ior), (13, Some(1.76)));
    let written = |name: &str| {
        crate::export::stone::write(&clean, &folder.path().join(name)).unwrap();
        fs::read(folder.path().join(name)).unwrap()
    };
    let facet = |corners: [Vec3; 3]| {
        format!(
            "facet\nouter loop\n{}endloop\nendfacet\n",
            corners
                .map(|v| format!("vertex {} {} {}\n", v.x, v.y, v.z))
                .concat()
        )
    };
    let mut binary = [
        &b"solid, but binary"[..],
        &[0; 63],
        &(clean.triangles.len() as u32).to_le_bytes(),
    ]
    .concat();
    clean.corners().for_each(|corners| {
        binary.extend([&[0; 12][..], bytemuck::cast_slice(&corners), &[0; 2]].concat())
    });
    let files = [
        ("a.obj", written("a.obj")),
        ("a.glb", written("a.glb")),
        (
            "a.stl",
            format!(
                "solid\n{}endsolid\n",
                clean.corners().map(facet).collect::<String>()
            )
            .into(),
        ),
        ("b.stl", binary),
        ("a.gem", gem(&clean)),
        ("a.gcs", gcs(&clean).into()),
    ];
    for (name, bytes) in files {
        let stone = read(name, bytes).unwrap();
        assert!(
            clean.positions.iter().all(|corner| stone
                .positions
                .iter()
                .any(|other| other.abs_diff_eq(*corner, 1e-5))),
            "{name}"
        );
        assert!((volume(&stone) - volume(&clean)).abs() < 1e-4, "{name}");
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
            keep_normals: false,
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

#[test]
fn bad_stones_name_the_file_the_line_and_the_cause() {
    assert_fails(read("a.obj", "v 0 0 0\n"), &["a.obj", "no faces"]);
    assert_fails(
        read("a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3"),
        &["line 2", "NaN"],
    );
    assert_fails(
        read("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 7"),
        &["line 3", "vertex 7"],
    );
    assert_fails(
        read("a.stl", "solid\nfacet\nouter loop\nvertex 0 0 0\n"),
        &["cut short"],
    );
    assert_fails(
        read("a.asc", ASC.replace("a -45 0.7071 0 24 48 72\n", "")),
        &["a.asc", "does not close"],
    );
    assert_fails(
        read("a.asc", ASC.replace("0.72", "O.72")),
        &["line 8", "O.72"],
    );
    assert_fails(
        read(
            "a.gltf",
            r#"{"asset":{"version":"2.0"},"extensionsRequired":["KHR_draco_mesh_compression"]}"#,
        ),
        &["Draco"],
    );
    let open = read("a.obj", obj(read("a.asc", ASC).unwrap().corners().skip(1))).unwrap();
    assert!(open.is_open && open.convex.is_none());
}

/// The readers are called bare, since `Stone::read` would turn a panic into an error.
#[test]
fn damaged_designs_are_refused_or_give_a_finite_stone() {
    let (clean, mut random) = (read("a.asc", ASC).unwrap(), fastrand::Rng::with_seed(3));
    type Reader = fn(&[u8]) -> Result<soup::Soup>;
    let readers: [(Reader, Vec<u8>); 3] = [
        (designs::asc, ASC.into()),
        (designs::gem, gem(&clean)),
        (designs::gcs, gcs(&clean).into()),
    ];
    for (reader, bytes) in readers {
        let results = (0..500).map(|_| {
            reader(&damaged(&bytes, &mut random))
                .and_then(|soup| clean::stone_from(soup, &Import::default()))
        });
        let stones: Vec<_> = results.flatten().collect();
        assert!((1..500).contains(&stones.len()));
        assert!(
            stones
                .iter()
                .all(|stone| stone.positions.iter().all(|corner| corner.length() < 1.001))
        );
    }
}

#[test]
fn a_long_obj_keeps_its_name_its_line_numbers_and_its_late_vertices() {
    const RIM: usize = 20_000;
    let rim = (0..RIM).map(|i| (i as f64 * std::f64::consts::TAU / RIM as f64).sin_cos());
    let vertices = rim.fold(String::from("v 0 1 0\nv 0 -1 0\n"), |text, (x, z)| {
        text + &format!("v {x} 0 {z}\n")
    });
    let wedge = |i: usize| format!("f 1 {0} {1}\nf 2 {1} {0}\n", 3 + i, 3 + (i + 1) % RIM);
    let faces: String = (0..RIM).map(wedge).collect();
    for text in [
        format!("o top\n{vertices}{faces}"),
        format!("o top\n{faces}{vertices}"),
    ] {
        let stone = read("top.obj", &text).unwrap();
        assert_eq!(
            (stone.triangles.len(), stone.positions.len(), stone.is_open),
            (2 * RIM, RIM + 2, false)
        );
        assert_eq!(
            stone
                .pieces
                .iter()
                .map(|piece| &piece.name)
                .collect::<Vec<_>>(),
            ["top"]
        );
        let error = read("top.obj", text + "f 1/x 2 3\n").err().unwrap();
        assert!(
            format!("{error:#}").contains(&format!("line {}:", 3 * RIM + 4)),
            "{error:#}"
        );
    }
}

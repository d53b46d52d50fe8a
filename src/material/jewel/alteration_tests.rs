//! Finishes, engraving, other cuts, pairs, and the light that stones get.

use glam::{UVec2, Vec3, Vec4};

use super::{loading::PieceRecipe, report::Report};
use crate::{
    geometry::jewellery::Jewellery,
    job::Progress,
    picture::Image,
    preset::{MetalFinish, Preset},
    render::{Shot, terms},
    scene::Reads,
    testing::{assert_fails, exporter, preset, shoot},
};

const BARE: &str = "ground.enabled=false";

fn piece(preset: &Preset) -> anyhow::Result<std::sync::Arc<Jewellery>> {
    let store = exporter().store.clone();
    PieceRecipe::of(preset.jewel().unwrap()).load(
        &store,
        &mut Reads::default(),
        &Progress::default(),
    )
}

fn report(preset: &Preset) -> Report {
    Report::of(preset.jewel().unwrap(), &piece(preset).unwrap()).unwrap()
}

fn picture(preset: &Preset, term: &str) -> Image {
    shoot(
        preset,
        &Shot {
            term: terms::index(preset, term).unwrap(),
            samples: 8,
            transparent: true,
            ..Shot::of(preset, UVec2::splat(48))
        },
    )
}

fn sum(picture: &Image) -> Vec3 {
    picture.pixels.iter().sum::<Vec4>().truncate()
}

/// The vertices that the first part's engraving has sunk, in millimetres, with the ring upright.
fn floor_of(preset: &Preset, part: usize) -> Vec<Vec3> {
    let piece = piece(preset).unwrap();
    let carved = piece.parts[part].carved.as_ref().unwrap();
    let radius_mm = piece.radius.stated_mm.unwrap() as f32;
    let cut = carved
        .mesh
        .corners()
        .zip(&carved.grooves)
        .filter(|(_, groove)| **groove > 0);
    cut.map(|(corners, _)| corners[0] * radius_mm).collect()
}

#[test]
fn text_is_cut_to_its_depth_and_height_and_reads_from_left_to_right() {
    let ring = preset(
        "band",
        &[r#"material.engravings=[(text: "L.", height_mm: 2, depth_mm: 0.2)]"#],
    );
    let floor = floor_of(&ring, 0);
    let hole_radius = 60.0 / std::f32::consts::TAU;
    let deepest = floor
        .iter()
        .map(|point| point.truncate().length())
        .fold(0.0, f32::max);
    assert!((deepest - hole_radius - 0.2).abs() < 0.04, "{deepest}");
    let (back, front) = floor
        .iter()
        .fold((0.0_f32, 0.0_f32), |(back, front), point| {
            (back.min(point.z), front.max(point.z))
        });
    assert!((front - back - 2.0).abs() < 0.1 && floor.iter().all(|point| point.y < -9.0));
    // The top of the L's stem is at the back, and on the left.
    assert!(
        floor
            .iter()
            .filter(|point| point.z < -0.5)
            .all(|point| point.x < 0.0)
    );
    assert_eq!(
        report(&ring).metals[0].grams,
        report(&preset("band", &["material.engravings=[]"])).metals[0].grams
    );
}

#[test]
fn lettering_reads_rightly_on_a_mirrored_twin() {
    let pair = preset(
        "band",
        &[
            r#"material.engravings=[(text: "L.", height_mm: 2)]"#,
            "material.pair=Mirrored",
            "material.pose.stand=Upright",
        ],
    );
    for part in [0, 1] {
        let floor = floor_of(&pair, part);
        let middle = floor.iter().sum::<Vec3>() / floor.len() as f32;
        assert!(
            floor
                .iter()
                .filter(|point| point.z < -0.5)
                .all(|point| point.x < middle.x),
            "{part}"
        );
        assert_eq!(middle.x > 0.0, part == 1);
    }
}

#[test]
fn an_image_is_cut_into_the_largest_flat_face_and_reaches_the_glb_as_a_normal_map() {
    let folder = tempfile::tempdir().unwrap();
    let (tag, mark) = (
        folder.path().join("tag.obj"),
        folder.path().join("mark.svg"),
    );
    let corners: String = (0..8)
        .map(|bits| {
            format!(
                "v {} {} {}\n",
                (bits & 1) * 20,
                (bits >> 1 & 1) * 10,
                bits >> 2
            )
        })
        .collect();
    std::fs::write(
        &tag,
        corners + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n",
    )
    .unwrap();
    std::fs::write(&mark, r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle cx="4" cy="4" r="3"/></svg>"#).unwrap();
    let mut preset = crate::preset::shipped::piece(&tag);
    preset
        .assign(
            &[format!(
                "material.engravings=[(image: Some({mark:?}), place: Face, depth_mm: 0.3)]"
            )],
            folder.path(),
        )
        .unwrap();

    let piece = piece(&preset).unwrap();
    let radius_mm = piece.radius.in_file as f32;
    let height_at = |x: f32, side: f32| {
        radius_mm
            * piece
                .cast(
                    Vec3::new(x / radius_mm, 0.0, 2.0 * side),
                    Vec3::NEG_Z * side,
                    |_| true,
                )
                .unwrap()
                .point
                .z
    };
    for (x, side, height) in [
        (0.0, 1.0, 0.2),
        (3.5, 1.0, 0.2),
        (5.0, 1.0, 0.5),
        (0.0, -1.0, -0.5),
    ] {
        assert!(
            (height_at(x, side) - height).abs() < 0.01,
            "{x} {side}: {}",
            height_at(x, side)
        );
    }

    let scene = exporter().scene(&preset, &Progress::default()).unwrap();
    let glb = gltf::Gltf::from_slice(
        &preset
            .material
            .glb(&scene, &[], &Progress::default())
            .unwrap(),
    )
    .unwrap();
    let primitives = || glb.meshes().flat_map(|mesh| mesh.primitives());
    let mapped = primitives()
        .find(|primitive| primitive.material().normal_texture().is_some())
        .unwrap();
    assert_eq!(
        mapped.get(&gltf::Semantic::TexCoords(0)).unwrap().count(),
        4
    );
    assert_eq!(
        primitives()
            .map(|primitive| primitive.indices().unwrap().count())
            .sum::<usize>(),
        36
    );
}

#[test]
fn an_engraving_that_cannot_be_cut_says_why() {
    let with = |engraving: &str| {
        piece(&preset(
            "band",
            &[&format!("material.engravings=[({engraving})]")],
        ))
    };
    assert_fails(with(r#"text: "永""#), &["no `永`"]);
    assert_fails(
        with(concat!(r#"font: File(""#, "Cargo.toml", r#"")"#)),
        &["Cargo.toml", "not a TrueType"],
    );
    assert!(with("number: 2").unwrap().notes[0].contains("no ring number 2"));
    assert!(with(r#"text: " ""#).unwrap().parts[0].carved.is_none());
}

#[test]
fn a_recut_stone_keeps_its_place_and_its_width() {
    let own = report(&preset("halo", &[]));
    let recut = report(&preset(
        "halo",
        &[r#"material.recuts=[(parts: ["Centre stone"], shape: Marquise)]"#],
    ));
    assert_eq!(
        (own.stones[0].outline, recut.stones[1].count),
        ("Oval", own.stones[1].count)
    );
    assert!(
        (recut.stones[0].width_mm - 6.0).abs() < 0.05
            && (recut.stones[0].length_mm - 7.8).abs() < 0.05
    );
    assert!(recut.stones[0].carats < 0.95 * own.stones[0].carats);

    let square = preset(
        "solitaire",
        &[r#"material.recuts=[(parts: ["Centre stone"], shape: Princess)]"#],
    );
    let stone = &report(&square).stones[0];
    assert!(stone.outline == "Square" && (stone.width_mm - 6.5).abs() < 0.05);
    let piece = piece(&square).unwrap();
    assert!(
        piece.parts[piece.names.parts("Centre stone")[0]]
            .center
            .with_y(0.0)
            .length()
            < 1e-3
    );
}

#[test]
fn a_pair_has_twice_the_stones_and_the_weight_in_the_same_materials() {
    let one = report(&preset("halo", &[]));
    for pair in ["Same", "Mirrored"] {
        let two = report(&preset("halo", &[&format!("material.pair={pair}")]));
        assert_eq!(
            (two.stones[0].count, &two.stones[0].gem, two.metals.len()),
            (2, &one.stones[0].gem, 1)
        );
        assert!(
            (two.metals[0].grams / one.metals[0].grams - 2.0).abs() < 0.03,
            "{pair}"
        );
        assert!((two.width_mm - one.width_mm).abs() < 0.01);
    }
}

#[test]
fn every_finish_changes_the_picture_and_none_makes_light() {
    let with = |finish: MetalFinish, sky: &str| {
        let look = format!("material.looks.0.look=Metal((alloy: \"Silver\", finish: {finish:?}))");
        picture(
            &preset(
                "band",
                &[
                    BARE,
                    "material.engravings=[]",
                    "camera.fov_deg=12",
                    &look,
                    sky,
                ],
            ),
            "final",
        )
    };
    let pictures: Vec<_> = MetalFinish::ALL
        .iter()
        .map(|finish| with(*finish, "environment.intensity=1"))
        .collect();
    for (index, finish) in MetalFinish::ALL.iter().enumerate() {
        for other in &pictures[..index] {
            assert!(
                crate::testing::greatest_difference(&pictures[index], other) > 0.1,
                "{finish:?}"
            );
        }
        let even = with(
            *finish,
            "environment=(source: Dome((top: (1, 1, 1), horizon: (1, 1, 1), bottom: (1, 1, 1))))",
        );
        let kept = sum(&even).y / even.pixels.iter().map(|pixel| pixel.w).sum::<f32>();
        assert!((0.7..1.0).contains(&kept), "{finish:?} keeps {kept}");
    }
}

#[test]
fn stones_have_their_own_light_and_take_as_much_of_the_metal_as_is_asked() {
    let seen = |term: &str, change: &str| {
        let close = "camera=(eye: (0, 4, 1), target: (0, 0.8, 0), fov_deg: 10)";
        sum(&picture(&preset("solitaire", &[BARE, close, change]), term))
    };
    let warmth = |color: Vec3| color.x / color.z;
    let [white, true_color] =
        ["0", "1"].map(|tint| warmth(seen("stones", &format!("material.metal_tint={tint}"))));
    assert!(
        white < 1.03 && true_color > white + 0.04,
        "{white} {true_color}"
    );

    let green = "material.stone_environment.tint=(0, 1, 0)";
    let (stones, metal) = (seen("stones", green), seen("metal", green));
    assert!(
        stones.x < 0.15 * stones.y && metal.x > metal.y,
        "{stones} {metal}"
    );
}

#[test]
fn a_finish_goes_to_each_gold_and_the_golds_stay() {
    use crate::preset::{Look, MetalFinish};
    let ring = preset("solitaire", &["material.looks.0.look.finish=Hammered"]);
    let metals = ring.jewel().unwrap().looks[0]
        .variants
        .iter()
        .map(|variant| match &variant.look {
            Look::Metal(metal) => (metal.alloy.as_str(), metal.finish),
            _ => panic!("{} is no metal", variant.name),
        });
    let (alloys, finishes): (std::collections::HashSet<_>, Vec<_>) = metals.unzip();
    assert_eq!(
        (alloys.len(), finishes),
        (3, vec![MetalFinish::Hammered; 3])
    );
}

#[test]
fn the_floors_falloff_dims_the_top_of_a_ring_more_than_its_foot() {
    let [even, pooled] = ["0", "1"].map(|falloff| {
        let ring = preset("solitaire", &[&format!("ground.falloff={falloff}")]);
        picture(&ring, "metal").pixels
    });
    let half = even.len() / 2;
    let kept = |rows: std::ops::Range<usize>| {
        let light = |pixels: &[Vec4]| pixels[rows.clone()].iter().sum::<Vec4>().y;
        light(&pooled) / light(&even)
    };
    let (top, foot) = (kept(0..half), kept(half..2 * half));
    assert!(top < 0.9 * foot && foot < 1.0, "{top} and {foot}");
}

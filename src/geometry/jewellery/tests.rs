use std::f32::consts::{PI, TAU};

use glam::{Affine3A, DAffine3, EulerRot, Quat, Vec3, vec3};

use super::*;
use crate::{
    geometry::Stone,
    preset::{CutShape, JewelPose, RingSetting, Stand},
    testing::{ball, piece_file},
};

fn halo() -> Jewellery {
    Jewellery::from_design(
        &RingDesign {
            setting: RingSetting::Halo,
            ..RingDesign::default()
        },
        54.0,
    )
    .unwrap()
}

fn cut(shape: CutShape) -> Mesh {
    Mesh::of_stone(
        &Stone::from_cut(&shape.standard_cut()).unwrap(),
        DAffine3::IDENTITY,
        false,
    )
}

fn read(objects: impl IntoIterator<Item = (&'static str, Mesh)>) -> Result<Jewellery> {
    let folder = tempfile::tempdir().unwrap();
    Jewellery::read(&piece_file(folder.path(), objects), &mut |_| ())
}

fn stones(piece: &Jewellery) -> Vec<&JewelPart> {
    piece
        .parts
        .iter()
        .filter(|part| part.guess.look.is_gem())
        .collect()
}

fn beside(mesh: Mesh, x: f32) -> Mesh {
    mesh.transformed(Affine3A::from_translation(Vec3::X * x))
}

#[test]
fn a_nameless_ring_in_one_mesh_has_its_stones_found_and_stands_up_from_any_pose() {
    let made = halo();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3 {
        let [a, b, c] = [(); 3].map(|()| random.f32() * TAU);
        let pose = Affine3A::from_scale_rotation_translation(
            Vec3::splat(0.02),
            Quat::from_euler(EulerRot::XYZ, a, b, c),
            vec3(a, b, c) * 0.01,
        );
        let mut whole = Mesh::default();
        made.parts.iter().for_each(|part| whole.append(&part.mesh));
        let piece = read([("mesh", whole.transformed(pose))]).unwrap();
        let found = stones(&piece);
        assert_eq!(found.len(), stones(&made).len());
        assert_eq!(piece.shapes.len(), 1);

        let upright = piece.world_from_piece(&JewelPose {
            stand: Stand::Upright,
            ..JewelPose::default()
        });
        let largest = found
            .iter()
            .max_by(|a, b| a.radius.total_cmp(&b.radius))
            .unwrap();
        let table = upright
            * largest
                .placement
                .unwrap()
                .piece_from_shape
                .transform_vector3(Vec3::Y)
                .normalize();
        assert!(
            table.y > 0.995 && (upright * largest.center).y > 0.5,
            "{table}"
        );
    }
}

#[test]
fn mirrored_and_scaled_copies_share_a_shape_and_other_cuts_do_not() {
    // A sheared stone is not its own mirror image.
    let shear = Affine3A::from_mat3(glam::Mat3::from_cols(vec3(1.0, 0.0, 0.2), Vec3::Y, Vec3::Z));
    let lopsided = || cut(CutShape::Pear).transformed(shear);
    let mirror = Affine3A::from_rotation_z(1.0) * Affine3A::from_scale(vec3(-0.5, 0.5, 0.5));
    let piece = read([
        ("a", lopsided()),
        ("b", beside(lopsided().transformed(mirror), 3.0)),
        ("c", beside(cut(CutShape::Oval), 6.0)),
    ])
    .unwrap();
    let shapes: Vec<_> = piece
        .parts
        .iter()
        .map(|part| part.placement.unwrap().shape)
        .collect();
    assert!(
        shapes[0] == shapes[1] && shapes[1] != shapes[2],
        "{shapes:?}"
    );
    for part in &piece.parts {
        assert!(
            part.mesh
                .positions
                .iter()
                .all(|point| point.distance(part.center) < 1.02 * part.radius)
        );
    }
    let outlines: Vec<_> = piece.parts[1..]
        .iter()
        .map(|part| piece.stone_size(part).outline)
        .collect();
    assert_eq!(outlines, ["Pear", "Oval"]);
}

#[test]
fn names_count_before_shape_and_a_bead_is_no_stone() {
    let piece = read([
        ("Bead", ball(24)),
        ("Pearl.001", beside(ball(24), 3.0)),
        ("RubyCabochon", beside(ball(24), 6.0)),
        ("Cone", beside(cut(CutShape::Round), 9.0)),
        ("Rose gold stud", beside(cut(CutShape::Round), 12.0)),
    ])
    .unwrap();
    let looks: Vec<_> = piece
        .parts
        .iter()
        .map(|part| part.guess.look.title())
        .collect();
    assert_eq!(
        looks,
        [
            "18k yellow gold",
            "Pearl",
            "Ruby",
            "Diamond",
            "18k rose gold"
        ]
    );
}

#[test]
fn metal_that_overlaps_is_counted_once() {
    let piece = read([("a", ball(96)), ("b", beside(ball(96), 1.0))]).unwrap();
    let lens = 5.0 * PI / 12.0;
    let parts: Vec<_> = piece.parts.iter().collect();
    let volume = volume::volumes(&parts).iter().sum::<f32>() * piece.radius.in_file.powi(3) as f32;
    assert!(
        (volume / (8.0 * PI / 3.0 - lens) - 1.0).abs() < 0.01,
        "{volume}"
    );
}

#[test]
fn a_lying_ring_has_its_weight_over_what_it_touches() {
    let piece = halo();
    let turn = piece.world_from_piece(&JewelPose {
        stand: Stand::Lying,
        ..JewelPose::default()
    });
    let points: Vec<_> = piece
        .parts
        .iter()
        .flat_map(|part| &part.mesh.positions)
        .map(|point| turn * *point)
        .collect();
    let ground = points.iter().map(|point| point.y).fold(0.0, f32::min);
    let touching = || {
        points
            .iter()
            .filter(|point| point.y < ground + 2e-3)
            .map(|point| point.z)
    };
    assert!(ground > -0.6 && touching().any(|z| z > 0.3) && touching().any(|z| z < -0.3));
}

#[test]
fn too_many_stones_and_no_faces_are_refused_by_name() {
    let pyramid = |index: usize| {
        let mut mesh = Mesh::default();
        for corner in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
            mesh.add_vertex(
                corner + 2.0 * vec3((index % 50) as f32, (index / 50) as f32, 0.0),
                Vec3::Y,
            );
        }
        mesh.triangles = vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        ("Gem", mesh)
    };
    let refusal = |objects: Vec<_>| format!("{:#}", read(objects).err().unwrap());
    let crowded = refusal((0..=limits::JEWEL_STONES).map(pyramid).collect());
    assert!(
        crowded.contains("piece.obj") && crowded.contains("2001 stones"),
        "{crowded}"
    );
    let empty = refusal(vec![("Nothing", Mesh::default())]);
    assert!(
        empty.contains("piece.obj") && empty.contains("no faces"),
        "{empty}"
    );
}

#[test]
fn textures_past_the_limit_are_scaled_down_with_a_note() {
    use crate::geometry::file_material::{Encoded, FileImage, FileImages, TextureMap};
    let mut png = std::io::Cursor::new(Vec::new());
    let green = image::RgbImage::from_pixel(64, 64, image::Rgb([0, 255, 0]));
    green.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let image = FileImage::Plain(Encoded {
        name: "green.png".into(),
        bytes: png.into_inner().into(),
    });
    let listed = FileImages(
        ["a", "b", "c"]
            .map(|key| (key.into(), image.clone()))
            .into(),
    );
    let mut notes = Vec::new();
    let textures = Textures::within(&listed, glam::uvec2(128, 64), &mut notes);
    assert!(textures.sheet.width() <= 128 && textures.sheet.height() <= 64);
    assert!(
        notes.concat().contains("scaled down to at most 32"),
        "{notes:?}"
    );
    let last = TextureMap::repeating(2, glam::Affine2::IDENTITY);
    assert_eq!(
        textures
            .texel(&last, glam::Vec2::splat(0.5))
            .unwrap()
            .truncate(),
        Vec3::Y
    );
}

#[test]
fn a_part_that_is_named_after_a_stone_with_effects_gets_them() {
    let names = [
        "Opal",
        "black_opal",
        "CatsEye",
        "Star sapphire",
        "Onyx",
        "Lapis lazuli",
        "Rose quartz",
    ];
    let piece = read(
        names
            .into_iter()
            .zip(0u8..)
            .map(|(name, place)| (name, beside(ball(20), 3.0 * f32::from(place)))),
    )
    .unwrap();
    let titles: Vec<_> = piece
        .parts
        .iter()
        .map(|part| part.guess.look.title())
        .collect();
    assert_eq!(
        titles,
        [
            "White opal",
            "Black opal",
            "Cat's eye",
            "Star sapphire",
            "Onyx",
            "Lapis",
            "Rose quartz"
        ]
    );
    assert!(piece.shapes.iter().all(|shape| shape.stone.is_smooth()));
}

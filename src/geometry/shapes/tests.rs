use glam::{DAffine3, Vec3};

use crate::{
    geometry::{Stone, write::Mesh},
    preset::{
        Bead, Cabochon, CabochonOutline, Cluster, Crystal, CutShape, Import, Rough, Shading,
        StoneSource,
    },
    testing::{ball, piece_file},
};

#[test]
fn every_shape_is_one_closed_solid_at_any_setting() {
    let mut random = fastrand::Rng::with_seed(29);
    for round in 0..10 {
        let mut between = |least: f32, most: f32| {
            least + (most - least) * [0.0, 1.0, random.f32()][random.usize(..3)]
        };
        let seed = round as u32;
        let outline = CabochonOutline::ALL[round % CabochonOutline::ALL.len()];
        for source in [
            StoneSource::Cabochon(Cabochon {
                outline,
                length_to_width: between(0.7, 3.0),
                dome: between(10.0, 100.0),
            }),
            StoneSource::Bead(Bead {
                height_to_width: between(0.4, 2.5),
                lumpiness: between(0.0, 1.0),
                seed,
            }),
            StoneSource::Crystal(Crystal {
                sides: between(3.0, 12.0) as u32,
                height_to_width: between(1.0, 6.0),
                points: 1 + seed % 2,
                unevenness: between(0.0, 1.0),
                seed,
            }),
            StoneSource::Rough(Rough {
                faces: between(12.0, 120.0) as u32,
                unevenness: between(0.0, 1.0),
                seed,
            }),
            StoneSource::Cluster(Cluster {
                count: between(2.0, 20.0) as u32,
                spread_deg: between(5.0, 75.0),
                height_to_width: between(2.0, 7.0),
                seed,
            }),
        ] {
            let stone = Stone::built(&source).unwrap();
            assert!(!stone.is_open && stone.pieces.len() == 1, "{source:?}");
            assert!(stone.measures_at_width(1.0).1 > 0.01, "{source:?}");
        }
    }
}

#[test]
fn a_cluster_has_no_wall_inside_a_crystal() {
    let stone = Stone::built(&StoneSource::Cluster(Cluster::default())).unwrap();
    let crystals = stone.cluster.as_ref().unwrap();
    let planes = &crystals.shape.convex.as_ref().unwrap().planes;
    let ground = stone
        .positions
        .iter()
        .map(|point| point.y)
        .fold(0.0, f32::min);
    for middle in stone
        .corners()
        .map(|corners| corners.iter().sum::<Vec3>() / 3.0)
    {
        let heights = crystals.cluster_from_shape.iter().map(|placement| {
            let point = placement.inverse().transform_point3(middle);
            planes
                .iter()
                .map(|plane| plane.truncate().dot(point) - plane.w)
                .fold(f32::MIN, f32::max)
        });
        let least = heights.fold(f32::MAX, f32::min);
        assert!(
            least.abs() < 1e-3 || middle.y < ground + 1e-4,
            "{least} at {middle}"
        );
    }
}

#[test]
fn a_file_is_smooth_or_faceted_by_its_shape_unless_the_artist_says() {
    let folder = tempfile::tempdir().unwrap();
    let read = |mesh: Mesh, shading| {
        let path = piece_file(folder.path(), [("stone", mesh)]);
        Stone::read(
            &path,
            &Import {
                shading,
                ..Import::default()
            },
            &mut |_| (),
        )
        .unwrap()
    };
    let mesh_of =
        |source| Mesh::of_stone(&Stone::built(&source).unwrap(), DAffine3::IDENTITY, false);
    for shape in CutShape::ALL {
        assert!(
            !read(
                mesh_of(StoneSource::Cut(shape.standard_cut())),
                Shading::Auto
            )
            .is_smooth(),
            "{shape:?}"
        );
    }
    let cabochon = read(
        mesh_of(StoneSource::Cabochon(Cabochon::default())),
        Shading::Auto,
    );
    assert!(
        cabochon.is_smooth()
            && cabochon
                .cast(Vec3::new(0.5, -2.0, 0.0), Vec3::Y)
                .unwrap()
                .1
                .y
                < -0.999
    );
    assert!(
        !read(ball(20), Shading::Flat).is_smooth() && read(ball(6), Shading::Smooth).is_smooth()
    );

    let bead = read(ball(20), Shading::Auto);
    for (corners, normals) in bead.corners().zip(bead.smooth_normals.as_ref().unwrap()) {
        assert!((0..3).all(|corner| corners[corner].distance(normals[corner]) < 1e-3));
    }
}

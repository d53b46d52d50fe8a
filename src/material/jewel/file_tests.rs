//! A piece keeps what its file says, and is weighed at its real size.

use std::{
    f32::consts::{PI, TAU},
    fmt::Write as _,
    io::Write as _,
    path::{Path, PathBuf},
};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::{
    dressing::{self, Dressing},
    report::Report,
};
use crate::{
    geometry::{jewellery::Jewellery, write::Mesh},
    job::Progress,
    preset::{ALLOYS, FilePath, Jewel, JewelModel, Look, LookVariant, MetalLook, PartLook},
    testing::{ball, exporter, piece_file, preset, render},
};

/// A torus about Z, with a hole of radius 9.
fn band(wire_radius: f32) -> Mesh {
    const STEPS: u32 = 64;
    let mut mesh = Mesh::default();
    for index in 0..STEPS * STEPS {
        let [round, across] = [index / STEPS, index % STEPS];
        let turn = Quat::from_rotation_z(TAU * round as f32 / STEPS as f32);
        let normal = turn * (Quat::from_rotation_y(TAU * across as f32 / STEPS as f32) * Vec3::X);
        mesh.add_vertex(
            turn * Vec3::X * (9.0 + wire_radius) + wire_radius * normal,
            normal,
        );
        let at = |on: u32, over: u32| (round + on) % STEPS * STEPS + (across + over) % STEPS;
        mesh.triangles.extend([
            [at(0, 0), at(0, 1), at(1, 1)],
            [at(0, 0), at(1, 1), at(1, 0)],
        ]);
    }
    mesh
}

/// Of `band(1.0)`, in cm³.
const BAND_VOLUME: f32 = TAU * 10.0 * PI / 1000.0;

fn opened(path: &Path) -> (Jewel, Jewellery) {
    let piece = Jewellery::read(path, &mut |_| ()).unwrap();
    let mut jewel = Jewel {
        model: JewelModel::File(FilePath(path.into())),
        ..Jewel::default()
    };
    dressing::adopt_guesses(&mut jewel, &piece);
    (jewel, piece)
}

#[track_caller]
fn assert_weighs(jewel: &Jewel, piece: &Jewellery, grams: f32) {
    let report = Report::of(jewel, piece).unwrap();
    let found: f32 = report.metals.iter().map(|row| row.grams).sum();
    assert!((found / grams - 1.0).abs() < 0.012, "{found} g of {grams}");
}

#[test]
fn a_name_gives_the_alloy_and_the_alloy_gives_the_weight_whatever_the_colour() {
    let folder = tempfile::tempdir().unwrap();
    let tilted = Affine3A::from_rotation_x(0.07);
    for (name, alloy, density) in [
        ("Gold 24k", "24k gold", 19.32),
        ("14KW", "14k white gold", 12.61),
        ("Stainless steel", "Stainless steel", 7.95),
    ] {
        let path = piece_file(folder.path(), [(name, band(1.0).transformed(tilted))]);
        let (mut jewel, piece) = opened(&path);
        let Look::Metal(metal) = &mut jewel.looks[0].look else {
            panic!("{name} is no metal");
        };
        metal.f0 = vec3(0.93, 0.62, 0.52);
        assert_eq!(metal.alloy().name, alloy);
        assert_weighs(&jewel, &piece, BAND_VOLUME * density);
        let size = Report::of(&jewel, &piece).unwrap().ring_size_mm.unwrap();
        assert!((size - TAU * 9.0).abs() < 0.4, "{size}");
    }
}

#[test]
fn cavities_buried_metal_and_hidden_parts_weigh_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let scaled = |scale: f32| ball(48).transformed(Affine3A::from_scale(Vec3::splat(scale)));
    let (mut hollow, mut cavity) = (scaled(5.0), scaled(4.0));
    cavity
        .triangles
        .iter_mut()
        .for_each(|triangle| triangle.swap(1, 2));
    hollow.append(&cavity);
    let (jewel, piece) = opened(&piece_file(folder.path(), [("Silver", hollow)]));
    assert_weighs(&jewel, &piece, 4.0 / 3.0 * PI * 0.061 * 10.36);

    let far = Affine3A::from_translation(Vec3::X * 40.0);
    let parts = [
        ("Silver", scaled(5.0)),
        ("Brass", scaled(2.0)),
        ("Plinth", scaled(9.0).transformed(far)),
    ];
    let (mut jewel, whole) = opened(&piece_file(folder.path(), parts));
    jewel.hidden = vec!["Plinth".into()];
    let piece = whole
        .altered(&crate::geometry::jewellery::alter::Alterations {
            hidden: &jewel.hidden,
            ..Default::default()
        })
        .unwrap();
    assert_weighs(&jewel, &piece, 4.0 / 3.0 * PI * 0.125 * 10.36);
    assert!(piece.parts[0].center.length() < 0.01 && piece.parts[0].radius > 0.99);
}

#[test]
fn an_unknown_size_gives_no_figure_until_a_width_is_given() {
    let folder = tempfile::tempdir().unwrap();
    // Read as millimetres, the second would be a ring 4 mm across.
    for scale in [0.02, 0.2] {
        let small = band(1.0).transformed(Affine3A::from_scale(Vec3::splat(scale)));
        let (mut jewel, piece) = opened(&piece_file(folder.path(), [("Titanium", small)]));
        assert!(Report::of(&jewel, &piece).is_none());
        jewel.width_mm = 22.0;
        assert_weighs(&jewel, &piece, BAND_VOLUME * 4.5);
    }
}

#[test]
fn a_3mf_file_gives_its_units_and_its_materials() {
    let folder = tempfile::tempdir().unwrap();
    let mesh = band(1.0).transformed(Affine3A::from_scale(Vec3::splat(1.0 / 25.4)));
    let mut model = String::from(
        r##"<model unit="inch"><resources><basematerials id="1"><base name="Platinum" displaycolor="#DDDDDD"/>
        </basematerials><object id="2" pid="1" pindex="0"><mesh><vertices>"##,
    );
    for Vec3 { x, y, z } in &mesh.positions {
        write!(model, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#).unwrap();
    }
    model += "</vertices><triangles>";
    for [a, b, c] in &mesh.triangles {
        write!(model, r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#).unwrap();
    }
    model +=
        r#"</triangles></mesh></object></resources><build><item objectid="2"/></build></model>"#;
    let path = folder.path().join("band.3mf");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    archive
        .start_file("3D/3dmodel.model", zip::write::SimpleFileOptions::default())
        .unwrap();
    archive.write_all(model.as_bytes()).unwrap();
    archive.finish().unwrap();

    let (jewel, piece) = opened(&path);
    assert_eq!(
        Report::of(&jewel, &piece).unwrap().size_from,
        "the file's units"
    );
    assert_weighs(&jewel, &piece, BAND_VOLUME * 20.7);
}

/// A square that faces +Z, whose map is red on the left and blue on the right.
fn textured_card(folder: &Path) -> PathBuf {
    let halves = |x, _| image::Rgb(if x < 4 { [255u8, 0, 0] } else { [0, 0, 255] });
    image::RgbImage::from_fn(8, 8, halves)
        .save(folder.join("card.png"))
        .unwrap();
    std::fs::write(
        folder.join("card.mtl"),
        "newmtl Leather\nKd 1 1 1\nmap_Kd card.png\n",
    )
    .unwrap();
    let text = "mtllib card.mtl\nv -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
        usemtl Leather\nf 1/1 2/2 3/3 4/4\n";
    std::fs::write(folder.join("card.obj"), text).unwrap();
    folder.join("card.obj")
}

#[test]
fn a_texture_is_traced_and_comes_back_from_our_own_glb() {
    let folder = tempfile::tempdir().unwrap();
    let staged = |path: &Path| {
        let settings = [
            &format!("material=Jewel((model: File({path:?})))"),
            "ground.enabled=false",
            "environment=(source: Dome((top: (1,1,1), horizon: (1,1,1), bottom: (1,1,1))))",
            "camera=(eye: (0, 0, 5), fov_deg: 10)",
        ];
        preset("solitaire", &settings)
    };
    let card = staged(&textured_card(folder.path()));
    let scene = exporter().scene(&card, &Progress::default()).unwrap();
    let glb = folder.path().join("again.glb");
    std::fs::write(
        &glb,
        card.material
            .glb(&scene, &[], &Progress::default())
            .unwrap(),
    )
    .unwrap();
    for preset in [card, staged(&glb)] {
        let picture = render(&preset, "final", 16);
        let [left, right] = [2, 13].map(|x| (0..16).map(|y| picture.at(x, y)).sum::<glam::Vec4>());
        assert!(
            left.x > 3.0 * left.z && right.z > 3.0 * right.x,
            "{left} {right}"
        );
    }
}

#[test]
fn a_solid_whose_triangles_come_back_to_a_material_keeps_them_all() {
    let folder = tempfile::tempdir().unwrap();
    let mesh = band(1.0);
    let mut text = String::new();
    for Vec3 { x, y, z } in &mesh.positions {
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    for half in 0..2 {
        for (index, [a, b, c]) in mesh.triangles.iter().skip(half).step_by(2).enumerate() {
            let material = if index < 2048 { "Silver" } else { "Brass" };
            writeln!(text, "usemtl {material}\nf {} {} {}", a + 1, b + 1, c + 1).unwrap();
        }
    }
    let path = folder.path().join("band.obj");
    std::fs::write(&path, text).unwrap();
    let (jewel, piece) = opened(&path);
    assert_eq!(
        (piece.parts.len(), piece.leaves.len()),
        (2, mesh.triangles.len())
    );
    assert_weighs(&jewel, &piece, BAND_VOLUME * (10.36 + 8.5) / 2.0);
}

#[test]
fn another_model_keeps_the_golds_and_leaves_no_dead_looks() {
    let folder = tempfile::tempdir().unwrap();
    let (_, piece) = opened(&piece_file(folder.path(), [("Shank", band(1.0))]));
    let mut jewel = preset("solitaire", &[]).jewel().unwrap().clone();
    dressing::refit(&mut jewel, &piece);
    assert_eq!(jewel.looks.len(), 1);
    assert_eq!(jewel.looks[0].variants.len(), 3);
    assert_eq!(Dressing::of(&jewel, &piece).parts_of(0).len(), 1);
}

#[test]
fn an_edit_changes_the_variant_that_is_shown_and_a_switch_changes_none() {
    let [yellow, rose, white] = [0, 1, 2].map(|index| Look::Metal(MetalLook::of(&ALLOYS[index])));
    let variant = |look: &Look| LookVariant {
        name: look.title(),
        look: look.clone(),
    };
    let before = PartLook {
        look: rose.clone(),
        variants: vec![variant(&yellow), variant(&rose)],
        ..PartLook::default()
    };
    for (look, second) in [(&white, &white), (&yellow, &rose)] {
        let mut edited = PartLook {
            look: look.clone(),
            ..before.clone()
        };
        edited.carry_edit(&before);
        assert_eq!(edited.variants, [variant(&yellow), variant(second)]);
    }
}

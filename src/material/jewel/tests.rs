use std::path::Path;

use glam::{Affine3A, DAffine3, UVec2, Vec3, Vec4};

use super::{
    dressing::{self, Dressing, Parts},
    report::Report,
};
use crate::{
    geometry::{Stone, jewellery::Jewellery, write::Mesh},
    picture::Image,
    preset::{CutShape, Jewel, JewelModel, PartLook, Preset, RingDesign, RingSetting},
    render::Shot,
    testing::{ball, compass, piece_file, preset, render, shoot, write_sky},
};

const WHITE_SKY: &str =
    "environment=(source: Dome((top: (1,1,1), horizon: (1,1,1), bottom: (1,1,1))))";
const BARE: [&str; 2] = ["ground.enabled=false", "background=Color((0,0,0))"];

fn of_file(path: &Path, looks: &str, more: &[&str]) -> Preset {
    let material = format!("material=Jewel((model: File({path:?}), looks: [{looks}]))");
    preset("solitaire", &[&BARE[..], &[&material], more].concat())
}

fn settled(preset: &Preset, side: u32, samples: u32) -> Image {
    shoot(
        preset,
        &Shot {
            samples,
            flare: false,
            ..Shot::of(preset, UVec2::splat(side))
        },
    )
}

fn mean(image: &Image) -> Vec3 {
    (image.pixels.iter().sum::<Vec4>() / image.pixels.len() as f32).truncate()
}

fn stone(shape: CutShape) -> Mesh {
    Mesh::of_stone(
        &Stone::from_cut(&shape.standard_cut()).unwrap(),
        DAffine3::IDENTITY,
        false,
    )
}

#[test]
fn a_ring_of_perfect_mirrors_and_clear_stones_vanishes_under_a_white_sky() {
    let mirror = "material.looks.0.look=Metal((f0: (1,1,1), f82: (1,1,1), roughness: 0))";
    let ring = preset(
        "halo",
        &[
            WHITE_SKY,
            "ground.enabled=false",
            "background=Environment",
            mirror,
            "material.stone_environment=None",
            "material.metal_tint=1",
            "material.looks.1.look=Gem(())",
        ],
    );
    let image = settled(&ring, 40, 8);
    assert!(
        (mean(&image) - 1.0).abs().max_element() < 0.004,
        "{}",
        mean(&image)
    );
}

/// The heart is traced by its triangles, and the pear by its planes.
#[test]
fn a_lone_stone_looks_as_the_traced_diamond_does() {
    let folder = tempfile::tempdir().unwrap();
    let sky = format!(
        "environment=(source: {})",
        write_sky(&folder.path().join("sky.exr"), 16, compass)
    );
    let camera = "camera=(eye: (1, 3, 2), fov_deg: 30)";
    for shape in [CutShape::Pear, CutShape::Heart] {
        let path = piece_file(folder.path(), [("Gem", stone(shape))]);
        let optics = "dispersion: 0.05, absorption: (0.1, 0.4, 0.8)";
        let jewel = of_file(
            &path,
            &format!("(parts: [\"Gem\"], look: Gem((ior: 1.8, {optics})))"),
            &[&sky, camera],
        );
        let diamond = format!(
            "material=Diamond((stone: File({path:?}), mode: Traced, ior: 1.8, specular_strength: 0, traced: (max_hits: 32, draft_hits: 32, {optics})))"
        );
        let diamond = preset("solitaire", &[BARE[0], BARE[1], &diamond, &sky, camera]);
        let [ours, truth] = [jewel, diamond].map(|preset| settled(&preset, 24, 32));
        let errors = ours
            .pixels
            .iter()
            .zip(&truth.pixels)
            .map(|(a, b)| (a - b).truncate().length_squared() / 3.0);
        let error = (errors.sum::<f32>() / ours.pixels.len() as f32).sqrt();
        assert!(error < 0.015 && mean(&truth).x > 0.1, "{shape:?}: {error}");
    }
}

#[test]
fn metal_mirrors_its_two_colours_head_on_and_at_82_degrees() {
    let folder = tempfile::tempdir().unwrap();
    let path = piece_file(folder.path(), [("Ball", ball(96))]);
    let look = "(parts: [\"Ball\"], look: Metal((f0: (0.9, 0.5, 0.2), f82: (0.6, 0.7, 0.4), roughness: 0)))";
    for (cos, expected) in [(1.0, [0.9, 0.5, 0.2]), (1.0_f32 / 7.0, [0.6, 0.7, 0.4])] {
        let x = (1.0 - cos * cos).sqrt();
        let camera = format!("camera=(eye: ({x}, 0, 4), target: ({x}, 0, 0), fov_deg: 1)");
        let seen =
            render(&of_file(&path, look, &[WHITE_SKY, &camera]), "final", 1).pixels[0].truncate();
        assert!(seen.abs_diff_eq(expected.into(), 0.02), "{seen}");
    }
}

#[test]
fn metal_inside_a_stone_is_not_there_and_metal_round_it_mirrors_what_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let looks = "(parts: [\"Gem\"], look: Gem((ior: 1.2, dispersion: 0))), (parts: [\"Gold\"], look: Metal((f0: (1, 0.2, 0.2))))";
    let seen_with = |metal: Affine3A| {
        let path = piece_file(
            folder.path(),
            [
                ("Gem", stone(CutShape::Round)),
                ("Gold", ball(16).transformed(metal)),
            ],
        );
        mean(&settled(
            &of_file(
                &path,
                looks,
                &[WHITE_SKY, "camera=(eye: (0, 5, 0.01), fov_deg: 3)"],
            ),
            8,
            16,
        ))
    };
    let within = seen_with(Affine3A::from_scale(Vec3::splat(0.25)));
    assert!(within.abs_diff_eq(Vec3::ONE, 0.02), "{within}");
    let round_the_culet = seen_with(
        Affine3A::from_translation(Vec3::Y * -0.6) * Affine3A::from_scale(Vec3::splat(0.5)),
    );
    assert!(
        round_the_culet.x > 0.9 && round_the_culet.y < 0.35,
        "{round_the_culet}"
    );
}

#[test]
fn the_masks_share_out_the_piece_and_a_hidden_part_has_none() {
    let ring = preset("halo", &BARE);
    let masks = ["mask-1", "mask-2", "mask-3"].map(|name| render(&ring, name, 48));
    let [whole, metal, stones] = ["final", "metal", "stones"].map(|name| render(&ring, name, 48));
    for (index, pixel) in render(&ring, "normal", 48).pixels.iter().enumerate() {
        assert_eq!(
            masks.iter().map(|mask| mask.pixels[index].x).sum::<f32>(),
            pixel.w
        );
        assert_eq!(
            metal.pixels[index].x > 0.0,
            masks[0].pixels[index].x * whole.pixels[index].x > 0.0
        );
    }
    assert!(masks.iter().all(|mask| mean(mask).x > 0.01));
    assert!((mean(&metal) + mean(&stones)).abs_diff_eq(mean(&whole), 1e-4));
    let unset = preset("halo", &[BARE[0], "material.hidden=[\"Centre stone\"]"]);
    assert_eq!(mean(&render(&unset, "mask-2", 48)), Vec3::ZERO);
}

#[test]
fn dressing_changes_the_chosen_parts_and_no_others() {
    let piece = Jewellery::from_design(
        &RingDesign {
            setting: RingSetting::Halo,
            ..RingDesign::default()
        },
        54.0,
    )
    .unwrap();
    let mut jewel = Jewel::default();
    dressing::adopt_guesses(&mut jewel, &piece);
    assert_eq!(jewel.looks[0].parts, ["Metal"]);
    jewel.looks[0].parts.push("Lost".into());
    let groups: Vec<_> = piece
        .names
        .legible()
        .map(|(_, parts)| parts)
        .filter(|parts| parts.len() > 1)
        .collect();
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..40 {
        let mut parts: Parts = groups[random.usize(..groups.len())]
            .iter()
            .copied()
            .filter(|_| round % 2 == 0 || random.bool())
            .collect();
        parts.insert(random.usize(..piece.parts.len()));
        if round % 3 == 0 {
            jewel.looks.push(PartLook {
                name: round.to_string(),
                ..PartLook::default()
            });
        }
        let assigned = |jewel: &Jewel| -> Vec<_> {
            let looks = Dressing::of(jewel, &piece)
                .assigned
                .into_iter()
                .map(|look| &jewel.looks[look]);
            looks
                .map(|look| (look.name.clone(), look.look.clone()))
                .collect()
        };
        let look = random.usize(..jewel.looks.len());
        let mut expected = assigned(&jewel);
        parts.iter().for_each(|part| {
            expected[*part] = (
                jewel.looks[look].name.clone(),
                jewel.looks[look].look.clone(),
            )
        });
        let index = dressing::dress(&mut jewel, &piece, &parts, look);
        assert_eq!(assigned(&jewel), expected);
        assert!(parts.is_subset(&Dressing::of(&jewel, &piece).parts_of(index)));
    }
    assert!(
        dressing::remarks(&jewel, &piece)
            .concat()
            .contains("`Lost`")
    );
}

#[test]
fn a_ring_of_no_known_scale_is_measured_from_its_size_or_its_stone() {
    let made = Jewellery::from_design(&RingDesign::default(), 54.0).unwrap();
    let report = Report::of(&Jewel::default(), &made).unwrap();
    assert!((report.ring_size_mm.unwrap() - 54.0).abs() < 0.2);
    // A round brilliant of 6.5 mm is the trade's one carat.
    assert!(
        (report.stones[0].width_mm - 6.5).abs() < 0.08 && (report.carats() - 1.0).abs() < 0.06,
        "{}",
        report.carats()
    );

    let model = JewelModel::File(crate::preset::FilePath("ring.glb".into()));
    let by_size = Jewel {
        model,
        ring_size: 59.4,
        ..Jewel::default()
    };
    let by_stone = Jewel {
        stone_width_mm: 1.1 * report.stones[0].width_mm,
        ring_size: 40.0,
        ..by_size.clone()
    };
    for larger in [by_size, by_stone].map(|jewel| Report::of(&jewel, &made).unwrap()) {
        for growth in [
            larger.carats() / report.carats(),
            larger.metals[0].grams / report.metals[0].grams,
        ] {
            assert!((growth / 1.1_f32.powi(3) - 1.0).abs() < 0.015, "{growth}");
        }
    }
}

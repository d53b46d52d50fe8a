//! The traced stone against closed forms.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2, Vec3, Vec4, vec2};
use tempfile::TempDir;
use wgpu::DeviceType;

use crate::{
    geometry::{Stone, bvh::Bvh},
    job::Progress,
    material::diamond::world_from_stone,
    preset::{CutShape, Preset},
    render::{Renderer, Shot},
    testing::{
        compass, exporter, faceted_ball, greatest_difference, preset, render, shoot, write_sky,
    },
};

/// A traced stone under a sky, seen without perspective.
fn traced(sky: impl Fn(Vec3) -> Vec4 + Sync, assignments: &[&str]) -> (Preset, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let sky = format!(
        "environment.source={}",
        write_sky(&folder.path().join("sky.exr"), 32, sky)
    );
    let common = [
        "material.mode=Traced",
        "material.specular_strength=0",
        "material.traced.dispersion=0",
        "camera.projection=Orthographic",
        &sky,
    ];
    (preset("", &[&common, assignments].concat()), folder)
}

/// The light of one term at the middle of a prism along Z, seen from above.
fn through_prism(
    outline: &[[f32; 2]],
    sky: impl Fn(Vec3) -> Vec4 + Sync,
    term: &str,
    assignments: &[&str],
) -> Vec3 {
    let (mut preset, folder) = traced(
        sky,
        &[
            &["camera.eye=(0,3,0)", "material.traced.max_hits=64"],
            assignments,
        ]
        .concat(),
    );
    let count = outline.len();
    let mut text: String = [-1, 1]
        .iter()
        .flat_map(|z| outline.iter().map(move |[x, y]| format!("v {x} {y} {z}\n")))
        .collect();
    text.extend((0..count).map(|i| {
        format!(
            "f {} {} {} {}\n",
            i + 1,
            (i + 1) % count + 1,
            (i + 1) % count + 1 + count,
            i + 1 + count
        )
    }));
    text.extend([0, count].map(|first| {
        format!(
            "f{}\n",
            (1..=count)
                .map(|i| format!(" {}", first + i))
                .collect::<String>()
        )
    }));
    std::fs::write(folder.path().join("prism.obj"), text).unwrap();
    preset
        .assign(
            &[
                "material.stone=File(\"prism.obj\")".into(),
                "material.import.up_axis=Y".into(),
            ],
            folder.path(),
        )
        .unwrap();
    render(&preset, term, 1).pixels[0].truncate()
}

const CUBE: &[[f32; 2]] = &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

#[test]
fn a_clear_stone_vanishes_in_a_white_furnace() {
    for (shape, dispersion, hits) in [
        ("Round", 0.044, 16),
        ("Emerald", 0.0, 2),
        ("Heart", 0.044, 16),
        ("Round", 0.1, 128),
        ("Heart", 0.1, 128),
    ] {
        let cut = format!("material.stone=Cut((shape: {shape}))");
        let (preset, _folder) = traced(
            |_| Vec4::ONE,
            &[
                &cut,
                &format!("material.traced=(dispersion: {dispersion}, max_hits: {hits})"),
            ],
        );
        let worst = render(&preset, "final", 48)
            .pixels
            .iter()
            .map(|pixel| (pixel.truncate() - 1.0).abs().max_element())
            .max_by(f32::total_cmp);
        assert!(worst.unwrap() < 2e-3, "{shape} at {hits} hits: {worst:?}");
    }
}

#[test]
fn the_surface_mirrors_fresnels_share_at_normal_incidence() {
    for ior in [1.5f32, 2.417] {
        let got = through_prism(
            CUBE,
            |_| Vec4::ONE,
            "reflection",
            &[&format!("material.ior={ior}")],
        );
        assert!(
            got.abs_diff_eq(Vec3::splat(((ior - 1.0) / (ior + 1.0)).powi(2)), 1e-4),
            "{got}"
        );
    }
}

#[test]
fn a_slab_absorbs_as_beer_and_lambert_say() {
    let lit_from_below = |direction: Vec3| Vec3::splat(f32::from(direction.y < -0.5)).extend(1.0);
    let got = through_prism(
        CUBE,
        lit_from_below,
        "final",
        &["material.ior=1.5", "material.traced.absorption=(0, 0.5, 2)"],
    );
    let kept = (Vec3::new(0.0, -0.5, -2.0) * 2.0 / 3f32.sqrt()).exp();
    let mirrored = 0.04f32;
    let wanted = (1.0 - mirrored).powi(2) * kept / (1.0 - mirrored * mirrored * kept * kept);
    assert!(got.abs_diff_eq(wanted, 2e-3), "{got} against {wanted}");
}

#[test]
fn light_stops_leaving_at_the_critical_angle() {
    // The ray meets the slope at 45°, which is critical for an index of √2. Below it, the light leaves down that slope.
    let wedge = [[-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let down_the_slope = |direction: Vec3| {
        Vec3::splat(f32::from(direction.x < -0.3 && direction.y < -0.5)).extend(1.0)
    };
    let [below, above] = ["material.ior=1.40", "material.ior=1.42"]
        .map(|ior| through_prism(&wedge, down_the_slope, "final", &[ior]).x);
    assert!(below > 0.45 && above < 0.005, "{below} and {above}");
}

#[test]
fn planes_and_the_hierarchy_agree_on_a_convex_stone() {
    assert_tracers_agree(|| Stone::from_cut(&Default::default()).unwrap(), 32);
}

#[test]
fn planes_and_the_hierarchy_agree_on_a_stone_of_many_facets() {
    let folder = tempfile::tempdir().unwrap();
    let design = folder.path().join("ball.gcs");
    std::fs::write(&design, faceted_ball(700)).unwrap();
    assert_tracers_agree(
        || Stone::read(&design, &Default::default(), &mut |_| ()).unwrap(),
        8,
    );
}

#[test]
fn tables_and_the_hierarchy_agree_on_a_heart() {
    assert_tracers_agree(
        || Stone::from_cut(&CutShape::Heart.standard_cut()).unwrap(),
        32,
    );
}

#[test]
fn tables_and_the_hierarchy_agree_on_a_stone_that_is_all_recesses() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("star.obj");
    let star: Vec<_> = (0..10)
        .map(|i| Vec2::from_angle(i as f32 * TAU / 10.0) * [1.0, 0.45][i % 2])
        .collect();
    let mut text = "v 0 0.4 0\nv 0 -0.5 0\n".to_owned();
    text.extend(star.iter().map(|it| format!("v {} 0 {}\n", it.x, it.y)));
    for (this, next) in (0..10).map(|i| (3 + i, 3 + (i + 1) % 10)) {
        text += &format!("f 1 {next} {this}\nf 2 {this} {next}\n");
    }
    std::fs::write(&path, text).unwrap();
    let star = || Stone::read(&path, &Default::default(), &mut |_| ()).unwrap();
    assert!(star().recessed.unwrap().outer.planes.is_empty());
    assert_tracers_agree(star, 32);
}

#[test]
fn the_table_finds_the_outline_that_the_triangles_have() {
    let folder = tempfile::tempdir().unwrap();
    // The middle of its box lies outside it.
    let corner = folder.path().join("corner.obj");
    let text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    std::fs::write(&corner, text).unwrap();
    let corner = format!("File({corner:?})");
    let mut random = fastrand::Rng::with_seed(20);
    let mut exporter = exporter();
    let progress = Progress::default();
    for stone in [
        &corner,
        "Cut((fine_girdle: true))",
        "Cut((shape: Marquise))",
    ]
    .repeat(4)
    {
        let [tilt, spin] = [(); 2].map(|()| 90.0 * random.f32());
        let preset = preset(
            "traced-diamond",
            &[
                &format!("material.stone={stone}"),
                &format!("material.pose=(tilt_deg: {tilt}, spin_deg: {spin})"),
                "material.traced.max_hits=1",
                "shadow.enabled=false",
            ],
        );
        let scene = exporter.scene(&preset, &progress).unwrap();
        let stone = scene.shared_asset::<Stone>().unwrap();
        assert!(stone.convex.is_some());
        let stone_from_world = world_from_stone(&scene).inverse();
        let shot = Shot {
            samples: 1,
            transparent: true,
            flare: false,
            ..Shot::of(&preset, UVec2::splat(128))
        };
        let renderer = exporter.renderer().unwrap();
        let staged = renderer.stage(&scene).unwrap();
        let picture = renderer.linear(&staged, &shot, &progress).unwrap();
        let is_wrong = |index: &usize| {
            let (x, y) = (index % 128, index / 128);
            let place = (vec2(x as f32, y as f32) + 0.5) / 64.0 - 1.0;
            let (eye, direction) = shot.lens.ray(place);
            let hit = stone.cast(stone_from_world * eye, stone_from_world * direction);
            hit.is_some() != (picture.at(x, y).w > 0.0)
        };
        let wrong = (0..128 * 128).filter(is_wrong).count();
        assert!(wrong <= 1, "{wrong} pixels at {tilt}° and {spin}°");
    }
}

fn assert_tracers_agree(stone: impl Fn() -> Stone, hits: u32) {
    let (preset, _folder) = traced(
        compass,
        &[&format!(
            "material.traced=(dispersion: 0.044, absorption: (0.1, 0.3, 0.0), max_hits: {hits})"
        )],
    );
    let mut exporter = exporter();
    let progress = Progress::default();
    let mut by_planes = exporter.scene(&preset, &progress).unwrap();
    by_planes.subject_assets = vec![crate::scene::Asset::new(stone())];
    assert!(stone().convex.is_some() || stone().recessed.is_some());
    let by_mesh = |is_convex| {
        let mut stone = stone();
        stone.bvh = Some(Bvh::of_stone(&stone));
        stone.convex = None;
        stone.recessed = None;
        stone.is_convex = is_convex;
        let mut scene = by_planes.clone();
        scene.subject_assets = vec![crate::scene::Asset::new(stone)];
        scene
    };
    let renderer = exporter.renderer().unwrap();
    let scenes = [
        by_planes.clone(),
        by_mesh(false),
        by_mesh(stone().is_convex),
    ];
    let [first, others @ ..] = scenes.map(|scene| {
        let staged = renderer.stage(&scene).unwrap();
        renderer
            .linear(
                &staged,
                &Shot {
                    samples: 1,
                    transparent: true,
                    ..Shot::of(&preset, UVec2::new(159, 160))
                },
                &progress,
            )
            .unwrap()
            .pixels
    });
    let covered = first.iter().filter(|pixel| pixel.w > 0.0).count();
    for second in others {
        let differing = first
            .iter()
            .zip(&second)
            .filter(|(a, b)| !a.abs_diff_eq(**b, 0.01))
            .count();
        assert!(
            covered > 3000 && differing < covered / 50,
            "{differing} of {covered}"
        );
    }
}

#[test]
fn dispersion_makes_fire_and_no_colour_cast() {
    let stripes =
        |direction: Vec3| Vec3::splat(f32::from((direction.x * 20.0).sin() > 0.0)).extend(1.0);
    let (plain, _folder) = traced(stripes, &[]);
    let (fiery, _folder) = traced(stripes, &["material.traced.dispersion=0.044"]);
    let fire = |preset| {
        render(preset, "fire", 64)
            .pixels
            .iter()
            .map(|pixel| pixel.truncate().max_element())
            .sum::<f32>()
    };
    assert!(fire(&plain) < 0.01 && fire(&fiery) > 50.0);
    let sum: Vec4 = render(&fiery, "transmission", 96).pixels.iter().sum();
    assert!(
        sum.truncate().max_element() / sum.truncate().min_element() < 1.03,
        "{sum}"
    );
}

#[test]
fn draft_hits_limit_the_first_sample_alone() {
    let picture = |most: u32, draft: u32, samples| {
        let hits =
            format!("material.traced=(dispersion: 0, max_hits: {most}, draft_hits: {draft})");
        let (preset, _folder) = traced(compass, &[&hits]);
        let shot = Shot::of(&preset, UVec2::splat(32));
        shoot(&preset, &Shot { samples, ..shot })
    };
    assert_eq!(picture(32, 2, 1).pixels, picture(2, 128, 1).pixels);
    let at_first = greatest_difference(&picture(32, 2, 1), &picture(32, 128, 1));
    let settled = greatest_difference(&picture(32, 2, 16), &picture(32, 128, 16));
    assert!(settled < at_first / 10.0, "{settled} against {at_first}");
}

#[test]
fn queued_exits_bring_the_light_that_a_gpu_finds_at_once() {
    // At this index a path has more exits than the queue holds.
    let (preset, _folder) = traced(compass, &["material.ior=4", "material.traced.max_hits=64"]);
    let shot = Shot::of(&preset, UVec2::splat(48));
    let progress = Progress::default();
    let mut exporter = exporter();
    let scene = exporter.scene(&preset, &progress).unwrap();
    let gpu = &exporter.renderer().unwrap().gpu;
    let [queued, at_once] = [DeviceType::Cpu, DeviceType::DiscreteGpu].map(|device_type| {
        let mut renderer = Renderer::new(gpu.clone());
        renderer.gpu.info.device_type = device_type;
        let staged = renderer.stage(&scene).unwrap();
        renderer.linear(&staged, &shot, &progress).unwrap()
    });
    let difference = greatest_difference(&queued, &at_once);
    assert!(difference < 1e-4, "{difference}");
}

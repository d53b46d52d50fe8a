//! What holds for every material: terms, tiles, flare and backgrounds.

use glam::{UVec2, Vec2, Vec4, uvec2};

use crate::{
    job::Progress,
    picture::Image,
    preset::shipped,
    render::{Device, Renderer, Shot, terms},
    testing::{exporter, greatest_difference, preset, render, shoot},
};

#[test]
fn terms_add_up_to_final() {
    let sums: [(&str, &[&str]); 2] = [
        ("diamond", &["back", "front", "specular"]),
        ("traced-ruby", &["reflection", "transmission", "specular"]),
    ];
    for (name, terms) in sums {
        let preset = preset(
            name,
            &[
                "flare.strength=0",
                "shadow.enabled=false",
                "background=Color((0,0,0))",
                "material.specular_strength=1",
            ],
        );
        let parts: Vec<_> = terms.iter().map(|term| render(&preset, term, 64)).collect();
        let sum = Image::from_fn(64, 64, |x, y| {
            parts
                .iter()
                .map(|part| part.at(x, y))
                .sum::<Vec4>()
                .with_w(1.0)
        });
        assert!(
            greatest_difference(&sum, &render(&preset, "final", 64)) < 1e-3,
            "{name}"
        );
    }
}

#[test]
fn every_term_of_every_material_shows_something() {
    let everything = [
        "material.outline.enabled=true",
        "material.rim.enabled=true",
        "material.occlusion.enabled=true",
    ];
    for preset in [
        preset("diamond", &["shadow.enabled=true"]),
        preset("traced-diamond", &["material.specular_strength=1"]),
        preset(
            "quick-diamond",
            &["material.specular_strength=1", "shadow.enabled=true"],
        ),
        preset("solitaire", &["shadow.enabled=true"]),
        preset("drizzle", &everything),
        preset("photo-sunlit", &["material.specular_strength=1"]),
    ] {
        let is_painted = |term: &terms::Term| term.name == terms::SHADOW.name;
        let terms = terms::of(&preset).into_iter();
        for term in terms.filter(|term| !(is_painted(term) && preset.has_lit_ground())) {
            let image = render(&preset, term.name, 64);
            let (least, greatest) = image.range();
            assert!(
                image.pixels.iter().all(|pixel| pixel.is_finite()) && greatest - least > 0.01,
                "{}: {}",
                preset.name,
                term.name
            );
        }
    }
}

#[test]
fn shipped_presets_frame_their_subject_and_repeat_exactly() {
    for name in shipped::names() {
        let mut preset = preset(name, &[]);
        preset
            .diamond_mut()
            .into_iter()
            .for_each(|diamond| diamond.bake.size = 48);
        if let crate::preset::Material::Sky(sky) = &mut preset.material {
            // A sky has no subject but its balls, which a long lens frames.
            sky.reference_balls = true;
            preset.camera.fov_deg = 40.0;
        }
        let cover = render(&preset, "normal", 48);
        let share = cover.pixels.iter().map(|pixel| pixel.w).sum::<f32>() / (48.0 * 48.0);
        // Most of a ring is its hole.
        let least = if preset.jewel().is_some() { 0.08 } else { 0.15 };
        assert!((least..0.8).contains(&share), "{name} covers {share}");
        assert_eq!(
            render(&preset, "final", 48),
            render(&preset, "final", 48),
            "{name}"
        );
    }
}

#[test]
fn a_white_background_stays_white_under_any_display() {
    let preset = preset(
        "traced-sapphire",
        &["display=(exposure_ev: -2, tone_map: Filmic)"],
    );
    let mut exporter = exporter();
    let progress = Progress::default();
    let scene = exporter.scene(&preset, &progress).unwrap();
    let renderer = exporter.renderer().unwrap();
    let staged = renderer.stage(&scene).unwrap();
    let shot = Shot {
        samples: 1,
        ..Shot::of(&preset, UVec2::splat(64))
    };
    assert_eq!(
        renderer
            .encoded(&staged, &shot, &progress)
            .unwrap()
            .get_pixel(0, 0)
            .0,
        [255; 4]
    );
    assert_eq!(
        renderer
            .encoded(
                &staged,
                &Shot {
                    transparent: true,
                    ..shot
                },
                &progress
            )
            .unwrap()
            .get_pixel(0, 0)[3],
        0
    );
}

#[test]
fn a_lost_device_is_an_error() {
    let preset = preset("drizzle", &[]);
    let progress = Progress::default();
    let mut renderer = Renderer::new(Device::default().gpu().unwrap());
    let staged = renderer
        .stage(&exporter().scene(&preset, &progress).unwrap())
        .unwrap();
    renderer.gpu.device.destroy();
    let drawn = renderer.linear(&staged, &Shot::of(&preset, UVec2::splat(8)), &progress);
    crate::testing::assert_fails(drawn, &["graphics"]);
}

#[test]
fn any_number_of_samples_is_spread_evenly_about_the_centre_of_its_pixel() {
    let shot = Shot::of(&preset("diamond", &[]), UVec2::ONE);
    for samples in 1..=130 {
        let points: Vec<_> = (0..samples)
            .map(|index| Shot { samples, ..shot }.jitter(index))
            .collect();
        let mean = points.iter().sum::<Vec2>() / samples as f32;
        assert!(
            mean.abs_diff_eq(Vec2::splat(0.5), 1e-4),
            "{samples} samples centre on {mean}"
        );
        for corner in (0..64).map(|cell| uvec2(1 + cell % 8, 1 + cell / 8).as_vec2() / 8.0) {
            let inside = points
                .iter()
                .filter(|point| point.cmplt(corner).all())
                .count();
            assert!(
                (inside as f32 - samples as f32 * corner.element_product()).abs() < 2.5,
                "{samples} at {corner}"
            );
        }
    }
}

#[test]
fn the_cpu_has_the_same_tone_maps_as_the_shaders() {
    for curve in ["Clip", "Neutral", "Filmic"] {
        let display = format!("display=(exposure_ev: 1, tone_map: {curve})");
        let sunset = ["environment.source=Sunset", "background=Environment"];
        let preset = preset("", &[&display, sunset[0], sunset[1]]);
        let shot = Shot {
            samples: 1,
            ..Shot::of(&preset, UVec2::splat(48))
        };
        let mut light = shoot(&preset, &shot);
        assert!(light.range().1 > 1.0);
        crate::picture::tone::apply(&mut light, &preset.display);

        let progress = Progress::default();
        let mut exporter = exporter();
        let scene = exporter.scene(&preset, &progress).unwrap();
        let renderer = exporter.renderer().unwrap();
        let staged = renderer.stage(&scene).unwrap();
        let shown = renderer.encoded(&staged, &shot, &progress).unwrap();
        let is_close = |(cpu, gpu): (&u8, &u8)| cpu.abs_diff(*gpu) <= 1;
        assert!(
            light.to_srgb8().iter().zip(shown.iter()).all(is_close),
            "{curve}"
        );
    }
}

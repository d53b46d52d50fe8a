//! However a picture is cut into tiles and slices, and for whichever adapter it is compiled, it is the same picture.

use std::time::Duration;

use glam::{UVec2, Vec4, uvec2};

use crate::{
    job::Progress,
    picture::Image,
    preset::Preset,
    render::{
        Gpu, Renderer, Shot, View,
        lavapipe::SOFTWARE,
        pace::LEAST_THREADS,
        tiling::Tiling,
        tuning::{GPU, GroundEffort, Tuning},
    },
    testing::{exporter, greatest_difference, preset},
};

const SMALL_GROUND: GroundEffort = GroundEffort {
    map_side: 64,
    photon_side: 72,
    shadow_rays: 1,
    most_halvings: 0,
};

fn gpu() -> Gpu {
    exporter().renderer().unwrap().gpu.clone()
}

fn draw(renderer: &mut Renderer, preset: &Preset, shot: &Shot) -> Image {
    let progress = Progress::default();
    let scene = exporter().scene(preset, &progress).unwrap();
    let staged = renderer.stage(&scene).unwrap();
    renderer.linear(&staged, shot, &progress).unwrap()
}

fn shot_of(preset: &Preset, size: UVec2, samples: u32) -> Shot {
    Shot {
        samples,
        ..Shot::of(preset, size)
    }
}

#[test]
fn tiles_make_the_same_picture_and_flare_as_a_whole_frame() {
    let preset = preset(
        "diamond",
        &["flare=(strength: 2, threshold: 0.5, length: 1.5)"],
    );
    let shot = shot_of(&preset, uvec2(301, 203), 2);
    let mut renderer = Renderer::new(gpu());
    let whole = draw(&mut renderer, &preset, &shot);
    let without_flare = draw(
        &mut renderer,
        &preset,
        &Shot {
            flare: false,
            ..shot
        },
    );
    assert!(greatest_difference(&whole, &without_flare) > 0.1);
    for overlap in [0, 5] {
        // The copy in which the stars are found is then as large as the picture.
        let most_whole_pixels = shot.size.element_product() - 1;
        renderer.tiling = Tiling {
            most_whole_pixels,
            side: 100,
            overlap,
        };
        assert_eq!(draw(&mut renderer, &preset, &shot), whole, "{overlap}");
    }
}

#[test]
fn the_smallest_slices_make_the_same_ground_and_picture() {
    let preset = preset("photo-sapphire", &[]);
    let shot = shot_of(&preset, uvec2(77, 59), 2);
    let gpu = gpu();
    let tuning = Tuning {
        ground: SMALL_GROUND,
        ..gpu.tuning
    };
    let mut renderer = Renderer::new(gpu.with_tuning(tuning));
    let in_large_slices = draw(&mut renderer, &preset, &shot);

    renderer.release_unused();
    let scene = exporter().scene(&preset, &Progress::default()).unwrap();
    let staged = renderer.stage(&scene).unwrap();
    let mut ground_slices = 0;
    while renderer
        .light_ground(&staged, &shot, Duration::ZERO)
        .unwrap()
        .is_some()
    {
        ground_slices += 1;
    }
    assert_eq!(ground_slices, (4 * 72 * 72_u64).div_ceil(LEAST_THREADS));
    let mut view = View::whole(&renderer.gpu, shot.size);
    while !view.is_done(&shot) {
        view.draw(&renderer, &staged, &shot, Duration::ZERO, None)
            .unwrap();
    }
    let arriving = view.send_linear(&mut renderer, &staged, &shot).unwrap();
    let sliced = renderer.readback.receive_linear(&renderer.gpu, arriving);
    assert_eq!(sliced.unwrap(), in_large_slices);
}

#[test]
fn the_shaders_of_a_gpu_draw_what_those_of_a_software_renderer_do() {
    let mut renderers = [GPU, SOFTWARE].map(|tuning| {
        let gpu = gpu();
        // Lavapipe crashes without its own rewrite, which changes no result.
        let rewrite = gpu.tuning.rewrite;
        Renderer::new(gpu.with_tuning(Tuning {
            ground: SMALL_GROUND,
            rewrite,
            ..tuning
        }))
    });
    for name in [
        "diamond",
        "quick-diamond",
        "photo-sapphire",
        "solitaire",
        "drizzle",
    ] {
        let preset = preset(name, &[]);
        let shot = shot_of(&preset, UVec2::splat(32), 1);
        let [on_gpu, in_software] = renderers
            .each_mut()
            .map(|renderer| draw(renderer, &preset, &shot));
        let (least, greatest) = on_gpu.range();
        assert!(greatest - least > 0.1, "{name} is blank");
        let pairs = on_gpu.pixels.iter().zip(&in_software.pixels);
        let is_off = |(a, b): &(&Vec4, &Vec4)| !a.abs_diff_eq(**b, 1e-3 * a.max_element().max(1.0));
        // Rounding sends a few long paths another way.
        let off = pairs.filter(is_off).count();
        assert!(off <= 5, "{name}: {off} pixels differ");
    }
}

const SATIN_RING: [&str; 2] = [
    "material.looks.0.look=Metal((finish: Satin))",
    "material.looks.1.look=Gem((dispersion: 0))",
];

#[test]
fn denoised_tiles_meet_without_a_seam() {
    let preset = preset(
        "solitaire",
        &[SATIN_RING[0], SATIN_RING[1], "ground.enabled=false"],
    );
    let shot = shot_of(&preset, uvec2(90, 70), 2);
    let mut renderer = Renderer::new(gpu());
    let whole = draw(&mut renderer, &preset, &shot);
    assert!(
        greatest_difference(
            &whole,
            &draw(
                &mut renderer,
                &preset,
                &Shot {
                    is_raw: true,
                    ..shot
                }
            )
        ) > 0.05
    );
    renderer.tiling = Tiling {
        most_whole_pixels: shot.size.element_product() - 1,
        side: 48,
        overlap: 0,
    };
    assert_eq!(draw(&mut renderer, &preset, &shot), whole);
}

#[test]
fn samples_that_are_taken_side_by_side_make_the_same_picture() {
    let preset = preset("solitaire", &SATIN_RING);
    let shot = shot_of(&preset, uvec2(21, 13), 15);
    let [in_turn, side_by_side] = [1, 8].map(|most_lanes| {
        let tuning = Tuning {
            ground: SMALL_GROUND,
            most_lanes,
            ..gpu().tuning
        };
        let mut renderer = Renderer::new(gpu().with_tuning(tuning));
        draw(&mut renderer, &preset, &shot)
    });
    assert!(in_turn.range().1 > 0.5);
    assert_eq!(in_turn, side_by_side);
}

#[test]
fn a_picture_ends_when_it_is_clean_and_its_plain_parts_stop_first() {
    let preset = preset(
        "traced-ruby",
        &["camera.fov_deg=70", "ground.enabled=false"],
    );
    let shot = Shot {
        until_clean: true,
        ..Shot::of(&preset, UVec2::splat(96))
    };
    let mut renderer = Renderer::new(gpu());
    let staged = renderer
        .stage(&exporter().scene(&preset, &Progress::default()).unwrap())
        .unwrap();
    let mut view = View::whole(&renderer.gpu, shot.size);
    let mut slices = 0;
    let mut foreseen = None;
    while !view.is_done(&shot) {
        let slice = view
            .draw(&renderer, &staged, &shot, Duration::ZERO, None)
            .unwrap();
        renderer.gpu.wait_for(&slice.submission).unwrap();
        slices += 1;
        if view
            .outlook(&shot)
            .is_some_and(|outlook| outlook.judged_at == 8)
        {
            foreseen = view.prospects().iter().map(|each| each.samples).max();
        }
    }
    let miss = foreseen.unwrap() as f32 / view.samples_done();
    assert!((0.5..=2.0).contains(&miss), "{foreseen:?} were foreseen");
    let with_every_pixel = view.samples_done() * (96 * 96 / LEAST_THREADS) as f32;
    assert!(
        view.samples_done() >= 16.0 && (slices as f32) < 0.4 * with_every_pixel,
        "{slices} slices for {} samples",
        view.samples_done()
    );
}

#[test]
fn the_tile_with_the_subject_gets_most_of_the_progress_bar() {
    let preset = preset(
        "traced-ruby",
        &["camera.fov_deg=100", "ground.enabled=false"],
    );
    let mut renderer = Renderer::new(gpu());
    let progress = Progress::default();
    let scene = exporter().scene(&preset, &progress).unwrap();
    let staged = renderer.stage(&scene).unwrap();
    let tiling = Tiling::default();
    let size = UVec2::splat(3 * tiling.side);
    let shares = |samples, until_clean| {
        let shot = Shot {
            until_clean,
            ..shot_of(&preset, size, samples)
        };
        renderer
            .shares_of_work(&staged, &shot, &tiling.tiles(size), &progress)
            .unwrap()
    };
    let [clean, fixed, quick] = [shares(64, true), shares(64, false), shares(4, false)];
    assert!(clean[4] > 0.8, "{clean:?}");
    assert!(fixed[4] > 0.2 && fixed[4] < clean[4], "{fixed:?}");
    assert!((clean.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    assert!(clean.iter().all(|share| *share > 0.0));
    assert_eq!(quick, [1.0 / 9.0; 9]);
}

//! The marched body against the same field on the CPU, and the face.

use glam::{Vec2, Vec3, Vec4};

use crate::{
    material::character::atlas_template::template,
    material::character::{Figure, face_map},
    picture::{Image, write},
    preset::{Ball, ImageRole, Preset},
    render::lens::Lens,
    testing::{greatest_difference, preset, random_direction, render},
};

/// The CPU marches every shape, so this also bounds the error of culling.
pub(super) fn assert_matches_cpu(preset: &Preset) {
    const SIDE: usize = 64;
    let figure = Figure::new(preset, preset.character().unwrap(), 0.0);
    let lens = Lens::of(&preset.camera);
    let normals = render(preset, "normal", SIDE as u32);
    let wanted = Image::from_fn(SIDE, SIDE, |x, y| {
        let (origin, direction) =
            lens.ray((Vec2::new(x as f32, y as f32) + 0.5) * 2.0 / SIDE as f32 - 1.0);
        let to_world = |normal| {
            figure
                .world_from_model
                .matrix3
                .inverse()
                .transpose()
                .mul_vec3(normal)
                .normalize()
        };
        figure.cast(origin, direction).map_or(Vec4::ZERO, |hit| {
            (0.5 + 0.5 * to_world(figure.normal(hit))).extend(1.0)
        })
    });
    let covered = wanted.pixels.iter().filter(|pixel| pixel.w > 0.0).count();
    let wrong = normals
        .pixels
        .iter()
        .zip(&wanted.pixels)
        .filter(|(a, b)| !a.abs_diff_eq(**b, 0.03))
        .count();
    assert!(
        covered > 500 && wrong < covered / 40,
        "{}: {wrong} of {covered}",
        preset.name
    );
}

#[test]
fn every_kind_of_shape_is_marched_where_it_lies() {
    let moved = "material.body=(position: (0.1, 0.1, 0), rotation_deg: (10, 40, -15), scale: (1.2, 0.8, 1))";
    ["drizzle", "mothball", "sprout", "wisp", "bolt"]
        .into_iter()
        .for_each(|name| {
            assert_matches_cpu(&preset(name, &[moved, "material.outline.enabled=false"]))
        });
}

#[test]
fn boxes_tori_tubes_and_own_blends_are_marched_where_they_lie() {
    let shapes = "material.balls=[
        (shape: Box, radius: 0.35, stretch: (1.3, 0.7, 1), rotation_deg: (10, 30, 0)),
        (shape: Torus, center: (0, 0.5, 0), radius: 0.3, rotation_deg: (60, 0, 0), blend: 0.4),
        (shape: Tube, center: (0.3, -0.2, 0), radius: 0.12, tip: (0.4, 0.3, 0.2), bend: (0.2, -0.3, 0), taper: 0.3, mirror: true, blend: 5),
        (shape: Tube, center: (0, -0.3, 0), radius: 0.1, tip: (0, -0.4, 0), bend: (0, 0, 0)),
        (center: (0, 0, 0.4), radius: 0.15, role: Carve, blend: 3),
    ]";
    let preset = preset("drizzle", &[shapes]);
    assert_matches_cpu(&preset);
    let mut random = fastrand::Rng::with_seed(2);
    for shape in &Figure::at_rest(preset.character().unwrap()).shapes {
        for _ in 0..50 {
            let (outermost, bounds) = (
                shape.farthest(random_direction(&mut random)),
                shape.bounds(),
            );
            assert!(shape.distance(outermost).abs() < 0.01, "{:?}", shape.kind);
            assert!(
                outermost.distance(bounds.truncate()) < bounds.w + 1e-4,
                "{:?}",
                shape.kind
            );
        }
    }
}

#[test]
fn a_shapes_own_blend_and_finish_change_that_shape_alone() {
    let balls = "material.balls=[(radius: 0.4), (center: (0.55, 0, 0), radius: 0.2), (center: (-0.55, 0, 0), radius: 0.2)]";
    let pair = |change: &str| {
        preset(
            "drizzle",
            &[
                balls,
                "camera=(eye: (0, 0, 4), target: (0, 0, 0))",
                "shadow.enabled=false",
                change,
            ],
        )
    };
    let creases = |change| {
        let figure = Figure::at_rest(pair(change).character().unwrap());
        [0.4, -0.4].map(|x| figure.distance(Vec3::new(x, 0.17, 0.0)))
    };
    let [usual, soft, tight] = [
        "material.balls.1.blend=1",
        "material.balls.1.blend=0.3",
        "material.balls.1.blend=8",
    ]
    .map(creases);
    assert!(
        soft[0] < usual[0] - 0.03 && tight[0] > usual[0] + 0.01,
        "{usual:?} {soft:?} {tight:?}"
    );
    assert!((soft[1] - usual[1]).abs() < 0.004 && (tight[1] - usual[1]).abs() < 1e-4);

    let mut seen: Vec<Image> = Vec::new();
    for finish in ["Usual", "Matte", "Glossy", "Metal", "Glowing"] {
        let image = render(
            &pair(&format!("material.balls.1.finish={finish}")),
            "final",
            64,
        );
        let half =
            |image: &Image, start: usize| Image::from_fn(32, 64, |x, y| image.at(start + x, y));
        for other in &seen {
            assert!(
                greatest_difference(&half(&image, 0), &half(other, 0)) < 0.02,
                "{finish}"
            );
            assert!(
                greatest_difference(&half(&image, 32), &half(other, 32)) > 0.1,
                "{finish}"
            );
        }
        seen.push(image);
    }
}

#[test]
fn the_first_character_shows_every_part_of_the_material() {
    const SIDE: u32 = 96;
    let whole = render(&preset("drizzle", &[]), "final", SIDE);
    // Each change takes one part away, and must be plain to see in the finished picture.
    for (part, change) in [
        ("melting", "material.blend=2000"),
        ("the toon highlight", "material.highlight.enabled=false"),
        ("the matcap", "material.matcap.enabled=false"),
        ("the eyes' red mask", "material.eyes.color1=(1, 1, 1)"),
        ("the eyes' green mask", "material.eyes.color2=(0, 0, 1)"),
        ("the mouth atlas", "material.mouth.index=1"),
        ("the decal shadow", "shadow.enabled=false"),
    ] {
        let without = render(&preset("drizzle", &[change]), "final", SIDE);
        let changed = std::iter::zip(&whole.pixels, &without.pixels)
            .filter(|(a, b)| !a.abs_diff_eq(**b, 0.1))
            .count();
        assert!(changed >= 8, "{part} changes {changed} pixels");
    }

    // Half-Lambert light still reaches the side that faces away, which Lambert's leaves black.
    let side_lit = preset(
        "drizzle",
        &[
            "camera.eye=(0, 0, 5)",
            "light.direction=(1, 0, 0)",
            "material.ambient=(0, 0, 0)",
        ],
    );
    let normals = render(&side_lit, "normal", SIDE);
    let diffuse = render(&side_lit, "diffuse", SIDE);
    let base = render(&side_lit, "base", SIDE);
    let mut facing_away = 0;
    for (index, normal) in normals.pixels.iter().enumerate() {
        if normal.w > 0.0 {
            // The normal is shown as 0.5 N + 0.5, so its red is the half-Lambert factor of this light.
            let wanted = base.pixels[index].truncate() * normal.x;
            assert!(diffuse.pixels[index].truncate().abs_diff_eq(wanted, 0.01));
            facing_away += usize::from(normal.x < 0.4);
        }
    }
    assert!(facing_away > 200, "{facing_away}");
}

#[test]
fn the_most_shapes_leave_no_hole() {
    let mut random = fastrand::Rng::with_seed(1);
    for blend in ["material.blend=8", "material.blend=120"] {
        let mut preset = preset("drizzle", &[blend, "camera.fov_deg=34"]);
        let ball = |_| Ball {
            center: random_direction(&mut random) * 0.6,
            radius: 0.09,
            ..Ball::default()
        };
        preset.character_mut().unwrap().balls = (0..crate::limits::BALLS).map(ball).collect();
        assert_matches_cpu(&preset);
    }
}

#[test]
fn the_look_follows_the_character_when_it_and_the_view_move_together() {
    let still = preset(
        "drizzle",
        &[
            "camera=(eye: (0, 0, 4), target: (0, 0, 0))",
            "light.direction=(1, 1, 1)",
        ],
    );
    let moved = preset(
        "drizzle",
        &[
            "camera=(eye: (9, 0, 3), target: (1, 0, 3))",
            "light.direction=(1, 1, -1)",
            "material.body=(position: (1, 0, 3), rotation_deg: (0, 90, 0), scale: (2, 2, 2))",
        ],
    );
    for term in ["eyes", "mouth", "env-specular", "shadow"] {
        let [a, b] = [&still, &moved].map(|preset| render(preset, term, 63).shrunk(9, 9));
        assert!(greatest_difference(&a, &b) < 0.03, "{term}");
    }
}

#[test]
fn an_atlas_painted_inside_the_template_shows_no_other_cell() {
    let folder = tempfile::tempdir().unwrap();
    for kind in ["Classic", "Grid"] {
        for (role, group, pick) in [
            (ImageRole::Eyes, "eyes", "left"),
            (ImageRole::Mouth, "mouth", "index"),
        ] {
            let mut preset = preset(
                "drizzle",
                &[
                    &format!("material.{group}.kind={kind}"),
                    "material.eyes.color1=(1,0,0)",
                    "camera.eye=(0,0,4)",
                ],
            );
            let character = preset.character().unwrap().clone();
            // Every cell but the first is painted all over its guide.
            let mut atlas = template(&character, role);
            let placement = face_map::Placement::of(&character, role, 0);
            let size = Vec2::new(atlas.width as f32, atlas.height as f32);
            for (index, pixel) in atlas.pixels.iter_mut().enumerate() {
                let uv = Vec2::new(
                    (index as f32 % size.x + 0.5) / size.x,
                    1.0 - ((index / size.x as usize) as f32 + 0.5) / size.y,
                );
                let center = face_map::window(&character, role).0;
                let offset = uv - placement.uv(center);
                let is_first = face_map::window_distance(
                    &character,
                    role,
                    center + (offset - offset.round()) / placement.scale,
                ) < 1.0;
                *pixel = Vec3::X.extend(1.0) * f32::from(pixel.w > 0.0 && !is_first);
            }
            let path = folder.path().join(format!("{kind}{group}.png"));
            write::linear(
                &atlas,
                write::Format::Png,
                true,
                &mut std::fs::File::create(&path).unwrap(),
            )
            .unwrap();
            preset
                .assign(
                    &[format!("material.{group}.source=File({path:?})")],
                    folder.path(),
                )
                .unwrap();
            assert_eq!(
                [16, 300].map(|side| render(&preset, group, side).range().1),
                [0.0; 2],
                "{kind} {group}"
            );
            preset
                .assign(&[format!("material.{group}.{pick}=1")], folder.path())
                .unwrap();
            assert!(render(&preset, group, 64).range().1 > 0.9, "{kind} {group}");
        }
    }
}

#[test]
fn the_shadow_shrinks_at_the_top_of_a_jump() {
    let preset = preset("drizzle", &["material.clip=\"jump\""]);
    let scene = crate::testing::exporter()
        .scene(&preset, &Default::default())
        .unwrap();
    let radii: Vec<_> = (0..20)
        .map(|step| {
            scene
                .at(preset.duration_s() * step as f32 / 20.0)
                .footing()
                .shadow_radius
        })
        .collect();
    assert!(
        radii.iter().any(|radius| *radius < 0.85 * radii[0]),
        "{radii:?}"
    );
}

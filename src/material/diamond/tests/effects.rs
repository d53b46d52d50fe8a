//! A stone's effects, in both tracers and in a piece.

use glam::{UVec2, Vec2, Vec3, Vec4, vec2};

use crate::{
    picture::Image,
    preset::{Effect, Effects, GEMS, Optics, Preset, table::RonText},
    render::{Shot, terms},
    testing::{ball, piece_file, preset, render, shoot},
};

const MODES: [&str; 2] = ["material.mode=Quick", "material.mode=Traced"];
const CLEAR: &str = "material.traced=(dispersion: 0)";

fn even_sky(level: f32) -> String {
    format!("environment=(source: Lights((count: 0, floor: 1)), intensity: {level})")
}

fn bare(name: &str, settings: &[&str]) -> Preset {
    preset(
        name,
        &[&["ground.enabled=false", "shadow.enabled=false"], settings].concat(),
    )
}

fn settled(preset: &Preset, term: &str, side: u32, samples: u32) -> Image {
    let term = terms::index(preset, term).unwrap();
    shoot(
        preset,
        &Shot {
            term,
            samples,
            transparent: true,
            ..Shot::of(preset, UVec2::splat(side))
        },
    )
}

/// Over the pixels that the subject covers.
fn mean(image: &Image) -> Vec3 {
    let sum: Vec4 = image.pixels.iter().filter(|pixel| pixel.w > 0.999).sum();
    sum.truncate() / sum.w
}

/// Every effect is on, so that one shader serves all cases, but only the chosen one is strong enough to show.
fn with_one_strong(strong: Option<Effect>) -> Effects {
    const FAINT: f32 = 1e-6;
    let mut effects: Effects = ron::from_str(&format!(
        "(haze: {FAINT}, frost: {FAINT}, glow: ({FAINT}, 0, 0), cracks: {FAINT}, needles: {FAINT}, zoning: {FAINT}, \
        play_of_color: {FAINT}, sheen: {FAINT}, star: {FAINT}, opaque: {FAINT}, pearl: {FAINT}, \
        inclusion_color: (1, 1, 1), zone_color: (1, 1, 1), sheen_color: (1, 1, 1), star_color: (1, 1, 1))"
    ))
    .unwrap();
    strong.into_iter().for_each(|effect| effects.add(effect));
    effects
}

fn setting(effects: Effects) -> String {
    format!("material.effects={}", effects.to_ron())
}

#[test]
fn no_effect_but_glow_makes_light() {
    for mode in MODES {
        for &effect in Effect::ALL {
            let stone = bare(
                "moonstone",
                &[
                    mode,
                    CLEAR,
                    &even_sky(1.0),
                    &setting(with_one_strong(Some(effect))),
                ],
            );
            let light = mean(&settled(&stone, "final", 16, 12));
            if effect == Effect::Glow {
                assert!(light.z > 1.3, "{mode}: {light}");
            } else {
                assert!(
                    (0.5..1.01).contains(&light.max_element()),
                    "{mode}, {effect:?}: {light}"
                );
            }
        }
    }
}

#[test]
fn each_effect_has_a_term_and_the_terms_add_up() {
    let mut effects = Effects::default();
    Effect::ALL.iter().for_each(|effect| effects.add(*effect));
    (effects.opaque, effects.pearl) = (0.2, 0.2);
    assert!(terms::index(&bare("opal", &[]), "glow").is_err());
    for mode in MODES {
        let stone = bare("moonstone", &[mode, &setting(effects)]);
        let parts = terms::of(&stone).into_iter().filter(|term| term.can_mute());
        let shares: Vec<_> = parts
            .map(|term| (term.name, mean(&settled(&stone, term.name, 24, 2))))
            .collect();
        let lit = shares
            .iter()
            .filter(|(_, light)| light.max_element() > 0.0)
            .count();
        // Frost takes the place of the polished reflection, and the highlight is off.
        assert_eq!(lit, shares.len() - 2, "{mode}: {shares:?}");
        let sum: Vec3 = shares.iter().map(|(_, light)| light).sum();
        let whole = mean(&settled(&stone, "final", 24, 2));
        assert!(
            sum.abs_diff_eq(whole, 0.01 * whole.max_element()),
            "{mode}: {sum} of {whole}"
        );
    }
}

/// Through the middle of a ball every bounce is head-on, and the shares that are let out add up to a geometric series.
#[test]
fn a_glowing_ball_shows_its_closed_form_alone_and_in_a_piece() {
    let folder = tempfile::tempdir().unwrap();
    let path = piece_file(folder.path(), [("Gem", ball(24))]);
    let (mirrored, kept) = (0.04, (-2.0 * 0.5_f32).exp());
    let expected = (1.0 - mirrored) * (1.0 - kept) / 0.5 / (1.0 - mirrored * kept);
    let effects = "effects: (glow: (1, 0.5, 0))";
    let alone = |mode| {
        format!(
            "material=Diamond((stone: File({path:?}), mode: {mode}, ior: 1.5, specular_strength: 0, traced: (dispersion: 0, absorption: (0.5, 0.5, 0.5)), {effects}))"
        )
    };
    let in_piece = format!(
        "material=Jewel((model: File({path:?}), looks: [(parts: [\"Gem\"], look: Gem((ior: 1.5, dispersion: 0, absorption: (0.5, 0.5, 0.5), {effects})))]))"
    );
    for material in [alone("Quick"), alone("Traced"), in_piece] {
        let stone = bare(
            "pearl",
            &[
                &material,
                &even_sky(0.0),
                "camera=(eye: (1, 2, 5), fov_deg: 1)",
            ],
        );
        let seen = mean(&settled(&stone, "final", 4, 16));
        assert!(
            seen.abs_diff_eq(expected * Vec3::new(1.0, 0.5, 0.0), 0.02),
            "{material}: {seen}"
        );
    }
}

/// A ball of index 1 and even glow is a lamp of power 4π × glow × volume, which falls off as the square of the distance.
#[test]
fn a_glow_lights_the_ground_under_a_black_sky() {
    let settings = [
        CLEAR,
        &even_sky(0.0),
        "material.ior=1",
        "material.effects=(glow: (1, 1, 1))",
        "material.stone=Rough((faces: 120, unevenness: 0))",
        "ground=(enabled: true, lit: true, color: (0.5, 0.5, 0.5), radius: 50, drop: 1)",
        "camera=(eye: (2, 5, 0.01), target: (2, -2, 0), fov_deg: 2)",
    ];
    let stone = preset("pearl", &settings);
    let scene = crate::testing::exporter()
        .scene(&stone, &Default::default())
        .unwrap();
    let shape = scene.asset::<crate::geometry::Stone>().unwrap();
    let volume: f32 = shape
        .corners()
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum();
    let offset = vec2(2.0, scene.footing().ground_y);
    let expected = 0.5 / std::f32::consts::PI * volume * offset.y.abs() / offset.length().powi(3);
    let seen = render(&stone, "final", 4).pixels.iter().sum::<Vec4>().x / 16.0;
    assert!((seen / expected - 1.0).abs() < 0.08, "{seen} of {expected}");
}

#[test]
fn a_star_and_a_sheen_follow_the_lamp() {
    let middle = |name, term, lamp_x: f32| {
        let sky = format!(
            "environment.lamps=[(shape: Disc, direction: ({lamp_x}, 0.85, 0.5), size_deg: (6, 6))]"
        );
        let image = render(&bare(name, &[MODES[0], &sky]), term, 32);
        let weighted =
            |(index, pixel): (usize, &Vec4)| vec2((index % 32) as f32, 1.0) * pixel.z.powi(2);
        let sum: Vec2 = image.pixels.iter().enumerate().map(weighted).sum();
        sum.x / sum.y
    };
    assert!(middle("moonstone", "sheen", 0.4) > middle("moonstone", "sheen", -0.4) + 3.0);
    assert!(middle("star-sapphire", "star", 0.4) > middle("star-sapphire", "star", -0.4) + 2.0);
}

#[test]
fn quick_mode_follows_each_crystal_of_a_cluster() {
    let settings = [
        "material.effects=(glow: (1, 1, 1))",
        "material.ior=1",
        "material.traced=(dispersion: 0, absorption: (9, 3, 0))",
        "material.stone=Cluster((count: 3, spread_deg: 75))",
    ];
    let [quick, traced] = MODES.map(|mode| {
        mean(&settled(
            &bare(
                "crystal-cluster",
                &[&settings[..], &[mode, &even_sky(0.0)]].concat(),
            ),
            "final",
            48,
            2,
        ))
    });
    // Its hull would be several times as thick. Only where crystals overlap is the true path longer.
    assert!(
        (0.65..1.05).contains(&(quick.z / traced.z)),
        "{quick} of {traced}"
    );
}

#[test]
fn every_named_gem_is_found_again_by_its_optics_and_its_name() {
    for gem in GEMS.iter().filter(|gem| gem.usual_shape.is_some()) {
        let optics =
            Optics::named(&gem.name.to_lowercase().replace(' ', "-").replace('\'', "")).unwrap();
        assert_eq!(
            (optics.nearest_gem().name, optics.title().as_str()),
            (gem.name, gem.name)
        );
    }
    let [d, k, z] = ["d-diamond", "k-diamond", "z-diamond"]
        .map(|name| Optics::named(name).unwrap().absorption.z);
    assert!(d == 0.0 && d < k && k < z);
    let glowing = Optics {
        effects: with_one_strong(None),
        ..Optics::default()
    };
    assert_eq!(glowing.nearest_gem().name, "Diamond");
}

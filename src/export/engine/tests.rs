use std::{fs, path::Path};

use glam::Vec3;

use super::{Engine, EngineRequest, Footprint};
use crate::{export::Exporter, job::Progress, preset::Preset, testing::preset};

fn request(engine: Engine, folder: &Path) -> EngineRequest {
    EngineRequest {
        engine,
        folder: folder.into(),
        shader: None,
        force: false,
    }
}

fn footprint(exporter: &Exporter, preset: &Preset, engine: Engine) -> Footprint {
    let progress = Progress::default();
    let scene = exporter.scene(preset, &progress).unwrap();
    let request = request(engine, Path::new(""));
    exporter
        .engine_footprint(scene, &request, &progress)
        .unwrap()
}

fn export(exporter: &mut Exporter, preset: &Preset, engine: Engine, folder: &Path) -> usize {
    let request = request(engine, folder);
    let written = exporter.write_engine(preset, &request, &Progress::default());
    let size = |path| fs::metadata(path).unwrap().len() as usize;
    written.unwrap().into_iter().map(size).sum()
}

#[test]
fn a_gem_fits_a_games_budget_and_the_figures_are_true() {
    let mut exporter = Exporter::default();
    let gems = [
        "diamond-night",
        "game-diamond",
        "quick-diamond",
        "traced-ruby",
    ];
    for name in gems {
        let gem = preset(name, &[]);
        let compressed = footprint(&exporter, &gem, Engine::Unity);
        let for_web = footprint(&exporter, &gem, Engine::Three);
        for Footprint { gpu_bytes, .. } in [compressed, for_web] {
            assert!(gpu_bytes.unwrap() < 1_500_000, "{name}: {gpu_bytes:?}");
        }
        assert!(for_web.folder_bytes < 500_000, "{name}: {for_web:?}");
        let folder = tempfile::tempdir().unwrap();
        let written = export(&mut exporter, &gem, Engine::Three, folder.path());
        assert_eq!(written, for_web.folder_bytes);
    }
}

#[test]
fn a_chosen_map_size_is_kept_and_maps_are_half_floats() {
    let mut exporter = Exporter::default();
    let cases = [
        ("environment.export_size=12", 12),
        ("environment.export_size=256", 256),
    ];
    for (setting, side) in cases {
        let folder = tempfile::tempdir().unwrap();
        let gem = preset("traced-ruby", &[setting]);
        export(&mut exporter, &gem, Engine::Three, folder.path());
        let map = folder.path().join("traced-ruby_environment.exr");
        let header = &exr::meta::MetaData::read_from_file(map, true)
            .unwrap()
            .headers[0];
        assert_eq!(header.layer_size, (side, 6 * side).into());
        let half = Some(exr::prelude::SampleType::F16);
        assert_eq!(header.channels.uniform_sample_type, half);
    }
}

#[test]
fn the_stated_size_is_that_of_the_exported_mesh() {
    let mut exporter = Exporter::default();
    let gem = preset("traced-ruby", &["environment.export_size=4"]);
    let folder = tempfile::tempdir().unwrap();
    export(&mut exporter, &gem, Engine::Godot, folder.path());
    let mesh = fs::read_to_string(folder.path().join("traced-ruby.obj")).unwrap();
    let position = |line: &str| {
        let words = line.strip_prefix("v ")?.split(' ');
        let numbers: Vec<f32> = words.map(|word| word.parse().unwrap()).collect();
        Some(Vec3::from_slice(&numbers))
    };
    let positions = || mesh.lines().filter_map(position);
    let size = positions().fold(Vec3::MIN, Vec3::max) - positions().fold(Vec3::MAX, Vec3::min);
    let scene = exporter.scene(&gem, &Progress::default()).unwrap();
    let stated = gem.material.exported_size(&scene).unwrap();
    assert!(stated.abs_diff_eq(size, 1e-4), "{stated} against {size}");
}

#[test]
fn the_tracer_of_a_piece_translates_for_engines() {
    use super::translate::{Language, translate};
    use crate::{
        optics::{
            shaders::{GEM, REFLECTANCE},
            substance::{Substance, WHOLE_EFFECTS},
        },
        render::{
            program::{RAY, SEQUENCE},
            shader_file::joined,
            switches,
        },
    };
    let host = [
        "light_along(path: Path, has_dispersed: bool) -> vec3f",
        "tallied(cause: u32, light: vec3f) -> vec3f",
        "key_light() -> KeyLight",
        "effects_of(part: u32) -> Effects",
        "smooth_normal(hit: MeshHit) -> vec3f",
        "environment_mean() -> vec3f",
        "random() -> f32",
        "cast_ray(ray: Ray, stone: i32) -> MeshHit",
        "face_normal(index: i32) -> vec3f",
        "part_of(index: u32) -> u32",
        "kind_of(part: u32) -> u32",
        "gem_of(part: u32) -> Gem",
        "color_of(part: u32) -> vec3f",
        "opaque_at(part: u32, hit: MeshHit) -> Opaque",
        "solid_of(part: u32) -> Solid",
        "exit_word(index: u32) -> u32",
        "exit_plane(index: u32) -> vec4f",
        "max_bounces() -> u32",
    ];
    let constants = "const MOST_RAYS = 64u; const PACKS_SCORES = false;";
    let tracer = Substance::everything().traced().with_files([
        RAY,
        SEQUENCE,
        REFLECTANCE,
        GEM,
        *WHOLE_EFFECTS,
    ]);
    let source = switches::applied(&joined(&tracer.files), &tracer.switches) + constants;
    for language in [Language::Glsl, Language::Hlsl] {
        let text = translate(&source, &host.map(String::from), &[], language).unwrap();
        assert!(text.contains("Traced trace_piece("));
        assert!(!text.contains("uniform") && !text.contains("cbuffer"));
    }
}

#[test]
fn a_shader_holds_only_the_effects_of_its_stone_and_offers_them_as_properties() {
    let mut exporter = Exporter::default();
    let mut shader_of = |name: &str| {
        let folder = tempfile::tempdir().unwrap();
        export(
            &mut exporter,
            &preset(name, &["environment.export_size=4"]),
            Engine::Godot,
            folder.path(),
        );
        fs::read_to_string(folder.path().join(format!("{name}.gdshader"))).unwrap()
    };
    let [plain, opal, magic] = ["quick-diamond", "opal", "magic-crystal"].map(&mut shader_of);
    assert!(!plain.contains("effects_") && !plain.contains("Effects"));
    assert!(opal.contains("uniform float effects_play_of_color") && opal.contains("opal_layer("));
    assert!(!opal.contains("glow_along") && !opal.contains("effects_glow"));
    assert!(magic.contains("uniform vec3 effects_glow") && !magic.contains("opal_layer"));
}

#[test]
fn a_characters_shadow_does_not_glow_on_a_dark_floor_in_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let character = preset("drizzle", &["shadow.color=(0.8, 0.4, 0.2)"]);
    export(
        &mut Exporter::default(),
        &character,
        Engine::Godot,
        folder.path(),
    );
    let scene = fs::read_to_string(folder.path().join("drizzle.tscn")).unwrap();
    let (_, numbers) = scene.split_once("albedo_color = Color(").unwrap();
    let srgb: Vec<f32> = numbers
        .split(", ")
        .take(3)
        .map(|number| number.parse().unwrap())
        .collect();
    assert!(
        srgb[0] < 0.16 && srgb[0] > srgb[1] && srgb[1] > srgb[2],
        "{srgb:?}"
    );
}

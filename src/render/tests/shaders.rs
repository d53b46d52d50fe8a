//! What can be known of the shaders without a GPU.

use encase::ShaderType;
use naga::back::{hlsl, msl, spv};

use crate::{
    material::{casters, techniques},
    preset::{Effect, shipped},
    render::{
        Technique,
        lavapipe::SOFTWARE,
        lens::Lens,
        params,
        program::{self, Features, Program, Variant},
        terms::CAUSTIC,
        tuning::{GPU, Tuning},
        uniforms,
    },
};

fn absent_terms(technique: &Technique, variant: &Variant) -> u32 {
    let effects = if variant.switches.is_empty() {
        [].iter()
    } else {
        Effect::ALL.iter()
    };
    crate::material::diamond::terms::absent(technique, effects.copied().collect())
}

fn programs() -> Vec<Program> {
    let mut programs: Vec<_> = [false, true]
        .into_iter()
        .flat_map(Program::finishing)
        .collect();
    programs.extend(Program::smooth_light());
    programs.extend(Program::denoise());
    programs.extend(casters().into_iter().flat_map(Program::cast_light));
    for (technique, variants) in techniques() {
        let features = |on: bool, variant: &Variant| Features {
            absent_terms: absent_terms(technique, variant),
            has_curves: on,
            inspects: on,
            has_aperture: on,
            has_lit_ground: on && technique.terms.contains(&CAUSTIC),
        };
        for variant in variants {
            programs.extend(
                [false, true]
                    .map(|on| Program::sample(technique, variant.clone(), features(on, &variant))),
            );
        }
    }
    programs
}

fn parsed(program: &Program, tuning: &Tuning) -> (naga::Module, naga::valid::ModuleInfo) {
    program::parse(&program.source(tuning)).unwrap_or_else(|error| panic!("{program:?}: {error}"))
}

/// The members' offsets, and the size, of a struct in a shader.
fn struct_layout(module: &naga::Module, name: &str) -> Option<(Vec<usize>, usize)> {
    let (_, found) = module
        .types
        .iter()
        .find(|(_, found)| found.name.as_deref() == Some(name))?;
    let naga::TypeInner::Struct { members, span } = &found.inner else {
        return None;
    };
    let offsets = members.iter().map(|member| member.offset as usize);
    Some((offsets.collect(), *span as usize))
}

#[test]
fn every_program_is_valid_with_and_without_a_gpu() {
    for program in programs() {
        for tuning in [&GPU, &SOFTWARE] {
            let (module, _) = parsed(&program, tuning);
            let mut entries = module.entry_points.iter();
            assert!(
                entries.any(|entry| entry.name == program.entry),
                "{program:?}"
            );
        }
    }
}

#[test]
fn every_program_translates_for_metal_direct3d_and_vulkan() {
    const SPIRV_MAGIC: u32 = 0x0723_0203;
    for program in programs() {
        let (module, info) = parsed(&program, &GPU);

        let options = msl::Options {
            lang_version: (2, 1),
            ..Default::default()
        };
        let (metal, report) =
            msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(
            report.entry_point_names.iter().all(Result::is_ok),
            "{program:?}"
        );
        assert!(metal.contains(program.entry), "{program:?}");

        let mut direct3d = String::new();
        let report = hlsl::Writer::new(&mut direct3d, &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(
            report.entry_point_names.iter().all(Result::is_ok),
            "{program:?}"
        );
        assert!(direct3d.contains(program.entry), "{program:?}");

        let words = spv::write_vec(&module, &info, &Default::default(), None).unwrap();
        assert_eq!(words[0], SPIRV_MAGIC, "{program:?}");
    }
}

#[test]
fn portable_shading_has_no_bindings_or_globals() {
    for (technique, _) in techniques() {
        let source = technique.portable_source(&[]);
        for word in ["@group", "@binding", "var<", "sampling.", "frame."] {
            assert!(!source.contains(word), "{technique:?} has {word}");
        }
    }
}

#[test]
fn parameters_lie_where_the_shaders_read_them() {
    for (technique, variants) in techniques() {
        let mut presets = shipped::names().filter_map(shipped::preset);
        let mut preset = presets
            .find(|preset| preset.material.technique() == technique)
            .expect("each technique needs a shipped preset");
        let mut uniforms = params::uniforms(technique.params, &mut preset);
        for (uniform, number) in uniforms.iter_mut().zip(1u8..) {
            uniform.values.fill(number.into());
        }
        let words = params::packed(uniforms.iter().map(|uniform| &uniform.values));

        let program = Program::sample(
            technique,
            variants[0].clone(),
            Features {
                absent_terms: absent_terms(technique, &variants[0]),
                ..Features::default()
            },
        );
        let (offsets, size) =
            struct_layout(&parsed(&program, &GPU).0, technique.params_struct).unwrap();
        assert!(4 * words.len() >= size);
        for (uniform, offset) in uniforms.iter().zip(offsets) {
            assert!(
                words[offset / 4..].starts_with(&uniform.values),
                "{}",
                uniform.name
            );
        }
    }
}

#[test]
fn uniforms_lie_where_the_shaders_read_them() {
    let [smoothing, _] = Program::smooth_light();
    let modules = [
        programs().pop().unwrap(),
        Program::resolve_linear(false),
        smoothing,
    ]
    .map(|program| parsed(&program, &GPU).0);
    macro_rules! assert_same_layout {
        ($name:literal, $type:ty) => {
            let offsets = <$type>::METADATA
                .extra
                .offsets
                .map(|offset| offset as usize);
            let ours = (offsets.to_vec(), <$type>::min_size().get() as usize);
            let theirs = modules
                .iter()
                .find_map(|module| struct_layout(module, $name));
            assert_eq!(Some(ours), theirs, $name);
        };
    }
    assert_same_layout!("Lens", Lens);
    assert_same_layout!("Ground", uniforms::Ground);
    assert_same_layout!("Frame", uniforms::Frame);
    assert_same_layout!("MapLookup", uniforms::MapLookup);
    assert_same_layout!("Lane", uniforms::Lane);
    assert_same_layout!("Sampling", uniforms::Sampling);
    assert_same_layout!("Round", uniforms::Round);
    assert_same_layout!("Flare", uniforms::Flare);
    assert_same_layout!("Finish", uniforms::Finish);
}

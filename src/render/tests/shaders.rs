//! What can be known of the shaders without a GPU.

use encase::ShaderType;

use crate::{
    export::engine::{Language, translate},
    render::{
        lens::Lens,
        params::struct_layout,
        program::{self, CONVEX_PLANES, GATHER_CONVEX, Geometry, Program, Sampler},
        terms::Shading,
        uniforms,
    },
};

fn programs() -> Vec<Program> {
    let mesh = |on| Geometry::Mesh {
        keeps_normals: on,
        is_convex: on,
    };
    let planes = |candidate_bits| Geometry::Planes { candidate_bits };
    let stones = [planes(8), planes(10), mesh(false), mesh(true)];
    let stones = stones
        .into_iter()
        .flat_map(|geometry| [(Shading::Cubemap, geometry), (Shading::Traced, geometry)]);
    let subjects = stones.chain([32, 256].map(|room| (Shading::Character, Geometry::Shapes(room))));
    let samplers = subjects.flat_map(|(shading, geometry)| {
        [false, true].map(|on| Sampler {
            shading,
            geometry,
            has_curves: on,
            inspects: on,
        })
    });
    samplers
        .map(Program::Sample)
        .chain([Program::FindStars, Program::Resolve, Program::Difference])
        .collect()
}

#[test]
fn naga_validates_every_program() {
    for (program, for_software) in programs()
        .into_iter()
        .flat_map(|program| [(program, false), (program, true)])
    {
        let parsed = program::parse(&program.source(for_software));
        assert!(parsed.is_ok(), "{program:?}: {}", parsed.err().unwrap());
    }
}

#[test]
fn portable_shading_translates_to_bare_glsl_and_hlsl() {
    let map = |name| format!("{name}(d: vec3f) -> vec3f");
    let hosts = [
        (
            [
                "environment",
                "refract_map",
                "env_light_map",
                "dispersion_map",
            ]
            .map(map)
            .to_vec(),
            String::new(),
            "front_terms(",
        ),
        (
            [
                "environment(d: vec3f) -> vec3f",
                "environment_mean() -> vec3f",
                "band_count() -> i32",
                "band(i: i32) -> vec4f",
                "plane_count() -> i32",
                "plane(i: i32) -> vec4f",
                "next_exit(a: vec3f, d: vec3f, i: i32) -> i32",
            ]
            .map(String::from)
            .to_vec(),
            [CONVEX_PLANES, GATHER_CONVEX].concat(),
            "traced_terms(",
        ),
        (
            [
                "ball_counts() -> vec3i",
                "ball(i: i32, row: i32) -> vec4f",
                "matcap_image(uv: vec2f) -> vec3f",
                "eyes_image(uv: vec2f) -> vec4f",
                "mouth_image(uv: vec2f) -> vec4f",
            ]
            .map(String::from)
            .to_vec(),
            String::new(),
            "character_terms(",
        ),
    ];
    for (shading, (host, more, function)) in Shading::ALL.into_iter().zip(hosts) {
        for language in [Language::Glsl, Language::Hlsl] {
            let text = translate(
                &format!("{}{more}", shading.portable_source()),
                &host,
                &[],
                language,
            )
            .unwrap();
            assert!(
                text.contains(function)
                    && !["uniform", "register(", "main("]
                        .iter()
                        .any(|word| text.contains(word)),
                "{text}"
            );
        }
    }
}

#[test]
fn uniforms_lie_where_the_shaders_read_them() {
    macro_rules! layouts {
        ($($name:literal: $type:ty),*) => {
            [$(($name, <$type>::METADATA.extra.offsets.map(|offset| offset as usize).to_vec(), <$type>::min_size().get() as usize)),*]
        };
    }
    let ours = layouts!("Lens": Lens, "Floor": uniforms::Floor, "Frame": uniforms::Frame, "MapLookup": uniforms::MapLookup, "Sampling": uniforms::Sampling, "Flare": uniforms::Flare, "Finish": uniforms::Finish);
    let modules = [programs()[0], Program::Resolve]
        .map(|program| program::parse(&program.source(false)).unwrap().0);
    for (name, offsets, size) in ours {
        let (members, span) = modules
            .iter()
            .find_map(|module| struct_layout(module, name))
            .unwrap();
        assert_eq!(
            (offsets, size),
            (members.into_iter().map(|member| member.1).collect(), span),
            "{name}"
        );
    }
}

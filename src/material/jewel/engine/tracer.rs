//! The piece's tracer for a web page, with only the code that its materials need.

use glam::{Mat4, Vec4};
use serde_json::json;

use crate::{
    geometry::jewellery::Jewellery,
    material::{
        engine::{PageTracer, literals, numbers},
        jewel::{Extras, dressing::Dressing, tables, world_from_piece},
    },
    optics::{
        shaders::{EXIT_TABLE, FACET_TABLE},
        substance::Substance,
    },
    preset::{Effects, Jewel, Look, MapRole},
    render::{
        program::RANDOM,
        shader_file::{joined, shader},
        spectrum, switches,
    },
    scene::Scene,
};

/// It bounds every loop, which a browser's driver needs.
const MOST_RAYS: u32 = 96;
/// The page's samples go round this many sets of wavelengths.
const BAND_SETS: u32 = 34;

const HOST: &[&str] = &[
    "piece_row(index: u32) -> vec4f",
    "starts() -> vec4u",
    "look_row(look: i32, row: i32) -> vec4f",
    "sheet_texel(place: vec2f) -> vec4f",
    "band(number: i32) -> vec4f",
    "sky(d: vec3f, blur: f32) -> vec3f",
    "stones_sky(d: vec3f) -> vec3f",
];

pub struct Tracer<'a> {
    jewel: &'a Jewel,
    piece: &'a Jewellery,
    extras: Extras,
    substance: Substance,
}

impl<'a> Tracer<'a> {
    /// A visitor can choose any variant, so it has what all of them need.
    pub fn new(jewel: &'a Jewel, piece: &'a Jewellery) -> Self {
        let mut dressing = Dressing::of(jewel, piece);
        let options = |part: usize| {
            let own = jewel
                .looks
                .get(dressing.assigned[part])
                .into_iter()
                .flat_map(|own| &own.variants);
            own.map(|variant| &variant.look)
                .chain([dressing.look_of(part)])
                .map(move |look| (part, look))
        };
        let shown = (0..piece.parts.len()).filter(|part| !dressing.is_hidden[*part]);
        let stones: Vec<_> = shown
            .flat_map(options)
            .filter(|(_, look)| look.optics().is_some())
            .collect();
        let substance = Substance {
            has_smooth: stones.iter().any(|(part, look)| {
                !look.is_gem() || tables::is_smooth(piece, &piece.parts[*part])
            }),
            ..Substance::of(
                stones
                    .iter()
                    .filter_map(|(_, look)| Some(look.optics()?.effects)),
                std::iter::empty(),
            )
        };
        dressing.looks.extend(
            jewel
                .looks
                .iter()
                .flat_map(|own| &own.variants)
                .map(|variant| variant.look.clone()),
        );
        Self {
            jewel,
            piece,
            extras: Extras::of(jewel, piece, &dressing),
            substance,
        }
    }

    /// What the shader reads of a material: its own rows, and then a row for each number of its effects.
    pub fn rows_of(&self, look: &Look) -> Vec<f64> {
        let mut rows = tables::PartMaterial::from(look).rows().to_vec();
        if !self.substance.is_plain() {
            let effects = look.optics().unwrap_or_default().effects.numbers();
            rows.extend(effects.iter().map(|(_, values)| {
                Vec4::from_array(std::array::from_fn(|at| *values.get(at).unwrap_or(&0.0)))
            }));
        }
        numbers(rows.iter().flat_map(Vec4::to_array))
    }

    pub fn for_page(&self, scene: &Scene) -> PageTracer {
        let mut variant = self.extras.added_to(
            self.substance.traced(),
            [
                shader!("jewel/engines/hierarchy"),
                shader!("jewel/engines/tracer"),
            ],
        );
        variant.files.retain(|file| *file != EXIT_TABLE);
        variant.files.extend([FACET_TABLE, RANDOM]);
        let bands: Vec<_> = (0..BAND_SETS)
            .map(|sample| numbers(spectrum::bands(sample).iter().flat_map(Vec4::to_array)))
            .collect();
        PageTracer {
            wgsl: switches::applied(
                &(joined(&variant.files) + &self.constants(scene)),
                &variant.switches,
            ),
            host: HOST,
            data: json!({ "isPainted": self.extras.is_painted, "bands": bands }),
        }
    }

    /// The page traces in the world's space, with the piece's pose applied.
    fn constants(&self, scene: &Scene) -> String {
        let environment = scene.map(MapRole::Environment);
        let mean =
            environment.map(|(slot, map)| map.typical_radiance(&slot, scene.open_ground_light()));
        let mut wgsl = format!(
            "const MOST_RAYS = {MOST_RAYS}u;
            fn max_bounces() -> u32 {{ return {hits}u; }}
            fn metal_tint() -> f32 {{ return {tint:?}; }}
            fn environment_mean() -> vec3f {{ return vec3f({mean}); }}\n",
            hits = self.jewel.max_hits,
            tint = self.jewel.metal_tint,
            mean = literals(mean.unwrap_or_default().to_array()),
        );
        if self.extras.has_finishes {
            let turn = Mat4::from_quat(world_from_piece(scene));
            let in_world = |band: Mat4| {
                Mat4::from_cols(
                    turn * band.x_axis,
                    turn * band.y_axis,
                    turn * band.z_axis,
                    band.w_axis,
                )
            };
            let bands = tables::bands(self.jewel, self.piece)
                .map(|band| format!("mat4x4f({})", literals(in_world(band).to_cols_array())));
            wgsl += &format!(
                "fn band_rows(index: i32) -> mat4x4f {{ var all_bands = array({}); return all_bands[index]; }}\n",
                bands.join(", ")
            );
        }
        if !self.substance.is_plain() {
            let members = Effects::default()
                .numbers()
                .into_iter()
                .zip(tables::MATERIAL_ROWS..);
            let members: Vec<_> = members
                .map(|((_, values), row)| {
                    format!("material_row(part, {row}).{}", &"xyz"[..values.len()])
                })
                .collect();
            let key = scene.key_light(true);
            let [toward, power, even] =
                [key.toward, key.power, key.even].map(|vector| literals(vector.to_array()));
            wgsl += &format!(
                "fn effects_of(part: u32) -> Effects {{ return Effects({members}); }}
                fn key_light() -> KeyLight {{ return KeyLight(vec3f({toward}), vec3f({power}), vec3f({even})); }}\n",
                members = members.join(", "),
            );
        }
        wgsl
    }
}

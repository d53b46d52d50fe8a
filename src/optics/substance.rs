//! What a shader needs for stones that are more than faceted glass: its files, its switches and its `Effects`.

use std::sync::LazyLock;

use glam::Vec4;

use super::shaders::{self, EXIT_TABLE};
use crate::{
    geometry::Stone,
    preset::{Effect, EffectSet, Effects},
    render::{
        params,
        program::Variant,
        shader_file::{ShaderFile, shader},
    },
};

const MEETING: ShaderFile = shader!("optics/piece/meeting");

/// All that the stones of one shader have between them.
#[derive(Clone, Copy, Default)]
pub struct Substance {
    pub effects: EffectSet,
    pub emits: bool,
    pub has_smooth: bool,
    pub has_facets: bool,
    pub has_crystals: bool,
}

/// An effect's switch, and the files that hold it.
fn parts_of(effect: Effect) -> (&'static str, &'static [ShaderFile]) {
    const FILM: ShaderFile = shader!("optics/portable/effects/film");
    const SHEETS: ShaderFile = shader!("optics/portable/effects/sheets");
    match effect {
        Effect::Haze => ("USES_HAZE", &[shader!("optics/portable/effects/haze")]),
        Effect::Frost => ("USES_FROST", &[shader!("optics/portable/effects/frost")]),
        Effect::Glow => ("USES_GLOW", &[shader!("optics/portable/effects/glow")]),
        Effect::Cracks => (
            "USES_CRACKS",
            &[SHEETS, FILM, shader!("optics/portable/effects/cracks")],
        ),
        Effect::Inclusions => (
            "USES_INCLUSIONS",
            &[SHEETS, shader!("optics/portable/effects/inclusions")],
        ),
        Effect::Zoning => ("USES_ZONING", &[shader!("optics/portable/effects/zoning")]),
        Effect::PlayOfColor => (
            "USES_PLAY_OF_COLOR",
            &[shader!("optics/portable/effects/play_of_color")],
        ),
        Effect::Sheen => ("USES_SHEEN", &[shader!("optics/portable/effects/sheen")]),
        Effect::Star => ("USES_STAR", &[shader!("optics/portable/effects/star")]),
        Effect::Opaque => (
            "USES_OPAQUE",
            &[shader!("optics/portable/effects/opaque_stone")],
        ),
        Effect::Pearl => (
            "USES_PEARL",
            &[FILM, shader!("optics/portable/effects/pearl")],
        ),
    }
}

impl Substance {
    pub fn of<'a>(
        effects: impl Iterator<Item = Effects> + Clone,
        stones: impl Iterator<Item = &'a Stone> + Clone,
    ) -> Self {
        Self {
            effects: effects
                .clone()
                .flat_map(|effects| effects.in_use().iter())
                .collect(),
            emits: effects.clone().any(|effects| effects.emission() > 0.0),
            has_smooth: stones.clone().any(Stone::is_smooth),
            has_facets: stones
                .clone()
                .any(|stone| !stone.is_smooth() && stone.cluster.is_none()),
            has_crystals: stones.clone().any(|stone| stone.cluster.is_some()),
        }
    }

    #[cfg(test)]
    pub fn everything() -> Self {
        Self {
            effects: Effect::ALL.iter().copied().collect(),
            emits: true,
            has_smooth: true,
            has_facets: true,
            has_crystals: true,
        }
    }

    /// Plain stones have faster tracers of their own, which hold none of this.
    pub fn is_plain(self) -> bool {
        self.effects.is_empty() && !self.has_smooth && !self.has_crystals
    }

    /// The effects that it has, without their struct.
    fn shared(self) -> Variant {
        use Effect::{Cracks, Inclusions, Opaque, Pearl, PlayOfColor, Sheen, Star};
        let has_any = |effects: &[Effect]| effects.iter().any(|effect| self.effects.has(*effect));
        let switches = [
            ("USES_SUBSTANCE", true),
            ("USES_SMOOTH", self.has_smooth),
            ("USES_FACETS", self.has_facets),
            ("USES_CRYSTALS", self.has_crystals),
            ("USES_EMISSION", self.emits),
            ("USES_SHEETS", has_any(&[Cracks, Inclusions])),
            ("USES_LAYERS", has_any(&[PlayOfColor, Sheen, Star])),
            (
                "USES_SKIN",
                has_any(&[PlayOfColor, Sheen, Star, Opaque, Pearl]),
            ),
        ];
        let mut variant =
            Variant::default().with_files([shader!("optics/portable/effects/substance")]);
        variant.switches.extend(
            switches
                .iter()
                .filter(|(_, is_on)| *is_on)
                .map(|(name, _)| name),
        );
        let has_pattern = self.effects.iter().any(Effect::has_pattern);
        variant
            .files
            .extend(has_pattern.then_some(shaders::PATTERNS));
        for (switch, files) in self.effects.iter().map(parts_of) {
            variant.switches.push(switch);
            for file in files {
                if !variant.files.contains(file) {
                    variant.files.push(*file);
                }
            }
        }
        variant
    }

    /// The Quick tracer, which follows [`shaders::FIRE`].
    pub fn quick(self) -> Variant {
        if self.is_plain() {
            return Variant::default().with_files([shaders::QUICK]);
        }
        let mut variant = self.shared().with_files([
            shader!("optics/portable/quick_walk"),
            shader!("optics/portable/quick_substance"),
        ]);
        variant.files.extend(
            self.has_smooth
                .then_some(shader!("optics/portable/smooth_table")),
        );
        variant.files.extend(
            self.has_crystals
                .then_some(shader!("optics/portable/crystal_table")),
        );
        variant
    }

    /// The path tracer of a piece, which follows [`shaders::GEM`]. It also needs the renderer's files for rays and sequences.
    pub fn traced(self) -> Variant {
        let tracer = Variant::default().with_files([
            EXIT_TABLE,
            shader!("optics/portable/opaque"),
            shader!("optics/portable/piece_paths"),
            shader!("optics/portable/piece_tracer"),
        ]);
        if self.is_plain() {
            return tracer;
        }
        tracer
            .and(self.shared())
            .with_files([shader!("optics/portable/traced_substance")])
    }

    /// That tracer for a picture, with the sky that [`super::surroundings`] binds.
    pub fn traced_picture(self) -> Variant {
        let key_light = (!self.is_plain()).then_some(shader!("optics/piece/key_light"));
        self.traced()
            .with_files([MEETING, shader!("optics/piece/sky")])
            .with_files(key_light)
    }

    /// That tracer for the light on the ground.
    pub fn traced_photons(self) -> Variant {
        let key_light = (!self.is_plain()).then_some(shader!("optics/piece/unlit"));
        self.traced()
            .with_files([MEETING, shader!("optics/piece/caster")])
            .with_files(key_light)
    }
}

/// The WGSL struct `Effects`, with the fields that are `wanted`.
pub fn effects_struct(wanted: impl Fn(&str) -> bool) -> String {
    let fields = Effects::default()
        .numbers()
        .into_iter()
        .filter(|(name, _)| wanted(name));
    let members = fields.map(|(name, values)| {
        format!(
            "    {name}: {},\n",
            ["f32", "vec2f", "vec3f"][values.len() - 1]
        )
    });
    format!("struct Effects {{\n{}}}\n", members.collect::<String>())
}

/// That struct with every field, as the renderer's uniforms have it.
pub static WHOLE_EFFECTS: LazyLock<ShaderFile> = LazyLock::new(|| ShaderFile {
    path: "struct Effects",
    text: effects_struct(|_| true).leak(),
});

/// The bytes of [`WHOLE_EFFECTS`].
pub type EffectsUniform = [Vec4; 14];

pub fn effects_uniform(effects: Effects) -> EffectsUniform {
    let words = params::packed(effects.numbers().iter().map(|(_, values)| values));
    let vectors: Vec<_> = words.chunks(4).map(Vec4::from_slice).collect();
    vectors.try_into().unwrap_or_else(|vectors: Vec<_>| {
        panic!("`EffectsUniform` must have {} vectors", vectors.len())
    })
}

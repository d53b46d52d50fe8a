//! The jewel: a whole piece, whose metal and stones are traced together.

#[cfg(test)]
mod alteration_tests;
pub mod dressing;
mod engine;
#[cfg(test)]
mod file_tests;
pub mod loading;
#[cfg(test)]
mod noise_tests;
mod paints;
pub mod report;
pub mod size;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use self::{
    dressing::Dressing,
    loading::{PieceRecipe, ShadowRecipe},
};
use super::{AnyMaterial, InventoryRow};
use crate::{
    geometry::{
        contact_shadow,
        jewellery::{Jewellery, PartHit},
    },
    optics::{
        shaders::{FINISHES, GEM, PATTERNS, REFLECTANCE},
        substance::{Substance, WHOLE_EFFECTS},
        surroundings,
    },
    preset::{Jewel, JewelModel, Look, MapRole, PartLook, Slot},
    render::{
        Shaded, Staging, Technique, USES_DENOISER,
        params::shader_params,
        program::{HIERARCHY, TRIANGLES, Variant},
        shader_file::{ShaderFile, shader},
        spectrum::Spectrum,
        terms::{CAUSTIC, FINAL, GROUND_SHADOW, MASK, NORMAL, SHADOW, TermKind, term},
    },
    scene::{Part, Request, Scene, Stance, Subject, Surface, outline_of},
};

/// A piece has radius 1. Its bounds leave room for rounding, and for stones that became their hulls.
const BOUNDING_RADIUS: f32 = 1.01;

const PIECE: [ShaderFile; 2] = [HIERARCHY, shader!("jewel/piece")];

static TECHNIQUE: Technique = Technique {
    name: "jewel",
    title: "Jewel",
    params_struct: "JewelParams",
    params: shader_params![Jewel: max_hits],
    terms: &[
        FINAL,
        term(
            TermKind::Part,
            "metal",
            "Metal",
            "All but the stones, with all that they mirror.",
        ),
        term(
            TermKind::Part,
            "stones",
            "Stones",
            "The stones, with all that shows in them.",
        ),
        NORMAL,
        SHADOW,
        GROUND_SHADOW,
        CAUSTIC,
        MASK,
    ],
    default_samples: 128,
    portable: &[],
    host: &[shader!("jewel/host")],
};

/// What a piece has besides polished metal and stones. It is traced faster without the code for the rest.
#[derive(Clone, Copy, Default)]
struct Extras {
    is_painted: bool,
    has_coats: bool,
    has_finishes: bool,
    is_engraved: bool,
    /// These two are retouching, which the light on the ground does not get.
    has_stone_sky: bool,
    has_less_tint: bool,
}

impl Extras {
    fn of(jewel: &Jewel, piece: &Jewellery, dressing: &Dressing) -> Self {
        let is_painted = paints::has_any(piece);
        let is_coated = |look: &Look| matches!(look, Look::Enamel(_) | Look::Surface(_));
        Self {
            is_painted,
            has_coats: is_painted || dressing.looks.iter().any(is_coated),
            has_finishes: dressing.has_finishes(),
            is_engraved: piece.parts.iter().any(|part| part.carved.is_some()),
            has_stone_sky: jewel.stone_environment.is_some(),
            has_less_tint: jewel.metal_tint < 1.0,
        }
    }

    #[cfg(test)]
    const ALL: Self = Self {
        is_painted: true,
        has_coats: true,
        has_finishes: true,
        is_engraved: true,
        has_stone_sky: true,
        has_less_tint: true,
    };

    fn for_photons(self) -> Self {
        Self {
            has_stone_sky: false,
            has_less_tint: false,
            ..self
        }
    }

    /// `parts` are the files that search the piece's triangles, and tell the tracer of its parts.
    fn added_to(self, mut tracer: Variant, parts: [ShaderFile; 2]) -> Variant {
        let switches = [
            ("USES_COATS", self.has_coats),
            ("USES_FINISHES", self.has_finishes),
            ("USES_ENGRAVING", self.is_engraved),
            ("USES_STONE_SKY", self.has_stone_sky),
            ("USES_METAL_TINT", self.has_less_tint),
        ];
        tracer.switches.extend(
            switches
                .iter()
                .filter(|(_, is_on)| *is_on)
                .map(|(name, _)| name),
        );
        if self.has_finishes {
            tracer.files.retain(|file| *file != PATTERNS);
            tracer
                .files
                .extend([PATTERNS, FINISHES, shader!("jewel/finished")]);
        }
        let paint = if self.is_painted {
            shader!("jewel/painted")
        } else {
            shader!("jewel/unpainted")
        };
        tracer
            .with_files([REFLECTANCE, GEM, *WHOLE_EFFECTS, TRIANGLES, paint])
            .with_files(parts)
    }
}

/// A piece's many small caustics blur into each other, and its photons cost many times a lone stone's.
const GROUND_SHARPNESS: f32 = 0.15;

/// A bit for each look that a part shows and whose surface scatters light. The denoiser smooths only those.
fn grainy_materials(dressing: &Dressing) -> [u32; 8] {
    /// Smoother metal is a mirror, whose error is fine detail and not grain.
    const ROUGH: f32 = 0.15;
    let is_grainy = |look: &Look| match look {
        Look::Metal(metal) => metal.overall_roughness() > ROUGH,
        Look::Gem(gem) => gem.effects.opaque.max(gem.effects.pearl) >= 0.5,
        Look::Pearl(_) | Look::Enamel(_) | Look::Surface(_) => true,
    };
    let mut bits = [0; 8];
    for (&look, &is_hidden) in dressing.assigned.iter().zip(&dressing.is_hidden) {
        if !is_hidden && is_grainy(&dressing.looks[look]) {
            bits[look / 32] |= 1 << (look % 32);
        }
    }
    bits
}

/// Of the parts that show.
fn substance_of(dressing: &Dressing, piece: &Jewellery) -> Substance {
    let shown = || (0..piece.parts.len()).filter(|part| !dressing.is_hidden[*part]);
    let stones = || shown().filter(|part| dressing.look_of(*part).optics().is_some());
    let worn: BTreeSet<_> = stones().map(|part| dressing.assigned[part]).collect();
    let effects = worn
        .iter()
        .filter_map(|look| dressing.looks[*look].optics())
        .map(|gem| gem.effects);
    let is_smooth =
        |part| !dressing.look_of(part).is_gem() || tables::is_smooth(piece, &piece.parts[part]);
    Substance {
        has_smooth: stones().any(is_smooth),
        ..Substance::of(effects, std::iter::empty())
    }
}

/// The piece's pose, after the turntable.
pub fn world_from_piece(scene: &Scene) -> Quat {
    let posed = scene.preset.jewel().zip(scene.asset::<Jewellery>());
    let pose = posed.map_or(Quat::IDENTITY, |(jewel, piece)| {
        piece.world_from_piece(&jewel.pose)
    });
    scene.preset.turn_at(scene.time_s) * pose
}

/// Where a ray first meets a part that shows, in world space.
pub fn part_along(scene: &Scene, origin: Vec3, direction: Vec3) -> Option<PartHit> {
    let piece = scene.asset::<Jewellery>()?;
    let is_hidden = piece.covered_by(&scene.preset.jewel()?.hidden);
    let turn = world_from_piece(scene);
    let hit = piece.cast(
        turn.inverse() * origin,
        turn.inverse() * direction,
        |part| !is_hidden[part],
    )?;
    Some(PartHit {
        point: turn * hit.point,
        normal: turn * hit.normal,
        ..hit
    })
}

impl Subject for Jewel {
    fn parts(&self) -> Vec<Part> {
        let mut parts = vec![Part::Model, Part::Map(MapRole::Environment), Part::Probe];
        parts.extend(
            self.stone_environment
                .as_ref()
                .map(|_| Part::Map(MapRole::Stones)),
        );
        parts
    }

    fn probe_side(&self, _: &Slot) -> Option<u32> {
        Some(surroundings::BLURRED_SIDE)
    }

    fn emission(&self) -> f32 {
        let gems = self.looks.iter().filter_map(|look| look.look.optics());
        gems.map(|gem| gem.effects.emission()).fold(0.0, f32::max)
    }

    fn model_request(&self, part: Part) -> Option<Request> {
        match part {
            Part::Model => Some(PieceRecipe::of(self).request()),
            Part::ContactShadow => Some(Request::of(ShadowRecipe {
                piece: PieceRecipe::of(self),
                pose: self.pose.clone(),
            })),
            _ => None,
        }
    }

    fn remarks(&self, scene: &Scene) -> Vec<String> {
        let Some(piece) = scene.asset::<Jewellery>() else {
            return Vec::new();
        };
        let model = match &self.model {
            JewelModel::File(path) => path.0.display().to_string(),
            JewelModel::Ring(_) => "the ring".into(),
        };
        let remarks = dressing::remarks(self, piece).into_iter();
        remarks.map(|remark| format!("{model}: {remark}")).collect()
    }

    fn bounds(&self, _: &Scene) -> (Vec3, f32) {
        (Vec3::ZERO, 1.0)
    }

    fn outline(&self, scene: &Scene) -> Vec<Vec3> {
        let turn = world_from_piece(scene);
        let outermost =
            |piece: &Jewellery| outline_of(|direction| turn * piece.bvh.farthest_along(direction));
        scene.asset().map(outermost).unwrap_or_default()
    }

    fn stance(&self, scene: &Scene) -> Stance {
        let down = world_from_piece(scene).inverse() * Vec3::NEG_Y;
        let lowest = scene
            .asset::<Jewellery>()
            .map(|piece| piece.bvh.farthest_along(down));
        let lowest_y = lowest.map_or(0.0, |point| -point.dot(down));
        Stance {
            rest_y: lowest_y,
            lowest_y,
            shadow_center: Vec2::ZERO,
            shadow_radius: if scene.contact_shadow.is_some() {
                contact_shadow::HALF_EXTENT
            } else {
                1.0
            },
        }
    }

    fn surface_along(&self, scene: &Scene, origin: Vec3, direction: Vec3) -> Option<Surface> {
        let PartHit { point, normal, .. } = part_along(scene, origin, direction)?;
        Some(Surface { point, normal })
    }
}

impl Shaded for Jewel {
    fn technique(&self) -> &'static Technique {
        &TECHNIQUE
    }

    fn mask_count(&self) -> usize {
        self.looks.len()
    }

    fn stage(&self, scene: &Scene, staging: &mut Staging<'_>) {
        let piece = &scene
            .shared_asset::<Jewellery>()
            .expect("a jewel's scene has a piece");
        let turn = world_from_piece(scene);
        staging.place(Mat4::from_quat(turn.inverse()), Vec4::W * BOUNDING_RADIUS);
        let dressing = Dressing::of(self, piece);
        let extras = Extras::of(self, piece, &dressing);
        let substance = substance_of(&dressing, piece);
        let mut variant = extras.added_to(substance.traced_picture(), PIECE);
        let grainy = grainy_materials(&dressing);
        if grainy != [0; 8] {
            variant.switches.push(USES_DENOISER);
            staging.buffer("grainy", bytemuck::cast_slice(&grainy));
        }
        staging.set_variant(variant);
        if extras.is_painted {
            staging.asset_buffer("paints", piece, || paints::vectors(piece));
            staging.asset_image("texture_sheet", &piece.textures, || paints::sheet(piece));
        }
        staging.hierarchy(piece, || &piece.bvh);
        staging.table(["solids", "solid_texture"], piece, || tables::solids(piece));
        staging.table(["words", "word_texture"], piece, || tables::words(piece));

        let disperses = dressing
            .looks
            .iter()
            .any(|look| matches!(look, Look::Gem(gem) if gem.dispersion > 0.0));
        staging.set_caster(
            extras
                .for_photons()
                .added_to(substance.traced_photons(), PIECE),
            &tables::PieceMaterials::new(self, piece, &dressing),
            disperses,
        );
        staging.soften_caster(GROUND_SHARPNESS);
        if disperses {
            staging.set_spectrum(Spectrum::BandsAtRest);
        }

        surroundings::bind(scene, substance, turn, staging);
        staging.map("stones_texture", 2, scene.map(MapRole::Stones), turn);
        staging.map(
            "environment_texture",
            0,
            scene.map(MapRole::Environment),
            turn,
        );
    }
}

impl AnyMaterial for Jewel {
    fn inventory(&self, scene: &Scene) -> Vec<InventoryRow> {
        let report = scene
            .asset()
            .and_then(|piece| report::Report::of(self, piece));
        report.map_or_else(
            || {
                vec![InventoryRow {
                    note: "The size is unknown".into(),
                    ..InventoryRow::default()
                }]
            },
            |report| report.inventory(),
        )
    }

    /// It takes a new version of its own model, which has the names that most of its looks use.
    fn takes_model(&self, model: &Jewellery) -> bool {
        let is_used = |look: &&PartLook| look.parts.iter().any(|name| model.names.has(name));
        matches!(self.model, JewelModel::File(_))
            && 2 * self.looks.iter().filter(is_used).count() > self.looks.len()
    }
}

#[cfg(test)]
pub fn techniques() -> Vec<(&'static Technique, Vec<Variant>)> {
    let variants = [
        Extras::default().added_to(Substance::default().traced_picture(), PIECE),
        Extras::ALL
            .added_to(Substance::everything().traced_picture(), PIECE)
            .and(Variant {
                switches: vec![USES_DENOISER],
                ..Variant::default()
            }),
    ];
    vec![(&TECHNIQUE, variants.into())]
}

#[cfg(test)]
pub fn casters() -> Vec<Variant> {
    vec![
        Extras::ALL
            .for_photons()
            .added_to(Substance::default().traced_photons(), PIECE),
        Extras::default().added_to(Substance::everything().traced_photons(), PIECE),
    ]
}

//! The diamond: a stone, shaded in one of several modes.

pub mod aset;
mod caster;
pub mod color;
mod engine;
pub mod loading;
mod matching;
pub mod modes;
pub mod terms;
#[cfg(test)]
mod tests;

use anyhow::Result;
use glam::{DAffine3, Mat4, Quat, Vec2, Vec3, Vec4};

use self::{
    loading::{FacetTableRecipe, ShadowRecipe, StoneRecipe},
    modes::Mode,
};
use super::{
    AnyMaterial, InventoryRow,
    engine::{ForEngines, TextureStorage},
};
use crate::{
    geometry::{Stone, contact_shadow, facet_table::FacetTable, jewellery::Jewellery, write::Mesh},
    job::Progress,
    optics::{
        stone_search::{Lookups, StoneSearch},
        substance::Substance,
        surroundings,
    },
    preset::{Diamond, DiamondMode, Gem, MapRole, Material, Preset, Slot},
    render::{Renderer, Shaded, Staging, Technique, mipped_cube::MipFilter, spectrum::Spectrum},
    scene::{
        BAKE_SAMPLES, BakeRequest, Part, Reads, Request, Scene, Stance, Store, Subject, Surface,
    },
};

/// A stone has radius 1. Its bounds leave room for rounding.
const BOUNDING_RADIUS: f32 = 1.001;
/// Of a shadow that comes from an image file.
const SHADOW_RADIUS: f32 = 1.2;
/// What the shaders call the maps of [`MapRole::SHADED`].
const MAP_TEXTURES: [&str; 4] = [
    "environment_texture",
    "refract_texture",
    "env_light_texture",
    "dispersion_texture",
];

/// As in `shaders/diamond/stone.wgsl`.
#[derive(encase::ShaderType)]
struct StoneFacts {
    to_light: Vec3,
    middle: Vec3,
    environment_mean: Vec3,
    draft_hits: f32,
    gem_color: Vec3,
}

/// As in `shaders/diamond/quick_host.wgsl`.
#[derive(encase::ShaderType)]
struct TableFacts {
    center: Vec3,
    half_size: Vec3,
    heights: Vec2,
    to_key: Vec3,
    key_power: Vec3,
    even_light: Vec3,
}

impl Diamond {
    pub fn substance(&self, stone: &Stone) -> Substance {
        Substance::of([self.effects].into_iter(), [stone].into_iter())
    }
}

/// The stone's pose, after the turntable.
pub fn world_from_stone(scene: &Scene) -> Quat {
    let posed = scene.preset.diamond().zip(scene.asset::<Stone>());
    let pose = posed.map_or(Quat::IDENTITY, |(diamond, stone)| {
        stone.world_from_stone(&diamond.pose)
    });
    scene.preset.turn_at(scene.time_s) * pose
}

impl Subject for Diamond {
    fn parts(&self) -> Vec<Part> {
        let mode = Mode::of(self.mode);
        let mut parts = vec![Part::Model];
        parts.extend(mode.maps.iter().copied().map(Part::Map));
        parts.extend(mode.further_parts);
        parts
    }

    fn model_request(&self, part: Part) -> Option<Request> {
        let stone = StoneRecipe::of(self);
        match part {
            Part::Model => Some(Request::of(stone)),
            Part::ModelTable => Some(Request::of(FacetTableRecipe(stone))),
            Part::ContactShadow => Some(Request::of(ShadowRecipe {
                stone,
                pose: self.pose.clone(),
            })),
            _ => None,
        }
    }

    fn probe_side(&self, environment: &Slot) -> Option<u32> {
        if Mode::of(self.mode).traces {
            return Some(surroundings::BLURRED_SIDE);
        }
        let need = self.map_needs().first()?;
        Some(need.side(environment, TextureStorage::Plain))
    }

    fn emission(&self) -> f32 {
        self.effects.emission()
    }

    /// The traced stone alone, with nothing in its preset that the bake does not depend on.
    fn interior(&self, preset: &Preset) -> Option<BakeRequest> {
        let lighting = self.bake.environment.as_ref();
        let environment = Slot {
            export_size: Slot::default().export_size,
            export_8bit: Slot::default().export_8bit,
            ..lighting.unwrap_or(&preset.environment).clone()
        };
        let traced = Self {
            stone: self.stone.clone(),
            import: self.import.clone(),
            pose: self.pose.clone(),
            ior: self.ior,
            effects: self.effects,
            traced: self.as_baked(),
            mode: DiamondMode::Traced,
            specular_strength: 0.0,
            ..Self::default()
        };
        Some(BakeRequest {
            preset: Preset {
                environment,
                material: Material::Diamond(traced.into()),
                ..Preset::default()
            },
            point: self.bake.point,
            face_size: self.bake.size,
            samples: BAKE_SAMPLES,
        })
    }

    fn world_from_interior(&self, scene: &Scene) -> Quat {
        world_from_stone(scene)
    }

    fn contains(&self, scene: &Scene, point: Vec3) -> bool {
        let in_stone = world_from_stone(scene).inverse() * point;
        let stone = scene.asset::<Stone>();
        stone.is_some_and(|stone| stone.contains(in_stone))
    }

    fn bounds(&self, _: &Scene) -> (Vec3, f32) {
        (Vec3::ZERO, 1.0)
    }

    fn outline(&self, scene: &Scene) -> Vec<Vec3> {
        let turn = world_from_stone(scene);
        let points = scene
            .asset::<Stone>()
            .into_iter()
            .flat_map(|stone| &stone.positions);
        points.map(|point| turn * *point).collect()
    }

    fn stance(&self, scene: &Scene) -> Stance {
        let Preset { ground, shadow, .. } = &scene.preset;
        let turn = world_from_stone(scene);
        // A dense mesh is slow to go through, so that is done only where the ground shows.
        let stone = scene.asset::<Stone>().into_iter();
        let lowest_y = stone
            .filter(|_| ground.enabled || shadow.enabled)
            .flat_map(|stone| &stone.positions)
            .map(|position| (turn * *position).y)
            .fold(0.0, f32::min);
        Stance {
            rest_y: lowest_y,
            lowest_y,
            shadow_center: Vec2::ZERO,
            shadow_radius: match scene.contact_shadow {
                Some(_) => contact_shadow::HALF_EXTENT,
                None => SHADOW_RADIUS,
            },
        }
    }

    fn surface_along(&self, scene: &Scene, origin: Vec3, direction: Vec3) -> Option<Surface> {
        let turn = world_from_stone(scene);
        let stone = scene.asset::<Stone>()?;
        let (point, normal) = stone.cast(turn.inverse() * origin, turn.inverse() * direction)?;
        Some(Surface {
            point: turn * point,
            normal: turn * normal,
        })
    }
}

impl Shaded for Diamond {
    fn technique(&self) -> &'static Technique {
        &Mode::of(self.mode).technique
    }

    fn default_samples(&self) -> u32 {
        /// Scattered light takes this many times as many samples to clear.
        const FOR_EFFECTS: u32 = 4;
        let scatters = Mode::of(self.mode).traces && !self.effects.in_use().is_empty();
        self.technique().default_samples * if scatters { FOR_EFFECTS } else { 1 }
    }

    fn absent_terms(&self) -> u32 {
        terms::absent(self.technique(), self.effects.in_use())
    }

    fn stage(&self, scene: &Scene, staging: &mut Staging<'_>) {
        let mode = Mode::of(self.mode);
        let stone = &scene
            .shared_asset::<Stone>()
            .expect("a diamond's scene has a stone");
        let world_from_stone = world_from_stone(scene);
        let stone_from_world = world_from_stone.inverse();
        staging.place(Mat4::from_quat(stone_from_world), Vec4::W * BOUNDING_RADIUS);

        let search = StoneSearch::of(stone, mode.takes_file_normals && self.import.keep_normals);
        search.bind(stone, staging);
        let lookups = if staging.gpu.tuning.queues_lookups {
            Lookups::Queued
        } else {
            Lookups::AtOnce
        };
        let substance = self.substance(stone);
        staging.set_variant((mode.variant)(search, substance, lookups));
        caster::stage(self, search, substance, staging);
        if !substance.is_plain() {
            search.bind_as_piece(stone, staging);
        }
        if !substance.is_plain() && mode.traces {
            surroundings::bind(scene, substance, world_from_stone, staging);
        }
        if mode.traces && self.traced.dispersion > 0.0 {
            let splits = staging.gpu.tuning.splits_long_loops && search.has_long_loops(stone);
            staging.set_spectrum(if splits {
                Spectrum::OneBandAPass
            } else {
                Spectrum::Bands
            });
        }

        for (index, role) in mode.maps.iter().enumerate() {
            let map = scene.map(*role);
            staging.map(MAP_TEXTURES[index], index, map, world_from_stone);
        }
        if let Some(probe) = scene.probe.as_ref().filter(|_| !mode.traces) {
            let slot = &scene.preset.environment;
            staging.mipped_cube(
                "probe_texture",
                0,
                slot,
                (probe, MipFilter::Box),
                world_from_stone,
            );
        }
        if let Some(table) = &scene.shared_asset::<FacetTable>() {
            staging.numbers("facet_texture", table, || table.to_image());
            let key = surroundings::key_light(scene, substance, world_from_stone);
            let facts = TableFacts {
                to_key: key.toward,
                key_power: key.power,
                even_light: key.even,
                center: table.center,
                half_size: table.half_size,
                heights: table.heights,
            };
            staging.uniform("table", &facts);
        }
        let environment = scene.map(MapRole::Environment).filter(|_| mode.traces);
        let convex = stone.convex.as_ref();
        let facts = StoneFacts {
            to_light: stone_from_world * scene.to_light(),
            middle: convex.map_or(Vec3::ZERO, |convex| convex.middle),
            environment_mean: environment.map_or(Vec3::ZERO, |(slot, map)| {
                map.typical_radiance(&slot, scene.open_ground_light())
            }),
            draft_hits: self.traced.draft_hits as f32,
            gem_color: self.cubemap_gem_color(),
        };
        staging.uniform("stone", &facts);
    }
}

impl AnyMaterial for Diamond {
    fn inventory(&self, scene: &Scene) -> Vec<InventoryRow> {
        let row = |stone: &Stone| {
            let (measures, volume_mm3) = stone.measures_at_width(self.width_mm);
            InventoryRow {
                material: self.optics().title(),
                shape: self.stone.label(),
                size: format!("{:.2} × {:.2} mm", measures.y, measures.x),
                count: Some(1),
                carats: Some(Gem::carats(volume_mm3, self.density())),
                ..InventoryRow::default()
            }
        };
        scene.asset().map(row).into_iter().collect()
    }

    /// It takes stones without a setting.
    fn takes_model(&self, model: &Jewellery) -> bool {
        let stones = model.parts.iter().filter(|part| part.placement.is_some());
        !(1..model.parts.len()).contains(&stones.count())
    }

    fn stone_mesh(&self, store: &Store, progress: &Progress) -> Result<Mesh> {
        let stone = StoneRecipe::of(self).load(store, &mut Reads::default(), progress)?;
        Ok(Mesh::of_stone(&stone, DAffine3::IDENTITY, false))
    }

    fn matched(
        &self,
        preset: &Preset,
        store: &Store,
        renderer: &mut Renderer,
        progress: &Progress,
    ) -> Result<Preset> {
        matching::matched(self, preset, store, renderer, progress)
    }
}

#[cfg(test)]
pub fn techniques() -> Vec<(&'static Technique, Vec<crate::render::program::Variant>)> {
    let with_variants = |mode: &DiamondMode| {
        let mode = Mode::of(*mode);
        let plain = [Lookups::AtOnce, Lookups::Queued].map(|lookups| {
            StoneSearch::ALL.map(|search| (mode.variant)(search, Substance::default(), lookups))
        });
        let others = [0, 2].map(|index| {
            (mode.variant)(
                StoneSearch::ALL[index],
                Substance::everything(),
                Lookups::AtOnce,
            )
        });
        (&mode.technique, [plain.as_flattened(), &others].concat())
    };
    DiamondMode::ALL.iter().map(with_variants).collect()
}

#[cfg(test)]
pub fn casters() -> Vec<crate::render::program::Variant> {
    let plain = StoneSearch::ALL.map(|search| caster::variant(search, Substance::default()));
    let others =
        [0, 2].map(|index| caster::variant(StoneSearch::ALL[index], Substance::everything()));
    [&plain[..], &others].concat()
}

//! From a preset to what it names: maps, images and the model, loaded, cached and immutable.

mod art;
mod assets;
mod loader;
mod recipe;
mod request;
mod store;
mod subject;

use std::{f32::consts::FRAC_1_PI, sync::Arc};

use glam::{Quat, Vec2, Vec3};

pub use self::{
    art::rasterise,
    assets::{Asset, Bitmap, LoadedMap, Resource, Texels},
    loader::{Loader, Status},
    recipe::Recipe,
    request::{BAKE_SAMPLES, BakeRequest, Part, Request},
    store::{Baker, Reads, Store},
    subject::{Stance, Subject, Surface, outline_of},
};
use crate::{
    cubemap::{key_light::KeyLight, skylight::Skylight},
    preset::{ImageRole, MapRole, MapSource, Preset, Slot, Turned},
};

/// How fast a shadow shrinks and fades with each unit that the subject rises.
const SHADOW_SHRINK: f32 = 0.6;
const SHADOW_FADE: f32 = 1.2;
/// Open ground has at least this share of a glowing subject's light.
const LEAST_BESIDE_GLOW: f32 = 5e-4;

/// A preset with its resources, at one moment.
#[derive(Clone)]
pub struct Scene {
    pub preset: Preset,
    pub time_s: f32,
    /// By [`MapRole`]; `None` where the picture does not need one.
    pub maps: [Option<Arc<LoadedMap>>; MapRole::ALL.len()],
    /// By [`ImageRole`].
    pub images: [Option<Arc<Bitmap>>; 4],
    /// What the material's own recipes have made. It finds them by their types.
    pub subject_assets: Vec<Asset>,
    pub contact_shadow: Option<Arc<Bitmap>>,
    pub probe: Option<Arc<LoadedMap>>,
    pub skylight: Option<Arc<Skylight>>,
    /// A slot that the editor shows in place of the background.
    pub backdrop: Option<(Slot, Arc<LoadedMap>)>,
}

/// How the subject stands on the ground.
pub struct Footing {
    pub ground_y: f32,
    pub shadow_center: Vec2,
    pub shadow_radius: f32,
    pub shadow_turn: Quat,
    pub shadow_fade: f32,
}

impl Scene {
    fn new(preset: &Preset, assets: impl Iterator<Item = (Part, Asset)>) -> Self {
        let mut scene = Self {
            preset: preset.clone(),
            time_s: 0.0,
            maps: Default::default(),
            images: Default::default(),
            subject_assets: Vec::new(),
            contact_shadow: None,
            probe: None,
            skylight: None,
            backdrop: None,
        };
        for (part, asset) in assets {
            match part {
                Part::Map(role) => scene.maps[role as usize] = asset.shared(),
                Part::Image(role) => scene.images[role as usize] = asset.shared(),
                Part::Model | Part::ModelTable => scene.subject_assets.push(asset),
                Part::ContactShadow => scene.contact_shadow = asset.shared(),
                Part::Probe => scene.probe = asset.shared(),
                Part::Skylight => scene.skylight = asset.shared(),
            }
        }
        scene
    }

    /// The subject's asset of this type.
    pub fn asset<T: Resource>(&self) -> Option<&T> {
        self.subject_assets.iter().find_map(Asset::get)
    }

    pub fn shared_asset<T: Resource>(&self) -> Option<Arc<T>> {
        self.subject_assets.iter().find_map(Asset::shared)
    }

    pub fn at(&self, time_s: f32) -> Self {
        Self {
            time_s,
            ..self.clone()
        }
    }

    /// A slot as it is looked up, with its map.
    pub fn map(&self, role: MapRole) -> Option<(Slot, Arc<LoadedMap>)> {
        Some((
            looked_up(&self.preset, role)?,
            self.maps[role as usize].clone()?,
        ))
    }

    /// How the turntable has turned the maps and the light.
    pub fn light_turn(&self) -> Quat {
        self.preset.turn_of(Turned::Light, self.time_s)
    }

    pub fn to_light(&self) -> Vec3 {
        self.light_turn() * self.preset.light.direction.normalize_or(Vec3::Y)
    }

    /// The turn from the environment's own space, in which its lamps stand, to the world.
    pub fn world_from_sky(&self) -> Quat {
        self.light_turn() * self.preset.environment.rotation()
    }

    /// A matt surface returns no more than it gets.
    pub fn ground_albedo(&self) -> Vec3 {
        self.preset.ground.color.min(Vec3::ONE)
    }

    /// The radiance of a lit ground, far from the subject.
    pub fn open_ground_light(&self) -> Option<Vec3> {
        let slot = &self.preset.environment;
        let irradiance = self.skylight.as_ref()?.irradiance * slot.tint * slot.intensity;
        // The ground's light is kept as shares of this, so a glow needs a little of it even under a black sky.
        let least = Vec3::splat(LEAST_BESIDE_GLOW * self.preset.material.emission());
        Some((self.ground_albedo() * (irradiance * FRAC_1_PI).max(least)).min(Vec3::splat(1e11)))
    }

    /// The environment as one lamp and an even light, in world space. It has a lit ground's light too, if `with_ground`.
    pub fn key_light(&self, with_ground: bool) -> KeyLight {
        let Some((slot, map)) = self.map(MapRole::Environment) else {
            return KeyLight::default();
        };
        let key = map
            .coarse()
            .key_light(&slot, self.open_ground_light().filter(|_| with_ground));
        KeyLight {
            toward: self.world_from_sky() * key.toward,
            ..key
        }
    }

    /// What a ray from the eye meets first: the subject, or else the ground if that shows.
    pub fn point_along(&self, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let on_subject = self.preset.material.surface_along(self, origin, direction);
        on_subject.map(|surface| surface.point).or_else(|| {
            let travel = (self.footing().ground_y - origin.y) / direction.y;
            let is_seen =
                self.preset.ground.enabled && direction.y < 0.0 && (0.0..1e4).contains(&travel);
            is_seen.then(|| origin + travel * direction)
        })
    }

    pub fn shadow_image(&self) -> Option<&Arc<Bitmap>> {
        self.contact_shadow
            .as_ref()
            .or(self.images[ImageRole::Shadow as usize].as_ref())
    }

    /// The centre and radius of a sphere round the subject.
    pub fn bounds(&self) -> (Vec3, f32) {
        self.preset.material.bounds(self)
    }

    pub fn footing(&self) -> Footing {
        let stance = self.preset.material.stance(self);
        let ground_y = stance.rest_y - self.preset.ground.drop;
        let height = (stance.lowest_y - ground_y).max(0.0);
        Footing {
            ground_y,
            shadow_center: stance.shadow_center,
            shadow_radius: stance.shadow_radius / (1.0 + SHADOW_SHRINK * height),
            shadow_turn: self.preset.turn_at(self.time_s),
            shadow_fade: 1.0 / (1.0 + SHADOW_FADE * height),
        }
    }
}

/// A slot as it is looked up: a map that is derived from the environment turns with it.
pub fn looked_up(preset: &Preset, role: MapRole) -> Option<Slot> {
    let mut slot = preset.slot(role)?.clone();
    if let MapSource::BrightAreas(_) = slot.source {
        slot.rotation_deg += preset.environment.rotation_deg;
    }
    Some(slot)
}

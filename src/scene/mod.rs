//! From a preset to what it names: maps, images and the stone, loaded, cached and immutable.

mod art;
mod assets;
pub mod face_map;
mod figure;
mod loader;
mod request;
mod store;

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

pub use self::{
    art::rasterise,
    assets::{Asset, Bitmap, LoadedMap, Texels},
    figure::{Figure, Shape, pose_name},
    loader::{Loader, Status},
    request::{BAKE_SAMPLES, Part, Request, bake_preset},
    store::{Baker, Reads, Store},
};
use crate::{
    geometry::{Stone, contact_shadow},
    preset::{ImageRole, MapRole, MapSource, Preset, Slot},
};

/// A preset with its resources, at one moment.
#[derive(Clone)]
pub struct Scene {
    pub preset: Preset,
    pub time_s: f32,
    /// By [`MapRole`]; `None` where the picture does not need one.
    pub maps: [Option<Arc<LoadedMap>>; 5],
    /// By [`ImageRole`].
    pub images: [Option<Arc<Bitmap>>; 4],
    pub stone: Option<Arc<Stone>>,
    contact_shadow: Option<Arc<Bitmap>>,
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
            stone: None,
            contact_shadow: None,
            backdrop: None,
        };
        for (part, asset) in assets {
            match (part, asset) {
                (Part::Map(role), Asset::Map(map)) => scene.maps[role as usize] = Some(map),
                (Part::Image(role), Asset::Bitmap(bitmap)) => {
                    scene.images[role as usize] = Some(bitmap)
                }
                (_, Asset::Bitmap(bitmap)) => scene.contact_shadow = Some(bitmap),
                (_, Asset::Stone(stone)) => scene.stone = Some(stone),
                (_, Asset::Map(_)) => {}
            }
        }
        scene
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

    pub fn shadow_image(&self) -> Option<&Arc<Bitmap>> {
        self.contact_shadow
            .as_ref()
            .or(self.images[ImageRole::Shadow as usize].as_ref())
    }

    pub fn world_from_stone(&self) -> Quat {
        let pose = self
            .preset
            .diamond()
            .map_or(Quat::IDENTITY, |diamond| diamond.pose.world_from_stone());
        self.preset.turn_at(self.time_s) * pose
    }

    pub fn figure(&self) -> Option<Figure> {
        Some(Figure::new(
            &self.preset,
            self.preset.character()?,
            self.time_s,
        ))
    }

    /// The centre and radius of a sphere round the subject.
    pub fn bounds(&self) -> (Vec3, f32) {
        self.figure()
            .map_or((Vec3::ZERO, 1.0), |figure| figure.world_bounds())
    }

    pub fn footing(&self) -> Footing {
        let (shadow_turn, drop) = (self.preset.turn_at(self.time_s), self.preset.ground.drop);
        let (rest_y, lowest_y, shadow_center, radius) =
            match (self.preset.character(), self.figure()) {
                (Some(character), Some(figure)) => {
                    let (min, max) = figure.world_box();
                    let center = figure.world_from_model.transform_point3(figure.heart());
                    (
                        Figure::resting_y(character),
                        min.y,
                        center.xz(),
                        figure.girth().max(0.25 * (max - min).xz().length()) * 1.6,
                    )
                }
                _ => {
                    let (turn, positions) = (
                        self.world_from_stone(),
                        self.stone.iter().flat_map(|stone| &stone.positions),
                    );
                    let needs_ground = self.preset.ground.enabled || self.preset.shadow.enabled;
                    let lowest_y = positions
                        .take_while(|_| needs_ground)
                        .map(|position| (turn * *position).y)
                        .fold(0.0, f32::min);
                    (
                        lowest_y,
                        lowest_y,
                        Vec2::ZERO,
                        if self.contact_shadow.is_some() {
                            contact_shadow::HALF_EXTENT
                        } else {
                            1.2
                        },
                    )
                }
            };
        let height = (lowest_y - (rest_y - drop)).max(0.0);
        let (shadow_radius, shadow_fade) =
            (radius / (1.0 + 0.6 * height), 1.0 / (1.0 + 1.2 * height));
        Footing {
            ground_y: rest_y - drop,
            shadow_center,
            shadow_radius,
            shadow_turn,
            shadow_fade,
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

//! A scene on the GPU, at one moment.

use std::{any::Any, sync::Arc, time::Instant};

use anyhow::Result;
use glam::{IVec3, Mat3, Mat4, Quat, Vec3, Vec3Swizzles, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::{
    Gpu, Renderer,
    kernel::Resource,
    program::{self, Geometry},
    terms::Shading,
    textures::{self, MapTexture},
    uniforms::{Floor, MapLookup, Sampling},
};
use crate::{
    cubemap::grade,
    geometry::Stone,
    limits,
    preset::{Character, Diamond, ImageRole, MapRole, Material, Preset, Slot},
    scene::{Bitmap, Figure, LoadedMap, Scene},
};

type Shared = Arc<dyn Any + Send + Sync>;

/// What has been uploaded, each beside the CPU data that it came from. An upload lives while a [`Staged`] uses it.
#[derive(Default)]
pub struct Uploads(Vec<(Shared, Shared)>);

impl Uploads {
    fn get<A: Any + Send + Sync, T: Any + Send + Sync>(
        &mut self,
        asset: &Arc<A>,
        upload: impl FnOnce() -> T,
    ) -> Arc<T> {
        let known = self
            .0
            .iter()
            .filter(|(other, _)| std::ptr::addr_eq(Arc::as_ptr(other), Arc::as_ptr(asset)));
        known
            .filter_map(|(_, uploaded)| uploaded.clone().downcast().ok())
            .next()
            .unwrap_or_else(|| {
                let uploaded = Arc::new(upload());
                self.0.push((asset.clone(), uploaded.clone()));
                uploaded
            })
    }
}

struct PlaneBuffers([wgpu::Buffer; 2]);
struct MeshBuffers([wgpu::Buffer; 2]);

pub struct Staged {
    pub preset: Preset,
    pub shading: Shading,
    pub notices: Vec<String>,
    pub(super) geometry: Geometry,
    pub(super) has_curves: bool,
    /// Whether a slot has been put behind the subject, whatever the preset's background is.
    pub(super) forces_backdrop: bool,
    pub(super) floor: Floor,
    pub(super) sampling: Sampling,
    buffers: Vec<(&'static str, wgpu::Buffer)>,
    maps: Vec<(&'static str, Arc<MapTexture>)>,
    images: Vec<(&'static str, Arc<wgpu::TextureView>)>,
    stone_buffers: Option<Shared>,
}

const MAP_NAMES: [&str; 5] = [
    "environment_texture",
    "refract_texture",
    "env_light_texture",
    "dispersion_texture",
    "backdrop_texture",
];

impl Renderer {
    /// Large maps are not ready until [`Staged::upload`] says so.
    pub fn stage_lazily(&mut self, scene: &Scene) -> Staged {
        let preset = &scene.preset;
        let mut staged = Staged {
            preset: preset.clone(),
            shading: Shading::of(preset),
            notices: Vec::new(),
            geometry: Geometry::Shapes(0),
            has_curves: false,
            forces_backdrop: scene.backdrop.is_some(),
            floor: floor_of(scene),
            sampling: Sampling {
                to_light: preset.light.direction.normalize_or(Vec3::Y),
                light_color: preset.light.color,
                ..Sampling::default()
            },
            buffers: Vec::new(),
            maps: Vec::new(),
            images: Vec::new(),
            stone_buffers: None,
        };
        match (&preset.material, &scene.stone) {
            (Material::Diamond(diamond), Some(stone)) => {
                self.stage_stone(&mut staged, scene, diamond, stone)
            }
            (Material::Kirby(character), _) => self.stage_character(&mut staged, scene, character),
            (Material::Diamond(_), None) => unreachable!("a diamond's scene always has a stone"),
        }
        let backdrop = scene.backdrop.clone().or(scene.map(MapRole::Environment));
        self.stage_map(&mut staged, 4, backdrop, Quat::IDENTITY);
        self.stage_image(&mut staged, "shadow_texture", scene.shadow_image());
        let params = staged.shading.pack(&mut staged.preset.material);
        staged.buffers.push(("params", self.gpu.constant(&params)));
        self.release_unused();
        staged
    }

    pub fn release_unused(&mut self) {
        self.uploads
            .0
            .retain(|(_, uploaded)| Arc::strong_count(uploaded) > 1);
    }

    pub fn stage(&mut self, scene: &Scene) -> Result<Staged> {
        let staged = self.stage_lazily(scene);
        while !staged.upload(&self.gpu, Instant::now())? {}
        Ok(staged)
    }

    fn stage_stone(
        &mut self,
        staged: &mut Staged,
        scene: &Scene,
        diamond: &Diamond,
        stone: &Arc<Stone>,
    ) {
        let (gpu, world_from_model) = (&self.gpu, scene.world_from_stone());
        let keeps_normals = staged.shading == Shading::Cubemap
            && diamond.import.keep_normals
            && stone.file_normals.is_some();
        match (&stone.convex, &stone.bvh) {
            (convex, Some(bvh)) if convex.is_none() || keeps_normals => {
                let upload = || {
                    MeshBuffers(
                        [&bvh.nodes, &bvh.corners]
                            .map(|data| gpu.constant(bytemuck::cast_slice(data))),
                    )
                };
                let buffers = self.uploads.get(stone, upload);
                staged
                    .buffers
                    .extend(["nodes", "corners"].into_iter().zip(buffers.0.clone()));
                (staged.geometry, staged.stone_buffers) = (
                    Geometry::Mesh {
                        keeps_normals,
                        is_convex: stone.is_convex,
                    },
                    Some(buffers as Shared),
                );
            }
            (Some(convex), _) => {
                let candidate_bits = convex.candidate_bits();
                staged.geometry = Geometry::Planes { candidate_bits };
                let upload = || {
                    PlaneBuffers([
                        table(gpu, &convex.planes, 1 << candidate_bits),
                        gpu.constant(bytemuck::cast_slice(&convex.exits)),
                    ])
                };
                let buffers = self.uploads.get(stone, upload);
                staged
                    .buffers
                    .extend(["planes", "exits"].into_iter().zip(buffers.0.clone()));
                (staged.sampling.counts.x, staged.stone_buffers) =
                    (convex.planes.len() as i32, Some(buffers as Shared));
            }
            (None, _) => unreachable!("a stone that is not convex has a hierarchy"),
        }
        staged.sampling.model_from_world = Mat4::from_quat(world_from_model.inverse());
        staged.sampling.to_light = world_from_model.inverse() * staged.sampling.to_light;
        staged.sampling.bounds = Vec4::W * 1.001;
        let used = if staged.shading == Shading::Traced {
            1
        } else {
            4
        };
        for (index, role) in MapRole::SHADED.into_iter().enumerate().take(used) {
            self.stage_map(staged, index, scene.map(role), world_from_model);
        }
        if let Some((slot, environment)) = scene
            .map(MapRole::Environment)
            .filter(|_| staged.shading == Shading::Traced)
        {
            staged.sampling.environment_mean = environment.typical_radiance(&slot);
        }
    }

    fn stage_character(&mut self, staged: &mut Staged, scene: &Scene, character: &Character) {
        let figure = Figure::new(&scene.preset, character, scene.time_s);
        let rows: Vec<_> = figure
            .shapes
            .iter()
            .flat_map(|shape| shape.rows())
            .collect();
        let bounds: Vec<_> = figure
            .shapes
            .iter()
            .map(|shape| figure.padded_bounds(shape))
            .collect();
        staged
            .buffers
            .push(("shapes", table(&self.gpu, &rows, 4 * limits::BALLS)));
        staged
            .buffers
            .push(("shape_bounds", table(&self.gpu, &bounds, limits::BALLS)));
        staged.geometry = Geometry::Shapes(if figure.shapes.len() <= 32 {
            32
        } else {
            limits::BALLS as u32
        });
        staged.sampling.model_from_world = figure.world_from_model.inverse().into();
        staged.sampling.counts = IVec3::from(figure.ends().map(|end| end as i32));
        staged.sampling.bounds = figure.march_bounds();
        staged.sampling.cull_margin = figure.cull_margin();
        if let Some(posed) = staged.preset.character_mut() {
            posed.set_picks(figure.picks);
        }
        for (name, role) in [
            ("matcap_texture", ImageRole::Matcap),
            ("eyes_texture", ImageRole::Eyes),
            ("mouth_texture", ImageRole::Mouth),
        ] {
            self.stage_image(staged, name, scene.images[role as usize].as_ref());
        }
    }

    fn stage_map(
        &mut self,
        staged: &mut Staged,
        index: usize,
        map: Option<(Slot, Arc<LoadedMap>)>,
        world_from_model: Quat,
    ) {
        let Some((slot, map)) = map else {
            return self.stage_image(staged, MAP_NAMES[index], None);
        };
        let texture = self.uploads.get(&map, || {
            MapTexture::new(&self.gpu, map.clone(), &mut staged.notices)
        });
        staged.has_curves |= grade::has_curves(&slot);
        staged.sampling.maps[index] = MapLookup {
            map_from_model: Mat3::from_quat(
                Quat::from_rotation_y(-slot.rotation_deg.to_radians()) * world_from_model,
            ),
            gain: slot.tint * slot.intensity,
            scale: texture.scale,
            face_size: texture.face_size,
            saturation: slot.saturation,
            contrast: slot.contrast,
            highlight_boost: slot.highlight_boost,
        };
        staged.maps.push((MAP_NAMES[index], texture));
    }

    fn stage_image(
        &mut self,
        staged: &mut Staged,
        name: &'static str,
        bitmap: Option<&Arc<Bitmap>>,
    ) {
        static BLANK: std::sync::LazyLock<Arc<Bitmap>> =
            std::sync::LazyLock::new(|| Arc::new(Bitmap::blank()));
        let bitmap = bitmap.unwrap_or(&BLANK);
        staged.images.push((
            name,
            self.uploads
                .get(bitmap, || textures::from_bitmap(&self.gpu, bitmap)),
        ));
    }
}

fn table(gpu: &Gpu, rows: &[Vec4], length: usize) -> wgpu::Buffer {
    let mut padded = rows.to_vec();
    padded.resize(length, Vec4::ZERO);
    gpu.constant(bytemuck::cast_slice(&padded))
}

fn floor_of(scene: &Scene) -> Floor {
    let (Preset { ground, shadow, .. }, footing) = (&scene.preset, scene.footing());
    Floor {
        color: ground.color,
        radius: if ground.enabled { ground.radius } else { 0.0 },
        shadow_color: shadow.color,
        shadow_opacity: if shadow.enabled {
            shadow.opacity * footing.shadow_fade
        } else {
            0.0
        },
        shadow_center: footing.shadow_center,
        shadow_axis: (footing.shadow_turn * Vec3::X).xz()
            / (2.0 * footing.shadow_radius * shadow.size).max(1e-9),
        height: footing.ground_y,
    }
}

impl Staged {
    /// Uploads at least one strip, and more until `deadline`. Returns whether the scene is whole.
    pub fn upload(&self, gpu: &Gpu, deadline: Instant) -> Result<bool> {
        while let Some((_, map)) = self.maps.iter().find(|(_, map)| !map.is_complete()) {
            map.write_strip(gpu);
            gpu.finish(gpu.encoder())?;
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(self.maps.iter().all(|(_, map)| map.is_complete()))
    }

    pub(super) fn sampler(&self, inspects: bool) -> program::Sampler {
        program::Sampler {
            shading: self.shading,
            geometry: self.geometry,
            has_curves: self.has_curves,
            inspects,
        }
    }

    pub(super) fn resources<'a>(&'a self, samplers: &'a textures::Samplers) -> Vec<Resource<'a>> {
        let mut resources = vec![
            ("clamping", Sampler(&samplers.clamping)),
            ("repeating", Sampler(&samplers.repeating)),
            ("panoramic", Sampler(&samplers.panoramic)),
        ];
        resources.extend(
            self.buffers
                .iter()
                .map(|(name, buffer)| (*name, buffer.as_entire_binding())),
        );
        resources.extend(
            self.maps
                .iter()
                .map(|(name, map)| (*name, TextureView(&map.view))),
        );
        resources.extend(
            self.images
                .iter()
                .map(|(name, view)| (*name, TextureView(view))),
        );
        resources
    }
}

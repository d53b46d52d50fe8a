//! Putting a scene on the GPU: the stage by the renderer, and the subject by its material.

use std::{
    any::Any,
    borrow::Borrow,
    cell::LazyCell,
    sync::{Arc, LazyLock},
};

use encase::{ShaderType, internal::WriteInto};
use glam::{Mat3, Mat4, Quat, Vec3, Vec3Swizzles, Vec4};

use super::{
    gpu::Gpu,
    ground_light::{Caster, LightInputs},
    mipped_cube::{MipFilter, MippedCube},
    params,
    program::Variant,
    spectrum::Spectrum,
    staged::Staged,
    technique::Technique,
    terms,
    textures::{self, MapTexture},
    tuning::{GroundEffort, USES_TABLE_TEXTURES},
    uniforms::{BACKDROP_MAP, Ground, MapLookup, Sampling},
    uploads::Uploads,
};
use crate::{
    cubemap::grade,
    geometry::bvh::Bvh,
    picture::Image,
    preset::{MapRole, Preset, Slot},
    scene::{Bitmap, LoadedMap, Scene, Subject},
};

/// A material, as the renderer sees it.
pub trait Shaded: Subject {
    fn technique(&self) -> &'static Technique;

    /// How many samples a picture gets unless told otherwise.
    fn default_samples(&self) -> u32 {
        self.technique().default_samples
    }

    /// How many terms its technique's [`terms::MASK`] stands for.
    fn mask_count(&self) -> usize {
        0
    }

    /// A bit for each of its technique's terms that it does not have.
    fn absent_terms(&self) -> u32 {
        0
    }

    /// Places the subject, and binds what the technique's host files declare, but for `params`.
    fn stage(&self, scene: &Scene, staging: &mut Staging<'_>);
}

/// A [`Staged`] in the making. Resources are given the names that they have in the shaders.
pub struct Staging<'a> {
    pub gpu: &'a Gpu,
    uploads: &'a mut Uploads,
    staged: Staged,
    light_turn: Quat,
    caster: Option<Caster>,
    /// These last as long as their assets, and so tell one shape from another.
    asset_buffers: Vec<wgpu::Buffer>,
    tables: Vec<wgpu::TextureView>,
}

pub(super) fn stage(
    gpu: &Gpu,
    uploads: &mut Uploads,
    scene: &Scene,
    effort: GroundEffort,
) -> Staged {
    let preset = &scene.preset;
    let staged = Staged {
        preset: preset.clone(),
        technique: preset.material.technique(),
        terms: terms::of(preset),
        notices: Vec::new(),
        variant: Variant::default(),
        spectrum: Spectrum::White,
        has_curves: false,
        forces_backdrop: scene.backdrop.is_some(),
        ground: ground_of(scene),
        ground_light: None,
        sampling: Sampling {
            to_light: scene.to_light(),
            light_color: preset.light.color,
            ..Sampling::default()
        },
        buffers: Vec::new(),
        maps: Vec::new(),
        cubes: Vec::new(),
        images: Vec::new(),
    };
    let mut staging = Staging {
        gpu,
        uploads,
        staged,
        light_turn: scene.light_turn(),
        caster: None,
        asset_buffers: Vec::new(),
        tables: Vec::new(),
    };
    preset.material.stage(scene, &mut staging);
    staging.light_ground(scene, effort);

    let backdrop = scene.backdrop.clone().or(scene.map(MapRole::Environment));
    staging.map("backdrop_texture", BACKDROP_MAP, backdrop, Quat::IDENTITY);
    staging.image("shadow_texture", scene.shadow_image());
    let uniforms = params::uniforms(staging.staged.technique.params, staging.preset_mut());
    staging.buffer(
        "params",
        bytemuck::cast_slice(&params::packed(
            uniforms.iter().map(|uniform| &uniform.values),
        )),
    );
    staging.staged
}

impl Staging<'_> {
    /// `bounds` is a sphere round the subject, in model space.
    pub fn place(&mut self, model_from_world: Mat4, bounds: Vec4) {
        self.staged.sampling.model_from_world = model_from_world;
        self.staged.sampling.bounds = bounds;
    }

    pub fn set_variant(&mut self, variant: Variant) {
        self.staged.variant = variant;
    }

    /// How it casts shadows and caustics on a lit ground: the files that `shaders/ground/cast.wgsl` asks for, and their
    /// uniform `caster`. They may read nothing else that changes but what [`Self::asset_buffer`] and
    /// [`Self::hierarchy`] bind.
    pub fn set_caster<T: ShaderType + WriteInto>(
        &mut self,
        variant: Variant,
        facts: &T,
        disperses: bool,
    ) {
        let facts = uniform_bytes(facts);
        self.buffer("caster", &facts);
        self.caster = Some(Caster {
            variant,
            facts,
            disperses,
            sharpness: 1.0,
        });
    }

    /// Says that the caster's light on the ground is soft enough for this share of the usual photons.
    pub fn soften_caster(&mut self, share: f32) {
        self.caster
            .iter_mut()
            .for_each(|caster| caster.sharpness = share);
    }

    fn light_ground(&mut self, scene: &Scene, effort: GroundEffort) {
        let Some((skylight, caster)) = scene.skylight.as_ref().zip(self.caster.take()) else {
            return;
        };
        self.asset_buffer("sky_rays", skylight, || skylight.rays.as_slice());
        let inputs = LightInputs {
            caster,
            effort,
            buffers: self.asset_buffers.clone(),
            tables: self.tables.clone(),
            model_from_world: self.staged.sampling.model_from_world,
            world_from_sky: scene.world_from_sky(),
            ground_y: self.staged.ground.height,
            albedo: scene.ground_albedo(),
            beside_glow: (scene.preset.material.emission() > 0.0)
                .then_some(self.staged.ground.open_light),
        };
        self.staged.ground_light = Some(self.uploads.ground_light(self.gpu, inputs));
    }

    pub fn set_spectrum(&mut self, spectrum: Spectrum) {
        self.staged.spectrum = spectrum;
    }

    /// The copy that `params` is filled from, for values that change with the moment.
    pub fn preset_mut(&mut self) -> &mut Preset {
        &mut self.staged.preset
    }

    pub fn buffer(&mut self, name: &'static str, contents: &[u8]) {
        let buffer = self.gpu.constant(name, contents);
        self.staged.buffers.push((name, buffer.into()));
    }

    pub fn uniform<T: ShaderType + WriteInto>(&mut self, name: &'static str, value: &T) {
        self.buffer(name, &uniform_bytes(value));
    }

    /// A buffer that is uploaded once for as long as scenes share `asset`.
    pub fn asset_buffer<A: Any + Send + Sync, T: bytemuck::Pod, C: AsRef<[T]>>(
        &mut self,
        name: &'static str,
        asset: &Arc<A>,
        contents: impl FnOnce() -> C,
    ) {
        let upload = || {
            let contents = contents();
            self.gpu
                .constant(name, bytemuck::cast_slice(contents.as_ref()))
        };
        let buffer = self.uploads.get(asset, name, upload);
        self.asset_buffers.push(wgpu::Buffer::clone(&buffer));
        self.staged.buffers.push((name, buffer));
    }

    /// What `shaders/common/hierarchy.wgsl` searches, uploaded once for as long as scenes share `asset`.
    pub fn hierarchy<A: Any + Send + Sync, B: Borrow<Bvh>>(
        &mut self,
        asset: &Arc<A>,
        bvh: impl FnOnce() -> B,
    ) {
        let bvh = LazyCell::new(bvh);
        let bvh = || (*bvh).borrow();
        self.table(["nodes", "node_texture"], asset, || bvh().rows());
        self.table(["corners", "corner_texture"], asset, || {
            bvh().corners.as_slice()
        });
    }

    /// As [`Self::asset_buffer`], for a large table that is read at random. The shader declares it as a buffer and as a texture.
    pub fn table<A: Any + Send + Sync, T: bytemuck::Pod, C: AsRef<[T]>>(
        &mut self,
        [buffer_name, texture_name]: [&'static str; 2],
        asset: &Arc<A>,
        contents: impl FnOnce() -> C,
    ) {
        if !self.gpu.tuning.switches.contains(&USES_TABLE_TEXTURES) {
            return self.asset_buffer(buffer_name, asset, contents);
        }
        let upload = || {
            let contents = contents();
            textures::table(
                self.gpu,
                texture_name,
                bytemuck::cast_slice(contents.as_ref()),
            )
        };
        let view = self.uploads.get(asset, texture_name, upload);
        self.tables.push(wgpu::TextureView::clone(&view));
        self.staged.images.push((texture_name, view));
    }

    /// A map, which the shader reads through `sampling.maps[index]` by directions in model space.
    pub fn map(
        &mut self,
        name: &'static str,
        index: usize,
        map: Option<(Slot, Arc<LoadedMap>)>,
        world_from_model: Quat,
    ) {
        let Some((slot, map)) = map else {
            return self.image(name, None);
        };
        let staged = &mut self.staged;
        let upload = || MapTexture::new(self.gpu, name, map.clone(), &mut staged.notices);
        let texture = self.uploads.get(&map, "map", upload);
        staged.has_curves |= grade::has_curves(&slot);
        staged.sampling.maps[index] = MapLookup {
            scale: texture.scale,
            face_size: texture.face_size,
            ..lookup_of(&slot, self.light_turn.inverse() * world_from_model)
        };
        staged.maps.push((name, texture));
    }

    /// As [`Self::map`], for a cube whose curves have been applied, and which is read with its mips.
    pub fn mipped_cube(
        &mut self,
        name: &'static str,
        index: usize,
        slot: &Slot,
        (cube, filter): (&Arc<LoadedMap>, MipFilter),
        world_from_model: Quat,
    ) {
        let upload = || MippedCube::new(self.gpu, name, cube, filter);
        let texture = self.uploads.get(cube, name, upload);
        self.staged.sampling.maps[index] = MapLookup {
            scale: texture.scale,
            face_size: texture.side as f32,
            ..lookup_of(slot, self.light_turn.inverse() * world_from_model)
        };
        self.staged.cubes.push((name, texture));
    }

    /// A texture of exact numbers, uploaded once for as long as scenes share `asset`.
    pub fn numbers<A: Any + Send + Sync>(
        &mut self,
        name: &'static str,
        asset: &Arc<A>,
        numbers: impl FnOnce() -> Image,
    ) {
        let upload = || textures::from_numbers(self.gpu, name, &numbers());
        let view = self.uploads.get(asset, name, upload);
        self.staged.images.push((name, view));
    }

    /// A flat image that is made and uploaded once, for as long as scenes share `asset`.
    pub fn asset_image<A: Any + Send + Sync>(
        &mut self,
        name: &'static str,
        asset: &Arc<A>,
        image: impl FnOnce() -> Bitmap,
    ) {
        let upload = || textures::from_bitmap(self.gpu, name, &image());
        let view = self.uploads.get(asset, name, upload);
        self.staged.images.push((name, view));
    }

    /// A flat image; a blank one for `None`.
    pub fn image(&mut self, name: &'static str, bitmap: Option<&Arc<Bitmap>>) {
        static BLANK: LazyLock<Arc<Bitmap>> = LazyLock::new(|| Arc::new(Bitmap::blank()));
        let bitmap = bitmap.unwrap_or(&BLANK);
        let upload = || textures::from_bitmap(self.gpu, name, bitmap);
        let view = self.uploads.get(bitmap, "image", upload);
        self.staged.images.push((name, view));
    }
}

fn uniform_bytes<T: ShaderType + WriteInto>(value: &T) -> Vec<u8> {
    let mut bytes = encase::UniformBuffer::new(Vec::new());
    bytes.write(value).expect("a vector grows to fit");
    bytes.into_inner()
}

/// All of a lookup but what depends on the texture.
fn lookup_of(slot: &Slot, world_from_model: Quat) -> MapLookup {
    let map_from_world = slot.rotation().inverse();
    MapLookup {
        map_from_model: Mat3::from_quat(map_from_world * world_from_model),
        gain: slot.tint * slot.intensity,
        saturation: slot.saturation,
        contrast: slot.contrast,
        highlight_boost: slot.highlight_boost,
        ..MapLookup::default()
    }
}

pub fn ground_of(scene: &Scene) -> Ground {
    let Preset { ground, shadow, .. } = &scene.preset;
    let footing = scene.footing();
    let shadow_width = (2.0 * footing.shadow_radius * shadow.size).max(1e-9);
    let shadow_opacity = shadow.opacity * footing.shadow_fade;
    Ground {
        color: ground.color,
        radius: if ground.enabled { ground.radius } else { 0.0 },
        shadow_color: shadow.color,
        shadow_opacity: if shadow.enabled { shadow_opacity } else { 0.0 },
        shadow_center: footing.shadow_center,
        shadow_axis: (footing.shadow_turn * Vec3::X).xz() / shadow_width,
        height: footing.ground_y,
        caustic_gain: ground.caustic_gain,
        gloss: ground.gloss,
        roughness: ground.roughness,
        open_light: scene.open_ground_light().unwrap_or_default(),
        is_catcher: ground.catcher.into(),
        falloff: ground.falloff,
    }
}

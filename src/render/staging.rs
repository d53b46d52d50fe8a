//! Putting a scene on the GPU: the stage by the renderer, and the subject by its material.

use std::{
    any::Any,
    sync::{Arc, LazyLock},
};

use encase::{ShaderType, internal::WriteInto};
use glam::{Mat3, Mat4, Quat, Vec3, Vec3Swizzles, Vec4};

use super::{
    gpu::Gpu,
    mipped_cube::MippedCube,
    params,
    program::Variant,
    spectrum::Spectrum,
    staged::Staged,
    technique::Technique,
    textures::{self, MapTexture},
    uniforms::{BACKDROP_MAP, Ground, MapLookup, Sampling},
    uploads::Uploads,
};
use crate::{
    cubemap::grade,
    picture::Image,
    preset::{MapRole, Preset, Slot},
    scene::{Bitmap, LoadedMap, Scene, Subject},
};

/// A material, as the renderer sees it.
pub trait Shaded: Subject {
    fn technique(&self) -> &'static Technique;

    /// Places the subject, and binds what the technique's host files declare, but for `params`.
    fn stage(&self, scene: &Scene, staging: &mut Staging<'_>);
}

/// A [`Staged`] in the making. Resources are given the names that they have in the shaders.
pub struct Staging<'a> {
    pub gpu: &'a Gpu,
    uploads: &'a mut Uploads,
    staged: Staged,
}

pub(super) fn stage(gpu: &Gpu, uploads: &mut Uploads, scene: &Scene) -> Staged {
    let preset = &scene.preset;
    let staged = Staged {
        preset: preset.clone(),
        technique: preset.material.technique(),
        notices: Vec::new(),
        variant: Variant::default(),
        spectrum: Spectrum::White,
        has_curves: false,
        forces_backdrop: scene.backdrop.is_some(),
        ground: ground_of(scene),
        sampling: Sampling {
            to_light: preset.light.direction.normalize_or(Vec3::Y),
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
    };
    preset.material.stage(scene, &mut staging);

    let backdrop = scene.backdrop.clone().or(scene.map(MapRole::Environment));
    staging.map("backdrop_texture", BACKDROP_MAP, backdrop, Quat::IDENTITY);
    staging.image("shadow_texture", scene.shadow_image());
    let uniforms = params::uniforms(staging.staged.technique.params, staging.preset_mut());
    staging.buffer("params", bytemuck::cast_slice(&params::packed(&uniforms)));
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
        let mut bytes = encase::UniformBuffer::new(Vec::<u8>::new());
        bytes.write(value).expect("a vector grows to fit");
        self.buffer(name, bytes.as_ref());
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
        self.staged.buffers.push((name, buffer));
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
            ..lookup_of(&slot, world_from_model)
        };
        staged.maps.push((name, texture));
    }

    /// As [`Self::map`], for a cube whose curves have been applied, and which is read with its mips.
    pub fn mipped_cube(
        &mut self,
        name: &'static str,
        index: usize,
        slot: &Slot,
        cube: &Arc<LoadedMap>,
        world_from_model: Quat,
    ) {
        let upload = || MippedCube::new(self.gpu, name, cube);
        let texture = self.uploads.get(cube, "mips", upload);
        self.staged.sampling.maps[index] = MapLookup {
            scale: texture.scale,
            face_size: texture.side as f32,
            ..lookup_of(slot, world_from_model)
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

    /// A flat image; a blank one for `None`.
    pub fn image(&mut self, name: &'static str, bitmap: Option<&Arc<Bitmap>>) {
        static BLANK: LazyLock<Arc<Bitmap>> = LazyLock::new(|| Arc::new(Bitmap::blank()));
        let bitmap = bitmap.unwrap_or(&BLANK);
        let upload = || textures::from_bitmap(self.gpu, name, bitmap);
        let view = self.uploads.get(bitmap, "image", upload);
        self.staged.images.push((name, view));
    }
}

/// All of a lookup but what depends on the texture.
fn lookup_of(slot: &Slot, world_from_model: Quat) -> MapLookup {
    let map_from_world = Quat::from_rotation_y(-slot.rotation_deg.to_radians());
    MapLookup {
        map_from_model: Mat3::from_quat(map_from_world * world_from_model),
        gain: slot.tint * slot.intensity,
        saturation: slot.saturation,
        contrast: slot.contrast,
        highlight_boost: slot.highlight_boost,
        ..MapLookup::default()
    }
}

fn ground_of(scene: &Scene) -> Ground {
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
    }
}

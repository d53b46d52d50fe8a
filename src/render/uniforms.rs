//! The Rust side of the shaders' own structs, which document the fields. A test compares the two layouts.

use encase::ShaderType;
use glam::{Mat3, Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};

use super::{lens::Lens, spectrum::BANDS};

/// The last of [`Sampling::maps`]; the others are the material's.
pub const BACKDROP_MAP: usize = 4;

#[derive(Clone, Copy, Default, ShaderType)]
pub struct Ground {
    pub color: Vec3,
    pub radius: f32,
    pub shadow_color: Vec3,
    pub shadow_opacity: f32,
    pub shadow_center: Vec2,
    pub shadow_axis: Vec2,
    pub height: f32,
    pub caustic_gain: f32,
    pub gloss: f32,
    pub roughness: f32,
    pub open_light: Vec3,
    pub is_catcher: u32,
    pub falloff: f32,
}

#[derive(ShaderType)]
pub struct Frame {
    pub lens: Lens,
    pub ground: Ground,
    pub image_size: UVec2,
    pub tile_origin: UVec2,
    pub tile_size: UVec2,
}

#[derive(Clone, Copy, Default, ShaderType)]
pub struct MapLookup {
    pub map_from_model: Mat3,
    pub gain: Vec3,
    pub scale: f32,
    pub face_size: f32,
    pub saturation: f32,
    pub contrast: f32,
    pub highlight_boost: f32,
}

/// The most samples of a pixel that one dispatch takes.
pub const LANES: usize = 32;

#[derive(Clone, Copy, Default, ShaderType)]
pub struct Lane {
    pub bands: [Vec4; BANDS],
    pub jitter: Vec2,
    pub weight: f32,
    pub index: u32,
}

#[derive(Clone, Copy, Default, ShaderType)]
pub struct Sampling {
    pub model_from_world: Mat4,
    pub maps: [MapLookup; BACKDROP_MAP + 1],
    pub lanes: [Lane; LANES],
    pub to_light: Vec3,
    pub lane_count: u32,
    pub light_color: Vec3,
    pub band_count: i32,
    pub bounds: Vec4,
    pub lattice: UVec4,
    pub group_range: UVec2,
    pub lane_block: UVec2,
    pub listed_count: u32,
    pub term: u32,
    pub muted: u32,
    pub has_backdrop: u32,
    pub is_preview: u32,
}

pub const ROUND_BANDS: usize = 64;

#[derive(Clone, Copy, PartialEq, ShaderType)]
pub struct Round {
    pub world_from_sky: Mat3,
    pub bands: [Vec4; ROUND_BANDS],
    pub albedo: Vec3,
    pub rising_share: f32,
    pub index: u32,
    pub map_side: u32,
    pub photon_side: u32,
    pub shadow_rays: u32,
    pub blur: f32,
}

#[derive(Default, ShaderType)]
pub struct Flare {
    pub cells: UVec2,
    pub cell_size: f32,
    pub threshold: f32,
    pub strength: f32,
    pub points: f32,
    pub length: f32,
    pub angle: f32,
    pub glow: f32,
    pub most_stars: u32,
}

#[derive(ShaderType)]
pub struct Finish {
    pub background: Vec4,
    pub exposure: f32,
    pub tone_map: u32,
    pub has_backdrop: u32,
    pub draws_ground: u32,
    pub keeps_only_color: u32,
    pub marks_clipping: u32,
    pub premultiplies: u32,
    pub has_border: u32,
}

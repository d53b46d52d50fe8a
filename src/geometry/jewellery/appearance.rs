//! How a part looks in its file, on the whole: its material, times the mean of its maps and vertex colours.

use glam::{Vec2, Vec3, Vec4};

use super::{shells::area_vector, textures::Textures};
use crate::{
    geometry::{FileMaterial, write::Mesh},
    picture::color::decode,
};

/// About this many triangles are enough for a mean.
const TRIANGLES_TRIED: usize = 2000;

pub struct Appearance {
    /// `None` where the file gives no colour at all.
    pub color: Option<Vec3>,
    pub metallic: Option<f32>,
    /// Whether maps or vertex colours change its colour or its finish.
    pub is_textured: bool,
}

impl Appearance {
    pub fn of(material: &FileMaterial, mesh: &Mesh, textures: &Textures) -> Self {
        let [color_map, metal_map, _] = material
            .maps
            .all()
            .map(|map| map.filter(|map| textures.packed(map).is_some() && !mesh.uvs.is_empty()));
        let is_colored = color_map.is_some() || !mesh.colors.is_empty();
        let is_textured = is_colored || metal_map.is_some();
        let (mut sum, mut total_area) = (Vec4::splat(1e-20), 1e-20);
        let tried = mesh
            .triangles
            .iter()
            .step_by(mesh.triangles.len().div_ceil(TRIANGLES_TRIED).max(1));
        for triangle in tried.filter(|_| is_textured) {
            let vertices = triangle.map(|vertex| vertex as usize);
            let area = area_vector(vertices.map(|vertex| mesh.positions[vertex])).length();
            let uv = vertices
                .iter()
                .filter_map(|vertex| mesh.uvs.get(*vertex))
                .sum::<Vec2>()
                / 3.0;
            let [color, metal] = [color_map, metal_map].map(|map| {
                map.and_then(|map| textures.texel(&map, uv))
                    .unwrap_or(Vec4::ONE)
            });
            let vertex_color = mesh.colors.get(vertices[0]).unwrap_or(&Vec3::ONE);
            sum += area * (color.truncate().map(decode) * vertex_color).extend(metal.z);
            total_area += area;
        }
        let mean = sum / total_area;
        let factor = material
            .color
            .filter(|color| color.is_finite())
            .or(is_colored.then_some(Vec3::ONE));
        Self {
            color: factor.map(|factor| (factor * mean.truncate()).saturate()),
            metallic: material.metallic.map(|metallic| metallic * mean.w),
            is_textured,
        }
    }
}

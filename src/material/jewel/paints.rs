//! A piece's textures and vertex colours, as `shaders/jewel/painted.wgsl` reads them.

use glam::{Vec2, Vec3, Vec4};

use crate::{
    geometry::{
        file_material::TextureMap,
        jewellery::{JewelPart, Jewellery},
    },
    picture::color::{encode, to_byte},
    scene::{Bitmap, Texels},
};

const VECTORS_A_MAP: usize = 3;

pub fn has_any(piece: &Jewellery) -> bool {
    piece.parts.iter().any(|part| part.mesh.is_painted())
}

/// A part's maps of its colour, its finish and its normals, as far as they can be used.
pub fn maps_of(piece: &Jewellery, part: &JewelPart) -> [Option<TextureMap>; 3] {
    let is_usable =
        |map: &TextureMap| !part.mesh.uvs.is_empty() && piece.textures.packed(map).is_some();
    let [color, finish, normal] = part
        .label
        .material
        .maps
        .all()
        .map(|map| map.filter(is_usable));
    [
        color,
        finish,
        normal.filter(|map| piece.textures.is_normal_map(map)),
    ]
}

pub fn sheet(piece: &Jewellery) -> Bitmap {
    let sheet = &piece.textures.sheet;
    if sheet.is_empty() {
        return Bitmap::blank();
    }
    Bitmap {
        size: sheet.dimensions().into(),
        texels: Texels::Data8,
        bytes: sheet.to_vec(),
    }
}

/// First a vector that says where the corners start, then three maps for each part, and then three corners for each leaf.
pub fn vectors(piece: &Jewellery) -> Vec<Vec4> {
    let mut vectors = vec![Vec4::ZERO];
    for part in &piece.parts {
        let material = &part.label.material;
        let strengths = [
            f32::from(material.opacity.is_some()),
            0.0,
            material.maps.normal_strength,
        ];
        for (map, strength) in maps_of(piece, part).into_iter().zip(strengths) {
            vectors.extend(
                map.and_then(|map| map_vectors(piece, &map, strength))
                    .unwrap_or_default(),
            );
        }
    }
    vectors[0].x = vectors.len() as f32;
    for (part, triangle) in piece.leaves.iter().zip(&piece.leaf_triangles) {
        let mesh = piece.parts[*part as usize].traced_mesh();
        vectors.extend(mesh.triangles[*triangle as usize].map(|vertex| {
            let uv = mesh.uvs.get(vertex as usize).unwrap_or(&Vec2::ZERO);
            let [red, green, blue] = mesh
                .colors
                .get(vertex as usize)
                .unwrap_or(&Vec3::ONE)
                .to_array()
                .map(|channel| to_byte(encode(channel)));
            // A float holds 24 bits exactly.
            Vec4::new(
                uv.x,
                uv.y,
                u32::from_le_bytes([red, green, blue, 0]) as f32,
                0.0,
            )
        }));
    }
    vectors
}

/// Its place on the sheet, and the two rows of its transform. Their last numbers are its wrapping and its `strength`.
fn map_vectors(
    piece: &Jewellery,
    map: &TextureMap,
    strength: f32,
) -> Option<[Vec4; VECTORS_A_MAP]> {
    let packed = piece.textures.packed(map)?;
    let [x_axis, y_axis, offset] = map.transform.to_cols_array_2d();
    let wrapping = map.wrap[0] as u32 + 4 * map.wrap[1] as u32;
    Some([
        (packed.origin.as_vec2(), packed.size.as_vec2()).into(),
        Vec4::new(x_axis[0], y_axis[0], offset[0], wrapping as f32),
        Vec4::new(x_axis[1], y_axis[1], offset[1], strength),
    ])
}

//! A piece as `shaders/jewel/piece.wgsl` reads it.

use glam::{Affine3A, Mat4, UVec4, Vec3, Vec4, uvec4};

use super::{
    dressing::{Dressing, MOST_LOOKS},
    size,
};
use crate::{
    geometry::{
        jewellery::{JewelPart, Jewellery},
        planes::Convex,
    },
    limits,
    optics::{
        gem::GemUniform,
        opaque::{GlossUniform, MetalUniform},
        substance::{EffectsUniform, effects_uniform},
    },
    preset::{Effects, GlossLook, Jewel, Look},
};

const HIDDEN: u8 = MOST_LOOKS as u8;
/// No more looks than this can differ in their effects, since guessed ones have only those of the named gems.
const MOST_EFFECTS: usize = 84;
const MOST_BANDS: usize = 4;
const VECTORS_A_PART: usize = 4;
/// With a word for each triangle, this keeps within the largest buffer that every adapter takes.
const MOST_EXIT_WORDS: usize = 24 << 20;

/// A gem has only `gem`. An opaque part is `metal` for the share `metallic` of its light, and `gloss` for the rest.
#[derive(Clone, Copy, Default, encase::ShaderType)]
pub struct PartMaterial {
    gem: GemUniform,
    metal: MetalUniform,
    gloss: GlossUniform,
    kind: u32,
    metallic: f32,
    opacity: f32,
    is_textured: u32,
    effects: u32,
    finish: u32,
    finish_strength: f32,
    finish_size: f32,
}

pub const MATERIAL_ROWS: usize = 6;

impl PartMaterial {
    /// As `shaders/jewel/engines/tracer.wgsl` reads it.
    pub fn rows(&self) -> [Vec4; MATERIAL_ROWS] {
        let Self {
            gem, metal, gloss, ..
        } = self;
        [
            gem.absorption.extend(gem.ior),
            Vec4::new(
                gem.dispersion,
                self.kind as f32,
                self.metallic,
                self.opacity,
            ),
            metal.f0.extend(metal.roughness),
            metal.f82.extend(self.is_textured as f32),
            gloss.color.extend(gloss.roughness),
            Vec4::new(
                self.finish as f32,
                self.finish_strength,
                self.finish_size,
                0.0,
            ),
        ]
    }
}

/// As in `shaders/optics/portable/piece_tracer.wgsl`.
enum Kind {
    Opaque,
    Gem,
    Pearl,
}

impl From<&Look> for PartMaterial {
    fn from(look: &Look) -> Self {
        let of = |kind: Kind| Self {
            kind: kind as u32,
            opacity: 1.0,
            ..Self::default()
        };
        let gloss = |color, roughness| (&GlossLook { color, roughness }).into();
        match look {
            Look::Gem(gem) => Self {
                gem: (*gem).into(),
                ..of(Kind::Gem)
            },
            Look::Pearl(gloss) => Self {
                gem: look.optics().unwrap_or_default().into(),
                gloss: gloss.into(),
                ..of(Kind::Pearl)
            },
            Look::Enamel(gloss) => Self {
                gloss: gloss.into(),
                ..of(Kind::Opaque)
            },
            Look::Metal(metal) => Self {
                metal: metal.into(),
                gloss: gloss(metal.color(), metal.roughness),
                metallic: 1.0,
                is_textured: metal.textured.into(),
                finish: metal.finish as u32,
                finish_strength: metal.finish_strength,
                finish_size: metal.finish_size,
                ..of(Kind::Opaque)
            },
            Look::Surface(surface) => Self {
                metal: MetalUniform::plain(surface.color, surface.roughness),
                gloss: gloss(surface.color, surface.roughness),
                metallic: surface.metallic,
                opacity: surface.opacity,
                is_textured: surface.textured.into(),
                ..of(Kind::Opaque)
            },
        }
    }
}

#[derive(encase::ShaderType)]
pub struct PieceMaterials {
    materials: [PartMaterial; MOST_LOOKS + 1],
    assigned: [UVec4; limits::JEWEL_PARTS / 16],
    effects: [EffectsUniform; MOST_EFFECTS],
    bands: [Mat4; MOST_BANDS],
    max_bounces: u32,
    metal_tint: f32,
}

/// What the finishes follow, in millimetres. The list is filled up with repeats.
pub fn bands(jewel: &Jewel, piece: &Jewellery) -> [Mat4; MOST_BANDS] {
    let radius_mm = size::radius_mm_or_usual(jewel, piece);
    let frames = piece.band_frames();
    std::array::from_fn(|index| {
        let (piece_from_band, radius) = frames[index % frames.len()];
        let rows = Mat4::from(piece_from_band.inverse()).transpose() * radius_mm;
        Mat4::from_cols(
            rows.x_axis,
            rows.y_axis,
            rows.z_axis,
            Vec4::X * radius * radius_mm,
        )
    })
}

impl PieceMaterials {
    pub fn new(jewel: &Jewel, piece: &Jewellery, dressing: &Dressing) -> Self {
        let mut materials = [PartMaterial::default(); _];
        let mut distinct = vec![Effects::default()];
        for (material, look) in materials.iter_mut().zip(&dressing.looks) {
            *material = look.into();
            let own = look.optics().unwrap_or_default().effects;
            if !distinct.contains(&own) && distinct.len() < MOST_EFFECTS {
                distinct.push(own);
            }
            material.effects = distinct.iter().position(|other| *other == own).unwrap_or(0) as u32;
        }
        let mut effects = [EffectsUniform::default(); _];
        for (uniform, own) in effects.iter_mut().zip(distinct) {
            *uniform = effects_uniform(own);
        }
        let mut assigned = [UVec4::ZERO; _];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut assigned);
        for (part, number) in dressing.assigned.iter().enumerate() {
            bytes[part] = if dressing.is_hidden[part] {
                HIDDEN
            } else {
                *number as u8
            };
        }
        Self {
            materials,
            assigned,
            effects,
            bands: if dressing.has_finishes() {
                bands(jewel, piece)
            } else {
                Default::default()
            },
            max_bounces: jewel.max_hits,
            metal_tint: jewel.metal_tint,
        }
    }
}

/// A shape's planes and exits, with where they start in their buffers.
struct Table<'a> {
    convex: &'a Convex,
    first_plane: usize,
    first_exit: usize,
}

/// By shape. One without a table is traced by its triangles.
fn tables(piece: &Jewellery) -> Vec<Option<Table<'_>>> {
    let mut planes = VECTORS_A_PART * piece.parts.len();
    let mut exits = 0;
    let tables = piece.shapes.iter().map(|shape| {
        let convex = shape
            .stone
            .convex
            .as_ref()
            .filter(|convex| exits + convex.exits.len() <= MOST_EXIT_WORDS)?;
        let table = Table {
            convex,
            first_plane: planes,
            first_exit: piece.leaves.len() + exits,
        };
        planes += convex.planes.len();
        exits += convex.exits.len();
        Some(table)
    });
    tables.collect()
}

/// Whether a part would be shaded smoothly as a stone. One that was not taken for a stone goes by its fineness.
pub fn is_smooth(piece: &Jewellery, part: &JewelPart) -> bool {
    const FINE: usize = 1000;
    part.placement
        .map_or(part.mesh.triangles.len() >= FINE, |placement| {
            piece.shapes[placement.shape].stone.is_smooth()
        })
}

pub fn solids(piece: &Jewellery) -> Vec<UVec4> {
    let tables = tables(piece);
    let bits = bytemuck::cast::<Vec4, UVec4>;
    let solid = |part: &JewelPart| -> [UVec4; VECTORS_A_PART] {
        let round_it = Affine3A::from_translation(part.center)
            * Affine3A::from_scale(Vec3::splat(part.radius));
        let placement = part
            .placement
            .map_or(round_it, |placement| placement.piece_from_shape);
        let rows = Mat4::from(placement.inverse());
        let radius = part
            .placement
            .map_or(part.radius, |placement| placement.radius())
            .to_bits();
        let rest = match part
            .placement
            .and_then(|placement| tables[placement.shape].as_ref())
        {
            Some(table) => uvec4(
                radius,
                table.first_exit as u32,
                table.first_plane as u32,
                table.convex.candidate_bits() as u32,
            ),
            None => uvec4(radius, 0, 0, u32::from(is_smooth(piece, part)) << 8),
        };
        [
            bits(rows.row(0)),
            bits(rows.row(1)),
            bits(rows.row(2)),
            rest,
        ]
    };
    let planes = tables
        .iter()
        .flatten()
        .flat_map(|table| &table.convex.planes);
    piece
        .parts
        .iter()
        .flat_map(solid)
        .chain(planes.copied().map(bits))
        .collect()
}

pub fn words(piece: &Jewellery) -> Vec<u32> {
    let word = |(part, triangle): (&u32, &u32)| {
        let carved = piece.parts[*part as usize].carved.as_ref();
        part | carved.map_or(0, |carved| {
            u32::from(carved.grooves[*triangle as usize]) << 16
        })
    };
    let mut words: Vec<_> = piece
        .leaves
        .iter()
        .zip(&piece.leaf_triangles)
        .map(word)
        .collect();
    for table in tables(piece).iter().flatten() {
        words.extend(&table.convex.exits);
    }
    words
}

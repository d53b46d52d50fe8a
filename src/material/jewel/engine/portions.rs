//! A part as the meshes that an export has of it, each of which takes one material.

use std::collections::BTreeMap;

use anyhow::Result;

use super::materials::{EngravedMaps, Painting};
use crate::geometry::{
    jewellery::{JewelPart, Jewellery},
    write::Mesh,
};

/// How far simplifying may move the metal, as a share of the piece's radius.
const METAL_ERROR: f32 = 1.5e-3;
/// A mirror shows the least turn of its normal as a ripple, so that counts far more than a move does.
const NORMAL_WEIGHT: f32 = 200.0;

pub struct Portion<'a> {
    pub part: &'a JewelPart,
    pub painting: Painting,
    /// It is empty for a stone, which has its shape's.
    pub mesh: Mesh,
}

/// What a model is written for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Other programs, which get an engraving as maps.
    Exchange,
    /// The same without its gems and its variants, for an engine that draws the gems with our shader.
    Setting,
    /// Our own page, which traces it, and so gets the real grooves.
    Page,
}

impl Purpose {
    /// Metal is simplified toward this many triangles, as far as it keeps its shape.
    pub fn metal_triangles(self) -> usize {
        match self {
            Self::Exchange | Self::Setting => 60_000,
            Self::Page => 130_000,
        }
    }
}

/// `share` is that of its triangles which it should keep.
pub fn portions_of<'a>(
    piece: &Jewellery,
    part: &'a JewelPart,
    purpose: Purpose,
    share: f32,
) -> Result<Vec<Portion<'a>>> {
    let portion = |mesh| {
        let mut painting = Painting::of(piece, part);
        painting.has_occlusion = purpose == Purpose::Page && part.placement.is_none();
        Portion {
            part,
            painting,
            mesh,
        }
    };
    // Simplifying would make a texture swim.
    let simpler = |mesh: &Mesh| {
        if mesh.is_painted() {
            mesh.triangles.clone()
        } else {
            mesh.simpler_triangles(share, METAL_ERROR, NORMAL_WEIGHT)
        }
    };
    let Some(carved) = &part.carved else {
        let mesh = if part.placement.is_some() {
            Mesh::default()
        } else {
            part.mesh.part(&simpler(&part.mesh))
        };
        return Ok(vec![portion(mesh)]);
    };

    let mut portions = Vec::new();
    if purpose == Purpose::Page {
        let mut grooves = vec![0; carved.mesh.positions.len()];
        for (triangle, groove) in carved.mesh.triangles.iter().zip(&carved.grooves) {
            triangle.iter().for_each(|vertex| {
                grooves[*vertex as usize] = grooves[*vertex as usize].max(*groove)
            });
        }
        let mut by_groove = BTreeMap::<u8, Vec<_>>::new();
        for triangle in simpler(&carved.mesh) {
            let groove = triangle
                .iter()
                .map(|vertex| grooves[*vertex as usize])
                .min();
            by_groove
                .entry(groove.unwrap_or(0))
                .or_default()
                .push(triangle);
        }
        for (groove, triangles) in by_groove {
            let mut cut = portion(carved.mesh.part(&triangles));
            cut.painting.groove = groove;
            portions.push(cut);
        }
        return Ok(portions);
    }

    // It is not simplified, which would open the seam round each engraving.
    let mut left: Vec<_> = part.mesh.triangles.iter().copied().map(Some).collect();
    for decal in &carved.decals {
        let triangles: Vec<_> = decal
            .triangles
            .iter()
            .filter_map(|index| left[*index].take())
            .collect();
        let uvs = Mesh {
            uvs: decal.uvs.clone(),
            ..part.mesh.clone()
        }
        .part(&triangles)
        .uvs;
        let mut mapped = portion(part.mesh.part(&triangles));
        mapped.painting.engraving = Some(EngravedMaps::new(
            decal,
            uvs,
            u32::from(!part.mesh.uvs.is_empty()),
        )?);
        portions.push(mapped);
    }
    portions.push(portion(
        part.mesh
            .part(&left.into_iter().flatten().collect::<Vec<_>>()),
    ));
    Ok(portions)
}

//! A piece as a GLB of standard materials, in metres. Stones of one shape share their vertices.

use std::{borrow::Cow, collections::BTreeMap};

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};
use gltf::json::{Index, Node, mesh::Primitive, scene::UnitQuaternion};
use rayon::prelude::*;
use serde_json::{json, value::to_raw_value};

use super::materials::{EngravedMaps, MaterialWriter, Painting};
use crate::{
    geometry::{
        jewellery::{JewelPart, Jewellery},
        write::{
            Mesh,
            glb::{Glb, named_node, offer_variants},
        },
    },
    material::jewel::{dressing::Dressing, size},
    preset::{Jewel, JewelVariant, Look, distinct_names},
};

/// Metal is simplified toward this many triangles, as far as that moves it by less than this share of the piece's radius.
const METAL_TRIANGLES: usize = 60_000;
const METAL_ERROR: f32 = 1.5e-3;

pub struct Model {
    pub glb: Vec<u8>,
    /// Those that show. A node's `extras.look` counts among them.
    pub looks: Vec<ModelLook>,
    pub radius_m: f32,
}

pub struct ModelLook {
    pub name: String,
    /// Its place among the preset's looks. Parts with different maps make several entries for one.
    pub number: usize,
    pub assigned: Choice,
    pub variants: Vec<Choice>,
}

pub struct Choice {
    pub name: String,
    pub look: Look,
    /// Among the GLB's.
    pub material: u32,
}

impl Model {
    pub fn new(jewel: &Jewel, piece: &Jewellery, name: &str) -> Result<Self> {
        let dressing = Dressing::of(jewel, piece);
        let radius_m = size::radius_mm_or_usual(jewel, piece) / 1000.0;
        let metal = piece.shown().filter(|part| part.placement.is_none());
        let mut builder = Builder {
            jewel,
            piece,
            radius_m,
            variants: jewel.variants(),
            metal_share: METAL_TRIANGLES as f32
                / metal
                    .map(|part| part.mesh.triangles.len())
                    .sum::<usize>()
                    .max(1) as f32,
            glb: Glb::default(),
            materials: MaterialWriter::new(piece),
            shapes: BTreeMap::new(),
            looks: Vec::new(),
            nodes: Vec::new(),
        };
        for (index, look) in dressing.looks.iter().enumerate() {
            let mut portions = Vec::new();
            for part in dressing.shown_parts_of(index) {
                portions.extend(portions_of(piece, &piece.parts[part])?);
            }
            let (paintings, parts): (Vec<_>, Vec<_>) = portions.into_iter().unzip();
            // Parts with other maps need materials of their own.
            let mut groups = Vec::<(Painting, Vec<&JewelPart>)>::new();
            for (painting, part) in paintings.into_iter().zip(&parts) {
                let is_shared =
                    |other: &Painting| *other == painting && painting.engraving.is_none();
                match groups.iter_mut().find(|(other, _)| is_shared(other)) {
                    Some((_, members)) => members.push(part),
                    None => groups.push((painting, vec![part])),
                }
            }
            for (painting, parts) in groups {
                builder.add_look(index, look, &painting, &parts)?;
            }
        }
        let Builder {
            mut glb,
            looks,
            nodes,
            variants,
            ..
        } = builder;
        ensure!(!nodes.is_empty(), "every part is hidden");
        if !variants.is_empty() {
            glb.name_variants(variants.into_iter().map(|variant| variant.name));
        }
        let top = Node {
            children: Some(nodes),
            rotation: Some(UnitQuaternion(
                piece.world_from_piece(&jewel.pose).normalize().to_array(),
            )),
            ..named_node(name)
        };
        Ok(Self {
            glb: glb.finish_under(top)?,
            looks,
            radius_m,
        })
    }
}

/// A part, divided so that each of its engravings is on triangles of its own.
fn portions_of<'a>(
    piece: &Jewellery,
    part: &'a JewelPart,
) -> Result<Vec<(Painting, Cow<'a, JewelPart>)>> {
    let Some(carved) = &part.carved else {
        return Ok(vec![(Painting::of(piece, part), Cow::Borrowed(part))]);
    };
    let with_mesh = |mesh| {
        Cow::Owned(JewelPart {
            mesh,
            ..part.clone()
        })
    };
    let mut left: Vec<_> = part.mesh.triangles.iter().copied().map(Some).collect();
    let mut portions = Vec::new();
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
        let mut painting = Painting::of(piece, part);
        painting.engraving = Some(EngravedMaps::new(
            decal,
            uvs,
            u32::from(!part.mesh.uvs.is_empty()),
        )?);
        portions.push((painting, with_mesh(part.mesh.part(&triangles))));
    }
    let rest: Vec<_> = left.into_iter().flatten().collect();
    portions.push((Painting::of(piece, part), with_mesh(part.mesh.part(&rest))));
    Ok(portions)
}

struct Builder<'a> {
    jewel: &'a Jewel,
    piece: &'a Jewellery,
    radius_m: f32,
    variants: Vec<JewelVariant>,
    metal_share: f32,
    glb: Glb,
    materials: MaterialWriter<'a>,
    shapes: BTreeMap<usize, Primitive>,
    looks: Vec<ModelLook>,
    nodes: Vec<Index<Node>>,
}

impl Builder<'_> {
    /// `index` counts the preset's looks, and then the guessed ones.
    fn add_look(
        &mut self,
        index: usize,
        look: &Look,
        painting: &Painting,
        parts: &[&JewelPart],
    ) -> Result<()> {
        let own = self.jewel.looks.get(index);
        let mean_radius =
            parts.iter().map(|part| part.radius).sum::<f32>() / parts.len() as f32 * self.radius_m;
        let mut choice = |name: String, look: &Look| -> Result<_> {
            let material = self
                .materials
                .add(&mut self.glb, &name, look, painting, mean_radius)?;
            Ok(Choice {
                name,
                look: look.clone(),
                material,
            })
        };
        // The last name is for the look itself, in case it is none of its variants.
        let variants = own.map_or(&[][..], |own| &own.variants);
        let title = look.title();
        let names = variants.iter().map(|variant| variant.name.as_str());
        let mut names = distinct_names(names.chain([title.as_str()]));
        let own_name = names.pop().unwrap_or_default();
        let variants = (names.into_iter().zip(variants))
            .map(|(name, variant)| choice(name, &variant.look))
            .collect::<Result<Vec<_>>>()?;
        let assigned = match variants.iter().find(|variant| variant.look == *look) {
            Some(same) => Choice {
                name: same.name.clone(),
                look: look.clone(),
                material: same.material,
            },
            None => choice(own_name, look)?,
        };
        let name = own
            .map(|own| own.name.clone())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| look.kind().into());

        let assign = |mut primitive: Primitive| {
            primitive.material = Some(Index::new(assigned.material));
            if !variants.is_empty() {
                let chosen = self
                    .variants
                    .iter()
                    .filter_map(|variant| variant.choices[index]);
                offer_variants(
                    &mut primitive,
                    chosen.map(|choice| variants[choice].material),
                );
            }
            vec![primitive]
        };
        let number = self.looks.len();
        let mut meshes = BTreeMap::new();
        for (part, placement) in parts
            .iter()
            .filter_map(|part| Some((part, part.placement?)))
        {
            let shape = placement.shape;
            let mesh = *meshes.entry(shape).or_insert_with(|| {
                let vertices = || {
                    self.glb
                        .primitive(&self.piece.shapes[shape].mesh(Affine3A::IDENTITY))
                };
                let primitive = self.shapes.entry(shape).or_insert_with(vertices).clone();
                self.glb
                    .mesh(Some(format!("Shape {}", shape + 1)), assign(primitive))
            });
            let (scale, turn, position) =
                placement.piece_from_shape.to_scale_rotation_translation();
            self.nodes.push(self.glb.root.push(Node {
                mesh: Some(mesh),
                scale: Some((scale * self.radius_m).to_array()),
                rotation: Some(UnitQuaternion(turn.normalize().to_array())),
                translation: Some((position * self.radius_m).to_array()),
                extras: Some(to_raw_value(&json!({ "look": number, "shape": shape }))?),
                ..named_node(&part.name)
            }));
        }

        let others = parts.par_iter().filter(|part| part.placement.is_none());
        let mut joined = Mesh::default();
        for mesh in others
            // Simplifying would make a texture swim, and open the seam round an engraving.
            .map(|part| {
                if part.mesh.is_painted() || part.carved.is_some() {
                    part.mesh.clone()
                } else {
                    part.mesh.simplified(self.metal_share, METAL_ERROR)
                }
            })
            .collect::<Vec<_>>()
        {
            joined.append(&mesh);
        }
        // Vertex colours would tint any material, so they go only with one that takes them.
        if !look.is_textured() {
            joined.colors.clear();
        }
        if !joined.triangles.is_empty() {
            let mut primitive = self
                .glb
                .primitive(&joined.transformed(Affine3A::from_scale(Vec3::splat(self.radius_m))));
            if let Some(engraving) = &painting.engraving {
                self.glb
                    .add_uvs(&mut primitive, engraving.uv_set, &engraving.uvs);
            }
            let mesh = Some(self.glb.mesh(Some(name.clone()), assign(primitive)));
            let extras = Some(to_raw_value(&json!({ "look": number }))?);
            self.nodes.push(self.glb.root.push(Node {
                mesh,
                extras,
                ..named_node(&name)
            }));
        }
        self.looks.push(ModelLook {
            number: index,
            name,
            assigned,
            variants,
        });
        Ok(())
    }
}

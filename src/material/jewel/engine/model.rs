//! A piece as a GLB of standard materials, in metres. Stones of one shape share their vertices.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};
use gltf::json::{Index, Node, mesh::Primitive, scene::UnitQuaternion};
use rayon::prelude::*;
use serde_json::{json, value::to_raw_value};

use super::{
    materials::MaterialWriter,
    occlusion::openness,
    portions::{Portion, Purpose, portions_of},
};
use crate::{
    geometry::{
        jewellery::Jewellery,
        write::{
            Mesh,
            glb::{Glb, named_node, offer_variants},
        },
    },
    material::{
        engine::PlainMesh,
        jewel::{dressing::Dressing, size, tables},
    },
    preset::{Jewel, JewelVariant, Look, distinct_names},
};

pub struct Model {
    pub glb: Vec<u8>,
    /// Those that show. A node's `extras.look` counts among them.
    pub looks: Vec<ModelLook>,
    pub radius_m: f32,
    /// For a setting, each look's triangles again, as they are posed.
    pub plain_meshes: Vec<PlainMesh>,
}

pub struct ModelLook {
    pub name: String,
    /// Its place among the preset's looks. Parts with different maps make several entries for one.
    pub number: usize,
    /// As in `Carved::grooves`.
    pub groove: u8,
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
    pub fn new(jewel: &Jewel, piece: &Jewellery, name: &str, purpose: Purpose) -> Result<Self> {
        let dressing = Dressing::of(jewel, piece);
        let radius_m = size::radius_mm_or_usual(jewel, piece) / 1000.0;
        let metal = piece.shown().filter(|part| part.placement.is_none());
        let in_metal: usize = metal.map(|part| part.traced_mesh().triangles.len()).sum();
        let share = purpose.metal_triangles() as f32 / in_metal.max(1) as f32;
        let mut builder = Builder {
            jewel,
            piece,
            radius_m,
            variants: if purpose == Purpose::Setting {
                Vec::new()
            } else {
                jewel.variants()
            },
            purpose,
            glb: Glb::default(),
            materials: MaterialWriter::new(piece),
            shapes: BTreeMap::new(),
            looks: Vec::new(),
            nodes: Vec::new(),
        };
        let turn = piece.world_from_piece(&jewel.pose).normalize();
        let posed =
            Affine3A::from_scale_rotation_translation(Vec3::splat(radius_m), turn, Vec3::ZERO);
        let mut plain_meshes = Vec::new();
        for (index, look) in dressing.looks.iter().enumerate() {
            let is_left_out = |part: &usize| {
                purpose == Purpose::Setting
                    && matches!(look, Look::Gem(_))
                    && piece.parts[*part].placement.is_some()
            };
            let parts = dressing
                .shown_parts_of(index)
                .into_par_iter()
                .filter(|part| !is_left_out(part));
            let portions: Vec<_> = parts
                .map(|part| portions_of(piece, &piece.parts[part], purpose, share))
                .collect::<Result<_>>()?;
            if purpose == Purpose::Setting && !portions.is_empty() {
                plain_meshes.push(plain_mesh(look, portions.iter().flatten(), posed));
            }
            // Parts with other maps need materials of their own.
            let mut groups = Vec::<Vec<Portion>>::new();
            for portion in portions.into_iter().flatten() {
                let is_alike = |group: &&mut Vec<Portion>| {
                    group[0].painting == portion.painting && portion.painting.engraving.is_none()
                };
                match groups.iter_mut().find(is_alike) {
                    Some(group) => group.push(portion),
                    None => groups.push(vec![portion]),
                }
            }
            for group in groups {
                builder.add_look(index, look, &group)?;
            }
        }
        let Builder {
            mut glb,
            looks,
            nodes,
            variants,
            ..
        } = builder;
        ensure!(
            !nodes.is_empty() || purpose == Purpose::Setting,
            "every part is hidden"
        );
        if !variants.is_empty() {
            glb.name_variants(variants.into_iter().map(|variant| variant.name));
        }
        let top = Node {
            children: Some(nodes),
            rotation: Some(UnitQuaternion(turn.to_array())),
            ..named_node(name)
        };
        Ok(Self {
            glb: glb.finish_under(top)?,
            looks,
            radius_m,
            plain_meshes,
        })
    }
}

fn plain_mesh<'a>(
    look: &Look,
    portions: impl Iterator<Item = &'a Portion<'a>>,
    posed: Affine3A,
) -> PlainMesh {
    let mut mesh = Mesh::default();
    for portion in portions {
        mesh.append(if portion.part.placement.is_some() {
            &portion.part.mesh
        } else {
            &portion.mesh
        });
    }
    let (color, metallic, roughness) = match look {
        Look::Metal(metal) => (metal.color(), 1.0, metal.overall_roughness()),
        Look::Surface(surface) => (surface.color, surface.metallic, surface.roughness),
        Look::Enamel(gloss) | Look::Pearl(gloss) => (gloss.color, 0.0, gloss.roughness),
        Look::Gem(_) => (look.swatch(), 0.0, 0.0),
    };
    PlainMesh {
        mesh: mesh.transformed(posed),
        color,
        metallic,
        roughness,
    }
}

struct Builder<'a> {
    jewel: &'a Jewel,
    piece: &'a Jewellery,
    radius_m: f32,
    variants: Vec<JewelVariant>,
    purpose: Purpose,
    glb: Glb,
    materials: MaterialWriter<'a>,
    shapes: BTreeMap<usize, Primitive>,
    looks: Vec<ModelLook>,
    nodes: Vec<Index<Node>>,
}

impl Builder<'_> {
    /// `index` counts the preset's looks, and then the guessed ones.
    fn add_look(&mut self, index: usize, look: &Look, portions: &[Portion]) -> Result<()> {
        let painting = &portions[0].painting;
        let parts: Vec<_> = portions.iter().map(|portion| portion.part).collect();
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
        let variants = own
            .filter(|_| self.purpose != Purpose::Setting)
            .map_or(&[][..], |own| &own.variants);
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

        // The tracer follows light through each part that may be clear, so those stay apart. The rest are joined.
        let may_be_clear = variants
            .iter()
            .chain([&assigned])
            .any(|choice| choice.look.optics().is_some());
        let others: Vec<_> = portions
            .iter()
            .filter(|portion| !portion.mesh.triangles.is_empty())
            .collect();
        for group in others.chunks(if may_be_clear { 1 } else { usize::MAX }) {
            let mut joined = Mesh::default();
            group
                .iter()
                .for_each(|portion| joined.append(&portion.mesh));
            // Vertex colours would tint any material, so they go only with one that takes them.
            if !look.is_textured() {
                joined.colors.clear();
            }
            let (mut primitive, scale) = if self.purpose == Purpose::Page {
                let joined = joined.in_cache_order()?;
                (
                    self.glb
                        .packed_primitive(&joined, &openness(self.piece, &joined))?,
                    Some([self.radius_m / Mesh::PACKED_SCALE; 3]),
                )
            } else {
                (
                    self.glb.primitive(
                        &joined.transformed(Affine3A::from_scale(Vec3::splat(self.radius_m))),
                    ),
                    None,
                )
            };
            if let Some(engraving) = &painting.engraving {
                self.glb
                    .add_uvs(&mut primitive, engraving.uv_set, &engraving.uvs);
            }
            let extras = json!({ "look": number, "is_smooth": tables::is_smooth(self.piece, group[0].part) });
            let mesh = Some(self.glb.mesh(Some(name.clone()), assign(primitive)));
            self.nodes.push(self.glb.root.push(Node {
                mesh,
                scale,
                extras: Some(to_raw_value(&extras)?),
                ..named_node(&name)
            }));
        }
        self.looks.push(ModelLook {
            number: index,
            groove: painting.groove,
            name,
            assigned,
            variants,
        });
        Ok(())
    }
}

//! Binary glTF.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::Vec3;
use gltf::json::{
    self, Accessor, Index, Node, Root,
    accessor::{ComponentType, GenericComponentType, Type},
    buffer::{Target, View},
    extensions::{self, scene::khr_materials_variants::Variant},
    material::{Material, PbrMetallicRoughness, StrengthFactor},
    mesh::{Mode, Primitive, Semantic},
    texture::{Info, Sampler, WrappingMode},
    validation::Checked::Valid,
};

use super::Mesh;
use crate::geometry::file_material::Wrap;

#[derive(Default)]
pub struct Glb {
    pub root: Root,
    pub(super) binary: Vec<u8>,
    /// The length that the compressed views have once they are decoded.
    pub(super) unpacked_length: usize,
}

/// A file of one mesh without a material.
pub fn bare_mesh(name: &str, mesh: &Mesh) -> Result<Vec<u8>> {
    let mut glb = Glb::default();
    let primitive = glb.primitive(mesh);
    glb.finish(named_node(name), vec![primitive])
}

pub fn named_node(name: &str) -> Node {
    Node {
        name: Some(name.into()),
        ..Node::default()
    }
}

/// A material that is no metal.
pub fn dielectric(name: &str, roughness: f32, texture: Option<Info>) -> Material {
    // three.js writes a material's name into its GLSL, where these would end the line or open a comment.
    let is_code = |letter: char| letter.is_control() || matches!(letter, '*' | '\\');
    Material {
        name: Some(name.replace(is_code, " ")),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_texture: texture,
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(roughness),
            ..PbrMetallicRoughness::default()
        },
        ..Material::default()
    }
}

/// `materials` has the one that the primitive takes in each variant.
pub fn offer_variants(primitive: &mut Primitive, materials: impl Iterator<Item = u32>) {
    let mut variants = BTreeMap::<u32, Vec<u32>>::new();
    for (material, variant) in materials.zip(0..) {
        variants.entry(material).or_default().push(variant);
    }
    let mappings = variants
        .into_iter()
        .map(|(material, variants)| extensions::mesh::Mapping { material, variants });
    primitive.extensions = Some(extensions::mesh::Primitive {
        khr_materials_variants: Some(extensions::mesh::KhrMaterialsVariants {
            mappings: mappings.collect(),
        }),
        ..Default::default()
    });
}

/// An accessor that has no data yet.
pub(super) fn unstored(count: usize, component: ComponentType, kind: Type) -> Accessor {
    Accessor {
        buffer_view: None,
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(kind),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

/// With the bounds that glTF asks of positions.
pub(super) fn bounded(accessor: Accessor, points: &[Vec3]) -> Accessor {
    let points = || points.iter().copied();
    Accessor {
        min: Some(points().fold(Vec3::MAX, Vec3::min).to_array().into()),
        max: Some(points().fold(Vec3::MIN, Vec3::max).to_array().into()),
        ..accessor
    }
}

impl Glb {
    pub(super) fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = View {
            buffer: Index::new(0),
            byte_offset: Some(self.binary.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        };
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.root.push(view)
    }

    pub(super) fn accessor<T: bytemuck::Pod>(
        &mut self,
        values: &[T],
        component: ComponentType,
        kind: Type,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view = self.view(bytemuck::cast_slice(values), target);
        let count = size_of_val(values) / (component.size() * kind.multiplicity());
        self.root.push(Accessor {
            buffer_view: Some(view),
            ..unstored(count, component, kind)
        })
    }

    pub(super) fn attribute<T: bytemuck::Pod>(
        &mut self,
        floats: &[T],
        kind: Type,
    ) -> Index<Accessor> {
        self.accessor(floats, ComponentType::F32, kind, Some(Target::ArrayBuffer))
    }

    pub(super) fn points(&mut self, points: &[Vec3]) -> Index<Accessor> {
        let index = self.attribute(points, Type::Vec3);
        let accessor = &mut self.root.accessors[index.value()];
        *accessor = bounded(accessor.clone(), points);
        index
    }

    /// In 16 bits where they fit. glTF keeps the largest such number for restarting a strip.
    fn indices(&mut self, mesh: &Mesh) -> Index<Accessor> {
        let (indices, target) = (
            mesh.triangles.as_flattened(),
            Some(Target::ElementArrayBuffer),
        );
        if mesh.positions.len() > usize::from(u16::MAX) {
            return self.accessor(indices, ComponentType::U32, Type::Scalar, target);
        }
        let short: Vec<_> = indices.iter().map(|index| *index as u16).collect();
        self.accessor(&short, ComponentType::U16, Type::Scalar, target)
    }

    /// A primitive without a material.
    pub fn primitive(&mut self, mesh: &Mesh) -> Primitive {
        let positions = self.points(&mesh.positions);
        let normals = self.attribute(&mesh.normals, Type::Vec3);
        let mut attributes = BTreeMap::from([
            (Valid(Semantic::Positions), positions),
            (Valid(Semantic::Normals), normals),
        ]);
        if !mesh.uvs.is_empty() {
            let uvs = self.attribute(&mesh.uvs, Type::Vec2);
            attributes.insert(Valid(Semantic::TexCoords(0)), uvs);
        }
        if !mesh.colors.is_empty() {
            let colors = self.attribute(&mesh.colors, Type::Vec3);
            attributes.insert(Valid(Semantic::Colors(0)), colors);
        }
        Primitive {
            attributes,
            indices: Some(self.indices(mesh)),
            mode: Valid(Mode::Triangles),
            material: None,
            targets: None,
            extensions: None,
            extras: None,
        }
    }

    pub fn add_uvs(&mut self, primitive: &mut Primitive, set: u32, uvs: &[glam::Vec2]) {
        let uvs = self.attribute(uvs, Type::Vec2);
        primitive
            .attributes
            .insert(Valid(Semantic::TexCoords(set)), uvs);
    }

    pub fn add_tangents(&mut self, primitive: &mut Primitive, tangents: &[glam::Vec4]) {
        let tangents = self.attribute(tangents, Type::Vec4);
        primitive
            .attributes
            .insert(Valid(Semantic::Tangents), tangents);
    }

    /// Also declares the extensions that it uses.
    pub fn add_material(&mut self, material: Material) -> Result<Index<Material>> {
        let extensions = serde_json::to_value(&material.extensions)?;
        for name in extensions
            .as_object()
            .into_iter()
            .flat_map(|object| object.keys())
        {
            if !self.root.extensions_used.contains(name) {
                self.root.extensions_used.push(name.clone());
            }
        }
        Ok(self.root.push(material))
    }

    /// `bytes` are those of a PNG or a JPEG file.
    pub fn image(&mut self, bytes: &[u8]) -> Index<json::Image> {
        let view = self.view(bytes, None);
        let format = image::guess_format(bytes).unwrap_or(image::ImageFormat::Png);
        self.root.push(json::Image {
            buffer_view: Some(view),
            mime_type: Some(json::image::MimeType(format.to_mime_type().into())),
            uri: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// A texture that clamps at its edges, as a material refers to it.
    pub fn texture(&mut self, png: &[u8]) -> Info {
        let source = self.image(png);
        self.wrapped_texture(source, [Wrap::Clamp; 2])
    }

    pub fn wrapped_texture(&mut self, source: Index<json::Image>, wrap: [Wrap; 2]) -> Info {
        let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => Valid(WrappingMode::Repeat),
            Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
            Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
        });
        let sampler = self.root.push(Sampler {
            wrap_s,
            wrap_t,
            ..Sampler::default()
        });
        let index = self.root.push(json::Texture {
            source,
            sampler: Some(sampler),
            name: None,
            extensions: None,
            extras: None,
        });
        Info {
            index,
            tex_coord: 0,
            extensions: None,
            extras: None,
        }
    }

    pub fn mesh(&mut self, name: Option<String>, primitives: Vec<Primitive>) -> Index<json::Mesh> {
        self.root.push(json::Mesh {
            name,
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        })
    }

    /// Names the choices of `KHR_materials_variants`, which [`offer_variants`] counts.
    pub fn name_variants(&mut self, names: impl Iterator<Item = String>) {
        let variants = names.map(|name| Variant { name }).collect();
        self.root
            .extensions_used
            .push("KHR_materials_variants".into());
        self.root.extensions = Some(extensions::root::Root {
            khr_materials_variants: Some(extensions::root::KhrMaterialsVariants { variants }),
            ..Default::default()
        });
    }

    /// Makes the primitives the scene's one node.
    pub fn finish(mut self, mut node: Node, primitives: Vec<Primitive>) -> Result<Vec<u8>> {
        node.mesh = Some(self.mesh(node.name.clone(), primitives));
        self.finish_under(node)
    }

    /// Makes this the scene's top node.
    pub fn finish_under(mut self, node: Node) -> Result<Vec<u8>> {
        let node = self.root.push(node);
        self.finish_scene(vec![node])
    }

    pub fn finish_scene(self, nodes: Vec<Index<Node>>) -> Result<Vec<u8>> {
        let Self {
            mut root,
            binary,
            unpacked_length,
        } = self;
        root.asset.generator = Some("Glisten".into());
        root.scene = Some(root.push(json::Scene {
            nodes,
            name: None,
            extensions: None,
            extras: None,
        }));
        root.push(json::Buffer {
            byte_length: binary.len().into(),
            uri: None,
            name: None,
            extensions: None,
            extras: None,
        });
        if unpacked_length > 0 {
            super::packed::declare(&mut root, unpacked_length)?;
        }
        let glb = gltf::Glb {
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                // `to_vec` works it out.
                length: 0,
            },
            json: root.to_vec()?.into(),
            bin: Some(binary.into()),
        };
        Ok(glb.to_vec()?)
    }
}

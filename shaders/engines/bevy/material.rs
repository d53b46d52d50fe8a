/// Colours are linear, and a switch is 0 or 1.
#[derive(ShaderType, Clone, Copy, Debug, PartialEq)]
pub struct Properties {
{% for property in properties %}
    pub {{ property.name }}: {{ ["f32", "Vec2", "Vec3"][property.values | length - 1] }},
{% endfor %}
}

pub const LOOKS: [(&str, Properties); {{ looks | length }}] = [
{% for look in looks %}
    ({{ look.name | rust_string }}, Properties {
    {% for property in look.properties %}
        {{ property.name }}: {{ property.values[0] if property.values | length == 1 else "Vec" ~ property.values | length ~ "::new(" ~ property.values | join(", ") ~ ")" }},
    {% endfor %}
    }),
{% endfor %}
];

/// Which side of a mesh a material draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Faces {
    Front,
    Back,
    /// The front faces, added to back faces that another material has drawn.
    AddedFront,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Faces)]
pub struct GlistenMaterial {
    #[uniform(0)]
    pub properties: Properties,
    pub faces: Faces,
{% for texture in maps + images + grids %}
    #[texture({{ 10 + 2 * loop.index0 }}{{ ', dimension = "cube"' if texture.kind == "Map" else ", filterable = false" if texture.kind == "Grid" else "" }})]
    {% if texture.kind != "Grid" %}
    #[sampler({{ 11 + 2 * loop.index0 }})]
    {% endif %}
    pub {{ texture.name }}: Handle<Image>,
{% endfor %}
{% for table in tables %}
    #[uniform({{ 2 + loop.index0 }})]
    {{ table.name }}: [Vec4; {{ table.rows | length }}],
{% endfor %}
{% if own.pose_rows %}
    #[uniform(1)]
    pose: [Vec4; {{ own.pose_rows }}],
{% endif %}
}

impl From<&GlistenMaterial> for Faces {
    fn from(material: &GlistenMaterial) -> Self {
        material.faces
    }
}

impl Material for GlistenMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

{% if drawing.writes_depth %}
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    // The mesh is only a box round the surface, which the prepass and the shadows must not take for it.
    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

{% endif %}
    fn alpha_mode(&self) -> AlphaMode {
        if self.faces == Faces::AddedFront { AlphaMode::Add } else { AlphaMode::Opaque }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = Some(if key.bind_group_data == Faces::Back { Face::Front } else { Face::Back });
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(true);
        }
        Ok(())
    }
}

impl GlistenMaterial {
    /// It loads the maps, so make it once, and clone it.
    pub fn new(world: &mut World, properties: Properties) -> Self {
        Self {
            properties,
            faces: Faces::{{ "Back" if drawing.draws_far_side else "Front" }},
{% for texture in maps + images %}
            {{ texture.name }}: decoded(world, include_bytes!({{ texture.files[0] | rust_string }}), "{{ "ktx2" if texture.kind == "Map" else "png" }}", {{ "true" if texture.is_srgb else "false" }}, ImageAddressMode::{{ "Repeat" if texture.repeats else "ClampToEdge" }}),
{% endfor %}
{% for grid in grids %}
            {{ grid.name }}: world.add_asset(Image::new(
                Extent3d { width: {{ grid.size[0] }}, height: {{ grid.size[1] }}, depth_or_array_layers: 1 },
                TextureDimension::D2,
                include_bytes!({{ grid.files[0] | rust_string }}).to_vec(),
                TextureFormat::Rgba32Float,
                RenderAssetUsages::RENDER_WORLD,
            )),
{% endfor %}
{% for table in tables %}
            {{ table.name }}: [
    {% for row in table.rows %}
                Vec4::new({{ row }}),
    {% endfor %}
            ],
{% endfor %}
{% if own.pose_rows %}
            pose: [Vec4::ZERO; {{ own.pose_rows }}],
{% endif %}
        }
    }
}

fn decoded(world: &mut World, file: &[u8], extension: &str, is_srgb: bool, edges: ImageAddressMode) -> Handle<Image> {
    let formats = world.get_resource::<CompressedImageFormatSupport>().map_or(CompressedImageFormats::all(), |support| support.0);
    let sampler = ImageSamplerDescriptor { address_mode_u: edges, address_mode_v: edges, ..ImageSamplerDescriptor::linear() };
    let kind = ImageType::Extension(extension);
    match Image::from_buffer(file, kind, formats, is_srgb, ImageSampler::Descriptor(sampler), RenderAssetUsages::RENDER_WORLD) {
        Ok(image) => world.add_asset(image),
        Err(fault) => {
            bevy::log::error!("{}: {fault}. Where the GPU has no BC6H, export with the maps set to 8-bit.", module_path!());
            // No image will come for this handle, so the subject is not drawn.
            world.resource::<Assets<Image>>().reserve_handle()
        }
    }
}

/// A file of little-endian floats.
fn floats(file: &[u8]) -> Vec<f32> {
    file.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

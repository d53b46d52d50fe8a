{# A material's bevy.rs fills the blocks. #}
{% macro transform(place) %}
Transform {
    translation: Vec3::new({{ place.position | join(", ") }}),
    rotation: Quat::from_xyzw({{ place.turn | join(", ") }}),
    scale: Vec3::new({{ place.scale | join(", ") }}),
}
{%- endmacro %}
//! From Glisten, for Bevy 0.19. Add [`GlistenPlugin`] to the app, and spawn a [`Subject`].

// A game rarely uses all of this, and the numbers are printed as they were exported.
#![allow(dead_code, clippy::excessive_precision, clippy::approx_constant)]

use bevy::{
    asset::{RenderAssetUsages, load_internal_asset, uuid_handle},
    image::{CompressedImageFormatSupport, CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::*,
    shader::ShaderRef,
};

const SHADER: Handle<Shader> = uuid_handle!("{{ shader_id }}");

pub struct GlistenPlugin;

impl Plugin for GlistenPlugin {
    fn build(&self, app: &mut App) {
        load_internal_asset!(app, SHADER, {{ shader_file | rust_string }}, Shader::from_wgsl);
        app.add_plugins(MaterialPlugin::<GlistenMaterial>::default()).add_observer(assemble);
        app.add_systems(PostUpdate, follow_properties.before(bevy::asset::AssetEventSystems));
{% block build %}{% endblock %}
    }

    fn finish(&self, app: &mut App) {
        app.init_resource::<Parts>();
    }
}

/// Spawn it with a `Transform`. Changes to its {{ "gems" if assembly else "properties" }} show at once.
#[derive(Component, Clone)]
#[require(Transform, Visibility{% block required %}{% endblock %})]
pub struct Subject {
{% if assembly %}
    /// One for each gem and shape of stone, in the order of [`LOOKS`].
    pub gems: [Properties; {{ looks | length }}],
{% else %}
    pub properties: Properties,
{% endif %}
}

impl Default for Subject {
    fn default() -> Self {
{% if assembly %}
        Self { gems: LOOKS.map(|(_, properties)| properties) }
{% else %}
        Self { properties: LOOKS[0].1 }
{% endif %}
    }
}

impl Subject {
{% if assembly %}
    fn look(&self, number: usize) -> Properties {
        self.gems[number]
    }
{% else %}
    /// A colour variant, by its name.
    pub fn variant(name: &str) -> Option<Self> {
        LOOKS.iter().find(|(own, _)| *own == name).map(|&(_, properties)| Self { properties })
    }

    fn look(&self, _number: usize) -> Properties {
        self.properties
    }
{% endif %}
}

/// A subject's own materials, each with the number of its look.
#[derive(Component)]
struct Worn(Vec<(usize, Handle<GlistenMaterial>)>);

fn follow_properties(subjects: Query<(&Subject, &Worn), Changed<Subject>>, mut materials: ResMut<Assets<GlistenMaterial>>) {
    for (subject, Worn(worn)) in &subjects {
        for (number, handle) in worn {
            if let Some(mut material) = materials.get_mut(handle) {
                material.properties = subject.look(*number);
            }
        }
    }
}

{% block subject %}{% endblock %}

{% include "bevy/material.rs" %}

{# A material's bevy.wgsl fills the blocks. #}
// From Glisten, for Bevy 0.19.
#import bevy_pbr::{forward_io, mesh_functions, mesh_view_bindings}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

struct Properties {
{% for property in properties %}
    {{ property.name }}: {{ ["f32", "vec2f", "vec3f"][property.values | length - 1] }},
{% endfor %}
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> properties: Properties;
{% for texture in maps + images + grids %}
@group(#{MATERIAL_BIND_GROUP}) @binding({{ 10 + 2 * loop.index0 }}) var {{ texture.name }}_texture: texture_{{ "cube" if texture.kind == "Map" else "2d" }}<f32>;
{% if texture.kind != "Grid" %}
@group(#{MATERIAL_BIND_GROUP}) @binding({{ 11 + 2 * loop.index0 }}) var {{ texture.name }}_sampler: sampler;
{% endif %}
{% endfor %}
{% for table in tables %}
@group(#{MATERIAL_BIND_GROUP}) @binding({{ 2 + loop.index0 }}) var<uniform> {{ table.name }}_rows: array<vec4f, {{ table.rows | length }}>;

fn {{ table.name }}(i: i32) -> vec4f {
    return {{ table.name }}_rows[i];
}
{% endfor %}
{% for map in maps %}

// `side` is that of the mip's faces.
fn {{ map.name }}_coarse(d: vec3f, side: f32) -> vec3f {
{% if map.is_environment and scene_probe %}
#ifdef ENVIRONMENT_MAP
    if mesh_view_bindings::light_probes.view_cubemap_index >= 0 {
        const PROBE_SIDE = 128.0;
        let turn = mesh_view_bindings::light_probes.view_rotation;
        let turned = (d + 2.0 * cross(turn.xyz, cross(turn.xyz, d) + turn.w * d)) * vec3f(1.0, 1.0, -1.0);
        let level = saturate(1.0 - log2(side) / log2(PROBE_SIDE)) * f32(mesh_view_bindings::light_probes.smallest_specular_mip_level_for_view);
#ifdef MULTIPLE_LIGHT_PROBES_IN_ARRAY
        let texel = textureSampleLevel(mesh_view_bindings::specular_environment_maps[mesh_view_bindings::light_probes.view_cubemap_index], mesh_view_bindings::environment_map_sampler, turned, level);
#else
        let texel = textureSampleLevel(mesh_view_bindings::specular_environment_map, mesh_view_bindings::environment_map_sampler, turned, level);
#endif
        return texel.rgb * mesh_view_bindings::light_probes.intensity_for_view * mesh_view_bindings::view.exposure;
    }
#endif
{% endif %}
    return textureSampleLevel({{ map.name }}_texture, {{ map.name }}_sampler, vec3f(d.xy, -d.z), log2({{ map.size[0] }}.0 / side)).rgb;
}

fn {{ map.name }}(d: vec3f) -> vec3f {
    return {{ map.name }}_coarse(d, 65536.0);
}
{% endfor %}
{% for image in images %}

fn {{ image.name }}(uv: vec2f) -> vec{{ image.channels | length }}f {
    return textureSampleLevel({{ image.name }}_texture, {{ image.name }}_sampler, vec2f(uv.x, 1.0 - uv.y), 0.0).{{ image.channels }};
}
{% endfor %}
{% for grid in grids %}

fn {{ grid.name }}(column: i32, row: i32) -> vec4f {
    return textureLoad({{ grid.name }}_texture, vec2i(column, row), 0);
}
{% endfor %}
{% if assembly %}

fn first_table_row() -> f32 {
    return properties.shape_row;
}
{% endif %}

// The editor's own shaders.
{{ core }}

{% include "mesh_point.wgsl" %}

{% include "drawn.wgsl" %}

fn material_params() -> {{ params_struct }} {
    return make_params({{ arguments | join(", ") }});
}

{% block declarations %}{% endblock %}

// A camera without `Hdr` leaves its tone map to each material.
fn displayed(light: vec3f) -> vec3f {
#ifdef TONEMAP_IN_SHADER
    return tone_mapping(vec4f(light, 1.0), mesh_view_bindings::view.color_grading).rgb;
#else
    return min(light, vec3f(65000.0));
#endif
}

struct Shaded {
    @location(0) color: vec4f,
{% if drawing.writes_depth %}
    @builtin(frag_depth) depth: f32,
{% endif %}
}

@fragment
fn fragment(pixel: forward_io::VertexOutput, @builtin(front_facing) is_front: bool) -> Shaded {
    let world_from_mesh = mesh_functions::get_world_from_local(pixel.instance_index);
    let clip_from_view = mesh_view_bindings::view.clip_from_view;
    let place = inverse_of(turn_of(world_from_mesh)) * (pixel.world_position.xyz - world_from_mesh[3].xyz);
    let normal = normalize(pixel.world_normal * turn_of(world_from_mesh));
    let at = MeshPoint(place, normal, world_from_mesh, mesh_view_bindings::view.view_from_world, clip_from_view[3][3], f32(is_front));
    var to_light = normalize(properties.to_light);
    var light_color = properties.light_color;
{% if scene_light %}
    if mesh_view_bindings::lights.n_directional_lights > 0u {
        // This is the colour of a white card that faces the light.
        to_light = mesh_view_bindings::lights.directional_lights[0].direction_to_light;
        light_color = mesh_view_bindings::lights.directional_lights[0].color.rgb * mesh_view_bindings::view.exposure / 3.141593;
    }
{% endif %}
    let seen = drawn(material_params(), at, to_light, light_color);
    var shaded: Shaded;
    shaded.color = vec4f(displayed(seen.rgb), 1.0);
{% if drawing.has_back_pass %}
    if is_front {
        // It is added after the tone map, so it is given the room that is left above a usual back face.
        const USUAL_BACK = vec3f(0.25);
        shaded.color = vec4f(displayed(USUAL_BACK + seen.rgb) - displayed(USUAL_BACK), 0.0);
    }
{% endif %}
{% if drawing.writes_depth %}
    if seen.w == MISSED.w {
        discard;
    }
    let clip = clip_from_view * vec4f(0.0, 0.0, seen.w, 1.0);
    shaded.depth = clip.z / clip.w;
{% endif %}
    return shaded;
}

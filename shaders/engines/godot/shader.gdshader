// From Glisten, for Godot 4.3 or later with the Forward+ or Mobile renderer.
shader_type spatial;
{% set uses_probe = scene_probe and shading == "cubemap" and pass != "back" %}
render_mode {{ "" if uses_probe else "unshaded, " }}{{ "cull_front" if pass == "back" or shading == "character" else "cull_back" }}{{ ", blend_add, fog_disabled" if pass == "front" else "" }};

{% for property in properties %}
uniform {{ property.glsl_type }} {{ property.name }}{{ " : source_color" if property.is_color else "" }} = {{ property.glsl_type }}({{ property.godot | join(", ") }});
{% endfor %}
{% if shading == "cubemap" %}

varying vec3 v_normal;
{% elif shading == "traced" %}

varying vec3 v_point_mesh;
varying flat mat3 v_world_from_mesh;
{% endif %}
{% if shading != "character" %}

void vertex() {
{% if shading == "cubemap" %}
    v_normal = NORMAL * inverse(mat3(MODEL_MATRIX));
{% else %}
    v_point_mesh = VERTEX;
    v_world_from_mesh = mat3(MODEL_MATRIX);
{% endif %}
}
{% endif %}

{% for map in maps %}
uniform samplerCube {{ map.name }}_texture : {{ "source_color, " if map.is_8bit else "" }}filter_linear;

vec3 {{ map.name }}(vec3 d) {
    vec3 d_world = {{ "v_world_from_mesh * " if shading == "traced" else "" }}d;
    return textureLod({{ map.name }}_texture, vec3(d_world.xy, -d_world.z), 0.0).rgb;
}

{% endfor %}
{% for image in images if image.name != "shadow_image" %}
uniform sampler2D {{ image.name }}_texture : {{ "" if image.is_data else "source_color, " }}filter_linear, repeat_{{ "enable" if image.repeats else "disable" }};

vec{{ image.channels | length }} {{ image.name }}(vec2 uv) {
    return textureLod({{ image.name }}_texture, vec2(uv.x, 1.0 - uv.y), 0.0).{{ image.channels }};
}

{% endfor %}
{% include "glsl/body.glsl" %}

void fragment() {
    bool is_orthographic = PROJECTION_MATRIX[3][3] > 0.5;
{% if shading == "character" %}
    vec3 seen_point = VERTEX;
    vec4 drawn = draw_character(VIEW_MATRIX * MODEL_MATRIX, VIEW_MATRIX, is_orthographic, seen_point);
    if (drawn.a == 0.0) {
        discard;
    }
    vec4 clip = PROJECTION_MATRIX * vec4(seen_point, 1.0);
    DEPTH = clip.z / clip.w;
    ALBEDO = drawn.rgb;
{% else %}
    vec3 along = normalize((INV_VIEW_MATRIX * vec4(is_orthographic ? vec3(0.0, 0.0, -1.0) : VERTEX, 0.0)).xyz);
    {{ params_struct }} tuned = material_params();
{% if shading == "traced" %}
    mat3 mesh_from_world = inverse(v_world_from_mesh);
    ALBEDO = traced_stone(tuned, v_point_mesh, normalize(mesh_from_world * along), normalize(mesh_from_world * to_light), light_color);
{% elif pass == "back" %}
    ALBEDO = diamond_back(tuned, along, normalize(v_normal));
{% else %}
    vec3 outward = normalize(v_normal);
{% if uses_probe %}
    // A shader cannot read the probe, so the front reflection is left to Godot, as a tinted mirror.
    ALBEDO = env_color(tuned, reflect(along, outward), abs(dot(along, outward))) * reflect_strength;
    METALLIC = 1.0;
    ROUGHNESS = 0.0;
    tuned.reflect_strength = 0.0;
{% endif %}
    {{ "EMISSION" if uses_probe else "ALBEDO" }} = diamond_front(tuned, along, outward, normalize(to_light), light_color){{ " + diamond_guessed_back(tuned, along, outward)" if one_pass else "" }};
{% endif %}
{% endif %}
}

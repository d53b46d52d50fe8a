{# A material's godot.gdshader fills the blocks. `pass` is "back", "front" or "only". #}
// From Glisten, for Godot 4.4 or later with any renderer.
shader_type spatial;
render_mode {% block lighting %}unshaded, {% endblock %}{{ "cull_front" if pass == "back" or drawing.draws_far_side else "cull_back" }};

{% for property in properties %}
uniform {{ property.glsl_type }} {{ property.name }}{{ " : source_color" if property.is_color else "" }}
{{- " : hint_range(" ~ property.range | join(", ") ~ (", 1.0)" if property.is_whole else ")") if property.range else "" }} = {{ property.glsl_type }}({{ property.values | join(", ") }});
{% endfor %}

// The Compatibility renderer leaves colours and 8-bit textures in sRGB.
vec3 linear_color(vec3 stored) {
    vec3 decoded = mix(pow((stored + 0.055) / 1.055, vec3(2.4)), stored / 12.92, step(stored, vec3(0.04045)));
    return OUTPUT_IS_SRGB ? decoded : stored;
}

// What ALBEDO or EMISSION must be for this light. The Compatibility renderer decodes them by a cubic that leaves the
// sRGB curve above 1, so the cubic itself is inverted, by Newton's method from above.
vec3 output_color(vec3 radiance) {
    // The Mobile renderer shades in half floats.
    vec3 wanted = clamp(radiance, 0.0, 65000.0);
    if (!OUTPUT_IS_SRGB) {
        return wanted;
    }
    const vec3 CUBIC = vec3(0.305306011, 0.682171111, 0.012522878);
    vec3 root = min(sqrt(wanted / CUBIC.y), pow(wanted / CUBIC.x + 0.0001, vec3(1.0 / 3.0)));
    for (int round_number = 0; round_number < 3; round_number++) {
        vec3 excess = root * (root * (root * CUBIC.x + CUBIC.y) + CUBIC.z) - wanted;
        root -= excess / (root * (3.0 * CUBIC.x * root + 2.0 * CUBIC.y) + CUBIC.z);
    }
    return root;
}

// In the world, from a fragment's VERTEX less its EYE_OFFSET.
vec3 from_eye(vec3 point_view, mat4 projection, mat4 world_from_view) {
    return normalize(mat3(world_from_view) * (projection[3][3] > 0.5 ? vec3(0.0, 0.0, -1.0) : point_view));
}

{% if pass == "front" %}
// The front faces add to the back ones. The Compatibility renderer would blend them in sRGB, so there they are read.
render_mode depth_draw_always, fog_disabled;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
uniform sampler2D back_faces : hint_screen_texture, filter_nearest;
#define UNBLENDED_BACK linear_color(textureLod(back_faces, SCREEN_UV, 0.0).rgb)
#else
render_mode blend_add;
#define UNBLENDED_BACK vec3(0.0)
#endif

{% endif %}
{% block declarations %}{% endblock %}

{% for map in maps %}
uniform samplerCube {{ map.name }}_texture : {{ "source_color, " if map.is_8bit else "" }}filter_linear{{ "_mipmap" if map.has_mips else "" }};

vec3 {{ map.name }}_level(vec3 d, float level) {
    vec3 d_world = {% block world_direction %}d{% endblock %};
    vec3 texel = textureLod({{ map.name }}_texture, vec3(d_world.xy, -d_world.z), level).rgb;
    return {{ "linear_color(texel)" if map.is_8bit else "texel" }};
}

vec3 {{ map.name }}(vec3 d) {
    return {{ map.name }}_level(d, 0.0);
}

{% if map.has_mips %}
vec3 {{ map.name }}_coarse(vec3 d, float side) {
    return {{ map.name }}_level(d, log2(float(textureSize({{ map.name }}_texture, 0).x) / side));
}

{% endif %}
{% endfor %}
{% for image in images %}
uniform sampler2D {{ image.name }}_texture : {{ "source_color, " if image.is_srgb else "" }}filter_linear, repeat_{{ "enable" if image.repeats else "disable" }};

vec{{ image.channels | length }} {{ image.name }}(vec2 uv) {
    vec4 texel = textureLod({{ image.name }}_texture, vec2(uv.x, 1.0 - uv.y), 0.0);
    return {{ "vec4(linear_color(texel.rgb), texel.a)" if image.is_srgb else "texel" }}.{{ image.channels }};
}

{% endfor %}
{% if grids or tables %}
group_uniforms Shape;

{% endif %}
{% for grid in grids %}
uniform highp sampler2D {{ grid.name }}_texture : filter_nearest;

vec4 {{ grid.name }}(int column, int row) {
    return texelFetch({{ grid.name }}_texture, ivec2(column, row), 0);
}

{% endfor %}
{% for table in tables %}
// The material holds the rows, since Vulkan would copy a constant array at every look-up.
uniform vec4 {{ table.name }}_rows[{{ table.rows | length }}];

vec4 {{ table.name }}(int i) {
    return {{ table.name }}_rows[i];
}

{% endfor %}
{% if assembly %}
float first_table_row() {
    return shape_row;
}

{% endif %}
{% include "core.txt" %}

{% block stages %}{% endblock %}

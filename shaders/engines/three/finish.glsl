{% extends "three/pass.glsl" %}
{% block host %}
uniform sampler2D moving_texture;
uniform sampler2D settled_texture;
uniform float settled_share;
uniform samplerCube environment_texture;
uniform vec4 star_rows[64];
uniform bool is_clear;
uniform bool has_own_shadow;

vec3 backdrop(vec3 d) {
    return cube_level(environment_texture, d, 0.0);
}

// A ground that is not lit has its shadow's image in the map.
float shadow_darkness(vec2 uv) {
    return ground_map(uv).r;
}

vec4 star_row(uint index) {
    return star_rows[index];
}
{% endblock %}
{% block main %}
    vec4 subject = texelFetch(moving_texture, ivec2(gl_FragCoord.xy), 0);
    if (settled_share > 0.0) {
        subject = mix(subject, texelFetch(settled_texture, ivec2(gl_FragCoord.xy), 0), settled_share);
    }
    pixel_color = finished_pixel(clamp(subject, 0.0, 65000.0), pixel_position(), is_clear, has_own_shadow);
{% endblock %}

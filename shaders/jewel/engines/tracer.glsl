{% extends "three/pass.glsl" %}
{% block host %}
uniform sampler2D piece_texture;
uniform sampler2D look_texture;
uniform sampler2D sheet_texture;
uniform samplerCube environment_texture;
uniform samplerCube stone_environment_texture;
uniform vec4 piece_starts;
uniform vec4 bands[4];
uniform vec2 sample_jitter;
uniform float sample_index;

vec4 piece_row(uint index) {
    return texelFetch(piece_texture, ivec2(index & 2047u, index >> 11u), 0);
}

uvec4 starts() {
    return uvec4(piece_starts);
}

vec4 look_row(int look, int row) {
    return texelFetch(look_texture, ivec2(row, look), 0);
}

vec4 sheet_texel(vec2 place) {
    return textureLod(sheet_texture, place / vec2(textureSize(sheet_texture, 0)), 0.0);
}

vec4 band(int number) {
    return bands[number];
}

// `blur` is in radians.
vec3 sky(vec3 d, float blur) {
    return cube_level(environment_texture, d, log2(max(blur * float(textureSize(environment_texture, 0).x), 1.0)));
}

vec3 stones_sky(vec3 d) {
    return cube_level(stone_environment_texture, d, 0.0);
}

float shadow_darkness(vec2 uv) {
    return 0.0;
}
{% endblock %}
{% block main %}
    pixel_color = sample_pixel(pixel_position(), sample_jitter, uint(sample_index));
{% endblock %}

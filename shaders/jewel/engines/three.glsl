{# A piece has stones of several shapes, so what one stone's shader has compiled in comes as uniforms. #}
{% extends "quick.glsl" %}
{% block declarations %}
{{ super() }}
uniform highp sampler2D shape_table_texture;
// The table's middle and its half size, each with one of its heights.
uniform vec4 shape_rows[2];

vec4 facet_table(int column, int row) {
    return texelFetch(shape_table_texture, ivec2(column, row), 0);
}

vec2 table_heights() {
    return vec2(shape_rows[0].w, shape_rows[1].w);
}

vec3 table_half_size() {
    return shape_rows[1].xyz;
}

vec3 table_center() {
    return shape_rows[0].xyz;
}

vec3 center_on_mesh() {
    return shape_rows[0].xyz;
}

float radius_on_mesh() {
    return 1.0;
}
{% endblock %}

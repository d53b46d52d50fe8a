{# A piece has stones of several shapes, so what one stone's shader has compiled in comes as uniforms. #}
{% extends "quick.glsl" %}

{% block declarations %}
{{ super() }}
uniform highp sampler2D shape_table;
uniform vec3 shape_center;
uniform vec3 shape_half_size;
uniform vec2 shape_heights;

vec4 facet_table(int column, int row) {
    return texelFetch(shape_table, ivec2(column, row), 0);
}

vec2 table_heights() {
    return shape_heights;
}

vec3 table_half_size() {
    return shape_half_size;
}

vec3 table_center() {
    return shape_center;
}

vec3 center_on_mesh() {
    return shape_center;
}

float radius_on_mesh() {
    return 1.0;
}
{% endblock %}

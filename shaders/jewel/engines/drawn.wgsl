{% extends "quick-drawn.wgsl" %}
{% block declarations %}
var<private> shape: mat2x4f;

fn facet_table(column: i32, row: i32) -> vec4f {
    return shape_table(column, row);
}

fn table_heights() -> vec2f {
    return vec2f(shape[0].w, shape[1].w);
}

fn table_half_size() -> vec3f {
    return shape[1].xyz;
}

fn table_center() -> vec3f {
    return shape[0].xyz;
}

fn center_on_mesh() -> vec3f {
    return shape[0].xyz;
}

fn radius_on_mesh() -> f32 {
    return 1.0;
}
{% endblock %}
{% block prepare %}
    shape = mat2x4f(own_rows(0, 0), own_rows(1, 0));
{% endblock %}

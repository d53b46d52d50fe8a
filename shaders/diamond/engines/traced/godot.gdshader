{% extends "godot/shader.gdshader" %}

{% block declarations %}
varying vec3 v_point_mesh;
varying flat mat3 v_world_from_mesh;

// Godot lets a function read a varying only after it has been written.
void vertex() {
    v_point_mesh = VERTEX;
    v_world_from_mesh = mat3(MODEL_MATRIX);
}
{% endblock %}

{% block world_direction %}v_world_from_mesh * d{% endblock %}

{% block stages %}
void fragment() {
    mat3 mesh_from_world = inverse(v_world_from_mesh);
    vec3 along = normalize(mesh_from_world * from_eye(VERTEX - EYE_OFFSET, PROJECTION_MATRIX, INV_VIEW_MATRIX));
    vec3 light_mesh = normalize(mesh_from_world * to_light);
    ALBEDO = output_color(traced_stone(material_params(), v_point_mesh, along, light_mesh, linear_color(light_color)));
}
{% endblock %}

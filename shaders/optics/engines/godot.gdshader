{% extends "godot/shader.gdshader" %}

{% block declarations %}
varying vec3 v_on_mesh;
varying {{ "" if drawing.is_smooth else "flat " }}vec3 v_normal;
varying flat mat3 v_world_from_mesh;
varying flat mat3 v_mesh_from_world;

// Godot lets a function read a varying only after it has been written.
void vertex() {
    mat3 unscaled = mat3(MODEL_MATRIX) / pow(abs(determinant(mat3(MODEL_MATRIX))), 1.0 / 3.0);
    v_world_from_mesh = unscaled;
    v_mesh_from_world = inverse(unscaled);
    v_on_mesh = VERTEX;
    v_normal = normalize(NORMAL * inverse(unscaled));
}

vec3 mesh_from_world(vec3 in_world) {
    return v_mesh_from_world * in_world;
}

vec3 world_from_editor(vec3 in_editor) {
    return in_editor;
}

vec3 wall_in_world(vec3 in_mesh) {
    return in_mesh * v_mesh_from_world;
}
{% endblock %}

{% block stages %}
void fragment() {
    vec3 along = from_eye(VERTEX - EYE_OFFSET, PROJECTION_MATRIX, INV_VIEW_MATRIX);
    vec3 entry = v_world_from_mesh * from_center(v_on_mesh);
    float pixel_span = length(cross(dFdx(entry), along));
    ALBEDO = output_color(stone_color(material_params(), entry, along, {{ "normalize(v_normal)" if drawing.is_smooth else "v_normal" }}, pixel_span, normalize(to_light), linear_color(light_color)));
}
{% endblock %}

{% extends "three/shader.glsl" %}

{% block declarations %}
varying vec3 v_place;
varying vec3 v_incident;
{{ "" if drawing.is_smooth else "flat " }}varying vec3 v_normal;
flat varying mat3 v_mesh_from_world;

vec3 mesh_from_world(vec3 vector) {
    return v_mesh_from_world * vector;
}

vec3 world_from_editor(vec3 in_editor) {
    return in_editor;
}

vec3 wall_in_world(vec3 wall) {
    return wall * v_mesh_from_world;
}
{% endblock %}

{% block vertex %}
    mat4 world_from_mesh = instance_matrix();
    vec4 point_view = viewMatrix * (world_from_mesh * vec4(position, 1.0));
    mat3 unscaled = mat3(world_from_mesh) / pow(abs(determinant(mat3(world_from_mesh))), 1.0 / 3.0);
    v_mesh_from_world = inverse(unscaled);
    v_place = unscaled * from_center(position);
    v_normal = normalize(wall_in_world(normal));
    v_incident = from_eye(point_view);
    gl_Position = projectionMatrix * point_view;
{% endblock %}

{% block fragment %}
    vec3 along = normalize(v_incident);
    float pixel_span = length(cross(dFdx(v_place), along));
    gl_FragColor = vec4(stone_color(material_params(), v_place, along, {{ "normalize(v_normal)" if drawing.is_smooth else "v_normal" }}, pixel_span, normalize(to_light), light_color), 1.0);
{% endblock %}

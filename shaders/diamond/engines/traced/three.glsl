{% extends "three/shader.glsl" %}

{% block declarations %}
varying vec3 v_point_mesh;
varying vec3 v_incident;
varying mat3 v_world_from_mesh;
{% endblock %}

{% block world_direction %}v_world_from_mesh * d{% endblock %}

{% block vertex %}
    mat4 world_from_mesh = instance_matrix();
    vec4 point_view = viewMatrix * (world_from_mesh * vec4(position, 1.0));
    v_point_mesh = position;
    v_incident = from_eye(point_view);
    v_world_from_mesh = mat3(world_from_mesh);
    gl_Position = projectionMatrix * point_view;
{% endblock %}

{% block fragment %}
    mat3 mesh_from_world = inverse(v_world_from_mesh);
    vec3 along = normalize(mesh_from_world * v_incident);
    vec3 light_mesh = normalize(mesh_from_world * to_light);
    gl_FragColor = vec4(traced_stone(material_params(), v_point_mesh, along, light_mesh, light_color), 1.0);
{% endblock %}

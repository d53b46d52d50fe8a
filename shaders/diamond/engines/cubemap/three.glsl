{% extends "three/shader.glsl" %}

{% block declarations %}
varying vec3 v_incident;
varying vec3 v_normal;
varying vec4 v_clip;
{% endblock %}

{% block vertex %}
    mat4 world_from_mesh = instance_matrix();
    vec4 point_view = viewMatrix * (world_from_mesh * vec4(position, 1.0));
    v_incident = from_eye(point_view);
    v_normal = normal * inverse(mat3(world_from_mesh));
    v_clip = projectionMatrix * point_view;
    gl_Position = v_clip;
{% endblock %}

{% block fragment %}
    vec3 along = normalize(v_incident);
    vec3 outward = normalize(v_normal);
#ifdef BACK_FACES
    // The target holds half floats.
    gl_FragColor = vec4(min(diamond_back(material_params(), along, outward), 65000.0), 1.0);
#else
{% if drawing.has_back_pass %}
    vec3 back = texture2D(back_faces, 0.5 + 0.5 * v_clip.xy / v_clip.w).rgb;
{% else %}
    vec3 back = diamond_guessed_back(material_params(), along, outward);
{% endif %}
    gl_FragColor = vec4(back + diamond_front(material_params(), along, outward, normalize(to_light), light_color), 1.0);
#endif
{% endblock %}

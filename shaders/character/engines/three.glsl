{% extends "three/shader.glsl" %}

{% block declarations %}
varying vec3 v_point_view;
{% include "pose.glsl" %}
{% endblock %}

{% block vertex %}
    vec3 corner = position + sign(position) * box_growth(material_params());
    v_point_view = (modelViewMatrix * vec4(corner, 1.0)).xyz;
    gl_Position = projectionMatrix * vec4(v_point_view, 1.0);
{% endblock %}

{% block fragment_functions %}
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;

{% include "draw.glsl" %}

{% endblock %}

{% block fragment %}
    vec3 point_view = v_point_view;
    gl_FragColor = draw_character(modelViewMatrix, mat3(viewMatrix) * to_light, light_color, isOrthographic, point_view);
    if (gl_FragColor.a == 0.0) {
        discard;
    }
    gl_FragDepth = depth_of(projectionMatrix * vec4(point_view, 1.0));
{% endblock %}

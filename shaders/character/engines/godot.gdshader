{% extends "godot/shader.gdshader" %}

{% block declarations %}
group_uniforms Animation;
{% include "pose.glsl" %}

group_uniforms;
{% endblock %}

{% block stages %}
{% include "draw.glsl" %}

void vertex() {
    VERTEX += sign(VERTEX) * box_growth(material_params());
}

void fragment() {
    // Each eye of a headset looks from its own place.
    mat4 eye_from_model = VIEW_MATRIX * MODEL_MATRIX;
    eye_from_model[3].xyz -= EYE_OFFSET;
    vec3 seen_point = VERTEX - EYE_OFFSET;
    bool is_orthographic = PROJECTION_MATRIX[3][3] > 0.5;
    vec4 drawn = draw_character(eye_from_model, mat3(VIEW_MATRIX) * to_light, linear_color(light_color), is_orthographic, seen_point);
    if (drawn.a == 0.0) {
        discard;
    }
    vec4 clip = PROJECTION_MATRIX * vec4(seen_point + EYE_OFFSET, 1.0);
    // Clip space ends at 0 in Vulkan, and at -1 in OpenGL.
    DEPTH = (clip.z / clip.w - CLIP_SPACE_FAR) / (1.0 - CLIP_SPACE_FAR);
    ALBEDO = output_color(drawn.rgb);
}
{% endblock %}

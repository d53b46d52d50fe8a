{% extends "godot/shader.gdshader" %}

{% block lighting %}{{ "" if scene_probe and pass != "back" else "unshaded, " }}{% endblock %}

{% block declarations %}
varying vec3 v_normal;
{% endblock %}

{% block stages %}
void vertex() {
    v_normal = NORMAL * inverse(mat3(MODEL_MATRIX));
}

void fragment() {
    vec3 along = from_eye(VERTEX - EYE_OFFSET, PROJECTION_MATRIX, INV_VIEW_MATRIX);
    vec3 outward = normalize(v_normal);
    CubemapParams tuned = material_params();
{% if pass == "back" %}
    ALBEDO = output_color(diamond_back(tuned, along, outward));
{% else %}
{% if scene_probe %}
    // A shader cannot read the probe, so the front reflection is left to Godot, as a tinted mirror.
    ALBEDO = output_color(env_color(tuned, reflect(along, outward), abs(dot(along, outward))) * reflect_strength);
    METALLIC = 1.0;
    ROUGHNESS = 0.0;
    tuned.reflect_strength = 0.0;
{% endif %}
    vec3 back = {{ "UNBLENDED_BACK" if pass == "front" else "diamond_guessed_back(tuned, along, outward)" }};
    vec3 front = diamond_front(tuned, along, outward, normalize(to_light), linear_color(light_color));
    {{ "EMISSION" if scene_probe else "ALBEDO" }} = output_color(back + front);
{% endif %}
}
{% endblock %}

{% extends "unity/body.hlsl" %}

{% block declarations %}
// The mesh's overall scale.
static float mesh_scale;

float3 mesh_from_world(float3 v) {
    return mesh_scale * model_from_world(v, 0);
}

float3 world_from_editor(float3 v) {
    return float3(v.xy, -v.z);
}

float3 wall_in_world(float3 wall) {
    return mesh_scale * mul(wall * MODEL_FROM_OBJECT, (float3x3)GLISTEN_OBJECT_FROM_WORLD);
}
{% endblock %}

{% block varyings %}
    float3 on_mesh : TEXCOORD2;
{% endblock %}

{% block vertex %}
    o.on_mesh = corner * MODEL_FROM_OBJECT;
{% endblock %}

{% block fragments %}
float4 color_fragment(MeshPixel i) : SV_Target {
    begin_pixel(i);
    float3x3 axes = (float3x3)UNITY_MATRIX_M;
    mesh_scale = pow(abs(dot(axes[0], cross(axes[1], axes[2]))), 1.0 / 3.0);
    float3 along = normalize(from_eye(i.point_world));
    float3 entry = world_from_model(from_center(i.on_mesh), 0) / mesh_scale;
    float pixel_span = length(cross(ddx(entry), along));
    return float4(stone_color(material_params(), entry, along, normalize(i.normal_world), pixel_span, chosen_to_light(), chosen_light_color()), 1);
}
{% endblock %}

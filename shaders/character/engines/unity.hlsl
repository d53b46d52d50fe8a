{% extends "unity/body.hlsl" %}

{# The character is drawn on Unity's unit cube, which the prefab stretches to this size. #}
{% block object_scale %} * float3({{ own.box | join(", ") }}){% endblock %}

{% block declarations %}
float4 _Pose[{{ own.pose_rows }}];

float4 pose_row(int i) {
    return _Pose[i];
}

{% endblock %}

{% block vertex %}
    corner += sign(corner) * box_growth(material_params()) / abs(MODEL_FROM_OBJECT);
{% endblock %}

{% block fragments %}
Meeting meet_pixel(MeshPixel i, out float depth) {
    begin_pixel(i);
    float3 along = model_from_world(from_eye(i.point_world), 0);
    Meeting met = meet_character(material_params(), model_from_world(i.point_world, 1), normalize(along), length(along));
    clip(met.is_seen - 0.5);
    float4 projected = mul(UNITY_MATRIX_VP, float4(world_from_model(met.point_model, 1), 1));
    // Clip space starts at -1 in OpenGL, and at 0 elsewhere.
    float start = min(UNITY_NEAR_CLIP_VALUE, 0);
    depth = (projected.z / projected.w - start) / (1 - start);
    return met;
}

float3 normal_world_of(Meeting met) {
    return normalize(mul(met.normal_model * MODEL_FROM_OBJECT, (float3x3)GLISTEN_OBJECT_FROM_WORLD));
}

float4 color_fragment(MeshPixel i, out float depth : SV_Depth) : SV_Target {
    Meeting met = meet_pixel(i, depth);
    // Unity's view space is right-handed, as the editor's is.
    float3x3 view_from_world = (float3x3)UNITY_MATRIX_V;
    float3 along = mul(view_from_world, normalize(from_eye(i.point_world)));
    float3 outward = mul(view_from_world, normal_world_of(met));
    float3 light_view = mul(view_from_world, chosen_to_light());
    float3 light_model = model_from_world(chosen_to_light(), 0);
    return float4(shade_character(material_params(), met, along, outward, light_view, light_model, chosen_light_color()), 1);
}

float4 depth_fragment(MeshPixel i, out float depth : SV_Depth) : SV_Target {
    meet_pixel(i, depth);
    return float4(depth, 0, 0, 0);
}

float4 normal_fragment(MeshPixel i, out float depth : SV_Depth) : SV_Target {
    return stored_normal(normal_world_of(meet_pixel(i, depth)));
}
{% endblock %}

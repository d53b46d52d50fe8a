{% extends "unity/body.hlsl" %}

{% block world_direction %}world_from_model(d, 0){% endblock %}

{% block fragments %}
float4 color_fragment(MeshPixel i) : SV_Target {
    begin_pixel(i);
    float3 along = normalize(model_from_world(from_eye(i.point_world), 0));
    float3 light_model = normalize(model_from_world(chosen_to_light(), 0));
    return float4(traced_stone(material_params(), model_from_world(i.point_world, 1), along, light_model, chosen_light_color()), 1);
}
{% endblock %}

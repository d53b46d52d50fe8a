{% extends "unity/body.hlsl" %}

{% block fragments %}
{% if drawing.has_back_pass %}
float4 back_fragment(MeshPixel i) : SV_Target {
    begin_pixel(i);
    return float4(diamond_back(material_params(), normalize(from_eye(i.point_world)), normalize(i.normal_world)), 1);
}

{% endif %}
float4 color_fragment(MeshPixel i) : SV_Target {
    begin_pixel(i);
    float3 along = normalize(from_eye(i.point_world));
    float3 outward = normalize(i.normal_world);
    float3 front = diamond_front(material_params(), along, outward, chosen_to_light(), chosen_light_color());
{% if drawing.has_back_pass %}
    // It is added to the back faces, whose alpha is 1 already.
    return float4(front, 0);
{% else %}
    return float4(front + diamond_guessed_back(material_params(), along, outward), 1);
{% endif %}
}
{% endblock %}

{% macro pass(name, mode, state, fragment) %}
        Pass
        {
            Name "{{ name }}"
            Tags { "LightMode" = "{{ mode }}" }
            {{ state }}

            {{ "HLSLPROGRAM" if urp else "CGPROGRAM" }}
            #pragma target 3.5
            #pragma multi_compile_instancing
            #pragma vertex {{ "caster_vertex" if mode == "ShadowCaster" and shading != "character" else "mesh_vertex" }}
            #pragma fragment {{ fragment }}
{% if urp and mode == "ShadowCaster" %}
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
{% endif %}
{% if urp %}
            #define GLISTEN_URP
{% endif %}
            #include "../{{ stem }}.hlsl"
            {{ "ENDHLSL" if urp else "ENDCG" }}
        }
{% endmacro %}
// From Glisten, for {{ "the Universal Render Pipeline" if urp else "the built-in pipeline" }} of Unity 2021.3 or later, in linear colour space.
Shader "Glisten/{{ stem }} ({{ "URP" if urp else "Built-in" }})"
{
    Properties
    {
{% for map in maps %}
        [NoScaleOffset] {{ map.unity_name }} ("{{ map.label }}", Cube) = "" {}
{% endfor %}
{% for image in images if image.name != "shadow_image" %}
        [NoScaleOffset] {{ image.unity_name }} ("{{ image.label }}", 2D) = "black" {}
{% endfor %}
{% for property in properties %}
{% if property.glsl_type == "float" %}
        {{ property.unity_name }} ("{{ property.label }}", Float) = {{ property.unity[0] }}
{% else %}
        {{ property.unity_name }} ("{{ property.label }}", {{ "Color" if property.is_color else "Vector" }}) = ({{ property.unity | join(", ") }})
{% endif %}
{% endfor %}
        [ToggleUI] _UseSceneLight ("Use the scene's light", Float) = {{ scene_light | int }}
{% if maps %}
        [ToggleUI] _UseSceneProbe ("Use the scene's probe", Float) = {{ scene_probe | int }}
{% endif %}
    }

    SubShader
    {
{% if urp %}
        PackageRequirements { "com.unity.render-pipelines.universal" }
{% endif %}
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry"{{ ' "RenderPipeline" = "UniversalPipeline"' if urp else "" }}{{ "" if shading == "cubemap" else ' "DisableBatching" = "True"' }} }

{% set cull = "Cull Front" if shading == "character" else "Cull Back" %}
{% set forward = "UniversalForwardOnly" if urp else "ForwardBase" %}
{% if two_passes %}
{{ pass("Back faces", "SRPDefaultUnlit" if urp else "ForwardBase", "Cull Front ZWrite On", "back_fragment") }}
{{ pass("Front faces", forward, "Cull Back ZWrite On Blend One One", "color_fragment") }}
{% else %}
{{ pass("Colour", forward, cull ~ " ZWrite On", "color_fragment") }}
{% endif %}
{% if urp %}
{{ pass("Depth", "DepthOnly", cull ~ " ZWrite On ColorMask R", "depth_fragment") }}
{{ pass("Depth and normals", "DepthNormalsOnly", cull ~ " ZWrite On", "normal_fragment") }}
{% endif %}
{{ pass("Shadow caster", "ShadowCaster", cull ~ " ZWrite On ColorMask 0", "depth_fragment") }}    }
}

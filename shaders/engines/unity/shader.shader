{% macro pass(name, mode, state, fragment) %}
        Pass
        {
            Name "{{ name }}"
            Tags { "LightMode" = "{{ mode }}" }
            {{ state }}

            {{ "HLSLPROGRAM" if urp else "CGPROGRAM" }}
            #pragma target 3.5
            #pragma multi_compile_instancing
            #pragma vertex {{ "caster_vertex" if mode == "ShadowCaster" and not drawing.writes_depth else "mesh_vertex" }}
            #pragma fragment {{ fragment }}
{% if mode == "ShadowCaster" %}
            #pragma {{ "multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW" if urp else "multi_compile_shadowcaster" }}
{% elif mode == "DepthNormalsOnly" %}
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
{% elif urp and maps and mode != "DepthOnly" %}
            // Forward+ keeps its probes in an atlas, under a keyword that Unity 6.1 renamed.
            #if UNITY_VERSION >= 60010000
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #pragma multi_compile _ _REFLECTION_PROBE_ATLAS
            #else
            #pragma multi_compile _ _FORWARD_PLUS
            #endif
            #pragma multi_compile _ _REFLECTION_PROBE_BLENDING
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
        [NoScaleOffset] {{ map.property_name }} ("{{ map.label }}", Cube) = "" {}
{% endfor %}
{% for texture in images + grids %}
        [NoScaleOffset] {{ texture.property_name }} ("{{ texture.label }}", 2D) = "black" {}
{% endfor %}
{% for property in properties %}
{% if property.is_flag %}
        [ToggleUI] {{ property.name }} ("{{ property.label }}", Float) = {{ property.values[0] }}
{% elif property.range %}
        {{ "[IntRange] " if property.is_whole else "" }}{{ property.name }} ("{{ property.label }}", Range({{ property.range | join(", ") }})) = {{ property.values[0] }}
{% elif property.glsl_type == "float" %}
        {{ property.name }} ("{{ property.label }}", Float) = {{ property.values[0] }}
{% else %}
        {{ property.name }} ("{{ property.label }}", {{ "Color" if property.is_color else "Vector" }}) = ({{ property.values | join(", ") }})
{% endif %}
{% endfor %}
        [ToggleUI] _UseSceneLight ("Use the scene's light", Float) = {{ scene_light | int }}
{% if maps %}
        [ToggleUI] _UseSceneProbe ("Use the scene's probe", Float) = {{ scene_probe | int }}
{% endif %}
    }

    SubShader
    {
{% set is_late = urp and (drawing.has_back_pass or drawing.writes_depth) %}
{% if urp %}
        PackageRequirements { "com.unity.render-pipelines.universal" }
{% endif %}
{% if is_late %}
        // Queue 2501 is the first after the opaque ones. Among those, depth priming and the Deferred path demand the
        // depth of a prepass to the last bit, and the Deferred path takes a shader's passes in another order.
{% endif %}
{% if drawing.writes_depth %}
        // A replacement shader, such as the built-in pipeline's for normals, would draw the bare mesh of a known type.
{% endif %}
        Tags
        {
            "RenderType" = "{{ "GlistenOwnDepth" if drawing.writes_depth else "Opaque" }}"
            "Queue" = "{{ "AlphaTest+51" if is_late else "Geometry" }}"
{% if urp %}
            "RenderPipeline" = "UniversalPipeline"
{% endif %}
{% if not drawing.suits_any_mesh %}
            "DisableBatching" = "True"
{% endif %}
        }

{% set cull = "Cull Front" if drawing.draws_far_side else "Cull Back" %}
{% set forward = "UniversalForwardOnly" if urp else "ForwardBase" %}
{% if drawing.has_back_pass %}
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

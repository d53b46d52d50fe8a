// From Glisten. Both pipelines' shaders include it.
#ifdef GLISTEN_URP
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#define GLISTEN_CUBE(name) TEXTURECUBE(name); SAMPLER(sampler##name)
#define GLISTEN_IMAGE(name) TEXTURE2D(name); SAMPLER(sampler##name)
#define GLISTEN_SAMPLE_CUBE(name, d) SAMPLE_TEXTURECUBE_LOD(name, sampler##name, d, 0)
#define GLISTEN_SAMPLE_IMAGE(name, uv) SAMPLE_TEXTURE2D_LOD(name, sampler##name, uv, 0)
#define GLISTEN_PROBE(d) DecodeHDREnvironment(GLISTEN_SAMPLE_CUBE(unity_SpecCube0, d), unity_SpecCube0_HDR)
#define GLISTEN_TO_LIGHT _MainLightPosition.xyz
#define GLISTEN_LIGHT_COLOR _MainLightColor.rgb
#define GLISTEN_OBJECT_FROM_WORLD UNITY_MATRIX_I_M
float3 _LightDirection;
float3 _LightPosition;
#else
#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"
#define GLISTEN_CUBE(name) samplerCUBE name
#define GLISTEN_IMAGE(name) sampler2D name
#define GLISTEN_SAMPLE_CUBE(name, d) texCUBElod(name, float4(d, 0))
#define GLISTEN_SAMPLE_IMAGE(name, uv) tex2Dlod(name, float4(uv, 0, 0))
#define GLISTEN_PROBE(d) DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, d, 0), unity_SpecCube0_HDR)
#define GLISTEN_TO_LIGHT _WorldSpaceLightPos0.xyz
#define GLISTEN_LIGHT_COLOR _LightColor0.rgb
#define GLISTEN_OBJECT_FROM_WORLD unity_WorldToObject
#endif

CBUFFER_START(UnityPerMaterial)
{% for property in properties %}
    {{ "float" if property.glsl_type == "float" else "float4" }} {{ property.unity_name }};
{% endfor %}
    float _UseSceneLight;
{% if maps %}
    float _UseSceneProbe;
{% endif %}
CBUFFER_END

// Unity is left-handed, and mirrors X as it imports a mesh. Mirroring it back keeps a face the right way round.
{% if character %}
// The character is drawn on Unity's unit cube, which the prefab stretches to this size.
static const float3 MODEL_FROM_OBJECT = float3(-1, 1, 1) * float3({{ character.box | join(", ") }});
float4 _Pose[{{ ball_count }}];

float4 ball_pose(int i) {
    return _Pose[i];
}
{% else %}
static const float3 MODEL_FROM_OBJECT = float3(-1, 1, 1);
{% endif %}

float3 model_from_world(float3 v, float w) {
    return mul(GLISTEN_OBJECT_FROM_WORLD, float4(v, w)).xyz * MODEL_FROM_OBJECT;
}

float3 world_from_model(float3 v, float w) {
    return mul(UNITY_MATRIX_M, float4(v / MODEL_FROM_OBJECT, w)).xyz;
}

{% for map in maps %}
GLISTEN_CUBE({{ map.unity_name }});

float3 {{ map.name }}(float3 d) {
{% if shading == "traced" %}
    d = world_from_model(d, 0);
{% endif %}
{% if loop.first %}
    if (_UseSceneProbe > 0.5) {
        return GLISTEN_PROBE(d);
    }
{% endif %}
    return GLISTEN_SAMPLE_CUBE({{ map.unity_name }}, d).rgb;
}

{% endfor %}
{% for image in images if image.name != "shadow_image" %}
GLISTEN_IMAGE({{ image.unity_name }});

float{{ image.channels | length }} {{ image.name }}(float2 uv) {
    return GLISTEN_SAMPLE_IMAGE({{ image.unity_name }}, uv).{{ image.channels }};
}

{% endfor %}
{% for table in tables %}
static const float4 {{ table.name | upper }}S[{{ table.rows | length }}] = {
{% for row in table.rows %}
    float4({{ row }}){{ "" if loop.last else "," }}
{% endfor %}
};

float4 {{ table.name }}(int i) {
    return {{ table.name | upper }}S[i];
}

{% endfor %}
// Translated from the editor's own shaders.
{{ core }}

{{ params_struct }} material_params() {
    return make_params({{ arguments | map(attribute="hlsl") | join(", ") }});
}

float3 chosen_to_light() {
    return normalize(_UseSceneLight > 0.5 ? GLISTEN_TO_LIGHT : _ToLight.xyz);
}

float3 chosen_light_color() {
    return _UseSceneLight > 0.5 ? GLISTEN_LIGHT_COLOR : _LightTint.rgb;
}

struct MeshVertex {
    float4 position : POSITION;
    float3 normal : NORMAL;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct MeshPixel {
    float4 position : SV_POSITION;
    float3 point_world : TEXCOORD0;
    float3 normal_world : TEXCOORD1;
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

MeshPixel mesh_vertex(MeshVertex v) {
    MeshPixel o = (MeshPixel)0;
    UNITY_SETUP_INSTANCE_ID(v);
    UNITY_TRANSFER_INSTANCE_ID(v, o);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
    o.point_world = mul(UNITY_MATRIX_M, float4(v.position.xyz, 1)).xyz;
    o.normal_world = normalize(mul(v.normal, (float3x3)GLISTEN_OBJECT_FROM_WORLD));
    o.position = mul(UNITY_MATRIX_VP, float4(o.point_world, 1));
    return o;
}

// From the eye to a point. It comes from the matrices alone, so it also holds where the eye is a light.
float3 from_eye(float3 point_world) {
    float3 point_view = mul(UNITY_MATRIX_V, float4(point_world, 1)).xyz;
    return mul(UNITY_MATRIX_P[3][3] > 0.5 ? float3(0, 0, -10000) : point_view, (float3x3)UNITY_MATRIX_V);
}

#define GLISTEN_SETUP(i) UNITY_SETUP_INSTANCE_ID(i); UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i)

{% if character %}
Meeting meet_pixel(MeshPixel i, out float depth) {
    float3 along = model_from_world(from_eye(i.point_world), 0);
    Meeting met = meet_character(material_params(), model_from_world(i.point_world, 1), normalize(along), length(along));
    clip(met.is_seen - 0.5);
    float4 projected = mul(UNITY_MATRIX_VP, float4(world_from_model(met.point_model, 1), 1));
    depth = (projected.z / projected.w - min(UNITY_NEAR_CLIP_VALUE, 0)) / (1 - min(UNITY_NEAR_CLIP_VALUE, 0));
    return met;
}

float3 normal_world_of(Meeting met) {
    return normalize(mul(met.normal_model * MODEL_FROM_OBJECT, (float3x3)GLISTEN_OBJECT_FROM_WORLD));
}

float4 color_fragment(MeshPixel i, out float depth : SV_Depth) : SV_Target {
    GLISTEN_SETUP(i);
    Meeting met = meet_pixel(i, depth);
    // Unity's view space is right-handed, as the editor's is.
    float3x3 view_from_world = (float3x3)UNITY_MATRIX_V;
    float3 along = mul(view_from_world, normalize(from_eye(i.point_world)));
    float3 outward = mul(view_from_world, normal_world_of(met));
    return float4(shade_character(material_params(), met, along, outward, mul(view_from_world, chosen_to_light()), chosen_light_color()), 1);
}

float4 depth_fragment(MeshPixel i, out float depth : SV_Depth) : SV_Target {
    GLISTEN_SETUP(i);
    meet_pixel(i, depth);
    return float4(depth, 0, 0, 0);
}

float4 normal_fragment(MeshPixel i, out float depth : SV_Depth) : SV_Target {
    GLISTEN_SETUP(i);
    return float4(normal_world_of(meet_pixel(i, depth)), 0);
}
{% else %}
MeshPixel caster_vertex(MeshVertex v) {
    MeshPixel o = mesh_vertex(v);
#ifdef GLISTEN_URP
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 to_caster_light = normalize(_LightPosition - o.point_world);
#else
    float3 to_caster_light = _LightDirection;
#endif
    o.position = mul(UNITY_MATRIX_VP, float4(ApplyShadowBias(o.point_world, o.normal_world, to_caster_light), 1));
#if UNITY_REVERSED_Z
    o.position.z = min(o.position.z, o.position.w * UNITY_NEAR_CLIP_VALUE);
#else
    o.position.z = max(o.position.z, o.position.w * UNITY_NEAR_CLIP_VALUE);
#endif
#else
    o.position = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(v.position, v.normal));
#endif
    return o;
}

{% if two_passes %}
float4 back_fragment(MeshPixel i) : SV_Target {
    GLISTEN_SETUP(i);
    return float4(diamond_back(material_params(), normalize(from_eye(i.point_world)), normalize(i.normal_world)), 1);
}

{% endif %}
float4 color_fragment(MeshPixel i) : SV_Target {
    GLISTEN_SETUP(i);
    float3 along = normalize(from_eye(i.point_world));
{% if shading == "traced" %}
    float3 along_model = normalize(model_from_world(along, 0));
    float3 light_model = normalize(model_from_world(chosen_to_light(), 0));
    return float4(traced_stone(material_params(), model_from_world(i.point_world, 1), along_model, light_model, chosen_light_color()), 1);
{% else %}
    float3 outward = normalize(i.normal_world);
    float3 front = diamond_front(material_params(), along, outward, chosen_to_light(), chosen_light_color());
    return float4(front{{ " + diamond_guessed_back(material_params(), along, outward), 1" if one_pass else ", 0" }});
{% endif %}
}

float4 depth_fragment(MeshPixel i) : SV_Target {
    return float4(i.position.z, 0, 0, 0);
}

float4 normal_fragment(MeshPixel i) : SV_Target {
    return float4(normalize(i.normal_world), 0);
}
{% endif %}

{# A material's unity.hlsl fills the blocks. #}
// From Glisten. Both pipelines' shaders include it. Everything is `float`, textures too: the shading needs more than
// the half precision that phones would otherwise use.
#ifdef GLISTEN_URP
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#define GLISTEN_TO_LIGHT _MainLightPosition.xyz
#define GLISTEN_LIGHT_COLOR _MainLightColor.rgb
#define GLISTEN_OBJECT_FROM_WORLD UNITY_MATRIX_I_M
float3 _LightDirection;
float3 _LightPosition;
#else
#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"
#define GLISTEN_TO_LIGHT _WorldSpaceLightPos0.xyz
#define GLISTEN_LIGHT_COLOR _LightColor0.rgb
#define GLISTEN_OBJECT_FROM_WORLD unity_WorldToObject
#endif

CBUFFER_START(UnityPerMaterial)
{% for property in properties %}
    {{ "float" if property.glsl_type == "float" else "float4" }} {{ property.name }};
{% endfor %}
    float _UseSceneLight;
{% if maps %}
    float _UseSceneProbe;
{% endif %}
CBUFFER_END

// Unity is left-handed, and mirrors X as it imports a mesh. Mirroring it back keeps the subject the right way round.
static const float3 MODEL_FROM_OBJECT = float3(-1, 1, 1){% block object_scale %}{% endblock %};

float3 model_from_world(float3 v, float w) {
    return mul(GLISTEN_OBJECT_FROM_WORLD, float4(v, w)).xyz * MODEL_FROM_OBJECT;
}

float3 world_from_model(float3 v, float w) {
    return mul(UNITY_MATRIX_M, float4(v / MODEL_FROM_OBJECT, w)).xyz;
}

// The pixel that is being shaded, by which URP chooses among probes.
static float3 pixel_world;
static float4 pixel_position;

{% block declarations %}{% endblock %}
{% if maps %}
// `blur` runs from a mirror at 0 to the probe's roughest mip at 1.
float3 scene_probe(float3 d, float blur) {
#ifndef GLISTEN_URP
    const float ROUGHEST_MIP = 6;
    return DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, d, blur * ROUGHEST_MIP), unity_SpecCube0_HDR);
#elif UNITY_VERSION >= 202220
    // It decodes with DecodeHDREnvironment, and finds the probes in Forward+, where unity_SpecCube0 is not set.
    return GlossyEnvironmentReflection(normalize(d), pixel_world, blur, 1, GetNormalizedScreenSpaceUV(pixel_position));
#else
    return GlossyEnvironmentReflection(normalize(d), pixel_world, blur, 1);
#endif
}

{% endif %}
{% for map in maps %}
TextureCube<float4> {{ map.property_name }};
SamplerState sampler{{ map.property_name }};

float3 {{ map.name }}_level(float3 d, float level, float blur) {
    float3 d_world = {% block world_direction %}d{% endblock %};
    float3 radiance;
{% if map.is_environment %}
    UNITY_BRANCH
    if (_UseSceneProbe > 0.5) {
        radiance = scene_probe(d_world, blur);
    } else {
        radiance = {{ map.property_name }}.SampleLevel(sampler{{ map.property_name }}, d_world, level).rgb;
    }
{% else %}
    radiance = {{ map.property_name }}.SampleLevel(sampler{{ map.property_name }}, d_world, level).rgb;
{% endif %}
    return radiance;
}

float3 {{ map.name }}(float3 d) {
    return {{ map.name }}_level(d, 0, 0);
}

{% if map.has_mips %}
float3 {{ map.name }}_coarse(float3 d, float side) {
    const float PROBE_SIDE = 128;
    uint width, height;
    {{ map.property_name }}.GetDimensions(width, height);
    return {{ map.name }}_level(d, log2(width / side), saturate(1 - log2(side) / log2(PROBE_SIDE)));
}

{% endif %}
{% endfor %}
{% for image in images %}
Texture2D<float4> {{ image.property_name }};
SamplerState sampler{{ image.property_name }};

float{{ image.channels | length }} {{ image.name }}(float2 uv) {
    return {{ image.property_name }}.SampleLevel(sampler{{ image.property_name }}, uv, 0).{{ image.channels }};
}

{% endfor %}
{% for grid in grids %}
Texture2D<float4> {{ grid.property_name }};

float4 {{ grid.name }}(int column, int row) {
    return {{ grid.property_name }}.Load(int3(column, row, 0));
}

{% endfor %}
{% for table in tables %}
static const float4 {{ table.name }}_rows[{{ table.rows | length }}] = {
{% for row in table.rows %}
    float4({{ row }}){{ "" if loop.last else "," }}
{% endfor %}
};

float4 {{ table.name }}(int i) {
    return {{ table.name }}_rows[i];
}

{% endfor %}
{% if assembly %}
float first_table_row() {
    return _ShapeRow;
}

{% endif %}
{% include "core.txt" %}

float3 chosen_to_light() {
    // A scene without a main light gives no direction.
    float3 toward = _UseSceneLight > 0.5 ? (float3)GLISTEN_TO_LIGHT : _ToLight.xyz;
    return dot(toward, toward) > 0 ? normalize(toward) : float3(0, 1, 0);
}

float3 chosen_light_color() {
    return _UseSceneLight > 0.5 ? (float3)GLISTEN_LIGHT_COLOR : _LightTint.rgb;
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
{% block varyings %}{% endblock %}
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

MeshPixel mesh_vertex(MeshVertex v) {
    MeshPixel o = (MeshPixel)0;
    UNITY_SETUP_INSTANCE_ID(v);
    UNITY_TRANSFER_INSTANCE_ID(v, o);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
    float3 corner = v.position.xyz;
{% block vertex %}{% endblock %}
    o.point_world = mul(UNITY_MATRIX_M, float4(corner, 1)).xyz;
    o.normal_world = normalize(mul(v.normal, (float3x3)GLISTEN_OBJECT_FROM_WORLD));
    o.position = mul(UNITY_MATRIX_VP, float4(o.point_world, 1));
    return o;
}

// Every fragment function calls it first.
void begin_pixel(MeshPixel i) {
    UNITY_SETUP_INSTANCE_ID(i);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
    pixel_world = i.point_world;
    pixel_position = i.position;
}

// From the eye to a point. It comes from the matrices alone, so it also holds where the eye is a light.
float3 from_eye(float3 point_world) {
    float3 point_view = mul(UNITY_MATRIX_V, float4(point_world, 1)).xyz;
    return mul(UNITY_MATRIX_P[3][3] > 0.5 ? float3(0, 0, -10000) : point_view, (float3x3)UNITY_MATRIX_V);
}

// As URP's normals texture holds it. The Deferred path's "accurate G-buffer normals" are octahedral.
float4 stored_normal(float3 normal_world) {
#ifdef _GBUFFER_NORMALS_OCT
    return float4(PackFloat2To888(saturate(0.5 + 0.5 * PackNormalOctQuadEncode(normal_world))), 0);
#else
    return float4(normal_world, 0);
#endif
}

{% block fragments %}{% endblock %}
{% if not drawing.writes_depth %}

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

float4 depth_fragment(MeshPixel i) : SV_Target {
    begin_pixel(i);
    return float4(i.position.z, 0, 0, 0);
}

float4 normal_fragment(MeshPixel i) : SV_Target {
    begin_pixel(i);
    return stored_normal(normalize(i.normal_world));
}
{% endif %}

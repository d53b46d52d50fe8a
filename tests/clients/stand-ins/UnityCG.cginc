#include "common.hlsl"
float4x4 unity_WorldToObject;
float4 _WorldSpaceLightPos0, unity_SpecCube0_HDR;
#define UNITY_SAMPLE_TEXCUBE_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)
float3 DecodeHDR(float4 texel, float4 scale) { return texel.rgb * scale.x; }
float4 UnityObjectToClipPos(float3 position) { return float4(position, 1); }
float4 UnityClipSpaceShadowCasterPos(float4 position, float3 normal) { return position + normal.xyzz; }
float4 UnityApplyLinearShadowBias(float4 position) { return position; }

#include "common.hlsl"
float4x4 UNITY_MATRIX_I_M;
float4 _MainLightPosition;
float4 _MainLightColor;
float2 GetNormalizedScreenSpaceUV(float4 position) { return position.xy; }
float2 PackNormalOctQuadEncode(float3 normal) { return normal.xy; }
float3 PackFloat2To888(float2 pair) { return pair.xyx; }

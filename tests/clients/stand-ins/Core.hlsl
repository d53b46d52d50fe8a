#include "common.hlsl"
float4x4 UNITY_MATRIX_I_M;
float4 _MainLightPosition, _MainLightColor;
#define TEXTURECUBE(name) TextureCube name
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURECUBE_LOD(name, state, at, level) name.SampleLevel(state, at, level)
#define SAMPLE_TEXTURE2D_LOD(name, state, at, level) name.SampleLevel(state, at, level)

float3 ApplyShadowBias(float3 position, float3 normal, float3 to_light) { return position + normal + to_light; }
// URP 14, of Unity 2022.2, added the place on the screen.
half3 GlossyEnvironmentReflection(half3 direction, float3 position, half roughness, half occlusion
#if UNITY_VERSION >= 202220
    , float2 screen_uv
#endif
) {
    return unity_SpecCube0.SampleLevel(samplerunity_SpecCube0, direction + position, roughness).rgb * occlusion;
}

float3 DecodeHDREnvironment(float4 texel, float4 scale) { return texel.rgb * scale.x; }
float3 ApplyShadowBias(float3 position, float3 normal, float3 to_light) { return position + normal + to_light; }

float4 _LightColor0;

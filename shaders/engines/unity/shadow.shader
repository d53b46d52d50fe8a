// From Glisten: the decal under a character. It has no LightMode, so both pipelines draw it.
Shader "Glisten/{{ stem }} shadow"
{
    Properties
    {
        [NoScaleOffset] _ShadowTex ("Image", 2D) = "white" {}
        _Color ("Colour", Color) = (0, 0, 0, 1)
        _Opacity ("Opacity", Float) = 1
    }

    SubShader
    {
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" }

        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha ZWrite Off Offset -1, -1

            CGPROGRAM
            #pragma vertex decal_vertex
            #pragma fragment decal_fragment
            #include "UnityCG.cginc"

            sampler2D _ShadowTex;
            float4 _Color;
            float _Opacity;

            float4 decal_vertex(float4 position : POSITION, out float2 uv : TEXCOORD0) : SV_POSITION {
                uv = 0.5 - position.xy;
                return UnityObjectToClipPos(position.xyz);
            }

            float4 decal_fragment(float2 uv : TEXCOORD0) : SV_Target {
                return float4(_Color.rgb, tex2D(_ShadowTex, uv).a * _Opacity);
            }
            ENDCG
        }
    }
}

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
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" "IgnoreProjector" = "True" }

        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha
            ZWrite Off
            Offset -1, -1

            CGPROGRAM
            #pragma target 3.5
            #pragma multi_compile_instancing
            #pragma vertex decal_vertex
            #pragma fragment decal_fragment
            #include "UnityCG.cginc"

            sampler2D _ShadowTex;
            float4 _Color;
            float _Opacity;

            struct DecalVertex {
                float4 position : POSITION;
                float2 uv : TEXCOORD0;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct DecalPixel {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            DecalPixel decal_vertex(DecalVertex v) {
                DecalPixel o = (DecalPixel)0;
                UNITY_SETUP_INSTANCE_ID(v);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
                o.position = UnityObjectToClipPos(v.position.xyz);
                // The prefab's root makes half a turn.
                o.uv = 1 - v.uv;
                return o;
            }

            float4 decal_fragment(DecalPixel i) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
                return float4(_Color.rgb, tex2D(_ShadowTex, i.uv).a * _Opacity);
            }
            ENDCG
        }
    }
}

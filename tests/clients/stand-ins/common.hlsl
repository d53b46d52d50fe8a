// What our exports use of both of Unity's pipelines. Only the shapes matter here, not the maths.
float4x4 UNITY_MATRIX_M, UNITY_MATRIX_V, UNITY_MATRIX_P, UNITY_MATRIX_VP;
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_BRANCH [branch]
#define UNITY_NEAR_CLIP_VALUE 1.0
#define UNITY_REVERSED_Z 1
// As with instancing and single-pass stereo on, so that a struct which lacks either member fails to compile.
static uint unity_InstanceID, unity_StereoEyeIndex;
#define UNITY_VERTEX_INPUT_INSTANCE_ID nointerpolation uint instanceID : INSTANCE;
#define UNITY_VERTEX_OUTPUT_STEREO nointerpolation uint eyeIndex : EYE;
#define UNITY_SETUP_INSTANCE_ID(input) unity_InstanceID = input.instanceID
#define UNITY_TRANSFER_INSTANCE_ID(input, output) output.instanceID = input.instanceID
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output) output.eyeIndex = unity_StereoEyeIndex
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input) unity_StereoEyeIndex = input.eyeIndex
TextureCube unity_SpecCube0;
SamplerState samplerunity_SpecCube0;

// The difference of two displayed pictures, which may differ in size, amplified so that small changes show.

@group(0) @binding(0) var clamping: sampler;
@group(0) @binding(1) var first: texture_2d<f32>;
@group(0) @binding(2) var second: texture_2d<f32>;
@group(0) @binding(3) var difference: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn subtract(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(difference);
    if all(id.xy < size) {
        let uv = (vec2f(id.xy) + 0.5) / vec2f(size);
        let gap = abs(textureSampleLevel(first, clamping, uv, 0.0) - textureSampleLevel(second, clamping, uv, 0.0));
        textureStore(difference, id.xy, vec4f(4.0 * gap.rgb, 1.0));
    }
}

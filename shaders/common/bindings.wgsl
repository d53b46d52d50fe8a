// What `frame.wgsl`, `hierarchy.wgsl` and `ground/plane.wgsl` ask of their host, in the editor.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamping: sampler;
@group(0) @binding(2) var shadow_texture: texture_2d<f32>;
@group(0) @binding(8) var<storage> nodes: array<vec4f>;
@group(0) @binding(9) var<storage> corners: array<vec4f>;

fn shadow_darkness(uv: vec2f) -> f32 {
    return textureSampleLevel(shadow_texture, clamping, uv, 0.0).a;
}

fn node_row(index: u32) -> vec4f {
    return nodes[index];
}

fn corner_row(index: u32) -> vec4f {
    return corners[index];
}

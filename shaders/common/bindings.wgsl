// What `frame.wgsl`, `hierarchy.wgsl` and `ground/plane.wgsl` ask of their host, in the editor.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamping: sampler;
@group(0) @binding(2) var shadow_texture: texture_2d<f32>;
// The hierarchy is in the buffers or in the textures, whichever the adapter reads faster.
@group(0) @binding(8) var<storage> nodes: array<vec4f>;
@group(0) @binding(9) var<storage> corners: array<vec4f>;
@group(0) @binding(49) var node_texture: texture_2d<f32>;
@group(0) @binding(50) var corner_texture: texture_2d<f32>;

fn shadow_darkness(uv: vec2f) -> f32 {
    return textureSampleLevel(shadow_texture, clamping, uv, 0.0).a;
}

// `textures::table` lays a list out in rows of 4,096.
fn table_place(index: u32) -> vec2u {
    return vec2u(index & 4095u, index >> 12u);
}

fn node_row(index: u32) -> vec4f {
    if USES_HIERARCHY_TEXTURES {
        return textureLoad(node_texture, table_place(index), 0);
    } else {
        return nodes[index];
    }
}

fn corner_row(index: u32) -> vec4f {
    if USES_HIERARCHY_TEXTURES {
        return textureLoad(corner_texture, table_place(index), 0);
    } else {
        return corners[index];
    }
}

// What `frame.wgsl`, `hierarchy.wgsl`, `triangles.wgsl` and `ground/plane.wgsl` ask of their host, in the editor.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamping: sampler;
@group(0) @binding(2) var shadow_texture: texture_2d<f32>;
// A large table is in a buffer or in a texture, whichever the adapter reads faster. `Staging::table` binds one of the two.
@group(0) @binding(8) var<storage> nodes: array<vec4u>;
@group(0) @binding(9) var<storage> corners: array<vec4f>;
@group(0) @binding(49) var node_texture: TableTexture;
@group(0) @binding(50) var corner_texture: TableTexture;

// Lavapipe reads a storage texture in half the time of a sampled one, for which it works out a mip level in each invocation.
alias TableTexture = texture_storage_2d<rgba32uint, read>;

fn shadow_darkness(uv: vec2f) -> f32 {
    return textureSampleLevel(shadow_texture, clamping, uv, 0.0).a;
}

// `textures::table` lays a list out in rows of 4,096.
fn table_place(index: u32) -> vec2u {
    return vec2u(index & 4095u, index >> 12u);
}

// Of a table of words, four to a texel.
fn word_in(texel: vec4u, index: u32) -> u32 {
    let pair = select(texel.xy, texel.zw, (index & 2u) != 0u);
    return select(pair.x, pair.y, (index & 1u) != 0u);
}

fn node_row(index: u32) -> vec4u {
    if USES_TABLE_TEXTURES {
        return textureLoad(node_texture, table_place(index));
    } else {
        return nodes[index];
    }
}

fn corner_row(index: u32) -> vec4f {
    if USES_TABLE_TEXTURES {
        return bitcast<vec4f>(textureLoad(corner_texture, table_place(index)));
    } else {
        return corners[index];
    }
}

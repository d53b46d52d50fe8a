// Lays a finished picture on the window, over near black.

override IS_SRGB_TARGET: bool;

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothing: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2u(index & 1u, index >> 1u));
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn fill(corner: Corner) -> @location(0) vec4f {
    let texel = textureSampleLevel(picture, smoothing, corner.uv, 0.0);
    var color = texel.rgb + 0.03 * (1.0 - texel.a);
    if IS_SRGB_TARGET {
        color = select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
    }
    return vec4f(color, 1.0);
}

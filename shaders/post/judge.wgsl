// How far each workgroup's pixels have moved since they had half their samples. The two halves are independent, so
// that is also how far the pixels still are from the truth.

@group(0) @binding(5) var<storage> now: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> before: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> errors: array<f32>;
// In `x`, the exposure.
@group(0) @binding(48) var<uniform> judged: vec4f;

// Roughly as the eye sees it, from 0 to 1.
fn perceived(pixel: vec4f) -> vec4f {
    let light = max(judged.x * pixel.rgb, vec3f(0.0));
    // The small toe keeps noise that is too dark to see from counting.
    return vec4f(pow(light / (1.0 + light) + 0.002, vec3f(1.0 / 2.2)), pixel.a);
}

// One invocation judges one workgroup of the picture.
@compute @workgroup_size(8, 8)
fn judge_groups(@builtin(global_invocation_id) id: vec3u) {
    let groups = (frame.tile_size + 7u) / 8u;
    if any(id.xy >= groups) {
        return;
    }
    let size = min(frame.tile_size - 8u * id.xy, vec2u(8u));
    var squares = 0.0;
    for (var place = 0u; place < size.x * size.y; place++) {
        let pixel = 8u * id.xy + vec2u(place % size.x, place / size.x);
        let slot = pixel.y * frame.tile_size.x + pixel.x;
        let seen = perceived(now[slot]);
        let change = seen - before[slot];
        squares += max(dot(change.rgb, change.rgb) / 3.0, 0.25 * change.a * change.a);
        before[slot] = seen;
    }
    errors[id.y * groups.x + id.x] = sqrt(squares / f32(size.x * size.y));
}

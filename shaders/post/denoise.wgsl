// Smooths the light of rough surfaces, and nothing else: an à-trous filter that is steered by each pixel's variance
// (Dammertz and others 2010; Schied and others 2017). Light that met only polished metal and facets never enters it, so
// a sparkle cannot be taken for noise. As samples gather the variance falls, and the filter fades away.
//
// Neighbours are taken in opposite pairs, whose mean is right on any even gradient.

@group(0) @binding(5) var<storage> accumulator: array<vec4f>;
// As `shaders/common/sample.wgsl` writes them.
@group(0) @binding(44) var<storage> rough_samples: array<vec4f>;
// The light so far, with its variance in `w`.
@group(0) @binding(46) var<storage> rougher: array<vec4f>;
@group(0) @binding(47) var<storage, read_write> smoother: array<vec4f>;
// In `x`, how many pixels lie between two taps.
@group(0) @binding(48) var<uniform> spacing: vec4i;

// How many variances a difference may reach and still count as noise. Wider passes allow less, which spares gradients.
const TOLERANCE = 2.6;
// The guides of a pair may differ from the middle's by about this much each, and by the second in their mean.
const GUIDE_SLOPE = 0.13;
const GUIDE_BEND = 0.3;

fn slot_of(pixel: vec2i) -> u32 {
    let inside = vec2u(clamp(pixel, vec2i(0), vec2i(frame.tile_size) - 1));
    return inside.y * frame.tile_size.x + inside.x;
}

fn guide_at(slot: u32) -> vec3f {
    return rough_samples[2u * slot + 1u].xyz;
}

// The variance of the pixel's mean. One sample says nothing of it, and is taken to be all noise.
fn variance_at(slot: u32) -> f32 {
    let light = rough_samples[2u * slot];
    let count = rough_samples[2u * slot + 1u].w;
    return select(light.w, max(light.w - dot(light.rgb, light.rgb), 0.0) / (count - 1.0), count > 1.5);
}

// Few samples can miss a lamp that their neighbours found, so the variance is shared with those.
@compute @workgroup_size(8, 8)
fn estimate_variance(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= frame.tile_size) {
        return;
    }
    let own = slot_of(vec2i(id.xy));
    var total = vec2f();
    for (var tap = 0; tap < 9; tap++) {
        let slot = slot_of(vec2i(id.xy) + vec2i(tap % 3, tap / 3) - 1);
        total += select(1.0, 10.0, tap == 4) * step(distance(guide_at(slot), guide_at(own)), 1.0) * vec2f(variance_at(slot), 1.0);
    }
    smoother[own] = vec4f(rough_samples[2u * own].rgb, total.x / total.y);
}

fn smoothed(pixel: vec2i) -> vec4f {
    let own = slot_of(pixel);
    let middle = rougher[own];
    let guide = guide_at(own);
    var total = middle;
    var weights = 1.0;
    for (var pair = 0; pair < 4 && middle.w > 0.0; pair++) {
        let offset = spacing.x * select(vec2i(pair - 1, 1), vec2i(1, 0), pair == 3);
        let slots = vec2u(slot_of(pixel + offset), slot_of(pixel - offset));
        let both = 0.5 * (rougher[slots.x] + rougher[slots.y]);
        let slope = 0.5 * (guide_at(slots.x) - guide_at(slots.y)) / GUIDE_SLOPE;
        let bend = (0.5 * (guide_at(slots.x) + guide_at(slots.y)) - guide) / GUIDE_BEND;
        let difference = both.rgb - middle.rgb;
        let surprise = dot(difference, difference) / (TOLERANCE / f32(spacing.x * spacing.x) * (middle.w + 0.5 * both.w) + 1e-12);
        let weight = select(1.0, 1.6, offset.x * offset.y == 0) * exp(-surprise - dot(slope, slope) - dot(bend, bend));
        total += vec4f(weight * both.rgb, 0.5 * weight * weight * both.w);
        weights += weight;
    }
    return total / vec4f(vec3f(weights), weights * weights);
}

@compute @workgroup_size(8, 8)
fn smooth_rough_light(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < frame.tile_size) {
        smoother[slot_of(vec2i(id.xy))] = smoothed(vec2i(id.xy));
    }
}

// The last pass puts the smooth light in place of the rough.
@compute @workgroup_size(8, 8)
fn restore_picture(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < frame.tile_size) {
        let own = slot_of(vec2i(id.xy));
        smoother[own] = accumulator[own] + vec4f(smoothed(vec2i(id.xy)).rgb - rough_samples[2u * own].rgb, 0.0);
    }
}

// From a pixel's layers to the finished pixel: as linear light, or with exposure, tone map and sRGB encoding.

@group(0) @binding(6) var<storage, read_write> linear_pixels: array<vec4f>;
@group(0) @binding(7) var encoded_pixels: texture_storage_2d<rgba8unorm, write>;

fn displayed(light: vec3f) -> vec3f {
    return tone_mapped(light * finish.exposure, finish.tone_map);
}

// The encoding of IEC 61966-2-1.
fn srgb(linear: vec3f) -> vec3f {
    let c = clamp(linear, vec3f(1e-9), vec3f(1.0));
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308));
}

// Rounds to bytes by a pattern that is the same in every frame. What is a whole byte already stays so.
fn dithered(encoded: vec4f, pixel: vec2u) -> vec4f {
    return floor(255.0 * encoded + mix(0.02, 0.98, unit_float(pixel_offset(pixel)))) / 255.0;
}

fn clipping_stripes(pixel: vec2u) -> vec3f {
    let is_dark = (pixel.x + pixel.y) % 8u < 3u;
    return select(vec3f(1.0, 0.0, 0.3), vec3f(0.3, 0.0, 0.1), is_dark);
}

@compute @workgroup_size(8, 8)
fn resolve_linear(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= frame.tile_size) {
        return;
    }
    let layers = layers_at(id.xy);
    let behind = mix(layers.behind, vec4f(layers.floor.rgb, 1.0), layers.floor.a);
    let color = layers.subject + (1.0 - layers.subject.a) * behind;
    let alpha = color.a + (1.0 - color.a) * min(peak_of(layers.flare), 1.0);
    linear_pixels[id.y * frame.tile_size.x + id.x] = vec4f(color.rgb + layers.flare, alpha);
}

// A plain background and a painted ground get no exposure or tone map, so the subject is displayed first and laid over them.
@compute @workgroup_size(8, 8)
fn resolve_encoded(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= frame.tile_size) {
        return;
    }
    let layers = layers_at(id.xy);
    let light = layers.subject.rgb / max(layers.subject.a, 1e-6) + layers.flare;
    var behind = layers.behind;
    if IS_GROUND_LIT {
        behind = mix(min(behind, vec4f(1.0)), vec4f(displayed(layers.floor.rgb), 1.0), layers.floor.a);
    }
    if layers.subject.a < 1.0 && peak_of(layers.flare) > 0.0 {
        let glow = displayed(layers.flare);
        behind += vec4f(glow, peak_of(glow)) * max(1.0 - behind, vec4f(0.0));
    }
    let color = mix(behind, vec4f(displayed(light), 1.0), layers.subject.a);
    var encoded = vec4f(srgb(color.rgb / max(color.a, 1e-6)), color.a);
    // Bands show in the wide, smooth areas round the subject. Its own flat colours, and a plain background, stay flat.
    let coverage = accumulator[id.y * frame.tile_size.x + id.x].a;
    if finish.draws_ground != 0u && coverage < 1.0 && any(color != finish.background) {
        encoded = dithered(encoded, frame.tile_origin + id.xy);
    }
    if finish.marks_clipping != 0u && layers.subject.a > 0.0 && peak_of(light) * finish.exposure > 1.0 {
        encoded = vec4f(clipping_stripes(id.xy), encoded.a);
    }
    let weight = select(1.0, encoded.a, finish.premultiplies != 0u);
    textureStore(encoded_pixels, id.xy, vec4f(encoded.rgb * weight, encoded.a));
}

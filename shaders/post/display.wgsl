// From a pixel's layers to the finished pixel: as linear light, or with exposure, tone map and sRGB encoding.

@group(0) @binding(6) var<storage, read_write> linear_pixels: array<vec4f>;
@group(0) @binding(7) var encoded_pixels: texture_storage_2d<rgba8unorm, write>;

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

@compute @workgroup_size(8, 8)
fn resolve_encoded(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= frame.tile_size) {
        return;
    }
    let layers = layers_at(id.xy);
    let color = displayed_layers(layers, IS_GROUND_LIT);
    var encoded = vec4f(srgb(color.rgb / max(color.a, 1e-6)), color.a);
    // Bands show in the wide, smooth areas round the subject. Its own flat colours, and a plain background, stay flat.
    let coverage = accumulator[id.y * frame.tile_size.x + id.x].a;
    if finish.draws_ground != 0u && coverage < 1.0 && any(color != finish.background) {
        encoded = dithered(encoded, frame.tile_origin + id.xy);
    }
    if finish.marks_clipping != 0u && layers.subject.a > 0.0 && peak_of(subject_light(layers)) * finish.exposure > 1.0 {
        encoded = vec4f(clipping_stripes(id.xy), encoded.a);
    }
    let weight = select(1.0, encoded.a, finish.premultiplies != 0u);
    textureStore(encoded_pixels, id.xy, vec4f(encoded.rgb * weight, encoded.a));
}

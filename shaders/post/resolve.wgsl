// From a tile's samples to its finished pixels: plain background, ground, flare and display.

struct Finish {
    // Premultiplied; zero for a transparent picture.
    background: vec4f,
    exposure: f32,
    tone_map: u32,
    // Whether the samples already hold a backdrop, so that the picture is opaque.
    has_backdrop: u32,
    draws_ground: u32,
    keeps_only_color: u32,
    marks_clipping: u32,
    // egui blends premultiplied colours; PNG stores straight ones.
    premultiplies: u32,
    has_border: u32,
}

@group(0) @binding(4) var<uniform> finish: Finish;
@group(0) @binding(5) var<storage> accumulator: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> linear_pixels: array<vec4f>;
@group(0) @binding(7) var encoded_pixels: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(8) var<storage> ground_samples: array<vec4f>;
@group(0) @binding(23) var<storage> stars: array<Spot, MOST_STARS>;
@group(0) @binding(24) var<storage> star_masks: array<u32>;

struct Layers {
    subject: vec4f,
    behind: vec4f,
    // A lit floor's light and cover, not premultiplied. It lies between those two.
    floor: vec4f,
    flare: vec3f,
}

// 1 in the middle of the picture, and 0 at its border. A shadow that the border cut would show as a box on a page.
fn border_fade(position: vec2f) -> f32 {
    // The fade's width, as a share of the picture's shorter side.
    const MARGIN = 0.12;
    let size = vec2f(frame.image_size);
    let inset = min(position, size - position) - 0.5;
    // A parabola starts gently, and leaves most of the margin nearly as it was.
    let depth = 1.0 - min(inset / (MARGIN * min(size.x, size.y)), vec2f(1.0));
    let fade = 1.0 - depth * depth;
    return select(1.0, fade.x * fade.y, finish.has_border != 0u);
}

// The lit ground, from the samples that `shaders/ground/lit.wgsl` took of it.
fn add_lit_ground(layers: ptr<function, Layers>, samples: vec4f, fade: f32) {
    let ground = samples / max(1.0 - (*layers).subject.a, 1e-6);
    if (*layers).behind.a == 0.0 {
        // A black shadow darkens any page. One with a colour would glow on a dark page.
        (*layers).behind.a = fade * clamp(-dot(caught(ground.rgb), vec3f(0.2126, 0.7152, 0.0722)), 0.0, 1.0);
    } else if frame.ground.is_catcher != 0u {
        (*layers).behind *= vec4f(max(1.0 + fade * caught(ground.rgb), vec3f(0.0)), 1.0);
    } else {
        let light = frame.ground.open_light * (1.0 + ground.rgb / max(ground.a, 1e-6));
        (*layers).floor = vec4f(light, min(ground.a, 1.0));
    }
}

fn flare_at(position: vec2f) -> vec3f {
    let pixel = 1.0 / f32(frame.image_size.y);
    let block = min(vec2u(position * pixel / (flare.cell_size * f32(BLOCK))), block_counts() - 1u);
    var light = vec3f(0.0);
    for (var mask = star_masks[block.y * block_counts().x + block.x]; mask != 0u; mask &= mask - 1u) {
        light += starlight(stars[firstTrailingBit(mask)], position * pixel, pixel);
    }
    return light;
}

fn layers_at(pixel: vec2u) -> Layers {
    let position = vec2f(frame.tile_origin + pixel) + 0.5;
    let index = pixel.y * frame.tile_size.x + pixel.x;
    var layers = Layers(accumulator[index], finish.background, vec4f(0.0), vec3f(0.0));
    let fade = border_fade(position);
    if finish.has_backdrop != 0u {
        layers.subject.a = 1.0;
    } else if finish.draws_ground != 0u {
        if IS_GROUND_LIT {
            add_lit_ground(&layers, ground_samples[index], fade);
        } else {
            layers.behind = view_painted_ground(ray_through(position), layers.behind, fade).color;
        }
    }
    if finish.keeps_only_color != 0u {
        let grey = min(layers.subject.r, min(layers.subject.g, layers.subject.b));
        layers.subject -= vec4f(vec3f(grey), 0.0);
    }
    if flare.strength > 0.0 {
        // On a page, a star's rays would end at the border just as a shadow would.
        let is_clear = finish.background.a == 0.0 && finish.has_backdrop == 0u;
        layers.flare = flare_at(position) * select(1.0, fade, is_clear);
    }
    return layers;
}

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
    return floor(255.0 * encoded + mix(0.02, 0.98, share_of(pixel_offset(pixel)))) / 255.0;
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

// The layers of a pixel, and how they are laid over each other for a display. The host declares `finish`.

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

// `ground` holds the change in the ground's light times its cover, and then that cover.
fn add_lit_ground(layers: ptr<function, Layers>, ground: vec4f, fade: f32) {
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

fn subject_light(layers: Layers) -> vec3f {
    return layers.subject.rgb / max(layers.subject.a, 1e-6) + layers.flare;
}

// A plain background and a painted ground get no exposure or tone map, so the subject is displayed first and laid over
// them. The result is premultiplied, and not yet encoded.
fn displayed_layers(layers: Layers, is_ground_lit: bool) -> vec4f {
    var behind = layers.behind;
    if is_ground_lit {
        behind = mix(min(behind, vec4f(1.0)), vec4f(displayed(layers.floor.rgb), 1.0), layers.floor.a);
    }
    if layers.subject.a < 1.0 && peak_of(layers.flare) > 0.0 {
        let glow = displayed(layers.flare);
        behind += vec4f(glow, peak_of(glow)) * max(1.0 - behind, vec4f(0.0));
    }
    return mix(behind, vec4f(displayed(subject_light(layers)), 1.0), layers.subject.a);
}

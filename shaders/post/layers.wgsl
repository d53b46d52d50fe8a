// Puts a pixel's layers together: the subject's samples, the background, the ground and the flare. Each layer has a
// file of its own, but one dispatch runs them all, which spares a copy of the picture between each two.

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

fn layers_at(pixel: vec2u) -> Layers {
    let position = vec2f(frame.tile_origin + pixel) + 0.5;
    let index = pixel.y * frame.tile_size.x + pixel.x;
    var layers = Layers(accumulator[index], finish.background, vec4f(0.0), vec3f(0.0));
    let fade = border_fade(position);
    if finish.has_backdrop != 0u {
        layers.subject.a = 1.0;
    } else if finish.draws_ground != 0u {
        add_ground(&layers, position, index, fade);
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

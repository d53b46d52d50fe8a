// Puts a pixel's layers together: the subject's samples, the background, the ground and the flare. Each layer has a
// file of its own, but one dispatch runs them all, which spares a copy of the picture between each two.

@group(0) @binding(4) var<uniform> finish: Finish;
@group(0) @binding(5) var<storage> accumulator: array<vec4f>;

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

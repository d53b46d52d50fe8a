// The viewer's last pass: the editor's ground, flare and display, round a subject that has been drawn already.
// It follows `stage.wgsl`. The page supplies backdrop(direction), shadow_darkness(uv) and star_row(index).

var<private> finish: Finish;
var<private> flare: Flare;

// A row for each star has its place and how far it is over the threshold, and a second row has its colour.
fn flare_at(position: vec2f) -> vec3f {
    flare = saved_flare();
    let pixel = 1.0 / f32(frame.image_size.y);
    var light = vec3f(0.0);
    for (var index = 0u; index < flare.most_stars; index++) {
        let peak = star_row(2u * index);
        if peak.z <= 0.0 {
            break;
        }
        light += starlight(star_of(Spot(star_row(2u * index + 1u).rgb, peak.z, peak.xy)), position * pixel, pixel);
    }
    return light;
}

// `subject` is premultiplied light, and the result premultiplied sRGB.
fn finished_pixel(subject: vec4f, position: vec2f, is_clear: bool, has_own_shadow: bool) -> vec4f {
    finish = saved_finish();
    let ray = ray_through(position);
    var layers = Layers(subject, finish.background, vec4f(0.0), vec3f(0.0));
    if is_clear {
        layers.behind = vec4f(0.0);
    } else if finish.has_backdrop != 0u {
        layers.behind = vec4f(displayed(backdrop(ray.direction)), 1.0);
    }
    let fade = select(border_fade(position), 1.0, finish.has_backdrop != 0u && !is_clear);
    if !has_lit_ground() {
        frame.ground.shadow_opacity *= f32(!has_own_shadow);
        layers.behind = view_painted_ground(ray, layers.behind, fade).color;
    } else if sees_ground(ray) {
        let place = place_on_ground(ray);
        add_lit_ground(&layers, vec4f(ground_change(place), floor_cover(place)), fade);
    }
    layers.flare = flare_at(position) * select(1.0, fade, is_clear);

    let color = displayed_layers(layers, has_lit_ground());
    var encoded = vec4f(srgb(color.rgb / max(color.a, 1e-6)), color.a);
    if subject.a < 1.0 && any(color != finish.background) {
        encoded = dithered(encoded, vec2u(position));
    }
    return vec4f(encoded.rgb * encoded.a, encoded.a);
}

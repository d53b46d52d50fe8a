// The quick diamond in an engine.

fn stone_color(p: QuickParams, place: vec3f, incident: vec3f, normal: vec3f, pixel_width: f32, to_light: vec3f, light_color: vec3f) -> vec3f {
    return quick_sum(quick_terms(p, place, incident, normal, pixel_width, to_light, light_color));
}

// The terms of the quick diamond. `QuickParams` is made from the list in `src/material/diamond/modes.rs`.

struct QuickTerms {
    reflection: vec3f,
    transmission: vec3f,
    specular: vec3f,
}

// `normal` points outward. Where the eye is inside the stone, it is zero and `place` is the eye.
fn quick_terms(p: QuickParams, place: vec3f, incident: vec3f, normal: vec3f, pixel_width: f32, to_light: vec3f, light_color: vec3f) -> QuickTerms {
    let gem = Gem(p.traced_absorption, p.ior, p.traced_dispersion);
    var traced: QuickLight;
    if USES_SUBSTANCE {
        traced = substance_light(gem, effects_in(p), key_light(to_light, light_color), i32(p.quick_hits), place, incident, normal, pixel_width);
    } else {
        traced = quick_light(gem, i32(p.quick_hits), place, incident, normal, pixel_width);
    }
    let highlight = dot(normal, normal) * phong_highlight(reflect(incident, normal), to_light, p.specular_power);
    return QuickTerms(traced.reflection, traced.transmission, p.specular_strength * highlight * light_color);
}

fn quick_sum(t: QuickTerms) -> vec3f {
    return t.reflection + t.transmission + t.specular;
}

// An engine's snippet calls this.
fn stone_color(p: QuickParams, place: vec3f, incident: vec3f, normal: vec3f, pixel_width: f32, to_light: vec3f, light_color: vec3f) -> vec3f {
    return quick_sum(quick_terms(p, place, incident, normal, pixel_width, to_light, light_color));
}

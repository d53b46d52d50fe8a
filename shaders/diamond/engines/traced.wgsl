// The traced diamond in an engine. Its one sample has four wavelengths, or one without dispersion.

fn next_exit(place: vec3f, direction: vec3f) -> vec4f {
    let meeting = meet_wall(place, direction);
    return vec4f(meeting.normal, dot(meeting.normal, place + meeting.travel * direction));
}

fn light_along(place: vec3f, direction: vec3f, weight: vec3f) -> vec3f {
    return weight * environment(direction);
}

fn russian_roulette(weight: vec3f) -> vec3f {
    return weight;
}

fn band_count(p: TracedParams) -> i32 {
    return select(1, 4, p.traced_dispersion > 0.0);
}

fn band(p: TracedParams, i: i32) -> vec4f {
    return select(vec4f(1.0, 1.0, 1.0, reference_wavelength()), spectrum(i), p.traced_dispersion > 0.0);
}

fn stone_color(p: TracedParams, place: vec3f, incident: vec3f, normal: vec3f, pixel_width: f32, to_light: vec3f, light_color: vec3f) -> vec3f {
    return traced_sum(traced_terms(p, place, incident, normal, to_light, light_color));
}

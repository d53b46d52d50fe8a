// The terms of the traced diamond. `TracedParams` is made from the list in `src/material/diamond/modes.rs`.
//
// The host supplies band_count(params), band(params, i), and one of the ways to `gather` light in `shaders/optics`.
// A band is a wavelength in `w`, with its weight in RGB.

struct TracedTerms {
    reflection: vec3f,
    transmission: vec3f,
    specular: vec3f,
    bounces: f32,
}

// `normal` points outward. Where the eye is inside the stone, it is zero and `point` is the eye.
fn traced_terms(p: TracedParams, point: vec3f, incident: vec3f, normal: vec3f, to_light: vec3f, light_color: vec3f) -> TracedTerms {
    let gem = Gem(p.traced_absorption, p.ior, p.traced_dispersion);
    let max_bounces = i32(p.traced_max_hits);
    let is_outside = dot(normal, normal) > 0.5;
    var t: TracedTerms;
    t.transmission = vec3f(0.0);
    t.bounces = 0.0;
    var reflectance = vec3f(0.0);
    var i = 0;
    // Each wavelength has its own loop of bounces, since one loop for all of them is 10% slower on a GPU.
    loop {
        let this_band = band(p, i);
        let boundary = meet_boundary(gem, this_band.w, incident, normal, false);
        let reflected_share = select(0.0, boundary.reflectance, is_outside);
        let direction = select(incident, boundary.refracted, is_outside);
        let gathered = gather(Tracing(gem, this_band.w, max_bounces), point, direction);
        reflectance += this_band.rgb * reflected_share;
        t.transmission += this_band.rgb * (1.0 - reflected_share) * gathered.light;
        t.bounces += gathered.bounces / f32(band_count(p));
        i++;
        if i >= band_count(p) {
            break;
        }
    }
    let reflected = reflect(incident, normal);
    t.reflection = reflectance * surface_reflection(Tracing(gem, reference_wavelength(), max_bounces), point, reflected);
    t.specular = dot(normal, normal) * p.specular_strength * phong_highlight(reflected, to_light, p.specular_power) * light_color;
    return t;
}

fn traced_sum(t: TracedTerms) -> vec3f {
    return t.reflection + t.transmission + t.specular;
}

// The traced diamond. The host supplies band_count(params), band(params, i), gather(params, point, direction, ior)
// and surface_reflection(params, point, direction). A band is a wavelength: its weight in RGB, and its place in `w`.
// `TracedParams` is made from the list in `src/material/diamond/modes.rs`.

struct TracedTerms {
    reflection: vec3f,
    transmission: vec3f,
    specular: vec3f,
    hits: f32,
}

// `normal` points outward. Where the eye is inside the stone, it is zero and `point` is the eye.
fn traced_terms(p: TracedParams, point: vec3f, incident: vec3f, normal: vec3f, to_light: vec3f, light_color: vec3f) -> TracedTerms {
    let cos_in = -dot(incident, normal);
    let is_outside = dot(normal, normal) > 0.5;
    var t: TracedTerms;
    t.transmission = vec3f(0.0);
    t.hits = 0.0;
    var reflectance = vec3f(0.0);
    var i = 0;
    loop {
        let weight_and_place = band(p, i);
        let ior = band_ior(p, weight_and_place.w);
        var reflected_share = 0.0;
        var direction = incident;
        if is_outside {
            reflected_share = fresnel_reflectance(cos_in, 1.0 / ior);
            direction = refract(incident, normal, 1.0 / ior);
        }
        let gathered = gather(p, point, direction, ior);
        reflectance += weight_and_place.rgb * reflected_share;
        t.transmission += weight_and_place.rgb * (1.0 - reflected_share) * gathered.light;
        t.hits += gathered.hits / f32(band_count(p));
        i++;
        if i >= band_count(p) {
            break;
        }
    }
    let reflected = reflect(incident, normal);
    t.reflection = reflectance * surface_reflection(p, point, reflected);
    t.specular = dot(normal, normal) * p.specular_strength * glint(reflected, to_light, p.specular_power) * light_color;
    return t;
}

fn traced_sum(t: TracedTerms) -> vec3f {
    return t.reflection + t.transmission + t.specular;
}

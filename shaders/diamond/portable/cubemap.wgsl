// The cheap diamond. The host supplies environment(d), refract_map(d), env_light_map(d) and dispersion_map(d).
// `CubemapParams` is made from the list in `src/material/diamond/modes.rs`.

struct BackTerms {
    back_refract: vec3f,
    back_reflect: vec3f,
}

struct FrontTerms {
    front_refract: vec3f,
    front_reflect: vec3f,
    env_color: vec3f,
    specular: vec3f,
}

// The gamma stops at 1, so that a sun does not explode.
fn deepened(light: vec3f, gamma: f32) -> vec3f {
    return pow(clamp(light, vec3f(1e-30), vec3f(1.0)), vec3f(gamma)) * max(light, vec3f(1.0));
}

// For drawing in one pass: where a ball would have its back, given its front.
fn guessed_back_normal(incident: vec3f, front_normal: vec3f) -> vec3f {
    return reflect(front_normal, incident);
}

// `normal` points outward, away from the eye.
fn back_terms(p: CubemapParams, incident: vec3f, normal: vec3f) -> BackTerms {
    var t: BackTerms;
    let behind = environment(refract(incident, normal, 1.0 / p.ior));
    t.back_refract = p.tint * p.back_strength * deepened(behind, p.back_gamma);
    t.back_reflect = p.tint * p.color * refract_map(reflect(incident, normal));
    return t;
}

fn env_color(p: CubemapParams, reflected: vec3f, cos_in: f32) -> vec3f {
    let light = env_light_map(reflected);
    let fresnel = mix(1.0, fresnel_reflectance(cos_in, 1.0 / p.ior), p.fresnel_mix);
    return max(mix(light, light * dispersion_map(reflected), p.dispersion_mix), vec3f(0.0)) * fresnel;
}

fn front_terms(p: CubemapParams, incident: vec3f, normal: vec3f, to_light: vec3f, light_color: vec3f) -> FrontTerms {
    let reflected = reflect(incident, normal);
    var t: FrontTerms;
    t.front_refract = p.tint * p.front_strength * refract_map(refract(incident, normal, 1.0 / p.ior));
    t.front_reflect = environment(reflected);
    t.env_color = env_color(p, reflected, abs(dot(incident, normal)));
    t.specular = p.specular_strength * phong_highlight(reflected, to_light, p.specular_power) * light_color;
    return t;
}

fn back_sum(t: BackTerms) -> vec3f {
    return t.back_refract + t.back_reflect;
}

fn front_sum(p: CubemapParams, t: FrontTerms) -> vec3f {
    return t.front_refract + t.env_color * t.front_reflect * p.reflect_strength;
}

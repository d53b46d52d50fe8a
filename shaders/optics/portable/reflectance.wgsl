// How much a smooth surface mirrors, for every material.
//
//   cos_in, cos_out   the cosines to the normal of the light that arrives, and of the light that is refracted
//   eta               the refractive index that the light leaves, over the index that it enters

// Snell's law. It gives 0 past the critical angle.
fn refracted_cosine(cos_in: f32, eta: f32) -> f32 {
    return sqrt(max(1.0 - eta * eta * (1.0 - cos_in * cos_in), 0.0));
}

// The exact reflectance for unpolarised light, which is the mean of Fresnel's equations for s and p polarisation.
fn fresnel_dielectric(cos_in: f32, cos_out: f32, eta: f32) -> f32 {
    if cos_out == 0.0 {
        return 1.0;
    }
    let r_s = (eta * cos_in - cos_out) / (eta * cos_in + cos_out);
    let r_p = (cos_in - eta * cos_out) / (cos_in + eta * cos_out);
    return 0.5 * (r_s * r_s + r_p * r_p);
}

fn fresnel_reflectance(cos_in: f32, eta: f32) -> f32 {
    return fresnel_dielectric(cos_in, refracted_cosine(cos_in, eta), eta);
}

// A power that is defined for a base of 0.
fn safe_pow(base: f32, exponent: f32) -> f32 {
    return pow(max(base, 1e-30), exponent);
}

// The highlight of a distant light (Phong 1975).
fn phong_highlight(reflected: vec3f, to_light: vec3f, power: f32) -> f32 {
    return safe_pow(min(dot(reflected, to_light), 1.0), power);
}

// The exact unpolarised reflectance: the mean of Fresnel's equations for light polarised across and along the plane
// of incidence. `eta` is the index left over the index entered.
fn fresnel_reflectance(cos_in: f32, eta: f32) -> f32 {
    let sin_out_squared = eta * eta * (1.0 - cos_in * cos_in);
    if sin_out_squared >= 1.0 {
        return 1.0;
    }
    let cos_out = sqrt(1.0 - sin_out_squared);
    let across = (eta * cos_in - cos_out) / (eta * cos_in + cos_out);
    let along = (cos_in - eta * cos_out) / (cos_in + eta * cos_out);
    return 0.5 * (across * across + along * along);
}

// A power that is defined for a base of 0.
fn safe_pow(base: f32, exponent: f32) -> f32 {
    return pow(max(base, 1e-30), exponent);
}

// The highlight of a distant light (Phong 1975).
fn glint(reflected: vec3f, to_light: vec3f, power: f32) -> f32 {
    return safe_pow(min(dot(reflected, to_light), 1.0), power);
}

// What a gem does to light. Every tracer calls `meet_boundary` at a surface and `transmittance` between two, so an
// effect that is added here reaches the lone stone, the piece, the photons and the engines.
//
// Lengths are in radii of the stone, and wavelengths in nanometres. `src/optics/gem.rs` mirrors `Gem`.

struct Gem {
    // Beer and Lambert's coefficient of each colour channel.
    absorption: vec3f,
    // The refractive index at `reference_wavelength`.
    ior: f32,
    // The jewellers' B-G figure: the index at 430.8 nm less that at 686.7 nm.
    dispersion: f32,
}

// The two ways that light goes on from a surface.
struct Boundary {
    reflected: vec3f,
    // The share that is reflected. It is 1 in total internal reflection, and `refracted` then means nothing.
    reflectance: f32,
    refracted: vec3f,
}

// Sodium's D line, which also stands for white light. It is a function because Godot's translation keeps no constants.
fn reference_wavelength() -> f32 {
    return 589.3;
}

// Cauchy's law, by which the index is linear in 1 / λ².
fn ior_at(gem: Gem, wavelength: f32) -> f32 {
    // 1 / λ² at the D line, over its difference between the G and B lines.
    let scale = 0.881244;
    let ratio = reference_wavelength() / wavelength;
    return max(gem.ior + gem.dispersion * scale * (ratio * ratio - 1.0), 1.0);
}

// Light arrives at the gem's surface along `direction`. `normal` is the outward shading normal.
fn meet_boundary(gem: Gem, wavelength: f32, direction: vec3f, normal: vec3f, is_inside: bool) -> Boundary {
    let ior = ior_at(gem, wavelength);
    let eta = select(1.0 / ior, ior, is_inside);
    let ahead = select(-normal, normal, is_inside);
    let cos_in = max(dot(direction, ahead), 1e-6);
    let cos_out = refracted_cosine(cos_in, eta);
    return Boundary(
        direction - 2.0 * cos_in * ahead,
        fresnel_dielectric(cos_in, cos_out, eta),
        eta * direction + (cos_out - eta * cos_in) * ahead,
    );
}

// The share of light that is left after a stretch inside the gem, by Beer and Lambert's law.
fn transmittance(gem: Gem, travel: f32) -> vec3f {
    return exp(-travel * gem.absorption);
}

// Light that is still inside when tracing stops is taken to leave in all directions, after this much further travel.
fn residual_travel() -> f32 {
    return 3.0;
}

fn strongest_channel(weight: vec3f) -> f32 {
    return max(weight.r, max(weight.g, weight.b));
}

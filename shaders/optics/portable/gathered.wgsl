// What the ways of following light through a lone stone share. The host supplies environment_mean().
//
// Each way defines gather(tracing, point, direction) for a ray that has entered the stone, and
// surface_reflection(tracing, point, direction) for one that its surface has mirrored.

// What stays the same along a path.
struct Tracing {
    gem: Gem,
    wavelength: f32,
    max_bounces: i32,
}

struct Gathered {
    light: vec3f,
    // The mean number of internal bounces, weighted by the light that makes them.
    bounces: f32,
}

// A path is ended once it carries less than this.
fn faint() -> f32 {
    return 0.002;
}

// Stands in for the rest of a path that was ended early, so that no energy is lost.
fn residual_light(gem: Gem, weight: vec3f) -> vec3f {
    return weight * transmittance(gem, residual_travel()) * environment_mean();
}

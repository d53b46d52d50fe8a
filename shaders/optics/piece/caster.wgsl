// A piece, or a lone stone that is traced as one, to the light that falls on the ground.

// What the photon that is being followed started with.
var<private> white_power: vec3f;
var<private> band_power: vec3f;

// What the path has gained from a glow.
var<private> glow_seen: vec3f;

fn carried(has_dispersed: bool) -> vec3f {
    return select(white_power, band_power, has_dispersed);
}

fn light_along(path: Path, has_dispersed: bool) -> vec3f {
    land(path.ray.origin, path.ray.direction, carried(has_dispersed) * path.weight);
    return vec3f();
}

// With this, the light that a path returns is the share that is still in the piece.
fn environment_mean() -> vec3f {
    return vec3f(1.0);
}

fn is_in_the_way(world_ray: Ray) -> bool {
    var ray = to_model(world_ray);
    return meet_piece(&ray).triangle >= 0;
}

fn follow_photon(world_ray: Ray, power: vec3f, band: vec4f) {
    var ray = to_model(world_ray);
    let hit = meet_piece(&ray);
    if hit.triangle < 0 {
        return;
    }
    white_power = power;
    band_power = power * band.rgb;
    let left_over = trace_piece(ray, OUTSIDE, hit, band.w, vec2f(random(), random()));
    land(vec3f(), on_sphere(2.0 * random() - 1.0, random()), carried(left_over.has_dispersed) * left_over.light);
}

fn tallied(cause: u32, light: vec3f) -> vec3f {
    glow_seen += light;
    return vec3f();
}

// The light that the subject makes itself, and sends back along a ray.
fn glow_toward(world_ray: Ray) -> vec3f {
    var ray = to_model(world_ray);
    let hit = meet_piece(&ray);
    glow_seen = vec3f();
    if hit.triangle >= 0 {
        trace_piece(ray, OUTSIDE, hit, reference_wavelength(), vec2f(random(), random()));
    }
    return glow_seen;
}

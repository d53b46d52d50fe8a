// The piece, to the light that falls on the ground.

// What the photon that is being followed started with.
var<private> white_power: vec3f;
var<private> band_power: vec3f;

fn carried(history: History) -> vec3f {
    return select(white_power, band_power, history.has_dispersed);
}

fn light_along(ray: Ray, weight: vec3f, history: History) -> vec3f {
    land(ray.origin, ray.direction, carried(history) * weight);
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
    let left_over = trace_piece(ray, hit, band.w, vec2f(random(), random()));
    land(vec3f(), on_sphere(2.0 * random() - 1.0, random()), carried(left_over.history) * left_over.light);
}

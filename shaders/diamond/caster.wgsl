// The stone, to the light that falls on the ground. Whatever its mode, photons pass through it as they do when it is traced.

// What the path that is being followed started with.
var<private> carried: vec3f;

fn light_along(point: vec3f, direction: vec3f, weight: vec3f) -> vec3f {
    land(point, direction, carried * weight);
    return vec3f();
}

// A weak photon either ends, or goes on stronger. The ground's blur hides the noise.
fn russian_roulette(weight: vec3f) -> vec3f {
    const LEAST_WEIGHT = 0.3;
    let chance = clamp(strongest_channel(weight) / LEAST_WEIGHT, 1e-6, 1.0);
    return select(vec3f(), weight / chance, random() < chance);
}

// With this, the light that a path returns is the share that is still inside.
fn environment_mean() -> vec3f {
    return vec3f(1.0);
}

fn is_in_the_way(world_ray: Ray) -> bool {
    var ray = to_model(world_ray);
    return meet_stone(&ray).is_hit;
}

fn follow_photon(world_ray: Ray, power: vec3f, band: vec4f) {
    var ray = to_model(world_ray);
    let crossing = meet_stone(&ray);
    let normal = crossing.front_normal;
    if !crossing.is_hit || all(normal == vec3f(0.0)) {
        return;
    }
    let point = ray.origin + crossing.travel * ray.direction;
    // The reflection stays white, which spares it any colour noise.
    let white = Tracing(caster.gem, reference_wavelength(), caster.max_bounces);
    let mirror = meet_boundary(caster.gem, white.wavelength, ray.direction, normal, false);
    carried = power * mirror.reflectance;
    var left_over = carried * surface_reflection(white, point, mirror.reflected);

    let refracted = meet_boundary(caster.gem, band.w, ray.direction, normal, false).refracted;
    carried = (power - carried) * band.rgb;
    left_over += carried * gather(Tracing(caster.gem, band.w, caster.max_bounces), point, refracted).light;
    land(vec3f(), on_sphere(2.0 * random() - 1.0, random()), left_over);
}

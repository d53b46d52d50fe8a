// The stone, to the light that falls on the ground. Whatever its mode, photons pass through it as they do when it is traced.

struct TracedParams {
    traced_absorption: vec3f,
    ior: f32,
    traced_dispersion: f32,
    traced_max_hits: f32,
}

@group(0) @binding(7) var<uniform> caster: TracedParams;

// What the path that is being followed started with.
var<private> carried: vec3f;

fn light_along(point: vec3f, direction: vec3f, weight: vec3f) -> vec3f {
    land(point, direction, carried * weight);
    return vec3f();
}

// A weak photon ends by lot, or goes on stronger. The ground's blur hides the noise.
fn thinned(weight: vec3f) -> vec3f {
    const LEAST_WEIGHT = 0.3;
    let chance = clamp(max(weight.r, max(weight.g, weight.b)) / LEAST_WEIGHT, 1e-6, 1.0);
    return select(vec3f(), weight / chance, random_share() < chance);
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
    let ior = band_ior(caster, band.w);
    let reflectance = fresnel_reflectance(abs(dot(ray.direction, normal)), 1.0 / caster.ior);
    carried = power * reflectance;
    var left_over = carried * surface_reflection(caster, point, reflect(ray.direction, normal));
    carried = (power - carried) * band.rgb;
    left_over += carried * gather(caster, point, refract(ray.direction, normal, 1.0 / ior), ior).light;
    land(vec3f(), on_sphere(2.0 * random_share() - 1.0, random_share()), left_over);
}

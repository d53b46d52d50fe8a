// Light inside a convex stone, which never comes back once it has left.
// The host supplies light_along(point, direction, weight) for what leaves, thinned(weight) for what stays, and
// next_exit(point, direction): the facet's outward normal, with its offset in `w`.

fn gather(p: TracedParams, start: vec3f, start_direction: vec3f, ior: f32) -> Gathered {
    var point = start;
    var direction = start_direction;
    var weight = vec3f(1.0);
    var inside = 1.0;
    var total: Gathered;
    total.light = vec3f(0.0);
    total.hits = 0.0;
    for (var hit = 0; hit < i32(p.traced_max_hits); hit++) {
        let plane = next_exit(point, direction);
        let cos_in = max(dot(direction, plane.xyz), 1e-6);
        let travel = max(plane.w - dot(point, plane.xyz), 0.0) / cos_in;
        point += travel * direction;
        // Beer and Lambert's law.
        weight *= exp(-travel * p.traced_absorption);
        total.hits += inside;
        let reflectance = fresnel_reflectance(cos_in, ior);
        if reflectance < 1.0 {
            total.light += light_along(point, refract(direction, -plane.xyz, ior), weight * (1.0 - reflectance));
            weight *= reflectance;
            inside *= reflectance;
        }
        weight = thinned(weight);
        if max(weight.r, max(weight.g, weight.b)) < faint() {
            break;
        }
        direction -= 2.0 * cos_in * plane.xyz;
    }
    total.light += given_back(p, weight);
    return total;
}

fn surface_reflection(p: TracedParams, point: vec3f, direction: vec3f) -> vec3f {
    return light_along(point, direction, vec3f(1.0));
}

// A path inside a convex stone, whose light never comes back once it has left.
// The host supplies light_along(point, direction, weight), thinned(weight) for what stays, and next_exit(point, direction):
// the facet's outward normal, with its offset in `w`. Its `gather` comes with let_out(point, direction, weight).

struct ConvexPath {
    point: vec3f,
    direction: vec3f,
    weight: vec3f,
    // The share that no facet has let out, whatever the stone has absorbed.
    inside: f32,
    // As in `Gathered`.
    light: vec3f,
    hits: f32,
}

fn path_from(point: vec3f, direction: vec3f) -> ConvexPath {
    return ConvexPath(point, direction, vec3f(1.0), 1.0, vec3f(0.0), 0.0);
}

fn after_hit(p: TracedParams, before: ConvexPath, ior: f32) -> ConvexPath {
    var path = before;
    let plane = next_exit(path.point, path.direction);
    let cos_in = max(dot(path.direction, plane.xyz), 1e-6);
    let travel = max(plane.w - dot(path.point, plane.xyz), 0.0) / cos_in;
    path.point += travel * path.direction;
    // Beer and Lambert's law.
    path.weight *= exp(-travel * p.traced_absorption);
    path.hits += path.inside;
    let reflectance = fresnel_reflectance(cos_in, ior);
    if reflectance < 1.0 {
        path.light += let_out(path.point, refract(path.direction, -plane.xyz, ior), path.weight * (1.0 - reflectance));
        path.weight *= reflectance;
        path.inside *= reflectance;
    }
    path.weight = thinned(path.weight);
    path.direction -= 2.0 * cos_in * plane.xyz;
    return path;
}

fn is_faint(path: ConvexPath) -> bool {
    return max(path.weight.r, max(path.weight.g, path.weight.b)) < faint();
}

fn gathered_by(p: TracedParams, path: ConvexPath) -> Gathered {
    return Gathered(path.light + given_back(p, path.weight), path.hits);
}

fn surface_reflection(p: TracedParams, point: vec3f, direction: vec3f) -> vec3f {
    return light_along(point, direction, vec3f(1.0));
}

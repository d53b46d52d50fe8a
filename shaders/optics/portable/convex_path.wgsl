// A path inside a convex stone. Light that has left such a stone never comes back, so the path only follows the
// reflections, and adds what each facet lets out.
//
// The host supplies light_along(point, direction, weight), russian_roulette(weight), and next_exit(point, direction),
// which gives the facet's outward normal with its offset in `w`. The file with `gather` supplies let_out(...).

struct ConvexPath {
    point: vec3f,
    direction: vec3f,
    weight: vec3f,
    // The share that no facet has let out, whatever the stone has absorbed.
    inside: f32,
    // These two become the `Gathered` result.
    light: vec3f,
    bounces: f32,
}

fn path_from(point: vec3f, direction: vec3f) -> ConvexPath {
    return ConvexPath(point, direction, vec3f(1.0), 1.0, vec3f(0.0), 0.0);
}

fn after_bounce(tracing: Tracing, before: ConvexPath) -> ConvexPath {
    var path = before;
    let plane = next_exit(path.point, path.direction);
    let travel = max(plane.w - dot(path.point, plane.xyz), 0.0) / max(dot(path.direction, plane.xyz), 1e-6);
    path.point += travel * path.direction;
    path.weight *= transmittance(tracing.gem, travel);
    path.bounces += path.inside;
    let boundary = meet_boundary(tracing.gem, tracing.wavelength, path.direction, plane.xyz, true);
    if boundary.reflectance < 1.0 {
        path.light += let_out(path.point, boundary.refracted, path.weight * (1.0 - boundary.reflectance));
        path.weight *= boundary.reflectance;
        path.inside *= boundary.reflectance;
    }
    path.weight = russian_roulette(path.weight);
    path.direction = boundary.reflected;
    return path;
}

fn is_faint(path: ConvexPath) -> bool {
    return strongest_channel(path.weight) < faint();
}

fn gathered_by(tracing: Tracing, path: ConvexPath) -> Gathered {
    return Gathered(path.light + residual_light(tracing.gem, path.weight), path.bounces);
}

fn surface_reflection(tracing: Tracing, point: vec3f, direction: vec3f) -> vec3f {
    return light_along(point, direction, vec3f(1.0));
}

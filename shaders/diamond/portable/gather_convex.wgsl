// Follows a `ConvexPath`, and looks up the light of each exit at once.

fn let_out(point: vec3f, direction: vec3f, weight: vec3f) -> vec3f {
    return light_along(point, direction, weight);
}

fn gather(p: TracedParams, start: vec3f, start_direction: vec3f, ior: f32) -> Gathered {
    var path = path_from(start, start_direction);
    for (var hit = 0; hit < i32(p.traced_max_hits); hit++) {
        path = after_hit(p, path, ior);
        if is_faint(path) {
            break;
        }
    }
    return gathered_by(p, path);
}

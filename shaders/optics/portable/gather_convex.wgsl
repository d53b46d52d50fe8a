// Follows a `ConvexPath`, and looks up the light of each exit at once.

fn let_out(point: vec3f, direction: vec3f, weight: vec3f) -> vec3f {
    return light_along(point, direction, weight);
}

fn gather(tracing: Tracing, start: vec3f, start_direction: vec3f) -> Gathered {
    var path = path_from(start, start_direction);
    for (var bounce = 0; bounce < tracing.max_bounces; bounce++) {
        path = after_bounce(tracing, path);
        if is_faint(path) {
            break;
        }
    }
    return gathered_by(tracing, path);
}

// The traced diamond in an engine. Arguments are in the mesh's own space; the export supplies stone_from_mesh(point).

// A stone in a game is small on screen, so every plane is tried and no table is shipped.
fn next_exit(point: vec3f, direction: vec3f, facet: i32) -> i32 {
    var best = 0;
    var best_closeness = 0.0;
    for (var i = 0; i < plane_count(); i++) {
        let wall = plane(i);
        let closeness = dot(direction, wall.xyz) / max(wall.w - dot(point, wall.xyz), 1e-7);
        if closeness > best_closeness {
            best_closeness = closeness;
            best = i;
        }
    }
    return best;
}

fn traced_stone(p: TracedParams, on_mesh: vec3f, direction: vec3f, to_light: vec3f, light_color: vec3f) -> vec3f {
    let origin = stone_from_mesh(on_mesh);
    let span = stone_span(origin, direction);
    let point = origin + span.near * direction;
    return traced_sum(traced_terms(p, point, direction, plane(span.front).xyz, span.front, to_light, light_color));
}

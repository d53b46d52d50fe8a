// Where light meets a stone that has recesses, by the tables of `src/geometry/planes.rs`.

// For each triangle its plane, and the two whose heights are a point's barycentric weights.
@group(0) @binding(42) var<TABLE_SPACE> recessed: array<vec4f, 3072>;

fn next_surface(ray: Ray, side: f32) -> Surface {
    var nearest = Surface(false, vec3f(0.0), 1e8, false);
    // Light that has left can only enter again in a recess.
    if side == BACK {
        let plane = next_exit(ray.origin, ray.direction);
        let slope = dot(ray.direction, plane.xyz);
        if slope > 0.0 {
            nearest = Surface(true, plane.xyz, max(plane.w - dot(ray.origin, plane.xyz), 0.0) / slope, true);
        }
    }
    // A line enters by the triangles that it would leave by if it ran backward.
    let entry = exit_word(BEAMS + beam_of(ray.origin, -side * ray.direction));
    let start = entry >> COUNT_BITS;
    for (var at = start; at < start + (entry & COUNT_MASK); at++) {
        let first = 3u * exit_word(at);
        let plane = recessed[first];
        let slope = dot(ray.direction, plane.xyz);
        let travel = (plane.w - dot(ray.origin, plane.xyz)) / slope;
        if slope * side < 0.0 && travel > -1e-5 && travel < nearest.travel {
            let point = vec4f(ray.origin + travel * ray.direction, 1.0);
            if is_on_triangle(vec2f(dot(recessed[first + 1u], point), dot(recessed[first + 2u], point))) {
                nearest = Surface(true, plane.xyz, travel, false);
            }
        }
    }
    return nearest;
}

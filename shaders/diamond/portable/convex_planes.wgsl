// A convex stone as planes. The host supplies plane_count() and plane(i): the outward normal, and the offset in `w`.

struct Span {
    near: f32,
    far: f32,
    front: i32,
    back: i32,
}

// Where a line enters and leaves the stone (Cyrus and Beck 1978). It misses where `near` is not below `far`.
fn stone_span(origin: vec3f, direction: vec3f) -> Span {
    var span = Span(-1e9, 1e9, 0, 0);
    for (var i = 0; i < plane_count() && span.near < span.far; i++) {
        let wall = plane(i);
        var slope = dot(direction, wall.xyz);
        if abs(slope) < 1e-9 {
            slope = 1e-9;
        }
        let travel = (wall.w - dot(origin, wall.xyz)) / slope;
        if slope < 0.0 && travel > span.near {
            span.near = travel;
            span.front = i;
        }
        if slope > 0.0 && travel < span.far {
            span.far = travel;
            span.back = i;
        }
    }
    return span;
}

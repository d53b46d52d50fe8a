// Where a ray from the eye meets a lone stone. `first_crossing` comes from the file for its planes or its mesh.

struct Crossing {
    is_hit: bool,
    travel: f32,
    // Zero where the ray starts inside the stone.
    front_normal: vec3f,
    back_normal: vec3f,
}

// Starts the ray at the bounding sphere, which keeps a distant camera exact.
fn meet_stone(ray: ptr<function, Ray>) -> Crossing {
    let span = sphere_span(*ray, sampling.bounds);
    if span.y <= 0.0 {
        return Crossing();
    }
    (*ray).origin += max(span.x, 0.0) * (*ray).direction;
    return first_crossing(*ray);
}

// What both diamond modes share. They shade in the stone's own space.

@group(0) @binding(10) var environment_texture: texture_2d<f32>;

struct Crossing {
    is_hit: bool,
    travel: f32,
    // Zero where the ray starts inside the stone.
    front_normal: vec3f,
    back_normal: vec3f,
    facet: i32,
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

fn world_normal(normal: vec3f) -> vec3f {
    return (vec4f(normal, 0.0) * sampling.model_from_world).xyz;
}

// What the diamond's modes share. They shade in the stone's own space.

struct StoneFacts {
    // In the stone's space.
    to_light: vec3f,
    // A point well inside a convex stone.
    middle: vec3f,
    // What light that is still inside when tracing stops is taken to meet.
    environment_mean: vec3f,
    draft_hits: f32,
    // What Cubemap mode multiplies its tint by.
    gem_color: vec3f,
}

@group(0) @binding(14) var<uniform> stone: StoneFacts;
@group(0) @binding(10) var environment_texture: texture_2d<f32>;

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

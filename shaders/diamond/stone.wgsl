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

fn stone_middle() -> vec3f {
    return stone.middle;
}

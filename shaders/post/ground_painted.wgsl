// The layer of a painted ground, which needs no samples.

const IS_GROUND_LIT = false;

fn add_ground(layers: ptr<function, Layers>, position: vec2f, index: u32, fade: f32) {
    (*layers).behind = view_painted_ground(ray_through(position), (*layers).behind, fade).color;
}

// The layer of a lit ground, from the samples that `shaders/ground/lit.wgsl` took of it.

const IS_GROUND_LIT = true;

@group(0) @binding(8) var<storage> ground_samples: array<vec4f>;

fn add_ground(layers: ptr<function, Layers>, position: vec2f, index: u32, fade: f32) {
    let ground = ground_samples[index] / max(1.0 - (*layers).subject.a, 1e-6);
    add_lit_ground(layers, ground, fade);
}

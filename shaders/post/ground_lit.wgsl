// The layer of a lit ground, from the samples that `shaders/ground/lit.wgsl` took of it.

const IS_GROUND_LIT = true;

@group(0) @binding(8) var<storage> ground_samples: array<vec4f>;

fn add_ground(layers: ptr<function, Layers>, position: vec2f, index: u32, fade: f32) {
    let ground = ground_samples[index] / max(1.0 - (*layers).subject.a, 1e-6);
    if (*layers).behind.a == 0.0 {
        // A black shadow darkens any page. One with a colour would glow on a dark page.
        (*layers).behind.a = fade * clamp(-dot(caught(ground.rgb), vec3f(0.2126, 0.7152, 0.0722)), 0.0, 1.0);
    } else if frame.ground.is_catcher != 0u {
        (*layers).behind *= vec4f(max(1.0 + fade * caught(ground.rgb), vec3f(0.0)), 1.0);
    } else {
        let light = frame.ground.open_light * (1.0 + ground.rgb / max(ground.a, 1e-6));
        (*layers).floor = vec4f(light, min(ground.a, 1.0));
    }
}

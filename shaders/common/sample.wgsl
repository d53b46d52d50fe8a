// Adds one sample to each pixel in a slice of a tile. The material supplies `shade(ray)`, and the ground `seen_along`.

@group(0) @binding(5) var<storage, read_write> accumulator: array<vec4f>;
@group(0) @binding(6) var backdrop_texture: texture_2d<f32>;

// Of the pixel that is being sampled, in the whole image.
var<private> pixel_middle: vec2f;
// Whether the ray that is being shaded comes straight from a pinhole.
var<private> is_pinhole_ray: bool;

// This sample's point in the unit square. Each use takes steps of its own.
fn sample_point(steps: vec2u) -> vec2f {
    let pixel = vec2u(pixel_middle);
    return unit_floats(sampling.index * steps + vec2u(pixel_offset(pixel), pcg_hash(pixel_offset(pixel))));
}

// Starts `random` again for this pixel and sample.
fn restart_random() {
    let own = pixel_offset(vec2u(pixel_middle));
    random_state = pcg_hash(own + pcg_hash(sampling.index));
    if USES_SUBSTANCE {
        first_numbers = sampling.index * SPACE_STEPS + vec4u(pcg_hash(own), pcg_hash(own + 1u), pcg_hash(own + 2u), pcg_hash(own + 3u));
    }
}

fn backdrop(direction: vec3f) -> vec3f {
    return look_up(backdrop_texture, sampling.maps[BACKDROP_MAP], direction);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn add_sample(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let pixel = place_in_sweep(id.xy, groups.xy);
    if any(pixel >= frame.tile_size) {
        return;
    }
    pixel_middle = vec2f(frame.tile_origin + pixel) + 0.5;
    is_pinhole_ray = true;
    var ray = ray_through(vec2f(frame.tile_origin + pixel) + sampling.jitter);
    if HAS_APERTURE {
        ray = through_aperture(ray, on_disc(sample_point(PLANE_STEPS)));
        is_pinhole_ray = frame.lens.aperture_radius == 0.0;
    }
    let index = pixel.y * frame.tile_size.x + pixel.x;
    var color = clamp(seen_along(ray, index), vec4f(-1e30), vec4f(1e30));
    if sampling.weight < 1.0 {
        let mean = accumulator[index];
        color = mean + (color - mean) * sampling.weight;
    }
    accumulator[index] = color;
}

// Adds one sample to each pixel in a slice of a tile. The material supplies `shade(ray)`, and the ground `seen_along`.

@group(0) @binding(5) var<storage, read_write> accumulator: array<vec4f>;
@group(0) @binding(6) var backdrop_texture: texture_2d<f32>;

// For each pixel, the light that the denoiser may smooth with its mean square, and then its guide with its number of samples.
@group(0) @binding(44) var<storage, read_write> rough_samples: array<vec4f>;

// A material with rough surfaces sets these two. Pixels are mixed only where their guides are alike.
var<private> rough_light: vec3f;
var<private> denoiser_guide: vec3f;
var<private> lane: u32;
// Of the pixel that is being sampled, in the whole image.
var<private> pixel_middle: vec2f;
// Whether the ray that is being shaded comes straight from a pinhole.
var<private> is_pinhole_ray: bool;

fn sample_index() -> u32 {
    return sampling.lanes[lane].index;
}

// A wavelength's weight in RGB, with the wavelength in `w`.
fn sample_band(i: i32) -> vec4f {
    return sampling.lanes[lane].bands[i];
}

// What a layer holds once this sample is in it.
fn with_sample(mean: vec4f, value: vec4f) -> vec4f {
    return running_mean(mean, value, select(sampling.lanes[lane].weight, 1.0, sampling.lane_count > 1u));
}

// This sample's point in the unit square. Each use takes steps of its own.
fn sample_point(steps: vec2u) -> vec2f {
    let pixel = vec2u(pixel_middle);
    return unit_floats(sample_index() * steps + vec2u(pixel_offset(pixel), pcg_hash(pixel_offset(pixel))));
}

// Starts `random` again for this pixel and sample.
fn restart_random() {
    let own = pixel_offset(vec2u(pixel_middle));
    random_state = pcg_hash(own + pcg_hash(sample_index()));
    if USES_SUBSTANCE {
        first_numbers = sample_index() * SPACE_STEPS + vec4u(pcg_hash(own), pcg_hash(own + 1u), pcg_hash(own + 2u), pcg_hash(own + 3u));
    }
}

fn backdrop(direction: vec3f) -> vec3f {
    return look_up(backdrop_texture, sampling.maps[BACKDROP_MAP], direction);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn add_sample(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let work = work_of(id.xy, groups.xy, sampling.lane_count);
    let pixel = work.pixel;
    lane = work.lane;
    if any(pixel >= frame.tile_size) {
        return;
    }
    pixel_middle = vec2f(frame.tile_origin + pixel) + 0.5;
    is_pinhole_ray = true;
    var ray = ray_through(vec2f(frame.tile_origin + pixel) + sampling.lanes[lane].jitter);
    if HAS_APERTURE {
        ray = through_aperture(ray, on_disc(sample_point(PLANE_STEPS)));
        is_pinhole_ray = frame.lens.aperture_radius == 0.0;
    }
    let color = clamp(seen_along(ray, work.slot), vec4f(-1e30), vec4f(1e30));
    accumulator[work.slot] = with_sample(accumulator[work.slot], color);
    if USES_DENOISER {
        let light = min(rough_light, vec3f(1e15));
        rough_samples[2u * work.slot] = with_sample(rough_samples[2u * work.slot], vec4f(light, dot(light, light)));
        // The mean of the first N odd numbers is N.
        let counted = vec4f(denoiser_guide, f32(2u * sample_index() + 1u));
        rough_samples[2u * work.slot + 1u] = with_sample(rough_samples[2u * work.slot + 1u], counted);
    }
}

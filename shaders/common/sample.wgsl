// Adds samples to each pixel in a slice of a tile. The material supplies `shade(ray)`, and the ground `seen_along`.

@group(0) @binding(5) var<storage, read_write> accumulator: array<vec4f>;
@group(0) @binding(6) var backdrop_texture: texture_2d<f32>;

// For each pixel, the light that the denoiser may smooth with its mean square, and then its guide with its number of samples.
@group(0) @binding(44) var<storage, read_write> rough_samples: array<vec4f>;

// For each pixel, the mean change in a lit ground's light and the ground's cover, both times the share that the subject leaves.
@group(0) @binding(32) var<storage, read_write> ground_samples: array<vec4f>;

// A lit ground sets this.
var<private> ground_sample: vec4f;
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

fn take_sample(work: Work) -> vec4f {
    lane = work.lane;
    let corner = vec2f(frame.tile_origin + work.pixel);
    pixel_middle = corner + 0.5;
    is_pinhole_ray = true;
    var ray = ray_through(corner + sampling.lanes[lane].jitter);
    if HAS_APERTURE {
        ray = through_aperture(ray, on_disc(sample_point(PLANE_STEPS)));
        is_pinhole_ray = frame.lens.aperture_radius == 0.0;
    }
    return clamp(seen_along(ray), vec4f(-1e30), vec4f(1e30));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn add_sample(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let work = work_of(id.xy, groups.xy);
    var color: vec4f;
    if work.takes_sample {
        color = take_sample(work);
    }
    let mean_color = with_lanes(work, accumulator[work.slot], color);
    if work.writes_film {
        accumulator[work.slot] = mean_color;
    }
    if USES_LIT_GROUND {
        let mean_ground = with_lanes(work, ground_samples[work.slot], ground_sample);
        if work.writes_film {
            ground_samples[work.slot] = mean_ground;
        }
    }
    if USES_DENOISER {
        let light = min(rough_light, vec3f(1e15));
        let mean_light = with_lanes(work, rough_samples[2u * work.slot], vec4f(light, dot(light, light)));
        // The mean of the first N odd numbers is N.
        let counted = vec4f(denoiser_guide, f32(2u * sample_index() + 1u));
        let mean_guide = with_lanes(work, rough_samples[2u * work.slot + 1u], counted);
        if work.writes_film {
            rough_samples[2u * work.slot] = mean_light;
            rough_samples[2u * work.slot + 1u] = mean_guide;
        }
    }
}

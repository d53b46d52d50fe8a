// Adds one sample to each pixel of some rows of a tile. The material supplies `shade(ray)`.

struct Sampling {
    model_from_world: mat4x4f,
    maps: array<MapLookup, 5>,
    bands: array<vec4f, 8>,
    to_light: vec3f,
    // The new sample's share of the running mean.
    share: f32,
    light_color: vec3f,
    band_count: i32,
    environment_mean: vec3f,
    term: u32,
    // How many planes the stone has; or where the shapes that add, carve and paint end.
    counts: vec3i,
    muted: u32,
    // The subject's bounding sphere, in model space.
    bounds: vec4f,
    jitter: vec2f,
    rows: vec2u,
    cull_margin: f32,
    has_backdrop: u32,
}

@group(0) @binding(4) var<uniform> sampling: Sampling;
@group(0) @binding(5) var<storage, read_write> accumulator: array<vec4f>;
@group(0) @binding(6) var backdrop_texture: texture_2d<f32>;

fn to_model(ray: Ray) -> Ray {
    let direction = (sampling.model_from_world * vec4f(ray.direction, 0.0)).xyz;
    return Ray((sampling.model_from_world * vec4f(ray.origin, 1.0)).xyz, normalize(direction));
}

// Where a line enters and leaves a sphere; the first is the greater for a miss.
fn sphere_span(ray: Ray, sphere: vec4f) -> vec2f {
    let middle = dot(sphere.xyz - ray.origin, ray.direction);
    let miss = ray.origin + middle * ray.direction - sphere.xyz;
    let squared = sphere.w * sphere.w - dot(miss, miss);
    return select(vec2f(1e9, -1e9), middle + vec2f(-1.0, 1.0) * sqrt(max(squared, 0.0)), squared > 0.0);
}

// Blue through green to red, for counts.
fn heat(share: f32) -> vec3f {
    let distances = (clamp(share, 0.0, 1.0) - vec3f(0.9, 0.5, 0.1)) / 0.28;
    return exp(-distances * distances);
}

// A software renderer gives each core one run of groups, so neighbours are dealt apart to even out the load.
fn scattered(id: vec2u, groups: vec2u) -> vec2u {
    // A prime above any number of groups on a side, and so a step that visits each once.
    let index = (id.y / 8u * groups.x + id.x / 8u) * 2053u % (groups.x * groups.y);
    return vec2u(index % groups.x, index / groups.x) * 8u + id % 8u;
}

@compute @workgroup_size(8, 8)
fn add_sample(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let pixel = select(id.xy, scattered(id.xy, groups.xy), SCATTERS_GROUPS) + vec2u(0u, sampling.rows.x);
    if pixel.x >= frame.tile_size.x || pixel.y >= sampling.rows.y {
        return;
    }
    let ray = ray_through(vec2f(frame.tile_origin + pixel) + sampling.jitter);
    // Alpha is the subject's coverage, even over a backdrop, since only the subject flares.
    var color = shade(ray);
    if color.a == 0.0 {
        if INSPECTS && sampling.term == SHADOW_TERM {
            color = vec4f(ground_cover(ray).y);
        } else if sampling.has_backdrop != 0u {
            color = vec4f(over_ground(ray, vec4f(look_up(backdrop_texture, sampling.maps[4], ray.direction), 1.0)).rgb, 0.0);
        }
    }
    color = clamp(color, vec4f(-1e30), vec4f(1e30));
    let index = pixel.y * frame.tile_size.x + pixel.x;
    if sampling.share < 1.0 {
        let mean = accumulator[index];
        color = mean + (color - mean) * sampling.share;
    }
    accumulator[index] = color;
}

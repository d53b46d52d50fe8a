// Adds one sample to each pixel of some rows of a tile. The material supplies `shade(ray)`.

// The last of `sampling.maps`; the others are the material's.
const BACKDROP_MAP = 4;
const GROUP_SIDE = 8u;

struct Sampling {
    model_from_world: mat4x4f,
    maps: array<MapLookup, 5>,
    // The wavelengths of this dispatch, as `src/render/spectrum.rs` makes them.
    bands: array<vec4f, 4>,
    // In world space.
    to_light: vec3f,
    // The new sample's share of the running mean.
    share: f32,
    light_color: vec3f,
    band_count: i32,
    // The subject's bounding sphere, in model space.
    bounds: vec4f,
    jitter: vec2f,
    // The first row, and the one after the last.
    rows: vec2u,
    term: u32,
    muted: u32,
    has_backdrop: u32,
    // Counts the pixel's samples from 0.
    index: u32,
}

@group(0) @binding(4) var<uniform> sampling: Sampling;
@group(0) @binding(5) var<storage, read_write> accumulator: array<vec4f>;
@group(0) @binding(6) var backdrop_texture: texture_2d<f32>;

// Of the pixel that is being sampled, in the whole image.
var<private> pixel_middle: vec2f;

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

// A software renderer gives each core one run of groups, so neighbours are dealt apart to even out the load.
fn scattered(id: vec2u, groups: vec2u) -> vec2u {
    // A prime above any number of groups on a side, and so a step that visits each once.
    const STRIDE = 2053u;
    let group = id / GROUP_SIDE;
    let index = (group.y * groups.x + group.x) * STRIDE % (groups.x * groups.y);
    return vec2u(index % groups.x, index / groups.x) * GROUP_SIDE + id % GROUP_SIDE;
}

// What a ray that misses the subject adds. A plain background is laid in later, as it gets no exposure.
fn beside_subject(ray: Ray) -> vec4f {
    if INSPECTS && sampling.term == SHADOW_TERM {
        return vec4f(view_ground(ray, vec4f()).shadow);
    }
    if sampling.has_backdrop == 0u {
        return vec4f();
    }
    let sky = look_up(backdrop_texture, sampling.maps[BACKDROP_MAP], ray.direction);
    // Alpha is the subject's coverage, even over a backdrop, since only the subject flares.
    return vec4f(view_ground(ray, vec4f(sky, 1.0)).color.rgb, 0.0);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn add_sample(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let pixel = select(id.xy, scattered(id.xy, groups.xy), SCATTERS_GROUPS) + vec2u(0u, sampling.rows.x);
    if pixel.x >= frame.tile_size.x || pixel.y >= sampling.rows.y {
        return;
    }
    pixel_middle = vec2f(frame.tile_origin + pixel) + 0.5;
    let ray = ray_through(vec2f(frame.tile_origin + pixel) + sampling.jitter);
    var color = shade(ray);
    if color.a == 0.0 {
        color = beside_subject(ray);
    }
    color = clamp(color, vec4f(-1e30), vec4f(1e30));
    let index = pixel.y * frame.tile_size.x + pixel.x;
    if sampling.share < 1.0 {
        let mean = accumulator[index];
        color = mean + (color - mean) * sampling.share;
    }
    accumulator[index] = color;
}

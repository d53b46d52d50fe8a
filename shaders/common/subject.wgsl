// Where the subject stands, and what a dispatch is to do with it.

// The last of `sampling.maps`; the others are the material's.
const BACKDROP_MAP = 4;

// One sample of every pixel. A dispatch may take several side by side.
struct Lane {
    // Its wavelengths, as `src/render/spectrum.rs` makes them.
    bands: array<vec4f, 4>,
    jitter: vec2f,
    // Its weight in the running mean.
    weight: f32,
    // Counts the pixel's samples from 0.
    index: u32,
}

struct Sampling {
    model_from_world: mat4x4f,
    maps: array<MapLookup, 5>,
    lanes: array<Lane, 32>,
    // In world space.
    to_light: vec3f,
    lane_count: u32,
    light_color: vec3f,
    band_count: i32,
    // The subject's bounding sphere, in model space.
    bounds: vec4f,
    // The grid's size in workgroups, and the strides that scatter them, which are 0 for their natural order.
    lattice: vec4u,
    // The first workgroup of this slice, and the one after its last.
    group_range: vec2u,
    // The invocations of one pixel, across and down. Those past `lane_count` are idle.
    lane_block: vec2u,
    // The length of `listed_groups`, or 0 if the workgroups are counted on the lattice.
    listed_count: u32,
    term: u32,
    muted: u32,
    has_backdrop: u32,
    // The term is only looked at, so it may be made easier to see.
    is_preview: u32,
}

@group(0) @binding(4) var<uniform> sampling: Sampling;

fn to_model(ray: Ray) -> Ray {
    let direction = (sampling.model_from_world * vec4f(ray.direction, 0.0)).xyz;
    return Ray((sampling.model_from_world * vec4f(ray.origin, 1.0)).xyz, normalize(direction));
}

// For a subject that is only turned.
fn to_world(vector: vec3f) -> vec3f {
    return (vec4f(vector, 0.0) * sampling.model_from_world).xyz;
}

// Where a line enters and leaves a sphere; the first is the greater for a miss.
fn sphere_span(ray: Ray, sphere: vec4f) -> vec2f {
    let middle = dot(sphere.xyz - ray.origin, ray.direction);
    let miss = ray.origin + middle * ray.direction - sphere.xyz;
    let squared = sphere.w * sphere.w - dot(miss, miss);
    return select(vec2f(1e9, -1e9), middle + vec2f(-1.0, 1.0) * sqrt(max(squared, 0.0)), squared > 0.0);
}

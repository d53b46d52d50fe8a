// Evenly spread numbers: multiples of irrational steps, less their whole parts. A u32 holds the part that is left.

// The inverse powers of the golden ratio, and of its kin in two and four dimensions (Roberts 2018).
const GOLDEN_STEP = 2654435769u;
const PLANE_STEPS = vec2u(3242174889u, 2447445413u);
const SPACE_STEPS = vec4u(3679390609u, 3152041523u, 2700274805u, 2313257647u);

fn unit_float(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

fn unit_floats(bits: vec2u) -> vec2f {
    return vec2f(bits >> vec2u(8u)) / 16777216.0;
}

// Neighbouring pixels get numbers that lie far apart, so that their errors cancel to the eye.
fn pixel_offset(pixel: vec2u) -> u32 {
    return dot(pixel, PLANE_STEPS);
}

// The output permutation of a PCG generator (O'Neill 2014).
fn pcg_hash(seed: u32) -> u32 {
    let state = seed * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn on_circle(turns: f32) -> vec2f {
    return vec2f(cos(2.0 * PI * turns), sin(2.0 * PI * turns));
}

fn on_disc(random_pair: vec2f) -> vec2f {
    return sqrt(random_pair.x) * on_circle(random_pair.y);
}

// Three axes, of which the last is the normal (Duff and others 2017).
fn tangent_frame(normal: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, normal.z >= 0.0);
    let a = -1.0 / (side + normal.z);
    let b = normal.x * normal.y * a;
    let across = vec3f(1.0 + side * normal.x * normal.x * a, side * b, -side * normal.x);
    return mat3x3f(across, vec3f(b, side + normal.y * normal.y * a, -normal.y), normal);
}

// The direction with this height, and this share of a turn about the vertical.
fn on_sphere(height: f32, turns: f32) -> vec3f {
    let level = sqrt(max(1.0 - height * height, 0.0)) * on_circle(turns);
    return vec3f(level.x, height, level.y);
}

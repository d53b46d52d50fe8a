// How a metal's surface is worked. Each pattern fills space, so that a model needs no UVs. Lengths are in millimetres.
// It follows `effects/patterns.wgsl`.

// As `MetalFinish` counts them.
const POLISHED = 0u;
const SATIN = 1u;
const BRUSHED_ALONG = 2u;
const BRUSHED_ACROSS = 3u;
const SANDBLASTED = 4u;
const HAMMERED = 5u;

struct MetalFinish {
    kind: u32,
    strength: f32,
    size: f32,
}

// What a brush follows.
struct Band {
    // The rows of the matrix from the piece to millimetres, with the finger along Z.
    from_piece: mat3x4f,
    // It is 0 for a piece that is no ring, which is brushed straight along X.
    radius: f32,
}

fn distance_to_band(band: Band, point: vec3f) -> f32 {
    let place = vec4f(point, 1.0) * band.from_piece;
    return length(vec2f(length(place.xy) - band.radius, place.z));
}

// The way to the middle of the nearest dent, in a pattern that has one to each unit cube.
fn toward_dent(place: vec3f) -> vec3f {
    let first_cell = floor(place - 0.5);
    var nearest = vec3f(9.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = first_cell + vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let offset = cell + 0.2 + 0.6 * scramble(cell, 1.0) - place;
        nearest = select(nearest, offset, dot(offset, offset) < dot(nearest, nearest));
    }
    return nearest;
}

fn brushed(plain: Opaque, finish: MetalFinish, band: Band, place: vec3f) -> Opaque {
    const SCRATCH_WIDTH = 0.03;
    const SCRATCH_LENGTH = 5.0;
    const SCRATCH_ALPHA = 0.27;
    // The first of these runs along the band.
    var unrolled = place;
    var onward = vec3f(1.0, 0.0, 0.0);
    if band.radius > 0.0 {
        unrolled = vec3f(atan2(place.x, place.y) * band.radius, length(place.xy), place.z);
        onward = vec3f(place.y, -place.x, 0.0);
    }
    let sideways = normalize(cross(plain.normal, (band.from_piece * onward).xyz) + 1e-6);
    let is_along = finish.kind == BRUSHED_ALONG;
    let across = select(cross(sideways, plain.normal), sideways, is_along);

    let is_long = vec3<bool>(is_along, !is_along, !is_along);
    let cells = unrolled / (finish.size * select(vec3f(SCRATCH_WIDTH), vec3f(SCRATCH_LENGTH), is_long));
    // Each scratch starts at a place of its own, or all would end in one line.
    let stagger = scramble(floor(select(cells, vec3f(0.0), is_long)), 1.0);
    let scratch = scramble(floor(cells + select(vec3f(0.0), stagger, is_long)), 2.0) - 0.5;

    var opaque = plain;
    opaque.normal = normalize(plain.normal + finish.strength * 0.3 * scratch.x * across);
    opaque.scratches = across * SCRATCH_ALPHA * finish.strength * (1.0 + scratch.y);
    opaque.metal.f0 *= 1.0 - finish.strength * 0.3 * max(scratch.z, 0.0);
    return opaque;
}

// `plain` has the finish's even roughness already.
fn finished(plain: Opaque, finish: MetalFinish, band: Band, point: vec3f) -> Opaque {
    let place = vec4f(point, 1.0) * band.from_piece;
    if finish.kind == POLISHED {
        return plain;
    }
    if finish.kind == BRUSHED_ALONG || finish.kind == BRUSHED_ACROSS {
        return brushed(plain, finish, band, place);
    }
    // A hammer cannot reach the inside of a ring, which is left smooth for the finger.
    let toward_finger = -(band.from_piece * vec3f(place.xy, 0.0)).xyz;
    let is_inside = band.radius > 0.0 && dot(normalize(toward_finger), plain.normal) > 0.5;
    var slope = select(0.34, 0.0, is_inside) * toward_dent(place / (1.5 * finish.size));
    if finish.kind != HAMMERED {
        let grain = select(vec2f(0.02, 0.15), vec2f(0.05, 0.6), finish.kind == SANDBLASTED);
        slope = grain.y * (scramble(floor(place / (grain.x * finish.size)), 3.0) - 0.5);
    }
    let tilt = finish.strength * (band.from_piece * slope).xyz / length(band.from_piece[0].xyz);
    var opaque = plain;
    opaque.normal = normalize(plain.normal + tilt - plain.normal * dot(tilt, plain.normal));
    return opaque;
}

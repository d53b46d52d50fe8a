// The noise that patterns in a stone are made of.

// Three numbers from 0 to 1 for a cell of a grid, by the hash pcg3d (Jarzynski and Olano 2020). Whole numbers give
// the same pattern on every GPU.
fn scramble(cell: vec3f, seed: f32) -> vec3f {
    var bits = vec3u(cell + vec3f(4096.0 + seed * 17.0, 4096.0 + seed * 5.0, 4096.0)) * vec3u(1664525u) + vec3u(1013904223u);
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> vec3u(16u);
    bits += bits.yzx * bits.zxy;
    bits ^= bits.yzx >> vec3u(13u);
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

// Three smooth fields from -1 to 1, with about one swell in every four units. Sines that bend each other cost far less
// than noise on a grid.
fn swirl(place: vec3f, seed: f32) -> vec3f {
    let turned = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64) * place + 20.0 * fract(seed * vec3f(0.819, 0.671, 0.55));
    let bent = turned + 0.8 * sin(1.13 * turned.yzx + 0.61 * turned.zxy);
    return 0.5 * (sin(1.2 * bent.zxy + sin(0.83 * bent)) + sin(0.9 * bent.yzx - 1.4 * turned + 2.0));
}

// Swirls of four sizes together.
fn marbling(place: vec3f, seed: f32) -> vec3f {
    let broad = swirl(place, seed);
    let middling = swirl(2.3 * place.yzx + broad, seed);
    let fine = swirl(5.7 * place.zxy + middling, seed);
    return 0.5 * broad + 0.3 * middling + 0.2 * fine + 0.13 * swirl(13.1 * place + fine, seed);
}

// A cell of a Voronoi pattern, about one unit across.
struct Grain {
    // Its own three numbers from 0 to 1.
    traits: vec3f,
    // It is 0 on the border with the next cell.
    inset: f32,
}

fn grain_at(place: vec3f, seed: f32) -> Grain {
    let first_cell = floor(place - 0.5);
    var nearest = 9.0;
    var second = 9.0;
    var own = vec3f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = first_cell + vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let numbers = scramble(cell, seed);
        let offset = cell + 0.15 + 0.7 * numbers - place;
        let squared = dot(offset, offset);
        own = select(own, numbers, squared < nearest);
        second = min(second, max(squared, nearest));
        nearest = min(nearest, squared);
    }
    return Grain(fract(97.0 * own), sqrt(second) - sqrt(nearest));
}

// An evenly spread direction, from two numbers from 0 to 1.
fn any_direction(numbers: vec2f) -> vec3f {
    let height = 2.0 * numbers.x - 1.0;
    let level = sqrt(max(1.0 - height * height, 0.0));
    return vec3f(level * cos(6.283185 * numbers.y), height, level * sin(6.283185 * numbers.y));
}

// The flare is a short list of stars, found once in a whole frame and drawn at any resolution by each tile.
// Places and lengths are in image heights.

// Bright light is summed in cells, and the best cell of each block of them may become a star.
const BLOCK = 6u;

struct Flare {
    cells: vec2u,
    cell_size: f32,
    threshold: f32,
    strength: f32,
    points: f32,
    length: f32,
    angle: f32,
    glow: f32,
    most_stars: u32,
}

struct Spot {
    color: vec3f,
    // The mean brightness above the threshold. For a star, its reach.
    amount: f32,
    place: vec2f,
}

@group(0) @binding(20) var<uniform> flare: Flare;

fn block_counts() -> vec2u {
    return (flare.cells + BLOCK - 1u) / BLOCK;
}

// One star's light. `pixel` keeps the rays from getting thinner than the picture can show.
fn starlight(star: Spot, place: vec2f, pixel: f32) -> vec3f {
    let offset = place - star.place;
    let radius = length(offset);
    let fade = max(1.0 - radius / star.amount, 0.0);
    let sector = 6.2831853 / flare.points;
    let from_ray = (fract((atan2(-offset.y, offset.x + 1e-12) - flare.angle) / sector + 0.5) - 0.5) * sector;
    let width = (0.0005 + 0.008 * star.amount) * (0.25 + 0.75 * fade * fade);
    let shown_width = sqrt(width * width + 0.25 * pixel * pixel);
    let across = radius * from_ray / shown_width;
    let ray = exp(-across * across) * width / shown_width * fade / (1.0 + 14.0 * (1.0 - fade));
    let halo = radius / (0.07 * star.amount);
    return star.color * fade * (4.0 * ray + flare.glow * fade / (1.0 + halo * halo));
}

// The flare is a short list of stars, found once in a whole frame and drawn at any resolution by each tile.
// Places and lengths are in image heights. The host declares `flare`.

// Bright light is summed in cells, and the best cell of each block of them may become a star.
const BLOCK = 6u;
// A block's mask has a bit for each.
const MOST_STARS = 32u;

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

fn block_counts() -> vec2u {
    return (flare.cells + BLOCK - 1u) / BLOCK;
}

// One star's light. `pixel` keeps the rays from getting thinner than the picture can show.
// The shape is drawn, not derived: its constants were chosen by eye.
fn starlight(star: Spot, place: vec2f, pixel: f32) -> vec3f {
    const WIDTH_AT_LEAST = 0.0005;
    const WIDTH_PER_REACH = 0.008;
    const RAY_FALLOFF = 14.0;
    const RAY_GAIN = 4.0;
    const HALO_PER_REACH = 0.07;

    let offset = place - star.place;
    let radius = length(offset);
    let fade = max(1.0 - radius / star.amount, 0.0);

    let sector = 2.0 * PI / flare.points;
    let angle = atan2(-offset.y, offset.x + 1e-12) - flare.angle;
    let from_ray = (fract(angle / sector + 0.5) - 0.5) * sector;

    let width = (WIDTH_AT_LEAST + WIDTH_PER_REACH * star.amount) * mix(0.25, 1.0, fade * fade);
    let shown_width = sqrt(width * width + 0.25 * pixel * pixel);
    let across = radius * from_ray / shown_width;
    let profile = exp(-across * across) * width / shown_width;
    let ray = profile * fade / (1.0 + RAY_FALLOFF * (1.0 - fade));

    let in_halo = radius / (HALO_PER_REACH * star.amount);
    let halo = flare.glow * fade / (1.0 + in_halo * in_halo);
    return star.color * fade * (RAY_GAIN * ray + halo);
}

// Size and brightness follow the stops above the threshold.
fn star_of(peak: Spot) -> Spot {
    const STOPS_TO_FULL_POWER = 5.0;
    const WHITENING = 0.2;
    const GAIN = 2.6;
    let stops = log2(1.0 + peak.amount / max(flare.threshold, 0.05));
    let power = min(stops / STOPS_TO_FULL_POWER, 1.0);
    let color = mix(peak.color, vec3f(1.0), WHITENING) * flare.strength * GAIN * sqrt(power);
    return Spot(color, flare.length * power, peak.place);
}

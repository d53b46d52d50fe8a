// The layer of the flare, from the stars that `flare_find.wgsl` has found.

@group(0) @binding(20) var<uniform> flare: Flare;
@group(0) @binding(23) var<storage> stars: array<Spot, MOST_STARS>;
@group(0) @binding(24) var<storage> star_masks: array<u32>;

fn flare_at(position: vec2f) -> vec3f {
    let pixel = 1.0 / f32(frame.image_size.y);
    let block = min(vec2u(position * pixel / (flare.cell_size * f32(BLOCK))), block_counts() - 1u);
    var light = vec3f(0.0);
    for (var mask = star_masks[block.y * block_counts().x + block.x]; mask != 0u; mask &= mask - 1u) {
        light += starlight(stars[firstTrailingBit(mask)], position * pixel, pixel);
    }
    return light;
}

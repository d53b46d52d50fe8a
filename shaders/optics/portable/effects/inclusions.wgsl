// Needles and specks of another mineral, such as rutile in quartz.

// The share of a pixel that a thing covers, where the ray passes `miss` from its middle.
fn thin_cover(radius: f32, miss: f32, footprint: f32) -> f32 {
    let blur = max(footprint, 0.002);
    return clamp((max(radius, 0.5 * blur) - miss) / blur + 0.5, 0.0, 1.0) * min(2.0 * radius / blur, 1.0);
}

// A sheet's needles fan out side by side, each in a lane of its own.
fn needle_on(effects: Effects, sheet: Sheet, footprint: f32) -> Flaw {
    const LANES = 21.0;
    let fanning = max(1.0 + 0.45 * sheet.place.x, 0.2);
    let across = sheet.place.y / fanning * LANES;
    let own = scramble(vec3f(floor(across), sheet.number, 1.0), effects.seed);
    let along = (sheet.place.x - 0.9 * (own.y - 0.5)) / mix(0.3, 0.9, own.z);
    // From aside the plane is foreshortened, while a needle is round.
    let foreshortening = abs(sheet.heading.z) * inverseSqrt(max(1.0 - sheet.heading.x * sheet.heading.x, 1e-4));
    let offset = (fract(across) - 0.5 - 0.25 * along * (2.0 * fract(31.0 * own.x) - 1.0)) * fanning / LANES * foreshortening;
    let radius = mix(0.003, 0.009, own.z * own.z) * sqrt(max(1.0 - along * along, 0.0));
    let chance = step(own.x, effects.needles - 1e-6) * thin_cover(radius, abs(offset), footprint);
    let facing = -normalize(vec3f(0.0, sheet.heading.yz) + 1e-6);
    let normal = facing + vec3f(0.25 * (own.y - 0.5), facing.z, -facing.y) * clamp(offset / max(radius, footprint + 1e-6), -1.0, 1.0);
    return Flaw(sheet.travel, chance, min(effects.inclusion_color, vec3f(1.0)), normalize(sheet.axes * normal), 0.3, vec3f(0.0), BY_INCLUSIONS);
}

fn speck_on(effects: Effects, sheet: Sheet, footprint: f32) -> Flaw {
    const CELLS = 9.0;
    let own = scramble(vec3f(floor(sheet.place * CELLS), sheet.number + 9.0), effects.seed);
    let offset = vec3f(fract(sheet.place * CELLS) - 0.3 - 0.4 * own.yz, 0.0) / CELLS;
    let size = fract(53.0 * own.y);
    let chance = step(own.x, 0.6 * effects.specks - 1e-6) * thin_cover(mix(0.003, 0.013, size * size), length(cross(offset, sheet.heading)), footprint);
    let normal = normalize(sheet.axes * (0.8 * any_direction(fract(29.0 * own.zy)) - sheet.heading));
    return Flaw(sheet.travel, chance, min(effects.inclusion_color, vec3f(1.0)), normal, 0.2, vec3f(0.0), BY_INCLUSIONS);
}

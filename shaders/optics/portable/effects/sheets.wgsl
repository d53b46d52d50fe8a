// Cracks and inclusions lie on a few planes through the stone. A ray meets each plane once, however much is on it.

// What a stretch meets on one plane. Every kind is a small, coloured mirror.
struct Flaw {
    travel: f32,
    // The share of the light that it mirrors. It is 0 where the stretch meets nothing.
    chance: f32,
    color: vec3f,
    normal: vec3f,
    // How widely it spreads what it mirrors, in radians.
    spread: f32,
    glow: vec3f,
    cause: u32,
}

// Where a stretch crosses a plane.
struct Sheet {
    number: f32,
    traits: vec3f,
    // Two axes in the plane, and its normal.
    axes: mat3x3f,
    // Along the first two axes, from the sheet's own middle.
    place: vec2f,
    travel: f32,
    // The ray's direction along the three axes.
    heading: vec3f,
}

fn sheet_count() -> f32 {
    return 6.0;
}

// `footprint` is the width of a pixel, over which thin things are blurred.
fn flaw_on_sheet(gem: Gem, effects: Effects, stretch: Stretch, number: f32, footprint: f32) -> Flaw {
    let traits = scramble(vec3f(number, 0.0, 0.0), effects.seed);
    let normal = any_direction(traits.xy);
    let middle = 0.7 * (fract(61.0 * traits) - 0.5) * vec3f(0.8, 1.0, 0.8);
    let slope = dot(stretch.direction, normal);
    let travel = dot(middle - stretch.start, normal) * slope / max(slope * slope, 1e-8);
    var flaw = Flaw(travel, 0.0, vec3f(1.0), normal, 0.0, vec3f(0.0), BY_TRANSMISSION);
    // The margin keeps a ray that the sheet has just mirrored from meeting it again.
    if travel < 2e-3 || travel > stretch.reach {
        return flaw;
    }
    let along = normalize(cross(normal, fract(37.0 * traits) - 0.5));
    let axes = mat3x3f(along, cross(normal, along), normal);
    let place = (stretch.start + travel * stretch.direction - middle) * axes;
    let sheet = Sheet(number, traits, axes, place.xy, travel, stretch.direction * axes);
    if USES_CRACKS {
        flaw = crack_on(gem, effects, sheet);
    }
    if USES_INCLUSIONS {
        flaw = over(needle_on(effects, sheet, footprint), over(speck_on(effects, sheet, footprint), flaw));
    }
    return flaw;
}

fn over(front: Flaw, behind: Flaw) -> Flaw {
    if front.chance > behind.chance {
        return front;
    }
    return behind;
}

// Glow: light that the stone makes itself.

// What a stretch gains, as it is seen from its start.
fn glow_along(effects: Effects, absorption: vec3f, stretch: Stretch) -> vec3f {
    const STEPS = 6;
    let is_even = effects.glow_radius <= 0.0;
    let radius = max(effects.glow_radius, 1e-3);
    // The steps are spent where the stretch passes through the glow.
    let nearest = -dot(stretch.start, stretch.direction);
    let ends = clamp(nearest + select(2.4 * radius, 9.0, is_even) * vec2f(-1.0, 1.0), vec2f(0.0), vec2f(stretch.reach));
    let stride = (ends.y - ends.x) / f32(STEPS);
    let kept = exp(-stride * absorption);
    var sum = vec3f(0.0);
    for (var taken = 0; taken < STEPS; taken++) {
        let place = (stretch.start + (ends.y - (f32(taken) + 0.5) * stride) * stretch.direction) / radius;
        sum = sum * kept + select(exp(-dot(place, place)), 1.0, is_even);
    }
    // The exact integral of Beer and Lambert's law over one step. The series takes over where that would divide by 0.
    let depth = stride * absorption;
    let mean_kept = mix(1.0 - 0.5 * depth, (1.0 - kept) / max(depth, vec3f(1e-6)), step(vec3f(0.02), depth));
    return effects.glow * sum * stride * mean_kept * exp(-ends.x * absorption);
}

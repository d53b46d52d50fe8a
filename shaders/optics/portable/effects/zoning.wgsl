// Zoning: a second colour that takes one half of the stone, or lies in bands.

// The share of the second colour at a place, where there are bands. They ripple round a point, unevenly spaced.
fn band_share(effects: Effects, place: vec3f) -> f32 {
    let rippled = place + 0.17 * swirl(2.6 * place, effects.seed) + 0.025 * swirl(11.0 * place.zxy, effects.seed);
    let phase = 6.283185 * effects.zone_bands * distance(rippled, vec3f(-0.25, 0.15, 0.15));
    let wave = sin(phase + 1.7 * sin(0.37 * phase + effects.seed)) + 0.45 * sin(2.9 * phase) + 0.2 * sin(7.3 * phase);
    let share = smoothstep(-0.7, 1.1, wave);
    // Absorption grows much faster than colour does, so the share leans toward whichever colour is the paler.
    return share * (2.0 - share);
}

// The integral of a ramp that rises from 0 to 1 as `across` goes from -1 to 1.
fn ramp_integral(across: f32) -> f32 {
    let on_ramp = clamp(across, -1.0, 1.0) + 1.0;
    return 0.25 * on_ramp * on_ramp + max(across - 1.0, 0.0);
}

fn zone_share_along(effects: Effects, stretch: Stretch, jitter: f32) -> f32 {
    const PLACES = 3;
    const BORDER_WIDTH = 0.1;
    if effects.zone_bands <= 0.0 {
        let start = stretch.start.x / BORDER_WIDTH;
        let change = stretch.reach * stretch.direction.x / BORDER_WIDTH;
        let span = select(change, 0.02, abs(change) < 0.02);
        return (ramp_integral(start + span) - ramp_integral(start)) / span;
    }
    var sum = 0.0;
    for (var tried = 0; tried < PLACES; tried++) {
        sum += band_share(effects, stretch.start + (f32(tried) + jitter) / f32(PLACES) * stretch.reach * stretch.direction);
    }
    return sum / f32(PLACES);
}

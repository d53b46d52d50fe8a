// A crack: a ragged disc of air. Past the critical angle it mirrors all light, and before that it is a thin film.

fn crack_on(gem: Gem, effects: Effects, sheet: Sheet) -> Flaw {
    // The slider adds the cracks one by one, and each grows from nothing.
    let radius = mix(0.3, 0.55, sheet.traits.z) * clamp(effects.cracks * sheet_count() - sheet.number, 0.0, 1.0);
    let place = vec3f(sheet.place, sheet.number);
    let ripples = swirl(7.0 * place, effects.seed);
    let feathers = swirl(26.0 * place + 2.0 * ripples, effects.seed);
    // From 0 at its edge to 1 in its middle, where the gap is widest.
    let inward = 1.0 - length(sheet.place) * (1.0 + 0.3 * ripples.x + 0.1 * feathers.x) / max(radius, 1e-6);
    let cover = smoothstep(0.0, 0.04, inward) * (0.7 + 0.3 * feathers.y);

    let sine_in_gap = gem.ior * length(sheet.heading.xy);
    let film = film_color(1500.0 * max(inward + 0.12 * ripples.y, 0.0) * sqrt(max(1.0 - 0.5 * sine_in_gap * sine_in_gap, 0.2)));
    // A gap that is thinner than a wavelength lets light through even past the critical angle.
    let total = smoothstep(0.9, 1.1, sine_in_gap) * smoothstep(0.0, 0.7, inward);
    let mirrored = mix(0.45 * film, vec3f(0.9), total) + 1e-4;
    let chance = strongest_channel(mirrored);
    let normal = normalize(sheet.axes * vec3f(0.1 * ripples.yz + 0.04 * feathers.yz, 1.0));
    // A glow is brightest along the edge, and in fine branches within.
    let branches = exp(-14.0 * max(inward, 0.0)) + 0.7 * exp(-22.0 * abs(ripples.z + 0.25 * feathers.z)) + 0.08;
    return Flaw(sheet.travel, cover * chance, mirrored / chance, normal, 0.06, effects.crack_glow * cover * branches, BY_CRACKS);
}
